//! The instruction files of a folder, such as `AGENTS.md`, and which harnesses read each of them.

use std::collections::HashSet;

use taskflow_fs::Reader;
use taskflow_schema::{Harness, HarnessSet, ProjectPath};

use crate::harness::dialect::text::imports;
use crate::paths::{AGENTS_FILE, AGENTS_OVERRIDE, CLAUDE_MD, GEMINI_MD, NESTED_CLAUDE_MD};
use crate::shared::bytes_outside_blocks;

/// How far Claude Code follows an instructions file's `@` imports.
const IMPORT_HOPS: usize = 4;

/// The instructions files of one folder.
#[derive(Debug, Clone, Copy)]
pub(crate) struct InstructionFiles {
    pub(crate) has_agents_override: bool,
    pub(crate) has_claude_md: bool,
    /// Whether a link makes `CLAUDE.md` and `AGENTS.md` one file.
    pub(crate) claude_md_is_agents_md: bool,
    /// The size of `AGENTS.md` without taskflow's blocks.
    pub(crate) own_agents_md_bytes: usize,
    agents_md_readers: HarnessSet,
    gemini_md_readers: HarnessSet,
}

/// The instruction files of an empty project.
impl Default for InstructionFiles {
    fn default() -> Self {
        Self {
            has_agents_override: false,
            has_claude_md: false,
            claude_md_is_agents_md: false,
            own_agents_md_bytes: 0,
            agents_md_readers: HarnessSet::BOTH | Harness::Copilot.into(),
            gemini_md_readers: Harness::Copilot.into(),
        }
    }
}

impl InstructionFiles {
    /// Reads the files in `folder`, or else at the project's root. An unreadable file counts as
    /// absent.
    pub(crate) fn read(reader: &Reader<'_>, folder: Option<&ProjectPath>) -> Self {
        let files = Files { reader, folder };
        let (agents_md, gemini_md) = (files.real(AGENTS_FILE), files.real(GEMINI_MD));
        let claude_md = files.real(CLAUDE_MD);
        let loaded = [
            (Harness::Claude, files.loaded_by_claude()),
            (Harness::Cursor, [&agents_md, &claude_md].into_iter().flatten().cloned().collect()),
            (Harness::Copilot, [&agents_md, &gemini_md].into_iter().flatten().cloned().collect()),
        ];
        let readers = |file: &Option<ProjectPath>| {
            let reads = |paths: &HashSet<_>| file.as_ref().is_some_and(|file| paths.contains(file));
            loaded.iter().filter(|(_, paths)| reads(paths)).map(|(harness, _)| *harness).collect()
        };
        let own_text = agents_md.as_ref().and_then(|path| files.text(path));
        Self {
            has_agents_override: files.existing(AGENTS_OVERRIDE).is_some(),
            has_claude_md: files.existing(CLAUDE_MD).is_some(),
            claude_md_is_agents_md: claude_md.is_some() && claude_md == agents_md,
            own_agents_md_bytes: own_text.map_or(0, |text| bytes_outside_blocks(&text)),
            agents_md_readers: readers(&agents_md),
            gemini_md_readers: readers(&gemini_md),
        }
    }

    /// Returns the harnesses that support a rule's globs, but also load the whole file called
    /// `name`. A rule in that file loses its globs in these harnesses.
    pub(crate) fn readers_with_globs(self, name: &str) -> HarnessSet {
        if name == AGENTS_FILE { self.agents_md_readers } else { self.gemini_md_readers }
    }
}

struct Files<'a> {
    reader: &'a Reader<'a>,
    folder: Option<&'a ProjectPath>,
}

impl Files<'_> {
    /// Where `relative` leads from the folder, whether or not a file is there.
    fn real(&self, relative: &str) -> Option<ProjectPath> {
        self.reader.real(&self.path(relative)?).ok()
    }

    fn existing(&self, relative: &str) -> Option<ProjectPath> {
        let found = self.reader.resolve(&self.path(relative)?).ok()?;
        found.exists().then(|| found.path().clone())
    }

    fn path(&self, relative: &str) -> Option<ProjectPath> {
        let mut names: Vec<_> = self.folder.iter().flat_map(|path| path.as_path()).collect();
        for name in relative.split('/') {
            match name {
                "" => return None,
                "." => {}
                ".." => _ = names.pop()?,
                name => names.push(name),
            }
        }
        names.join("/").parse().ok()
    }

    fn text(&self, path: &ProjectPath) -> Option<String> {
        let file = self.reader.read(path).ok()??;
        Some(String::from_utf8_lossy(file.bytes()).trim_start_matches('\u{feff}').to_owned())
    }

    /// Returns the files that Claude Code loads: each `CLAUDE.md` in this folder and above, or each
    /// `AGENTS.md` if there is none, and all that they import.
    fn loaded_by_claude(&self) -> HashSet<ProjectPath> {
        let folders: Vec<_> = with_those_above(self.folder).map(Some).chain([None]).collect();
        let levels = || folders.iter().map(|folder| Files { folder: folder.as_ref(), ..*self });
        let own = [CLAUDE_MD, NESTED_CLAUDE_MD];
        let mut found: Vec<_> =
            levels().flat_map(|level| own.map(|name| level.existing(name))).flatten().collect();
        if found.is_empty() {
            found.extend(levels().filter_map(|level| level.real(AGENTS_FILE)));
        }
        // A link that leads nowhere yet may lead to a file that the install makes.
        found.extend(own.iter().filter_map(|name| self.real(name)));

        let mut loaded: HashSet<_> = found.iter().cloned().collect();
        for _ in 0..IMPORT_HOPS {
            found = found.iter().flat_map(|file| self.imported_by(file)).collect();
            found.retain(|file| loaded.insert(file.clone()));
        }
        loaded
    }

    fn imported_by(&self, file: &ProjectPath) -> Vec<ProjectPath> {
        let (text, folder) = (self.text(file).unwrap_or_default(), file.parent());
        let beside = Files { folder: folder.as_ref(), ..*self };
        let paths = imports(&text).filter_map(|(_, word)| word[1..].split('#').next());
        paths.filter_map(|path| beside.real(path)).collect()
    }
}

/// `folder`, and each folder between it and the project's root.
pub(crate) fn with_those_above(folder: Option<&ProjectPath>) -> impl Iterator<Item = ProjectPath> {
    std::iter::successors(folder.cloned(), ProjectPath::parent)
}
