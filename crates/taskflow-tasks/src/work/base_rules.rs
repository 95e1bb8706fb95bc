//! The flows and checks that the base branch has.

use taskflow_fs::Root;
use taskflow_git::{CommitId, GitError};
use taskflow_resolve::{Registry, Routes};
use taskflow_schema::{CONFIG_PATH, Config, FlowId};

use crate::decide::Base;
use crate::git_view::GitView;
use crate::renames;
use crate::tasks::Loader;

/// All that decides a flow's routes and evidence.
const PATHS: [&str; 5] =
    [CONFIG_PATH, ".taskflow/agents", ".taskflow/flows", ".taskflow/modules", ".taskflow/packs"];

/// The definitions and the config that `commit` has.
pub(crate) fn rules_at(
    git: GitView<'_>,
    load: Loader,
    commit: &CommitId,
) -> Result<Option<(Registry, Config)>, GitError> {
    Ok(load(git.repository.files_at(commit, &PATHS)?.path()))
}

/// The base, here and on its remote, where it has changes to the rules that this worktree's branch
/// lacks, and has or had `flow`.
pub(crate) fn newer_bases(
    git: GitView<'_>,
    load: Loader,
    root: &Root,
    flow: &FlowId,
) -> Result<Vec<Base>, GitError> {
    let GitView { repository, branches, .. } = git;
    let (Some(name), Some(head)) = (branches.base(), repository.head()?) else {
        return Ok(Vec::new());
    };
    let remote = branches.remote().map(|remote| format!("{remote}/{name}"));
    let copies =
        [Some(name.to_string()).zip(branches.local(name)), remote.zip(branches.remote_base())];
    let mut newer: Vec<(String, &CommitId)> = Vec::new();
    for (branch, tip) in copies.into_iter().flatten() {
        let other = newer.first().map(|(_, other)| *other);
        if repository.has_news(tip, &[&head, other.unwrap_or(&head)], &PATHS)? {
            if other.map(|it| repository.has_news(it, &[&head, tip], &PATHS)).transpose()?
                == Some(false)
            {
                newer.clear();
            }
            newer.push((branch, tip));
        }
    }
    let mut bases = Vec::new();
    for (branch, tip) in newer {
        let project = rules_at(git, load, tip)?;
        // A flow that the base lacks is new on this branch, unless one of the two has renamed or
        // removed it since they parted.
        let was_shared = || {
            let fork = repository.fork_point(&head, &[tip])?;
            let shared = fork.map(|fork| rules_at(git, load, &fork)).transpose()?.flatten();
            let is_it = |old: &FlowId| {
                old == flow
                    || renames::path_of(&old.clone().into()).is_some_and(|it| root.has(it.as_str()))
            };
            Ok::<_, GitError>(
                shared.is_some_and(|(it, _)| it.all_routes().map(Routes::flow).any(is_it)),
            )
        };
        if project.as_ref().is_some_and(|(it, _)| it.routes(flow).is_some()) || was_shared()? {
            bases.push(Base { branch, project });
        }
    }
    Ok(bases)
}
