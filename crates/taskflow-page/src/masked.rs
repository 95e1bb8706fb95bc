//! Values without their secrets.

use std::marker::PhantomData;

use serde::Serialize;
use taskflow_schema::{Value, secrets};

/// Serialises as a `T` does, but with `***` for each secret in any of its texts.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Masked<T>(Value, #[serde(skip)] PhantomData<T>);

impl<T: Serialize> Masked<T> {
    /// Masks `value`.
    pub fn new(value: &T) -> Self {
        Self::by(value, &mut secrets::mask)
    }

    pub(crate) fn by(value: &T, mask: &mut dyn FnMut(&str) -> String) -> Self {
        Self(Value::of(value).map_text(mask), PhantomData)
    }

    /// The same value, which then outlives whatever `T` borrows.
    pub(crate) fn untyped(self) -> Masked<()> {
        Masked(self.0, PhantomData)
    }
}

impl<T> Clone for Masked<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}
