//! `taskflow gate`.

use std::cell::OnceCell;
use std::io::{self, Read};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_gate::{Answer, Guard, Hook, HookEvent, Host};
use taskflow_project::tasks::Tasks;
use taskflow_project::{Error, Project, Workspace};

use crate::caller;
use crate::context::{Context, user_folders};
use crate::ui::Exit;

/// Apply the permissions to a tool call, and open a gate when you type its command
///
/// The hooks that come with a flow or with permissions run this. It also asks you before a model
/// decides for you, records sessions, and briefs a new one. It reads a hook's event on stdin, and
/// ignores input that it does not know.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

impl Args {
    /// It never fails, because a harness takes a failed hook for a veto.
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let answer =
            read_event().and_then(|event| answer(context, &event).or(event.no_objection()));
        let text = answer.as_ref().map(|answer| serde_json::json!(answer).to_string() + "\n");
        context.ui.document(&answer, &text.unwrap_or_default());
        Ok(Exit::Done)
    }
}

fn read_event() -> Option<HookEvent> {
    let (mut stdin, mut input) = (io::stdin().lock(), Vec::new());
    stdin.by_ref().take(HookEvent::MAX_BYTES).read_to_end(&mut input).ok()?;
    // A harness may report a hook that leaves its input unread.
    io::copy(&mut stdin, &mut io::sink()).ok()?;
    HookEvent::parse(&input)
}

fn answer(context: &Context, event: &HookEvent) -> Option<Answer> {
    let environment = caller::environment();
    let here = Utf8PathBuf::try_from(std::path::absolute(context.folder()).ok()?).ok()?;
    let folder = here.join(event.folder().filter(|_| context.folder.is_none()).unwrap_or(""));
    let started_in = environment.project_folder().filter(|_| context.folder.is_none());

    let start = started_in.map_or(here.clone(), |start| here.join(start));

    // The agent may be in a worktree with tasks of its own, or may have left the project altogether.
    let root = [&folder, &start, &here].into_iter().find_map(|it| Project::find_root(it).ok());
    let user = user_folders().ok();
    let global = user.as_ref().and_then(|user| user.project().ok());
    let home = user.as_ref().map(|user| user.home.as_path());
    let verdict = Guard {
        folder: &folder,
        start: &start,
        root: root.as_deref(),
        home,
        global: global.as_deref(),
    }
    .answer(event);
    let (Some(root), None | Some(Answer::Ask { .. })) = (&root, &verdict) else {
        return verdict;
    };

    let hook = Hook { event, environment, root, now: SystemTime::now() };
    let answer = hook.run(&Unloaded { context, root, workspace: OnceCell::new() });
    let answer = answer.unwrap_or_else(|error| {
        context.ui.diagnostics(&error.diagnostics());
        event.unchecked()
    });
    answer.or(verdict)
}

/// A project that is read only if the event concerns its tasks.
struct Unloaded<'a> {
    context: &'a Context,
    root: &'a Utf8Path,
    workspace: OnceCell<Workspace>,
}

impl Host for Unloaded<'_> {
    type Error = Error;

    fn for_people(&self, arguments: &[String]) -> Option<&'static str> {
        (self.context.for_people)(arguments)
    }

    fn tasks(&self) -> Result<(Tasks<'_>, bool), Error> {
        let loaded =
            Workspace::try_from(self.context.root_at(self.root)?)?.offline(self.context.is_offline);
        let workspace = self.workspace.get_or_init(|| loaded);
        let is_enforced = workspace.config().enforce_gates;
        Ok((if is_enforced { workspace.gated_tasks()? } else { workspace.tasks() }, is_enforced))
    }
}
