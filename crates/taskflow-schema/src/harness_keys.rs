//! The `for` key of a definition, which holds settings for single harnesses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Harness, Object};

/// Settings for single harnesses, each with that harness's own keys.
///
/// They are merged over what taskflow would write: objects key by key, and `null` removes a key.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct HarnessKeys(BTreeMap<Harness, Object>);

impl HarnessKeys {
    /// Whether no harness has a key.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The keys for `harness`, if it has any.
    pub fn get(&self, harness: Harness) -> Option<&Object> {
        self.0.get(&harness).filter(|keys| !keys.is_empty())
    }

    /// The keys for `harness`, to change. They start empty if it has none yet.
    pub fn entry(&mut self, harness: Harness) -> &mut Object {
        self.0.entry(harness).or_default()
    }

    /// Each harness that has keys, in a fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (Harness, &Object)> {
        self.0.iter().filter(|(_, keys)| !keys.is_empty()).map(|(harness, keys)| (*harness, keys))
    }
}
