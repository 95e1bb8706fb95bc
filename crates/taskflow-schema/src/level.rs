//! Whose definitions a command works on, and where each keeps its own files.

/// Where a project keeps its config.
pub const CONFIG_PATH: &str = ".taskflow/config.json";

/// One of the three sets of definitions that a person works with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Level {
    /// A project's own, which are committed.
    #[default]
    Team,
    /// One person's, in one checkout of a project.
    Personal,
    /// One person's, for all their projects.
    Global,
}

impl Level {
    /// The folder of its config and definitions.
    pub const fn folder(self) -> &'static str {
        match self {
            Self::Team | Self::Global => ".taskflow",
            Self::Personal => ".taskflow/personal",
        }
    }

    /// Its config.
    pub const fn config(self) -> &'static str {
        match self {
            Self::Team | Self::Global => CONFIG_PATH,
            Self::Personal => ".taskflow/personal/config.json",
        }
    }

    /// Its manifest. The global one has a name of its own, so that a run which takes that folder
    /// for an ordinary project cannot lose the record of what is in the user's home.
    pub const fn manifest(self) -> &'static str {
        match self {
            Self::Team => ".taskflow/managed.json",
            Self::Personal => ".taskflow/personal/managed.json",
            Self::Global => ".taskflow/managed.global.json",
        }
    }

    /// A manifest of all that a run is about to own, which is there while the run is unfinished.
    pub const fn journal(self) -> &'static str {
        match self {
            Self::Team => ".taskflow/local/journal.json",
            Self::Personal => ".taskflow/local/journal.personal.json",
            Self::Global => ".taskflow/local/journal.global.json",
        }
    }
}
