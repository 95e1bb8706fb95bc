//! A tool call, in Claude Code's words.

use std::str::FromStr;

use taskflow_schema::InvalidText;

use crate::shell::{Flaw, patched_files};

/// One use of a tool.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// Claude Code's name of the tool.
    pub tool: String,
    /// What the tool is used on.
    pub subject: Subject,
}

/// What a tool is used on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    /// Nothing that a rule can name.
    None,
    /// A line of shell.
    Command(String),
    /// A file or a folder.
    Path(String),
    /// A glob of the files that are read or listed.
    Glob(String),
    /// An address.
    Url(String),
    /// A subagent or a skill.
    Name(String),
    /// Nothing, and the tool is an MCP server's. Its name is the server's and its own, joined by one
    /// character that may also be part of either.
    ToolOfServer,
    /// Nothing, and the tool is that of an MCP server which is not named.
    ToolOfSomeServer,
    /// Something that could not be read, so that each rule about the tool may concern it.
    Unknown(Flaw),
}

impl Call {
    /// The use of `tool` on `subject`.
    pub fn new(tool: &str, subject: Subject) -> Self {
        Self { tool: tool.to_owned(), subject }
    }

    /// The calls that a patch in Codex's format comes to: one for each file.
    pub fn of_patch(patch: &str) -> impl Iterator<Item = Self> {
        patched_files(patch).map(|(path, is_new)| {
            Self::new(if is_new { "Write" } else { "Edit" }, Subject::Path(path.to_owned()))
        })
    }
}

/// Reads a call that is written like a rule: `Bash(git push -f)`, `Read(.env)`, `mcp__db__drop`.
impl FromStr for Call {
    type Err = InvalidText;

    fn from_str(text: &str) -> Result<Self, InvalidText> {
        let invalid = |expected| InvalidText::new(text, "tool call", expected);
        let shape = "a tool and what it is used on, as in `Bash(git push -f)` or `Read(.env)`";
        let (tool, input) = match text.trim().split_once('(') {
            Some((tool, rest)) => (tool, rest.strip_suffix(')').ok_or_else(|| invalid(shape))?),
            None => (text.trim(), ""),
        };
        let is_name = tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        if !is_name || !(tool.starts_with(char::is_uppercase) || tool.starts_with("mcp__")) {
            return Err(invalid(shape));
        }
        let (input, address) = (input.to_owned(), input.trim_start_matches("domain:").to_owned());
        let subject = match tool {
            _ if input.is_empty() => Subject::None,
            "Bash" => Subject::Command(input),
            "Read" | "Grep" | "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => {
                Subject::Path(input)
            }
            "Glob" => Subject::Glob(input),
            "WebFetch" => Subject::Url(address),
            "Agent" | "Task" | "Skill" => Subject::Name(input),
            _ => return Err(invalid("Claude Code's name of a tool, such as `Bash`, or it alone")),
        };
        Ok(Self::new(tool, subject))
    }
}
