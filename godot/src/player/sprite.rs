//! The parent that a player draws on.

use godot::classes::{Sprite2D, Texture2D};
use godot::prelude::*;

pub(super) fn of(player: &Node) -> Result<Gd<Sprite2D>, String> {
    let parent = player
        .get_parent()
        .and_then(|parent| parent.try_cast().ok());
    parent.ok_or_else(|| "it animates its parent, which must be a Sprite2D".into())
}

pub(super) fn warning(sprite: &Sprite2D) -> Option<String> {
    let cuts = sprite.is_region_enabled() || sprite.get_hframes() > 1 || sprite.get_vframes() > 1;
    let cure = "its parent shows only part of each frame: \
                turn off the parent's region, and set its `hframes` and `vframes` to 1";
    cuts.then(|| cure.into())
}

/// Draws what the sprite will show. Setting its texture in the editor would save that in the scene.
pub(super) fn preview(canvas: &mut Node2D, sprite: &Sprite2D, texture: &Gd<Texture2D>) {
    let size = texture.get_size();
    let centring = if sprite.is_centered() { 0.5 } else { 0.0 };
    let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
    let flip = Vector2::new(sign(sprite.is_flipped_h()), sign(sprite.is_flipped_v()));
    let place = Rect2::new(sprite.get_offset() - size * centring, size * flip);
    canvas.draw_texture_rect(texture, place, false);
}
