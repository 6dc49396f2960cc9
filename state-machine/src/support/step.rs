//! One call on a machine, run to completion.
//!
//! Proofs follow the same order of rounds, which `Phase` in the compiler's `interpret` states for them.

use super::engine::Engine;

/// The names that generated code knows this module's parent by.
mod __sm {
    pub use core::time::Duration;

    pub use super::super::failure::Failure;
    pub use super::super::observer::Observer;
    pub use super::super::queue::{Command, Order, Queue, Verdict};
    pub use super::super::storage::{Events, OutcomeOf, Signal, SignalOf, Storage};
    pub use super::super::tally::Tally;
    pub use super::super::timers;
}

/// Runs a round, and tells whether any rule ran in it.
#[doc(hidden)]
#[macro_export]
macro_rules! __round {
    ($step:ident, $run:expr) => {{
        let before = $step.tally.snapshot(&*$step.machine);
        let report = $run;
        $crate::__trace!($step.queue, close_round($step.machine, &report));
        $step
            .tally
            .note(&*$step.machine, &mut $step.queue, before, &report)
    }};
}

/// Declares the type of a step. It is used once below, for all blocking machines, and once by each
/// `async` machine: through a trait, rustc could not tell that a call's future is `Send`.
#[doc(hidden)]
#[macro_export]
macro_rules! __step {
    (
        $Step:ident<$e:lifetime, $M:ty, $C:ty, $Failure:ty>, rounds of $Engine:ty,
        [$($generics:tt)*] where [$($bounds:tt)*], [$($async:tt)*] [$($await:tt)*]
    ) => {
        pub struct $Step<'a, 'e, M: __sm::Events<'e>, C: ?::core::marker::Sized, F, O> {
            machine: &'a mut M,
            context: &'a mut C,
            queue: __sm::Queue<'e, M, F>,
            tally: __sm::Tally<M::Id, O>,
        }

        impl<'a, 'e, M: __sm::Events<'e>, C: ?::core::marker::Sized, F: __sm::Failure, O: __sm::Observer<M::Id>> $Step<'a, 'e, M, C, F, O> {
            #[inline]
            pub fn new(machine: &'a mut M, context: &'a mut C, observer: O) -> Self {
                M::set_in_call(machine, true);
                let mut tally = __sm::Tally::new(observer);
                Self { machine, context, queue: tally.new_queue(), tally }
            }

            /// Needed only by a machine that can fail, or is `async`.
            #[inline]
            pub fn end(mut self) -> F {
                M::set_in_call(self.machine, false);
                ::core::mem::replace(&mut self.queue.failure, F::none())
            }
        }

        // So a call that panics, or whose future is dropped, is in the trace too.
        $crate::__with_inspect! {
            impl<'e, M: __sm::Events<'e>, C: ?::core::marker::Sized, F, O> ::core::ops::Drop for $Step<'_, 'e, M, C, F, O> {
                #[inline]
                fn drop(&mut self) {
                    $crate::__trace!(self.queue, end_call(self.machine));
                }
            }
        }

        impl<$($generics)* __O: __sm::Observer<<$M as __sm::Storage>::Id>> $Step<'_, $e, $M, $C, $Failure, __O>
        where
            $($bounds)*
        {
            #[inline]
            pub $($async)* fn start(&mut self) -> __sm::OutcomeOf<$M> {
                self.ensure_started()$($await)*;
                self.tally.outcome(&self.queue)
            }

            pub $($async)* fn reset(&mut self) -> __sm::OutcomeOf<$M> {
                $crate::__trace!(self.queue, begin_reset());
                self.stop()$($await)*;
                *self.machine = <$M as __sm::Storage>::fresh();
                <$M as __sm::Storage>::set_in_call(self.machine, true);
                if <$M as __sm::Storage>::started(self.machine) {
                    self.tally.report_all(self.machine, true);
                }
                $crate::__trace!(self.queue, start_if_started(self.machine));
                self.start()$($await)*
            }

            // Out of line, the step would live in memory, which costs more than a small table's dispatch.
            #[inline(always)]
            #[allow(clippy::inline_always)]
            pub $($async)* fn send(&mut self, event: <$M as __sm::Events<$e>>::Event) -> __sm::OutcomeOf<$M> {
                $crate::__trace!(self.queue, begin_send());
                self.ensure_started()$($await)*;
                self.tally.begin_event(&mut self.queue);
                $crate::__trace!(self.queue, open_event(self.machine, &event));
                $crate::__round!(self, <$Engine>::on_event(event, self.machine, self.context, &mut self.queue)$($await)*);
                let verdict = self.tally.verdict(&self.queue);
                self.settle()$($await)*;
                let outcome = match (verdict, self.tally.outcome(&self.queue)) {
                    (_, $crate::Outcome::CutOff) => $crate::Outcome::CutOff,
                    (__sm::Verdict::Rejected, _) => $crate::Outcome::Rejected,
                    (__sm::Verdict::Deferred, _) if !self.tally.has_moved() => $crate::Outcome::Deferred,
                    (_, outcome) => outcome,
                };
                $crate::__trace!(self.queue, returns(&outcome));
                outcome
            }

            #[inline]
            pub $($async)* fn change(&mut self, target: <$M as __sm::Storage>::Target) -> ::core::result::Result<__sm::OutcomeOf<$M>, $crate::Refusal<<$M as __sm::Storage>::Id>> {
                $crate::__trace!(self.queue, begin_change());
                self.ensure_started()$($await)*;
                $crate::__trace!(self.queue, open_change(self.machine));
                $crate::__round!(self, {
                    let attempt = <$Engine>::on_change(target, self.machine, self.context, &mut self.queue)$($await)*;
                    $crate::__trace!(self.queue, refuses(attempt.as_ref().err()));
                    attempt?
                });
                self.settle()$($await)*;
                ::core::result::Result::Ok(self.tally.outcome(&self.queue))
            }

            #[inline]
            pub $($async)* fn update(&mut self, dt: __sm::Duration) -> __sm::OutcomeOf<$M> {
                $crate::__trace!(self.queue, begin_update(dt));
                // Most updates meet no deadline and run no code.
                if __sm::timers::only_counts_down(self.machine, dt) {
                    __sm::timers::advance(self.machine, dt);
                    return self.tally.outcome(&self.queue);
                }
                self.advance(::core::option::Option::Some(dt))$($await)*
            }

            /// Does as the machine that holds this one says.
            #[inline]
            pub $($async)* fn obey(&mut self, command: __sm::Command<<$M as __sm::Events<$e>>::Event>) -> __sm::Verdict {
                self.queue.failed_earlier = command.has_failed;
                let outcome = match command.order {
                    __sm::Order::Start => {
                        $crate::__trace!(self.queue, start_if_started(self.machine));
                        self.start()$($await)*
                    }
                    __sm::Order::Stop => {
                        self.stop()$($await)*;
                        $crate::Outcome::Ignored
                    }
                    __sm::Order::Pause => {
                        self.carry_on(false)$($await)*;
                        $crate::Outcome::Ignored
                    }
                    __sm::Order::Resume => {
                        self.carry_on(true)$($await)*;
                        self.start()$($await)*
                    }
                    __sm::Order::Wake => self.advance(::core::option::Option::None)$($await)*,
                    __sm::Order::Pass(share) => {
                        $crate::__trace!(self.queue, begin_update(share));
                        self.ensure_started()$($await)*;
                        self.pass(share)$($await)*;
                        // Its rules wait until the time has passed for all machines. But its proofs count
                        // on their following at once what a hook has raised or `set`.
                        if !self.queue.is_empty() || <$M as __sm::Storage>::UPDATE_HOOKS_SET {
                            self.settle()$($await)*;
                        }
                        self.tally.outcome(&self.queue)
                    }
                    __sm::Order::Send(event) => self.send(event)$($await)*,
                };
                __sm::Verdict::of(&outcome)
            }

            /// With no `dt`, it does what needs no time, and `update` hooks hear nothing.
            #[inline]
            $($async)* fn advance(&mut self, dt: ::core::option::Option<__sm::Duration>) -> __sm::OutcomeOf<$M> {
                self.ensure_started()$($await)*;
                __sm::timers::evaluate_pending(self.machine, |timer, machine| <$Engine>::delay(timer, machine, self.context));
                // The game may have changed the context since the last call.
                self.settle()$($await)*;

                let mut left = dt.unwrap_or_default();
                for deadlines_met in 0.. {
                    self.wake_inner()$($await)*;
                    let share = __sm::timers::share_of(self.machine, left);
                    // Hooks get no empty shares, but they do hear of every update.
                    if !share.is_zero() || (dt == ::core::option::Option::Some(__sm::Duration::ZERO) && deadlines_met == 0) {
                        left = left.saturating_sub(share);
                        self.pass(share)$($await)*;
                        // Nothing else can change a guard's mind between deadlines.
                        if <$M as __sm::Storage>::HAS_UPDATE_HOOKS || <$M as __sm::Storage>::HOLDS_MACHINES || !<$M as __sm::Storage>::CLOCKS.is_empty() {
                            self.settle()$($await)*;
                        }
                        self.wake_inner()$($await)*;
                    }
                    let due = __sm::timers::due(self.machine);
                    let is_inner_due = __sm::timers::is_inner_due(self.machine);
                    if due.is_none() && left.is_zero() && !is_inner_due {
                        break;
                    }
                    // An inner machine that was cut off would only be cut off again, at each of our deadlines.
                    if deadlines_met == $crate::limits::TIMERS_PER_UPDATE || (is_inner_due && self.queue.has_dropped_work) {
                        self.tally.cut_off();
                        break;
                    }
                    if let ::core::option::Option::Some(timer) = due {
                        __sm::timers::spend(self.machine, timer);
                        $crate::__trace!(self.queue, open_timer(self.machine, timer));
                        $crate::__round!(self, <$Engine>::on_timer(timer, self.machine, self.context, &mut self.queue)$($await)*);
                        self.settle()$($await)*;
                    }
                }
                self.tally.outcome(&self.queue)
            }

            /// Lets the inner machines do what needs no time, until all rest. One may wait for what
            /// another, or this machine, does to the context, and must see it at the same instant.
            #[inline]
            $($async)* fn wake_inner(&mut self) {
                if !<$M as __sm::Storage>::HOLDS_MACHINES {
                    return;
                }
                for _ in 0..=$crate::limits::ROUNDS_PER_STEP {
                    let before = self.queue.rounds_run;
                    // A machine that has yet to start is due. Its entry hooks count as no rule.
                    let was_due = __sm::timers::is_inner_due(self.machine);
                    <$Engine>::wake(self.machine, self.context, &mut self.queue)$($await)*;
                    self.settle()$($await)*;
                    if (self.queue.rounds_run == before && !was_due) || self.tally.is_cut_off(&self.queue) {
                        return;
                    }
                }
                self.queue.has_dropped_work = true;
            }

            /// Runs the exit hooks. What they queue was meant for the run that ends here.
            $($async)* fn stop(&mut self) {
                if <$M as __sm::Storage>::started(self.machine) {
                    $crate::__trace!(self.queue, start_or_stop(self.machine, false));
                    <$Engine>::exit_all(self.machine, self.context, &mut self.queue)$($await)*;
                    self.queue.clear();
                    self.tally.report_all(self.machine, false);
                }
            }

            /// Runs the exit hooks for a pause, or the entry hooks after one. The machine's proofs
            /// know of neither, so nothing that they `set` or raise is kept.
            $($async)* fn carry_on(&mut self, enters: bool) {
                if !<$M as __sm::Storage>::started(self.machine) {
                    return;
                }
                let vars = <$M as __sm::Storage>::vars_mut(self.machine).copied();
                $crate::__trace!(self.queue, start_or_stop(self.machine, enters));
                self.queue.carries_on = true;
                if enters {
                    <$Engine>::enter_all(self.machine, self.context, &mut self.queue)$($await)*;
                } else {
                    <$Engine>::exit_all(self.machine, self.context, &mut self.queue)$($await)*;
                }
                self.queue.carries_on = false;
                self.queue.clear();
                self.tally.report_all(self.machine, enters);
                if let ::core::option::Option::Some((place, vars)) = <$M as __sm::Storage>::vars_mut(self.machine).zip(vars) {
                    *place = vars;
                }
            }

            #[inline]
            $($async)* fn pass(&mut self, share: __sm::Duration) {
                __sm::timers::advance(self.machine, share);
                <$Engine>::on_update(share, self.machine, self.context, &mut self.queue)$($await)*;
            }

            #[inline]
            $($async)* fn ensure_started(&mut self) {
                if !<$M as __sm::Storage>::started(self.machine) {
                    ::core::hint::cold_path();
                    $crate::__trace!(self.queue, start_or_stop(self.machine, true));
                    <$Engine>::begin(self.machine);
                    <$Engine>::enter_all(self.machine, self.context, &mut self.queue)$($await)*;
                    self.tally.report_all(self.machine, true);
                    self.settle()$($await)*;
                }
            }

            #[inline]
            $($async)* fn settle(&mut self) {
                if <$M as __sm::Storage>::SETTLES && !self.comes_to_rest()$($await)* {
                    self.queue.clear();
                    self.tally.cut_off();
                }
            }

            $($async)* fn comes_to_rest(&mut self) -> bool {
                // Proofs take a deferred event for one that the game sends, so each gets as many
                // rounds. The room bounds that, since a table can raise and defer without end.
                let mut renewals = <$M as __sm::Storage>::deferred(self.machine).len();
                let mut rounds = 0;
                // The last round only finds that nothing is left to do.
                while rounds <= $crate::limits::ROUNDS_PER_STEP {
                    rounds += 1;
                    if self.queue.overflowed {
                        return false;
                    }
                    // After an `always` rule has failed, the others get their turn.
                    let failures = self.queue.failures();
                    $crate::__trace!(self.queue, open_always(self.machine));
                    if $crate::__round!(self, <$Engine>::on_always(self.machine, self.context, &mut self.queue)$($await)*)
                        || self.queue.failures() > failures
                    {
                        continue;
                    }
                    let next = self.queue.pop().or_else(|| <$M as __sm::Storage>::take_finished(self.machine).map(__sm::Signal::Done));
                    if let ::core::option::Option::Some(signal) = next {
                        self.handle(signal)$($await)*;
                    } else if !self.resend()$($await)* {
                        return true;
                    } else if renewals > 0 {
                        renewals -= 1;
                        rounds = 0;
                    }
                }
                false
            }

            /// Sends the deferred events that are due, until a rule takes one.
            #[inline]
            $($async)* fn resend(&mut self) -> bool {
                while let ::core::option::Option::Some(signal) = self.queue.begin_resend(self.machine) {
                    let ran = self.handle(signal)$($await)*;
                    self.queue.end_resend();
                    if ran {
                        return true;
                    }
                }
                false
            }

            #[inline]
            $($async)* fn handle(&mut self, signal: __sm::SignalOf<$e, $M>) -> bool {
                $crate::__trace!(self.queue, open_signal(self.machine, &signal));
                $crate::__round!(self, match signal {
                    __sm::Signal::Event(event) => <$Engine>::on_event(event, self.machine, self.context, &mut self.queue)$($await)*,
                    __sm::Signal::Internal(event) => <$Engine>::on_internal(event, self.machine, self.context, &mut self.queue)$($await)*,
                    __sm::Signal::Done(state) => <$Engine>::on_done(state, self.machine, self.context, &mut self.queue)$($await)*,
                })
            }
        }
    };
}

__step! {
    Step<'e, M, C, F>, rounds of M,
    ['e, M: Engine<'e, C, Failure = F>, C: ?Sized, F: __sm::Failure,] where [], [] []
}
