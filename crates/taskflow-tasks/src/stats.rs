//! Where tasks spend their time, worked out from their histories.

use std::collections::BTreeMap;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::Offset;
use serde::Serialize;
use taskflow_resolve::Routes;
use taskflow_schema::{AgentId, Diagnostic, FlowId, HandoverMode, StatusId};

use crate::error::TaskError;
use crate::event::{EventKind, Payload, Record, Recorded};
use crate::state::History;
use crate::store::Among;
use crate::tasks::Tasks;

/// Figures over all tasks that have not been removed.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stats {
    /// How long tasks have stayed at each status that is not terminal.
    pub statuses: Vec<StatusTime>,
    /// How long they have waited at each gate.
    pub gates: Vec<GateTime>,
    /// How often each reviewer has judged a task.
    pub review_rounds: Vec<ReviewRounds>,
    /// How many tasks reached their terminal status in each ISO week, such as `2026-W07`, in UTC.
    pub finished_by_week: BTreeMap<String, usize>,
    /// The damaged files.
    pub warnings: Vec<Diagnostic>,
}

/// The stays at one status.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StatusTime {
    /// The flow.
    pub flow: FlowId,
    /// The status.
    pub status: StatusId,
    /// How long they took.
    #[serde(flatten)]
    pub time: Durations,
}

/// The waits at one gate: until it was opened, or the task was claimed or moved all the same.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GateTime {
    /// The flow.
    pub flow: FlowId,
    /// The agent behind the gate.
    pub agent: AgentId,
    /// How long they took.
    #[serde(flatten)]
    pub time: Durations,
}

/// Some spans of time. One that has not ended counts up to now.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Durations {
    /// How many there are.
    pub count: usize,
    /// The middle one.
    pub median_seconds: u64,
    /// The longest.
    pub max_seconds: u64,
    /// Their sum.
    pub total_seconds: u64,
}

/// The verdicts of a reviewer, which is any agent that has a choice of statuses to move a task to.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ReviewRounds {
    /// The flow.
    pub flow: FlowId,
    /// The reviewer.
    pub agent: AgentId,
    /// How many tasks it has judged.
    pub tasks: usize,
    /// How many verdicts it has given in all.
    pub rounds: usize,
    /// The most that one task has needed.
    pub most: usize,
}

/// The samples behind [`Stats`], by flow. The key of a status includes its position in the flow,
/// which sorts the statuses.
#[derive(Default)]
struct Samples {
    stays: BTreeMap<(FlowId, usize, StatusId), Vec<u64>>,
    waits: BTreeMap<(FlowId, AgentId), Vec<u64>>,
    rounds: BTreeMap<(FlowId, AgentId), Vec<usize>>,
}

impl Tasks<'_> {
    /// The time in each status and at each gate, the review rounds, and the tasks finished by week.
    pub fn stats(&self, now: SystemTime) -> Result<Stats, TaskError> {
        let now = Timestamp::try_from(now).unwrap_or_default();
        let (mut stats, mut samples) = (Stats::default(), Samples::default());
        stats.warnings =
            self.store().each_task(self.rules, Among::All, &mut |report, history| {
                self.sample(history, now, &mut samples);
                if let Some(time) = self.finished_at(history).filter(|_| !report.task.cancelled) {
                    let week = Offset::UTC.to_datetime(time).date().iso_week_date();
                    *stats
                        .finished_by_week
                        .entry(format!("{}-W{:02}", week.year(), week.week()))
                        .or_default() += 1;
                }
            })?;
        stats.statuses.extend(samples.stays.into_iter().map(|((flow, _, status), seconds)| {
            StatusTime { flow, status, time: Durations::of(seconds) }
        }));
        stats.gates.extend(samples.waits.into_iter().map(|((flow, agent), seconds)| GateTime {
            flow,
            agent,
            time: Durations::of(seconds),
        }));
        stats.review_rounds.extend(samples.rounds.into_iter().map(|((flow, agent), each)| {
            let most = each.iter().copied().max().unwrap_or(0);
            ReviewRounds { flow, agent, tasks: each.len(), rounds: each.iter().sum(), most }
        }));
        Ok(stats)
    }

    fn sample(&self, history: &History, now: Timestamp, samples: &mut Samples) {
        use EventKind::{Cancelled, GateOpened, Started};

        let mut rounds: BTreeMap<_, usize> = BTreeMap::new();
        for (index, event) in
            history.events.iter().enumerate().filter(|(_, event)| event.payload().sets_status())
        {
            let Record { flow, status, payload, .. } = &event.record;
            let Some(routes) = self.rules.registry.routes(flow) else { continue };
            let seconds_until = |ends: &[EventKind]| {
                let mut later = history.events[index + 1..].iter();
                let end = later.find(|later| {
                    later.payload().sets_status()
                        || later.payload().kind().is_some_and(|kind| ends.contains(&kind))
                });
                let seconds =
                    end.map_or(Some(now), time_of)?.as_second() - time_of(event)?.as_second();
                // The clocks of two machines may disagree.
                Some(u64::try_from(seconds).unwrap_or(0))
            };
            let step = if let Payload::Moved(step) = payload { Some(step) } else { None };
            if let Some(step) = step.filter(|step| has_a_choice(routes, &step.agent, &step.from)) {
                *rounds.entry((flow.clone(), step.agent.clone())).or_default() += 1;
            }
            if routes.is_terminal(status) {
                continue;
            }
            let place =
                routes.statuses().position(|known| known.id == *status).unwrap_or(usize::MAX);
            if let Some(seconds) = seconds_until(&[Cancelled]) {
                samples
                    .stays
                    .entry((flow.clone(), place, status.clone()))
                    .or_default()
                    .push(seconds);
            }
            let handovers =
                step.into_iter().flat_map(|step| routes.handovers_on(&step.agent, status));
            for gate in handovers.filter(|next| next.mode == HandoverMode::Gated) {
                if let Some(seconds) = seconds_until(&[GateOpened, Started, Cancelled]) {
                    samples.waits.entry((flow.clone(), gate.to.clone())).or_default().push(seconds);
                }
            }
        }
        rounds
            .into_iter()
            .for_each(|(key, count)| samples.rounds.entry(key).or_default().push(count));
    }

    /// When a finished task reached a terminal status for the last time.
    fn finished_at(&self, history: &History) -> Option<Timestamp> {
        let is_terminal = |Recorded { record, .. }: &&Recorded| {
            self.rules
                .registry
                .routes(&record.flow)
                .is_some_and(|routes| routes.is_terminal(&record.status))
        };
        let changes = history.events.iter().rev().filter(|event| event.payload().sets_status());
        time_of(changes.take_while(is_terminal).last()?)
    }
}

impl Durations {
    /// Summarises `seconds`, which must not be empty.
    fn of(mut seconds: Vec<u64>) -> Self {
        seconds.sort_unstable();
        Self {
            count: seconds.len(),
            median_seconds: seconds[(seconds.len() - 1) / 2],
            max_seconds: seconds[seconds.len() - 1],
            total_seconds: seconds.iter().sum(),
        }
    }
}

fn time_of(event: &Recorded) -> Option<Timestamp> {
    event.record.time.parse().ok()
}

fn has_a_choice(routes: &Routes, agent: &AgentId, from: &StatusId) -> bool {
    let mut statuses = routes.moves_from(agent, from).map(|step| &step.to);
    statuses.next().is_some_and(|first| statuses.any(|other| other != first))
}
