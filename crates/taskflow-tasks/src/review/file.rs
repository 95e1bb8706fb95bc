//! One file of a review.

use serde::{Deserialize, Serialize};
use taskflow_git::{FileVersion, Span};
use taskflow_schema::secrets::Comparison;
use taskflow_schema::{Code, Diagnostic};

use super::listing::{Compared, key_of};
use super::rows::{Row, rows};
use super::text::decode;
use crate::error::TaskError;
use crate::facts::in_git;
use crate::tasks::Tasks;

/// As far as git looks for the zero byte that makes a file binary.
const SNIFFED_BYTES: usize = 8000;

/// Which file of a [`Review`](crate::review::Review) to read.
#[derive(Debug, Clone, Deserialize)]
pub struct FileQuery {
    /// As the review gives it.
    pub compared: Compared,
    /// The file's key.
    pub key: String,
    /// The first and the last line of each run of unchanged lines that is to be shown too.
    pub opened: Vec<[usize; 2]>,
}

/// What has changed in a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum FileContent {
    /// Text, or a link's target, or a submodule's commit.
    Text {
        /// Its diff, with secrets masked.
        rows: Vec<Row>,
    },
    /// No text.
    Binary {
        /// Its size before and after, where it exists.
        bytes: [Option<u64>; 2],
    },
    /// Too large to compare.
    Huge {
        /// Its size before and after, where it exists.
        bytes: [Option<u64>; 2],
    },
}

impl Tasks<'_> {
    /// One file's diff. `hide` is given each line after its secrets are masked, and may hide more.
    pub fn reviewed_file(
        &self,
        FileQuery { compared, key, opened }: &FileQuery,
        hide: &dyn Fn(String) -> String,
    ) -> Result<FileContent, TaskError> {
        let store = self.store_under_lock();
        let span = compared.span(in_git(&store)?.repository)?;
        let (entries, keys) = (span.entries()?, key.split_once('-').unwrap_or_default());
        let old = entries.iter().filter_map(|it| it.old.as_ref()).find(|it| key_of(it) == keys.0);
        let new = entries.iter().filter_map(|it| it.new.as_ref()).find(|it| key_of(it) == keys.1);
        if old.or(new).is_none() {
            let message = "the change has no such file";
            return Err(Diagnostic::error(Code::InvalidValue, message)
                .help("Reload the page.")
                .into());
        }
        let size = |file: Option<&FileVersion>| {
            file.filter(|it| !it.is_submodule()).map(|it| span.size(it)).transpose()
        };
        let bytes = [size(old)?, size(new)?];
        if bytes.iter().any(|size| *size > Some(FileVersion::MAX_COUNTED_BYTES)) {
            return Ok(FileContent::Huge { bytes });
        }
        let contents = [(old, content(&span, old)?), (new, content(&span, new)?)];
        if contents.iter().any(|(_, content)| content.iter().take(SNIFFED_BYTES).any(|it| *it == 0))
        {
            return Ok(FileContent::Binary { bytes });
        }
        let kind_of = self.file_kinds();
        let [old, new] = contents.map(|(file, content)| {
            kind_of(&decode(file.map_or(&[], |file| &file.path))).read(&decode(&content))
        });
        Ok(FileContent::Text { rows: rows(&Comparison::new(old, new), opened, hide) })
    }
}

fn content(span: &Span<'_>, file: Option<&FileVersion>) -> Result<Vec<u8>, TaskError> {
    Ok(match file {
        None => Vec::new(),
        Some(file) if file.is_submodule() => format!("Submodule at commit {}\n", file.id).into(),
        // A link's target is no line that could lack its end.
        Some(file) if file.is_link() => [span.read(file)?, b"\n".into()].concat(),
        Some(file) => span.read(file)?,
    })
}
