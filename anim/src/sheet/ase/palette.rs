//! The colours of an indexed sprite.

use super::blend::Pixel;
use aseprite_loader::binary::scalars::{byte, dword, parse_string, word};

/// A palette chunk, without its header.
#[derive(Clone, Copy)]
pub(super) enum PaletteChunk<'a> {
    Rgba(&'a [u8]),
    Rgb(&'a [u8]),
    /// With channels from 0 to 63.
    SixBit(&'a [u8]),
}

/// A palette may be longer, but a pixel is one byte.
pub(super) struct Palette {
    pub(super) colours: [Pixel; 256],
    /// Once there is a chunk with alpha, the older kinds only repeat it.
    has_alpha: bool,
}

impl Palette {
    pub(super) fn new() -> Self {
        Self {
            colours: [[0; 4]; 256],
            has_alpha: false,
        }
    }

    /// `None` if the chunk is cut short.
    pub(super) fn apply(&mut self, chunk: PaletteChunk<'_>) -> Option<()> {
        match chunk {
            PaletteChunk::Rgba(bytes) => self.read_entries(bytes),
            _ if self.has_alpha => Some(()),
            PaletteChunk::Rgb(bytes) => self.read_packets(bytes, |channel| channel),
            PaletteChunk::SixBit(bytes) => {
                self.read_packets(bytes, |channel| channel << 2 | channel >> 4)
            }
        }
    }

    fn read_entries(&mut self, bytes: &[u8]) -> Option<()> {
        const HAS_NAME: u16 = 1;
        self.has_alpha = true;
        let (rest, first) = dword(bytes.get(4..)?).ok()?;
        let (rest, last) = dword(rest).ok()?;
        let mut rest = rest.get(8..)?;
        for index in first..=last.min(255) {
            let (entry, flags) = word(rest).ok()?;
            let (colour, after) = entry.split_first_chunk()?;
            self.colours[index as usize] = *colour;
            rest = if flags & HAS_NAME == 0 {
                after
            } else {
                parse_string(after).ok()?.0
            };
        }
        Some(())
    }

    fn read_packets(&mut self, bytes: &[u8], widen: fn(u8) -> u8) -> Option<()> {
        let (mut rest, packets) = word(bytes).ok()?;
        let mut index = 0;
        for _ in 0..packets {
            let (packet, skipped) = byte(rest).ok()?;
            let (packet, count) = byte(packet).ok()?;
            let count = if count == 0 { 256 } else { usize::from(count) };
            let (colours, after) = packet.split_at_checked(3 * count)?;
            index += usize::from(skipped);
            for (entry, colour) in self
                .colours
                .iter_mut()
                .skip(index)
                .zip(colours.as_chunks::<3>().0)
            {
                let [red, green, blue] = colour.map(widen);
                *entry = [red, green, blue, u8::MAX];
            }
            index += count;
            rest = after;
        }
        Some(())
    }
}
