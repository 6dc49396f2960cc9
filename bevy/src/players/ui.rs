//! Makes each `ImageNode` show its player's frame.

use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::component::AnimPlayer;
use super::redrawing::{Redrawing, Redrawn};
use super::written::{Shown, Written};

type OnBoth = (With<AnimPlayer>, With<ImageNode>);

/// A player requires a `Sprite`, which would draw the frame a second time, in the world.
pub(super) fn drop_sprite(
    added: On<Add, (Sprite, ImageNode, AnimPlayer)>,
    nodes: Query<(), OnBoth>,
    mut commands: Commands,
) {
    if nodes.contains(added.entity) {
        commands
            .entity(added.entity)
            .try_remove::<(Sprite, Anchor)>();
    }
}

pub(super) fn show(
    mut nodes: Query<(&mut AnimPlayer, &mut Shown, &mut ImageNode, &mut Visibility)>,
    mut redrawn: ResMut<Redrawn>,
    mut images: ResMut<Assets<Image>>,
) {
    for (mut player, mut shown, mut node, mut visibility) in &mut nodes {
        let player = player.bypass_change_detection();
        let has_frame = node.image != ImageNode::default().image;
        let written = shown.get_or_inherit(player.written(), has_frame, *visibility);
        if let Some((playing, _)) = player.get() {
            written.set_hidden(!playing.is_visible(), &mut visibility);
        }
        set_frame(player, written, &mut node, &mut redrawn, &mut images);
        *player.written() = *written;
    }
}

/// Writes only on a change, so that `Changed<ImageNode>` stays of use.
fn set_frame(
    player: &AnimPlayer,
    written: &mut Written,
    node: &mut Mut<ImageNode>,
    redrawn: &mut Redrawn,
    images: &mut ResMut<Assets<Image>>,
) -> Option<()> {
    let frame = player.get()?.0.frame()?;
    let sheet = player.sheet()?;
    let found = sheet.find(frame.number);
    let (image, atlas) = if let Some((region, page, index)) = found {
        let skin = player.skin().filter(|_| region.page == 0);
        let image = skin.or(sheet.packed_image(region))?;
        if region.rotated || region.size != region.source_size || region.offset != [0, 0] {
            // A node has no anchor, and its layout would jump with the size of a trimmed frame.
            let how = Redrawing::unpack(region);
            redrawn.make(image, how, images);
            (redrawn.get(image, how)?.clone(), None)
        } else {
            let layout = page.layout.clone();
            (image.clone(), Some(TextureAtlas { layout, index }))
        }
    } else {
        let atlas = node
            .texture_atlas
            .clone()
            .filter(|_| !sheet.has_pictures())?;
        (
            node.image.clone(),
            Some(atlas.with_index(frame.number as usize)),
        )
    };
    let toggle = written.toggle_for(found.map(|(region, ..)| region), player.is_mirrored());
    if toggle.any() || node.image != image || node.texture_atlas != atlas {
        node.flip_x ^= toggle.x;
        node.flip_y ^= toggle.y;
        node.image = image;
        node.texture_atlas = atlas;
    }
    Some(())
}
