//! What the judge answers.

use std::fmt;

use crate::rule::Effect;
use crate::shell::Flaw;

/// The rule that decides on a call, and why it does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    /// What the rule does.
    pub effect: Effect,
    /// The rule's place among those that were given.
    pub index: usize,
    /// What in the call the rule is about.
    pub cause: Cause,
    /// Whether a harness's own rules can see that too.
    pub spelling: Spelling,
}

/// What in a call a rule is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    /// The call as a whole.
    Itself,
    /// A command that the line runs, in its plain spelling.
    Command(String),
    /// A path, as the call has it.
    File(String),
    /// Perhaps nothing, but the call could not be read.
    Unread(Flaw),
}

/// How closely a call follows the text of a rule, from the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    /// Only the judge sees the match.
    Disguised,
    /// The command is spelled as in the rule, in a line that also has a redirection, a variable or
    /// the like.
    Literal,
    /// It is spelled as in the rule, and a shell has nothing else to do.
    Plain,
}

/// The start of a sentence about the call, which is empty for [`Cause::Itself`].
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, text) = match self {
            Self::Itself => return Ok(()),
            Self::Unread(flaw) => {
                return write!(f, "The rule may concern this call, which {flaw}.");
            }
            Self::Command(command) => ("runs", command),
            Self::File(path) => ("reaches such a file through", path),
        };
        let shown = text.char_indices().nth(200).map_or(text.as_str(), |(end, _)| &text[..end]);
        write!(f, "The call {verb} `{shown}{}`.", if shown == text { "" } else { "…" })
    }
}
