//! Why a save is refused.

use alloc::string::String;
use core::fmt::Display;

use serde::de;

/// A name from a save, as a message can show it.
pub(super) fn shortened(name: &str) -> String {
    name.escape_debug().take(80).collect()
}

pub(super) fn removed_state<E: de::Error>(name: &str) -> E {
    let name = shortened(name);
    E::custom(format_args!(
        "the save names the state `{name}`, which has been removed, renamed or moved to another region"
    ))
}

/// For what no version of the table could have saved.
pub(super) fn damaged<E: de::Error>(cause: impl Display) -> E {
    E::custom(format_args!("the save is damaged: {cause}"))
}
