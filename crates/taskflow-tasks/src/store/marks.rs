//! The state of each task folder at one moment, by which an index knows it again.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

/// A hash of the state of one task's events in every place.
pub(super) type Mark = u64;

/// The name of each task folder, in no order. One that may change again without a new stamp has no
/// mark.
#[derive(Clone)]
pub(crate) struct Marks(Arc<Vec<(String, Option<Mark>)>>);

impl Marks {
    pub(super) fn new(marks: Vec<(String, Option<Mark>)>) -> Self {
        Self(Arc::new(marks))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, Option<Mark>)> {
        self.0.iter().map(|(name, mark)| (name.as_str(), *mark))
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
