//! Switches the children that stand for states on and off.

use godot::classes::node::ProcessMode;
use godot::classes::{CanvasItem, CanvasLayer};
use godot::prelude::*;

use super::definition::StateView;

/// The metadata that holds the process mode of a child that is off. It is on the child, so that a
/// copy or a saved scene has it too.
const OWN_MODE: &str = "_npc_process_mode";

/// Each child that is named after a state or group. A group's child may hold more of them.
pub(super) fn of_states(node: &Node, states: &[StateView]) -> Vec<(Gd<Node>, StateView)> {
    let mut found = Vec::new();
    for child in node.get_children().iter_shared() {
        let name = child.get_name();
        if let Some(state) = states.iter().find(|state| state.name == name) {
            if state.is_group {
                found.extend(of_states(&child, states));
            }
            found.push((child, state.clone()));
        }
    }
    found
}

/// Visibility is not handed down through a plain `Node`, so what lies under one stays on the screen.
pub(super) fn warnings(node: &Node, states: &[StateView]) -> Vec<String> {
    let holds_pictures =
        |child: &Gd<Node>| child.get_children().iter_shared().any(|n| can_hide(&n));
    of_states(node, states)
        .into_iter()
        .filter(|(child, _)| !can_hide(child) && holds_pictures(child))
        .map(|(_, StateView { name, .. })| {
            format!("`{name}` cannot hide its children: change its type to Node2D")
        })
        .collect()
}

fn can_hide(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<CanvasItem>().is_ok()
        || node.clone().try_cast::<Node3D>().is_ok()
        || node.clone().try_cast::<CanvasLayer>().is_ok()
}

pub(super) fn switch(mut child: Gd<Node>, is_on: bool) {
    // A script that heard of an earlier switch may have freed it.
    if !child.is_instance_valid() {
        return;
    }
    let mode = child.get_process_mode();
    let was_on = mode != ProcessMode::DISABLED;
    if is_on && !was_on {
        let own_mode = take_own_mode(&mut child);
        child.set_process_mode(own_mode.unwrap_or(ProcessMode::INHERIT));
    } else if was_on && !is_on {
        child.set_meta(OWN_MODE, &mode.to_variant());
        child.set_process_mode(ProcessMode::DISABLED);
    }
    if child.is_instance_valid() && can_hide(&child) {
        child.set("visible", &is_on.to_variant());
    }
}

fn take_own_mode(child: &mut Node) -> Option<ProcessMode> {
    let mode = child.has_meta(OWN_MODE).then(|| child.get_meta(OWN_MODE))?;
    child.remove_meta(OWN_MODE);
    mode.try_to().ok()
}
