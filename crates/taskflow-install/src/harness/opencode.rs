//! OpenCode, which sends a subagent's unknown keys to the model's API.

use indexmap::IndexSet;
use taskflow_schema::{Command, CommandForm, Harness, HarnessSet, McpServer, Object, Value};

use super::adapter::{Adapter, Delegate, Home, Prompt};
use super::dialect::hooks::{HookFacts, StartsIn};
use super::dialect::object;
use super::dialect::servers::{self, Transport};
use super::dialect::text::respell_after;
use super::dialect::tools::Tools;
use crate::output::Output;
use crate::paths::{AGENTS_FILE, CLAUDE_SKILLS, OPENCODE_HOOKS, SHARED_SKILLS};
use crate::shared::Shape;

pub(crate) const TOOLS: Tools = Tools {
    built_in: &[
        ("Bash", "bash"),
        ("Read", "read"),
        ("Write", "edit"),
        ("Edit", "edit"),
        ("MultiEdit", "edit"),
        ("NotebookEdit", "edit"),
        ("Glob", "glob|list"),
        ("LS", "list"),
        ("Grep", "grep"),
        ("WebFetch", "webfetch"),
        ("WebSearch", "websearch"),
        ("Agent", "task"),
        ("Task", "task"),
        ("Skill", "skill"),
        ("TodoWrite", "todowrite"),
        ("AskUserQuestion", "question"),
        ("LSP", "lsp"),
    ],
    of_server: |server, tool| Some(format!("{server}_{}", tool.unwrap_or("*"))),
};

/// The hooks that taskflow's plugin runs.
pub(crate) const HOOKS: HookFacts = HookFacts {
    harness: Harness::OpenCode,
    file: OPENCODE_HOOKS,
    folder: None,
    shape: Shape::FlatHook,
    command_keys: ("command", None),
    timeout: ("timeout", 1),
    events: &[("PreToolUse", "PreToolUse"), ("PostToolUse", "PostToolUse")],
    tools: &[
        ("Bash", "bash"),
        ("Read", "read"),
        ("Write", "write|apply_patch"),
        ("Edit", "edit|apply_patch"),
        ("MultiEdit", "edit|apply_patch"),
        ("Grep", "grep"),
        ("Glob", "glob"),
        ("WebFetch", "webfetch"),
        ("WebSearch", "websearch"),
        ("Agent", "task"),
        ("Task", "task"),
        ("Skill", "skill"),
    ],
    // Only the server's name marks a tool as an MCP tool, so "any server" cannot be matched.
    server_tool: |server, tool| (server != ".*").then(|| format!("{server}_{tool}")),
    never_occurs: &[],
    starts_in: StartsIn::AnyFolder,
    has_short_timeout: true,
};

/// The pattern that matches every MCP tool. OpenCode names them `SERVER_TOOL`.
pub(crate) const SERVER_TOOLS: &str = "*_*";

const SERVER_KEYS: &[&str] = &["enabled", "timeout"];

pub(super) struct OpenCode;

impl Adapter for OpenCode {
    fn home(&self, command: &Command, _: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule => Home::Block(AGENTS_FILE),
            CommandForm::Skill => Home::Skill(SHARED_SKILLS),
            _ => Home::Own(Harness::OpenCode),
        }
    }

    fn command(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let frontmatter =
            prompt.merged(object(&[("description", prompt.description.into())], &Object::new()));
        let mut body = prompt.body;
        // A prompt that targets OpenCode alone is already in OpenCode's syntax.
        if !out.targets_one_harness() {
            body = without_stray_commands(&body);
            if has_numbers(&body) {
                let loss = "`$1` is the first argument there, and the second in Claude Code";
                out.loss("modules", loss, "Use `$ARGUMENTS[0]` for the first");
            }
            body = one_based(&body);
        }
        let path = format!(".opencode/commands/{}.md", prompt.name.flat());
        out.markdown(&path, frontmatter, body);
    }

    fn keep_skill_from_model(&self, _: &str, out: &mut Output<'_>) {
        out.skill_stays_invocable();
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let Delegate { subagent, description, body } = delegate;
        let permission = TOOLS.granted(subagent, out).map(|granted| denials(&granted, out));
        let members = [
            ("description", description.into()),
            ("mode", "subagent".into()),
            ("model", out.own_model(subagent).into()),
            ("permission", permission.into()),
        ];
        let frontmatter = out.merged(object(&members, &Object::new()), &subagent.harness_keys);
        out.markdown(&format!(".opencode/agents/{}.md", subagent.name), frontmatter, body);
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        let Some(transport) = Transport::of(server, Transport::ALL, out) else { return };
        let mut config = servers::config(server, SERVER_KEYS, out, |name, default, out| {
            servers::drop_default(name, default, out);
            format!("{{env:{name}}}")
        });
        let members = match transport {
            Transport::Stdio => [
                ("type", "local".into()),
                ("command", Value::from_iter(servers::take_command_line(&mut config))),
                ("environment", servers::from_pairs(servers::take_pairs(&mut config, "env"))),
            ],
            _ => [
                ("type", "remote".into()),
                ("url", config.shift_remove("url").into()),
                ("headers", servers::from_pairs(servers::take_pairs(&mut config, "headers"))),
            ],
        };
        config.retain(|key, _| SERVER_KEYS.contains(&key.as_str()));
        out.server(out.wanted.disk.opencode_config(), "mcp", server, object(&members, &config));
    }

    fn also_reads(&self) -> &'static [&'static str] {
        &[CLAUDE_SKILLS]
    }
}

/// Whether `body` has a placeholder such as `$1`, which Claude Code and OpenCode count differently.
pub(super) fn has_numbers(body: &str) -> bool {
    body.split('$').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()))
}

/// Replaces Claude Code's `$ARGUMENTS[0]` with `$1`, and so on.
pub(super) fn one_based(body: &str) -> String {
    respell_after(body, "$ARGUMENTS[", &mut |stretch| {
        let (index, rest) = stretch.split_once(']')?;
        Some(format!("${}{rest}", u64::from(index.parse::<u32>().ok()?) + 1))
    })
}

/// Puts a space between `!` and a backtick, except at the start of a word, where Claude Code runs a
/// command too. OpenCode would run what follows any such pair, even the end of a code span like
/// `#!`.
pub(super) fn without_stray_commands(body: &str) -> String {
    let mut text = String::with_capacity(body.len());
    for stretch in body.split_inclusive("!`") {
        match stretch.strip_suffix("!`") {
            Some(before) => {
                text.push_str(before);
                let starts_word = text.chars().next_back().is_none_or(char::is_whitespace);
                text.push_str(if starts_word { "!`" } else { "! `" });
            }
            None => text.push_str(stretch),
        }
    }
    text
}

/// OpenCode's own tools that are not `granted`.
pub(super) fn withheld(granted: &IndexSet<String>) -> impl Iterator<Item = &'static str> {
    let built_in = TOOLS.built_in.iter().flat_map(|(_, names)| names.split('|'));
    built_in.filter(|tool| !granted.contains(*tool))
}

/// Returns a `deny` for each tool that is not `granted`. It writes no `allow`, because that would
/// override the user's own `deny` or `ask`.
fn denials(granted: &IndexSet<String>, out: &mut Output<'_>) -> Object {
    let mut denied: Vec<_> = withheld(granted).collect();
    if granted.iter().any(|tool| tool.contains('_')) {
        let loss = "a subagent that may use one MCP tool may use them all";
        out.loss("tools", loss, "Deny the other servers under `permission` in `opencode.json`");
    } else {
        denied.push(SERVER_TOOLS);
    }
    denied.into_iter().map(|tool| (tool.to_owned(), "deny".into())).collect()
}
