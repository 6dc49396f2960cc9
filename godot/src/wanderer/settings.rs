//! From the inspector's values to a `Wander`.

use godot::prelude::*;
use wander::{Area, Wander};

/// The shape of the area in which a wanderer picks its targets.
#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, PartialEq, Eq)]
#[godot(via = i64)]
#[non_exhaustive]
pub enum AreaShape {
    /// Of `area_size`.
    Rectangle = 0,
    /// Of `area_radius`.
    Circle = 1,
    /// From `area_inner_radius` to `area_radius`.
    Ring = 2,
    /// With the corners in `area_polygon`.
    Polygon = 3,
}

impl AreaShape {
    /// Whether a property means nothing for this shape.
    pub(super) fn ignores(self, property: &str) -> bool {
        match property {
            "area_size" => self != Self::Rectangle,
            "area_radius" => !matches!(self, Self::Circle | Self::Ring),
            "area_inner_radius" => self != Self::Ring,
            "area_polygon" => self != Self::Polygon,
            _ => false,
        }
    }
}

/// The node's properties at one moment, to tell when one has changed.
#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub speed: f32,
    pub acceleration: f32,
    pub wait: [f32; 2],
    pub min_distance: f32,
    pub arrive_radius: f32,
    pub rest_first: bool,
    pub give_up_after: f32,
    pub shape: AreaShape,
    pub size: Vector2,
    pub radius: f32,
    pub inner_radius: f32,
    pub polygon: PackedVector2Array,
    pub roam: bool,
}

impl Settings {
    pub fn build(&self) -> Result<Wander, String> {
        let area = match self.shape {
            AreaShape::Rectangle => Area::rect(self.size.x, self.size.y),
            AreaShape::Circle => Area::circle(self.radius),
            AreaShape::Ring => Area::ring(self.inner_radius, self.radius),
            AreaShape::Polygon => {
                Area::polygon(self.polygon.as_slice().iter().map(Vector2::to_array))
            }
        };
        Wander::builder()
            .speed(self.speed)
            .acceleration(self.acceleration)
            .wait(self.wait[0], self.wait[1])
            .min_distance(self.min_distance)
            .arrive_radius(self.arrive_radius)
            .rest_first(self.rest_first)
            .give_up_after(self.give_up_after)
            .area(area)
            .roam(self.roam)
            .build()
            .map_err(|error| in_our_words(&error))
    }
}

/// `wander` names its own settings, and here the user sees properties.
pub(super) fn in_our_words(message: &impl ToString) -> String {
    let names = [
        ("`wait`", "the wait from `min_wait` to `max_wait`"),
        ("`area`", "its area"),
        ("`area.width`", "`area_size.x`"),
        ("`area.height`", "`area_size.y`"),
        ("`area.radius`", "`area_radius`"),
        ("`area.outer`", "`area_radius`"),
        ("`area.inner`", "`area_inner_radius`"),
        ("`area.outline`", "`area_polygon`"),
        ("`radius`", "`body_radius`"),
        ("`size`", "the layer, with its `ground_margin`,"),
        ("`origin`", "the layer's place"),
    ];
    let rename = |text: String, (theirs, ours)| text.replace(theirs, ours);
    names.into_iter().fold(message.to_string(), rename)
}
