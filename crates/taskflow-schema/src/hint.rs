//! Advice on what to do next. The commands that it suggests are data, so that a shell can aim them
//! at the definitions that it works on, and a program can offer to run them.

use std::fmt;
use std::ops::{Deref, Range};

use serde::{Serialize, Serializer};

use crate::Level;

/// Builds a [`Hint`] from texts and commands, in order.
///
/// ```
/// use taskflow_schema::{Level, Subcommand, hint};
///
/// let mut hint = hint!["Run ", Subcommand::Install.with("--force"), " to overwrite it."];
/// hint.aim_at(Level::Personal);
/// assert_eq!(&*hint, "Run `taskflow --personal install --force` to overwrite it.");
/// ```
#[macro_export]
macro_rules! hint {
    ($($piece:expr),+ $(,)?) => {
        $crate::Hint::default()$(.then($piece))+
    };
}

/// One or more sentences of advice. It reads, prints and serialises as its text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Hint {
    text: String,
    /// Each command, with the place where `text` spells it.
    commands: Vec<(Range<usize>, Suggestion)>,
}

/// A `taskflow` command that a hint suggests.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Suggestion {
    /// Its first word.
    pub subcommand: Subcommand,
    /// The rest, as a shell reads it. A word in capitals is for the reader to fill in.
    pub arguments: String,
    /// Whose definitions it is for. `None` means those of the run that gave the hint.
    pub level: Option<Level>,
}

macro_rules! subcommands {
    ($($variant:ident = $name:literal,)*) => {
        /// A command of the `taskflow` program.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Subcommand {
            $(#[doc = concat!("`taskflow ", $name, "`")] $variant,)*
        }

        impl Subcommand {
            /// The word that is typed for it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

subcommands! {
    Advance = "advance",
    Approve = "approve",
    Check = "check",
    Compose = "compose",
    Doctor = "doctor",
    Edit = "edit",
    Eject = "eject",
    Explain = "explain",
    Export = "export",
    Factor = "factor",
    Gate = "gate",
    Graph = "graph",
    Import = "import",
    Init = "init",
    Install = "install",
    Land = "land",
    List = "list",
    New = "new",
    Pack = "pack",
    Reject = "reject",
    Remove = "remove",
    Rename = "rename",
    Show = "show",
    Task = "task",
    Ui = "ui",
    Uninstall = "uninstall",
    Verify = "verify",
    View = "view",
}

impl Subcommand {
    /// The command with these arguments.
    pub fn with(self, arguments: impl Into<String>) -> Suggestion {
        Suggestion { subcommand: self, arguments: arguments.into(), level: None }
    }

    /// Whether a run at `level` means this command to have that level's flag too.
    fn follows(self, level: Level) -> bool {
        use Subcommand::{
            Check, Edit, Eject, Factor, Init, Install, List, New, Pack, Remove, Rename, Show,
            Uninstall,
        };
        match self {
            Install | Uninstall | New | List | Show | Check | Edit | Rename | Remove | Factor => {
                true
            }
            Init | Eject | Pack => level == Level::Global,
            _ => false,
        }
    }
}

impl Suggestion {
    /// The same command, always for the definitions of `level`.
    #[must_use]
    pub fn at(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }
}

impl Hint {
    /// This hint, and then `more`. A command goes between backticks.
    #[must_use]
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        let (more, start) = (more.into(), self.text.len());
        self.text += &more.text;
        let moved = |(at, command): (Range<usize>, _)| (start + at.start..start + at.end, command);
        self.commands.extend(more.commands.into_iter().map(moved));
        self
    }

    /// `command` without backticks, for a line of its own.
    pub fn bare(command: Suggestion) -> Self {
        let text = command.to_string();
        Self { commands: vec![(0..text.len(), command)], text }
    }

    /// The commands that it suggests, in order.
    pub fn commands(&self) -> impl Iterator<Item = &Suggestion> {
        self.commands.iter().map(|(_, command)| command)
    }

    /// Makes its commands work on the definitions of `level`, where they name no level themselves.
    pub fn aim_at(&mut self, level: Level) {
        let (Self { text, commands }, mut done) = (std::mem::take(self), 0);
        for (at, mut command) in commands {
            command.level = command.level.or(command.subcommand.follows(level).then_some(level));
            *self = std::mem::take(self).then(&text[done..at.start]).then(Self::bare(command));
            done = at.end;
        }
        self.text += &text[done..];
    }
}

impl From<String> for Hint {
    fn from(text: String) -> Self {
        Self { text, commands: Vec::new() }
    }
}

impl From<&str> for Hint {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Hint {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Suggestion> for Hint {
    fn from(command: Suggestion) -> Self {
        hint!["`", Self::bare(command), "`"]
    }
}

impl From<Subcommand> for Hint {
    fn from(subcommand: Subcommand) -> Self {
        subcommand.with("").into()
    }
}

impl Deref for Hint {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Hint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = match self.level {
            Some(Level::Personal) => " --personal",
            Some(Level::Global) => " --global",
            Some(Level::Team) | None => "",
        };
        let gap = if self.arguments.is_empty() { "" } else { " " };
        write!(f, "taskflow{flag} {}{gap}{}", self.subcommand.as_str(), self.arguments)
    }
}

#[cfg(test)]
mod tests {
    use super::Subcommand::{Init, Install, Task};
    use super::*;

    #[test]
    fn only_suggested_commands_that_take_the_flag_are_aimed() {
        let pinned = Install.with("").at(Level::Team);
        let hint =
            hint![Init, " ", Install, " ", Task.with("list"), " ", pinned, " `taskflow list`"];
        for (level, init, install) in [
            (Level::Team, "", ""),
            (Level::Personal, "", " --personal"),
            (Level::Global, " --global", " --global"),
        ] {
            let mut aimed = hint.clone();
            aimed.aim_at(level);
            let rest = "`taskflow task list` `taskflow install` `taskflow list`";
            assert_eq!(
                &*aimed,
                format!("`taskflow{init} init` `taskflow{install} install` {rest}")
            );
            assert_eq!(aimed.commands().count(), 4);
        }
    }
}
