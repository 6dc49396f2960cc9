//! Canvases in, a looping GIF out.

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::Outcome;
use crate::canvas::{Canvas, HEIGHT, Ink, Palette, WIDTH};

/// Most of a picture stays the same, and is passed over this many pixels at a time.
const RUN: usize = 64;

#[derive(Default)]
pub struct Film {
    frames: Vec<Frame<'static>>,
    last: Option<Canvas>,
}

impl Film {
    /// Keeps only the pixels that changed, which makes the file many times smaller.
    pub fn add(&mut self, canvas: &Canvas, hundredths: u16) {
        let last = self
            .last
            .replace(canvas.clone())
            .unwrap_or_else(Canvas::new);
        let mut changes = Canvas::new().0;
        for (run, (new, old)) in canvas.0.chunks(RUN).zip(last.0.chunks(RUN)).enumerate() {
            if new != old {
                for at in (0..new.len()).filter(|&at| new[at] != old[at]) {
                    changes[run * RUN + at] = new[at];
                }
            }
        }
        let mut frame = Frame {
            width: WIDTH,
            height: HEIGHT,
            buffer: changes.into(),
            transparent: Some(Ink::CLEAR.0),
            dispose: DisposalMethod::Keep,
            delay: hundredths,
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        self.frames.push(frame);
    }

    pub fn encode(&self, palette: &Palette) -> Outcome<Vec<u8>> {
        let mut encoder = Encoder::new(Vec::new(), WIDTH, HEIGHT, palette.bytes())?;
        encoder.set_repeat(Repeat::Infinite)?;
        for frame in &self.frames {
            encoder.write_lzw_pre_encoded_frame(frame)?;
        }
        Ok(encoder.into_inner()?)
    }
}
