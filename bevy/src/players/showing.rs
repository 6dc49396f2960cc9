//! Makes each `Sprite` show its player's frame.

use anim::Region;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::AnimPlayer;

/// What was last written, to tell it from what the game has set since.
#[derive(Component, Default)]
pub(super) struct Shown {
    is_hidden: bool,
    flip: BVec2,
    written_anchor: Option<Anchor>,
    games_anchor: Anchor,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Look {
    sprite: &'static mut Sprite,
    anchor: &'static mut Anchor,
    visibility: &'static mut Visibility,
    shown: &'static mut Shown,
}

pub(super) fn show(mut sprites: Query<(&AnimPlayer, Look)>) {
    sprites.par_iter_mut().for_each(|(component, mut look)| {
        let Some(((player, _), sheet)) = component.get().zip(component.sheet()) else {
            return;
        };
        look.set_hidden(!player.is_visible());
        let Some(frame) = player.frame() else {
            return;
        };
        let found = sheet.find(frame.number);
        let is_mirrored = component
            .animator()
            .is_some_and(|(state, _)| state.is_mirrored());
        let flipped = found.map_or([false; 2], |(region, ..)| region.flipped);
        look.set_flip(BVec2::from(flipped) ^ BVec2::new(is_mirrored, false));
        if let Some((region, page, index)) = found {
            let skin = component.skin().filter(|_| region.page == 0);
            look.set_page(skin.unwrap_or(&page.image), &page.layout);
            look.set_index(index);
            look.set_anchor(region);
        } else if sheet.atlas().pages().is_empty() {
            look.set_index(frame.number as usize);
        }
    });
}

// Each writes only on a change, so that `Changed<Sprite>` stays of use.
impl LookItem<'_, '_> {
    fn set_hidden(&mut self, is_hidden: bool) {
        if self.shown.is_hidden != is_hidden {
            self.shown.is_hidden = is_hidden;
            *self.visibility = if is_hidden {
                Visibility::Hidden
            } else {
                Visibility::Inherited
            };
        }
    }

    /// On top of any flip that the game has set.
    fn set_flip(&mut self, flip: BVec2) {
        let change = flip ^ self.shown.flip;
        if change.any() {
            self.shown.flip = flip;
            self.sprite.flip_x ^= change.x;
            self.sprite.flip_y ^= change.y;
        }
    }

    fn set_page(&mut self, image: &Handle<Image>, layout: &Handle<TextureAtlasLayout>) {
        let atlas = self.sprite.texture_atlas.as_ref();
        if atlas.is_none_or(|atlas| atlas.layout != *layout) || self.sprite.image != *image {
            self.sprite.image = image.clone();
            self.sprite.texture_atlas = Some(layout.clone().into());
        }
    }

    fn set_index(&mut self, index: usize) {
        let atlas = self.sprite.texture_atlas.as_ref();
        if atlas.is_some_and(|atlas| atlas.index != index)
            && let Some(atlas) = &mut self.sprite.texture_atlas
        {
            atlas.index = index;
        }
    }

    fn set_anchor(&mut self, region: &Region) {
        if self.shown.written_anchor != Some(*self.anchor) {
            self.shown.games_anchor = *self.anchor;
        }
        // A region's own flip is already part of its offset.
        let flip = BVec2::new(self.sprite.flip_x, self.sprite.flip_y) ^ BVec2::from(region.flipped);
        let anchor = anchor_of(region, self.shown.games_anchor, flip);
        self.anchor.set_if_neq(anchor);
        self.shown.written_anchor = Some(anchor);
    }
}

/// The anchor that draws a trimmed picture where it lay before it was trimmed.
fn anchor_of(region: &Region, games: Anchor, flip: BVec2) -> Anchor {
    // From the file's pixels, with y down, to the screen. Bevy flips a picture within its quad.
    let axes = Vec2::new(1.0, -1.0) * Vec2::select(flip, Vec2::NEG_ONE, Vec2::ONE);
    let whole = match region.pivot {
        Some(pivot) if games == Anchor::CENTER => (Vec2::from(pivot) - 0.5) * axes,
        _ => games.0,
    };
    if region.size == region.source_size && region.offset == [0, 0] {
        return Anchor(whole);
    }
    let [size, source] = [region.size, region.source_size].map(|size| UVec2::from(size).as_vec2());
    let centre = (IVec2::from(region.offset).as_vec2() + (size - source) / 2.0) * axes;
    Anchor((whole * source - centre) / size.max(Vec2::ONE))
}
