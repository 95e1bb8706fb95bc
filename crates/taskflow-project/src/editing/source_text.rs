//! Reads and replaces the whole text of a definition file, which need not parse.

use serde::Serialize;
use taskflow_install::Digest;
use taskflow_schema::secrets::{FileKind, MASK, MaskedText};
use taskflow_schema::{Code, Diagnostic, ProjectPath, Source};
use taskflow_syntax::rewrite;

use super::definition_file::text;
use super::draft::Draft;
use crate::{Error, Workspace};

/// The text of a definition file or of the config, for a person to edit.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct SourceText {
    /// With LF line ends, and with secrets masked.
    pub text: String,
    /// Changes whenever the file does.
    pub revision: String,
}

impl Workspace {
    /// The text of `file`, which is the config or one of the project's own definition files.
    pub fn source_text(&self, file: &str) -> Result<SourceText, Error> {
        let source = Draft::new(self).source(file)?.1;
        Ok(SourceText { text: read(&source).shown(), revision: revision(&source) })
    }
}

impl Draft<'_> {
    /// Gives `file` the text `new`, which is an edited copy of its [`SourceText`].
    pub(super) fn replace_text(
        &mut self,
        file: &str,
        new: &str,
        seen: Option<&str>,
    ) -> Result<(), Error> {
        let (path, old) = self.source(file)?;
        if seen.is_some_and(|seen| seen != revision(&old)) {
            let message = format!("`{path}` has changed since you read it");
            let help = "Read it again, and base your change on that.";
            let problem = Diagnostic::error(Code::StaleRevision, message).help(help);
            return Err(Error::Refused(problem.into()));
        }
        let new = with_secrets(&old, new)?;
        self.set_text(&path, &rewrite::prose(old.text(), &new))
    }

    /// The path and text of `file`. It must be a file that the workspace has loaded, so that a
    /// caller cannot read any other by naming it.
    fn source(&self, file: &str) -> Result<(ProjectPath, Source), Error> {
        let own = self.before.own_files()?.1.files.into_iter().map(|file| file.path);
        let config = ProjectPath::literal(self.root().level().config());
        let is_definition = |path: &ProjectPath| {
            let extension = path.as_path().extension().unwrap_or_default().to_ascii_lowercase();
            ["json", "md"].contains(&extension.as_str())
        };
        let path = own.filter(is_definition).chain([config]).find(|path| *path == file);
        let path = path.ok_or_else(|| {
            let message =
                format!("`{}` is not one of the project's definition files", file.escape_debug());
            Diagnostic::error(Code::MissingFile, message)
                .help("Open it in your own editor, if it exists.")
        })?;
        Ok((path.clone(), text(self, &path)?))
    }
}

fn read(source: &Source) -> MaskedText {
    FileKind::of(source.file()).read(&source.text_with_lf())
}

fn revision(source: &Source) -> String {
    Digest::of_file(source.text().as_bytes()).short()
}

/// Returns `new`, with the secrets of `old` in the place of their masks.
fn with_secrets(old: &Source, new: &str) -> Result<String, Diagnostic> {
    let refusal = |message: &str| {
        Diagnostic::error(Code::MaskedValue, message).help(
            "Leave each `***` after the name that it had, or put a variable such as `${TOKEN}` in \
             its place. Or make this change in your own editor.",
        )
    };
    let written_mask =
        || refusal("`***` stands for a secret in this file, and would be written in its place");
    let before = read(old);
    let restored = before.restore(new).ok_or_else(written_mask)?;
    let after = FileKind::of(old.file()).read(restored.text());
    // A merged draft may have the mask of a secret that the file no longer has.
    let masks = |text: &MaskedText| text.secrets().filter(|secret| *secret == MASK).count();
    if masks(&after) > masks(&before) {
        return Err(written_mask());
    }
    if !restored.is_masked_in(&after) {
        return Err(refusal("the change would put a secret where it is no longer masked"));
    }
    Ok(restored.text().to_owned())
}
