//! An existing set-up, and what every import of one must hold to.

use taskflow_project::schema::{Markdown, Source, Value};
use taskflow_project::{Import, Obstacle};

use crate::scratch::Scratch;

impl Scratch {
    pub(crate) fn with_files(files: &[(&str, &str)]) -> Self {
        let scratch = Self::empty();
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    /// Imports and installs, and checks the promises that hold for any set-up.
    #[track_caller]
    pub(crate) fn adopt(&self) -> Import {
        let originals = self.outer_tree();
        let foretold = self.untouched(|| self.editor().dry_run(true).import().unwrap());
        let import = self.editor().import().unwrap();
        assert_eq!(self.outer_tree(), originals, "an import changes no original");
        assert_eq!(files(&foretold), files(&import));
        assert!(self.untouched(|| self.editor().import().unwrap()).imported.is_empty());

        self.install();
        assert!(self.is_clean());
        assert!(self.untouched(|| self.editor().import().unwrap()).imported.is_empty());
        let installed = self.outer_tree();
        for left in import.left_alone.iter().filter(|left| left.entry.is_none()) {
            let path = left.path.as_str();
            assert_eq!(installed.get(path), originals.get(path), "`{path}` was left alone");
        }
        import
    }

    #[track_caller]
    pub(crate) fn markdown(&self, path: &str) -> Markdown {
        Markdown::parse(&Source::new(path, self.text(path))).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        json(&self.text(path))
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, path: &str, target: impl AsRef<std::path::Path>) {
        fs_err::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs_err::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }
}

pub(crate) fn json(text: &str) -> Value {
    Source::new("", text).json().unwrap()
}

/// The new definitions' files, from `.taskflow/`.
pub(crate) fn files(import: &Import) -> Vec<&str> {
    import.imported.iter().map(|new| new.file.as_str().trim_start_matches(".taskflow/")).collect()
}

pub(crate) fn left(import: &Import) -> Vec<(&str, Obstacle)> {
    import.left_alone.iter().map(|left| (left.path.as_str(), left.obstacle)).collect()
}
