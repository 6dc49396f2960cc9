//! The Godot class of a machine. A class written in Rust cannot extend another, so a macro gives
//! each the same properties, methods and signals.

/// Makes a machine from `state_machine!` a Godot node.
///
/// ```
/// use godot::prelude::*;
/// use godot_npc::machine_node;
/// use godot_npc::state_machine::state_machine;
///
/// state_machine! {
///     machine Door;
///     context door: Gd<Node2D>;
///     states { Shut, Open }
///     #[derive(serde::Deserialize)]
///     events { Push }
///     transitions {
///         Shut + Push      => Open do door.set_rotation_degrees(90.0),
///         Open + Push      => ignore,
///         Open + after(3s) => Shut do door.set_rotation_degrees(0.0),
///     }
/// }
///
/// machine_node!(DoorMachine: Door, parent Node2D);
///
/// fn push(door: &mut Gd<DoorMachine>) {
///     door.bind_mut().send_event(DoorEvent::Push);
/// }
/// # fn main() {}
/// ```
///
/// | the machine has | write |
/// |---|---|
/// | no context | `machine_node!(DoorMachine: Door)` |
/// | `context door: Gd<Node2D>` | `machine_node!(DoorMachine: Door, parent Node2D)` |
/// | `context lock: Lock`, where `Lock: Default` | `machine_node!(DoorMachine: Door, context Lock)` |
///
/// The class has the methods and signals of [`NpcStateMachine`](crate::NpcStateMachine), and also
/// `send` and `send_with_payload` for scripts, and `send_event` and `with_machine` for Rust. Doc
/// comments and `pub` may stand before its name. The calling crate must depend on `godot`.
#[macro_export]
macro_rules! machine_node {
    // The visibility is spelt out, because `GodotClass` cannot read a `$vis`.
    ($(#[doc = $doc:tt])* pub $class:ident: $($machine:tt)+) => {
        $crate::__generated_class!([$(#[doc = $doc])*] [pub] $class: $($machine)+);
    };
    ($(#[doc = $doc:tt])* $class:ident: $($machine:tt)+) => {
        $crate::__generated_class!([$(#[doc = $doc])*] [pub(crate)] $class: $($machine)+);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __generated_class {
    ($docs:tt $vis:tt $class:ident: $machine:ty $(,)?) => {
        $crate::__generated_class!($docs $vis $class: $machine, context ());
    };
    ($docs:tt $vis:tt $class:ident: $machine:ty, context $context:ty $(,)?) => {
        $crate::__generated_class!(@ $docs $vis $class, $machine, $crate::__private::Owned<$context>);
    };
    ($docs:tt $vis:tt $class:ident: $machine:ty, parent $parent:ty $(,)?) => {
        $crate::__generated_class!(@ $docs $vis $class, $machine, $crate::__private::Parent<$parent>);
    };
    (@ [$($docs:tt)*] $vis:tt $class:ident, $machine:ty, $lender:ty) => {
        $crate::__machine_class! {
            $($docs)*
            $vis $class: [$crate::__private::Generated<$machine, $lender>];
            fields {}
            methods {
                /// Sends the event with this name, and tells whether a rule ran.
                #[func]
                pub fn send(&mut self, event: ::godot::builtin::StringName) -> bool {
                    self.send_named(&event.to_string(), None)
                }

                /// Sends an event that has fields: one value, an array for several, or a
                /// dictionary for named ones.
                #[func]
                pub fn send_with_payload(
                    &mut self,
                    event: ::godot::builtin::StringName,
                    payload: ::godot::builtin::Variant,
                ) -> bool {
                    self.send_named(&event.to_string(), Some(&payload))
                }
            }
        }

        #[allow(dead_code, private_interfaces)]
        impl $class {
            /// Sends an event, and tells whether a rule ran.
            pub fn send_event(
                &mut self,
                event: <$machine as $crate::state_machine::Machine>::Event,
            ) -> bool {
                self.run(|runner, host| runner.send(host, event))
            }

            /// Lends the machine and its context. `None` before the node is ready, and in a hook.
            pub fn with_machine<T>(
                &self,
                read: impl FnOnce(
                    &$machine,
                    &mut <$lender as $crate::__private::Lender>::Context,
                ) -> T,
            ) -> Option<T> {
                self.runner.with(&::godot::obj::WithBaseField::base(self), read)
            }

            fn send_named(&mut self, name: &str, payload: Option<&::godot::builtin::Variant>) -> bool {
                #[allow(unused_imports)]
                use $crate::__private::{Events, WithSerde as _, WithoutSerde as _};
                let events = &Events::<<$machine as $crate::state_machine::Machine>::Event>::NEW;
                let event = events.read(name, payload);
                self.run(|runner, host| runner.send_read(host, name, event))
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __machine_class {
    (
        $(#[doc = $doc:tt])*
        [$($vis:tt)*] $class:ident: [$($definition:tt)*];
        fields { $($fields:tt)* }
        methods { $($methods:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(::godot::register::GodotClass)]
        #[class(init, tool, base = Node2D)]
        #[allow(clippy::struct_excessive_bools)]
        $($vis)* struct $class {
            $($fields)*
            /// Whether it starts on its first frame. If not, it starts on `initialize`, or on the
            /// first change or event.
            #[export]
            #[init(val = true)]
            pub auto_initialize: bool,
            /// Whether the children of inactive states are hidden and stop processing.
            #[export]
            #[init(val = true)]
            pub deactivate_other_states: bool,
            /// Whether transitions and refusals are printed.
            #[export]
            pub log_transitions: bool,
            /// When its time passes.
            #[export]
            #[var(pub, set)]
            #[init(val = $crate::ProcessCallback::Physics)]
            process_callback: $crate::ProcessCallback,
            runner: ::std::rc::Rc<$crate::__private::Runner<$($definition)*>>,
            activity: $crate::__private::Activity,
            checkup: $crate::__private::Checkup,
            base: ::godot::obj::Base<::godot::classes::Node2D>,
        }

        #[::godot::register::godot_api]
        impl $class {
            /// A value of `process_callback`.
            #[constant]
            const CALLBACK_PHYSICS: i64 = $crate::ProcessCallback::Physics as i64;
            /// A value of `process_callback`.
            #[constant]
            const CALLBACK_IDLE: i64 = $crate::ProcessCallback::Idle as i64;
            /// A value of `process_callback`.
            #[constant]
            const CALLBACK_MANUAL: i64 = $crate::ProcessCallback::Manual as i64;

            /// A state or group was exited. Its child is still switched on.
            #[signal]
            pub fn state_exited(state: ::godot::builtin::StringName);

            /// A state or group was entered. Its child has been switched on.
            #[signal]
            pub fn state_entered(state: ::godot::builtin::StringName);

            /// A transition is over. At a start, `from` is empty.
            #[signal]
            pub fn state_changed(
                from: ::godot::builtin::StringName,
                to: ::godot::builtin::StringName,
            );

            /// Starts, or starts over.
            #[func]
            pub fn initialize(&mut self) {
                self.run(|runner, host| runner.initialize(host));
            }

            /// Changes to a state, and tells whether the rules permitted it.
            #[func]
            pub fn change_state(&mut self, state: ::godot::builtin::StringName) -> bool {
                self.run(|runner, host| runner.change_state(host, state.to_string()))
            }

            /// The current state. Before the start it is the state to start in.
            #[func]
            #[must_use]
            pub fn get_state(&self) -> ::godot::builtin::StringName {
                self.runner.current()
            }

            /// Whether a state or group is active.
            #[func]
            #[must_use]
            pub fn is_in(&self, state: ::godot::builtin::StringName) -> bool {
                self.runner.is_in(&::godot::obj::WithBaseField::base(self), &state)
            }

            /// Lets `delta` seconds pass.
            #[func]
            pub fn advance(&mut self, delta: f64) {
                self.run(|runner, host| runner.advance(host, delta));
            }

            /// Sets when its time passes.
            #[func]
            pub fn set_process_callback(&mut self, callback: $crate::ProcessCallback) {
                self.process_callback = callback;
                let mut base = ::godot::obj::WithBaseField::base_mut(self);
                $crate::__private::Clock::set(&mut base, callback);
            }

            $($methods)*
        }

        impl $class {
            /// Lets go of `self` for the call, so that scripts can call back.
            fn run<T>(
                &mut self,
                call: impl FnOnce(
                    &$crate::__private::Runner<$($definition)*>,
                    &$crate::__private::Host,
                ) -> T,
            ) -> T {
                use ::godot::obj::WithBaseField as _;
                let runner = ::std::rc::Rc::clone(&self.runner);
                let host = $crate::__private::Host {
                    node: self.base().clone(),
                    auto_initialize: self.auto_initialize,
                    deactivate_other_states: self.deactivate_other_states,
                    log_transitions: self.log_transitions,
                };
                let _busy = self.activity.begin();
                let _unbound = self.base_mut();
                call(&runner, &host)
            }
        }

        const _: () = {
            use ::godot::builtin::PackedStringArray;
            use ::godot::classes::INode2D;
            use ::godot::classes::notify::CanvasItemNotification;
            use ::godot::obj::WithBaseField as _;
            use $crate::__private::{Clock, Runner, Tick, put_off_freeing, to_packed};

            #[::godot::register::godot_api]
            impl INode2D for $class {
                fn on_notification(&mut self, what: CanvasItemNotification) {
                    let callback = self.process_callback;
                    match Clock::tick(|| self.base().clone(), callback, what) {
                        Some(Tick::Ready) => self.run(|runner, host| runner.ready(host)),
                        Some(Tick::Advance(delta)) => self.advance(delta),
                        Some(Tick::Edit(delta)) if self.checkup.is_due(delta) => {
                            let warnings =
                                self.run(|_, host| Runner::<$($definition)*>::warnings(&host.node));
                            if self.checkup.are_new(to_packed(warnings)) {
                                self.base_mut().update_configuration_warnings();
                            }
                        }
                        Some(Tick::Free) if self.activity.is_busy() => {
                            put_off_freeing(&mut self.base_mut());
                        }
                        _ => {}
                    }
                }

                fn get_configuration_warnings(&self) -> PackedStringArray {
                    to_packed(Runner::<$($definition)*>::warnings(&self.base()))
                }
            }
        };
    };
}
