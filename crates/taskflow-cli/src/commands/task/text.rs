//! One task, as text for people and models.

use taskflow_project::install::unified_diff;
use taskflow_project::schema::{HandoverMode, quoted_list};
use taskflow_project::tasks::{
    ActorKind, Comment, DocumentChange, Event, EventKind, NextAgent, Task, TaskReport, Wait,
};

use crate::render::{BOLD, DIM, clipped, coloured_diff, paint, plain};

/// How much of a title or other one-line fact is printed. `--json` has all of it.
const MAX_FACT_CHARS: usize = 500;

pub(super) fn heading(TaskReport { task, .. }: &TaskReport) -> String {
    paint(BOLD, format_args!("{}: {}", task.id, clipped(&task.title, MAX_FACT_CHARS)))
}

/// The heading, and a line for each thing that is known of the task.
pub(super) fn facts(report @ TaskReport { task, .. }: &TaskReport) -> String {
    fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
        items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
    }
    let results = task.evidence.iter().map(|result| {
        format!(
            "{} {} at {}{}",
            result.check,
            verdict(result.passed),
            result.time,
            staleness(result.stale)
        )
    });
    let reading = format!(" (read one with `taskflow task doc {} NAME`)", task.id);
    let facts = [
        ("flow", task.flow.to_string()),
        ("status", format!("{}{}", task.status, if task.cancelled { " (cancelled)" } else { "" })),
        ("priority", task.priority.to_string()),
        ("owner", task.owner.clone().unwrap_or_default()),
        ("claimed", listed(task.claim.iter().map(|claim| format!("by {claim}")))),
        (
            "branch",
            listed(&task.branch)
                + &task.commit.as_ref().map(|it| format!(" at {it:.10}")).unwrap_or_default(),
        ),
        ("worktree", listed(&report.worktree)),
        ("landed", listed(task.landed.iter().map(|commit| format!("as {commit:.10}")))),
        ("labels", listed(&task.labels)),
        ("after", listed(&task.after)),
        ("parent", listed(&task.parent)),
        (
            "parts",
            listed(
                report
                    .subtasks
                    .iter()
                    .map(|it| format!("{}{}", it.id, if it.done { " (done)" } else { "" })),
            ),
        ),
        (
            "blocked",
            listed(&report.blockers)
                + if report.blocked { " (not finished or landed yet)" } else { "" },
        ),
        ("links", listed(&task.links)),
        ("docs", listed(&task.docs) + if task.docs.is_empty() { "" } else { &reading }),
        ("checks", listed(results)),
        ("folder", format!("{}/", report.folder)),
    ];
    let facts = facts.iter().filter(|(_, value)| !value.is_empty());
    let lines = facts
        .map(|(name, value)| format!("{name:>8}: {}\n", plain(clipped(value, MAX_FACT_CHARS))));
    format!("{}\n{}", heading(report), lines.collect::<String>())
}

/// The line that says where the task is worked on, unless that goes without saying.
pub(super) fn place(report: &TaskReport) -> String {
    match (&report.task.branch, &report.worktree) {
        (Some(branch), Some(top)) => {
            plain(format_args!("It is on the branch {branch}, in {top}\n"))
        }
        (None, Some(top)) if report.task.claim.as_ref().is_some_and(|claim| !claim.here) => {
            plain(format_args!("It is worked on in {top}\n"))
        }
        _ => String::new(),
    }
}

/// The facts, the history, the `changes` since an approval, and the next steps.
pub(super) fn whole(report: &TaskReport, changes: &[DocumentChange]) -> String {
    let history = report.task.history.iter().map(|event| {
        let note =
            event.note.as_ref().map(|note| format!(" ({})", indented(note))).unwrap_or_default();
        let agent = (event.actor == Some(ActorKind::Agent)).then(|| "(agent)".to_owned());
        let place =
            [event.user.clone(), agent, event.branch.as_ref().map(|branch| format!("on {branch}"))];
        let place =
            clipped(&place.into_iter().flatten().collect::<Vec<_>>().join(" "), MAX_FACT_CHARS);
        let place = if place.is_empty() { place } else { paint(DIM, format_args!("  [{place}]")) };
        plain(format_args!("  {}  {}{note}", clipped(&event.time, MAX_FACT_CHARS), describe(event)))
            + &place
            + "\n"
    });
    let (history, changes) = (history.collect::<String>(), changes_since_approval(changes));
    format!(
        "{}\n{history}\n{}{changes}{}",
        facts(report),
        comments(&report.task),
        next_steps(report)
    )
}

fn comments(task: &Task) -> String {
    let lines =
        task.comments.iter().map(|comment @ Comment { number, path, text, note, .. }| {
            let answer =
                note.as_ref().map_or("open".to_owned(), |it| format!("answered: {}", indented(it)));
            let place = clipped(path, MAX_FACT_CHARS) + &comment.line_text();
            plain(format_args!(
                "Comment {number} on {place}\n      {}\n    {answer}\n\n",
                indented(text)
            ))
        });
    lines.collect()
}

/// A note of several lines must not pass for further events, or for taskflow's own words.
fn indented(note: &str) -> String {
    note.lines().collect::<Vec<_>>().join("\n      ")
}

pub(super) fn describe(event: &Event) -> String {
    let agent = event.agent.as_ref().map_or("a person", |agent| agent.as_str());
    let [from, to] = [&event.from, &event.to]
        .map(|status| status.as_ref().map_or("?", |status| status.as_str()));
    let name = clipped(event.name.as_deref().unwrap_or("someone"), MAX_FACT_CHARS);
    let commit = event.change.as_deref().unwrap_or_default();
    match event.kind {
        EventKind::Created => format!("created at {to}"),
        EventKind::Moved | EventKind::Set => {
            let flow = event.flow.as_ref().map(|flow| format!(" in the flow {flow}"));
            let gate = if event.unapproved { ", through a gate that nobody approved" } else { "" };
            format!("{from} -> {to}{}, by {agent}{gate}", flow.unwrap_or_default())
        }
        EventKind::GateOpened if event.covers.is_empty() => format!("gate opened for {agent}"),
        EventKind::GateOpened => {
            format!("gate opened for {agent}, covering {}", quoted_list(&event.covers, "and"))
        }
        EventKind::Rejected if event.landing => {
            format!("{from} -> {to}, sent back by a failed landing")
        }
        EventKind::Branched => format!("given the branch {name}"),
        EventKind::Approved => format!("commit {commit:.10} approved"),
        EventKind::Proposed => format!("commit {commit:.10} pushed, to be merged on the host"),
        EventKind::Landed if event.noticed => format!("commit {commit:.10} found in {name}"),
        EventKind::Landed => format!("commit {commit:.10} landed in {name}"),
        EventKind::Purged => format!("document {name} purged"),
        EventKind::Rejected if event.agent.is_none() => {
            format!("{from} -> {to}, sent back by a person")
        }
        EventKind::Rejected => format!("{from} -> {to}, sent back to {agent} by a person"),
        EventKind::Started => format!("claimed by {name}"),
        EventKind::Stopped if event.tried => {
            "claim given back after a try without a move".to_owned()
        }
        EventKind::Stopped => "claim given back".to_owned(),
        EventKind::Answered if event.actor == Some(ActorKind::Agent) => {
            "answered, as relayed by an agent".to_owned()
        }
        EventKind::Commented => format!("comment on {name}"),
        EventKind::Resolved => "comment answered".to_owned(),
        EventKind::Documented => format!("document {name} stored"),
        EventKind::Checked => {
            let is_true = |fact| fact == Some(true);
            format!(
                "check {name} {}{}",
                verdict(is_true(event.passed)),
                staleness(is_true(event.stale))
            )
        }
        other => other.to_string(),
    }
}

fn verdict(passed: bool) -> &'static str {
    if passed { "passed" } else { "failed" }
}

fn staleness(is_stale: bool) -> &'static str {
    if is_stale { " (stale: it no longer counts)" } else { "" }
}

/// How each of a task's documents differs from the version that a person approved.
pub(crate) fn changes_since_approval(changes: &[DocumentChange]) -> String {
    let diffs = changes.iter().map(|DocumentChange { name, approved, present, .. }| {
        let labels = [format!("{name}, as approved"), format!("{name}, now")];
        coloured_diff(&unified_diff(approved, present, [&labels[0], &labels[1]])) + "\n"
    });
    diffs.collect()
}

/// What the caller is to do first, and then what comes next for the task.
pub(super) fn next_steps(report: &TaskReport) -> String {
    hints(report) + &whose_turn(report)
}

pub(super) fn hints(report: &TaskReport) -> String {
    report.hints.iter().map(|hint| plain(hint) + "\n").collect()
}

/// The open question of a task, and how to answer it.
fn question(Task { id, questions, .. }: &Task) -> String {
    let Some(open) = questions.iter().find(|it| it.answer.is_none()) else { return String::new() };
    let options: String =
        open.options.iter().map(|it| format!("      - {}\n", indented(it))).collect();
    plain(format_args!(
        "It waits for a person to answer:\n      {}\n{options}Stop until they have. They run `taskflow task answer {id} TEXT`.\n",
        indented(&open.text)
    ))
}

fn whose_turn(report: &TaskReport) -> String {
    let id = &report.task.id;
    let lead = match report.next[..] {
        _ if report.task.cancelled => {
            return format!("A person can take it up again with `taskflow task reopen {}`.\n", report.task.id);
        }
        _ if report.waits_for == Some(Wait::Answer) => return question(&report.task),
        _ if report.waits_for == Some(Wait::Advice) => {
            return format!("{} tries have ended without a move. It is offered again after `taskflow task answer {id} ADVICE`.\n", report.tries);
        }
        _ if report.waits_for == Some(Wait::Claim) => {
            return format!("Nothing has been heard of its agent for an hour. If that has stopped, a person runs `taskflow task stop {id} --force`.\n");
        }
        _ if report.waits_for == Some(Wait::Branch) => {
            return "It can go on once a person has repaired its branch in this clone.\n".to_owned();
        }
        _ if report.awaits_host => {
            return format!("It waits for a person to merge its branch on the host. `taskflow land {id}` then records that.\n");
        }
        [] if report.terminal && report.can_land => {
            return format!("It is ready for `taskflow land {id}`.\n");
        }
        [] if report.terminal && report.awaits_approval => {
            return format!("The task is finished. A person can land its branch with `taskflow approve {id} --land`, or send it back with `taskflow reject {id} --note WHY`.\n");
        }
        [] if report.terminal => return "The task is finished.\n".to_owned(),
        [] => return "No agent can move the task from here. A person can, with `taskflow task set`.\n".to_owned(),
        _ if report.terminal => "The task may end here. If there is more to do:",
        _ if report.blocked => "It waits for other tasks. After those:",
        [_] => "Next:",
        _ => "Next, one of:",
    };
    let steps =
        report.next.iter().map(|NextAgent { agent, mode, when, awaits_gate, command, .. }| {
            let how = match mode {
                _ if *awaits_gate => " (gated: stop, and wait for a person's go-ahead)",
                Some(HandoverMode::Gated) => " (its gate is open)",
                Some(HandoverMode::Auto) => " (auto: invoke it now)",
                _ => "",
            };
            let when = when.as_ref().map(|reason| format!(", when {reason}")).unwrap_or_default();
            plain(format_args!("  {}{when}{how}\n", command.as_deref().unwrap_or(agent.as_str())))
        });
    let landing = match (report.awaits_approval, report.can_land) {
        (true, _) => format!(
            "Before it can land, a person must read `taskflow task diff {id}`, and run `taskflow approve {id}`.\n"
        ),
        (_, true) => format!("It is ready for `taskflow land {id}`.\n"),
        _ if !report.terminal && report.next.iter().any(|next| next.awaits_gate) => format!(
            "To say yes, a person types that command, or runs `taskflow approve {id}`. To say no, they run `taskflow reject {id} --note WHY`.\n"
        ),
        _ => String::new(),
    };
    let (sent_back, steps) =
        (rejection(&report.task).unwrap_or_default(), steps.collect::<String>());
    format!("{sent_back}{lead}\n{steps}{landing}")
}

/// The note with which a person has sent the task back, for as long as that is the last word.
fn rejection(task: &Task) -> Option<String> {
    let last_change = task.history.iter().rfind(|event| event.to.is_some())?;
    let note = last_change.note.as_ref().filter(|_| last_change.kind == EventKind::Rejected)?;
    let who = if last_change.landing {
        "Its landing sent it back"
    } else {
        "A person sent it back, and said"
    };
    Some(plain(format_args!("{who}:\n      {}\n", indented(note))))
}
