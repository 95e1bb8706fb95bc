//! The lines of the doctor's report.

use taskflow_project::schema::Diagnostic;

use crate::render::plain;

/// A list for people names this many. `--json` has them all.
const MOST_NAMED: usize = 8;

pub(super) fn line(mark: &str, text: &str) -> String {
    format!("  {mark:<5} {}\n", plain(text).replace('\n', "\n        "))
}

pub(super) fn fault_line(fault: &Diagnostic) -> String {
    line("fix", &format!("{}.\n{}", fault.message, fault.help.as_deref().unwrap_or_default()))
}

pub(super) fn named(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    names.dedup();
    let rest = names.len().saturating_sub(MOST_NAMED);
    names.truncate(MOST_NAMED);
    names.join(", ") + &if rest > 0 { format!(" and {rest} more") } else { String::new() }
}
