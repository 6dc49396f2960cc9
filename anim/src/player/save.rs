//! The stored form of a player. It is frozen: docs/anim-saves.md describes it.
//!
//! Every field is always written, so that formats without field names work too.

use super::{
    data::Player,
    extras::{Extras, LONGEST_BACKLOG},
    state::{Countdown, Flags, State, Stop},
};
use crate::{
    ClipFault, ClipId, Event, EventKind, Frame, Overrides, Repeat, limits,
    play::Request,
    time::{self, Scale},
};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Player")]
#[expect(clippy::struct_excessive_bools, reason = "a save spells its flags out")]
struct Saved {
    version: u32,
    clip: Option<ClipId>,
    index: u16,
    frame: Option<Frame>,
    stage: Stage,
    nanos_left: u64,
    repeats_left: Repeat,
    paused: bool,
    backward: bool,
    returning: bool,
    visible: bool,
    time_scale: f64,
    stop: Option<Stop>,
    overrides: Overrides,
    #[serde(deserialize_with = "chain")]
    chain: Vec<Request>,
    #[serde(deserialize_with = "events")]
    events: Vec<Event>,
    markers_left: u8,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Idle,
    Delay,
    Frame,
    RepeatDelay,
}

impl Serialize for Player {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let state = &self.state;
        let waiting_for = if state.flags.any(Flags::IN_DELAY) {
            Stage::Delay
        } else if state.flags.any(Flags::IN_GAP) {
            Stage::RepeatDelay
        } else if self.is_active() {
            Stage::Frame
        } else {
            Stage::Idle
        };
        Saved {
            version: VERSION,
            clip: state.clip(),
            index: state.index,
            frame: self.frame(),
            stage: waiting_for,
            nanos_left: state.left.get(),
            repeats_left: self.repeats_left(),
            paused: self.is_paused(),
            backward: self.is_backward(),
            returning: state.flags.any(Flags::RETURNING),
            visible: self.is_visible(),
            time_scale: self.time_scale(),
            stop: state.stop(),
            overrides: *self.overrides(),
            chain: self.queue().copied().collect(),
            events: self.waiting().collect(),
            markers_left: state.markers_owed,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Player {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        saved.restore().map_err(unusable)
    }
}

fn unusable<E: de::Error>(cause: impl fmt::Display) -> E {
    E::custom(format_args!("the saved player cannot be used: {cause}"))
}

fn chain<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Request>, D::Error> {
    input.deserialize_seq(Capped::new(limits::CHAIN, "its chain is too long"))
}

fn events<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Event>, D::Error> {
    input.deserialize_seq(Capped::new(LONGEST_BACKLOG, "it has too many events"))
}

/// Reads a list, and stops as soon as it is too long.
struct Capped<T> {
    items: Vec<T>,
    most: usize,
    excess: &'static str,
}

impl<T> Capped<T> {
    fn new(most: usize, excess: &'static str) -> Self {
        Self {
            items: Vec::new(),
            most,
            excess,
        }
    }
}

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Capped<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Vec<T>, A::Error> {
        while let Some(item) = list.next_element()? {
            if self.items.len() == self.most {
                return Err(unusable(self.excess));
            }
            self.items.push(item);
        }
        Ok(self.items)
    }
}

impl Saved {
    fn restore(mut self) -> Result<Player, String> {
        self.check()?;
        let scale = Scale::new(self.time_scale)
            .ok_or_else(|| format!("{}", ClipFault::TimeScale(self.time_scale)))?;
        let mut state = State {
            left: Countdown::new(self.nanos_left),
            repeats: self.repeats_left.count(),
            index: self.index,
            markers_owed: self.markers_left,
            ..State::default()
        };
        for (flag, on) in [
            (Flags::ACTIVE, self.stage != Stage::Idle),
            (Flags::IN_DELAY, self.stage == Stage::Delay),
            (Flags::IN_GAP, self.stage == Stage::RepeatDelay),
            (Flags::PAUSED, self.paused),
            (Flags::BACKWARD, self.backward),
            (Flags::RETURNING, self.returning),
            (Flags::HIDDEN, !self.visible),
        ] {
            state.flags.set(flag, on);
        }
        if let Some(clip) = self.clip {
            state.set_clip(clip);
        }
        if let Some(frame) = self.frame {
            state.show(frame);
        }
        if let Some(stop) = self.stop {
            state.set_stop(stop);
        }
        // An unread `Start` goes back to where it was held, since a turn treats it apart.
        let start = state
            .event(EventKind::Start)
            .filter(|_| self.stage == Stage::Frame);
        let is_unseen = self.events.pop_if(|last| Some(*last) == start).is_some();
        state.flags.set(Flags::OWES_START, is_unseen);
        let plain = scale == Scale::ONE
            && self.overrides == Overrides::NONE
            && self.chain.is_empty()
            && self.events.is_empty();
        state.flags.set(Flags::HAS_EXTRAS, !plain);
        let extras = Extras {
            scale,
            overrides: self.overrides,
            backlog: self.events.into(),
            chain: self.chain.into(),
        };
        let mut player = Player {
            state,
            extras: (!plain).then(|| Arc::new(extras)),
        };
        player.settle();
        Ok(player)
    }

    /// What can be told without the library. Updates cope with any position in any clip.
    fn check(&self) -> Result<(), String> {
        if self.version != VERSION {
            return Err(format!(
                "its format is version {}, and this build reads version {VERSION}",
                self.version
            ));
        }
        let idle = self.stage == Stage::Idle;
        let timer = if let Some(Stop::AfterNanos(nanos)) = self.stop {
            nanos
        } else {
            0
        };
        let faults = [
            (
                !idle && self.clip.is_none(),
                "it is playing but has no clip",
            ),
            (
                idle && (self.paused || self.stop.is_some() || !self.chain.is_empty()),
                "it is idle but has a pause, a stop or a chain",
            ),
            (
                self.nanos_left.max(timer) > time::LONGEST,
                "a wait is longer than 146 years",
            ),
        ];
        if let Some((_, cause)) = faults.into_iter().find(|&(found, _)| found) {
            return Err(cause.into());
        }
        let chained = self.chain.iter().map(|request| &request.overrides);
        chained
            .chain([&self.overrides])
            .try_for_each(Overrides::check)
            .map_err(|fault| format!("{fault}"))
    }
}
