//! What only a claim's own clone knows of it: its worktree, and whether anyone is still at work.

use std::time::{Duration, SystemTime};

use camino::Utf8Path;
use taskflow_sessions::{Log, SILENCE, Session, State, is_older};

use super::paths::OWN_CLAIMS;
use super::places::Store;
use crate::event::{ActorKind, Hash, Payload, Recorded, Stopping, to_the_second};
use crate::state::{Claim, History};

/// A client that no hook has seen, and that ends sooner than this, is taken not to have begun.
const TO_BEGIN: Duration = Duration::from_secs(60);

impl Store<'_> {
    /// The task's current claim, as seen from this worktree.
    pub(crate) fn claim(&self, history: &History) -> Option<Claim> {
        let event @ Recorded { record, .. } = history.claim()?;
        let Payload::Started(started) = &record.payload else { return None };
        let worktree = self.claimed_worktree(history);
        // Teammates' containers often have their clones at the same path, so the user must match too.
        let is_own_user = || record.user.as_deref().zip(self.user()).is_none_or(|(a, b)| a == b);
        let mut claim = Claim {
            name: started.name.clone().unwrap_or_else(|| "someone".to_owned()),
            worktree: worktree
                .map(ToString::to_string)
                .or(started.worktree.clone())
                .unwrap_or_default(),
            branch: record.branch.clone(),
            since: to_the_second(&record.time),
            here: worktree == Some(self.top()) && is_own_user(),
            abandoned: false,
            is_unheard: false,
            ending: Stopping::default(),
        };
        if self.own_claim(event).is_none() && !(worktree.is_some() && is_own_user()) {
            return Some(claim);
        }
        let sessions = self.sessions_under(history);
        // An answer may come after hours, to a session that has waited for it in silence.
        let news = history.events.iter().filter_map(Recorded::time).max();
        let is_over = |session: &&Session| session.is_over(news.unwrap_or(session.active));
        claim.abandoned = worktree.is_none()
            || self.returning.is_some_and(|name| name.trim() == claim.name)
            || !sessions.is_empty() && sessions.iter().all(is_over);
        claim.is_unheard = !claim.abandoned
            && sessions.is_empty()
            && record.actor == Some(ActorKind::Agent)
            && news.is_some_and(|time| is_older(time, SILENCE));
        if claim.abandoned && !history.has_got_on() {
            let tried = self.was_tried(history, event.time(), &sessions);
            claim.ending = Stopping { tried, idle: !tried };
        }
        Some(claim)
    }

    /// The worktree of this clone that has the task's claim.
    pub(crate) fn claimed_worktree(&self, history: &History) -> Option<&Utf8Path> {
        self.worktree(self.claimed_checkout(history)?)
    }

    /// What stands for the worktree of the task's claim, unless another clone has pushed that.
    /// Containers often have their clones at one path, under one name.
    pub(crate) fn claimed_checkout(&self, history: &History) -> Option<Hash> {
        let event = history.claim()?;
        let is_pushed = matches!(event.payload(), Payload::Started(claim) if claim.pushed);
        event.record.checkout.filter(|_| !is_pushed || self.own_claim(event).is_some())
    }

    /// Notes that the claim in `history` is this clone's, and the `session` that has made it.
    pub(crate) fn note_own_claim(&self, history: &History, session: Option<&str>) {
        let Some(claim) = history.claim() else { return };
        // Not every harness tells its shell the session, but that has just called a tool here.
        let caller = || {
            let mut here = self.sessions().iter().filter(|it| it.worktree == self.top());
            here.find(|it| it.state <= State::Working).map(|it| it.id.as_str())
        };
        let session =
            session.or_else(|| (claim.record.actor == Some(ActorKind::Agent)).then(caller)?);
        self.set_note(&format!("{OWN_CLAIMS}/{}", claim.id), &session);
    }

    /// The sessions of this clone, which are read once.
    pub(crate) fn sessions(&self) -> &[Session] {
        self.sessions.get_or_init(|| Log::of(self.root.path()).read())
    }

    /// The session that made the task's claim, and those that have been in its worktree since.
    pub(crate) fn sessions_under(&self, history: &History) -> Vec<&Session> {
        let Some(claim) = history.claim() else { return Vec::new() };
        let (maker, worktree) = (self.own_claim(claim).flatten(), self.claimed_worktree(history));
        let is_under = |session: &&Session| {
            maker.as_ref() == Some(&session.id)
                || Some(&*session.worktree) == worktree && Some(session.active) >= claim.time()
        };
        self.sessions().iter().filter(is_under).collect()
    }

    fn own_claim(&self, claim: &Recorded) -> Option<Option<String>> {
        self.note(&format!("{OWN_CLAIMS}/{}", claim.id))
    }

    /// Whether a model has got as far as a tool since the claim was `made`.
    fn was_tried(
        &self,
        history: &History,
        made: Option<SystemTime>,
        sessions: &[&Session],
    ) -> bool {
        let has_lasted = || made.is_some_and(|time| is_older(time, TO_BEGIN));
        history.shows_work()
            || sessions.iter().any(|session| session.called_tool >= made)
            || sessions.is_empty() && (has_lasted() || !Log::of(self.root.path()).is_on())
    }
}
