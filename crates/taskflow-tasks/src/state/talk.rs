//! The questions that a task has for people, and the comments on its lines.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::history::History;
use crate::event::{ActorKind, Hash, Payload, Recorded, Reply, to_the_second};

/// A question for a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Question {
    /// What was asked.
    pub text: String,
    /// The answers that were suggested. Any other will do too.
    pub options: Vec<String>,
    /// When it was asked, in RFC 3339 and UTC.
    pub time: String,
    /// The answer, once there is one.
    pub answer: Option<String>,
    /// Whether an agent recorded the answer, as what a person told it.
    pub relayed: bool,
}

/// A remark on a line of a task's code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Comment {
    /// Its number in the task, from 1.
    pub number: u32,
    /// The file, from the top of the repository.
    pub path: String,
    /// The line, from 1.
    pub line: u32,
    /// The commit that has that line, unless it was not committed.
    pub commit: Option<String>,
    /// Whether the task removes the line, so that `commit` and `line` are the base's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// The remark.
    pub text: String,
    /// Whether a person or an agent made it.
    pub actor: ActorKind,
    /// When, in RFC 3339 and UTC.
    pub time: String,
    /// Whether it has been answered.
    pub resolved: bool,
    /// That answer.
    pub note: Option<String>,
}

impl Comment {
    /// What follows its path where its place is named, as in `:12`.
    pub fn line_text(&self) -> String {
        format!(":{}{}", self.line, if self.removed { " (a removed line)" } else { "" })
    }
}

impl History {
    /// Each question, oldest first, with its event's hash.
    pub(crate) fn questions(&self) -> impl Iterator<Item = (Hash, Question)> {
        self.events.iter().filter_map(|Recorded { id, record }| {
            let Payload::Asked(asking) = &record.payload else { return None };
            let reply = self.reply_to(*id).map(|event| &event.record);
            let question = Question {
                text: record.note.clone().unwrap_or_default(),
                options: asking.options.clone(),
                time: to_the_second(&record.time),
                answer: reply.map(|it| it.note.clone().unwrap_or_default()),
                relayed: reply.is_some_and(|it| it.actor != Some(ActorKind::Person)),
            };
            Some((*id, question))
        })
    }

    /// The oldest question that has no answer.
    pub(crate) fn open_question(&self) -> Option<(Hash, Question)> {
        self.questions().find(|(_, question)| question.answer.is_none())
    }

    /// Each comment, oldest first, with its event's hash.
    pub(crate) fn comments(&self) -> Vec<(Hash, Comment)> {
        let made = self.events.iter().filter_map(|event| match event.payload() {
            Payload::Commented(comment) => Some((event, &**comment)),
            _ => None,
        });
        let mut last = made.clone().map(|(_, comment)| comment.number).max().unwrap_or(0);
        let mut used = BTreeSet::new();
        let comments = made.map(|(Recorded { id, record }, comment)| {
            let is_own_number = used.insert(comment.number);
            last = last.saturating_add((!is_own_number).into());
            let reply = self.reply_to(*id);
            let comment = Comment {
                number: if is_own_number { comment.number } else { last },
                path: comment.path.clone(),
                line: comment.line,
                removed: comment.removed,
                commit: comment.on.as_ref().map(ToString::to_string),
                text: record.note.clone().unwrap_or_default(),
                actor: record.actor.unwrap_or(ActorKind::Person),
                time: to_the_second(&record.time),
                resolved: reply.is_some(),
                note: reply.and_then(|event| event.record.note.clone()),
            };
            (*id, comment)
        });
        comments.collect()
    }

    /// The last reply to the event `id`. A person's own words outrank an agent's.
    fn reply_to(&self, id: Hash) -> Option<&Recorded> {
        let replies = self.events.iter().filter(|event| {
            matches!(event.payload(), Payload::Answered(Reply { to }) | Payload::Resolved(Reply { to }) if *to == Some(id))
        });
        replies.max_by_key(|event| event.record.actor == Some(ActorKind::Person))
    }
}
