//! Where a definition came from, and how a key in it becomes a place in its file.

use crate::source::Offsets;
use crate::{Location, Source, syntax};

/// Where a definition came from. The default is a definition that was built in code.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    source: Option<Source>,
    index: Option<usize>,
}

impl Source {
    /// The whole file, as the origin of what is read from it.
    pub fn origin(&self) -> Origin {
        Origin { source: Some(self.clone()), index: None }
    }
}

impl Origin {
    /// The file.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    /// The file's name.
    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(Source::file)
    }

    /// The place of the value at `pointer` (such as `modules/2`), or of its nearest parent.
    pub fn locate(&self, pointer: &str) -> Option<Location> {
        self.source.as_ref().map(|source| source.location(self.offsets(source, pointer).value))
    }

    /// The place of the key at `pointer`.
    pub fn locate_key(&self, pointer: &str) -> Option<Location> {
        self.source.as_ref().map(|source| source.location(self.offsets(source, pointer).key))
    }

    /// The place of `text` in the value at `pointer`, or else of that value.
    pub(crate) fn locate_text(&self, pointer: &str, text: &str) -> Option<Location> {
        let source = self.source.as_ref()?;
        let start = self.offsets(source, pointer).value;
        let inside = source.text().get(start..).and_then(|rest| rest.find(text));
        Some(source.location(start + inside.unwrap_or(0)))
    }

    /// The place of the credential `token` in the value at `pointer`. A password may also be an
    /// ordinary word of an earlier line, so only where it is a credential counts.
    pub(crate) fn locate_token(&self, pointer: &str, token: &str) -> Option<Location> {
        let source = self.source.as_ref()?;
        let start = self.offsets(source, pointer).value;
        let rest = source.text().get(start..).unwrap_or_default();
        let found = crate::secrets::credentials(rest);
        let found = found.min_by_key(|span| (rest[span.clone()] != *token, span.start));
        Some(source.location(start + found.map_or(0, |span| span.start)))
    }

    /// The place in the file of the byte at `offset` in `text`. `text` is the value at `pointer`,
    /// or the last part of that value.
    pub fn locate_within(&self, pointer: &str, text: &str, offset: usize) -> Option<Location> {
        let source = self.source.as_ref()?;
        let whole = Source::new(source.file(), source.text_with_lf());
        // A Markdown file holds `text` unchanged. JSON and YAML may have escaped or indented it.
        match whole.text().rfind(text).filter(|_| text.contains('\n')) {
            Some(start) => Some(whole.location(start + offset)),
            None => {
                let piece = text.get(offset..)?.split(['\n', '"', '\\']).next()?;
                self.locate_text(pointer, piece)
            }
        }
    }

    /// The definition's file, and its index if the file holds a list of definitions.
    pub fn stored(&self) -> Option<(&Source, Option<usize>)> {
        Some((self.source.as_ref()?, self.index))
    }

    /// The definition's text: the whole file, or in a list the part up to the next definition.
    pub fn own_text(&self) -> &str {
        let Some(source) = &self.source else { return "" };
        let Some(index) = self.index else { return source.text() };
        let start =
            |index: usize| Some(source.offsets(syntax::offsets).get(&format!("/{index}"))?.value);
        &source.text()[start(index).unwrap_or(0)..start(index + 1).unwrap_or(source.text().len())]
    }

    pub(crate) fn element(&self, index: usize) -> Self {
        Self { source: self.source.clone(), index: Some(index) }
    }

    fn offsets(&self, source: &Source, pointer: &str) -> Offsets {
        let offsets = source.offsets(syntax::offsets);
        let full = match self.index {
            Some(index) => format!("/{index}/{pointer}"),
            None => format!("/{pointer}"),
        };
        let mut pointers =
            std::iter::successors(Some(full.as_str()), |at| at.rsplit_once('/').map(|(up, _)| up));
        pointers.find_map(|at| offsets.get(at)).copied().unwrap_or_default()
    }
}
