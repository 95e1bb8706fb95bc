//! A scratch project that stands for personal or global definitions.

use taskflow_project::fs::Root;
use taskflow_project::install::UserFolders;
use taskflow_project::schema::Level;

use crate::scratch::{IGNORE, MANIFEST, MARKDOWN, SETTINGS, Scratch, TOML};

pub(crate) const LEVELS: [Level; 3] = [Level::Team, Level::Personal, Level::Global];

pub(crate) const EXCLUDE: &str = ".git/info/exclude";

const GLOBAL_PROJECT: &str = ".config/taskflow/";

/// A team's file or folder, and the one that takes its place. A global scratch is a home folder.
fn counterparts(level: Level) -> &'static [(&'static str, &'static str)] {
    match level {
        Level::Team => &[],
        Level::Personal => &[
            (".taskflow/local", ".taskflow/local"),
            (".taskflow", ".taskflow/personal"),
            (SETTINGS, ".claude/settings.local.json"),
        ],
        Level::Global => &[
            (MANIFEST, ".config/taskflow/.taskflow/managed.global.json"),
            (".taskflow", ".config/taskflow/.taskflow"),
            (".claude/hooks", ".config/taskflow/.claude/hooks"),
            (".mcp.json", ".claude.json"),
            (MARKDOWN, ".codex/AGENTS.md"),
        ],
    }
}

impl Scratch {
    /// Definitions at `level` that are all to be installed for `harnesses`.
    pub(crate) fn at(level: Level, harnesses: &[&str]) -> Self {
        let scratch = Self::empty_at(level);
        scratch.configure(harnesses, &["module:*", "agent:*"]);
        if level == Level::Personal {
            scratch.run_git("init --template=");
            scratch.write(".taskflow/.gitignore", "*\n");
            // Personal entries go only into those files of the user's that git ignores.
            scratch.write(
                EXCLUDE,
                format!("/.mcp.json\r\n/.cursor/\n/{IGNORE}\n/{TOML}\n/{MARKDOWN}"),
            );
        }
        scratch
    }

    pub(crate) fn open(&self) -> Root {
        match self.level {
            Level::Team => Root::open(self.root()).unwrap(),
            Level::Personal => Root::open(self.root()).unwrap().personal(),
            Level::Global => UserFolders::new(self.root()).open().unwrap(),
        }
    }

    /// Where this level has what a team has at `path`.
    pub(crate) fn real_name(&self, path: &str) -> String {
        renamed(path, counterparts(self.level).iter().copied())
    }

    /// What taskflow's messages call the counterpart of `path`.
    pub(crate) fn shown_name(&self, path: &str) -> String {
        self.real_name(path).trim_start_matches(GLOBAL_PROJECT).to_owned()
    }

    /// The reverse of `real_name`, for all but the folders that the level itself needs.
    pub(crate) fn team_name(&self, path: &str) -> Option<String> {
        let is_needed = match self.level {
            Level::Team => false,
            Level::Personal => path.split('/').next() == Some(".git"),
            Level::Global => GLOBAL_PROJECT.starts_with(&format!("{path}/")),
        };
        let moves = counterparts(self.level).iter().map(|(teams, own)| (*own, *teams));
        (!is_needed).then(|| renamed(path, moves))
    }
}

fn renamed<'a>(path: &str, mut moves: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let moved = moves.find_map(|(from, to)| {
        let rest = path.strip_prefix(from)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| format!("{to}{rest}"))
    });
    moved.unwrap_or_else(|| path.to_owned())
}
