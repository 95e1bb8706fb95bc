//! Text for people: diagnostics, diffs, tables and outcomes.

use std::collections::BTreeMap;
use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use taskflow_project::Outcome;
use taskflow_project::install::{Action, Change};
use taskflow_project::schema::Diagnostic;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

/// Beyond this many changes, a run that was carried out prints only their counts.
const MAX_LISTED: usize = 60;

/// `text` in `style`, and otherwise [`plain`].
pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(text))
}

/// `text` without the characters by which it could steer a terminal, or reorder what that shows.
pub(crate) fn plain(text: impl Display) -> String {
    let is_bidi_control = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let steers = |c: char| (c.is_control() && c != '\n' && c != '\t') || is_bidi_control(c);
    text.to_string().replace(steers, "\u{fffd}")
}

/// `text` on one line, cut short with an ellipsis after `limit` characters.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    let end = text.char_indices().nth(limit).map(|(end, _)| end);
    let kept = text[..end.unwrap_or(text.len())].replace(['\r', '\n'], " ");
    if end.is_some() { kept + "…" } else { kept }
}

pub(crate) fn diagnostic(problem: &Diagnostic) -> String {
    let text = problem.to_string();
    let (label, rest) = text.split_once(':').unwrap_or_default();
    let colour = if problem.is_error() { RED } else { YELLOW };
    format!("{}:{}\n\n", paint(colour.bold(), label), paint(Style::new(), rest))
}

pub(crate) fn diff(change: &Change) -> String {
    change.diff().as_deref().map(coloured_diff).unwrap_or_default()
}

pub(crate) fn coloured_diff(diff: &str) -> String {
    let lines = diff.lines().map(|line| match line.as_bytes() {
        [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', b' ', ..] => paint(BOLD, line),
        [b'+', ..] => paint(GREEN, line),
        [b'-', ..] => paint(RED, line),
        [b'@', ..] => paint(CYAN, line),
        _ => paint(Style::new(), line),
    });
    lines.map(|line| line + "\n").collect()
}

pub(crate) fn outcome(outcome: &Outcome) -> String {
    match outcome.changes.is_empty() {
        true => "Everything is up to date.\n".to_owned(),
        false => changes(&outcome.changes, outcome.dry_run),
    }
}

/// A line for each change, and their counts.
pub(crate) fn changes(changes: &[Change], dry_run: bool) -> String {
    let mut counts = BTreeMap::new();
    for change in changes {
        *counts.entry(change.action).or_insert(0) += 1;
    }
    let counts = counts.iter().map(|(action, count)| match past_tense(*action) {
        Some(done) if !dry_run => format!("{count} {done}"),
        _ => format!("{count} to {action}"),
    });
    let counts: Vec<_> = counts.collect();
    let all = dry_run || changes.len() <= MAX_LISTED;
    let listed = changes.iter().filter(|change| all || change.backup.is_some());
    let verdict = if dry_run { "Dry run, so nothing was written" } else { "Done" };
    listed.map(|change| paint(Style::new(), change) + "\n").collect::<String>()
        + &format!("{verdict}: {}.\n", counts.join(", "))
}

fn past_tense(action: Action) -> Option<&'static str> {
    Some(match action {
        Action::Create => "created",
        Action::Update => "updated",
        Action::Restore => "restored",
        Action::Adopt => "adopted",
        Action::Replace => "replaced",
        Action::Remove => "removed",
        Action::PutBack => "put back",
        Action::Release => "no longer managed",
        _ => return None,
    })
}

/// Columns padded to their widest cell, under a dimmed `header`.
pub(crate) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let one_line = |cell: String| cell.replace(char::is_control, " ");
    let rows = std::iter::once(header.map(str::to_owned)).chain(rows);
    let rows: Vec<_> = rows.map(|row| row.map(one_line)).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let lines = rows.iter().enumerate().map(|(index, row)| {
        let padded = |(cell, width): (&String, usize)| {
            cell.clone() + &" ".repeat(width + 2 - cell.chars().count())
        };
        let line: String = row.iter().zip(widths).map(padded).collect();
        paint(if index == 0 { DIM } else { Style::new() }, line.trim_end()) + "\n"
    });
    lines.collect()
}

/// "1 file", "2 files".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
