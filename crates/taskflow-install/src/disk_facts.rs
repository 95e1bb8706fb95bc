//! The few facts about a project's own files that decide where a harness looks.

use taskflow_fs::Root;
use taskflow_schema::{ProjectPath, Value};

use crate::harness::{AGENTS_FILE, claude, codex, opencode};
use crate::manifest::{Holder, MANIFEST_PATH, Stored};

/// Read once, so that no adapter sees the disk. The default is an empty project.
///
/// An install never changes these in a way that would make the next install differ.
#[derive(Debug, Clone, Copy, Default)]
pub struct DiskFacts {
    pub(crate) has_opencode_jsonc: bool,
    /// Whether there is a `.mcp.json` that stays even if taskflow takes its servers out.
    pub(crate) has_mcp_json: bool,
    pub(crate) has_agents_override: bool,
    pub(crate) has_claude_md: bool,
    /// Whether a link makes `CLAUDE.md` and `AGENTS.md` one file.
    pub(crate) claude_md_is_agents_md: bool,
    /// The size of `AGENTS.md` without taskflow's blocks.
    pub(crate) own_agents_md_bytes: usize,
}

impl DiskFacts {
    /// A file that cannot be read counts as absent. The plan reports it if it is needed.
    pub fn read(root: &Root) -> Self {
        let reader = root.reader();
        let resolve = |path| reader.resolve(&ProjectPath::literal(path)).ok();
        let exists = |path| resolve(path).is_some_and(|file| file.exists());
        let real_path = |path| resolve(path).map(|file| file.path().clone());
        let agents_md = reader.read(&ProjectPath::literal(AGENTS_FILE)).ok().flatten();
        Self {
            has_opencode_jsonc: exists(opencode::CONFIG_WITH_COMMENTS),
            has_mcp_json: exists(claude::MCP) && !is_only_taskflows(root, claude::MCP),
            has_agents_override: exists(codex::AGENTS_OVERRIDE),
            has_claude_md: exists(claude::INSTRUCTIONS),
            claude_md_is_agents_md: real_path(claude::INSTRUCTIONS)
                .is_some_and(|path| Some(path) == real_path(AGENTS_FILE)),
            own_agents_md_bytes: agents_md
                .map_or(0, |file| bytes_outside_blocks(&String::from_utf8_lossy(file.bytes()))),
        }
    }
}

/// Whether taskflow made the file of servers at `path`, and the user has added nothing to it.
fn is_only_taskflows(root: &Root, path: &'static str) -> bool {
    let path = ProjectPath::literal(path);
    let is_made = Stored::read(&root.reader(), MANIFEST_PATH).is_ok_and(|stored| {
        stored.manifest.made.iter().any(|made| made.path == path && made.kind == Holder::File)
    });
    let is_empty = |value: &Value| matches!(value, Value::Object(members) if members.is_empty());
    is_made
        && crate::unmanaged_json(root, &path)
            .is_ok_and(|rest| rest.into_object().values().all(is_empty))
}

fn bytes_outside_blocks(text: &str) -> usize {
    let (mut outside, mut is_in_block) = (String::new(), false);
    for line in text.trim_start_matches('\u{feff}').split_inclusive('\n') {
        is_in_block |= line.trim_start().starts_with("<!-- taskflow:begin ");
        if !is_in_block {
            outside.push_str(line);
        }
        is_in_block &= !line.trim_start().starts_with("<!-- taskflow:end ");
    }
    outside.trim().len()
}
