//! Gathers the errors of one backlog, and counts what it loses, so that each kind warns once.

use std::collections::BTreeMap;

use taskflow_schema::{Code, Diagnostic, Diagnostics, Location};

use crate::field::{Field, Site};

/// One mistake of a generator repeats in every row, and a screenful is enough to show it.
const MAX_ERRORS: usize = 20;

/// Something that a backlog holds and that its tasks will not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Loss {
    Finished,
    NotWork,
    /// A field that tasks have nothing like, by its name in a message.
    Field(&'static str),
    Status,
    Priority,
    FurtherAssignee,
    BadAssignee,
    BadLabel,
    BadLink,
    OtherDependency,
    FurtherParent,
    OutsideParent,
    OutsideDependency,
    CutShort,
    AfterAncestor,
    AfterDescendant,
}

impl Loss {
    /// What is left out of `count` rows, and what to do about it.
    fn describe(self, count: usize) -> (String, &'static str) {
        const NAMES: &str = "Use one line of 1 to 100 characters.";
        const EXPORT_MORE: &str = "To keep such ties, export the other tasks with these.";
        let plural = if count == 1 { "" } else { "s" };
        let (what, help) = match self {
            Self::Finished => {
                let help = "Only open work is imported, and no task waits for what is finished.";
                return (format!("{count} finished row{plural}"), help);
            }
            Self::NotWork => {
                let help = "Memories, messages, templates and notes about a folder stay behind.";
                return (format!("{count} record{plural} other than tasks"), help);
            }
            Self::Field(name) => (name, "Copy what matters into the task's body."),
            Self::Status => (
                "the status",
                "Each task starts at its flow's first status. Move it on from there.",
            ),
            Self::Priority => ("the unknown priority", "Give the task a priority from 0 to 4."),
            Self::FurtherAssignee => {
                ("further assignees", "A task has one owner: the first assignee.")
            }
            Self::BadAssignee => ("the unusable assignee", NAMES),
            Self::BadLabel => ("unusable labels", NAMES),
            Self::BadLink => {
                ("references other than URLs", "Copy what matters into the task's body.")
            }
            Self::OtherDependency => {
                ("dependencies of other types", "Only `blocks` and `parent-child` are imported.")
            }
            Self::FurtherParent => {
                ("further parents", "A task has one parent: the first that is open.")
            }
            Self::OutsideParent => ("ties to a parent or child outside the export", EXPORT_MORE),
            Self::OutsideDependency => ("dependencies outside the export", EXPORT_MORE),
            Self::CutShort => (
                "ties past the end of a shortened list",
                "Compare the task with its issue, and add the rest.",
            ),
            Self::AfterAncestor => (
                "the dependency on a parent",
                "A parent waits for its children, so they cannot wait for it.",
            ),
            Self::AfterDescendant => {
                ("the dependency on a child", "A parent waits for its children without it.")
            }
        };
        (format!("{what} of {count} row{plural}"), help)
    }
}

#[derive(Debug)]
struct Tally {
    first: Option<Location>,
    rows: usize,
    last_row: usize,
}

/// The problems of one backlog so far.
#[derive(Debug, Default)]
pub(crate) struct Report {
    problems: Vec<Diagnostic>,
    losses: BTreeMap<Loss, Tally>,
    row: usize,
}

impl Report {
    /// Starts on another row. A loss counts once in each.
    pub(crate) fn next_row(&mut self) {
        self.row += 1;
    }

    /// Reads another row with `read`, and keeps its error so that later rows are still read.
    pub(crate) fn row<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Option<T>, Diagnostic>,
    ) -> Option<T> {
        self.next_row();
        read(self).map_err(|error| self.push(error)).ok().flatten()
    }

    pub(crate) fn push(&mut self, problem: Diagnostic) {
        self.problems.push(problem);
    }

    pub(crate) fn lose(&mut self, loss: Loss, site: &Site) {
        let first = || Tally { first: site.location(), rows: 1, last_row: self.row };
        let tally = self.losses.entry(loss).or_insert_with(first);
        tally.rows += usize::from(tally.last_row != self.row);
        tally.last_row = self.row;
    }

    /// Notes each of `fields`, a key and its name in a message, that `row` sets.
    pub(crate) fn lose_fields(&mut self, row: &Field<'_>, fields: &[(&'static str, &'static str)]) {
        for (key, name) in fields {
            let field = row.get(key);
            if field.is_set() {
                self.lose(Loss::Field(name), &field.site);
            }
        }
    }

    /// Fails with the errors so far, if there are any.
    pub(crate) fn check(&mut self) -> Result<(), Diagnostics> {
        let mut errors: Vec<_> = self.problems.extract_if(.., |it| it.is_error()).collect();
        let rest = errors.split_off(errors.len().min(MAX_ERRORS));
        if let Some(next) = rest.first() {
            let message = format!("more errors start here: {} in all", MAX_ERRORS + rest.len());
            let more = Diagnostic::error(next.code, message).at(next.location.as_deref().cloned());
            errors.push(more.help("Correct those above, and import again."));
        }
        Diagnostics::check(errors).map(drop)
    }

    pub(crate) fn into_warnings(self) -> Vec<Diagnostic> {
        let losses = self.losses.into_iter().map(|(loss, tally)| {
            let (what, help) = loss.describe(tally.rows);
            let warning = Diagnostic::warning(Code::LostInImport, format!("left out {what}"));
            warning.at(tally.first).help(help).without_excerpt()
        });
        self.problems.into_iter().chain(losses).collect()
    }
}
