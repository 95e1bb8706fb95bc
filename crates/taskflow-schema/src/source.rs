//! The text of a file, and how a byte offset in it becomes a line and column.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Code, Diagnostic, Location, ProjectPath, secrets};

/// How many bytes of a long line are quoted on each side of the caret.
const EXCERPT_REACH: usize = 100;

/// The text of one file. Clones share it.
#[derive(Clone)]
pub struct Source(Arc<Text>);

#[derive(Default)]
struct Text {
    file: String,
    text: String,
    // Only a problem needs these, so a clean run never builds them.
    line_starts: OnceLock<Vec<usize>>,
    chars_before_chunk: OnceLock<Vec<usize>>,
    secrets: OnceLock<Vec<Range<usize>>>,
    offsets: OnceLock<HashMap<String, Offsets>>,
}

/// Where a value, and the key before it, start in a file.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Offsets {
    pub(crate) key: usize,
    pub(crate) value: usize,
}

impl Source {
    /// The text of `file`, which is the name that messages give.
    pub fn new(file: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Text { file: file.into(), text: text.into(), ..Text::default() }))
    }

    /// Decodes UTF-8, or UTF-16 with a byte order mark, and drops the mark.
    pub fn decode(file: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(file, text);
        let fault =
            if malformed { source.text().find('\u{fffd}') } else { source.text().find('\0') };
        let Some(offset) = fault else { return Ok(source) };
        let message = "the file is not UTF-8 text, nor UTF-16 with a byte order mark";
        let error = Diagnostic::error(Code::BadEncoding, message).help("Save it as UTF-8.");
        Err(error.at(source.position(offset)))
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
    pub fn text_with_lf(&self) -> String {
        with_lf(self.text()).into_owned()
    }

    /// The offsets of everything in the file, by pointer, as `find` works them out the first time.
    pub(crate) fn offsets(
        &self,
        find: fn(&Self) -> HashMap<String, Offsets>,
    ) -> &HashMap<String, Offsets> {
        self.0.offsets.get_or_init(|| find(self))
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

        let spans = self.0.secrets.get_or_init(|| {
            secrets::merged(text, secrets::FileKind::of(self.file()).spans(text).into_iter())
        });
        let shown = |range| secrets::with_masks(text, range, spans).replace(char::is_control, " ");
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
pub fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.file()).finish()
    }
}

/// A file that has been read into memory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    /// Its path from the project's root, or from the folder of the skill that holds it.
    pub path: ProjectPath,
    /// Its content.
    pub bytes: Arc<[u8]>,
    /// Whether it can be run.
    pub executable: bool,
}

impl SourceFile {
    /// A file that is not executable.
    pub fn new(path: ProjectPath, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path, bytes: bytes.into(), executable: false }
    }
}
