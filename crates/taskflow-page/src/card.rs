//! A task in the inbox, with all that a decision on it rests on.

use serde::Serialize;
use taskflow_project::Workspace;
use taskflow_project::install::unified_diff;
use taskflow_project::tasks::{CheckResult, Event, EventKind, Question, TaskReport, Wait};
use taskflow_schema::{Code, DocName, Status};

use crate::summary::{Summary, last_move};

/// How many of a task's newest events a card has.
const MOST_EVENTS: usize = 5;

/// A longer note is cut. The task's history has all of it.
const MOST_NOTE_CHARS: usize = 400;

/// Why a task is in the inbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Need {
    Decision,
    /// A decision again, since what was approved has changed.
    StaleApproval,
    Answer,
    Advice,
    /// A merge on the host.
    Merge,
    /// Its agent has gone, or gives no sign.
    Abandoned,
    FailedLanding,
    /// Something else, which its warnings explain.
    Stuck,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Card<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    need: Need,
    shown_status: Option<&'a Status>,
    commit: Option<&'a str>,
    covers: &'a [DocName],
    docs: &'a [DocName],
    evidence: &'a [CheckResult],
    question: Option<&'a Question>,
    /// The event that gave it its status.
    last_move: Option<Event>,
    /// Its newest events, oldest first.
    recent: Vec<Event>,
    /// How each document differs from the version that a person approved.
    changed_docs: Vec<DocumentDiff>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct DocumentDiff {
    name: DocName,
    diff: String,
}

impl Need {
    pub(crate) fn of(report: &TaskReport) -> Option<Self> {
        let claim = report.task.claim.as_ref();
        let is_stale = report.warnings.iter().any(|warning| warning.code == Code::StaleApproval);
        Some(match report.waits_for {
            Some(Wait::Decision) if is_stale => Self::StaleApproval,
            Some(Wait::Decision) => Self::Decision,
            Some(Wait::Answer) => Self::Answer,
            Some(Wait::Advice) => Self::Advice,
            Some(Wait::Merge) => Self::Merge,
            Some(Wait::Claim) => Self::Abandoned,
            Some(_) => Self::Stuck,
            None if !report.is_open() => return None,
            None if claim.is_some_and(|claim| claim.abandoned) => Self::Abandoned,
            None if claim.is_none() && last_move(report)?.landing => Self::FailedLanding,
            None => return None,
        })
    }
}

impl<'a> Card<'a> {
    pub(crate) fn of(report: &'a TaskReport, need: Need, workspace: &'a Workspace) -> Self {
        let (task, history) = (&report.task, &report.task.history);
        let routes = workspace.registry().routes(&task.flow);
        let changes = (need == Need::StaleApproval)
            .then(|| workspace.tasks().changed_since_approval(task.id.as_str()).ok());
        let changes = changes.flatten().into_iter().flatten();
        Self {
            summary: Summary::of(report),
            need,
            shown_status: routes.and_then(|routes| routes.status(task.status.as_str())),
            commit: task.commit.as_deref(),
            covers: &report.covers,
            docs: &task.docs,
            evidence: &task.evidence,
            question: task.questions.iter().find(|question| question.answer.is_none()),
            last_move: last_move(report).map(clipped),
            recent: history[history.len().saturating_sub(MOST_EVENTS)..]
                .iter()
                .map(clipped)
                .collect(),
            changed_docs: changes
                .map(|it| DocumentDiff {
                    diff: unified_diff(&it.approved, &it.present, ["approved", "now"]),
                    name: it.name,
                })
                .collect(),
        }
    }
}

/// Whether a person has said yes, and somebody is yet to act on that. taskflow starts no agent.
pub(crate) fn is_ready(report: &TaskReport) -> bool {
    let is_yes = |event: &Event| matches!(event.kind, EventKind::GateOpened | EventKind::Approved);
    let decisive = report.task.history.iter().rfind(|event| event.to.is_some() || is_yes(event));
    (report.is_open() || report.can_land)
        && !(report.waiting || report.blocked || report.task.claim.is_some())
        && decisive.is_some_and(is_yes)
}

fn clipped(event: &Event) -> Event {
    let mut event = event.clone();
    if let Some(note) = &mut event.note {
        // A token that is cut no longer has the shape by which it is masked.
        *note = taskflow_schema::secrets::mask(note);
        let end = note.char_indices().nth(MOST_NOTE_CHARS).map(|(end, _)| end);
        end.inspect(|end| note.replace_range(end.., "…"));
    }
    event
}
