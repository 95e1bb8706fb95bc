//! What a model may not do for itself: change a flow's rules, or install something that runs or permits.

use indexmap::IndexSet;
use taskflow_install::{Action, Authorship, Change};
use taskflow_schema::{
    AgentId, CONFIG_PATH, Code, Definition, DefinitionId, Diagnostic, Diagnostics, HarnessKeys,
    Hint, KindRef, Object, Subcommand, hint, quoted_list,
};

use crate::editing::Draft;
use crate::staging::Staged;
use crate::{Error, Project, Workspace};

/// The refusal of `what`, which only a person may do.
pub fn for_people(what: &str, help: Hint) -> Error {
    let message = format!("{what} is reserved for people, so this server refuses it");
    Error::Refused(Diagnostic::error(Code::ForPeople, message).help(help).into())
}

/// Refuses edits whose `subjects` name the config, unless a definition has that name.
pub(crate) fn check_subjects(workspace: &Workspace, subjects: &[&str]) -> Result<(), Error> {
    let is_config = |name: &str| {
        ["config", "config.json", CONFIG_PATH].contains(&name)
            && workspace.registry().find(name).is_err()
    };
    if !subjects.iter().copied().any(is_config) {
        return Ok(());
    }
    let help = hint![
        format!("Ask a person to edit `{CONFIG_PATH}`, and to run "),
        Subcommand::Install,
        "."
    ];
    Err(for_people("changing the config", help))
}

/// Refuses a draft that changes the rules of a flow that is installed or has open tasks, or that changes what
/// the config accepts or takes from packs. Tasks follow a flow as soon as it is saved.
pub(crate) fn check_draft(draft: &mut Draft<'_>) -> Result<(), Error> {
    let (before, renamed) = (draft.before, draft.renamed.clone());
    let after = draft.after()?;
    let [old, new] =
        [before, after].map(|workspace| (&workspace.config().accept, &workspace.config().packs));
    let mut causes = Vec::from_iter(
        (old != new).then(|| "this would change `accept` or `packs` in the config".to_owned()),
    );

    let new_id = |id: DefinitionId| {
        renamed.iter().fold(id, |id, (old, new)| if id == *old { new.clone() } else { id })
    };
    let new_agent =
        |agent: &AgentId| new_id(agent.clone().into()).as_str().parse().unwrap_or(agent.clone());
    let mut in_force = before.project.selection().flows;
    in_force.extend(before.tasks().open_by_flow()?.into_keys());
    for flow in in_force {
        let routes = (
            before.registry().routes(&flow),
            after.registry().routes(new_id(flow.clone().into()).as_str()),
        );
        let is_same = match routes {
            (Some(old), Some(new)) => old.has_rules_of(new, &new_agent),
            (old, new) => old.is_none() && new.is_none(),
        };
        causes.extend((!is_same).then(|| {
            format!(
                "this would change the routes or the evidence of the flow `{flow}`, which is in use"
            )
        }));
    }
    refuse(
        causes,
        hint!["A person can make this change with ", Subcommand::Edit, ", `rename` or `remove`."],
    )
}

/// Refuses an install of `items` that changes anything other than prompt text.
pub(crate) fn check_install(
    project: &Project,
    staged: &Staged,
    items: &[&str],
) -> Result<(), Error> {
    let (wanted, changes) = (project.wanted()?, &staged.outcome.changes);
    let removals: Vec<_> =
        changes.iter().filter(|change| change.action == Action::Remove).collect();
    let is_allowed = |change: &&Change| {
        let entry = change.owner.as_ref().and_then(|id| project.registry.entry(id));
        let authorship = match entry.map(|entry| &entry.definition) {
            _ if change.path == project.root.level().config() => return true,
            Some(definition) => authorship(definition),
            None => Some(Authorship::Authored),
        };
        authorship.is_some_and(|authorship| change.is_only_text(&removals, &wanted, authorship))
    };
    let refused: IndexSet<_> =
        changes.iter().filter(|change| !is_allowed(change)).map(Change::subject).collect();
    let cause = (!refused.is_empty()).then(|| {
        format!("this would change what runs or is permitted, in {}", quoted_list(&refused, "and"))
    });
    let command =
        Subcommand::Install.with(shlex::try_join(items.iter().copied()).unwrap_or_default());
    refuse(cause, hint!["Ask a person to read the change, and to run ", command, "."])
}

/// Who wrote the keys that `definition` installs. `None` for a hook, a server or permissions, which
/// run or permit something.
fn authorship(definition: &Definition) -> Option<Authorship> {
    let of_prompt = |extra: &Object, keys: &HarnessKeys| {
        Some(if extra.is_empty() && keys.is_empty() {
            Authorship::Generated
        } else {
            Authorship::Authored
        })
    };
    match definition {
        Definition::Agent(agent) => of_prompt(&agent.command.extra, &agent.command.harness_keys),
        Definition::Flow(_) => Some(Authorship::Authored),
        Definition::Module(module) => match module.kind.exhaustive() {
            KindRef::Hook(_) | KindRef::McpServer(_) | KindRef::Permissions(_) => None,
            KindRef::Subagent(subagent) => of_prompt(&subagent.extra, &subagent.harness_keys),
            KindRef::Include(_) => Some(Authorship::Placed),
            KindRef::Skill(_)
            | KindRef::Section(_)
            | KindRef::Bundle(_)
            | KindRef::Transition(_)
            | KindRef::Handover(_) => Some(Authorship::Authored),
        },
    }
}

fn refuse(causes: impl IntoIterator<Item = String>, help: Hint) -> Result<(), Error> {
    let problems = causes
        .into_iter()
        .map(|cause| Diagnostic::error(Code::ForPeople, cause).help(help.clone()));
    Diagnostics::check(problems.collect()).map(drop).map_err(Error::Refused)
}
