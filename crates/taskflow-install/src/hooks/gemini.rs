//! Hooks for Gemini CLI.

use taskflow_schema::Hook;

use super::translation::{Scope, alternatives, is_about_a_tool};
use crate::harness::gemini::HOOKS;
use crate::output::Output;

pub(super) fn register(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let Some(mut translated) = HOOKS.translate(hook, scope, out) else { return false };
    // Gemini CLI substitutes `$NAME` and `${NAME}` before the shell sees them, whatever the quotes.
    // A hook for Gemini CLI alone may rely on that. In the adapter's command every `$` is in single
    // quotes, so an inserted `''` prevents the substitution and changes nothing else.
    translated.command = match (translated.is_native, &hook.command) {
        (false, _) => translated.command.replace('$', "$''"),
        (true, Some(_)) => translated.command,
        (true, None) => translated.command.replace("$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}"),
    };
    // Gemini CLI matches a tool's name as an unanchored pattern, and other values by equality.
    let matchers = match translated.matcher.take() {
        Some(tools) if is_about_a_tool(hook) => vec![Some(format!("^({tools})$"))],
        Some(list) => alternatives(&list).map(|name| Some(name.to_owned())).collect(),
        None => vec![None],
    };
    for matcher in matchers {
        translated.matcher = matcher;
        HOOKS.write(hook, &translated, out);
    }
    true
}
