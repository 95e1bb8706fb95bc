//! What several adapters need in order to translate from Claude Code's dialect, which is taskflow's.

use taskflow_schema::{Hook, Object, Subagent, Value};

use crate::render::Output;
use crate::variables::Piece;

/// Pairs of Claude Code's name and another harness's.
pub(super) type Names = &'static [(&'static str, &'static str)];

const EDITING_TOOLS: [&str; 4] = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const TOOL_EVENTS: [&str; 5] =
    ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"];

pub(super) fn translate(names: Names, name: &str) -> Option<&'static str> {
    names.iter().find(|(ours, _)| *ours == name).map(|(_, theirs)| *theirs)
}

/// The members that are not `null`, then `extra`.
pub(super) fn object<'a>(
    members: impl IntoIterator<Item = (&'a str, Value)>,
    extra: &Object,
) -> Object {
    let mut object = Value::object(members).into_object();
    object.extend(extra.clone());
    object
}

/// The tool's name without its arguments: `Bash` of `Bash(git:*)`.
pub(super) fn tool_name(tool: &str) -> &str {
    tool.split('(').next().unwrap_or(tool).trim()
}

/// The subagent's tools, unless it has them all.
pub(super) fn tool_limit(subagent: &Subagent) -> Option<&[String]> {
    subagent.tools.as_deref().filter(|tools| !tools.iter().any(|tool| tool == "*"))
}

pub(super) fn may_edit(subagent: &Subagent) -> bool {
    tool_limit(subagent)
        .is_none_or(|tools| tools.iter().any(|tool| EDITING_TOOLS.contains(&tool_name(tool))))
}

pub(super) fn is_readonly(subagent: &Subagent) -> bool {
    subagent.readonly == Some(true)
}

/// Warns of restrictions that only Claude Code's own keys express.
pub(super) fn warn_of_extra_limits(subagent: &Subagent, out: &mut Output<'_>) {
    let plans_only = subagent.extra.get("permissionMode").and_then(Value::as_str) == Some("plan");
    let key = subagent
        .extra
        .contains_key("disallowedTools")
        .then_some("disallowedTools")
        .or(plans_only.then_some("permissionMode"));
    if let Some(key) = key {
        out.loss(
            &format!("extra/{key}"),
            &format!("`{key}` restricts nothing there"),
            "Express the limit with `tools` and `readonly`",
        );
    }
}

/// The shell command of a hook: its own, or its script's path, quoted.
pub(super) fn command_of(hook: &Hook) -> Option<String> {
    let script = || {
        let path = hook.script.as_ref()?.path();
        let is_plain =
            path.as_str().chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
        let word = if is_plain {
            path.to_string()
        } else {
            format!("'{}'", path.as_str().replace('\'', r"'\''"))
        };
        Some(format!("\"$CLAUDE_PROJECT_DIR\"/{word}"))
    };
    hook.command.clone().or_else(|| runs_a_command(hook).then(script)?)
}

fn runs_a_command(hook: &Hook) -> bool {
    hook.extra.get("type").is_none_or(|kind| kind.as_str() == Some("command"))
}

/// A hook in another harness's words.
pub(super) struct Translated {
    pub(super) event: &'static str,
    pub(super) matcher: Option<String>,
    pub(super) command: String,
}

/// Translates a hook, or warns why it cannot run there.
pub(super) fn translate_hook(
    hook: &Hook,
    events: Names,
    tools: Names,
    out: &mut Output<'_>,
) -> Option<Translated> {
    let Some(event) = translate(events, &hook.event) else {
        out.loss(
            "event",
            &format!("there is no `{}` event, so the hook never runs", hook.event),
            "Choose another event",
        );
        return None;
    };
    let Some(command) =
        command_of(hook).filter(|_| runs_a_command(hook) && !hook.extra.contains_key("args"))
    else {
        out.loss(
            "extra",
            "only a plain shell command can be a hook, so this one never runs",
            "Write it as one `command`",
        );
        return None;
    };
    if hook.extra.contains_key("if") {
        out.loss(
            "extra/if",
            "`if` is ignored, so the hook runs more often",
            "Test the condition in the command",
        );
    }
    let matcher =
        match hook.matcher.as_deref().filter(|matcher| !matches!(*matcher, "" | "*" | ".*")) {
            Some(matcher) if TOOL_EVENTS.contains(&hook.event.as_str()) => {
                Some(translate_matcher(matcher, tools, out)?)
            }
            other => other.map(str::to_owned),
        };
    Some(Translated { event, matcher, command })
}

/// A pattern cannot be translated, and neither can a tool that the harness lacks.
fn translate_matcher(matcher: &str, tools: Names, out: &mut Output<'_>) -> Option<String> {
    let mut known = indexmap::IndexSet::new();
    for name in matcher.split(['|', ',']).map(str::trim) {
        match translate(tools, name) {
            Some(theirs) => known.extend(theirs.split('|')),
            None => out.loss(
                "matcher",
                &format!("no tool matches `{name}`, so the hook misses it"),
                "Name only common tools",
            ),
        }
    }
    (!known.is_empty()).then(|| known.into_iter().collect::<Vec<_>>().join("|"))
}

/// Spells a variable for a harness that knows the environment, but no defaults.
pub(super) fn without_default(
    piece: Piece<'_>,
    out: &mut Output<'_>,
    project_folder: &str,
    spell: impl Fn(&str) -> String,
) -> String {
    match piece {
        Piece::Input { name, default } => {
            if default.is_some_and(|default| !default.is_empty()) {
                let remedy =
                    "Declare the input with `\"secret\": false` and give its value in the config";
                out.loss("config", &format!("the default of `{name}` is dropped"), remedy);
            }
            spell(name.as_str())
        }
        Piece::ProjectFolder(_) => project_folder.to_owned(),
        Piece::OfHarness(spelling) | Piece::Text(spelling) => spelling.to_owned(),
    }
}

/// How an MCP server is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Transport {
    Stdio,
    Http,
    Sse,
}

/// The transport of `config`, if the harness has it. Otherwise warns.
pub(super) fn transport(
    config: &Object,
    supported: &[Transport],
    out: &mut Output<'_>,
) -> Option<Transport> {
    let name = config
        .get("type")
        .and_then(Value::as_str)
        .unwrap_or(if config.contains_key("url") { "http" } else { "stdio" });
    let transport = match name {
        "stdio" => Some(Transport::Stdio),
        "http" | "streamable-http" => Some(Transport::Http),
        "sse" => Some(Transport::Sse),
        _ => None,
    };
    transport.filter(|transport| supported.contains(transport)).or_else(|| {
        out.loss(
            "config/type",
            &format!("there is no `{name}` transport, so the server is left out"),
            "Use `http` or `stdio`",
        );
        None
    })
}
