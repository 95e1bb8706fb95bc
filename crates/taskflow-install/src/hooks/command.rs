//! What a hook runs.

use taskflow_schema::{Hook, Value};

use crate::harness::dialect::shell_word;

/// The `type` of a hook's handler.
pub(super) fn handler_type(hook: &Hook) -> &str {
    hook.extra.get("type").map_or("command", |kind| kind.as_str().unwrap_or_default())
}

/// The `command` of Claude Code's handler: the hook's own, or its script's path.
pub(super) fn command_of(hook: &Hook) -> Option<String> {
    let script = || {
        let path = hook.script.as_ref().filter(|_| handler_type(hook) == "command")?.path();
        // With `args` no shell reads the command, so quotes would be part of the path.
        Some(if has_args(hook) {
            format!("${{CLAUDE_PROJECT_DIR}}/{path}")
        } else {
            format!("\"$CLAUDE_PROJECT_DIR\"/{}", shell_word(path.as_str()))
        })
    };
    hook.command.clone().or_else(script)
}

pub(super) fn has_args(hook: &Hook) -> bool {
    hook.extra.contains_key("args")
}

/// Returns the hook as one command line for `sh`, or `None` if it cannot be one.
pub(super) fn shell_line(hook: &Hook) -> Option<String> {
    let command = command_of(hook).filter(|_| handler_type(hook) == "command")?;
    let Some(args) = hook.extra.get("args") else {
        let shell = hook.extra.get("shell").and_then(Value::as_str);
        return (shell != Some("powershell")).then_some(command);
    };
    let args: Vec<_> = args.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
    let words: Vec<_> = [command.as_str()].into_iter().chain(args).map(argument).collect();
    Some(format!("exec {}", words.join(" ")))
}

/// Quotes `text` as one shell word. Only `${CLAUDE_PROJECT_DIR}` is expanded, as in Claude Code.
fn argument(text: &str) -> String {
    if text.is_empty() {
        return shell_word(text);
    }
    let quoted = |piece: &str| if piece.is_empty() { String::new() } else { shell_word(piece) };
    let pieces: Vec<_> = text.split("${CLAUDE_PROJECT_DIR}").map(quoted).collect();
    pieces.join("\"$CLAUDE_PROJECT_DIR\"")
}
