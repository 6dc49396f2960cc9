//! A picture as a GIF holds it: one palette index for each pixel.

use crate::Outcome;

pub const WIDTH: u16 = 640;
pub const HEIGHT: u16 = 360;

/// Pixels from the top left.
pub type Point = [i32; 2];

/// A place in the [`Palette`].
#[derive(Clone, Copy, PartialEq)]
pub struct Ink(pub u8);

impl Ink {
    /// Stands for no colour.
    pub const CLEAR: Self = Self(0);
}

/// The colours that have been used so far.
pub struct Palette {
    colours: Vec<[u8; 3]>,
    /// Neighbouring pixels tend to share a colour, so this spares most searches.
    latest: Option<([u8; 3], Ink)>,
}

impl Palette {
    pub fn new() -> Self {
        Self {
            colours: vec![[0; 3]],
            latest: None,
        }
    }

    pub fn ink(&mut self, colour: [u8; 3]) -> Outcome<Ink> {
        if let Some((latest, ink)) = self.latest
            && latest == colour
        {
            return Ok(ink);
        }
        let known = self
            .colours
            .iter()
            .skip(1)
            .position(|&known| known == colour);
        let index = known.map_or(self.colours.len(), |position| position + 1);
        let ink =
            u8::try_from(index).map_err(|_| "the art has more colours than a GIF can hold")?;
        if known.is_none() {
            self.colours.push(colour);
        }
        self.latest = Some((colour, Ink(ink)));
        Ok(Ink(ink))
    }

    /// The ink for `colour` laid over `under`.
    pub fn blend(&mut self, under: Ink, colour: [u8; 4]) -> Outcome<Ink> {
        if let [red, green, blue, u8::MAX] = colour {
            return self.ink([red, green, blue]);
        }
        let (under, alpha) = (self.colours[usize::from(under.0)], u16::from(colour[3]));
        let mix = |at: usize| u16::from(colour[at]) * alpha + u16::from(under[at]) * (255 - alpha);
        self.ink([0, 1, 2].map(|at| u8::try_from(mix(at) / 255).unwrap_or(u8::MAX)))
    }

    pub fn bytes(&self) -> &[u8] {
        self.colours.as_flattened()
    }
}

#[derive(Clone)]
pub struct Canvas(pub Vec<u8>);

impl Canvas {
    pub fn new() -> Self {
        Self(vec![Ink::CLEAR.0; usize::from(WIDTH) * usize::from(HEIGHT)])
    }

    /// `None` outside the picture.
    pub fn pixel(&mut self, [x, y]: Point) -> Option<&mut u8> {
        let x = u16::try_from(x).ok().filter(|&x| x < WIDTH)?;
        let y = u16::try_from(y).ok()?;
        self.0
            .get_mut(usize::from(y) * usize::from(WIDTH) + usize::from(x))
    }

    pub fn fill(&mut self, [left, top]: Point, [width, height]: [i32; 2], ink: Ink) {
        for y in top..top + height {
            for x in left..left + width {
                if let Some(pixel) = self.pixel([x, y]) {
                    *pixel = ink.0;
                }
            }
        }
    }

    pub fn line(&mut self, from: Point, to: Point, ink: Ink) {
        let way = [to[0] - from[0], to[1] - from[1]];
        let steps = way[0].abs().max(way[1].abs()).max(1);
        for step in 0..=steps {
            let along = |axis: usize| from[axis] + (way[axis] * step + steps / 2).div_euclid(steps);
            self.fill([along(0), along(1)], [1, 1], ink);
        }
    }
}
