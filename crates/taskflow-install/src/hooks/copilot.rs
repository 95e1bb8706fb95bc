//! Hooks for GitHub Copilot. Its command line runs Claude Code's as well as its own, and its cloud
//! agent only its own.

use taskflow_schema::{Code, Harness, Hook, Subcommand, Value, hint};

use super::command::{handler_type, has_args};
use super::translation::{Scope, is_about_a_tool};
use crate::harness::copilot::HOOKS;
use crate::output::Output;

/// Whether Copilot must skip the hook in Claude Code's settings, even if it has no entry of its
/// own. Also warns of a hook whose type or URL makes Copilot reject that whole file.
pub(super) fn must_skip(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let url = hook.extra.get("url").and_then(Value::as_str).unwrap_or_default();
    let refused = match handler_type(hook) {
        "command" => {
            // Copilot drops `args`, and ignores most matchers that are not about a tool.
            let would_misfire = has_args(hook) || !is_about_a_tool(hook);
            return HOOKS.has_event(hook)
                && (would_misfire || !scope.target.contains(Harness::Copilot));
        }
        "http" if url.starts_with("https://") => return false,
        "http" => "has a `url` without `https`".to_owned(),
        other => format!("has the type `{other}`"),
    };
    out.warn(
        Code::NotExpressible,
        "extra/type",
        &format!(
            "{refused}, so GitHub Copilot rejects every hook in `.claude/settings.json`, even \
             your own"
        ),
        hint![
            "Write it as a `command`. Or run ",
            Subcommand::Import,
            ", since Copilot gets the hooks of definitions from a file of its own."
        ],
    );
    false
}
