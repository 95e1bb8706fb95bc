//! Why a pack could not be added, updated or removed.

use taskflow_schema::{Code, Diagnostic, PackName, ProjectPath, Subcommand, did_you_mean, hint};

/// Why a pack could not be added, updated or removed. Nothing was written.
///
/// A pack's invalid definitions are reported as [`Error::Invalid`](crate::Error::Invalid).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// A URL or revision is empty, or git would take it for an option.
    #[error("`{}` is neither a URL nor a revision", .argument.escape_debug())]
    #[non_exhaustive]
    BadArgument {
        /// What was given.
        argument: String,
    },
    /// The URL holds a password or a token.
    #[error("`{url}` holds a credential, which would be saved in the config")]
    #[non_exhaustive]
    Credential {
        /// The URL, with the credential masked.
        url: String,
    },
    /// Git did not start, or failed.
    #[error("could not fetch `{url}`: {cause}")]
    #[non_exhaustive]
    Fetch {
        /// The repository.
        url: String,
        /// What git said.
        cause: String,
    },
    /// The repository has no such branch, tag or commit.
    #[error("`{url}` has no revision `{}`", .rev.escape_debug())]
    #[non_exhaustive]
    UnknownRevision {
        /// The repository.
        url: String,
        /// What was asked for.
        rev: String,
    },
    /// The repository has nothing in the folders of a pack.
    #[error("`{url}` has no definitions")]
    #[non_exhaustive]
    NotAPack {
        /// The repository.
        url: String,
    },
    /// A link in the repository leads to nothing inside it.
    #[error("`{path}` is a link that leads to no file of the pack at `{url}`")]
    #[non_exhaustive]
    BadLink {
        /// The repository.
        url: String,
        /// The link, from the repository's top.
        path: ProjectPath,
    },
    /// Neither `pack.json` nor the URL gives a name.
    #[error("the pack at `{url}` has no usable name")]
    #[non_exhaustive]
    Unnamed {
        /// The repository.
        url: String,
    },
    /// The project pins something else under this name.
    #[error("there is a pack called `{name}` already")]
    #[non_exhaustive]
    Exists {
        /// The name.
        name: PackName,
    },
    /// The project has no pack of this name.
    #[error("there is no pack `{}`", .name.escape_debug())]
    #[non_exhaustive]
    Unknown {
        /// What was asked for.
        name: String,
        /// The packs that the project has.
        known: Vec<PackName>,
    },
    /// A link in the project's copy of the pack would send a write elsewhere.
    #[error("`{path}` is behind a link")]
    #[non_exhaustive]
    Linked {
        /// The file.
        path: ProjectPath,
    },
}

impl PackError {
    /// The error with its stable code and a next step.
    pub fn diagnostic(&self) -> Diagnostic {
        let error = |code, help: &str| Diagnostic::error(code, self.to_string()).help(help);
        match self {
            Self::BadArgument { .. } => {
                error(Code::InvalidValue, "Write one that does not start with `-`.")
            }
            Self::Credential { .. } => error(
                Code::LiteralSecret,
                "Leave it out, and let a git credential helper supply it.",
            ),
            Self::Fetch { .. } => error(Code::Fetch, "Check that `git clone` works with this URL."),
            Self::UnknownRevision { .. } => error(
                Code::UnknownRevision,
                "Give `--rev` a branch, a tag or a commit that it has.",
            ),
            Self::NotAPack { .. } => error(
                Code::NotAPack,
                "Check the URL, or put the definitions in `modules/`, `agents/` or `flows/` at the top of the repository.",
            ),
            Self::BadLink { .. } => {
                error(Code::BrokenLink, "Replace it with a copy, in that repository.")
            }
            Self::Unnamed { .. } => error(Code::InvalidValue, "Give it one with `--name`."),
            Self::Exists { name } => Diagnostic::error(Code::Exists, self.to_string()).help(hint![
                "Run ",
                Subcommand::Pack.with(format!("update {name}")),
                ", or choose another `--name`."
            ]),
            Self::Unknown { name, known } => error(
                Code::UnknownPack,
                &did_you_mean(name, known, "Use a name from `packs` in the config."),
            ),
            Self::Linked { .. } => error(
                Code::InTheWay,
                "Delete the link: the project's copy of a pack must be plain files.",
            ),
        }
    }
}
