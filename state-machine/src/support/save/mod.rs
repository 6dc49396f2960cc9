//! A machine's save: state, timers, history and variables, all by name.

mod by_name;
mod document;
mod errors;
mod history;
mod kept;
mod list;
mod timers;
mod traits;
mod vars;

pub use serde::de::SeqAccess as ReadPair;
pub use serde::ser::SerializeTuple as WritePair;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::by_name::{ByName, Loaded};
pub use self::by_name::{load_by_name, save_by_name};
use self::document::{Document, Version};
use self::errors::damaged;
use self::kept::{KeptRef, KeptValue};
use self::list::List;
pub use self::traits::{Keep, Load, Reader, Save, Writer};
pub use self::vars::VarRow;
use self::vars::{SavedVars, VarsOf};

pub fn save<M: Save, S: Serializer>(machine: &M, serializer: S) -> Result<S::Ok, S::Error> {
    let has_vars = !M::VARS.is_empty();
    let document = Document::<_, _, _, 2> {
        version: Version(if has_vars { 2 } else { 1 }),
        started: M::started(machine),
        state: ByName(M::current(machine)),
        timers: timers::save_timers(machine),
        clocks: timers::save_clocks(machine),
        history: history::save(machine),
        kept: M::kept(machine)
            .iter()
            .flatten()
            .map(KeptRef::<M>)
            .collect(),
        vars: has_vars.then_some(VarsOf(machine, M::VARS)),
    };
    document.serialize(serializer)
}

pub fn load<'de, M: Load, D: Deserializer<'de>>(deserializer: D) -> Result<M, D::Error> {
    if M::VARS.is_empty() {
        load_up_to::<M, D, 1>(deserializer)
    } else {
        load_up_to::<M, D, 2>(deserializer)
    }
}

fn load_up_to<'de, M: Load, D: Deserializer<'de>, const NEWEST: u32>(
    deserializer: D,
) -> Result<M, D::Error> {
    let document =
        Document::<Loaded<M::State>, KeptValue<M>, SavedVars, NEWEST>::read(deserializer)?;
    let Document {
        timers: List(timers),
        clocks: List(clocks),
        history: List(history),
        kept: List(kept),
        ..
    } = document;
    if !document.started && timers.len() + clocks.len() + history.len() + kept.len() > 0 {
        return Err(damaged("it has timers or history, but has not started"));
    }
    let mut machine = M::holding(document.state.0, document.started);
    vars::load(&mut machine, M::VARS, document.vars.unwrap_or_default())?;
    if M::started(&machine) {
        timers::load_timers(&mut machine, &timers)?;
        timers::load_clocks(&mut machine, &clocks)?;
        history::load(&mut machine, &history)?;
        kept::load(&mut machine, kept)?;
    }
    Ok(machine)
}
