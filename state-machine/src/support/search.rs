//! A search tree made of types, which finds where a call on the handle of a state ends.
//!
//! Rustc only walks it for the calls that a program makes. So a rule from every state costs one
//! impl, and not one for each state.

use core::marker::PhantomData;

use super::handles::{Anywhere, Guarded, Proven, Same};

/// A state's marker, with its position as digits of base 4.
pub trait Numbered {
    type Number;
}

pub trait Search<At> {
    type Out;
}

/// `Before` for the states before `First`, and `Rest` for the others.
pub struct Split<First, Before, Rest>(PhantomData<(First, Before, Rest)>);

/// The call does not compile in these states, so this has no [`Search`].
pub struct NoRule;

impl<At: Numbered, First: Numbered, Before, Rest> Search<At> for Split<First, Before, Rest>
where
    At::Number: Compare<First::Number, Before, Rest, Half: Search<At>>,
{
    type Out = <<At::Number as Compare<First::Number, Before, Rest>>::Half as Search<At>>::Out;
}

impl<At, S> Search<At> for Proven<S> {
    type Out = Self;
}

impl<At, L> Search<At> for Guarded<L> {
    type Out = Self;
}

impl<At> Search<At> for Same {
    type Out = Self;
}

impl<At> Search<At> for Anywhere {
    type Out = Self;
}

/// `Half` is `Before` if this number is less than `Other`.
pub trait Compare<Other, Before, Rest> {
    type Half;
}

impl<Before, Rest> Compare<(), Before, Rest> for () {
    type Half = Rest;
}

macro_rules! digits {
    () => {};
    ($digit:ident $($greater:ident)*) => {
        pub struct $digit<Lower>(PhantomData<Lower>);

        impl<Ours: Compare<Theirs, Before, Rest>, Theirs, Before, Rest> Compare<$digit<Theirs>, Before, Rest> for $digit<Ours> {
            type Half = Ours::Half;
        }
        $(
            impl<Ours, Theirs, Before, Rest> Compare<$greater<Theirs>, Before, Rest> for $digit<Ours> {
                type Half = Before;
            }
            impl<Ours, Theirs, Before, Rest> Compare<$digit<Theirs>, Before, Rest> for $greater<Ours> {
                type Half = Rest;
            }
        )*
        digits!($($greater)*);
    };
}

digits!(Digit0 Digit1 Digit2 Digit3);
