//! Files that belong to the user, in which taskflow owns some entries and no other byte.

mod json;
mod markdown;
mod skip_marks;
mod slot;
mod syntax;
mod toml;

use std::collections::BTreeSet;

use taskflow_schema::{Code, Diagnostic, ProjectPath, Source};
use taskflow_syntax::JsonEditor;
use taskflow_syntax::toml_tables::Tables;

use self::markdown::{Blocks, IN_IGNORE_FILE, IN_MARKDOWN};
use self::syntax::Syntax;
pub(crate) use json::{VERSION_KEY, version_unneeded};
pub(crate) use markdown::{block_value, bytes_outside_blocks, has_marker};
pub(crate) use skip_marks::{mark_as_skipped, without_marks};
pub(crate) use slot::{Format, Shape, Slot};
pub(crate) use syntax::{Edit, Entry, LenientSyntax};
pub(crate) use taskflow_syntax::KeyPath;
const BOM: &str = "\u{feff}";

/// A shared file, parsed so that printing it gives back every byte.
pub(crate) struct Document {
    bom: &'static str,
    syntax: Box<dyn Syntax>,
}

impl Document {
    pub(crate) fn parse(
        path: &ProjectPath,
        bytes: &[u8],
        format: Format,
    ) -> Result<Self, Diagnostic> {
        let text = std::str::from_utf8(bytes).map_err(|error| {
            let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
            let message = format!("`{path}` is not UTF-8, which its harness needs");
            Diagnostic::error(Code::BadEncoding, message)
                .at(Source::new(path.as_str(), &*valid).position(valid.len()))
                .help("Save it as UTF-8.")
        })?;
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        let source = Source::new(path.as_str(), &text[bom.len()..]);
        let syntax: Box<dyn Syntax> = match format {
            Format::Json => Box::new(JsonEditor::parse(&source)?),
            Format::Toml => Box::new(Tables::parse(&source)?),
            Format::Markdown => Box::new(Blocks::parse(&source, &IN_MARKDOWN)?),
            Format::Ignore => Box::new(Blocks::parse(&source, &IN_IGNORE_FILE)?),
        };
        Ok(Self { bom, syntax })
    }

    pub(crate) fn entries(&self, shape: Shape, at: &KeyPath) -> Result<Vec<Entry>, Diagnostic> {
        self.syntax.entries(shape, at)
    }

    /// The file's text after `edits`. See [`Syntax::edited`].
    pub(crate) fn edited(
        self,
        edits: &[(Slot, Edit)],
        made: &mut BTreeSet<KeyPath>,
    ) -> Result<String, Diagnostic> {
        Ok(self.bom.to_owned() + &self.syntax.edited(edits, made)?)
    }

    /// The first kind of `refused` syntax that the file has, and how to get rid of it.
    pub(crate) fn refused_among(
        &self,
        refused: &[LenientSyntax],
    ) -> Option<(&'static str, &'static str)> {
        let mut lenient_syntax = self.syntax.lenient_syntax();
        lenient_syntax.extend((!self.bom.is_empty()).then_some(LenientSyntax::ByteOrderMark));
        Some(match lenient_syntax.into_iter().find(|syntax| refused.contains(syntax))? {
            LenientSyntax::Comment => ("a comment", "Remove the comments."),
            LenientSyntax::TrailingComma => {
                ("a trailing comma", "Remove each comma that stands before `}` or `]`.")
            }
            LenientSyntax::ByteOrderMark => ("a byte order mark", "Save it as UTF-8 without one."),
        })
    }
}
