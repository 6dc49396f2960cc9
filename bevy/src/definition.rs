//! A component's hold on its asset, through loading and reloading.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// A game that gives an order on every frame must not fill the memory when a file is missing.
const MOST_WAITING_CALLS: usize = 4096;

/// An asset whose clones share their content.
pub(crate) trait Shared: Asset + Clone {
    fn is_clone_of(&self, other: &Self) -> bool;
}

/// A call that can wait for an asset, also in a save.
pub(crate) trait Call:
    Clone + Serialize + DeserializeOwned + TypePath + Send + Sync
{
}

impl<C: Clone + Serialize + DeserializeOwned + TypePath + Send + Sync> Call for C {}

/// A call given as code. A save that left it out would load to another future, so it fails.
pub(crate) struct Closure<F: ?Sized>(pub Arc<F>);

impl<F: ?Sized> Clone for Closure<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<F: ?Sized> Serialize for Closure<F> {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom(
            "a call made with `order` is waiting for its asset: save once that has loaded",
        ))
    }
}

impl<'de, F: ?Sized> Deserialize<'de> for Closure<F> {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom(
            "a save cannot hold a call made with `order`",
        ))
    }
}

/// Keeps a clone of the asset, so that calls need no `Res<Assets<_>>`, and keeps the calls that
/// come before it has loaded.
#[derive(Clone, Reflect)]
#[reflect(Clone)]
pub(crate) struct Definition<A: Shared, C: Call> {
    /// Bevy saves only the handles that it reaches by reflection.
    handle: Handle<A>,
    hold: Hold<A, C>,
}

#[derive(Clone, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
struct Hold<A: Shared, C: Call> {
    #[serde(skip)]
    running: Option<A>,
    /// Whether `running` came from the handle, and not from the handle before it.
    #[serde(skip)]
    is_current: bool,
    waiting: VecDeque<C>,
    #[serde(skip)]
    has_dropped_calls: bool,
    #[serde(skip, default = "yes")]
    is_restored: bool,
}

fn yes() -> bool {
    true
}

impl<A: Shared, C: Call> Definition<A, C> {
    pub fn new(handle: Handle<A>) -> Self {
        let hold = Hold {
            running: None,
            is_current: false,
            waiting: VecDeque::new(),
            has_dropped_calls: false,
            is_restored: false,
        };
        Self { handle, hold }
    }

    pub fn handle(&self) -> &Handle<A> {
        &self.handle
    }

    pub fn set_handle(&mut self, handle: Handle<A>) {
        self.hold.is_current &= handle == self.handle;
        self.handle = handle;
    }

    pub fn running(&self) -> Option<&A> {
        self.hold.running.as_ref()
    }

    /// The asset, unless calls have to wait.
    pub fn current(&self) -> Option<&A> {
        self.running().filter(|_| self.hold.is_current)
    }

    /// The handle's asset, if it has yet to be taken up.
    ///
    /// Asset messages would not do: a schedule that skips frames misses them, and a component
    /// that is rolled back has forgotten them.
    pub fn newer<'a>(&self, assets: &'a Assets<A>) -> Option<&'a A> {
        let loaded = assets.get(&self.handle)?;
        let is_known = self.current().is_some_and(|ours| ours.is_clone_of(loaded));
        (!is_known).then_some(loaded)
    }

    /// Returns the asset that ran before.
    pub fn take_up(&mut self, asset: &A) -> Option<A> {
        self.hold.is_current = true;
        self.hold.running.replace(asset.clone())
    }

    /// Whether the first asset is still on its way. One that has failed is not.
    pub fn is_loading(&self, server: &AssetServer) -> bool {
        self.running().is_none() && server.load_state(&self.handle).is_loading()
    }

    /// Whether it came from a save, and has to stand still until all of that is ready.
    pub fn is_restored(&self) -> bool {
        self.hold.is_restored
    }

    pub fn set_off(&mut self) {
        self.hold.is_restored = false;
    }

    pub fn wait(&mut self, call: C) {
        if self.hold.waiting.len() >= MOST_WAITING_CALLS {
            self.hold.waiting.pop_front();
            if !std::mem::replace(&mut self.hold.has_dropped_calls, true) {
                warn!("{MOST_WAITING_CALLS} calls are waiting for {self}: dropping the oldest");
            }
        }
        self.hold.waiting.push_back(call);
    }

    pub fn has_calls_due(&self) -> bool {
        self.hold.is_current && !self.hold.waiting.is_empty()
    }

    pub fn take_calls_due(&mut self) -> VecDeque<C> {
        if self.hold.is_current {
            std::mem::take(&mut self.hold.waiting)
        } else {
            VecDeque::new()
        }
    }
}

impl<A: Shared, C: Call> fmt::Display for Definition<A, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.handle.path() {
            Some(path) => write!(f, "`{path}`"),
            None => write!(f, "a `{}`", A::short_type_path()),
        }
    }
}

impl<A: Shared, C: Call> fmt::Debug for Definition<A, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Definition")
            .field("handle", &self.handle)
            .field("is_loaded", &self.hold.is_current)
            .field("waiting_calls", &self.hold.waiting.len())
            .finish_non_exhaustive()
    }
}
