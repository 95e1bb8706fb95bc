//! Proof before a move: checks that have passed on the working tree's content, and documents.

use std::io;
use std::time::SystemTime;

use taskflow_fs::{FsError, LOCAL_FOLDER};
use taskflow_resolve::Move;
use taskflow_schema::{
    CONFIG_PATH, CheckName, Code, Diagnostic, ProjectPath, StatusId, TaskId, did_you_mean, limits,
};

use crate::documents::Version;
use crate::record::{CheckRun, Details, Hash};
use crate::standing::Standing;
use crate::store::{Store, TASKS};
use crate::tasks::EventDraft;
use crate::{EventKind, Refusal, RefusalKind, TaskError, TaskReport, Tasks};

impl Tasks<'_> {
    /// The checks that `names` name, or if there are none, those that the task's open moves need.
    /// Each comes with its command from the config.
    pub fn checks_for(
        &self,
        id: &str,
        names: &[&str],
    ) -> Result<Vec<(CheckName, String)>, TaskError> {
        let report = self.show(id)?;
        let needed = report.moves.iter().flat_map(|open| &open.needs.checks).map(CheckName::as_str);
        let mut checks = Vec::new();
        for name in names.iter().copied().chain(needed.filter(|_| names.is_empty())) {
            let (name, command) = self.defined_check(name)?;
            if checks.iter().all(|(other, _)| other != name) {
                checks.push((name.clone(), command.clone()));
            }
        }
        Ok(checks)
    }

    /// Records the result of a check against the content of the working tree.
    ///
    /// `run` is given the check's command, is to run it in the project's root, and says whether it
    /// passed. If the content changes meanwhile, the run proves nothing and counts as failed.
    pub fn verify(
        &self,
        id: &str,
        check: &str,
        run: impl FnOnce(&str) -> io::Result<bool>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        let (name, command) = self.defined_check(check)?;
        self.store().find(id)?;
        let content = self.content(&self.store())?;
        let passed = run(command).map_err(FsError::from)?;
        let disturbed = self.content(&self.store())? != content;

        let run = CheckRun {
            name: name.clone(),
            passed,
            command: Hash::of(command.as_bytes()),
            content,
            disturbed,
        };
        self.update(id, now, |_, _, warnings| {
            if passed && disturbed {
                let message = format!(
                    "files changed while the check `{name}` ran, so its result proves nothing"
                );
                let help =
                    "Run it again. If the check itself writes files, add those to `.gitignore`.";
                warnings.push(Diagnostic::warning(Code::ChangedDuringCheck, message).help(help));
            }
            let details = Details { check: Some(Box::new(run.clone())), ..Details::default() };
            Ok(vec![EventDraft::new(EventKind::Checked, details)])
        })
    }

    /// Refuses `step` unless the evidence that its status needs is there. The `loose` documents
    /// count as stored.
    pub(crate) fn require_evidence(
        &self,
        store: &Store<'_>,
        Standing { history, .. }: &Standing<'_>,
        id: &TaskId,
        step: &Move,
        loose: &[Version],
    ) -> Result<(), TaskError> {
        let (mut faults, mut missing) = (Vec::new(), Vec::new());
        let content = (!step.needs.checks.is_empty()).then(|| self.content(store)).transpose()?;
        for name in &step.needs.checks {
            let command = Hash::of(self.defined_check(name.as_str())?.1.as_bytes());
            let runs = history
                .known()
                .rev()
                .filter_map(|(_, event)| event.record.details.check.as_deref());
            let mut runs =
                runs.filter(|run| run.name == *name && run.command == command).peekable();
            let has_run = runs.peek().is_some();
            let fault = match runs.find(|run| Some(run.content) == content && !run.disturbed) {
                Some(run) if run.passed => continue,
                Some(_) => "failed",
                None if has_run => "has not been run since files changed",
                None => "has not been run",
            };
            faults.push(format!("the check `{name}` {fault}"));
            missing.push(format!("taskflow verify {id} {name}"));
        }
        for name in &step.needs.docs {
            let mut stored =
                history.since_last_change().filter_map(|event| event.record.details.doc.as_ref());
            if !stored.any(|stored| stored == name) && loose.iter().all(|loose| loose.name != *name)
            {
                faults
                    .push(format!("the document `{name}` has not been stored since the last move"));
                missing.push(format!("taskflow task doc {id} {name} --set FILE"));
            }
        }
        if faults.is_empty() {
            return Ok(());
        }
        let message =
            format!("task `{id}` cannot move to `{}` yet: {}", step.to, faults.join("; "));
        Err(Refusal { missing, ..Refusal::new(RefusalKind::MissingEvidence, id, message) }.into())
    }

    /// A warning if `status` needs all of the project's checks, and the project has none.
    pub(crate) fn no_checks_warning(
        &self,
        standing: &Standing<'_>,
        status: &StatusId,
    ) -> Option<Diagnostic> {
        let in_flow = standing.routes.status(status).map(|status| &status.evidence);
        let mut demands = in_flow.into_iter().chain(self.config.evidence.get(status));
        (self.config.checks.is_empty() && demands.any(|demand| demand.all_checks)).then(|| {
            let message = format!("nothing was verified for `{status}`: the project has no checks");
            Diagnostic::warning(Code::NoChecks, message).help(format!(
                "The move was made. A person can add a check to `{CONFIG_PATH}`, as in \
                 `\"checks\": {{\"test\": \"npm test\"}}`."
            ))
        })
    }

    fn defined_check(&self, name: &str) -> Result<(&CheckName, &String), Diagnostic> {
        self.config.checks.get_key_value(name).ok_or_else(|| {
            let define = format!("A person can define it under `checks` in `{CONFIG_PATH}`.");
            Diagnostic::error(
                Code::UnknownCheck,
                format!("there is no check `{}`", name.escape_debug()),
            )
            .help(did_you_mean(name, self.config.checks.keys(), define))
        })
    }

    /// A hash of the working tree's content, without task files and the files that git ignores.
    fn content(&self, store: &Store<'_>) -> Result<Hash, TaskError> {
        let Some(repository) = &store.repository else {
            return Ok(self.content_without_git(store)?);
        };
        let listing = repository.content(is_task_file).map_err(|error| {
            Diagnostic::error(Code::Git, format!("git could not list the working tree: {error}"))
                .help("Check that `git status` works here.")
        })?;
        Ok(Hash::of(&listing))
    }

    fn content_without_git(&self, Store { reader, .. }: &Store<'_>) -> Result<Hash, FsError> {
        let mut listing = String::new();
        for entry in self.root.path().read_dir_utf8()? {
            let Ok(top) = entry?.file_name().parse::<ProjectPath>() else { continue };
            let is_folder = reader.resolve(&top).is_ok_and(|found| found.is_folder());
            let below = if is_folder { reader.walk(&top)? } else { Vec::new() };
            let paths =
                below.into_iter().map(|listed| listed.path).chain((!is_folder).then_some(top));
            for path in paths.filter(|path| !is_task_file(path.as_str())) {
                let file = reader
                    .resolve(&path)
                    .and_then(|found| reader.read_resolved(&found, limits::SUPPORTING_FILE_BYTES));
                // A file that cannot be read counts by its name alone.
                let hash = file.ok().flatten().map(|file| Hash::of(file.bytes()).to_string());
                listing += &format!("{path} {}\n", hash.unwrap_or_default());
            }
        }
        let mut lines: Vec<_> = listing.lines().collect();
        lines.sort_unstable();
        Ok(Hash::of(lines.join("\n").as_bytes()))
    }
}

/// Whether `path` is one that task commands write, for any project of the repository.
fn is_task_file(path: &str) -> bool {
    [TASKS, LOCAL_FOLDER].iter().any(|folder| {
        path.match_indices(folder).any(|(at, _)| {
            path[at + folder.len()..].starts_with('/') && (at == 0 || path[..at].ends_with('/'))
        })
    })
}
