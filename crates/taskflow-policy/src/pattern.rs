//! Patterns of commands and of paths.

/// A pattern of shell commands. `*` stands for any text, and a final ` *` also matches no
/// arguments.
#[derive(Debug, Clone)]
pub struct CommandPattern(String);

impl CommandPattern {
    /// Reads what stands between a rule's parentheses.
    pub fn new(specifier: &str) -> Self {
        let text = specifier.trim().replace(r"\(", "(").replace(r"\)", ")");
        Self(text.strip_suffix(":*").map(|prefix| format!("{prefix} *")).unwrap_or(text))
    }

    /// The pattern, with ` *` for a final `:*`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What a command starts with, and whether any arguments may follow.
    pub fn split(&self) -> (&str, bool) {
        self.0.strip_suffix(" *").map_or((&self.0, false), |start| (start, true))
    }
}

/// Where a path rule starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Base {
    /// In any folder of the project.
    Anywhere,
    /// At the project's root.
    ProjectRoot,
    /// In the home folder.
    Home,
    /// At the file system's root.
    FileSystemRoot,
}

/// A pattern of paths, as in `.gitignore`. A folder that matches includes everything in it.
#[derive(Debug, Clone)]
pub struct PathPattern {
    /// Where it starts.
    pub base: Base,
    /// Without a leading `**/` or a closing `/**`. It may start with `../`.
    pub glob: String,
    /// Whether it was written as a folder's.
    pub is_folder: bool,
}

impl PathPattern {
    /// Reads a rule's path. Gives `None` for an exception (`!`), which only Claude Code applies.
    pub(crate) fn new(specifier: &str) -> Option<Self> {
        let starts = [("//", Base::FileSystemRoot), ("~/", Base::Home), ("/", Base::ProjectRoot)];
        let start = starts.iter().find(|(start, _)| specifier.starts_with(start));
        let glob = match start {
            Some((start, _)) => &specifier[start.len()..],
            None if specifier.starts_with('!') => return None,
            None => specifier.trim_start_matches("./"),
        };
        let folder = glob.strip_suffix("/**").or_else(|| glob.strip_suffix('/'));
        let glob = folder.unwrap_or(glob);
        // Only a single name is looked for at any depth.
        let is_anchored = glob.contains('/') || glob == "..";
        let unwritten = if is_anchored { Base::ProjectRoot } else { Base::Anywhere };
        let (base, glob) = match start.map_or(unwritten, |(_, base)| *base) {
            Base::ProjectRoot if let Some(rest) = glob.strip_prefix("**/") => {
                (Base::Anywhere, rest)
            }
            base => (base, if matches!(glob, "" | ".") { "**" } else { glob }),
        };
        Some(Self { base, glob: glob.to_owned(), is_folder: folder.is_some() })
    }
}
