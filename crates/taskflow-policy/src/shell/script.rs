//! What a line of shell does, as far as its text shows.

use std::fmt;

use camino::Utf8PathBuf;

/// The most that Linux passes to a shell as one argument.
pub(super) const MAX_BYTES: usize = 128 << 10;
pub(super) const MAX_BRACKETS: usize = 64;
pub(super) const MAX_SUBSTITUTIONS: usize = 8;

/// Stands in a word for what only running the line would show. No real argument can hold it.
pub(super) const UNKNOWN: char = '\0';

/// Parts a value into words.
pub(super) const BREAK: char = '\u{1}';

/// Marks a word whose `*`, `?` or `[` was quoted, and so is no glob.
pub(super) const QUOTED: char = '\u{2}';

/// Stands for any temporary folder, which lies in no project.
pub(super) const TEMPORARY: &str = "/tmp/_";

/// Why a call could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// The command is over the limit of length.
    TooLong,
    /// The command is over the limit of nesting.
    TooDeep,
    /// The command takes too much work to follow.
    Intricate,
    /// The command is not valid in Bash.
    Syntax,
    /// The harness's input is too large, or is not valid JSON.
    Input,
    /// The tool would look for a file by the end of its path.
    PartOfPath,
}

/// The rest of a sentence about the call.
impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "is over {} KiB long", MAX_BYTES >> 10),
            Self::TooDeep => write!(
                f,
                "nests over {MAX_BRACKETS} brackets, or {MAX_SUBSTITUTIONS} substitutions, shells \
                 or wrappers"
            ),
            Self::Intricate => f.write_str("is too intricate to follow"),
            Self::Syntax => f.write_str("cannot be parsed as Bash"),
            Self::Input => f.write_str("is too large or malformed to read"),
            Self::PartOfPath => f.write_str("gives only the end of a file's path"),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Script {
    /// Each command in each of its forms: with its wrappers and without, and so on.
    pub(crate) commands: Vec<Command>,
    pub(crate) files: Vec<FileUse>,
    /// Each line and each pipeline, [`squeezed`].
    pub(crate) stretches: Vec<String>,
    /// Whether it is only commands of literal words, joined by `;`, `&&`, `||` and `|`.
    pub(crate) is_simple: bool,
    /// Why a part could not be read, and the whole line, [`unquoted`].
    pub(crate) unread: Option<(Flaw, String)>,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub(super) words: Vec<String>,
    /// Its words, joined by spaces, without what is not known.
    pub(crate) text: String,
    /// Its very text, if it is in the line's own list, and nothing stands before it.
    pub(crate) written: Option<String>,
}

#[derive(Debug)]
pub(crate) struct FileUse {
    /// From the folder in which the line starts.
    pub(crate) path: Utf8PathBuf,
    pub(crate) written: String,
    pub(crate) access: Access,
    pub(crate) is_glob: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Shows that it is there, and none of its text.
    Look,
    Read,
    Write,
    /// Takes it away with all that is in it.
    Remove,
}

impl Access {
    /// Whether `Read` rules govern it, and not `Edit` rules.
    pub(crate) fn reads(self) -> bool {
        matches!(self, Self::Look | Self::Read)
    }
}

impl Script {
    pub(super) fn unread(flaw: Flaw, line: &str) -> Self {
        Self { unread: Some((flaw, unquoted(line))), ..Self::default() }
    }
}

impl Command {
    pub(super) fn new(words: Vec<String>, written: Option<String>) -> Self {
        let is_unknown = |word: &String| !word.is_empty() && word.chars().all(|c| c == UNKNOWN);
        let known = words.iter().filter(|word| !is_unknown(word)).map(String::as_str);
        Self {
            text: known.collect::<Vec<_>>().join(" ").replace([UNKNOWN, QUOTED], ""),
            written,
            words,
        }
    }

    /// The command as one would type it, with `…` for what is not known.
    pub(crate) fn plain(&self) -> String {
        let words = self.words.iter().map(|word| {
            let word = word.replace(UNKNOWN, "…").replace(QUOTED, "");
            let is_bare = |c: char| c.is_alphanumeric() || "-_./:=+,@%…".contains(c);
            let is_bare = !word.is_empty() && word.chars().all(is_bare);
            if is_bare { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

/// `text` in lower case, without quotes, backslashes and continued lines.
pub(crate) fn unquoted(text: &str) -> String {
    text.replace("\\\n", "").replace(['"', '\'', '\\'], "").to_lowercase()
}

/// `text` without quotes and blank space.
pub(crate) fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || ['"', '\'', '\\', UNKNOWN, QUOTED].contains(&c), "")
}
