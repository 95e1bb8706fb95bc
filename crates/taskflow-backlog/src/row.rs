//! What every format is read into, and the rules that a task's fields share in all of them.

use indexmap::IndexSet;
use taskflow_schema::{Diagnostic, Value, with_lf};

use crate::field::{Field, Site};
use crate::items::Item;
use crate::report::{Loss, Report};

const MAX_NAME_CHARS: usize = 100;
const LOWEST_PRIORITY: u8 = 4;

/// A row whose ties to other rows are still names.
#[derive(Debug)]
pub(crate) struct Row {
    /// What mentions find it by, in one spelling.
    pub(crate) key: String,
    /// A second name, which counts where no row has it as a key.
    pub(crate) alias: Option<String>,
    pub(crate) site: Site,
    pub(crate) standing: Standing,
    pub(crate) item: Item,
    pub(crate) mentions: Vec<Mention>,
}

/// Whether a row becomes a task. The others are kept so that a tie to one is not an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Open,
    Finished,
    /// Finished, and another row may have taken its id.
    Archived,
    NotWork,
}

/// A row's tie to another.
#[derive(Debug)]
pub(crate) struct Mention {
    pub(crate) tie: Tie,
    pub(crate) key: String,
    pub(crate) site: Site,
    pub(crate) if_absent: Absent,
}

/// What the mentioned row is to the one that mentions it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tie {
    Parent,
    Child,
    Predecessor,
    Successor,
}

/// What it means that no row has a mention's key.
#[derive(Debug)]
pub(crate) enum Absent {
    Mistake,
    /// The format can name what its export lacks.
    Outside,
    /// The mention itself says that the other is finished.
    Finished,
    /// The project may have a task of this name.
    Task(String),
}

impl Row {
    pub(crate) fn new(format: &str, key: String, site: &Site, standing: Standing) -> Self {
        let item = Item { origin: format!("{format}:{key}"), ..Item::default() };
        let key = key.to_lowercase();
        Self { key, alias: None, site: site.clone(), standing, item, mentions: Vec::new() }
    }

    pub(crate) fn mention(&mut self, tie: Tie, key: &str, field: &Field<'_>, if_absent: Absent) {
        let site = field.site.clone();
        self.mentions.push(Mention { tie, key: key.to_lowercase(), site, if_absent });
    }
}

pub(crate) fn title(row: &Field<'_>, help: &str) -> Result<String, Diagnostic> {
    let field = row.get("title");
    let text = field.required_text(help)?;
    let lines = text.split(char::is_control).map(str::trim).filter(|line| !line.is_empty());
    let title = lines.collect::<Vec<_>>().join(" ");
    if title.is_empty() { Err(field.wrong("readable text", help)) } else { Ok(title) }
}

/// The first line keeps its indent, which may make it a code block.
pub(crate) fn body(text: &str) -> Option<String> {
    Some(with_lf(text).trim_start_matches('\n').trim_end().to_owned()).filter(|it| !it.is_empty())
}

pub(crate) fn priority(field: &Field<'_>) -> Result<Option<u8>, Diagnostic> {
    let number = match field.value {
        Value::Null => return Ok(None),
        Value::Integer(number) => u8::try_from(*number).ok(),
        _ => None,
    };
    let number = number.filter(|number| *number <= LOWEST_PRIORITY);
    number.map(Some).ok_or_else(|| {
        field.wrong("a number from 0 to 4", "Write a whole one, without quotes. 0 goes first.")
    })
}

/// Whether a task can have `text` as a label or an owner.
pub(crate) fn is_name(text: &str) -> bool {
    text.chars().count() <= MAX_NAME_CHARS && !text.contains(char::is_control)
}

/// Whether a task can have `text` as a link.
pub fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| !scheme.is_empty() && !rest.is_empty())
        && !text.contains(|c: char| c.is_whitespace() || c.is_control())
}

pub(crate) fn labels(fields: &[Field<'_>], report: &mut Report) -> Result<Vec<String>, Diagnostic> {
    usable(fields, is_name, Loss::BadLabel, report)
}

pub(crate) fn links(fields: &[Field<'_>], report: &mut Report) -> Result<Vec<String>, Diagnostic> {
    usable(fields, is_url, Loss::BadLink, report)
}

/// The first of `assignees`.
pub(crate) fn owner(
    assignees: &[Field<'_>],
    report: &mut Report,
) -> Result<Option<String>, Diagnostic> {
    let names = usable(assignees, is_name, Loss::BadAssignee, report)?;
    if let Some(second) = assignees.get(1).filter(|_| names.len() > 1) {
        report.lose(Loss::FurtherAssignee, &second.site);
    }
    Ok(names.into_iter().next())
}

/// The texts of `fields` that pass `check`, each once.
fn usable(
    fields: &[Field<'_>],
    check: fn(&str) -> bool,
    loss: Loss,
    report: &mut Report,
) -> Result<Vec<String>, Diagnostic> {
    let mut texts = IndexSet::new();
    for field in fields {
        match field.text()? {
            Some(text) if check(&text) => drop(texts.insert(text)),
            Some(_) => report.lose(loss, &field.site),
            None => {}
        }
    }
    Ok(texts.into_iter().collect())
}
