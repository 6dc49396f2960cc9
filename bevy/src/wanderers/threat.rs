//! A place that a wanderer keeps away from.

use serde::{Deserialize, Serialize};
use wander::{Error, Hooks};

/// One that `wander` accepts, also when it comes from a save.
#[derive(Serialize, Deserialize, Clone, Copy, Debug)]
#[serde(try_from = "Circle")]
pub(super) struct Threat {
    centre: [f32; 2],
    distance: f32,
}

#[derive(Deserialize)]
#[serde(rename = "Threat", deny_unknown_fields)]
struct Circle {
    centre: [f32; 2],
    distance: f32,
}

impl Threat {
    pub fn new(centre: [f32; 2], distance: f32) -> Result<Self, Error> {
        let hooks = Hooks::new().flee(centre, distance);
        hooks.map(|_| Self { centre, distance })
    }

    pub fn hooks<'a>(self) -> Hooks<'a> {
        let hooks = Hooks::new().flee(self.centre, self.distance);
        hooks.expect("the same call accepted it when it was made")
    }
}

impl TryFrom<Circle> for Threat {
    type Error = Error;

    fn try_from(circle: Circle) -> Result<Self, Error> {
        Self::new(circle.centre, circle.distance)
    }
}
