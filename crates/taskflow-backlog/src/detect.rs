//! Tells a file's format from its content, and hands the file to that format's reader.

use taskflow_schema::{Code, Diagnostic, Source, Value};

use crate::field::{Field, Site, member};
use crate::link::Kinship;
use crate::report::Report;
use crate::row::Row;
use crate::{beads, github, plan};

const FORMATS: &str = "Give a plan such as `{\"tasks\": [{\"title\": \"Add a cache\"}]}`, the output \
                       of `gh issue list --json` or `bd export`, or a Backlog.md folder.";

pub(crate) fn read(
    source: &Source,
    report: &mut Report,
) -> Result<(Vec<Row>, Kinship), Diagnostic> {
    let refuse = |message: &str, help: &str| {
        Err(Diagnostic::error(Code::Syntax, message).at(source.position(0)).help(help))
    };
    let text = source.text().trim_start();
    if text.is_empty() {
        return refuse("the input is empty", "Check that the command which wrote it succeeded.");
    }
    if text.starts_with("---") {
        let help = "If it is a task of Backlog.md, give the whole `backlog` folder.";
        return refuse("a Markdown file is not a backlog", help);
    }
    // JSON may also open with a comment, or with a conflict marker that its reader will name.
    if !text.starts_with(['{', '[', '/', '<']) {
        return refuse("the input is not JSON", FORMATS);
    }
    let first_line = text.lines().next().filter(|line| line.starts_with('{'));
    let first = first_line.and_then(|line| Source::new("", line).json().ok());
    if first.is_some_and(|first| !has_any(&first, &["tasks"]) && has_any(&first, &beads::MARKS)) {
        return Ok((beads::read_lines(source, report), Kinship::Drop));
    }

    let value = source.json()?;
    let root = Field::new(&value, Site::of(source, 0));
    let any_row_has = |keys| value.as_array().into_iter().flatten().any(|row| has_any(row, keys));
    if any_row_has(&["issue_type"]) {
        Ok((beads::read_list(&root, report), Kinship::Drop))
    } else if any_row_has(&["number", "url"]) && !any_row_has(&plan::MARKS) {
        Ok((github::read(&root, report), Kinship::Drop))
    } else if value.as_array().is_some() || has_any(&value, &["tasks"]) {
        Ok((plan::read(&root, report), Kinship::Refuse))
    } else {
        refuse("the JSON is not a list, and has no `tasks`", FORMATS)
    }
}

fn has_any(value: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|key| member(value, key).is_some())
}
