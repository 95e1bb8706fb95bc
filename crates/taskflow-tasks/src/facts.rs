//! Reads from the disk and from git what a command's decision needs, and no more.

use taskflow_schema::{Code, Diagnostic};

use crate::command::{Command, Progress};
use crate::decide::{Case, Facts, Seat, document_name};
use crate::error::{TaskError, deferred};
use crate::git_view::GitView;
use crate::link::Link;
use crate::request::{Consent, Place, Start, TaskLists};
use crate::store::{Found, Store, checkout_of};
use crate::tasks::Tasks;
use crate::work::{self, Asked, Placement};

type Seated = Result<Seat, Diagnostic>;

#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) facts: Facts,
    pub(crate) warnings: Vec<Diagnostic>,
    /// What is to be done in git once the command is recorded.
    pub(crate) placement: Option<Placement>,
}

pub(crate) fn gather(
    tasks: &Tasks<'_>,
    store: &Store<'_>,
    link: &mut Link<'_>,
    found: Option<&Found>,
    command: &Command<'_>,
) -> Result<Gathered, TaskError> {
    let keys = |lists: &TaskLists<'_>| -> Result<Vec<_>, TaskError> {
        lists.after.iter().map(|id| Ok(store.find(id)?.history.key)).collect()
    };
    let (mut gathered, rules) = (Gathered::default(), tasks.rules);
    let Gathered { facts, warnings, placement } = &mut gathered;
    facts.actor = tasks.actor;
    let Some(found @ Found { id, history, .. }) = found else {
        if let Command::New { task } = command {
            facts.added_after = keys(&task.lists)?;
        }
        return Ok(gathered);
    };
    // What the decision asks about the task's code, if it is about that at all.
    let asked = match command {
        Command::Edit { edit, .. } => {
            facts.added_after = keys(&edit.add)?;
            facts.order = store.order_from(&facts.added_after);
            let after = history.after().into_iter().filter(|_| !edit.remove.after.is_empty());
            facts.after = after.map(|key| (key.id_among(&store.read(&key.task)), key)).collect();
            if let Some(name) = edit.branch {
                let branching = work::adopt(store, in_git(store)?, found, name)?;
                facts.seat = Some(Ok(Seat { branching, ..Seat::default() }));
            }
            None
        }
        Command::Start { start, .. } => {
            facts.claim = store.claim(history);
            facts.is_blocked = !store.blockers(rules, history).is_empty();
            (facts.user, facts.is_pushed) = (store.user().map(str::to_owned), link.is_in_step());
            (facts.seat, *placement) = seat(store, found, start)?;
            let top = placement.as_ref().map_or(store.top(), |placement| &placement.top);
            facts.worktree = top.file_name().map(str::to_owned);
            None
        }
        Command::Stop { .. } => {
            facts.claim = store.claim(history);
            None
        }
        Command::Doc { name, .. } => {
            facts.loose = store.loose_elsewhere(found, &document_name(name)?);
            facts.loose.extend(store.loose(found, &mut Vec::new()));
            None
        }
        Command::Advance { advance, .. } => {
            if let Some((git, load)) = store.git()?.zip(tasks.loader) {
                let flow = &history.last_change().record.flow;
                facts.bases = work::newer_bases(git, load, tasks.root, flow)?;
            }
            let needs = Case { id, history, rules, facts }.needs_of(advance);
            if needs.iter().any(|needs| !needs.checks.is_empty()) {
                facts.content = Some(store.content_of_work(history)?);
            }
            (facts.claim, facts.loose) = (store.claim(history), store.to_store(found, warnings));
            Some(Asked::by(&needs))
        }
        Command::Approve { consent, .. } => {
            facts.loose = store.to_store(found, warnings);
            let standing = rules.standing(history).ok();
            let moves = standing.iter().flat_map(|standing| standing.all_moves());
            let needs: Vec<_> = moves.map(|(_, step)| step.needs.clone()).collect();
            let is_asked = Asked::by(&needs).approval
                || history.branch().is_some() && rules.is_finished(history);
            let approval = *consent != Consent::Gate && is_asked;
            Some(Asked { approval, uncommitted: approval, ..Asked::default() })
        }
        Command::Set { .. } => {
            facts.loose = store.to_store(found, warnings);
            Some(Asked::default())
        }
        Command::Reject { .. } => Some(Asked::default()),
        Command::Land { step, .. } => match &step.0 {
            Progress::Noticed { .. } => {
                Some(Asked { landed: true, approval: true, ..Asked::default() })
            }
            progress => {
                let by_host = in_git(store)?.by_host();
                if by_host && history.branch().is_some() {
                    facts.content = deferred(store.content_of_work(history))?.ok();
                }
                facts.loose = store.loose(found, &mut Vec::new());
                let uncommitted = by_host || matches!(progress, Progress::Asked);
                Some(Asked { approval: true, uncommitted, ..Asked::default() })
            }
        },
        Command::New { .. }
        | Command::Note { .. }
        | Command::Verify { .. }
        | Command::Cancel { .. }
        | Command::Reopen { .. }
        | Command::Purge { .. }
        | Command::Remove { .. } => None,
    };
    if let Some(asked) = asked {
        facts.work = work::survey(store, link, history, asked)?;
        if let Some(git) = history.branch().map(|_| store.git()).transpose()?.flatten() {
            (facts.base, facts.by_host) = (git.branches.base().cloned(), git.by_host());
        }
    }
    Ok(gathered)
}

/// What putting a worktree on the task's branch means for the record, and what it takes in git.
/// Outside git there is no branch, and a claim is all that `--branch` makes.
fn seat(
    store: &Store<'_>,
    found: &Found,
    start: &Start<'_>,
) -> Result<(Option<Seated>, Option<Placement>), TaskError> {
    let git = match start.place {
        Place::Here => return Ok((None, None)),
        Place::Branch if store.repository.is_none() => return Ok((None, None)),
        Place::Branch | Place::Worktree => in_git(store)?,
    };
    Ok(match deferred(work::place(store, git, found, start))? {
        Err(problem) => (Some(Err(problem)), None),
        Ok(placement) => {
            let claimed = store.claimed_checkout(&found.history);
            let seat = Seat {
                branching: placement.branching.clone(),
                has_claim: claimed.is_some_and(|it| {
                    it == checkout_of(&placement.top) || store.worktree(it) == Some(&placement.top)
                }),
                is_new: placement.makes_worktree(),
            };
            (Some(Ok(seat)), Some(placement))
        }
    })
}

/// The clone's branches, for a command that makes no sense outside git.
pub(crate) fn in_git<'s>(store: &'s Store<'_>) -> Result<GitView<'s>, TaskError> {
    store.git()?.ok_or_else(|| {
        Diagnostic::error(Code::NoRepository, "the project is not in a git repository")
            .help("Run `git init`, and commit the project.")
            .into()
    })
}
