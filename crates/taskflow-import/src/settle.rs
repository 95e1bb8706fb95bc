//! Tries the candidates as a project, and drops each one that would make it invalid or overwrite
//! something, so that `install` needs no `--force` afterward.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use taskflow_fs::Root;
use taskflow_install::{InstallError, Plan, Policy, Wanted};
use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Diagnostics, Item, ProjectPath, SourceFile, Subcommand, hint,
};

use crate::candidate::{self, Candidate};
use crate::{LeftAlone, Obstacle};

/// A project to which definitions can be added on trial.
pub trait Trial {
    /// What stops an import.
    type Error: From<InstallError>;

    /// Returns the paths of the `files` that git would ignore. The project leaves such files out.
    fn ignored(&self, files: &[SourceFile]) -> HashSet<ProjectPath>;

    /// Returns the project's files that contain one of `texts`, as far as git can tell.
    fn files_containing(&self, texts: &[&str]) -> HashSet<ProjectPath>;

    /// Returns the wanted state of the project if it also had `files` and installed `items`, or the
    /// problems that would make it invalid.
    fn wanted_with(
        &self,
        files: &[SourceFile],
        items: Vec<Item>,
    ) -> Result<Result<Wanted, Diagnostics>, Self::Error>;
}

/// Why each failing candidate fails, by the candidate's index.
type Faults = IndexMap<usize, String>;

/// Drops each candidate that has a file which git would ignore, and gives a warning for it. The
/// config would otherwise name a definition that no clone has.
pub(crate) fn leave_ignored(
    present: &[SourceFile],
    trial: &impl Trial,
    candidates: &mut Vec<Candidate>,
    left: &mut Vec<LeftAlone>,
) -> Vec<Diagnostic> {
    let ignored = trial.ignored(&candidate::new_files(candidates, present));
    let mut warnings = Vec::new();
    candidates.retain(|candidate| {
        let files = (!ignored.is_empty() && !candidate.exists).then(|| candidate.files());
        let mut paths = files.into_iter().flatten().map(|file| file.path);
        let Some(path) = paths.find(|path| ignored.contains(path)) else { return true };
        let reason = format!("git would ignore `{path}`");
        let message = format!("{} is not imported, since {reason}", candidate.subject());
        let help = "Change the rule that `git check-ignore --verbose` shows for that path, or add \
                    `!/.taskflow/**` to `.gitignore`. Then import again.";
        warnings.push(Diagnostic::warning(Code::GitIgnored, message).help(help));
        left.push(candidate.left_alone(Obstacle::GitIgnored, reason));
        false
    });
    warnings
}

/// Returns the project's wanted state, its plan, and the files to add. A failing candidate is first
/// limited to its own harness, and is dropped if it still fails.
pub(crate) fn settle<T: Trial>(
    root: &Root,
    present: &[SourceFile],
    trial: &T,
    candidates: &mut Vec<Candidate>,
    left: &mut Vec<LeftAlone>,
) -> Result<(Wanted, Plan, Vec<SourceFile>), T::Error> {
    let attempt = Attempt { root, present, trial };
    loop {
        let files = candidate::new_files(candidates, present);
        let mut faults = attempt.files_in_the_way(&files, candidates);
        if faults.is_empty() {
            faults = match attempt.plan(&files, candidates)? {
                Err(problems) => attempt.blame(problems, candidates)?,
                Ok((wanted, plan)) => match review_conflicts(&plan, candidates) {
                    faults if faults.is_empty() => return Ok((wanted, plan, files)),
                    faults => faults,
                },
            };
        }
        // Retry before dropping any: limiting one of two colliding candidates may fix both.
        let limited =
            faults.iter().filter(|(at, why)| candidates[**at].limit_to_source_because(why)).count();
        if limited == 0 {
            for (index, candidate) in std::mem::take(candidates).into_iter().enumerate() {
                match faults.get(&index) {
                    Some(reason) => left.push(candidate.left_alone(Obstacle::Invalid, reason)),
                    None => candidates.push(candidate),
                }
            }
        }
    }
}

struct Attempt<'a, T> {
    root: &'a Root,
    present: &'a [SourceFile],
    trial: &'a T,
}

impl<T: Trial> Attempt<'_, T> {
    /// The candidates that bring a file which the project has already, with other content.
    fn files_in_the_way(&self, files: &[SourceFile], candidates: &[Candidate]) -> Faults {
        let present: HashSet<_> = self.present.iter().map(|file| &file.path).collect();
        let mut taken =
            files.iter().map(|file| &file.path).filter(|path| present.contains(path)).peekable();
        let by_file = taken.peek().map(|_| index_by_file(candidates)).unwrap_or_default();
        let faults = taken.filter_map(|path| {
            Some((*by_file.get(path.as_str())?, format!("`{path}` exists already, and differs")))
        });
        faults.collect()
    }

    fn plan(
        &self,
        files: &[SourceFile],
        candidates: &[Candidate],
    ) -> Result<Result<(Wanted, Plan), Diagnostics>, T::Error> {
        let items = candidates.iter().filter(|candidate| candidate.goes_on_install_list);
        let items = items.map(|candidate| Item::from(&candidate.definition.id())).collect();
        let wanted = match self.trial.wanted_with(files, items)? {
            Ok(wanted) => wanted,
            Err(problems) => return Ok(Err(problems)),
        };
        match Plan::new(self.root, &wanted, Policy::Refuse) {
            Ok(plan) => Ok(Ok((wanted, plan))),
            Err(InstallError::Invalid(problems)) => Ok(Err(problems)),
            Err(error) => Err(error.into()),
        }
    }

    /// Returns the candidates that cause `problems`. Fails if the project has them without any.
    fn blame(&self, problems: Diagnostics, candidates: &[Candidate]) -> Result<Faults, T::Error> {
        let (by_file, by_id) = (index_by_file(candidates), index_by_id(candidates));
        let errors = || problems.iter().filter(|problem| problem.is_error());
        let placed = errors().filter_map(|problem| {
            let in_file = problem.location.as_ref().and_then(|place| by_file.get(&place.file));
            let about = || by_id.get(problem.id.as_ref()?).filter(|at| !candidates[**at].exists);
            Some((*in_file.or_else(about)?, problem.message.clone()))
        });
        let mut faults: Faults = placed.collect();
        if faults.is_empty()
            && let Some(problem) = errors().next()
        {
            let cause = self.first_to_cause(problem, candidates)?;
            faults.extend(cause.map(|index| (index, problem.message.clone())));
        }
        if faults.is_empty() { Err(InstallError::Invalid(problems).into()) } else { Ok(faults) }
    }

    /// Finds by bisection the candidate that causes `problem`, when its location does not tell. For
    /// example, a collision may be reported at the definition that the project had first.
    fn first_to_cause(
        &self,
        problem: &Diagnostic,
        candidates: &[Candidate],
    ) -> Result<Option<usize>, T::Error> {
        let (mut fewest, mut most) = (0, candidates.len());
        while fewest < most {
            let some = &candidates[..fewest.midpoint(most)];
            let outcome = self.plan(&candidate::new_files(some, self.present), some)?;
            if outcome.is_err_and(|problems| problems.contains(problem)) {
                most = some.len();
            } else {
                fewest = some.len() + 1;
            }
        }
        Ok(most.checked_sub(1).filter(|index| !candidates[*index].exists))
    }
}

/// Returns the candidates that would overwrite something other than their own originals. A conflict
/// with an entry of a candidate's own original only adds a warning.
fn review_conflicts(plan: &Plan, candidates: &mut [Candidate]) -> Faults {
    let (by_id, mut faults) = (index_by_id(candidates), Faults::new());
    for conflict in plan.conflicts() {
        let Some(&index) = conflict.owner.as_ref().and_then(|id| by_id.get(id)) else { continue };
        let (candidate, subject) = (&mut candidates[index], conflict.subject());
        if !candidate.originals.contains(&conflict.path) {
            faults.insert(index, format!("installing it would overwrite `{subject}`"));
        } else if conflict.entry.is_some() {
            let message = format!("`taskflow install` will spell `{subject}` differently");
            let purpose = " to see the difference. `install` keeps a copy of the file.";
            let help = hint!["Run ", Subcommand::Check, purpose];
            let warning = Diagnostic::warning(Code::Respelled, message).help(help);
            if !candidate.warnings.contains(&warning) {
                candidate.warnings.push(warning);
            }
        }
    }
    faults
}

fn index_by_id(candidates: &[Candidate]) -> HashMap<DefinitionId, usize> {
    candidates.iter().map(|candidate| candidate.definition.id()).zip(0..).collect()
}

/// Maps each new source file to the index of its candidate.
fn index_by_file(candidates: &[Candidate]) -> HashMap<String, usize> {
    let new = candidates.iter().enumerate().filter(|(_, candidate)| !candidate.exists);
    let files = new.flat_map(|(at, new)| new.files().into_iter().map(move |file| (file, at)));
    files.map(|(file, at)| (file.path.to_string(), at)).collect()
}
