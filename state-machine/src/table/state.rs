//! The value that each entity keeps.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::borrow::Borrow;
use core::fmt;

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::name::Name;

/// A state of a [`Table`](super::Table), and all that an entity needs to keep to run one.
///
/// It is the state's name, shared with the table. So it compares and saves as that name, outlives a
/// reload of the table, and neither a clone nor a change allocates.
///
/// ```
/// # use state_machine::Table;
/// let table: Table = serde_json::from_str(r#"{ "states": ["Shut", "Open"] }"#)?;
/// let mut doors = vec![table.initial(); 1000];
///
/// doors[7].change_state_by_name(&table, "Open")?;
/// assert_eq!(doors[7].name(), "Open");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableState(Arc<str>);

impl TableState {
    pub(super) fn named(name: &str) -> Result<Self, String> {
        if name.trim().is_empty() {
            Err("the name is empty".into())
        } else if name.contains(char::is_control) {
            let name = name.escape_debug();
            Err(format!("the name `{name}` has a control character"))
        } else {
            Ok(Self(name.into()))
        }
    }

    /// The name as the table spells it.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for TableState {
    fn borrow(&self) -> &str {
        self.name()
    }
}

impl fmt::Display for TableState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for TableState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.name(), f)
    }
}

impl Serialize for TableState {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for TableState {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Name(Self::named).deserialize(input)
    }
}
