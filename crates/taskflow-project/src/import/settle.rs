//! Tries the candidates as a project, and backs off from each that would break it or overwrite
//! something, so that `install` needs no `--force` afterward.

use std::collections::{BTreeMap, HashMap, HashSet};

use taskflow_fs::Root;
use taskflow_install::{Plan, Policy, Wanted};
use taskflow_schema::{Diagnostic, Diagnostics, Item, SourceFile};

use super::candidate::{self, Candidate};
use super::{LeftAlone, Obstacle};
use crate::config_file::ConfigFile;
use crate::sources::Sources;
use crate::{Error, Project};

/// What the project will want, and the files to add to it. A candidate at fault is first kept to its
/// own harness, then dropped.
pub(super) fn settle(
    root: &Root,
    file: &ConfigFile,
    sources: &Sources,
    candidates: &mut Vec<Candidate>,
    left: &mut Vec<LeftAlone>,
) -> Result<Settled, Error> {
    loop {
        let faults = match attempt(root, file, sources, candidates) {
            Ok(Ok(settled)) => return Ok(settled),
            Ok(Err(faults)) => faults,
            Err(Error::Invalid(problems)) => Some(blame(&problems, candidates))
                .filter(|faults| !faults.is_empty())
                .ok_or(problems)?,
            Err(error) => return Err(error),
        };
        // Narrowing one of two that collide may be all that the other needs.
        let narrowed = faults.keys().filter(|index| candidates[**index].narrow()).count();
        if narrowed == 0 {
            for (index, candidate) in std::mem::take(candidates).into_iter().enumerate() {
                match faults.get(&index) {
                    Some(reason) => left.push(candidate.left_alone(Obstacle::Invalid, reason)),
                    None => candidates.push(candidate),
                }
            }
        }
    }
}

type Settled = (Wanted, Vec<SourceFile>);

/// The reason against each candidate at fault, by its index.
type Faults = BTreeMap<usize, String>;

fn attempt(
    root: &Root,
    file: &ConfigFile,
    sources: &Sources,
    candidates: &mut [Candidate],
) -> Result<Result<Settled, Faults>, Error> {
    let mut sources = sources.clone();
    let new_files = candidate::new_files(candidates, &sources.own);
    let present: HashSet<_> = sources.own.files.iter().map(|file| &file.path).collect();
    let in_the_way = new_files.iter().filter(|file| present.contains(&file.path));
    Diagnostics::check(
        in_the_way
            .map(|file| {
                Diagnostic::error("exists", format!("`{}` exists already, and differs", file.path))
            })
            .collect(),
    )?;
    sources.own.files.extend_from_slice(&new_files);
    let mut project = Project::assemble(root, file, sources)?;
    let items = candidates.iter().filter(|candidate| candidate.is_item);
    project.config.install.extend(items.map(|candidate| Item::from(&candidate.definition.id())));

    let index_of: HashMap<_, _> = candidates
        .iter()
        .enumerate()
        .map(|(index, candidate)| (candidate.definition.id(), index))
        .collect();
    let originals = candidate::originals(candidates);
    let wanted = project.wanted()?;
    let plan = Plan::new(root, &wanted, Policy::Refuse)?;
    let mut faults = Faults::new();
    for conflict in plan.conflicts() {
        let owned = conflict.owner.as_ref().and_then(|owner| index_of.get_key_value(owner));
        let Some((owner, index)) = owned else { continue };
        let subject = conflict.subject();
        if !originals.contains(&(owner.clone(), conflict.path.clone())) {
            faults.insert(*index, format!("installing it would overwrite `{subject}`"));
        } else if conflict.entry.is_some() {
            let warning = Diagnostic::warning(
                "respelled",
                format!("`taskflow install` will spell `{subject}` differently"),
            );
            candidates[*index].warnings = vec![warning.help(
                "It writes variables in the harness's own syntax. Compare the two with `taskflow \
                 check`.",
            )];
        }
    }
    Ok(if faults.is_empty() { Ok((wanted, new_files)) } else { Err(faults) })
}

fn blame(problems: &[Diagnostic], candidates: &[Candidate]) -> Faults {
    let new = candidates.iter().enumerate().filter(|(_, candidate)| !candidate.exists);
    let by_file: HashMap<_, _> = new
        .flat_map(|(index, candidate)| {
            candidate.files().into_iter().map(move |file| (file.path.to_string(), index))
        })
        .collect();
    let faults = problems.iter().filter(|problem| problem.is_error()).filter_map(|problem| {
        // A collision is placed at one of its two definitions, and names the other's file.
        let mut files = problem
            .location
            .iter()
            .map(|place| place.file.as_str())
            .chain(problem.message.split('`'));
        Some((*files.find_map(|file| by_file.get(file))?, problem.message.clone()))
    });
    faults.collect()
}
