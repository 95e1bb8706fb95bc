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

    /// Whether two entries are equal once the members that are `null` are left out.
    pub(crate) fn equals_but_for_nulls(&self, other: &Self) -> bool {
        let present = |content: &Self| {
            let Self::Entry(Value::Object(members)) = content else { return None };
            Some(Value::object(members.iter().map(|(key, value)| (key.as_str(), value.clone()))))
        };
        present(self).is_some_and(|members| Some(members) == present(other))
    }

    /// Whether the two differ at most in line ends, or in the order of keys.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self == other || self.digest() == other.digest()
    }
}
