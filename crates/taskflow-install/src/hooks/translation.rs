//! The translation of a hook, by the facts in a harness's table.

use indexmap::IndexSet;
use taskflow_schema::{HarnessSet, Hook, Object, Value};

use super::adapter;
use super::command::shell_line;
use crate::harness::dialect::hooks::{HookFacts, StartsIn, TOOL_EVENTS};
use crate::harness::dialect::{object, translate};
use crate::output::Output;
use crate::shared::Shape;

/// Claude Code ignores a matcher on these, so no other harness may obey one.
const UNMATCHED_EVENTS: [&str; 2] = ["UserPromptSubmit", "Stop"];

/// Sets `CLAUDE_PROJECT_DIR` as Claude Code would, from any folder of the project.
const FIND_PROJECT: &str = r#"export CLAUDE_PROJECT_DIR="$(until [ -d .taskflow ] || [ "$PWD" = / ]; do cd ..; done; pwd)""#;

/// Which harnesses a hook concerns, beyond those that get it.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// The definition's `target`.
    pub(crate) target: HarnessSet,
    /// The config's `harnesses`.
    pub(crate) enabled: HarnessSet,
}

/// A hook in another harness's words.
pub(super) struct Translated {
    pub(super) event: &'static str,
    pub(super) matcher: Option<String>,
    pub(super) command: String,
    /// In seconds.
    pub(super) timeout: Option<u32>,
    /// Whether it was written for this harness alone, and so runs without the adapter.
    pub(super) is_native: bool,
}

impl HookFacts {
    /// Translates `hook`, or warns why it cannot run there.
    pub(super) fn translate(
        &self,
        hook: &Hook,
        scope: Scope,
        out: &mut Output<'_>,
    ) -> Option<Translated> {
        let event = self.event(hook, out)?;
        let Some(line) = shell_line(hook) else {
            let loss = "only a command for `sh` can be a hook, so this one never runs";
            out.loss("extra", loss, "Write it as one `command`");
            return None;
        };
        warn_of_options(hook, out);
        let matcher = self.matcher(hook, out)?;
        let (is_native, timeout) = (scope.target == self.harness.into(), hook.timeout);
        if is_native {
            let needs_project_dir = matches!(self.starts_in, StartsIn::AnyFolder)
                && line.contains("CLAUDE_PROJECT_DIR");
            let command = match out.wanted.placement.user_level() {
                _ if !needs_project_dir => line,
                None => format!("{FIND_PROJECT}; {line}"),
                Some(_) => {
                    format!("export CLAUDE_PROJECT_DIR=\"{}\"; {line}", adapter::CURRENT_PROJECT)
                }
            };
            return Some(Translated { event, matcher, command, timeout, is_native });
        }

        Some(Translated {
            event,
            // The harness matches only tools. The adapter checks other matchers, because harnesses
            // name those values differently or ignore them.
            matcher: matcher.filter(|_| is_about_a_tool(hook)),
            command: adapter::wrap(hook, claude_matcher(hook), &line, self, out),
            timeout: timeout.or(claude_timeout(hook).filter(|_| self.has_short_timeout)),
            is_native,
        })
    }

    /// Writes the entry of `hook`, or warns why it cannot run there. Returns whether it wrote one.
    pub(super) fn register(&self, hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
        self.translate(hook, scope, out)
            .map(|translated| self.write(hook, &translated, out))
            .is_some()
    }

    pub(super) fn write(&self, hook: &Hook, translated: &Translated, out: &mut Output<'_>) {
        let Translated { event, matcher, command, timeout, .. } = translated;
        let [command, windows, timeout] = self.members(hook, Some(command.clone()), *timeout);
        let members = [
            ("type", "command".into()),
            ("matcher", matcher.clone().into()),
            command,
            windows,
            timeout,
        ];
        self.add(hook, event, object(&members, &Object::new()), out);
    }

    /// A handler's members for its command, its command on Windows and its timeout. One that the
    /// harness or the hook lacks is `null`.
    pub(super) fn members(
        &self,
        hook: &Hook,
        command: Option<String>,
        seconds: Option<u32>,
    ) -> [(&'static str, Value); 3] {
        let ((key, on_windows), (timeout, per_second)) = (self.command_keys, self.timeout);
        [
            (key, command.into()),
            (on_windows.unwrap_or_default(), on_windows.and(hook.windows.clone()).into()),
            (timeout, seconds.map(|seconds| u64::from(seconds) * per_second).into()),
        ]
    }

    /// Adds `handler` with the harness's own keys under `for`, of which `matcher` may be one.
    pub(super) fn add(&self, hook: &Hook, event: &str, handler: Object, out: &mut Output<'_>) {
        let mut handler = out.merged(handler, &hook.harness_keys);
        let matcher = match self.shape {
            Shape::GroupedHook => handler.shift_remove("matcher"),
            _ => handler.get("matcher").cloned(),
        };
        out.hook(
            self.file,
            self.shape,
            event,
            matcher.as_ref().and_then(Value::as_str),
            handler.into(),
        );
    }

    pub(super) fn has_event(&self, hook: &Hook) -> bool {
        translate(self.events, &hook.event).is_some()
    }

    /// The harness's name of the hook's event, or else a warning.
    pub(super) fn event(&self, hook: &Hook, out: &mut Output<'_>) -> Option<&'static str> {
        let event = translate(self.events, &hook.event);
        if event.is_none() {
            let loss = format!("there is no `{}` event, so the hook never runs", hook.event);
            out.loss("event", &loss, "Choose another event");
        }
        event
    }

    /// Translates the hook's matcher, and warns of each part that the harness lacks. Returns
    /// `Some(None)` if the hook matches everything, and `None` if it can match nothing.
    pub(super) fn matcher(&self, hook: &Hook, out: &mut Output<'_>) -> Option<Option<String>> {
        let Some(matcher) = claude_matcher(hook) else { return Some(None) };
        let mut known = IndexSet::new();
        for name in alternatives(matcher) {
            if self.never_occurs.contains(&(hook.event.as_str(), name)) {
                let loss =
                    format!("`{}` never occurs with `{name}`, so the hook misses it", hook.event);
                out.loss("matcher", &loss, "Remove it from the matcher");
            } else if !is_about_a_tool(hook) {
                known.insert(name.to_owned());
            } else if let Some(theirs) = self.tool(name) {
                known.extend(theirs.split('|').map(str::to_owned));
            } else if name != "PowerShell" || !alternatives(matcher).any(|name| name == "Bash") {
                // Only Claude Code has a second shell tool, so elsewhere `Bash` covers both.
                let loss = format!("no tool matches `{name}`, so the hook misses it");
                out.loss("matcher", &loss, "Name only common tools");
            }
        }
        (!known.is_empty()).then(|| Some(Vec::from_iter(known).join("|")))
    }

    /// Returns one matcher for all of Claude Code's `tools`, or `None` if the harness lacks one of
    /// them. In a tool's name, `*` is any text.
    pub(crate) fn any_of(&self, tools: &[&str]) -> Option<String> {
        let theirs = tools.iter().map(|tool| match *tool {
            "*" => Some(".*".to_owned()),
            tool => self.tool(&tool.replace('*', ".*")),
        });
        let theirs: Vec<_> = theirs.collect::<Option<_>>()?;
        let names: IndexSet<_> = theirs.iter().flat_map(|names| names.split('|')).collect();
        Some(Vec::from_iter(names).join("|"))
    }

    fn tool(&self, name: &str) -> Option<String> {
        let Some(rest) = name.strip_prefix("mcp__") else {
            return translate(self.tools, name).map(str::to_owned);
        };
        let (server, tool) = rest.split_once("__").unwrap_or((rest, ".*"));
        let tool = if tool == "*" { ".*" } else { tool };
        // A tool's name may hold `.*`, which means the same in every harness's pattern.
        let is_plain = |name: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
            !name.is_empty() && name.replace(".*", "").chars().all(is_allowed)
        };
        (self.server_tool)(server, tool).filter(|_| is_plain(server) && is_plain(tool))
    }
}

pub(super) fn is_about_a_tool(hook: &Hook) -> bool {
    TOOL_EVENTS.contains(&hook.event.as_str())
}

/// The names that a matcher lists.
pub(super) fn alternatives(matcher: &str) -> impl Iterator<Item = &str> {
    matcher.split(['|', ',']).map(str::trim)
}

/// Returns the hook's matcher, or `None` if it matches everything. A pattern that only lists tools,
/// such as `^(Edit|Write)$`, becomes the plain list.
fn claude_matcher(hook: &Hook) -> Option<&str> {
    let matcher = hook.matcher.as_deref()?;
    if matches!(matcher, "" | "*" | ".*") || UNMATCHED_EVENTS.contains(&hook.event.as_str()) {
        return None;
    }
    let list = between(matcher, '^', '$').unwrap_or(matcher);
    let list = between(list, '(', ')').unwrap_or(list);
    Some(if is_about_a_tool(hook) && !list.contains(['(', '^']) { list } else { matcher })
}

fn between(text: &str, first: char, last: char) -> Option<&str> {
    text.strip_prefix(first)?.strip_suffix(last)
}

/// Returns Claude Code's default timeout in seconds, at the events where another harness's default
/// is shorter.
fn claude_timeout(hook: &Hook) -> Option<u32> {
    (!matches!(hook.event.as_str(), "UserPromptSubmit" | "SessionEnd")).then_some(600)
}

pub(super) fn warn_of_options(hook: &Hook, out: &mut Output<'_>) {
    if hook.extra.contains_key("if") {
        let loss = "`if` is ignored, so the hook runs more often";
        out.loss("extra/if", loss, "Test the condition in the command");
    }
    for key in ["async", "asyncRewake"] {
        if hook.extra.get(key) == Some(&Value::from(true)) {
            let loss = format!("`{key}` is ignored, so the agent waits for the hook");
            out.loss(&format!("extra/{key}"), &loss, "Start the slow part with `&`");
        }
    }
}
