//! The parent that a player draws on.

use godot::classes::{Sprite2D, Texture2D};
use godot::prelude::*;

pub(super) fn of(player: &Node) -> Result<Gd<Sprite2D>, String> {
    let parent = player
        .get_parent()
        .and_then(|parent| parent.try_cast().ok());
    parent.ok_or_else(|| "it animates its parent, which must be a Sprite2D".into())
}

pub(super) fn warning(player: &Node) -> Option<String> {
    let sprite = of(player).ok()?;
    let cuts = sprite.is_region_enabled() || sprite.get_hframes() > 1 || sprite.get_vframes() > 1;
    let cure = "its parent shows only part of each frame: \
                turn off the parent's region, and set its `hframes` and `vframes` to 1";
    cuts.then(|| cure.into())
}

/// What a player last did to its sprite. It sets only what has changed since, so that a player that
/// has stopped leaves the sprite to the game, or to another player.
#[derive(Default)]
pub(super) struct Shown {
    /// The sprite, and the texture that it was given.
    texture: Option<(InstanceId, Option<InstanceId>)>,
    is_hidden: bool,
}

impl Shown {
    /// Has the next texture set, even if it is the last one again.
    pub fn forget_texture(&mut self) {
        self.texture = None;
    }

    /// Gives the work to do. `picture` is `None` with no frame, and `Some(None)` for an empty one.
    #[expect(clippy::option_option, reason = "as above")]
    pub fn change(
        &mut self,
        mut sprite: Gd<Sprite2D>,
        picture: Option<Option<Gd<Texture2D>>>,
        is_visible: bool,
    ) -> impl FnOnce() + use<> {
        let picture = picture.filter(|texture| {
            let ids = (sprite.instance_id(), texture.as_ref().map(Gd::instance_id));
            self.texture.replace(ids) != Some(ids)
        });
        let toggles = std::mem::replace(&mut self.is_hidden, !is_visible) == is_visible;
        move || {
            if let Some(texture) = picture {
                sprite.set_texture(texture.as_ref());
            }
            if toggles && sprite.is_instance_valid() {
                sprite.set_visible(is_visible);
            }
        }
    }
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
