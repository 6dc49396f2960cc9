//! The first error of a call.

use core::convert::Infallible;

pub trait Failure: Sized {
    type Error;

    fn none() -> Self;
    fn into_result(self) -> Result<(), Self::Error>;

    /// The failure of a generic inner machine, as a type that `Absorb` knows. If its bounds say
    /// that it cannot fail, rustc prefers [`CannotFail::absorbable`].
    #[inline]
    fn absorbable(self) -> MayFail<Self::Error> {
        MayFail(self.into_result().err())
    }
}

/// When a rule's `try` failed: since the last deferred event was sent anew, or before that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failed {
    Now,
    Earlier,
}

/// The table has no `error` line.
pub struct CannotFail;

pub struct MayFail<E>(Option<E>);

impl CannotFail {
    #[inline]
    #[must_use]
    pub fn absorbable(self) -> Self {
        self
    }
}

impl Failure for CannotFail {
    type Error = Infallible;

    #[inline]
    fn none() -> Self {
        Self
    }

    #[inline]
    fn into_result(self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl<E> Failure for MayFail<E> {
    type Error = E;

    #[inline]
    fn none() -> Self {
        Self(None)
    }

    #[inline]
    fn into_result(self) -> Result<(), E> {
        self.or(())
    }
}

impl<E> MayFail<E> {
    pub(super) fn note(&mut self, error: E) {
        self.0.get_or_insert(error);
    }

    #[inline]
    pub fn or<T>(self, value: T) -> Result<T, E> {
        self.0.map_or(Ok(value), Err)
    }
}

/// Takes over the failure of an inner machine.
#[diagnostic::on_unimplemented(
    message = "this inner machine can fail, and the outer one cannot return its error",
    label = "its table has an `error` line",
    note = "give the outer table an `error` line, whose type is `From` the inner error"
)]
pub trait Absorb<Inner> {
    /// Tells whether there was an error.
    fn absorb(&mut self, inner: Inner) -> bool;
}

#[diagnostic::do_not_recommend]
impl<Outer> Absorb<CannotFail> for Outer {
    #[inline]
    fn absorb(&mut self, _: CannotFail) -> bool {
        false
    }
}

/// The error of a `TryDrive` that cannot fail. With no such impl below, rustc would also infer that
/// no inner machine can fail, and report a mismatch of types in place of the message above.
pub trait Impossible {}

impl Impossible for Infallible {}

#[diagnostic::do_not_recommend]
impl<Inner: Impossible> Absorb<MayFail<Inner>> for CannotFail {
    fn absorb(&mut self, _: MayFail<Inner>) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<Outer: From<Inner>, Inner> Absorb<MayFail<Inner>> for MayFail<Outer> {
    #[inline]
    fn absorb(&mut self, inner: MayFail<Inner>) -> bool {
        inner.0.map(|error| self.note(error.into())).is_some()
    }
}
