//! The steps of an import, from the originals to the files that the project is to get.

use taskflow_fs::Root;
use taskflow_install::{Originals, Wanted};
use taskflow_resolve::Registry;
use taskflow_schema::{DefinitionId, Diagnostic, Diagnostics, HarnessSet, SourceFile};

use crate::candidate::{self, Candidate};
use crate::layout::Layout;
use crate::scan::Scan;
use crate::settle::{Trial, settle};
use crate::{ImportProgress, Imported, LeftAlone, Obstacle, naming};

/// The originals in a folder, as definitions that have not yet been tried in the project.
#[derive(Debug)]
pub struct Findings {
    candidates: Vec<Candidate>,
    left: Vec<LeftAlone>,
    /// The harnesses that the originals were written for.
    pub harnesses: HarnessSet,
}

/// All that a project needs in order to take the originals over.
#[derive(Debug)]
pub struct Conversion {
    /// The files to add under `.taskflow/`.
    pub files: Vec<SourceFile>,
    /// What must be installed, each with the warning that is due if it was imported once before.
    pub items: Vec<(DefinitionId, Option<Diagnostic>)>,
    /// What the project wants once it has the files and the items.
    pub wanted: Wanted,
    /// What the manifest is to record.
    pub originals: Originals,
    /// The new definitions.
    pub imported: Vec<Imported>,
    /// All that was seen and not taken over, by path.
    pub left_alone: Vec<LeftAlone>,
    /// How the new definitions differ from their originals.
    pub warnings: Vec<Diagnostic>,
}

impl Findings {
    /// Reads the originals in `root`, a project that has `registry` and the source files `present`.
    pub fn read(
        root: &Root,
        registry: &Registry,
        present: &[SourceFile],
        progress: &mut dyn FnMut(ImportProgress),
    ) -> Result<Self, Diagnostics> {
        let mut scan = Scan::new(root, progress)?;
        scan.insight_flow(registry);
        Layout::all().for_each(|layout| scan.harness(layout));
        let (mut candidates, mut left) = scan.finish();
        progress(ImportProgress::Checking { definitions: candidates.len() });
        let harnesses = candidates.iter().map(|candidate| candidate.home.harness).collect();
        candidate::merge_twins(&mut candidates, &mut left);
        naming::assign(&mut candidates, registry, present);
        Ok(Self { candidates, left, harnesses })
    }

    /// Keeps the definitions that pass `trial` and overwrite nothing, and leaves the others alone.
    pub fn convert<T: Trial>(
        self,
        root: &Root,
        present: &[SourceFile],
        trial: &T,
    ) -> Result<Conversion, T::Error> {
        let Self { mut candidates, mut left, .. } = self;
        let (wanted, files) = settle(root, present, trial, &mut candidates, &mut left)?;

        left.sort();
        // An original that got no definition after all needs no word about its definition.
        left.dedup_by(|later, first| {
            later == first || (later.path == first.path && later.obstacle == Obstacle::NotAdopted)
        });
        let items = candidates.iter().filter(|candidate| candidate.is_item).map(|candidate| {
            (candidate.definition.id(), candidate.exists.then(|| candidate.listed_again()))
        });
        let warnings = candidates.iter().filter(|candidate| !candidate.exists).flat_map(|new| {
            new.warnings.iter().map(|warning| warning.clone().about(new.definition.id()))
        });
        Ok(Conversion {
            files,
            items: items.collect(),
            wanted,
            originals: candidate::originals(&candidates),
            imported: candidates.iter().filter_map(Candidate::summary).collect(),
            left_alone: left,
            warnings: warnings.collect(),
        })
    }
}

impl ImportProgress {
    /// The step before `files` files are written, which is the caller's work.
    #[doc(hidden)]
    pub fn writing(files: usize) -> Self {
        Self::Writing { files }
    }
}
