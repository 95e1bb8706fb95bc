//! What is amiss in a task's history.

use taskflow_schema::Subcommand::{Approve, Task as TaskCommand};
use taskflow_schema::{Code, Diagnostic, TaskId, hint, quoted_list};

use super::history::History;
use super::standing::Standing;

impl Standing<'_> {
    /// The documents that have closed a gate again, as a phrase.
    pub(crate) fn changed_names(&self) -> Option<String> {
        let names = self.changed.iter().map(|document| document.name);
        (!self.changed.is_empty()).then(|| quoted_list(names, "and"))
    }

    pub(super) fn stale_approval(&self, id: &TaskId) -> Option<Diagnostic> {
        let names = self.changed_names()?;
        let message =
            format!("task `{id}` was approved before {names} changed, so its gate is closed again");
        let (show, approve) = (TaskCommand.with(format!("show {id}")), Approve.with(id.as_str()));
        let help =
            hint!["Ask a person to read the change with ", show, ", and to run ", approve, "."];
        Some(Diagnostic::warning(Code::StaleApproval, message).help(help))
    }
}

pub(super) fn history_warnings(id: &TaskId, history: &History) -> Vec<Diagnostic> {
    let (mut warnings, gather) = (Vec::new(), || TaskCommand.with(format!("gather {id}")));
    if history.is_diverged() {
        let status = |index: &usize| &history.events[*index].record.status;
        let message = format!(
            "task `{id}` was moved in two places at once, to {}; `{}` counts, and its gates \
             stay closed",
            quoted_list(history.last_changes.iter().map(status), "and"),
            history.last_change().record.status,
        );
        let help =
            hint!["A person settles it with ", TaskCommand.with(format!("set {id} STATUS")), "."];
        warnings.push(Diagnostic::warning(Code::Diverged, message).help(help));
    }
    warnings.extend(history.diverged_docs().into_iter().map(|name| {
        let message = format!(
            "the document `{name}` of task `{id}` was stored in two places at once, and only one \
             of the two counts"
        );
        let help = hint![
            gather(),
            " puts both in the task's folder. Join them, and store the result with ",
            TaskCommand.with(format!("doc {id} {name} --set FILE")),
            "."
        ];
        Diagnostic::warning(Code::DivergedDoc, message).help(help)
    }));
    if history.has_gaps {
        let message =
            format!("some events of task `{id}` are not in this clone, so its history has gaps");
        let help = hint![
            "Run ",
            TaskCommand.with("sync"),
            ", or pull. If they were never shared, whoever has them runs ",
            gather(),
            " and commits the task's folder."
        ];
        warnings.push(Diagnostic::warning(Code::IncompleteTask, message).help(help));
    }
    warnings
}
