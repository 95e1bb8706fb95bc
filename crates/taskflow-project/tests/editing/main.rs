//! The promises of `docs/editing.md`, tested through the library on a real disk.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]
mod drafts;
mod flows;
mod handwritten;
mod installed;
mod patches;
mod random_merges;
mod random_patches;
mod restraint;
mod secrets;

use camino::Utf8Path;
use taskflow_project::schema::{Source, Value};
use taskflow_project::{Edit, Edited, Editor, Error, Patch, Workspace};

struct Scratch(tempfile::TempDir);

impl Scratch {
    /// A project with these files below `.taskflow/`.
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("config.json", r#"{"version": 1}"#);
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    fn root(&self) -> &Utf8Path {
        Utf8Path::from_path(self.0.path()).unwrap()
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(".taskflow").join(path);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(path, bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs_err::read_to_string(self.root().join(".taskflow").join(path)).unwrap()
    }

    fn workspace(&self) -> Workspace {
        Workspace::open(self.root()).unwrap()
    }

    fn editor(&self) -> Editor {
        Editor::open(self.root()).unwrap()
    }

    fn patch(&self, id: &str, operations: &str) -> Result<Edited, Error> {
        self.editor().edit(&[patch(id, operations)])
    }
}

fn json(text: &str) -> Value {
    Source::new("", text).json().unwrap()
}

fn patch(id: &str, operations: &str) -> Edit {
    Edit::patch(id, Patch::new(&json(operations)).unwrap())
}

/// The code of the first problem.
#[track_caller]
fn code<T: std::fmt::Debug>(result: Result<T, Error>) -> &'static str {
    result.unwrap_err().diagnostics()[0].code.as_str()
}
