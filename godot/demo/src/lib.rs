//! The demo's extension: the three nodes of `godot_npc`, and a few machines of its own.

#![deny(unsafe_code)]

pub mod guard;
mod samples;

#[allow(unsafe_code, reason = "the entry point of every extension")]
mod entry {
    use godot::prelude::*;

    struct Demo;

    // SAFETY: the demo's scripts use no threads and no unsafe engine calls.
    #[gdextension]
    unsafe impl ExtensionLibrary for Demo {}
}
