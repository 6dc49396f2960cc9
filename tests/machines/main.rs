//! What generated machines do, as their users see it.

mod changes;
mod contexts;
mod data;
mod events;
mod fragments;
mod generics;
mod group_data;
mod groups;
mod guards;
mod handles;
mod history;
mod hygiene;
mod inner_machines;
mod inner_time;
mod internal_events;
mod lookup;
mod moves;
mod other_crates;
mod patterns;
mod proofs;
mod protocols;
mod queue;
mod regions;
mod timers;
mod types;
mod vars;
mod warnings;

/// A context that notes what ran.
#[derive(Default)]
struct Log(Vec<String>);

impl Log {
    fn say(&mut self, line: impl Into<String>) {
        self.0.push(line.into());
    }

    /// What ran since the last call.
    fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.0)
    }
}

const fn ms(millis: u64) -> core::time::Duration {
    core::time::Duration::from_millis(millis)
}
