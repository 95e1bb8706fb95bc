//! One wanted file or entry, and the problems that name it.

use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Harness, HarnessSet, Origin, ProjectPath, quoted_list,
};

use crate::content::Content;
use crate::shared::{Shape, Slot};

/// One whole file, or one entry in a shared file.
#[derive(Debug, Clone)]
pub(crate) struct Want {
    pub(crate) path: ProjectPath,
    pub(crate) slot: Option<Slot>,
    pub(crate) content: Content,
    pub(crate) executable: bool,
    /// `None` for what a setting in the config asks for.
    pub(crate) owner: Option<DefinitionId>,
    pub(crate) origin: Origin,
    /// The harnesses that it is written for.
    pub(crate) read_by: HarnessSet,
}

impl Want {
    /// Who wants it, for messages.
    pub(crate) fn describe(&self) -> String {
        self.owner.as_ref().map_or("the config".to_owned(), DefinitionId::subject)
    }

    /// A warning that its definition has `problem`, at the key that `pointer` names.
    pub(crate) fn warning(&self, code: Code, pointer: &str, problem: &str) -> Diagnostic {
        let warning = Diagnostic::warning(code, format!("{} {problem}", self.describe()));
        self.owner.iter().cloned().fold(warning.at(self.origin.locate(pointer)), Diagnostic::about)
    }

    pub(crate) fn collision(&self, other: &Self, cause: &str) -> Diagnostic {
        // An entry is named without its file, so that each harness does not repeat the error.
        let what = self.slot.as_ref().map_or_else(|| self.path.to_string(), ToString::to_string);
        let elsewhere =
            self.origin.file().map(|file| format!(" (in `{file}`)")).unwrap_or_default();
        let [first, second] = [self, other].map(Self::describe);
        let message = format!("{first}{elsewhere} and {second} both want `{what}`, and {cause}");
        Diagnostic::error(Code::Collision, message)
            .at(other.origin.locate("name"))
            .help("Give one of them another name, or make them the same.")
    }

    /// Says that it is not installed for `harnesses`, and why.
    pub(crate) fn left_out(&self, harnesses: HarnessSet, cause: &str) -> Diagnostic {
        let titles: Vec<_> = harnesses.iter().map(Harness::title).collect();
        let whom = titles.join(", ");
        let problem = match (&self.slot, &self.content) {
            (Some(Slot { shape: Shape::Patterns, .. }), Content::Entry(lines)) => {
                let paths = quoted_list(lines.as_str().unwrap_or_default().lines(), "and");
                format!("does not hide {paths} through {whom}'s ignore file")
            }
            _ if whom.is_empty() => "is not installed".to_owned(),
            _ => format!("is not installed for {whom}"),
        };
        self.warning(Code::NotPlaced, "id", &format!("{problem}: {cause}"))
    }
}
