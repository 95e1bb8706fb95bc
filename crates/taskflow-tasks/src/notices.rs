//! What is new since the last look at the tasks, for a notifier.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use serde::Serialize;
use taskflow_schema::{StatusId, TaskId};
use taskflow_sessions::{Session, State};

use crate::error::TaskError;
use crate::event::{Hash, TaskKey};
use crate::state::{Event, History, Question, TaskReport, Wait};
use crate::store::{Among, AtRest};
use crate::tasks::Tasks;

/// One piece of news.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Notice {
    /// The task. A session may have none.
    pub id: Option<TaskId>,
    /// Its title.
    pub title: Option<String>,
    /// Where it stands now.
    pub status: Option<StatusId>,
    /// What it needs of a person now.
    pub waits_for: Option<Wait>,
    /// What has happened to it.
    #[serde(flatten)]
    pub event: Option<Event>,
    /// The question that it asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// The session that waits for a permission.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Session>,
}

/// What a watcher has been told of.
#[derive(Debug, Default)]
pub struct Seen {
    at_rest: AtRest,
    events: BTreeSet<Hash>,
    /// What each waiting task waits for, and the event that led to that.
    waits: BTreeMap<TaskKey, (Wait, Hash)>,
    questions: BTreeSet<Hash>,
    /// The sessions that wait, each with its last call.
    sessions: BTreeSet<(String, Option<std::time::SystemTime>)>,
}

impl Seen {
    /// Looks again. Gives each new event, oldest first, and each new thing that waits for a person.
    pub fn catch_up(&mut self, tasks: &Tasks<'_>) -> Result<(Vec<Notice>, Vec<Notice>), TaskError> {
        let (mut changes, mut waits) = (Vec::new(), Vec::new());
        let (before, mut at_rest) = (take(&mut self.waits), take(&mut self.at_rest));
        tasks.store().each_task(
            tasks.rules,
            Among::AllBut(&mut at_rest),
            &mut |report, history| {
                for (recorded, event) in history.known().zip(&report.task.history) {
                    if self.events.insert(recorded.id) {
                        changes.push((
                            recorded.time(),
                            Notice { event: Some(event.clone()), ..Notice::of(&report) },
                        ));
                    }
                }
                waits.extend(self.new_waits(&report, history, &before));
            },
        )?;
        self.at_rest = at_rest;
        for report in tasks.sessions().into_iter().filter(|it| it.session.state == State::Waiting) {
            if self.sessions.insert((report.session.id.clone(), report.session.called_tool)) {
                let (id, session) = (report.task, Some(report.session));
                waits.push(Notice {
                    id,
                    session,
                    waits_for: Some(Wait::Permission),
                    ..Notice::default()
                });
            }
        }
        changes.sort_by_key(|(time, _)| *time);
        Ok((changes.into_iter().map(|(_, notice)| notice).collect(), waits))
    }

    fn new_waits(
        &mut self,
        report: &TaskReport,
        history: &History,
        before: &BTreeMap<TaskKey, (Wait, Hash)>,
    ) -> Vec<Notice> {
        let Some(wait) = report.waits_for else { return Vec::new() };
        if wait == Wait::Answer {
            let new = history
                .questions()
                .filter(|(id, it)| it.answer.is_none() && self.questions.insert(*id));
            return new
                .map(|(_, it)| Notice { question: Some(it), ..Notice::of(report) })
                .collect();
        }
        let cause = (wait, history.last_change().id);
        self.waits.insert(history.key.clone(), cause);
        Vec::from_iter((before.get(&history.key) != Some(&cause)).then(|| Notice::of(report)))
    }
}

impl Notice {
    fn of(TaskReport { task, waits_for, .. }: &TaskReport) -> Self {
        Self {
            id: Some(task.id.clone()),
            title: Some(task.title.clone()),
            status: Some(task.status.clone()),
            waits_for: *waits_for,
            ..Self::default()
        }
    }
}
