//! What one person may add to a project without changing a file that is, or may become, the team's.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::panic::AssertUnwindSafe;

use taskflow_fs::Root;
use taskflow_schema::portable_names::folded;
use taskflow_schema::{DefinitionId, Harness, HarnessSet, Level, ProjectPath, SKILL_FILE};

use super::left_out;
use crate::content::Content;
use crate::harness::{AGENTS_FILE, claude, copilot};
use crate::owned::recorded_paths;
use crate::shared::Shape;
use crate::wanted::{Want, Wanted};

const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

/// Each file of the team's that has a personal counterpart.
const MOVES: [(&str, &str); 2] = [
    (claude::SETTINGS, LOCAL_SETTINGS),
    (copilot::HOOKS.file, ".github/hooks/taskflow.personal.json"),
];

/// Each row is a file, a second file that the first one hides, and the harness that then ignores
/// the second.
const HIDES: [(&str, &str, Harness); 2] = [
    (AGENTS_FILE, claude::INSTRUCTIONS, Harness::OpenCode),
    (claude::MCP, copilot::MCP, Harness::Copilot),
];

/// Whether the file at `path` is one person's by its very name.
pub(crate) fn is_always_personal(path: &ProjectPath) -> bool {
    MOVES.iter().any(|(_, personal)| path == personal)
}

/// The files of a project that git sees.
#[derive(Debug, Default)]
pub struct GitView {
    /// Those that it tracks.
    pub tracked: HashSet<ProjectPath>,
    /// Those that it neither tracks nor ignores.
    pub untracked: HashSet<ProjectPath>,
}

/// What personal files must keep clear of. All its paths are real ones, with no link in them.
#[derive(Debug)]
pub struct Personal {
    /// Wrapped so that [`Wanted`], which holds this, stays unwind safe as its public API promises.
    /// That is sound because the root is only read.
    root: AssertUnwindSafe<Root>,
    team: Wanted,
    /// The definitions that the team installs.
    served: HashSet<DefinitionId>,
    /// The folded paths of the files that the team wants, or has yet to remove.
    teams: HashSet<String>,
    /// The folded paths of the files and submodules that git tracks.
    tracked: HashSet<String>,
    /// `None` outside git, where any file may be shared in some other way.
    untracked: Option<HashSet<ProjectPath>>,
    /// The files that the personal manifest lists already.
    own: HashSet<ProjectPath>,
}

impl Personal {
    /// Reads what is taken in the project at `root`, in which the team wants `team`.
    pub fn read(root: &Root, team: Wanted, git: Option<GitView>) -> Self {
        let reader = root.reader();
        let real = |path: &ProjectPath| Some(reader.resolve(path).ok()?.path().clone());
        let recorded = recorded_paths(root, Level::Team).unwrap_or_default();
        let teams = team.all().map(|want| &want.path).chain(&recorded).filter_map(real);
        let tracked = git.iter().flat_map(|git| &git.tracked);
        let own = recorded_paths(root, Level::Personal).unwrap_or_default();
        Self {
            served: team.all().filter_map(|want| want.owner.clone()).collect(),
            teams: teams.map(|path| folded(path.as_str())).collect(),
            tracked: tracked.map(|path| folded(path.as_str())).collect(),
            untracked: git.map(|git| git.untracked),
            own: own.iter().filter_map(real).collect(),
            root: AssertUnwindSafe(root.clone()),
            team,
        }
    }

    /// Whether git tracks the file at the real `path`, so that nothing personal may change it.
    pub(crate) fn is_tracked(&self, path: &ProjectPath) -> bool {
        let mut starts = [path.as_str()].into_iter().chain(path.folders());
        starts.any(|start| self.tracked.contains(&folded(start)))
    }

    /// Whether `git status` shows the file at the real `path` as a new one.
    pub fn is_untracked(&self, path: &ProjectPath) -> bool {
        self.untracked.as_ref().is_some_and(|seen| seen.contains(path))
    }

    /// Whether the team wants the file at the real `path`, or an entry in it.
    pub fn is_teams(&self, path: &ProjectPath) -> bool {
        self.teams.contains(&folded(path.as_str()))
    }

    pub(super) fn not_served_by_team(&self, id: &DefinitionId, reach: HarnessSet) -> HarnessSet {
        let served = if self.served.contains(id) { self.team.harnesses } else { HarnessSet::NONE };
        reach.iter().filter(|harness| !served.contains(*harness)).collect()
    }

    pub(super) fn may_write_agents_file(&self) -> bool {
        self.obstacle_to_entries(&ProjectPath::literal(AGENTS_FILE)).is_none()
    }

    pub(super) fn settle(&self, wanted: &mut Wanted) {
        let mut wants = wanted.take_all();
        wants.retain(|want| !self.team_gives(want));
        for want in &mut wants {
            let moved = MOVES.iter().find(|(from, _)| want.path == *from);
            want.path = moved.map_or(want.path.clone(), |(_, to)| ProjectPath::literal(to));
        }

        // If one file of a definition is blocked, none of it is installed. A part could mislead: a
        // hook would run the team's script of the same name.
        let mut blocked = BTreeSet::new();
        for want in wants.iter().filter(|want| want.slot.is_none()) {
            let Some(cause) = self.obstacle_to_file(&want.path) else { continue };
            if blocked.insert(want.owner.clone()) {
                let help = "The team's file stays as it is. Give yours another name, or remove it \
                            with `taskflow uninstall --personal`.";
                wanted.problems.push(left_out(want, HarnessSet::NONE, &cause).help(help));
            }
        }
        let (mut obstacles, mut placed, mut lost) = (BTreeMap::new(), Vec::new(), Vec::new());
        for want in wants.into_iter().filter(|want| !blocked.contains(&want.owner)) {
            let obstacle = want.slot.as_ref().and_then(|_| {
                let known = obstacles.entry(want.path.clone());
                known.or_insert_with(|| self.obstacle_to_entries(&want.path)).clone()
            });
            let Some(cause) = obstacle else {
                placed.push(want);
                continue;
            };
            let help = "Install it for all your projects with `taskflow --global`, give it to the \
                        team, or use `target` to leave out that harness.";
            wanted.problems.push(left_out(&want, want.read_by, &cause).help(help));
            lost.push(want);
        }
        for want in placed.iter().filter(|want| !is_orphaned(want, &lost, &placed)) {
            wanted.add(want.clone());
        }
    }

    fn team_gives(&self, want: &Want) -> bool {
        let mut teams = self.team.at(&want.path);
        teams.any(|teams| teams.slot == want.slot && teams.content.agrees_with(&want.content))
    }

    /// Returns why a personal install must not write the file at `path`, if it must not.
    fn taken(&self, path: &ProjectPath) -> Option<String> {
        let real = self.root.reader().resolve(path).ok()?.path().clone();
        if self.is_teams(&real) {
            Some(format!("the team's set-up has `{path}`"))
        } else {
            self.is_tracked(&real).then(|| format!("git tracks `{path}`"))
        }
    }

    fn obstacle_to_file(&self, path: &ProjectPath) -> Option<String> {
        self.taken(path).or_else(|| {
            let cause = self.taken(&namesake_in_claude(path)?)?;
            Some(format!("{cause}, and Claude Code offers only one of that name"))
        })
    }

    fn obstacle_to_entries(&self, path: &ProjectPath) -> Option<String> {
        if let Some(cause) = self.taken(path) {
            return Some(cause);
        }
        let reader = self.root.reader();
        let file = reader.resolve(path).ok()?;
        let is_own = self.own.contains(file.path());
        if file.exists() && !is_own {
            let is_private = *path == LOCAL_SETTINGS
                || self.untracked.as_ref().is_some_and(|seen| !seen.contains(file.path()));
            return (!is_private).then(|| format!("`{path}` exists, and git does not ignore it"));
        }
        let (_, hidden, harness) = HIDES.iter().find(|(hider, ..)| path == hider)?;
        let hidden = ProjectPath::literal(hidden);
        let is_there = reader.resolve(&hidden).is_ok_and(|other| {
            self.is_teams(other.path()) || (other.exists() && !self.own.contains(other.path()))
        });
        is_there.then(|| format!("a new `{path}` would hide `{hidden}` from {}", harness.title()))
    }
}

/// Whether `file` is a policy or a hook's script that only `lost` entries refer to, so that nothing
/// would use it.
fn is_orphaned(file: &Want, lost: &[Want], placed: &[Want]) -> bool {
    let leads_to_it = |entry: &Want| match (&entry.slot, &entry.content) {
        (Some(slot), Content::Entry(handler)) if slot.is_hook() => {
            (file.executable && entry.owner == file.owner)
                || handler.to_string().contains(file.path.as_str())
        }
        (Some(slot), _) => slot.shape == Shape::Element && slot.name == file.path.as_str(),
        (None, _) => false,
    };
    file.slot.is_none()
        && lost.iter().any(|entry| entry.owner == file.owner && leads_to_it(entry))
        && !placed.iter().any(leads_to_it)
}

/// The skill that has the name of the command at `path`, or the reverse.
fn namesake_in_claude(path: &ProjectPath) -> Option<ProjectPath> {
    let namesake = match (path.below(claude::COMMANDS), path.below(claude::SKILLS)) {
        (Some(file), _) => {
            format!("{}/{}/{SKILL_FILE}", claude::SKILLS, file.as_str().strip_suffix(".md")?)
        }
        (_, file) => format!("{}/{}.md", claude::COMMANDS, file?.folders().last()?),
    };
    namesake.parse().ok()
}
