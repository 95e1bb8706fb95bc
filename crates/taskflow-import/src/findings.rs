//! The steps of an import, from the originals to the files that the project is to get.

use taskflow_fs::Root;
use taskflow_install::{Originals, Wanted};
use taskflow_resolve::Registry;
use taskflow_schema::{DefinitionId, Diagnostic, Diagnostics, HarnessSet, ProjectPath, SourceFile};

use crate::candidate::{self, Candidate};
use crate::harnesses::layouts;
use crate::layout::Layout;
use crate::private::IgnoredAmong;
use crate::scan::Scan;
use crate::settle::{Trial, leave_ignored, settle};
use crate::{ImportProgress, Imported, LeftAlone, Obstacle, duplicates, moves, naming};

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
    /// The definitions to put on the `install` list, each with a warning if it was imported before.
    pub items: Vec<(DefinitionId, Option<Diagnostic>)>,
    /// The wanted state of the project once it has `files` and installs `items`.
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
    /// Reads the originals in `root`, a project that has `registry`, the source files `present` and the
    /// harnesses `enabled`. The files that `ignored_among` names are left alone.
    pub fn read(
        root: &Root,
        registry: &Registry,
        present: &[SourceFile],
        enabled: HarnessSet,
        ignored_among: IgnoredAmong<'_>,
        progress: &mut dyn FnMut(ImportProgress),
    ) -> Result<Self, Diagnostics> {
        let mut scan = Scan::new(root, progress)?;
        scan.insight_flow(registry);
        scan.instructions();
        layouts().for_each(|layout| scan.harness(layout));
        let private = scan.private_files(ignored_among);
        // Before the restrictions too, or a private rule would stand in for the team's same one.
        scan.leave_private(&private);
        let restricted = scan.restrictions(registry);
        scan.leave_private(&private);
        scan.leave_aliases();
        let Scan { mut candidates, mut left, .. } = scan;
        progress(ImportProgress::Checking { definitions: candidates.len() });
        let harnesses = harnesses_of(&candidates, enabled);
        duplicates::merge(&mut candidates, &mut left);
        restricted.keep_servers_from_other_harnesses(&mut candidates);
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
        let ignored = leave_ignored(present, trial, &mut candidates, &mut left);
        let (wanted, plan, files) = settle(root, present, trial, &mut candidates, &mut left)?;
        let sources = present.iter().chain(&files);
        moves::decide(root, trial, (&wanted, &plan), sources, &mut candidates, &mut left);

        left.sort();
        // If an original was rejected after all, drop the earlier note about its definition.
        left.dedup_by(|later, first| {
            let is_same_place = (&later.path, &later.entry) == (&first.path, &first.entry);
            later == first || (is_same_place && later.obstacle == Obstacle::NotAdopted)
        });
        let items =
            candidates.iter().filter(|candidate| candidate.goes_on_install_list).map(|candidate| {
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
            warnings: ignored.into_iter().chain(warnings).collect(),
        })
    }
}

/// Returns the harnesses that the originals were written for. Skills in `.agents/skills` add a
/// harness only if no other harness of the project reads that folder.
fn harnesses_of(candidates: &[Candidate], enabled: HarnessSet) -> HarnessSet {
    let source_harnesses = || candidates.iter().map(|candidate| candidate.home);
    let own: HarnessSet =
        source_harnesses().filter(|home| !home.is_shared()).map(|home| home.harness).collect();
    let unread = source_harnesses()
        .filter(|home| home.is_shared() && !home.readers().overlaps(own | enabled));
    own | unread.map(|home| home.harness).collect()
}

impl Scan<'_> {
    fn harness(&mut self, home: &'static Layout) {
        let folder = ProjectPath::literal(home.folder);
        let declared = self.roles(home);
        self.prompts(home, &folder, &declared);
        self.inline_prompts(home, &folder);
        self.single_rule(home);
        self.skills(home, &folder);
        self.hooks(home);
        self.servers(home);
        self.switches(home);
        self.permissions(home);
        self.own_rules(home);
        self.unread_settings(home);
        self.leftovers(home, &folder);
    }
}
