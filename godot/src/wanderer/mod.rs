//! The wanderer node.

mod body;
mod drawing;
mod node;
mod settings;
mod walk;
mod walls;

pub use node::NpcWanderer;
pub use settings::AreaShape;
pub use walls::WallTiles;
