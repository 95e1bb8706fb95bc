//! Each harness's user-level counterpart of a project's file.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use taskflow_fs::Root;
use taskflow_schema::{
    Code, Diagnostic, Harness, HarnessSet, Hook, PerHarness, ProjectPath, Value,
};

use crate::content::Content;
use crate::disk_facts::{DiskFacts, joined_skills};
use crate::harness::dialect::shell_word;
use crate::instruction_files::InstructionFiles;
use crate::paths::{AGENTS_FILE, AGENTS_OVERRIDE, CLAUDE_SETTINGS, OPENCODE_JSONC};
use crate::plugin::rooted;
use crate::shared::{Shape, Slot, bytes_outside_blocks};
use crate::want::Want;

/// A folder or file of the user's that taskflow may install into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Claude,
    /// `.claude.json`, in which Claude Code keeps its servers among its live state.
    ClaudeState,
    Cursor,
    Codex,
    Gemini,
    GeminiSkills,
    Copilot,
    CopilotSkills,
    OpenCode,
    SharedSkills,
}

impl Place {
    /// Each place, with the key by which a global root knows it.
    pub(super) const ALL: [(Self, &str); 10] = [
        (Self::Claude, "claude"),
        (Self::ClaudeState, "claude-state"),
        (Self::Cursor, "cursor"),
        (Self::Codex, "codex"),
        (Self::Gemini, "gemini"),
        (Self::GeminiSkills, "gemini-skills"),
        (Self::Copilot, "copilot"),
        (Self::CopilotSkills, "copilot-skills"),
        (Self::OpenCode, "opencode"),
        (Self::SharedSkills, "shared-skills"),
    ];
}

/// Each row is a path in a project, then the place and the name of its user-level counterpart.
type Moves = &'static [(&'static str, Place, &'static str)];

const MOVES: PerHarness<Moves> = PerHarness {
    claude: &[
        (".claude/commands", Place::Claude, "commands"),
        (".claude/skills", Place::Claude, "skills"),
        (".claude/rules", Place::Claude, "rules"),
        (".claude/agents", Place::Claude, "agents"),
        (".claude/settings.json", Place::Claude, "settings.json"),
        (".mcp.json", Place::ClaudeState, ""),
    ],
    cursor: &[
        (".claude/skills", Place::Cursor, "skills"),
        (".claude/agents", Place::Cursor, "agents"),
        (".cursor/skills", Place::Cursor, "skills"),
        (".cursor/agents", Place::Cursor, "agents"),
        (".cursor/hooks.json", Place::Cursor, "hooks.json"),
        (".cursor/mcp.json", Place::Cursor, "mcp.json"),
        (".agents/skills", Place::SharedSkills, ""),
    ],
    codex: &[
        ("AGENTS.md", Place::Codex, "AGENTS.md"),
        (".codex/agents", Place::Codex, "agents"),
        (".codex/rules", Place::Codex, "rules"),
        (".codex/skills", Place::Codex, "skills"),
        (".codex/config.toml", Place::Codex, "config.toml"),
        (".codex/hooks.json", Place::Codex, "hooks.json"),
        (".agents/skills", Place::SharedSkills, ""),
    ],
    gemini: &[
        ("GEMINI.md", Place::Gemini, "GEMINI.md"),
        (".gemini/commands", Place::Gemini, "commands"),
        (".gemini/agents", Place::Gemini, "agents"),
        (".gemini/policies", Place::Gemini, "policies"),
        (".gemini/settings.json", Place::Gemini, "settings.json"),
        (".agents/skills", Place::GeminiSkills, ""),
    ],
    copilot: &[
        (".github/instructions", Place::Copilot, "instructions"),
        (".github/agents", Place::Copilot, "agents"),
        (".github/hooks", Place::Copilot, "hooks"),
        (".github/skills", Place::Copilot, "skills"),
        (".github/mcp.json", Place::Copilot, "mcp-config.json"),
        (".agents/skills", Place::CopilotSkills, ""),
    ],
    opencode: &[
        ("AGENTS.md", Place::OpenCode, "AGENTS.md"),
        (".opencode/commands", Place::OpenCode, "commands"),
        (".opencode/agents", Place::OpenCode, "agents"),
        (".opencode/plugins", Place::OpenCode, "plugins"),
        (".opencode/taskflow.json", Place::OpenCode, "taskflow.json"),
        ("opencode.json", Place::OpenCode, "opencode.json"),
        ("opencode.jsonc", Place::OpenCode, "opencode.jsonc"),
        (".agents/skills", Place::SharedSkills, ""),
    ],
};

/// The only user-level folder of Claude Code's that other harnesses read, even if
/// `CLAUDE_CONFIG_DIR` moves Claude Code's own.
const CLAUDE_AT_HOME: &str = "~/.claude";
const CLAUDES_INSTRUCTIONS: &str = "~/.claude/CLAUDE.md";

/// A user's folders, and the few facts about their files that decide where a harness looks.
#[derive(Debug)]
pub struct UserLevel {
    /// The global project, which also holds the hooks' scripts.
    project: Utf8PathBuf,
    places: BTreeMap<Place, ProjectPath>,
    /// The facts about the user-level files, which stand in for those of a project.
    pub(crate) disk: DiskFacts,
    /// Whether OpenCode reads Claude Code's instructions, which it does until it has its own.
    opencode_falls_back: bool,
}

impl UserLevel {
    /// Reads the user's folders from a global root. Returns `None` for any other root.
    pub fn read(root: &Root) -> Option<Self> {
        let mut places = BTreeMap::new();
        for (place, key) in Place::ALL {
            places.insert(place, root.place(key)?.clone());
        }
        let reader = root.reader();
        let found = |path: ProjectPath| reader.resolve(&path).ok().filter(|file| file.exists());
        let inside = |place, name| places[&place].join(name).ok().and_then(found);
        let own_bytes = |place| {
            let file = inside(place, AGENTS_FILE).and_then(|file| reader.read(file.path()).ok()?);
            file.map_or(0, |file| bytes_outside_blocks(&String::from_utf8_lossy(file.bytes())))
        };
        let mut instructions = InstructionFiles::default();
        instructions.has_agents_override = inside(Place::Codex, AGENTS_OVERRIDE).is_some();
        instructions.own_agents_md_bytes = own_bytes(Place::Codex);
        let disk = DiskFacts {
            has_opencode_jsonc: inside(Place::OpenCode, OPENCODE_JSONC).is_some(),
            instructions,
            ..DiskFacts::default()
        };
        let opencodes = inside(Place::OpenCode, AGENTS_FILE);
        let opencode_falls_back = own_bytes(Place::OpenCode) == 0
            && found(ProjectPath::literal(CLAUDES_INSTRUCTIONS))
                .is_some_and(|claudes| opencodes.is_none_or(|own| own.path() != claudes.path()));
        let mut user = Self { project: root.path().to_owned(), places, disk, opencode_falls_back };
        user.disk.joined_skills = joined_skills(&|harness, folder| {
            reader.real(&user.counterpart(harness, &ProjectPath::literal(folder))?).ok()
        });
        Some(user)
    }

    /// The absolute path of a file in the global project.
    pub(crate) fn in_project(&self, path: &str) -> String {
        format!("{}/{path}", self.project)
    }

    /// The start of `path` that is one of the places.
    pub(crate) fn folder_of<'a>(&self, path: &'a ProjectPath) -> Option<&'a str> {
        let mut starts = [path.as_str()].into_iter().chain(path.folders());
        starts.find(|start| self.places.values().any(|place| place == start))
    }

    pub(super) fn claude_is_at_home(&self) -> bool {
        self.places[&Place::Claude] == CLAUDE_AT_HOME
    }

    /// Returns `hook`, with each mention of its script replaced by the script's absolute path.
    pub(crate) fn anchored(&self, hook: &Hook) -> Hook {
        let mut hook = hook.clone();
        let Some(script) = hook.script.as_ref().map(taskflow_schema::Script::path) else {
            return hook;
        };
        let absolute = self.in_project(script.as_str());
        let moved = |word: &str| rooted::names(word, &script).then(|| absolute.clone());
        let command =
            hook.command.take().or(hook.runs_command().then(|| shell_word(script.as_str())));
        hook.command = match hook.extra.get_mut("args") {
            // With `args` no shell reads the command, so the path is not quoted.
            Some(args) => {
                *args = args.map_text(&mut |word| moved(word).unwrap_or(word.to_owned()));
                let own = command.filter(|word| *word != shell_word(script.as_str()));
                Some(own.map_or(absolute.clone(), |word| moved(&word).unwrap_or(word)))
            }
            None => command.map(|line| {
                rooted::with_words(&line, |word| moved(word).map(|path| shell_word(&path)))
            }),
        };
        hook
    }

    /// Returns `wants` at their user-level paths, and warns of those that have none.
    pub(crate) fn place(&self, wants: Vec<Want>, problems: &mut Vec<Diagnostic>) -> Vec<Want> {
        let mut unmoved = Vec::new();
        let mut placed: BTreeMap<_, Want> = BTreeMap::new();
        for want in wants {
            // Scripts and shipped files are for no harness in particular, and stay in the project.
            if want.read_by == HarnessSet::NONE && want.slot.is_none() {
                unmoved.push(want);
                continue;
            }
            let mut unplaced = HarnessSet::NONE;
            for harness in want.read_by.iter() {
                let Some(path) = self.counterpart(harness, &want.path) else {
                    unplaced = unplaced | harness.into();
                    continue;
                };
                let moved = Want { path, read_by: HarnessSet::NONE, ..want.clone() };
                let key = (moved.path.clone(), want.path.clone(), want.slot.clone());
                let moved = placed.entry(key).or_insert(moved);
                moved.read_by = moved.read_by | harness.into();
            }
            if unplaced != HarnessSet::NONE || want.read_by == HarnessSet::NONE {
                let cause = format!("a project's `{}` has no user-level counterpart", want.path);
                let help = "Install it in each project, or use `target` to leave out that harness.";
                problems.push(want.left_out(unplaced, &cause).help(help));
            }
            if want.path == AGENTS_FILE && want.read_by.contains(Harness::OpenCode) {
                unmoved.extend(self.keep_claudes_instructions(&want));
            }
            problems.extend(settings_relative_path_warning(&want));
        }
        unmoved.into_iter().chain(placed.into_values()).collect()
    }

    fn counterpart(&self, harness: Harness, path: &ProjectPath) -> Option<ProjectPath> {
        let shares_claudes = harness == Harness::Cursor
            && self.claude_is_at_home()
            && path.below(".claude").is_some();
        let moves = MOVES.of(if shares_claudes { Harness::Claude } else { harness });
        moves.iter().find_map(|(from, place, name)| {
            let rest = if path == from { None } else { Some(path.below(from)?) };
            let mut parts = vec![self.places[place].as_str(), name];
            parts.extend(rest.as_ref().map(ProjectPath::as_str));
            parts.retain(|part| !part.is_empty());
            parts.join("/").parse().ok()
        })
    }

    /// Returns the config entry that keeps OpenCode reading `~/.claude/CLAUDE.md`, which a new
    /// `AGENTS.md` would otherwise hide.
    fn keep_claudes_instructions(&self, rule: &Want) -> Option<Want> {
        let config = self.places[&Place::OpenCode].join(self.disk.opencode_config()).ok()?;
        self.opencode_falls_back.then(|| Want {
            path: config,
            slot: Some(Slot::new(Shape::Element, &["instructions"], CLAUDES_INSTRUCTIONS)),
            content: Content::Entry(Value::from(CLAUDES_INSTRUCTIONS)),
            read_by: Harness::OpenCode.into(),
            ..rule.clone()
        })
    }
}

/// Warns of a permission rule whose path starts with a single `/`. Claude Code resolves such a path
/// from the folder of the settings, which in a global install is not the project.
fn settings_relative_path_warning(want: &Want) -> Option<Diagnostic> {
    let slot = want.slot.as_ref().filter(|_| want.path == CLAUDE_SETTINGS)?;
    let (tool, path) = slot.name.split_once("(/")?;
    let is_about_files = ["Read", "Edit", "Write"].contains(&tool) && !path.starts_with('/');
    let problem = format!(
        "has the rule `{}`, whose path Claude Code takes from its own folder and not a project's",
        slot.name
    );
    let help = "Start the path with `./` for the working folder, `~/` for your home or `//` for \
                the system's root.";
    is_about_files.then(|| want.warning(Code::NotExpressible, "id", &problem).help(help))
}
