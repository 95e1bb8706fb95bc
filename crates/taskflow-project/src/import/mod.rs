//! Turns what a project already has into definitions, and takes the originals into the manifest.
//! It changes nothing outside `.taskflow/`.

mod candidate;
mod hooks;
mod insight_flow;
mod naming;
mod prompts;
mod report;
mod scan;
mod scripts;
mod servers;
mod settle;
mod skills;

use taskflow_install::{Action, Plan};
use taskflow_schema::{Harness, HarnessSet, Item, Value};

pub use self::report::{Import, ImportProgress, Imported, LeftAlone, Obstacle};
use self::scan::Scan;
use crate::config_file::ConfigFile;
use crate::sources::Sources;
use crate::{Editor, Error, Project};

impl Editor {
    /// Imports `.claude/`, `.cursor/`, `.mcp.json` and `insightFlow/`. A second import changes nothing.
    pub fn import(&self) -> Result<Import, Error> {
        self.import_with_progress(|_| {})
    }

    /// Like [`import`](Self::import), and tells `progress` how far it has come.
    pub fn import_with_progress(
        &self,
        mut progress: impl FnMut(ImportProgress),
    ) -> Result<Import, Error> {
        let mut import = Import::default();
        import.outcome = self.transact(|staged| {
            let mut file = ConfigFile::read_or_start(&self.root)?;
            let sources = Sources::read(&self.root, file.config())?;
            let existing = Project::assemble(&self.root, &file, sources.clone())?;

            let mut scan = Scan::new(&self.root, &mut progress)?;
            scan.insight_flow(existing.registry());
            scan.harness(Harness::Claude);
            scan.harness(Harness::Cursor);
            let (mut candidates, mut left) = scan.finish();
            progress(ImportProgress::Checking { definitions: candidates.len() });
            // A harness that the originals were written for must be enabled, or they would be released.
            let homes: HarnessSet = candidates.iter().map(|candidate| candidate.home).collect();
            candidate::merge_twins(&mut candidates, &mut left);
            naming::assign(&mut candidates, existing.registry(), &sources.own);

            let harnesses = if file.is_new() && homes != HarnessSet::NONE {
                homes
            } else {
                homes | file.config().harnesses
            };
            if file.is_new() || harnesses != file.config().harnesses {
                file.edit(|json| json.set(&[], "harnesses", &Value::of(&harnesses)))?;
            }
            let (wanted, new_files) =
                settle::settle(&self.root, &file, &sources, &mut candidates, &mut left)?;

            let installed =
                existing.registry.installed(&existing.selection(), existing.config.harnesses);
            let new_items = candidates.iter().filter(|candidate| {
                candidate.is_item && !installed.contains(&candidate.definition.id())
            });
            let returning = new_items.clone().filter(|candidate| candidate.exists);
            staged.outcome.warnings.extend(returning.map(candidate::Candidate::listed_again));
            let mut new_items =
                new_items.map(|candidate| Item::from(&candidate.definition.id()).to_string());
            file.edit(|json| new_items.try_for_each(|item| json.push(&["install"], &item.into())))?;

            let files = new_files.len();
            for source in new_files {
                let content =
                    taskflow_fs::File::new(source.bytes).with_executable(source.executable);
                self.create(source.path, content, staged)?;
            }
            staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
            let plan = Plan::importing(&self.root, &wanted, &candidate::originals(&candidates))?;
            staged.transaction.append(plan.transaction()?.clone());
            staged.outcome.changes.extend(
                plan.changes().iter().filter(|change| change.action == Action::Adopt).cloned(),
            );

            left.sort();
            // What has no definition after all needs no word about its definition.
            left.dedup_by(|later, first| {
                later == first
                    || (later.path == first.path && later.obstacle == Obstacle::NotAdopted)
            });
            import.left_alone = left;
            let new = candidates.iter().filter(|candidate| !candidate.exists);
            staged.outcome.warnings.extend(new.flat_map(|candidate| candidate.warnings.clone()));
            import.imported = candidates.iter().filter_map(candidate::Candidate::summary).collect();
            if !self.dry_run && files > 0 {
                progress(ImportProgress::Writing { files });
            }
            Ok(())
        })?;
        Ok(import)
    }
}
