//! The hooks that run `taskflow gate`, which a harness gets with a flow or with permissions.
//!
//! Their text is the same in every project and layer, and should stay so: Codex asks for trust again
//! when a command changes, and Claude Code runs a handler once only if its copies are identical.

use taskflow_schema::{Harness, HarnessSet, PerHarness, Value};

use super::opencode::{PLUGIN, install_plugin};
use crate::content::Content;
use crate::harness::{codex, copilot, cursor, gemini};
use crate::output::Output;
use crate::paths::CLAUDE_SETTINGS;
use crate::shared::{Shape, mark_as_skipped};

const GATE: &str = "taskflow gate";

/// Says nothing where `taskflow` is missing, since no move can be made there either. The
/// harness's process shows whether a session that has gone quiet is alive.
const FOR_SH: &str = "TASKFLOW_HARNESS_PID=$PPID taskflow gate 2>/dev/null || true";
const FOR_POWERSHELL: &str = "try { taskflow gate } catch {}; exit 0";

/// The events at which a call is judged.
const BEFORE_A_TOOL: PerHarness<&[&str]> = PerHarness {
    claude: &["PreToolUse"],
    // Cursor can ask only at the second.
    cursor: &["preToolUse", "beforeShellExecution"],
    codex: &["PreToolUse"],
    gemini: &["BeforeTool"],
    copilot: &["PreToolUse"],
    opencode: &[],
};

/// The events by which a session is followed.
const EVENTS: PerHarness<&[&str]> = PerHarness {
    claude: &[
        "SessionStart",
        "UserPromptExpansion",
        "UserPromptSubmit",
        "PreToolUse",
        "PermissionRequest",
        "PostToolUse",
        "Stop",
        "SessionEnd",
    ],
    cursor: &["sessionStart", "beforeSubmitPrompt", "postToolUse", "stop", "sessionEnd"],
    codex: &[
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PermissionRequest",
        "PostToolUse",
        "Stop",
        "SessionEnd",
    ],
    gemini: &[
        "SessionStart",
        "BeforeAgent",
        "BeforeTool",
        "Notification",
        "AfterTool",
        "AfterAgent",
        "SessionEnd",
    ],
    copilot: &[
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "notification",
        "PostToolUse",
        "Stop",
        "SessionEnd",
    ],
    opencode: &[],
};

/// Writes them for the harnesses whose sessions are `followed`, or whose calls are `judged`.
pub(crate) fn install(followed: HarnessSet, judged: HarnessSet, out: &mut Output<'_>) {
    for harness in (followed | judged).iter() {
        let out = &mut out.for_harness(harness);
        let Some((path, shape, handler)) = entry(harness) else {
            install_plugin(out);
            continue;
        };
        let lists = [(followed, EVENTS), (judged, BEFORE_A_TOOL)].into_iter();
        for event in lists.filter(|it| it.0.contains(harness)).flat_map(|it| it.1.of(harness)) {
            out.hook(path, shape, event, None, handler.clone());
        }
    }
}

/// Whether `content` is exactly one of them.
pub(crate) fn is_own(content: &Content) -> bool {
    let mut handlers = HarnessSet::ALL.iter().filter_map(entry);
    match content {
        Content::File(bytes) => **bytes == *PLUGIN.as_bytes(),
        Content::Entry(found) => handlers.any(|(.., handler)| handler == *found),
    }
}

/// Whether a hook's `handler` is one that some version of taskflow writes for the gates.
pub fn runs_gate(handler: &Value) -> bool {
    let is_older =
        |line: &str| line.strip_prefix(GATE).is_some_and(|rest| rest.starts_with(" || "));
    is_own(&Content::Entry(handler.clone()))
        || handler.get("command").and_then(Value::as_str).is_some_and(is_older)
}

/// The file, the shape and the handler of the entries of `harness`, unless it takes a plugin.
fn entry(harness: Harness) -> Option<(&'static str, Shape, Value)> {
    let handler = |keys: &[(&str, &str)]| {
        let keys = [&[("type", "command")], keys].concat();
        Value::object(keys.into_iter().map(|(key, text)| (key, text.into())))
    };
    let (facts, handler) = match harness {
        Harness::Claude => {
            // Both run Claude Code's entries, even where they are not among the harnesses. On
            // Windows, Copilot would take a command that PowerShell cannot read for a denial.
            let mut marked = handler(&[("command", FOR_SH)]).into_object();
            mark_as_skipped(&mut marked, [Harness::Copilot, Harness::Cursor].into_iter().collect());
            marked.insert("powershell".to_owned(), "exit 0".into());
            return Some((CLAUDE_SETTINGS, Shape::GroupedHook, marked.into()));
        }
        Harness::Cursor => {
            let line = for_either_shell("taskflow gate 2>/dev/null || echo {}");
            (&cursor::HOOKS, Value::object([("command", line.into())]))
        }
        Harness::Codex => {
            let windows = r#"cmd /c "taskflow gate 2>nul & exit 0""#;
            (&codex::HOOKS, handler(&[("command", FOR_SH), ("commandWindows", windows)]))
        }
        Harness::Gemini => (&gemini::HOOKS, handler(&[("command", &for_either_shell(FOR_SH))])),
        Harness::Copilot => {
            (&copilot::HOOKS, handler(&[("bash", FOR_SH), ("powershell", FOR_POWERSHELL)]))
        }
        _ => return None,
    };
    Some((facts.file, facts.shape, handler))
}

/// One line for a harness that has no key for Windows, and uses PowerShell there. Each shell takes
/// the other's part for a comment.
fn for_either_shell(sh: &str) -> String {
    format!("echo `# <#` >/dev/null; {sh} #> | Out-Null; {FOR_POWERSHELL}")
}
