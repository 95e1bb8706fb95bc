//! Paths that cannot leave the project by their spelling.

use camino::Utf8Path;

use crate::InvalidText;
use crate::checked::checked_string;

checked_string! {
    /// A relative path with `/` between its segments, none of which is `.`, `..` or `.git`.
    ProjectPath,
    what: "path",
    rule: "a relative path inside the project, with `/` between names and no `.`, `..` or `.git`",
    check: |text: &str| !has_drive(text) && text.split('/').all(is_segment),
    pattern: r"^[^/\\]+(/[^/\\]+)*$",
    unless: r"^[A-Za-z]:|(^|/)(\.[gG][iI][tT])?[. ]*(/|$)",
}

impl ProjectPath {
    /// A path that is written in the source code.
    ///
    /// # Panics
    /// If `text` is not a valid path. Parse any text that comes from outside.
    pub fn literal(text: &'static str) -> Self {
        text.parse().expect("a path literal is valid")
    }

    /// The path of `child` below this one.
    pub fn join(&self, child: impl AsRef<str>) -> Result<Self, InvalidText> {
        let joined = [self.as_str(), "/", child.as_ref()].concat();
        // Only the new segment needs a look, which counts where thousands of files are read.
        if is_segment(child.as_ref()) { Ok(Self(joined.into())) } else { joined.parse() }
    }

    /// The folder that holds this path, unless that is the project itself.
    pub fn parent(&self) -> Option<Self> {
        self.0.rsplit_once('/').map(|(parent, _)| Self(parent.into()))
    }

    /// The folders above this path, innermost first.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.0.rmatch_indices('/').map(|(end, _)| &self.0[..end])
    }

    /// The last segment.
    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// What follows `folder`, if this path lies below it.
    pub fn below(&self, folder: impl AsRef<str>) -> Option<Self> {
        Some(Self(self.0.strip_prefix(folder.as_ref())?.strip_prefix('/')?.into()))
    }

    /// The path for camino's methods.
    pub fn as_path(&self) -> &Utf8Path {
        Utf8Path::new(self.as_str())
    }
}

pub(crate) fn is_segment(text: &str) -> bool {
    // Windows ignores trailing dots and spaces, and knows `.git` by a short name too.
    let seen = text.trim_end_matches(['.', ' ']);
    !seen.is_empty()
        && text.len() <= 255
        && !seen.eq_ignore_ascii_case(".git")
        && !seen.eq_ignore_ascii_case("git~1")
        && !text.contains(|c: char| c.is_control() || c == '/' || c == '\\')
}

fn has_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}
