//! `taskflow task stats`.

use std::fmt::Display;
use std::time::SystemTime;

use taskflow_project::Error;
use taskflow_project::tasks::{Durations, Stats};

use crate::context::Context;
use crate::render::table;
use crate::ui::Exit;

pub(super) fn run(context: &Context) -> Result<Exit, Error> {
    let stats = context.workspace()?.tasks().stats(SystemTime::now())?;
    context.ui.diagnostics(&stats.warnings);
    context.ui.report(&stats, || text(&stats));
    Ok(Exit::Done)
}

fn text(stats: &Stats) -> String {
    let timed = |flow: &dyn Display, what: &dyn Display, time: &Durations| {
        [
            flow.to_string(),
            what.to_string(),
            time.count.to_string(),
            span(time.median_seconds),
            span(time.max_seconds),
        ]
    };
    let stays = stats.statuses.iter().map(|stay| timed(&stay.flow, &stay.status, &stay.time));
    let waits = stats.gates.iter().map(|wait| timed(&wait.flow, &wait.agent, &wait.time));
    let rounds = stats.review_rounds.iter().map(|review| {
        let [tasks, rounds, most] =
            [review.tasks, review.rounds, review.most].map(|count| count.to_string());
        [review.flow.to_string(), review.agent.to_string(), tasks, rounds, most]
    });
    let weeks =
        stats.finished_by_week.iter().map(|(week, count)| [week.clone(), count.to_string()]);
    let mut tables = vec![
        table(["FLOW", "AT STATUS", "TIMES", "MEDIAN", "LONGEST"], stays),
        table(["FLOW", "AT THE GATE TO", "TIMES", "MEDIAN", "LONGEST"], waits),
        table(["FLOW", "REVIEWER", "TASKS", "ROUNDS", "MOST FOR ONE"], rounds),
        table(["WEEK", "FINISHED"], weeks),
    ];
    tables.retain(|table| table.lines().count() > 1);
    if tables.is_empty() {
        "There are no tasks to measure yet.\n".to_owned()
    } else {
        tables.join("\n")
    }
}

/// The two largest units, as in `2d 3h`.
fn span(seconds: u64) -> String {
    let (minutes, hours, days) = (seconds / 60, seconds / 3600, seconds / 86_400);
    match (days, hours, minutes) {
        (0, 0, 0) => format!("{seconds}s"),
        (0, 0, _) => format!("{minutes}m {}s", seconds % 60),
        (0, _, _) => format!("{hours}h {}m", minutes % 60),
        _ => format!("{days}d {}h", hours % 24),
    }
}
