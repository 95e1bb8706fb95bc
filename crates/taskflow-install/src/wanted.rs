//! The wanted state: every file and entry that the chosen items come to.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use taskflow_policy::Listing;
use taskflow_resolve::Registry;
use taskflow_schema::portable_names::{folded, windows_refuses};
use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Diagnostics, Harness, HarnessSet, ModuleId, Origin,
    PermissionRule, ProjectPath,
};

use crate::disk_facts::DiskFacts;
use crate::passages::Passage;
use crate::shared::{Shape, Slot};
use crate::want::Want;
use crate::{Change, Placement, ProjectInput, line_ends};

/// What a project's disk should hold. It depends on nothing but its arguments.
#[derive(Debug, Clone)]
pub struct Wanted {
    wants: BTreeMap<(ProjectPath, Option<Slot>), Want>,
    defined: HashSet<DefinitionId>,
    pub(crate) is_plugin: bool,
    pub(crate) disk: DiskFacts,
    pub(crate) placement: Placement,
    /// The enabled harnesses.
    pub(crate) harnesses: HarnessSet,
    /// The project's own files that includes refer to, each with one such include.
    pub(crate) included: BTreeMap<ProjectPath, Origin>,
    pub(crate) inputs: Vec<ProjectInput>,
    pub(crate) rules: BTreeMap<ModuleId, ModuleRules>,
    /// The blocks of each agent's or subagent's prompts, for all harnesses.
    pub(crate) passages: BTreeMap<DefinitionId, Arc<Vec<Passage>>>,
    pub(crate) problems: Vec<Diagnostic>,
}

/// The permissions of one module, as each harness gets them.
#[derive(Debug, Clone)]
pub struct ModuleRules {
    /// Where the module is defined.
    pub origin: Origin,
    /// Its rules.
    pub listing: Listing,
    /// The rules that a harness has no way to enforce without `taskflow` on the path.
    pub only_by_gate: Vec<(Harness, PermissionRule)>,
}

/// A wanted file, or one wanted entry in a shared file.
#[derive(Debug, Clone)]
pub struct WantedPart<'a> {
    /// The entry, in a file that is shared with the user.
    pub entry: Option<String>,
    /// The definition that wants it, or `None` for a setting of the config.
    pub owner: Option<&'a DefinitionId>,
    /// The harnesses that its text is composed for.
    pub audience: HarnessSet,
}

impl Wanted {
    /// What a harness cannot express, and other things that the user should know.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// The variables that the wanted MCP servers need.
    pub fn inputs(&self) -> &[ProjectInput] {
        &self.inputs
    }

    /// The permissions of each module that has any.
    pub fn rules(&self) -> &BTreeMap<ModuleId, ModuleRules> {
        &self.rules
    }

    /// What an install would do differently if `later` were wanted instead, in path order.
    pub fn changes_to(&self, later: &Self) -> Vec<Change> {
        let mut places = BTreeSet::new();
        places.extend(self.wants.keys().chain(later.wants.keys()));
        let changes = places.into_iter().filter_map(|place| {
            let [before, after] = [self, later].map(|wanted| wanted.wants.get(place));
            let [old, new] = [before, after].map(|want| want.map(|want| want.content.clone()));
            let want = after.or(before).filter(|_| old != new)?;
            let mut change = Change::between(want.path.clone(), old, new);
            change.entry = want.slot.as_ref().map(ToString::to_string);
            change.owner.clone_from(&want.owner);
            Some(change)
        });
        changes.collect()
    }

    /// What is wanted at `path`: a whole file, some entries, or nothing.
    pub fn parts<'a>(&'a self, path: &ProjectPath) -> impl Iterator<Item = WantedPart<'a>> {
        self.at(path).map(|want| WantedPart {
            entry: want.slot.as_ref().map(ToString::to_string),
            owner: want.owner.as_ref(),
            audience: want.read_by,
        })
    }

    /// Wants nothing yet, but knows which definitions exist.
    pub(crate) fn empty(registry: &Registry) -> Self {
        Self {
            wants: BTreeMap::new(),
            defined: registry.entries().map(|entry| entry.definition.id()).collect(),
            is_plugin: false,
            disk: DiskFacts::default(),
            placement: Placement::Team,
            harnesses: HarnessSet::NONE,
            included: BTreeMap::new(),
            inputs: Vec::new(),
            rules: BTreeMap::new(),
            passages: BTreeMap::new(),
            problems: Vec::new(),
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Want> {
        self.wants.values()
    }

    pub(crate) fn at<'a>(&'a self, path: &ProjectPath) -> impl Iterator<Item = &'a Want> {
        let wants = self.wants.range((path.clone(), None)..).map(|(_, want)| want);
        wants.take_while(move |want| want.path == *path)
    }

    pub(crate) fn is_defined(&self, id: &DefinitionId) -> bool {
        self.defined.contains(id)
    }

    /// Adds `want`, unless another definition has the same place for something else.
    pub(crate) fn add(&mut self, want: Want) {
        match self.wants.entry((want.path.clone(), want.slot.clone())) {
            Entry::Vacant(place) => _ = place.insert(want),
            Entry::Occupied(mut place) if place.get().content.agrees_with(&want.content) => {
                // The order of the items must not decide who owns it.
                if want.owner < place.get().owner {
                    place.insert(want);
                }
            }
            Entry::Occupied(place) => {
                self.problems.push(place.get().collision(&want, "they differ"))
            }
        }
    }

    /// Moves what the adapters have written to where the placement has it. What a team commits
    /// also gets git's attributes.
    pub(crate) fn place(&mut self) {
        let mut take = || std::mem::take(&mut self.wants).into_values().collect();
        let placed = match &self.placement {
            Placement::Team => {
                let mut blocks = line_ends::attributes(self.all());
                // A skill may bring such a file of its own.
                blocks.retain(|block| self.at(&block.path).next().is_none());
                blocks
            }
            Placement::Personal(personal) => personal.place(take(), &mut self.problems),
            Placement::Global(user) => user.place(take(), &mut self.problems),
        };
        placed.into_iter().for_each(|want| self.add(want));
    }

    pub(crate) fn finish(mut self) -> Result<Self, Diagnostics> {
        self.problems.extend([self.clashes(), self.unportable_names()].concat());
        self.problems = Diagnostics::check(self.problems)?;
        Ok(self)
    }

    /// These are warnings, since such a project works wherever it could be made.
    fn unportable_names(&self) -> Vec<Diagnostic> {
        let mut warned = HashSet::new();
        let warnings = self.all().filter_map(|want| {
            let name = want.path.as_str().split('/').find(|name| windows_refuses(name))?;
            let problem = format!("installs `{name}`, a name that Windows cannot check out");
            let warning = want.warning(Code::UnportableName, "name", &problem);
            warned.insert(&want.owner).then(|| warning.help("Choose another name."))
        });
        warnings.collect()
    }

    /// Names that are one name on some system, and files that stand where a folder must.
    fn clashes(&self) -> Vec<Diagnostic> {
        let mut clashes = Vec::new();
        let mut seen: HashMap<_, (&str, bool, &Want)> = HashMap::with_capacity(self.wants.len());
        for want in self.all() {
            let folders = want.path.folders().map(|folder| (folder, None, true));
            let file = (want.path.as_str(), None, false);
            // An element is a value and no name: `git branch -d` and `-D` are two rules.
            let entry =
                want.slot.as_ref().filter(|slot| slot.shape != Shape::Element).map(|slot| {
                    (slot.name.as_str(), Some((&want.path, &slot.at, &slot.matcher)), false)
                });
            for (name, within, is_folder) in entry.into_iter().chain([file]).chain(folders) {
                let (first_name, was_folder, first) =
                    *seen.entry((folded(name), within)).or_insert((name, is_folder, want));
                if first_name != name {
                    let cause = if first_name.to_lowercase() == name.to_lowercase() {
                        "the names differ only by case"
                    } else {
                        "the names differ only by how Unicode spells an accent"
                    };
                    clashes.push(first.collision(want, cause));
                } else if was_folder != is_folder {
                    let cause = "one needs a file where the other needs a folder";
                    clashes.push(first.collision(want, cause));
                } else if std::ptr::eq(first, want) {
                    continue;
                }
                // What lies above a name that was seen before has been seen too.
                break;
            }
        }
        clashes
    }
}
