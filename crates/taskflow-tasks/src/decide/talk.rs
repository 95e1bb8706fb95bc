//! Questions and comments, and the moves that they hold back.

use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, Hint, hint};

use super::case::{Case, required};
use super::decision::{Decision, NewEvent};
use crate::command::Actor;
use crate::error::TaskError;
use crate::event::{ActorKind, Asking, Commenting, Payload, Reply};
use crate::state::{Comment, MAX_TRIES, Standing};

const MAX_OPTIONS: usize = 20;

pub(super) fn ask(task: Case<'_>, text: &str, options: &[&str]) -> Result<Decision, TaskError> {
    let text = required("a question needs some text", "Say what you need to know.", text)?;
    if task.history.is_cancelled() {
        task.standing()?;
    }
    if options.len() > MAX_OPTIONS {
        let message = format!("a question can have at most {MAX_OPTIONS} options");
        return Err(Diagnostic::error(Code::Limit, message).help("Keep the likely ones.").into());
    }
    let options = options
        .iter()
        .map(|it| required("an option is empty", "Leave it out.", it).map(String::from));
    let options = options.collect::<Result<_, _>>()?;
    // A caller whose wait was cut short asks again.
    if task.history.questions().any(|(_, it)| it.answer.is_none() && it.text == text) {
        return Ok(Decision::default());
    }
    Ok(NewEvent::new(Payload::Asked(Asking { options }), Some(text)).into())
}

/// Answers the oldest open question, or lets a task go on that has used up its tries. A person may
/// also correct what an agent has relayed.
pub(super) fn answer(task: Case<'_>, text: &str) -> Result<Decision, TaskError> {
    let text = required("an answer needs some text", "Say what the agent is to do.", text)?;
    let Case { id, history, facts, .. } = task;
    let left = facts.claim.as_ref().filter(|claim| claim.abandoned && claim.ending.tried);
    let is_out_of_tries = history.tries() + u32::from(left.is_some()) >= MAX_TRIES;
    let relayed =
        || history.questions().last().filter(|(_, it)| it.relayed && facts.actor == Actor::Person);
    let to = history.open_question().or_else(|| relayed().filter(|_| !is_out_of_tries));
    if to.is_none() && !is_out_of_tries {
        let help = hint![
            "To tell its next agent something, run ",
            Task.with(format!("note {id} TEXT")),
            "."
        ];
        return Err(TaskError::declined(
            Code::NoQuestion,
            format!("task `{id}` has no open question"),
            help,
        ));
    }
    let mut decision = Decision::default();
    decision.events.extend(left.map(|claim| NewEvent::new(Payload::Stopped(claim.ending), None)));
    let reply = Reply { to: to.map(|(question, _)| question) };
    decision.events.push(NewEvent::new(Payload::Answered(reply), Some(text)));
    Ok(decision)
}

pub(super) fn comment(task: Case<'_>, text: &str) -> Result<Decision, TaskError> {
    let text = required("a comment needs some text", "Say what is wrong with the line.", text)?;
    let line = task.facts.line.clone().expect("a comment's line is among the facts");
    let last = task.history.comments().iter().map(|(_, it)| it.number).max().unwrap_or(0);
    let comment = Commenting { number: last.saturating_add(1), ..line };
    Ok(NewEvent::new(Payload::Commented(comment.into()), Some(text)).into())
}

pub(super) fn resolve(task: Case<'_>, number: u32, note: &str) -> Result<Decision, TaskError> {
    let note = required("a comment needs an answer", "Say what you changed, or why not.", note)?;
    let (id, comments) = (task.id, task.history.comments());
    let Some((comment, _)) = comments.iter().find(|(_, it)| it.number == number) else {
        let help = hint!["Run ", Task.with(format!("show {id}")), " to see its comments."];
        let message = format!("task `{id}` has no comment {number}");
        return Err(Diagnostic::error(Code::UnknownComment, message).help(help).into());
    };
    Ok(NewEvent::new(Payload::Resolved(Reply { to: Some(*comment) }), Some(note)).into())
}

/// Refuses to move a task that waits for an answer.
pub(super) fn require_answered(Case { id, history, .. }: Case<'_>) -> Result<(), TaskError> {
    if history.open_question().is_none() {
        return Ok(());
    }
    let help = hint![
        "Stop. A person answers with ",
        Task.with(format!("answer {id} TEXT")),
        ". If they have told you in the chat, record their words with that command."
    ];
    Err(TaskError::declined(
        Code::OpenQuestion,
        format!("task `{id}` waits for an answer to its question"),
        help,
    ))
}

/// What a person must know of a task that lands with comments of theirs unanswered.
pub(super) fn open_comments_warning(Case { id, history, .. }: Case<'_>) -> Option<Diagnostic> {
    history.comments().iter().find(|(_, it)| !it.resolved && it.actor == ActorKind::Person)?;
    let message = format!("task `{id}` has comments of a person's that are not answered");
    let help = hint![
        "Read them with ",
        Task.with(format!("show {id}")),
        ", and open a task for what is left."
    ];
    Some(Diagnostic::warning(Code::OpenComment, message).help(help))
}

/// Refuses to move a task on that was sent back, while a person's comment is open.
pub(super) fn require_resolved(task: Case<'_>, standing: &Standing<'_>) -> Result<(), TaskError> {
    let Case { id, history, .. } = task;
    let is_sent_back = matches!(history.last_change().payload(), Payload::Rejected(_))
        || standing.routes.statuses().any(|it| it.reject_to.as_ref() == Some(standing.status));
    let mut open: Vec<_> = history.comments().into_iter().map(|(_, comment)| comment).collect();
    open.retain(|comment| is_sent_back && !comment.resolved && comment.actor == ActorKind::Person);
    if open.is_empty() {
        return Ok(());
    }
    let places = open.iter().map(|Comment { number, path, line, .. }| {
        format!("{number} on `{}:{line}`", path.escape_debug())
    });
    let message = format!(
        "task `{id}` has comments of a person's that are not answered: {}",
        places.collect::<Vec<_>>().join(", ")
    );
    let lead =
        hint!["Read them with ", Task.with(format!("show {id}")), ", deal with each, and run:"];
    let help = open.iter().fold(lead, |help, Comment { number, .. }| {
        hint![
            help,
            "\n       ",
            Hint::bare(Task.with(format!("resolve {id} {number} --note TEXT")))
        ]
    });
    Err(TaskError::declined(Code::OpenComment, message, help))
}
