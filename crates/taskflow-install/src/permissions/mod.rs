//! Permission rules, in every harness that is to hold them.

use taskflow_schema::{Harness, Permissions};

use crate::harness::claude::SETTINGS;
use crate::output::Output;
use crate::shared::{Shape, Slot};

pub(crate) fn install(permissions: &Permissions, out: &mut Output<'_>) {
    for harness in out.reach.iter() {
        let mut out = out.for_harness(harness);
        for (key, rules) in permissions.lists() {
            for (index, rule) in rules.iter().enumerate() {
                if harness == Harness::Claude {
                    let slot = Slot::new(Shape::Element, &["permissions", key], rule.as_str());
                    out.entry(SETTINGS, slot, rule.as_str().into());
                } else if key != "allow" {
                    let loss = format!("`{rule}` under `{key}` is not held");
                    out.loss(&format!("{key}/{index}"), &loss, "Set it in the harness itself");
                }
            }
        }
    }
}
