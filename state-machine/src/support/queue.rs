//! Events that wait for their turn within a step. The queue lives on the stack of one call.

pub enum Signal<Event, Internal, Id> {
    Event(Event),
    Internal(Internal),
    Done(Id),
}

/// An array of any length: the table decides which.
pub trait Slots<T>: AsMut<[Option<T>]> {
    fn empty() -> Self;
}

impl<T, const N: usize> Slots<T> for [Option<T>; N] {
    #[inline]
    fn empty() -> Self {
        [const { None }; N]
    }
}

pub struct Queue<S> {
    slots: S,
    len: usize,
    pub(super) overflowed: bool,
    /// Which transition is running, as the first column of `Storage::FIRINGS` has it.
    pub firing: u32,
}

/// The signals that the slots hold.
pub trait Signals: Slots<Signal<Self::Event, Self::Internal, Self::Id>> {
    type Event;
    type Internal;
    type Id: PartialEq;
}

impl<Event, Internal, Id: PartialEq, const N: usize> Signals
    for [Option<Signal<Event, Internal, Id>>; N]
{
    type Event = Event;
    type Internal = Internal;
    type Id = Id;
}

type SignalOf<S> = Signal<<S as Signals>::Event, <S as Signals>::Internal, <S as Signals>::Id>;

impl<S: Signals> Queue<S> {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            slots: Slots::empty(),
            len: 0,
            overflowed: false,
            firing: 0,
        }
    }

    pub fn raise(&mut self, event: S::Event) {
        self.push(Signal::Event(event));
    }

    pub fn raise_internal(&mut self, event: S::Internal) {
        self.push(Signal::Internal(event));
    }

    /// Queues `done` for a group. If it `replaces`, one that is waiting for that group is dropped.
    pub fn finish(&mut self, group: S::Id, replaces: bool) {
        let same = |slot: &Option<_>| matches!(slot, Some(Signal::Done(id)) if *id == group);
        if replaces && let Some(position) = self.slots.as_mut().iter().position(same) {
            self.remove(position);
        }
        self.push(Signal::Done(group));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<SignalOf<S>> {
        if self.len == 0 { None } else { self.remove(0) }
    }

    fn push(&mut self, signal: SignalOf<S>) {
        match self.slots.as_mut().get_mut(self.len) {
            Some(slot) => {
                *slot = Some(signal);
                self.len += 1;
            }
            None => self.overflowed = true,
        }
    }

    fn remove(&mut self, position: usize) -> Option<SignalOf<S>> {
        let waiting = &mut self.slots.as_mut()[position..self.len];
        let signal = waiting[0].take();
        waiting.rotate_left(1);
        self.len -= 1;
        signal
    }
}
