//! Each command's `--help`, as the binary prints it.

use anyhow::Result;

use crate::workspace::{self, Binary};

pub(crate) struct Help {
    /// The words after `taskflow`, such as `task new`.
    pub(crate) name: String,
    pub(crate) text: String,
}

/// The help of `taskflow` itself, and then of each command that has no subcommands. The options
/// that all commands share are only in the first.
pub(crate) fn of(taskflow: &Binary) -> Result<Vec<Help>> {
    let (mut all, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(name) = pending.pop() {
        let words: Vec<_> = name.split_whitespace().chain(["--help"]).collect();
        let text = taskflow.output(workspace::root(), &words)?;
        let below: Vec<_> = subcommands(&text).map(|sub| format!("{name} {sub}")).collect();
        if name.is_empty() {
            all.push(Help { name, text: text.trim_end().to_owned() });
        } else if below.is_empty() {
            all.push(Help { name: name.trim().to_owned(), text: without_shared_options(&text) });
        }
        pending.extend(below.into_iter().rev());
    }
    Ok(all)
}

/// The names in rows such as `  init   Start a project`, under any heading but that of examples.
fn subcommands(help: &str) -> impl Iterator<Item = &str> {
    let parts = help.split("\n\n").filter(|part| !part.starts_with("Examples:"));
    let rows = parts.flat_map(str::lines).filter_map(|line| line.strip_prefix("  "));
    let names = rows.filter_map(|row| Some(row.split_once("  ")?.0));
    names.filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase()) && *name != "help")
}

fn without_shared_options(help: &str) -> String {
    let mut is_shared = false;
    // In the long form of the help, an option's text follows on lines of its own.
    let lines = help.lines().filter(|line| {
        match line.split_whitespace().next() {
            Some("-C" | "--json" | "--personal" | "--global" | "-h,") => is_shared = true,
            Some(word) if word.starts_with('-') || !line.starts_with(' ') => is_shared = false,
            _ => {}
        }
        !is_shared
    });
    let text = lines.collect::<Vec<_>>().join("\n").replace("Options:\nExamples:", "Examples:");
    text.replace("\nExamples:", "\n\nExamples:").replace("\n\n\n", "\n\n")
}
