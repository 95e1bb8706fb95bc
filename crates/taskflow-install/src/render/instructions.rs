//! What a rule in `AGENTS.md` does to each harness that reads that file.

use taskflow_schema::{Command, Config, Harness, ProjectPath};

use crate::content::Content;
use crate::harness::{AGENTS_FILE, claude, codex, opencode};
use crate::output::Output;
use crate::shared::{Shape, Slot};

/// The two marker lines around a block, without its name.
const MARKER_BYTES: usize = 52;

/// Call this once the rule's block is wanted.
pub(super) fn after_block(rule: &Command, config: &Config, out: &mut Output<'_>) {
    let disk = out.wanted.disk;
    let enabled = |harness| config.harnesses.contains(harness);
    let claude_reads_it = disk.claude_md_is_agents_md || !disk.has_claude_md;
    let readers_with_globs =
        [(Harness::Claude, claude_reads_it), (Harness::Cursor, true), (Harness::Copilot, true)];
    for (harness, reads_it) in readers_with_globs {
        if reads_it && enabled(harness) && !rule.globs.is_empty() {
            let problem = format!(
                "loses its `globs` in {}: Codex or OpenCode needs the rule in `{AGENTS_FILE}`, \
                 which always applies",
                harness.title()
            );
            let help = "Leave `codex` and `opencode` out of the rule's `command.target`.";
            out.warn("not-expressible", "command/globs", &problem, help);
        }
    }
    if out.reaches(Harness::Codex) {
        warn_if_codex_misses_it(out);
    }
    // OpenCode reads `CLAUDE.md` only until there is an `AGENTS.md`.
    let hides_claude_md =
        disk.has_claude_md && !disk.claude_md_is_agents_md && disk.own_agents_md_bytes == 0;
    if enabled(Harness::OpenCode) && hides_claude_md {
        let slot = Slot::new(Shape::Element, &["instructions"], claude::INSTRUCTIONS);
        let mut out = out.for_harness(Harness::OpenCode);
        out.entry(opencode::config_file(disk), slot, claude::INSTRUCTIONS.into());
    }
}

fn warn_if_codex_misses_it(out: &mut Output<'_>) {
    let disk = out.wanted.disk;
    let path = ProjectPath::literal(AGENTS_FILE);
    let blocks = out.wanted.at(&path).map(|want| {
        let name = want.slot.as_ref().map_or(0, |slot| slot.name.len());
        let text = match &want.content {
            Content::Entry(block) => block.as_str().map_or(0, str::len),
            Content::File(bytes) => bytes.len(),
        };
        MARKER_BYTES + 2 * name + text
    });
    let bytes = disk.own_agents_md_bytes + blocks.sum::<usize>();
    let mut out = out.for_harness(Harness::Codex);
    if disk.has_agents_override {
        let loss = format!("it reads `{}` in place of `{AGENTS_FILE}`", codex::AGENTS_OVERRIDE);
        out.loss("command", &loss, "Move that file's text into `AGENTS.md` and delete it");
    } else if bytes > codex::MAX_INSTRUCTION_BYTES {
        let loss = "`AGENTS.md` is over 32 KiB with this rule, and Codex reads no further";
        out.loss("command", loss, "Shorten the file");
    }
}
