//! What is loaded once and shared: the pictures, the poses, the walls and the wander settings.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::error::Error;

use anim::{Animator, Atlas};
use wander::{Area, Map, Wander};

use crate::clips;

/// The width and height of the meadow.
pub const SIZE: [f32; 2] = [320.0, 180.0];

/// The point of a frame that stands on the character's position.
pub const FEET: [f32; 2] = [16.0, 24.0];

/// A PNG file of `assets/`.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// The file's name.
    pub name: &'static str,
    /// Its contents.
    pub png: &'static [u8],
}

macro_rules! image {
    ($name:literal) => {
        Image {
            name: $name,
            png: include_bytes!(concat!("../assets/", $name)),
        }
    };
}

/// The background, of the meadow's [`SIZE`].
pub const GROUND: Image = image!("ground.png");

/// Which picture a character's frames are cut from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Skin {
    Hero,
    Guard,
    Farmer,
    Baker,
    Elder,
}

impl Skin {
    /// In the order of `skin as usize`.
    pub const ALL: [Self; 5] = [
        Self::Hero,
        Self::Guard,
        Self::Farmer,
        Self::Baker,
        Self::Elder,
    ];

    /// Its picture.
    #[must_use]
    pub const fn image(self) -> Image {
        match self {
            Self::Hero => image!("hero.png"),
            Self::Guard => image!("guard.png"),
            Self::Farmer => image!("farmer.png"),
            Self::Baker => image!("baker.png"),
            Self::Elder => image!("elder.png"),
        }
    }
}

/// The pond and the scenery of the [`GROUND`], as a `#` for each solid tile.
const WALLS: &str = include_str!("../assets/walls.txt");
const TILE: f32 = 4.0;
/// Half the width of a character's feet.
const RADIUS: f32 = 3.0;

fn walls() -> Result<Map, wander::Error> {
    let rows: Vec<&[u8]> = WALLS.lines().map(str::as_bytes).collect();
    Map::from_fn([rows[0].len(), rows.len()], TILE, |x, y| rows[y][x] == b'#')?.with_radius(RADIUS)
}

/// The definitions that all characters share. Nothing here changes during play.
#[derive(Clone, Debug)]
pub struct Assets {
    /// Where each frame lies in a skin's picture.
    pub atlas: Atlas,
    /// Every pose in every direction.
    pub animator: Animator,
    /// What nobody walks through.
    pub walls: Map,
    /// How a villager wanders.
    pub stroll: Wander,
    /// How the guard wanders.
    pub patrol: Wander,
    /// How the hero runs.
    pub sprint: Wander,
}

impl Assets {
    /// Checks the clips and the settings.
    ///
    /// # Errors
    ///
    /// If an edit broke either.
    pub fn load() -> Result<Self, Box<dyn Error>> {
        let on_foot = || Wander::builder().arrive_radius(1.0).min_distance(16.0);
        Ok(Self {
            atlas: clips::grid().atlas()?,
            animator: clips::animator(clips::library()?)?,
            walls: walls()?,
            stroll: on_foot()
                .speed(18.0)
                .area(Area::circle(24.0))
                .wait(0.4, 2.0)
                .build()?,
            patrol: on_foot()
                .speed(24.0)
                .area(Area::rect(72.0, 40.0))
                .wait(0.3, 0.8)
                .build()?,
            sprint: on_foot().speed(60.0).acceleration(0.3).build()?,
        })
    }
}
