//! Hooks: their commands, events and matchers.

use indexmap::IndexSet;
use taskflow_schema::Hook;

use crate::harness::dialect::tools::Tools;
use crate::harness::dialect::{Names, shell_word, translate};
use crate::output::Output;

const TOOL_EVENTS: [&str; 5] =
    ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"];

/// Claude Code ignores a matcher on these, so no other harness may obey one.
const UNMATCHED_EVENTS: [&str; 2] = ["UserPromptSubmit", "Stop"];

/// Sets the variable as Claude Code would, from any folder of the project.
const FIND_PROJECT: &str = r#"export CLAUDE_PROJECT_DIR="$(until [ -d .taskflow ] || [ "$PWD" = / ]; do cd ..; done; pwd)""#;

/// A hook in another harness's words.
pub(super) struct Translated {
    pub(super) event: &'static str,
    pub(super) matcher: Option<String>,
    pub(super) command: String,
}

impl Translated {
    /// Translates `hook`, or warns why it cannot run there.
    pub(super) fn new(
        hook: &Hook,
        events: Names,
        tools: &Tools,
        out: &mut Output<'_>,
    ) -> Option<Self> {
        let Some(event) = translate(events, &hook.event) else {
            let loss = format!("there is no `{}` event, so the hook never runs", hook.event);
            out.loss("event", &loss, "Choose another event");
            return None;
        };
        let is_plain = runs_a_command(hook) && !hook.extra.contains_key("args");
        let Some(command) = command_of(hook).filter(|_| is_plain) else {
            let loss = "only a plain shell command can be a hook, so this one never runs";
            out.loss("extra", loss, "Write it as one `command`");
            return None;
        };
        if hook.extra.contains_key("if") {
            let loss = "`if` is ignored, so the hook runs more often";
            out.loss("extra/if", loss, "Test the condition in the command");
        }
        let matcher = match hook.matcher.as_deref() {
            None | Some("" | "*" | ".*") => None,
            Some(_) if UNMATCHED_EVENTS.contains(&hook.event.as_str()) => None,
            Some(matcher) if is_about_a_tool(hook) => Some(tool_matcher(matcher, tools, out)?),
            Some(matcher) => Some(matcher.to_owned()),
        };
        Some(Self { event, matcher, command })
    }

    /// The command, for a harness that does not tell a hook where the project is.
    pub(super) fn finding_the_project(&self, hook: &Hook) -> String {
        if hook.script.is_some() || self.command.contains("CLAUDE_PROJECT_DIR") {
            format!("{FIND_PROJECT}; {}", self.command)
        } else {
            self.command.clone()
        }
    }
}

/// The shell command of a hook: its own, or its script's path, quoted.
pub(super) fn command_of(hook: &Hook) -> Option<String> {
    let script = || {
        let path = hook.script.as_ref()?.path();
        Some(format!("\"$CLAUDE_PROJECT_DIR\"/{}", shell_word(path.as_str())))
    };
    hook.command.clone().or_else(|| runs_a_command(hook).then(script)?)
}

pub(super) fn is_about_a_tool(hook: &Hook) -> bool {
    TOOL_EVENTS.contains(&hook.event.as_str())
}

/// The names that a matcher lists.
pub(super) fn alternatives(matcher: &str) -> impl Iterator<Item = &str> {
    matcher.split(['|', ',']).map(str::trim)
}

fn runs_a_command(hook: &Hook) -> bool {
    hook.extra.get("type").is_none_or(|kind| kind.as_str() == Some("command"))
}

/// A pattern cannot be translated, and neither can a tool that the harness lacks.
fn tool_matcher(matcher: &str, tools: &Tools, out: &mut Output<'_>) -> Option<String> {
    let mut known = IndexSet::new();
    for name in alternatives(matcher) {
        match tools.names(name) {
            Some(theirs) => known.extend(theirs.iter().map(|name| name.replace('*', ".*"))),
            None => {
                let loss = format!("no tool matches `{name}`, so the hook misses it");
                out.loss("matcher", &loss, "Name only common tools");
            }
        }
    }
    (!known.is_empty()).then(|| known.into_iter().collect::<Vec<_>>().join("|"))
}
