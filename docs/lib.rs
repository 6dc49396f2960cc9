//! Compiles and runs every Rust block of the README and the docs, as doctests.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("tutorial.md")]
mod tutorial {}

#[cfg(doctest)]
#[doc = include_str!("tables.md")]
mod tables {}

#[cfg(doctest)]
#[doc = include_str!("charts.md")]
mod charts {}

#[cfg(doctest)]
#[doc = include_str!("variables.md")]
mod variables {}

#[cfg(doctest)]
#[doc = include_str!("composition.md")]
mod composition {}

#[cfg(doctest)]
#[doc = include_str!("protocols.md")]
mod protocols {}

#[cfg(doctest)]
#[doc = include_str!("errors.md")]
mod errors {}

#[cfg(doctest)]
#[doc = include_str!("wander.md")]
mod wander {}

#[cfg(doctest)]
#[doc = include_str!("wander-maps.md")]
mod wander_maps {}

#[cfg(doctest)]
#[doc = include_str!("wander-crowds.md")]
mod wander_crowds {}

#[cfg(doctest)]
#[doc = include_str!("anim.md")]
mod anim {}

#[cfg(doctest)]
#[doc = include_str!("anim-animator.md")]
mod anim_animator {}

#[cfg(doctest)]
#[doc = include_str!("anim-files.md")]
mod anim_files {}

#[cfg(doctest)]
#[doc = include_str!("anim-saves.md")]
mod anim_saves {}

#[cfg(doctest)]
#[doc = include_str!("controller.md")]
mod controller {}

#[cfg(doctest)]
#[doc = include_str!("diagrams.md")]
mod diagrams {}

#[cfg(doctest)]
#[doc = include_str!("engines/meadow.md")]
mod meadow {}

#[cfg(doctest)]
#[doc = include_str!("saves.md")]
mod saves {}

#[cfg(doctest)]
#[doc = include_str!("traces.md")]
mod traces {}

#[cfg(doctest)]
#[doc = include_str!("generic-code.md")]
mod generic_code {}
