//! A translation is never looser than its rule, or a warning names the rule.

#[cfg(unix)]
mod judges;
mod losses;
#[cfg(unix)]
mod meaning;

use serde_json::Value;
use taskflow_schema::Harness;

use crate::installed::Installed;

#[track_caller]
fn install(harness: Harness, mut lists: Value) -> Installed {
    lists["kind"] = "permissions".into();
    Installed::new(&[harness], lists)
}
