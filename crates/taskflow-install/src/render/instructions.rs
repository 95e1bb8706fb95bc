//! What a rule in an `AGENTS.md` or `GEMINI.md` does to each harness that reads that file.

use taskflow_schema::{Code, Command, Config, Harness, HarnessSet, ProjectPath};

use super::folders::{RuleFolders, file_in};
use crate::content::Content;
use crate::harness::codex;
use crate::instruction_files::{InstructionFiles, with_those_above};
use crate::output::Output;
use crate::paths::{AGENTS_FILE, AGENTS_OVERRIDE, CLAUDE_MD};
use crate::shared::{Shape, Slot};

/// The two marker lines around a block, without its name.
const MARKER_BYTES: usize = 52;

/// Adds the warnings and the OpenCode entry that follow from a rule's block in `file`. Call it
/// after adding that block and the blocks of the folders above the rule's.
pub(super) fn after_block(
    rule: &Command,
    file: &str,
    config: &Config,
    folders: &RuleFolders,
    out: &mut Output<'_>,
) {
    let (disk, folder) = (out.wanted.disk, rule.folder.as_ref());
    let at_root = disk.instructions;
    let beside = folder.and_then(|folder| folders.files_in(folder)).unwrap_or(at_root);
    // At user level each harness has a file of its own.
    if out.wanted.placement.is_in_project() {
        warn_of_lost_globs(rule, file, beside.readers_with_globs(file) & config.harnesses, out);
    }
    if file != AGENTS_FILE {
        return;
    }
    if out.reaches(Harness::Codex) {
        warn_if_codex_misses_it(folder, beside, folders, out);
    }
    if !config.harnesses.contains(Harness::OpenCode) {
        return;
    }
    let mut out = out.for_harness(Harness::OpenCode);
    if hides_claude_md(at_root) {
        let slot = Slot::new(Shape::Element, &["instructions"], CLAUDE_MD);
        out.entry(disk.opencode_config(), slot, CLAUDE_MD.into());
    }
    // Listed under `instructions`, a folder's own file would apply everywhere.
    if folder.is_some() && hides_claude_md(beside) {
        let [ours, theirs] = [AGENTS_FILE, CLAUDE_MD].map(|name| file_in(folder, name));
        let problem = format!("adds `{ours}`, which OpenCode reads in place of `{theirs}`");
        let help = "Move that file's text into a rule with the same `folder`.";
        out.warn(Code::NotExpressible, "command/folder", &problem, help);
    }
}

fn warn_of_lost_globs(rule: &Command, file: &str, readers: HarnessSet, out: &mut Output<'_>) {
    let (needs_it, names) = match file {
        AGENTS_FILE => ("Codex or OpenCode", "`codex` and `opencode`"),
        _ => ("Gemini CLI", "`gemini`"),
    };
    for harness in readers.iter().filter(|_| !rule.globs.is_empty()) {
        let problem = format!(
            "loses its `globs` in {}: {needs_it} needs the rule in `{}`, which always applies{}",
            harness.title(),
            file_in(rule.folder.as_ref(), file),
            rule.folder.as_ref().map_or("", |_| " in that folder"),
        );
        let mut help = format!("Leave {names} out of the rule's `command.target`");
        if harness == Harness::Claude {
            help += ", or keep a `CLAUDE.md` that neither imports that file nor links to it";
        }
        out.warn(Code::NotExpressible, "command/globs", &problem, &(help + "."));
    }
}

/// Whether taskflow's `AGENTS.md` would hide `CLAUDE.md` from OpenCode, which reads `CLAUDE.md`
/// only if there is no `AGENTS.md`.
fn hides_claude_md(files: InstructionFiles) -> bool {
    files.has_claude_md && !files.claude_md_is_agents_md && files.own_agents_md_bytes == 0
}

fn warn_if_codex_misses_it(
    folder: Option<&ProjectPath>,
    beside: InstructionFiles,
    folders: &RuleFolders,
    out: &mut Output<'_>,
) {
    // One limit covers the files from the root down to where Codex was started.
    let nested = with_those_above(folder).map(|folder| {
        agents_md_bytes(Some(&folder), folders.files_in(&folder).unwrap_or_default(), out)
    });
    let bytes = nested.sum::<usize>() + agents_md_bytes(None, out.wanted.disk.instructions, out);
    let (mut out, file) = (out.for_harness(Harness::Codex), file_in(folder, AGENTS_FILE));
    if beside.has_agents_override {
        let loss = format!("it reads `{}` in place of `{file}`", file_in(folder, AGENTS_OVERRIDE));
        out.loss("command", &loss, &format!("Move that file's text into `{file}` and delete it"));
    } else if bytes > codex::MAX_INSTRUCTION_BYTES {
        let above = folder.map_or("", |_| " and the files above it");
        let loss =
            format!("`{file}` is over 32 KiB with this rule{above}, and Codex reads no further");
        out.loss("command", &loss, "Shorten the file");
    }
}

/// The size of the `AGENTS.md` in `folder`, with the blocks that are wanted so far.
fn agents_md_bytes(
    folder: Option<&ProjectPath>,
    files: InstructionFiles,
    out: &Output<'_>,
) -> usize {
    let Ok(path) = file_in(folder, AGENTS_FILE).parse() else { return 0 };
    let blocks = out.wanted.at(&path).map(|want| {
        let name = want.slot.as_ref().map_or(0, |slot| slot.name.len());
        let text = match &want.content {
            Content::Entry(block) => block.as_str().map_or(0, str::len),
            Content::File(bytes) => bytes.len(),
        };
        MARKER_BYTES + 2 * name + text
    });
    files.own_agents_md_bytes + blocks.sum::<usize>()
}
