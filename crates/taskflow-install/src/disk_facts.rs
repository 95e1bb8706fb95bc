//! The few facts about a project's own files that decide where a harness looks.

use taskflow_fs::Root;
use taskflow_schema::{Harness, HarnessSet, Level, ProjectPath, Value};

use crate::instruction_files::InstructionFiles;
use crate::manifest::{Holder, Stored};
use crate::paths::{CLAUDE_MCP, CLAUDE_SKILLS, OPENCODE_JSONC, OWN_SKILLS, SHARED_SKILLS};

/// Facts about the project's files, read once so that no adapter sees the disk. The default is an
/// empty project.
///
/// An install never changes these in a way that would make the next install differ.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct DiskFacts {
    pub(crate) has_opencode_jsonc: bool,
    /// Whether there is a `.mcp.json` that stays even if taskflow takes its servers out.
    pub(crate) has_mcp_json: bool,
    /// If a link makes the shared folder of skills and Claude Code's one folder: the harnesses
    /// whose own folder of skills is another.
    pub(crate) joined_skills: Option<HarnessSet>,
    /// The instruction files at the project's root.
    pub(crate) instructions: InstructionFiles,
}

impl DiskFacts {
    /// Reads the facts. An unreadable file counts as absent; the plan reports it if it is needed.
    pub(crate) fn read(root: &Root, harnesses: HarnessSet) -> Self {
        let reader = root.reader();
        let exists = |path| reader.resolve(&ProjectPath::literal(path)).is_ok_and(|it| it.exists());
        Self {
            has_opencode_jsonc: exists(OPENCODE_JSONC),
            // Checked only for Copilot, which alone depends on it, because it reads both manifests.
            has_mcp_json: harnesses.contains(Harness::Copilot)
                && exists(CLAUDE_MCP)
                && !is_only_taskflows(root, CLAUDE_MCP, Level::Team)
                && !is_only_taskflows(root, CLAUDE_MCP, Level::Personal),
            joined_skills: joined_skills(&|_, folder| {
                reader.real(&ProjectPath::literal(folder)).ok()
            }),
            instructions: InstructionFiles::read(&reader, None),
        }
    }

    /// The config file of OpenCode's that the project has, or else `opencode.json`.
    pub(crate) fn opencode_config(self) -> &'static str {
        if self.has_opencode_jsonc { OPENCODE_JSONC } else { "opencode.json" }
    }
}

/// Gives [`DiskFacts::joined_skills`], by where `real` says that a harness has a project's folder.
pub(crate) fn joined_skills(
    real: &dyn Fn(Harness, &'static str) -> Option<ProjectPath>,
) -> Option<HarnessSet> {
    let claudes = Some(real(Harness::Claude, CLAUDE_SKILLS)?);
    let apart = OWN_SKILLS.into_iter().filter(|(harness, own)| real(*harness, own) != claudes);
    (real(Harness::Codex, SHARED_SKILLS) == claudes)
        .then(|| apart.map(|(harness, _)| harness).collect())
}

/// Whether `level` created the file of servers at `path`, and the user has added nothing to it.
/// Additions to a personal file are ignored: no clone has that file, so it must not change the
/// team's install.
fn is_only_taskflows(root: &Root, path: &'static str, level: Level) -> bool {
    let path = ProjectPath::literal(path);
    let Ok(Stored { manifest, .. }) = Stored::read(&root.reader(), level.manifest()) else {
        return false;
    };
    let is_empty = |value: &Value| matches!(value, Value::Object(members) if members.is_empty());
    manifest.made.iter().any(|made| made.path == path && made.kind == Holder::File)
        && (level == Level::Personal
            || crate::owned::json_without(root, &path, &manifest.owns)
                .is_ok_and(|rest| rest.into_object().values().all(is_empty)))
}
