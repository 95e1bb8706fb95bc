//! A user's folders, as the caller has found them in the environment.

use camino::{Utf8Component, Utf8PathBuf};
use taskflow_fs::Root;
use taskflow_schema::{Code, Diagnostic};

use super::user_level::Place;
use crate::InstallError;

/// Where a user's global project lies, and where their harnesses keep user-level files.
///
/// Each `None` means the usual place in the home folder. Every path must be absolute.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct UserFolders {
    /// `HOME`.
    pub home: Utf8PathBuf,
    /// `XDG_CONFIG_HOME`, which holds the global project and OpenCode's files.
    pub config: Option<Utf8PathBuf>,
    /// `CLAUDE_CONFIG_DIR`.
    pub claude: Option<Utf8PathBuf>,
    /// `CODEX_HOME`.
    pub codex: Option<Utf8PathBuf>,
    /// `GEMINI_CLI_HOME`, which Gemini CLI takes for the home folder.
    pub gemini: Option<Utf8PathBuf>,
    /// `COPILOT_HOME`.
    pub copilot: Option<Utf8PathBuf>,
    /// `OPENCODE_CONFIG_DIR`.
    pub opencode: Option<Utf8PathBuf>,
}

impl UserFolders {
    /// Returns the default folders of the user whose home folder is `home`.
    pub fn new(home: impl Into<Utf8PathBuf>) -> Self {
        let home = home.into();
        Self {
            home,
            config: None,
            claude: None,
            codex: None,
            gemini: None,
            copilot: None,
            opencode: None,
        }
    }

    /// The folder of the global project. It may not exist yet.
    pub fn project(&self) -> Result<Utf8PathBuf, Diagnostic> {
        let named = [
            ("HOME", Some(&self.home)),
            ("XDG_CONFIG_HOME", self.config.as_ref()),
            ("CLAUDE_CONFIG_DIR", self.claude.as_ref()),
            ("CODEX_HOME", self.codex.as_ref()),
            ("GEMINI_CLI_HOME", self.gemini.as_ref()),
            ("COPILOT_HOME", self.copilot.as_ref()),
            ("OPENCODE_CONFIG_DIR", self.opencode.as_ref()),
        ];
        for (name, path) in named.into_iter().filter_map(|(name, path)| Some((name, path?))) {
            if path.is_relative() || path.components().any(|part| part == Utf8Component::ParentDir)
            {
                let message = format!("`{name}` is `{path}`, which is not a plain absolute path");
                let help = "Set it to the folder's whole path, without `~` or `..`.";
                return Err(Diagnostic::error(Code::InvalidValue, message).help(help));
            }
        }
        Ok(self.config().join("taskflow"))
    }

    /// The root of the global project, whose folder must exist. It installs into these folders.
    pub fn open(&self) -> Result<Root, InstallError> {
        let project = self.project().map_err(taskflow_schema::Diagnostics::from)?;
        let places = Place::ALL.map(|(place, key)| (key, self.path(place)));
        Ok(Root::open(project)?.global(&self.home, &places)?)
    }

    fn config(&self) -> Utf8PathBuf {
        self.config.clone().unwrap_or_else(|| self.home.join(".config"))
    }

    fn path(&self, place: Place) -> Utf8PathBuf {
        let or_in_home = |moved: &Option<_>, name| moved.clone().unwrap_or(self.home.join(name));
        let geminis_home = self.gemini.as_ref().unwrap_or(&self.home);
        match place {
            Place::Claude => or_in_home(&self.claude, ".claude"),
            Place::ClaudeState => self.claude.as_ref().unwrap_or(&self.home).join(".claude.json"),
            Place::Cursor => self.home.join(".cursor"),
            Place::Codex => or_in_home(&self.codex, ".codex"),
            Place::Gemini => geminis_home.join(".gemini"),
            Place::GeminiSkills => geminis_home.join(".agents/skills"),
            Place::Copilot => or_in_home(&self.copilot, ".copilot"),
            // Once its folder is moved, Copilot no longer looks in the home folder.
            Place::CopilotSkills => match &self.copilot {
                Some(moved) => moved.join("skills"),
                None => self.path(Place::SharedSkills),
            },
            Place::OpenCode => self.opencode.clone().unwrap_or(self.config().join("opencode")),
            Place::SharedSkills => self.home.join(".agents/skills"),
        }
    }
}
