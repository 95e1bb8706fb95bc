//! Answers as a model gets them after a real run: without the diffs, which cost many tokens.

use serde::Serialize;
use taskflow_project::install::Change;
use taskflow_project::{Check, Edited, Outcome};
use taskflow_schema::{Diagnostic, Hint, Value};

pub(super) fn outcome(outcome: &Outcome) -> Value {
    Value::object([
        ("dryRun", outcome.dry_run.into()),
        ("changes", changes(&outcome.changes)),
        ("warnings", Value::of(&outcome.warnings)),
        ("hints", hints(&outcome.hints)),
    ])
}

pub(super) fn edited(edited: &Edited) -> Value {
    Value::object([
        ("dryRun", edited.dry_run.into()),
        ("changes", changes(&edited.changes)),
        ("installs", changes(&edited.installs)),
        ("revisions", Value::of(&edited.revisions)),
        ("errors", Value::of(&edited.errors)),
        ("warnings", Value::of(&edited.warnings)),
        ("hints", hints(&edited.hints)),
    ])
}

pub(super) fn check(check: &Check) -> Value {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Brief<'a> {
        clean: bool,
        drift: Value,
        warnings: &'a [Diagnostic],
        installed_by: &'a Option<String>,
    }

    let Check { drift, warnings, installed_by, .. } = check;
    Value::of(&Brief { clean: check.is_clean(), drift: changes(drift), warnings, installed_by })
}

fn changes(changes: &[Change]) -> Value {
    let brief = |change: &Change| {
        Value::object([
            ("action", Value::of(&change.action)),
            ("path", change.path.as_str().into()),
            ("entry", Value::of(&change.entry)),
            ("owner", Value::of(&change.owner)),
            ("backup", Value::of(&change.backup)),
            ("conflict", Value::of(&change.conflict)),
        ])
    };
    changes.iter().map(brief).collect()
}

/// An object leaves out a key whose value is null.
fn hints(hints: &[Hint]) -> Value {
    if hints.is_empty() { Value::Null } else { Value::of(&hints) }
}
