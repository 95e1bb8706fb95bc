//! Reads from the disk and from git what a command's decision needs, and no more.

use taskflow_schema::{Diagnostic, FlowId};

use crate::command::Command;
use crate::decide::{Base, Case, Facts, document_name};
use crate::error::TaskError;
use crate::request::TaskLists;
use crate::state::Rules;
use crate::store::{Found, Store};

pub(crate) fn gather(
    store: &Store<'_>,
    rules: Rules<'_>,
    base: &dyn Fn(&FlowId) -> Vec<Base>,
    found: Option<&Found>,
    command: &Command<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Facts, TaskError> {
    let keys = |lists: &TaskLists<'_>| -> Result<Vec<_>, TaskError> {
        lists.after.iter().map(|id| Ok(store.find(id)?.history.key)).collect()
    };
    let mut facts = Facts::default();
    match (command, found) {
        (Command::New { task }, _) => facts.added_after = keys(&task.lists)?,
        (Command::Edit { edit, .. }, Some(found)) => {
            facts.added_after = keys(&edit.add)?;
            facts.order = store.order_from(&facts.added_after);
            let after = found.history.after().into_iter().filter(|_| !edit.remove.after.is_empty());
            facts.after = after.map(|key| (key.id_among(&store.read(&key.task)), key)).collect();
        }
        (Command::Start { .. }, Some(found)) => {
            let report = store.report(rules, found);
            (facts.claim, facts.is_blocked) = (report.task.claim, report.blocked);
            facts.user = store.user().map(str::to_owned);
            facts.worktree = store.top().file_name().map(str::to_owned);
        }
        (Command::Stop { .. }, Some(found)) => facts.claim = store.claim(&found.history),
        (Command::Doc { name, .. }, Some(found)) => {
            facts.loose = store.loose_elsewhere(found, &document_name(name)?);
            facts.loose.extend(store.loose(found, &mut Vec::new()));
        }
        (Command::Advance { advance, .. }, Some(found @ Found { id, history, .. })) => {
            facts.bases = base(&history.last_change().record.flow);
            let needs_content = Case { id, history, rules, facts: &facts }.needs_content(advance);
            facts.content = needs_content.then(|| store.content()).transpose()?;
            facts.claim = store.claim(history);
            facts.loose = store.to_store(found, warnings);
        }
        (Command::Set { .. } | Command::Approve { .. }, Some(found)) => {
            facts.loose = store.to_store(found, warnings)
        }
        (_, None)
        | (
            Command::Note { .. }
            | Command::Verify { .. }
            | Command::Reject { .. }
            | Command::Cancel { .. }
            | Command::Reopen { .. }
            | Command::Remove { .. },
            _,
        ) => {}
    }
    Ok(facts)
}
