//! The text that a definition came from, and how a key in it becomes a line and column.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

use crate::syntax::{self, Offsets};
use crate::value::Fields;
use crate::{Diagnostic, Diagnostics, Location, Value, secrets};

/// How many bytes of a long line are quoted on each side of the caret.
const EXCERPT_REACH: usize = 100;

/// The text of one file. Clones share it.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    file: String,
    text: String,
    // Only a problem needs these, so a clean run never builds them.
    line_starts: OnceLock<Vec<usize>>,
    chars_before_chunk: OnceLock<Vec<usize>>,
    secrets: OnceLock<Vec<Range<usize>>>,
    offsets: OnceLock<HashMap<String, Offsets>>,
}

impl Source {
    /// The text of `file`, which is the name that messages give.
    pub fn new(file: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Text {
            file: file.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            chars_before_chunk: OnceLock::new(),
            secrets: OnceLock::new(),
            offsets: OnceLock::new(),
        }))
    }

    /// Decodes UTF-8, or UTF-16 with a byte order mark, and drops the mark.
    pub fn decode(file: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(file, text);
        let fault =
            if malformed { source.text().find('\u{fffd}') } else { source.text().find('\0') };
        match fault {
            None => Ok(source),
            Some(offset) => {
                let message = "the file is not UTF-8 text, nor UTF-16 with a byte order mark";
                Err(Diagnostic::error("bad-encoding", message)
                    .at(source.position(offset))
                    .help("Save it as UTF-8."))
            }
        }
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text with CRLF read as LF.
    #[doc(hidden)]
    pub fn text_with_lf(&self) -> String {
        with_lf(self.text())
    }

    /// Parses the text as JSON, with comments and trailing commas.
    pub fn json(&self) -> Result<Value, Diagnostic> {
        syntax::json::parse(self, syntax::json::Dialect::Authored)
    }

    /// Like [`json`](Self::json), for a file that a program writes or git merges line by line: the
    /// last of two equal keys wins, and a comma may be missing.
    #[doc(hidden)]
    pub fn merged_json(&self) -> Result<Value, Diagnostic> {
        syntax::json::parse(self, syntax::json::Dialect::Merged)
    }

    /// The whole file, as the origin of what is read from it.
    pub fn origin(&self) -> Origin {
        Origin { source: Some(self.clone()), index: None }
    }

    /// The place of a byte offset, without quoting its line.
    pub fn position(&self, offset: usize) -> Location {
        let offset = self.text().floor_char_boundary(offset);
        let (line, start) = self.line_at(offset);
        let column = self.chars_before(offset) - self.chars_before(start) + 1;
        Location { file: self.file().to_owned(), line, column, excerpt: None }
    }

    /// The place of a byte offset, with its line quoted and secrets masked.
    pub fn location(&self, offset: usize) -> Location {
        let text = self.text();
        let offset = text.floor_char_boundary(offset);
        let near = text.floor_char_boundary(offset.saturating_sub(EXCERPT_REACH));
        let start = near.max(self.line_at(offset).1);
        let far = text.floor_char_boundary(offset + EXCERPT_REACH);
        let end = text[offset..far].find(['\r', '\n']).map_or(far, |length| offset + length);

        let spans = self.0.secrets.get_or_init(|| secrets::spans(text));
        let shown = |range| secrets::masked(text, range, spans).replace(char::is_control, " ");
        let excerpt = (shown(start..end), shown(start..offset).chars().count());
        Location { excerpt: Some(excerpt), ..self.position(offset) }
    }

    /// Counts from the nearest chunk, since one long line may have thousands of problems.
    fn chars_before(&self, offset: usize) -> usize {
        const CHUNK: usize = 1024;
        let text = self.text();
        let start = |chunk| text.floor_char_boundary(chunk * CHUNK);
        let counts = self.0.chars_before_chunk.get_or_init(|| {
            let totals = (0..text.len() / CHUNK).scan(0, |total, chunk| {
                *total += text[start(chunk)..start(chunk + 1)].chars().count();
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        counts[offset / CHUNK] + text[start(offset / CHUNK)..offset].chars().count()
    }

    /// The number of the line that holds `offset`, and the offset of its start.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.0.line_starts.get_or_init(|| {
            let later = self.text().match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(later).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        (line, starts[line - 1])
    }
}

/// `text` with CRLF read as LF. Looking for one character is far quicker than looking for two.
pub(crate) fn with_lf(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text.to_owned() }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.file()).finish()
    }
}

/// Where a definition came from. The default is a definition that was built in code.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    source: Option<Source>,
    index: Option<usize>,
}

impl Origin {
    /// The file's name.
    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(Source::file)
    }

    /// The place of the value at `pointer` (such as `modules/2`), or of its nearest parent.
    pub fn locate(&self, pointer: &str) -> Option<Location> {
        self.find(pointer, |offsets| offsets.value)
    }

    /// The place of the key at `pointer`.
    pub fn locate_key(&self, pointer: &str) -> Option<Location> {
        self.find(pointer, |offsets| offsets.key)
    }

    /// Reads `value`, which was parsed from this origin, and reports every key that does not fit.
    pub fn read<T: DeserializeOwned>(&self, value: &Value) -> Result<T, Diagnostics> {
        let mut fields = Fields::new(value, self);
        let read = fields.read();
        Diagnostics::check(fields.into_problems())?;
        Ok(read.expect("a failed read reports an error"))
    }

    /// Like [`read`](Self::read), but first refuses a `version` of the format above `newest`.
    #[doc(hidden)]
    pub fn read_versioned<T: DeserializeOwned>(
        &self,
        value: &Value,
        newest: u32,
    ) -> Result<T, Diagnostics> {
        let known = i128::from(newest);
        let error = match value.get("version") {
            Some(&Value::Integer(version)) if version > known => {
                let message = format!(
                    "the file has format version {version}, and this taskflow reads up to {known}"
                );
                Diagnostic::error("newer-format", message).help("Upgrade taskflow.")
            }
            Some(&Value::Integer(version)) if version < 1 => {
                Diagnostic::error("invalid-value", format!("there is no format version {version}"))
                    .help(format!("Write `\"version\": {known}`."))
            }
            _ => return self.read(value),
        };
        Err(error.at(self.locate("version")).into())
    }

    /// The place of `text` in the value at `pointer`, or else of that value.
    pub(crate) fn locate_text(&self, pointer: &str, text: &str) -> Option<Location> {
        let source = self.source.as_ref()?;
        let start = self.offset(source, pointer, |offsets| offsets.value);
        let inside = source.text().get(start..).and_then(|rest| rest.find(text));
        Some(source.location(start + inside.unwrap_or(0)))
    }

    pub(crate) fn element(&self, index: usize) -> Self {
        Self { source: self.source.clone(), index: Some(index) }
    }

    fn find(&self, pointer: &str, pick: fn(&Offsets) -> usize) -> Option<Location> {
        let source = self.source.as_ref()?;
        Some(source.location(self.offset(source, pointer, pick)))
    }

    fn offset(&self, source: &Source, pointer: &str, pick: fn(&Offsets) -> usize) -> usize {
        let offsets = source.0.offsets.get_or_init(|| syntax::offsets(source));
        let full = match self.index {
            Some(index) => format!("/{index}/{pointer}"),
            None => format!("/{pointer}"),
        };
        let mut pointers =
            std::iter::successors(Some(full.as_str()), |at| at.rsplit_once('/').map(|(up, _)| up));
        pointers.find_map(|at| offsets.get(at)).map_or(0, pick)
    }
}
