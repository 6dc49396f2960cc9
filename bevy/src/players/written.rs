//! What a player last wrote to its sprite, to tell that from what the game has set since.

use anim::Region;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// It lies outside the player, so that it stays true when a snapshot takes the player's place.
#[derive(Component, Clone, Default)]
pub(super) struct Shown(Option<Written>);

#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    is_hidden: bool,
    flip: [bool; 2],
    pub anchor: Overwritten,
    pub size: Overwritten,
}

/// A value of the game's, and what was written in its place.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default)]
pub(super) struct Overwritten(Option<[[f32; 2]; 2]>);

impl Shown {
    /// A player that is new to its entity may have come with its old sprite, as in a scene, or
    /// without it. Only a sprite that shows a frame can be the old one.
    pub fn get_or_inherit(
        &mut self,
        old: &Written,
        has_frame: bool,
        visibility: Visibility,
    ) -> &mut Written {
        self.0.get_or_insert_with(|| Written {
            is_hidden: old.is_hidden && visibility == Visibility::Hidden,
            flip: old.flip.map(|flip| flip && has_frame),
            ..*old
        })
    }
}

impl Written {
    pub fn set_hidden(&mut self, is_hidden: bool, visibility: &mut Mut<Visibility>) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            **visibility = if is_hidden {
                Visibility::Hidden
            } else {
                Visibility::Inherited
            };
        }
    }

    /// The flips to toggle, on top of any that the game has set.
    pub fn toggle_for(&mut self, region: Option<&Region>, is_mirrored: bool) -> BVec2 {
        let [x, y] = region.map_or([false; 2], |region| region.flipped);
        let flip = [x != is_mirrored, y];
        BVec2::from(std::mem::replace(&mut self.flip, flip)) ^ BVec2::from(flip)
    }
}

impl Overwritten {
    /// The value to write, made from the game's own.
    pub fn rewrite(&mut self, current: Vec2, make: impl FnOnce(Vec2) -> Vec2) -> Vec2 {
        let games = match self.0.map(|both| both.map(Vec2::from)) {
            Some([games, written]) if written == current => games,
            _ => current,
        };
        let written = make(games);
        self.0 = Some([games.into(), written.into()]);
        written
    }
}
