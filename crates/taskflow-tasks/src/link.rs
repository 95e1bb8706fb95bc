//! One command's use of the network. A remote that fails is noted and left alone, and the command
//! goes on without it unless it [needs](Link::require) that remote.

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use taskflow_git::{CommitId, Exchange, GitError, Listing, Outgoing, Patience, Remote};
use taskflow_schema::{BranchName, Code, Diagnostic, Hint, Subcommand, TaskId, hint, secrets};

use crate::error::TaskError;
use crate::event::{EventFile, Hash};
use crate::store::{Comparison, Marks, Store};

/// How long a remote that has failed is left alone.
const PAUSE: Duration = Duration::from_secs(60);

/// How long a command that can do without a remote waits for it in all, unless it loses races.
const BUDGET: Duration = Duration::from_secs(8);

/// A failure that took no longer than this is cheap to repeat.
const QUICK: Duration = Duration::from_secs(4);

/// How often a push is tried. Each failed try means that another clone's push succeeded, so this
/// many clones can sync at once.
pub(crate) const MAX_ATTEMPTS: usize = 50;

/// How often a push is tried again although the remote's ref has not moved. The winner of a race
/// may only have locked it so far.
const RETRIES_IN_PLACE: u32 = 2;

/// Why a command uses the network, and where it matters, when.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It must not.
    Offline,
    /// It can do without, and leaves a remote alone for a while after a failure.
    Automatic(SystemTime),
    /// The same, but it tries again at once where that is cheap, since two clones must not get one
    /// task, nor a secret stay on the remote.
    Urgent(SystemTime),
    /// The user has asked for it.
    Asked,
}

/// What became of a push of events.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sent {
    Done,
    /// Another clone pushed first. The caller is to receive, decide and send again. That ends, since
    /// the remote is left alone after [`MAX_ATTEMPTS`].
    Overtaken,
    /// There is no remote for tasks, or it has failed.
    Kept,
}

pub(crate) struct Link<'a> {
    /// Gives the clone's settings and its shared folder. Its events may be out of date.
    store: &'a Store<'a>,
    purpose: Purpose,
    task_remote: Option<&'a str>,
    listings: BTreeMap<String, Listing>,
    /// How long each remote has been waited for.
    waited: BTreeMap<String, Duration>,
    /// Why each remote is not used, or `None` for one that is left alone in silence.
    failures: BTreeMap<String, Option<String>>,
    /// The remote's tasks as they were last received, and what they lack.
    exchange: Option<(Exchange<'a>, Comparison)>,
    /// How many pushes in a row another clone has overtaken.
    lost_races: usize,
    pub(crate) received: usize,
    pub(crate) sent: usize,
    /// The files that hold no event.
    pub(crate) damage: Vec<Diagnostic>,
}

/// A failure of a remote, as the clone remembers it.
#[derive(Serialize, Deserialize)]
struct Pause {
    since: SystemTime,
    was_quick: bool,
}

impl<'a> Link<'a> {
    pub(crate) fn new(
        store: &'a Store<'a>,
        task_remote: Option<&'a str>,
        purpose: Purpose,
    ) -> Self {
        let is_online = purpose != Purpose::Offline && store.repository.is_some();
        Self {
            store,
            purpose: if is_online { purpose } else { Purpose::Offline },
            task_remote: task_remote.filter(|name| is_online && !name.is_empty()),
            listings: BTreeMap::new(),
            waited: BTreeMap::new(),
            failures: BTreeMap::new(),
            exchange: None,
            lost_races: 0,
            received: 0,
            sent: 0,
            damage: Vec::new(),
        }
    }

    /// Whether events that are sent now reach a remote, as far as is known.
    pub(crate) fn is_in_step(&self) -> bool {
        self.exchange.is_some()
    }

    pub(crate) fn shares_tasks(&self) -> bool {
        self.task_remote.is_some()
    }

    /// What `remote` has. It is asked once, until [`forget`](Self::forget).
    pub(crate) fn listing(&mut self, remote: &str) -> Option<&Listing> {
        if !self.listings.contains_key(remote) {
            let listing = self.attempt(remote, |remote| remote.list())?;
            self.listings.insert(remote.to_owned(), listing);
        }
        self.listings.get(remote)
    }

    pub(crate) fn forget(&mut self) {
        self.listings.clear();
    }

    /// Fetches the base and the branches `names`, as `store` knows them. Returns whether any ref
    /// has changed.
    pub(crate) fn fetch(
        &mut self,
        store: &Store<'_>,
        names: &[&BranchName],
    ) -> Result<bool, TaskError> {
        let git = if self.purpose == Purpose::Offline { None } else { store.git()? };
        let Some(git) = git.filter(|git| !git.repository.is_read_only()) else { return Ok(false) };
        let (branches, mut by_remote) = (git.branches, BTreeMap::<_, Vec<_>>::new());
        by_remote.extend(branches.remote().map(|remote| (remote, Vec::from_iter(branches.base()))));
        for name in names {
            branches
                .push_remote(name)
                .into_iter()
                .for_each(|it| by_remote.entry(it).or_default().push(name));
        }
        let mut has_changed = false;
        for (remote, names) in by_remote {
            let Some(listing) = self.listing(remote).cloned() else { continue };
            let fetch = |remote: Remote<'_>| remote.fetch_branches(&listing, branches, &names);
            has_changed |= self.attempt(remote, fetch).unwrap_or(false);
        }
        Ok(has_changed)
    }

    /// Takes the remote's new events into the shared folder. Of the tasks that have not changed
    /// since the last sync, only `subject` is compared, unless all are asked for. The caller holds
    /// the clone's lock.
    pub(crate) fn receive(
        &mut self,
        subject: Option<&str>,
        is_whole: bool,
    ) -> Result<(), TaskError> {
        self.exchange = None;
        let Some(name) = self.task_remote else { return Ok(()) };
        let Some(git) = self.store.git()? else { return Ok(()) };
        if git.repository.is_read_only() {
            self.failures
                .insert(name.to_owned(), Some("git's folder is read-only here".to_owned()));
            return Ok(());
        }
        let store = self.store.afresh();
        store.share_marked();
        // A push must build on what lies where it goes, which need not be where fetches come from.
        let pushed_to = git.branches.push_url(name);
        for remote in [name].into_iter().chain(pushed_to) {
            let Some(listing) = self.listing(remote).cloned() else { return Ok(()) };
            let patience = self.patience(remote);
            let fetch = |_: Remote<'_>| git.repository.remote(remote, patience).exchange(&listing);
            let Some(exchange) = self.attempt(remote, fetch) else { return Ok(()) };
            let subject = subject.and_then(|id| id.parse().ok());
            let mut comparison =
                store.compare(remote, &exchange, subject, is_whole || pushed_to.is_some())?;
            self.received += comparison.received;
            self.damage = std::mem::take(&mut comparison.warnings);
            self.exchange = (remote == pushed_to.unwrap_or(name)).then_some((exchange, comparison));
        }
        Ok(())
    }

    /// The marks that the last [`receive`](Self::receive) took, if it brought no event.
    pub(crate) fn take_marks(&mut self) -> Option<Marks> {
        self.exchange.as_mut()?.1.marks.take()
    }

    /// Adds `files` of `task`, which are stored already, to the next push.
    pub(crate) fn add(&mut self, task: &TaskId, files: &[EventFile]) {
        if let Some((_, comparison)) = &mut self.exchange {
            self.store.add_outgoing(&mut comparison.outgoing, task, files);
            comparison.scope.add(task);
        }
    }

    /// Pushes what the remote lacks, and `new`, which is not stored yet.
    pub(crate) fn send(&mut self, new: &[(&TaskId, &[EventFile])]) -> Result<Sent, TaskError> {
        let Some(outgoing) = self.outgoing(new) else { return Ok(Sent::Kept) };
        let (mut exchange, comparison) = self.exchange.take().expect("there is something outgoing");
        let remote = exchange.remote_name();
        let commit = (!outgoing.is_empty()).then(|| exchange.commit(&outgoing)).transpose()?;
        for (commit, retries) in commit.iter().cycle().zip(0..) {
            let started = Instant::now();
            let sent = exchange.send(commit.clone(), self.patience(remote));
            *self.waited.entry(remote.to_owned()).or_default() += started.elapsed();
            let Err(error) = sent else { break };
            self.forget();
            let listing =
                if matches!(error, GitError::Failed(_)) { self.listing(remote) } else { None };
            match listing.map(|listing| listing.tasks().cloned()) {
                Some(Some(tip)) if tip == *commit => {
                    exchange.note_pushed(tip);
                    break;
                }
                Some(tip) if tip.as_ref() != exchange.tip() => {
                    self.waited.remove(remote);
                    self.count_lost_race();
                    return Ok(Sent::Overtaken);
                }
                Some(_) if retries < RETRIES_IN_PLACE && started.elapsed() < QUICK / 4 => {}
                _ => {
                    self.fail(remote, &error);
                    return Ok(Sent::Kept);
                }
            }
        }
        self.settle(exchange, comparison, &outgoing);
        Ok(Sent::Done)
    }

    /// Pushes what the remote lacks, also after a lost race. The caller holds the clone's lock.
    pub(crate) fn flush(&mut self) -> Result<(), TaskError> {
        loop {
            let is_whole = self.exchange.as_ref().is_some_and(|(_, it)| it.is_whole);
            if self.send(&[])? != Sent::Overtaken {
                return Ok(());
            }
            self.receive(None, is_whole)?;
        }
    }

    /// Stops using the remote of the tasks, after too many.
    fn count_lost_race(&mut self) {
        self.lost_races += 1;
        if self.lost_races >= MAX_ATTEMPTS {
            let cause = Some("other clones kept pushing first".to_owned());
            self.failures.extend(self.task_remote.map(|name| (name.to_owned(), cause)));
        }
    }

    /// The commit that adds `new` to the tasks on `remote`, to be pushed together with a branch.
    pub(crate) fn commit_for(
        &self,
        remote: &str,
        new: &[(&TaskId, &[EventFile])],
    ) -> Result<Option<CommitId>, TaskError> {
        match (&self.exchange, self.outgoing(new)) {
            (Some((exchange, _)), Some(outgoing))
                if exchange.remote_name() == remote && outgoing.purged.is_empty() =>
            {
                Ok(Some(exchange.commit(&outgoing)?))
            }
            _ => Ok(None),
        }
    }

    /// The commit of the remote's tasks, as they were last received.
    pub(crate) fn task_tip(&self) -> Option<&CommitId> {
        self.exchange.as_ref()?.0.tip()
    }

    /// Fails if `remote` has not answered.
    pub(crate) fn require(&self, remote: &str, code: Code) -> Result<(), TaskError> {
        let git = self.store.git()?;
        let names = [remote].into_iter().chain(git.and_then(|git| git.branches.push_url(remote)));
        let cause = match names.filter_map(|name| self.failures.get(name)).next() {
            _ if self.purpose == Purpose::Offline => "this command was told to stay offline",
            Some(cause) => cause.as_deref().unwrap_or("another remote gave no answer"),
            None => return Ok(()),
        };
        let message =
            format!("could not exchange with `{}`: {cause}", secrets::mask_remote(remote));
        let help = "Nothing was lost. Check that `git fetch` and `git push` work without a prompt, as with \
                    `ssh-add` or a credential helper, and try again.";
        Err(Diagnostic::error(code, message).help(help).into())
    }

    /// What to do if events were not sent, and no warning says so.
    pub(crate) fn reminder(&self) -> Option<Hint> {
        let is_unsent = self.shares_tasks() && !self.is_in_step() && self.warning().is_none();
        let sync = Subcommand::Task.with("sync");
        is_unsent.then(|| {
            hint![
                "The remote failed a moment ago, so other clones do not have this yet. ",
                sync,
                " sends it."
            ]
        })
    }

    /// One warning, if the command had to do without a remote.
    pub(crate) fn warning(&self) -> Option<Diagnostic> {
        let (remote, cause) =
            self.failures.iter().find_map(|(name, cause)| Some((name, cause.as_ref()?)))?;
        let message = format!("this was done without `{}`: {cause}", secrets::mask_remote(remote));
        let help = match self.shares_tasks() && !self.is_in_step() {
            true => hint![
                "Other clones learn of it at the next sync. Run ",
                Subcommand::Task.with("sync"),
                " where the remote can be reached, such as outside a sandbox."
            ],
            false => {
                hint!["It went by what this clone last fetched. Run `git fetch` when you can."]
            }
        };
        Some(Diagnostic::warning(Code::Unreachable, message).help(help))
    }

    fn outgoing(&self, new: &[(&TaskId, &[EventFile])]) -> Option<Outgoing> {
        let mut outgoing = self.exchange.as_ref()?.1.outgoing.clone();
        new.iter().for_each(|(task, files)| self.store.add_outgoing(&mut outgoing, task, files));
        Some(outgoing)
    }

    fn settle(&mut self, exchange: Exchange<'a>, mut comparison: Comparison, sent: &Outgoing) {
        self.sent += sent.added.len();
        self.lost_races = 0;
        // The listing has the ref's old commit.
        self.listings.retain(|_, _| sent.is_empty());
        self.store.note_synced(&exchange, &mut comparison);
        comparison.outgoing = Outgoing::default();
        self.exchange = Some((exchange, comparison));
    }

    fn patience(&self, remote: &str) -> Patience {
        match self.purpose {
            Purpose::Asked => Patience::Long,
            _ => Patience::Brief(
                BUDGET.saturating_sub(self.waited.get(remote).copied().unwrap_or_default()),
            ),
        }
    }

    fn attempt<T>(
        &mut self,
        name: &str,
        talk: impl FnOnce(Remote<'_>) -> Result<T, GitError>,
    ) -> Option<T> {
        let repository =
            self.store.repository.as_ref().filter(|_| self.purpose != Purpose::Offline)?;
        if !self.failures.contains_key(name) && self.is_paused(name) {
            let cause = (matches!(self.purpose, Purpose::Urgent(_)))
                .then(|| "it failed a moment ago".to_owned());
            self.failures.insert(name.to_owned(), cause);
        }
        if self.failures.contains_key(name) {
            return None;
        }
        let started = Instant::now();
        let outcome = talk(repository.remote(name, self.patience(name)));
        *self.waited.entry(name.to_owned()).or_default() += started.elapsed();
        match &outcome {
            Ok(_) if !matches!(self.purpose, Purpose::Automatic(_)) => {
                self.store.forget_note(&pause_name(name))
            }
            Ok(_) => {}
            Err(error) => self.fail(name, error),
        }
        outcome.ok()
    }

    fn is_paused(&self, remote: &str) -> bool {
        let Some(Pause { since, was_quick }) = self.store.note(&pause_name(remote)) else {
            return false;
        };
        match self.purpose {
            Purpose::Urgent(_) if was_quick => false,
            Purpose::Automatic(now) | Purpose::Urgent(now) => {
                now.duration_since(since).unwrap_or_else(|ahead| ahead.duration()) < PAUSE
            }
            Purpose::Offline | Purpose::Asked => false,
        }
    }

    fn fail(&mut self, remote: &str, error: &GitError) {
        self.failures.entry(remote.to_owned()).or_insert(Some(error.to_string()));
        let (Purpose::Automatic(since) | Purpose::Urgent(since)) = self.purpose else { return };
        self.store.set_note(
            &pause_name(remote),
            &Pause { since, was_quick: self.waited.get(remote).is_none_or(|it| *it < QUICK) },
        );
        // The command has used up its time, and goes on only with a remote that has answered.
        if matches!(error, GitError::TimedOut) && !self.is_in_step() {
            self.purpose = Purpose::Offline;
        }
    }
}

fn pause_name(remote: &str) -> String {
    format!(".paused-{}", Hash::of(remote.as_bytes()))
}
