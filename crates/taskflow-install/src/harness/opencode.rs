//! OpenCode, which has no hooks, and sends a subagent's unknown keys to the model's API.

use indexmap::IndexSet;
use taskflow_schema::{
    Command, CommandForm, Harness, HarnessSet, Markdown, McpServer, Object, Value,
};

use super::dialect::object;
use super::dialect::servers::{self, Transport};
use super::dialect::tools::Tools;
use super::{AGENTS_FILE, Adapter, Client, Delegate, Home, Prompt, SHARED_SKILLS, claude};
use crate::DiskFacts;
use crate::output::Output;
use crate::shared::{Shape, Slot};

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

/// The pattern that matches every MCP tool. OpenCode names them `SERVER_TOOL`.
pub(crate) const SERVER_TOOLS: &str = "*_*";

pub(crate) const CONFIG_WITH_COMMENTS: &str = "opencode.jsonc";

const SERVER_KEYS: &[&str] = &["enabled", "timeout"];

pub(super) struct OpenCode;

impl Adapter for OpenCode {
    fn client(&self) -> Client {
        let trust = "It needs no approval of the project.";
        Client { program: "opencode", trust }
    }

    fn home(&self, command: &Command, _: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule => Home::Block(AGENTS_FILE),
            CommandForm::Skill => Home::Skill(SHARED_SKILLS),
            _ => Home::Own(Harness::OpenCode),
        }
    }

    fn command(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let frontmatter =
            prompt.merged(object([("description", prompt.description.into())], &Object::new()));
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
        out.file(&path, Markdown { frontmatter, body }.to_string());
    }

    fn keep_skill_from_model(&self, _: &str, out: &mut Output<'_>) {
        out.skill_stays_invocable();
    }

    fn subagent(
        &self,
        Delegate { subagent, description, body }: Delegate<'_>,
        out: &mut Output<'_>,
    ) {
        let permission = TOOLS.granted(subagent, out).map(|granted| denials(&granted, out));
        let members = [
            ("description", description.into()),
            ("mode", "subagent".into()),
            ("model", out.own_model(subagent).into()),
            ("permission", permission.into()),
        ];
        let frontmatter = out.merged(object(members, &Object::new()), &subagent.harness_keys);
        let markdown = Markdown { frontmatter, body };
        out.file(&format!(".opencode/agents/{}.md", subagent.name), markdown.to_string());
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
        let slot = Slot::new(Shape::Member, &["mcp"], &server.name);
        let config = out.merged(object(members, &config), &server.harness_keys);
        out.entry(config_file(out.wanted.disk), slot, config.into());
    }

    fn also_reads(&self) -> &'static [&'static str] {
        &[claude::SKILLS]
    }
}

/// Whether `body` has a placeholder such as `$1`, which Claude Code and OpenCode count differently.
pub(super) fn has_numbers(body: &str) -> bool {
    body.split('$').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()))
}

/// Replaces Claude Code's `$ARGUMENTS[0]` with `$1`, and so on.
pub(super) fn one_based(body: &str) -> String {
    let mut stretches = body.split("$ARGUMENTS[");
    let mut text = stretches.next().unwrap_or_default().to_owned();
    for stretch in stretches {
        match stretch
            .split_once(']')
            .and_then(|(index, rest)| Some((index.parse::<u32>().ok()?, rest)))
        {
            Some((index, rest)) => text += &format!("${}{rest}", u64::from(index) + 1),
            None => text.extend(["$ARGUMENTS[", stretch]),
        }
    }
    text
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

/// The config file that the project has, or else `opencode.json`.
pub(crate) fn config_file(disk: DiskFacts) -> &'static str {
    if disk.has_opencode_jsonc { CONFIG_WITH_COMMENTS } else { "opencode.json" }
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
