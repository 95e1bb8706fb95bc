//! Why a pack could not be added, updated or removed.

use taskflow_schema::{Code, Diagnostic, PackName, ProjectPath, Subcommand, did_you_mean, hint};

/// Why a pack could not be added, updated or removed. Nothing was written.
///
/// A pack's invalid definitions are reported as [`Error::Invalid`](crate::Error::Invalid).
#[derive(Debug, thiserror::Error)]
pub enum PackError {
    /// A URL or revision is empty, or git would take it for an option.
    #[error("`{}` is neither a URL nor a revision", .0.escape_debug())]
    BadArgument(String),
    /// The URL holds a password or a token.
    #[error("`{0}` holds a credential, which would be saved in the config")]
    Credential(String),
    /// Git did not start, or failed.
    #[error("could not fetch `{url}`: {cause}")]
    Fetch {
        /// The repository.
        url: String,
        /// What git said.
        cause: String,
    },
    /// The repository has no such branch, tag or commit.
    #[error("`{url}` has no revision `{}`", .rev.escape_debug())]
    UnknownRevision {
        /// The repository.
        url: String,
        /// What was asked for.
        rev: String,
    },
    /// The repository has nothing in the folders of a pack.
    #[error("`{0}` has no definitions")]
    NotAPack(String),
    /// A link in the repository leads to nothing inside it.
    #[error("`{path}` is a link that leads to no file of the pack at `{url}`")]
    BadLink {
        /// The repository.
        url: String,
        /// The link, from the repository's top.
        path: ProjectPath,
    },
    /// Neither `pack.json` nor the URL gives a name.
    #[error("the pack at `{0}` has no usable name")]
    Unnamed(String),
    /// The project pins something else under this name.
    #[error("there is a pack called `{0}` already")]
    Exists(PackName),
    /// The project has no pack of this name.
    #[error("there is no pack `{}`", .name.escape_debug())]
    Unknown {
        /// What was asked for.
        name: String,
        /// The packs that the project has.
        known: Vec<PackName>,
    },
    /// A link in the project's copy of the pack would send a write elsewhere.
    #[error("`{0}` is behind a link")]
    Linked(ProjectPath),
}

impl PackError {
    /// The error with its stable code and a next step.
    pub fn diagnostic(&self) -> Diagnostic {
        let (code, help) = match self {
            Self::BadArgument(_) => (Code::InvalidValue, "Write one that does not start with `-`."),
            Self::Credential(_) => {
                (Code::LiteralSecret, "Leave it out, and let a git credential helper supply it.")
            }
            Self::Fetch { .. } => (Code::Fetch, "Check that `git clone` works with this URL."),
            Self::UnknownRevision { .. } => {
                (Code::UnknownRevision, "Give `--rev` a branch, a tag or a commit that it has.")
            }
            Self::NotAPack(_) => (
                Code::NotAPack,
                "Check the URL, or put the definitions in `modules/`, `agents/` or `flows/` at the top of the repository.",
            ),
            Self::BadLink { .. } => {
                (Code::BrokenLink, "Replace it with a copy, in that repository.")
            }
            Self::Unnamed(_) => (Code::InvalidValue, "Give it one with `--name`."),
            Self::Exists(name) => {
                let update = Subcommand::Pack.with(format!("update {name}"));
                let help = hint!["Run ", update, ", or choose another `--name`."];
                return Diagnostic::error(Code::Exists, self.to_string()).help(help);
            }
            Self::Unknown { name, known } => (
                Code::UnknownPack,
                &*did_you_mean(name, known, "Use a name from `packs` in the config."),
            ),
            Self::Linked(_) => (
                Code::InTheWay,
                "Delete the link: the project's copy of a pack must be plain files.",
            ),
        };
        Diagnostic::error(code, self.to_string()).help(help)
    }
}
