//! Reads from the disk and from git what a command's decision needs, and no more.

use camino::Utf8PathBuf;
use taskflow_git::Repository;
use taskflow_schema::{Code, Diagnostic, slug};

use crate::command::{Command, LandingStep, Progress};
use crate::decide::{Case, Facts, Seat, document_name};
use crate::error::{TaskError, deferred};
use crate::event::{Hash, TaskKey};
use crate::git_view::GitView;
use crate::link::Link;
use crate::request::{Consent, Place, Start, TaskLists};
use crate::review::require_shown;
use crate::state::{History, Ties};
use crate::store::{Found, Relatives, Store, checkout_of};
use crate::tasks::Tasks;
use crate::work::{self, Asked, Placement};

type Seated = Result<Seat, Diagnostic>;

#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) facts: Facts,
    pub(crate) warnings: Vec<Diagnostic>,
    /// What is to be done in git once the command is recorded.
    pub(crate) placement: Option<Placement>,
    /// The top of the worktree that a claim is for, if that may be another than this one.
    pub(crate) top: Option<Utf8PathBuf>,
}

pub(crate) fn gather(
    tasks: &Tasks<'_>,
    store: &Store<'_>,
    link: &mut Link<'_>,
    found: Option<&Found>,
    command: &Command<'_>,
) -> Result<Gathered, TaskError> {
    let (mut gathered, rules) = (Gathered::default(), tasks.rules);
    let Gathered { facts, warnings, placement, top } = &mut gathered;
    facts.actor = tasks.actor;
    let Some(found @ Found { id, history, .. }) = found else {
        if let Command::New { task } = command {
            let id = task.id.clone().or(slug(task.title).parse().ok()).or("task".parse().ok());
            let key = TaskKey { task: id.expect("the last is an id"), root: Hash::of(b"") };
            tie(
                facts,
                &Relatives::new(store, rules),
                store,
                (&key, Ties::default()),
                &task.lists,
                task.parent,
            )?;
        }
        return Ok(gathered);
    };
    if let Command::Approve { .. }
    | Command::Reject { .. }
    | Command::Land { step: LandingStep(Progress::Asked), .. } = command
        && let Some(shown) = tasks.shown_commit
    {
        require_shown(store, found, shown)?;
    }
    let is_blocked = || !Relatives::new(store, rules).of(history).blockers.is_empty();
    // What the decision asks about the task's code, if it is about that at all.
    let asked = match command {
        Command::Edit { edit, .. } => {
            let after = history.after().into_iter().filter(|_| !edit.remove.after.is_empty());
            facts.after = after.map(|key| (store.id_of(&key), key)).collect();
            let mut ties = history.ties();
            ties.parent.take_if(|_| edit.parent.is_some());
            ties.after
                .retain(|key| edit.remove.after.iter().all(|id| facts.after.get(*id) != Some(key)));
            tie(
                facts,
                &Relatives::new(store, rules),
                store,
                (&history.key, ties),
                &edit.add,
                edit.parent.flatten(),
            )?;
            if let Some(name) = edit.branch {
                let branching = work::adopt(store, in_git(store)?, found, name)?;
                facts.seat = Some(Ok(Seat { branching, ..Seat::default() }));
            }
            None
        }
        Command::Start { id: named, start, .. } => {
            (facts.claim, facts.is_blocked) = (store.claim(history), is_blocked());
            (facts.user, facts.is_pushed) = (store.user().map(str::to_owned), link.is_in_step());
            *top = unfinished_work(store, history, start.place)?.filter(|_| named.is_none());
            if top.is_none() {
                (facts.seat, *placement) = seat(store, found, start)?;
                *top = placement.as_ref().map(|placement| placement.top.clone());
            }
            facts.worktree = top.as_deref().unwrap_or(store.top()).file_name().map(str::to_owned);
            None
        }
        Command::Stop { .. } | Command::Answer { .. } => {
            (facts.claim, facts.is_blocked) = (store.claim(history), is_blocked());
            None
        }
        Command::Comment { path, line, .. } => {
            facts.line = Some(work::locate(store, found, tasks.shown_commit, path, *line)?);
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
            let change = history.branch().and(history.last_recorded());
            if let Some(change) = change.filter(|_| rules.is_finished(history))
                && let Ok(Some(git)) = store.git()
            {
                facts.may_be_merged = git.may_have_merged(change).unwrap_or(false);
            }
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
        | Command::Ask { .. }
        | Command::Resolve { .. }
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

/// Looks up the tasks that a command adds to the `ties` of the task `key`, and the cycle that they
/// would make.
fn tie(
    facts: &mut Facts,
    relatives: &Relatives<'_>,
    store: &Store<'_>,
    (key, mut ties): (&TaskKey, Ties),
    added: &TaskLists<'_>,
    parent: Option<&str>,
) -> Result<(), TaskError> {
    let key_of = |id: &str| store.find(id).map(|found| found.history.key);
    facts.added_after = added.after.iter().map(|id| key_of(id)).collect::<Result<_, _>>()?;
    facts.parent = parent.map(key_of).transpose()?;
    if facts.parent.is_some() || !facts.added_after.is_empty() {
        ties.after.extend_from_slice(&facts.added_after);
        ties.parent = facts.parent.clone().or(ties.parent);
        relatives.suppose(key, ties);
        facts.cycle = relatives.cycle(key);
    }
    Ok(())
}

/// The worktree of the task's earlier claim, if that is where its work goes on although `place`
/// would not lead there.
fn unfinished_work(
    store: &Store<'_>,
    history: &History,
    place: Place,
) -> Result<Option<Utf8PathBuf>, TaskError> {
    let Some(top) = store.claimed_worktree(history) else { return Ok(None) };
    // The task has no branch, or its agent has left that in the task's own worktree.
    let is_off_branch = |worktree: &Repository| -> Result<_, TaskError> {
        let Some(branch) = history.branch() else { return Ok(true) };
        let is_own = work::Notes::of(worktree).made_for().as_ref() == Some(&history.key.task);
        Ok(is_own && in_git(store)?.branches.worktree_of(&branch.name).is_none())
    };
    let goes_on_there = match (place, store.repository.as_ref().and_then(|it| it.sibling(top))) {
        (Place::Here, _) => true,
        (Place::Worktree, Some(worktree)) if is_off_branch(&worktree)? => {
            !work::own_uncommitted(store, &worktree, Some(&history.key.task))?.is_empty()
        }
        _ => false,
    };
    Ok(goes_on_there.then(|| top.to_owned()))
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
