//! What a file or an entry holds, whether it is wanted or was found on the disk.

use std::sync::Arc;

use taskflow_schema::Value;

use crate::digest::Digest;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Content {
    File(Arc<[u8]>),
    Entry(Value),
}

impl Content {
    pub(crate) fn digest(&self) -> Digest {
        match self {
            Self::File(bytes) => Digest::of_file(bytes),
            Self::Entry(value) => Digest::of_value(value),
        }
    }

    /// Whether the two differ at most in line ends, or in the order of keys.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self == other || self.digest() == other.digest()
    }
}
