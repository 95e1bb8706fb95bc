//! Who runs this command: a person, or an agent. An agent's refusals say more here.

use camino::Utf8Path;
use taskflow_gate::{Environment, Notes, Permit};
use taskflow_project::schema::Subcommand;
use taskflow_project::tasks::{Actor, RefusalKind, TaskError};
use taskflow_project::{Error, Project};

pub(crate) fn environment() -> Environment<'static> {
    Environment::new(&|name| std::env::var(name).ok())
}

/// An agent's command counts as a person's if it has the `permit` of a question that they accepted.
pub(crate) fn actor(permit: Option<Permit>, folder: Option<&Utf8Path>) -> Actor {
    let is_accepted = permit.is_some_and(|permit| notes(folder).is_some_and(|n| permit.redeem(&n)));
    if is_accepted { Actor::Person } else { environment().actor() }
}

/// Adds to a refusal what only the hooks know: which ways to say yes work in this session.
pub(crate) fn advise(error: &mut Error, folder: Option<&Utf8Path>) {
    match error {
        Error::Task(TaskError::Refused(refusal)) if refusal.kind == RefusalKind::GateClosed => {
            if let Some(how) = notes(folder).and_then(|n| environment().how_to_trust_hooks(&n)) {
                refusal.message += &format!(
                    ". No hook has seen this session, so a typed command cannot open it until they \
                     {how}"
                );
            }
        }
        Error::Task(TaskError::ForPeople(problem))
            if notes(folder).is_some_and(|notes| environment().can_ask(&notes)) =>
        {
            let help = problem.help.take().unwrap_or_default();
            let is_never_asked = help
                .commands()
                .next()
                .is_some_and(|it| [Subcommand::Ui, Subcommand::Land].contains(&it.subcommand));
            let plainly = " If they have told you to run it, run it alone, with no variable, `cd` or \
                           pipe: Claude Code then asks them.";
            problem.help = Some(if is_never_asked { help } else { help.then(plainly) });
        }
        _ => {}
    }
}

/// The hooks keep their notes by the project that the shell is in, which `-C` may not name.
fn notes(folder: Option<&Utf8Path>) -> Option<Notes> {
    let mut folders = [Utf8Path::new(".")].into_iter().chain(folder);
    folders.find_map(|folder| Project::find_root(folder).ok()).map(|root| Notes::of(&root))
}
