//! Adds the definitions that `taskflow-import` makes from a project's files, and records the
//! originals in the manifest. Nothing outside `.taskflow/` changes.

use std::collections::HashSet;

use serde::Serialize;
use taskflow_fs::{File, Root};
use taskflow_git::Worktree;
use taskflow_import::{Findings, ImportProgress, Imported, LeftAlone, Trial};
use taskflow_install::{Action, Plan, Wanted};
use taskflow_schema::{Diagnostics, HarnessSet, Item, Level, ProjectPath, SourceFile};

use crate::config_file::ConfigFile;
use crate::ignored::Ignored;
use crate::sources::Sources;
use crate::{Editor, Error, Outcome, Project, task_sharing};

/// What an import took, and what it left.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Import {
    /// The files that were written, and the originals that the manifest now lists.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The new definitions.
    pub imported: Vec<Imported>,
    /// All that was seen and not taken over, by path. It stays on disk as it is.
    pub left_alone: Vec<LeftAlone>,
}

impl Editor {
    /// Whether an import also takes the originals that git ignores. Git shows their definitions.
    #[must_use]
    pub fn importing_ignored(self, imports_ignored: bool) -> Self {
        Self { imports_ignored, ..self }
    }

    /// Imports the files of every harness, and `insightFlow/`. A second import changes nothing.
    pub fn import(&self) -> Result<Import, Error> {
        self.import_with_progress(|_| {})
    }

    /// Whether the editor's own folder has a file or folder that an import would read.
    pub fn has_set_up_to_import(&self) -> bool {
        taskflow_import::has_set_up(&self.root)
    }

    /// Like [`import`](Self::import), and tells `progress` how far it has come.
    pub fn import_with_progress(
        &self,
        mut progress: impl FnMut(ImportProgress),
    ) -> Result<Import, Error> {
        self.import_telling(&mut progress)
    }

    fn import_telling(
        &self,
        mut progress: &mut dyn FnMut(ImportProgress),
    ) -> Result<Import, Error> {
        let (root, mut import) = (&self.root, Import::default());
        import.outcome = self.transact(&mut |staged| {
            let mut file = ConfigFile::read_or_start(root)?;
            let sources = Sources::read(root, file.config())?;
            let existing = Project::assemble(root, &file, sources.clone())?;
            let present = &sources.own.files;
            let enabled = if file.is_new() { HarnessSet::NONE } else { file.config().harnesses };
            let ignored = |paths: &[&ProjectPath]| match self.imports_ignored {
                true => HashSet::new(),
                false => Ignored::among_originals(root, paths),
            };
            let findings = Findings::read(
                root,
                existing.registry(),
                present,
                enabled,
                &ignored,
                &mut progress,
            )?;

            // The harnesses that the originals were written for must be enabled, or taskflow would
            // stop managing those files.
            let harnesses = if file.is_new() && findings.harnesses != HarnessSet::NONE {
                findings.harnesses
            } else {
                findings.harnesses | file.config().harnesses
            };
            if file.is_new() || harnesses != file.config().harnesses {
                file.set_harnesses(harnesses)?;
            }
            let trial = ProjectTrial { root, file: &file, sources: &sources };
            let conversion = findings.convert(root, present, &trial)?;

            let installed =
                existing.registry.installed(&existing.selection(), existing.config.harnesses);
            let mut items = conversion.items;
            items.retain(|(id, _)| !installed.contains(id));
            file.add_items(items.iter().map(|(id, _)| Item::from(id)))?;
            staged.outcome.warnings.extend(items.into_iter().filter_map(|(_, warning)| warning));
            staged.outcome.warnings.extend(conversion.warnings);
            existing.drop_accepted(&mut staged.outcome.warnings);

            let files = conversion.files.len();
            for source in conversion.files {
                let content = File::new(source.bytes).with_executable(source.executable);
                self.create(source.path, content, staged)?;
            }
            if file.is_new() && root.level() == Level::Team {
                task_sharing::set_ignored(root, true, staged)?;
            }
            staged.outcome.changes.extend(file.save(root, &mut staged.transaction)?);
            let plan = Plan::importing(root, &conversion.wanted, &conversion.originals)?;
            staged.transaction.append(plan.transaction()?.clone());
            let adopted = plan.changes().iter().filter(|change| change.action == Action::Adopt);
            staged.outcome.changes.extend(adopted.cloned());

            (import.imported, import.left_alone) = (conversion.imported, conversion.left_alone);
            if !self.dry_run && files > 0 {
                progress(ImportProgress::writing(files));
            }
            Ok(())
        })?;
        Ok(import)
    }
}

/// The project as it is, to which new definitions are added in memory.
struct ProjectTrial<'a> {
    root: &'a Root,
    file: &'a ConfigFile,
    sources: &'a Sources,
}

impl Trial for ProjectTrial<'_> {
    type Error = Error;

    fn ignored(&self, files: &[SourceFile]) -> HashSet<ProjectPath> {
        Ignored::among(self.root, files.iter().map(|file| &file.path))
    }

    fn files_containing(&self, texts: &[&str]) -> HashSet<ProjectPath> {
        let tree = Worktree::around(self.root.path());
        tree.and_then(|tree| tree.files_containing(texts).ok()).unwrap_or_default()
    }

    fn wanted_with(
        &self,
        files: &[SourceFile],
        items: Vec<Item>,
    ) -> Result<Result<Wanted, Diagnostics>, Error> {
        let mut sources = self.sources.clone();
        sources.own.files.extend_from_slice(files);
        let wanted = Project::assemble(self.root, self.file, sources).and_then(|mut project| {
            project.config.install.extend(items);
            project.wanted()
        });
        match wanted {
            Err(Error::Invalid(problems)) => Ok(Err(problems)),
            other => other.map(Ok),
        }
    }
}
