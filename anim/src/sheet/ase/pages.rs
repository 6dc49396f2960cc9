//! Laying the frames out on pages.

use super::{blend::Pixel, chunks::Sprite};
use crate::{Page, Region};
use alloc::{string::ToString, vec, vec::Vec};
use core::time::Duration;

/// Pages are no larger than this, which nearly every GPU takes, unless one frame is.
const PAGE_SIDE: u32 = 4096;
/// Between two frames, each repeats its edge once, so that a linear sampler never reads the other.
const GUTTER: u32 = 2;

/// Puts the frames in rows, each named by its number.
pub(super) fn lay_out(sprite: &Sprite<'_>) -> (Vec<Page>, Vec<Region>) {
    let size @ [width, height] = [sprite.header.width, sprite.header.height].map(u32::from);
    let [columns, rows] = size.map(|length| ((PAGE_SIDE + GUTTER) / (length + GUTTER)).max(1));
    let (mut pages, mut regions) = (Vec::new(), Vec::new());
    for frames in sprite.frames.chunks((columns * rows) as usize) {
        let mut extent = [0, 0];
        for (frame, cell) in frames.iter().zip(0..) {
            let position @ [x, y] = [
                cell % columns * (width + GUTTER),
                cell / columns * (height + GUTTER),
            ];
            extent = [extent[0].max(x + width), y + height];
            let duration = Some(Duration::from_millis(frame.millis.into()));
            regions.push(Region {
                duration,
                ..Region::new(regions.len().to_string(), pages.len(), position, size)
            });
        }
        pages.push(Page::new(None, Some(extent)));
    }
    (pages, regions)
}

/// Copies a frame's rows to its place, and its edges to the gutter.
pub(super) fn paste(picture: &[Pixel], region: &Region, page: &mut Page) {
    let [page_width, page_height] = page.size.unwrap_or_default().map(|length| length as usize);
    let [left, top] = region.position.map(|length| length as usize);
    let [width, height] = region.size.map(|length| length as usize);
    let bytes = page
        .pixels
        .get_or_insert_with(|| vec![0; page_width * page_height * 4]);
    let pixels = bytes.as_chunks_mut().0;
    for y in top.saturating_sub(1)..page_height.min(top + height + 1) {
        let source = &picture[y.saturating_sub(top).min(height - 1) * width..][..width];
        let row = &mut pixels[y * page_width..][..page_width];
        row[left.saturating_sub(1)] = source[0];
        row[(left + width).min(page_width - 1)] = source[width - 1];
        row[left..][..width].copy_from_slice(source);
    }
}
