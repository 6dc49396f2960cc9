//! Makes each `Sprite` show its player's frame.

use anim::Region;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::component::AnimPlayer;
use super::redrawing::{Redrawing, Redrawn};
use super::written::{Shown, Written};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Look {
    sprite: &'static mut Sprite,
    anchor: &'static mut Anchor,
    visibility: &'static mut Visibility,
}

/// A skin is packed as its sheet is, so it needs an upright copy too.
pub(super) fn turn_skins(
    players: Query<&AnimPlayer, With<Sprite>>,
    mut redrawn: ResMut<Redrawn>,
    mut images: ResMut<Assets<Image>>,
) {
    for player in &players {
        if let Some((skin, sheet)) = player.skin().zip(player.sheet())
            && let Some(size) = sheet.first_page_turned_from()
        {
            redrawn.make(skin, Redrawing::turn(size), &mut images);
        }
    }
}

pub(super) fn show(mut sprites: Query<(&mut AnimPlayer, &mut Shown, Look)>, redrawn: Res<Redrawn>) {
    sprites
        .par_iter_mut()
        .for_each(|(mut player, mut shown, mut look)| {
            let player = player.bypass_change_detection();
            let has_frame = look.sprite.texture_atlas.is_some();
            let written = shown.get_or_inherit(player.written(), has_frame, *look.visibility);
            look.show(player, written, &redrawn);
            *player.written() = *written;
        });
}

// Each writes only on a change, so that `Changed<Sprite>` stays of use.
impl LookItem<'_, '_> {
    fn show(&mut self, component: &AnimPlayer, written: &mut Written, redrawn: &Redrawn) {
        let Some(((player, _), sheet)) = component.get().zip(component.sheet()) else {
            return;
        };
        written.set_hidden(!player.is_visible(), &mut self.visibility);
        let Some(frame) = player.frame() else {
            return;
        };
        let found = sheet.find(frame.number);
        let toggle = written.toggle_for(found.map(|(region, ..)| region), component.is_mirrored());
        if toggle.any() {
            self.sprite.flip_x ^= toggle.x;
            self.sprite.flip_y ^= toggle.y;
        }
        if let Some((region, page, index)) = found {
            let image = match (
                component.skin().filter(|_| region.page == 0),
                page.turned_from,
            ) {
                (Some(skin), Some(size)) => redrawn.get(skin, Redrawing::turn(size)),
                (Some(skin), None) => Some(skin),
                (None, _) => Some(&page.image),
            };
            // A skin that is still loading has no copy yet.
            let Some(image) = image else {
                return;
            };
            self.set_page(image, &page.layout);
            self.set_index(index);
            self.set_anchor(region, written);
            self.set_size(region, written);
        } else if !sheet.has_pictures() {
            self.set_index(frame.number as usize);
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

    fn set_anchor(&mut self, region: &Region, written: &mut Written) {
        // A region's own flip is already part of its offset.
        let flip = BVec2::new(self.sprite.flip_x, self.sprite.flip_y) ^ BVec2::from(region.flipped);
        let anchor = (written.anchor).rewrite(self.anchor.0, |games| {
            anchor_of(region, Anchor(games), flip).0
        });
        self.anchor.set_if_neq(Anchor(anchor));
    }

    /// The game's size is that of the untrimmed picture.
    fn set_size(&mut self, region: &Region, written: &mut Written) {
        let Some(current) = self.sprite.custom_size else {
            return;
        };
        let [size, source] =
            [region.size, region.source_size].map(|size| UVec2::from(size).as_vec2());
        let size = (written.size).rewrite(current, |games| games * (size / source.max(Vec2::ONE)));
        if size != current {
            self.sprite.custom_size = Some(size);
        }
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
