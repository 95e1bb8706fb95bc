//! Turns what a project already has into definitions, and takes the originals into the manifest.
//! It changes nothing outside `.taskflow/`.

mod candidate;
mod frontmatter;
mod hooks;
mod insight_flow;
mod naming;
mod prompts;
mod scan;
mod servers;
mod settle;
mod skills;

use serde::Serialize;
use taskflow_install::{Action, Policy};
use taskflow_schema::{DefinitionId, Harness, HarnessSet, Item, ProjectPath, Value};

use self::scan::Scan;
use crate::config_file::ConfigFile;
use crate::sources::Sources;
use crate::{Editor, Error, Outcome, Project};

/// What an import took, and what it left.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Import {
    /// The files that were written.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The new definitions.
    pub imported: Vec<Imported>,
    /// All that was seen and not taken over. It stays on disk as it is.
    pub left_alone: Vec<LeftAlone>,
}

/// One new definition.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// Its id.
    pub id: DefinitionId,
    /// Its file.
    pub file: ProjectPath,
    /// The file that it was made from.
    pub from: ProjectPath,
}

/// Something that an import did not take over.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct LeftAlone {
    /// The file.
    pub path: ProjectPath,
    /// The entry in it, or the reference.
    pub entry: Option<String>,
    /// Why.
    pub reason: String,
}

impl Editor {
    /// Imports `.claude/`, `.cursor/`, `.mcp.json` and `insightFlow/`. A second import changes nothing.
    pub fn import(&self) -> Result<Import, Error> {
        self.import_with_progress(&|_| {})
    }

    /// Like [`import`](Self::import), and tells `progress` how many files have been read.
    pub fn import_with_progress(&self, progress: &dyn Fn(usize)) -> Result<Import, Error> {
        let mut import = Import::default();
        import.outcome = self.transact(|staged| {
            let mut file = ConfigFile::read_or_start(&self.root)?;
            let sources = Sources::read(&self.root, file.config())?;
            let existing = Project::assemble(&self.root, &file, sources.clone())?;

            let mut scan = Scan::new(&self.root, progress)?;
            scan.insight_flow(existing.registry());
            scan.harness(Harness::Claude);
            scan.harness(Harness::Cursor);
            let (mut candidates, mut left) = scan.finish();
            candidate::merge_twins(&mut candidates, &mut left);
            naming::assign(&mut candidates, existing.registry(), &sources.own);

            // A harness that the originals were written for must be enabled, or they would be released.
            let homes: HarnessSet = candidates.iter().map(|candidate| candidate.home).collect();
            let harnesses = if file.is_new() && homes != HarnessSet::NONE {
                homes
            } else {
                homes | file.config().harnesses
            };
            if file.is_new() || harnesses != file.config().harnesses {
                file.edit(|json| json.set(&[], "harnesses", &Value::of(&harnesses)))?;
            }
            let project = settle::settle(&self.root, &file, &sources, &mut candidates, &mut left)?;

            let installed = existing.installed(&existing.selection());
            let new_items = candidates.iter().filter(|candidate| {
                candidate.is_item && !installed.contains(&candidate.definition.id())
            });
            let mut new_items =
                new_items.map(|candidate| Item::from(&candidate.definition.id()).to_string());
            file.edit(|json| new_items.try_for_each(|item| json.push(&["install"], &item.into())))?;

            for source in candidate::new_files(&candidates, &sources.own) {
                let content =
                    taskflow_fs::File::new(source.bytes).with_executable(source.executable);
                self.create(source.path, content, staged)?;
            }
            staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
            let plan = taskflow_install::Plan::new(
                &self.root,
                &project.wanted()?,
                Policy::Import(&candidate::originals(&candidates)),
            )?;
            staged.transaction.append(plan.transaction()?.clone());
            staged.outcome.changes.extend(
                plan.changes().iter().filter(|change| change.action == Action::Adopt).cloned(),
            );

            left.sort();
            left.dedup();
            import.left_alone = left;
            import.imported = candidates.iter().filter_map(candidate::Candidate::summary).collect();
            Ok(())
        })?;
        Ok(import)
    }
}
