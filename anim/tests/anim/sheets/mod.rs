//! The file readers, on small files written here.

mod ase;
mod aseprite_json;
mod broken;
mod exports;
mod lenient;
mod phaser;
mod starling;
mod texture_packer;

use anim::{Clip, Sheet, Warning, WarningKind};

fn numbers(clip: &Clip) -> Vec<u32> {
    clip.frames().iter().map(|frame| frame.number).collect()
}

/// Each clip as `key first-last`.
fn spans(sheet: &Sheet) -> String {
    let span = |clip: &Clip| {
        format!(
            "{} {}-{}",
            clip.key(),
            numbers(clip)[0],
            numbers(clip).last().unwrap()
        )
    };
    sheet
        .clips()
        .iter()
        .map(span)
        .collect::<Vec<_>>()
        .join(", ")
}

fn warnings(sheet: &Sheet) -> Vec<WarningKind> {
    sheet.warnings().iter().map(Warning::kind).collect()
}

fn refusal(contents: impl AsRef<[u8]>) -> String {
    Sheet::parse(contents).unwrap_err().to_string()
}
