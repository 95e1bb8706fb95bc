//! What one person may add to a project without changing a file that is, or may become, the team's.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use taskflow_fs::Root;
use taskflow_schema::portable_names::folded;
use taskflow_schema::{
    DefinitionId, Diagnostic, Harness, HarnessSet, Level, ProjectPath, Subcommand, hint,
};

use crate::content::Content;
use crate::paths::{
    AGENTS_FILE, CLAUDE_COMMANDS, CLAUDE_MCP, CLAUDE_MD, CLAUDE_SETTINGS, CLAUDE_SKILLS,
    COPILOT_HOOKS, COPILOT_MCP, OPENCODE_HOOKS, hiding_skill,
};
use crate::shared::{Shape, Slot};
use crate::want::Want;

const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

/// Each file of the team's that has a personal counterpart.
const MOVES: [(&str, &str); 3] = [
    (CLAUDE_SETTINGS, LOCAL_SETTINGS),
    (COPILOT_HOOKS, ".github/hooks/taskflow.personal.json"),
    (OPENCODE_HOOKS, ".opencode/taskflow.personal.json"),
];

/// Each row is a file, a second file that the first one hides, and the harness that then ignores
/// the second.
const HIDES: [(&str, &str, Harness); 2] =
    [(AGENTS_FILE, CLAUDE_MD, Harness::OpenCode), (CLAUDE_MCP, COPILOT_MCP, Harness::Copilot)];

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
    pub(crate) root: Root,
    /// What the team wants of each file and entry.
    pub(crate) team: BTreeMap<(ProjectPath, Option<Slot>), Content>,
    pub(crate) team_harnesses: HarnessSet,
    /// The definitions that the team installs.
    pub(crate) served: HashSet<DefinitionId>,
    /// The folded paths of the files that the team wants, or has yet to remove.
    pub(crate) teams: HashSet<String>,
    /// The folded paths of the files and submodules that git tracks.
    pub(crate) tracked: HashSet<String>,
    /// `None` outside git, where any file may be shared in some other way.
    pub(crate) untracked: Option<HashSet<ProjectPath>>,
    /// The files that the personal manifest lists already.
    pub(crate) own: HashSet<ProjectPath>,
}

impl Personal {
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
        let served = if self.served.contains(id) { self.team_harnesses } else { HarnessSet::NONE };
        reach.iter().filter(|harness| !served.contains(*harness)).collect()
    }

    /// Whether personal entries may go into the shared file at `path`.
    pub(crate) fn may_add_to(&self, path: &ProjectPath) -> bool {
        self.obstacle_to_entries(path).is_none()
    }

    /// Returns the `wants` that may be written, at their personal paths, and warns of the others.
    pub(crate) fn place(&self, mut wants: Vec<Want>, problems: &mut Vec<Diagnostic>) -> Vec<Want> {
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
                let uninstall = Subcommand::Uninstall.with("").at(Level::Personal);
                let advice =
                    "The team's file stays as it is. Give yours another name, or remove it with ";
                let help = hint![advice, uninstall, "."];
                problems.push(want.left_out(HarnessSet::NONE, &cause).help(help));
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
            problems.push(want.left_out(want.read_by, &cause).help(help));
            lost.push(want);
        }
        placed.iter().filter(|want| !is_orphaned(want, &lost, &placed)).cloned().collect()
    }

    fn team_gives(&self, want: &Want) -> bool {
        let teams = self.team.get(&(want.path.clone(), want.slot.clone()));
        teams.is_some_and(|content| content.agrees_with(&want.content))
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
    let command = || {
        format!("{CLAUDE_COMMANDS}/{}.md", path.below(CLAUDE_SKILLS)?.folders().last()?)
            .parse()
            .ok()
    };
    hiding_skill(path).map(|(_, skill)| skill).or_else(command)
}
