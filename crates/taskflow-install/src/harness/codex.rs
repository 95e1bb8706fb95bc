//! Codex, which has skills in the place of commands, and expands no variables.

use indexmap::IndexSet;
use taskflow_schema::{Command, CommandForm, Harness, HarnessSet, McpServer, Object, Value};
use taskflow_syntax::toml_text;

use super::adapter::{Adapter, Delegate, Home};
use super::dialect::hooks::{HookFacts, StartsIn};
use super::dialect::servers::{self, Transport};
use super::dialect::{object, shell_word, tools};
use crate::output::Output;
use crate::paths::{AGENTS_FILE, SHARED_SKILLS};
use crate::shared::{LenientSyntax, Shape, Slot};
use crate::variables::{Piece, braced, inputs_in, pieces};

pub(crate) const CONFIG: &str = ".codex/config.toml";
pub(crate) const MAX_INSTRUCTION_BYTES: usize = 32 * 1024;

const SERVER_KEYS: &[&str] = &[
    "cwd",
    "enabled",
    "enabled_tools",
    "disabled_tools",
    "startup_timeout_sec",
    "tool_timeout_sec",
];

pub(crate) const HOOKS: HookFacts = HookFacts {
    harness: Harness::Codex,
    file: ".codex/hooks.json",
    folder: None,
    shape: Shape::GroupedHook,
    command_keys: ("command", Some("commandWindows")),
    timeout: ("timeout", 1),
    events: &[
        ("SessionStart", "SessionStart"),
        ("SessionEnd", "SessionEnd"),
        ("UserPromptSubmit", "UserPromptSubmit"),
        ("PreToolUse", "PreToolUse"),
        ("PermissionRequest", "PermissionRequest"),
        ("PostToolUse", "PostToolUse"),
        ("PreCompact", "PreCompact"),
        ("PostCompact", "PostCompact"),
        ("SubagentStart", "SubagentStart"),
        ("SubagentStop", "SubagentStop"),
        ("Stop", "Stop"),
    ],
    tools: &[("Bash", "Bash"), ("Write", "Write"), ("Edit", "Edit"), ("MultiEdit", "Edit")],
    server_tool: |server, tool| match (server, tool) {
        (".*", ".*") => Some("mcp__.*".to_owned()),
        _ => Some(format!("mcp__{server}__{tool}").replace('-', "_")),
    },
    never_occurs: &[],
    starts_in: StartsIn::AnyFolder,
    has_short_timeout: false,
};

pub(super) struct Codex;

impl Adapter for Codex {
    fn home(&self, command: &Command, _: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule => Home::Block(AGENTS_FILE),
            _ => Home::Skill(SHARED_SKILLS),
        }
    }

    fn keep_skill_from_model(&self, folder: &str, out: &mut Output<'_>) {
        let policy = "policy:\n  allow_implicit_invocation: false\n";
        out.file_unless_wanted(&format!("{folder}/agents/openai.yaml"), policy);
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let Delegate { subagent, description, body } = delegate;
        tools::warn_of_extra_limits(subagent, out);
        let keys = [
            ("readonly", tools::is_readonly(subagent)),
            ("tools", tools::limit(subagent).is_some()),
        ];
        // Users cannot fix a built-in's loss, so the manual lists it instead.
        if let Some((key, _)) = keys.into_iter().find(|(_, limits)| *limits && !out.is_shipped) {
            let loss = format!("`{key}` is not enforced, so it can do all that its parent can");
            let remedy = "Start Codex with `--sandbox read-only` where that matters";
            out.loss(key, &loss, remedy);
        }
        // Codex documents `sandbox_mode`, but gives a subagent its parent's sandbox all the same.
        let is_sandboxed = tools::is_readonly(subagent) || !tools::may_edit(subagent);
        let members = [
            ("name", subagent.name.as_str().into()),
            ("description", description.into()),
            ("model", out.own_model(subagent).into()),
            ("sandbox_mode", is_sandboxed.then_some("read-only").into()),
            ("developer_instructions", body.into()),
        ];
        let members = out.merged(object(&members, &Object::new()), &subagent.harness_keys);
        out.toml_file(&format!(".codex/agents/{}.toml", subagent.name), &members, "for/codex");
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        if !toml_text::is_bare(&server.name) {
            let remedy = "Use only letters, digits, `-` and `_`";
            return out.loss("name", "the name is refused, so the server is left out", remedy);
        }
        let Some(transport) = Transport::of(server, &[Transport::Stdio, Transport::Http], out)
        else {
            return;
        };
        let mut config = servers::config(server, SERVER_KEYS, out, servers::in_braces);
        let table = match transport {
            Transport::Stdio => Some(stdio(&mut config, out)),
            _ => http(&mut config, out),
        };
        let Some(mut table) = table else { return };
        table.extend(config.into_iter().filter(|(key, _)| SERVER_KEYS.contains(&key.as_str())));
        let table = out.merged(table, &server.harness_keys).into();
        if toml_text::fits(&table) {
            let slot = Slot::new(Shape::Table, &["mcp_servers"], &server.name);
            out.entry(CONFIG, slot, table);
        } else {
            let loss = "TOML cannot hold one of its values, so the server is left out";
            out.loss("config", loss, "Remove each `null` and each huge number");
        }
    }

    fn rejected_syntax(&self) -> &'static [LenientSyntax] {
        &[LenientSyntax::Comment, LenientSyntax::TrailingComma]
    }
}

/// Returns the table of a stdio server. Codex can only pass a variable on under its own name, so a
/// server that uses one in any other way is started through `sh`.
fn stdio(config: &mut Object, out: &mut Output<'_>) -> Object {
    let mut words = servers::take_command_line(config);
    let (mut expanded, literal): (Vec<_>, Vec<_>) =
        servers::take_pairs(config, "env").into_iter().partition(|(_, text)| has_variable(text));
    let texts = expanded.iter().map(|(_, text)| text).chain(&words);
    let passed: IndexSet<_> =
        texts.flat_map(|text| inputs_in(text)).map(|(name, _)| name.to_string()).collect();

    expanded.retain(|(name, text)| *text != braced(name, None));
    if !expanded.is_empty() || words.iter().any(|word| has_variable(word)) {
        let loss =
            "it expands no variables, so the server starts through `sh`, which Windows lacks";
        out.loss("config", loss, "Use each variable only as `\"NAME\": \"${NAME}\"` under `env`");
        let settings =
            expanded.iter().map(|(name, text)| expanding_word(&format!("{name}={text}")));
        let exports: String = settings.map(|setting| format!("export {setting}; ")).collect();
        let line: Vec<_> = words.iter().map(|word| expanding_word(word)).collect();
        words = vec!["sh".to_owned(), "-c".to_owned(), format!("{exports}exec {}", line.join(" "))];
    }
    let mut words = words.into_iter();
    Value::object([
        ("command", words.next().into()),
        ("args", (words.len() > 0).then(|| Value::from_iter(words)).into()),
        ("env", servers::from_pairs(literal)),
        ("env_vars", (!passed.is_empty()).then(|| Value::from_iter(passed)).into()),
    ])
    .into_object()
}

fn http(config: &mut Object, out: &mut Output<'_>) -> Option<Object> {
    let url = config.shift_remove("url")?;
    if url.as_str().is_some_and(has_variable) {
        let loss = "a URL cannot hold a variable, so the server is left out";
        out.loss("config/url", loss, servers::GIVE_VALUE_IN_CONFIG);
        return None;
    }
    let (mut bearer, mut literal, mut from_environment) = (None, Vec::new(), Vec::new());
    for (header, text) in servers::take_pairs(config, "headers") {
        match &pieces(&text)[..] {
            _ if !has_variable(&text) => literal.push((header, text.clone())),
            [Piece::Input { name, default }] => {
                servers::drop_default(name.as_str(), *default, out);
                from_environment.push((header, name.to_string()));
            }
            [Piece::Text("Bearer "), Piece::Input { name, default }]
                if header.eq_ignore_ascii_case("authorization") =>
            {
                servers::drop_default(name.as_str(), *default, out);
                bearer = Some(name.to_string());
            }
            _ => {
                let loss =
                    format!("the header `{header}` mixes text and a variable, so it is dropped");
                out.loss("config/headers", &loss, "Put its whole value in one variable");
            }
        }
    }
    let members = [
        ("url", url),
        ("bearer_token_env_var", bearer.into()),
        ("http_headers", servers::from_pairs(literal)),
        ("env_http_headers", servers::from_pairs(from_environment)),
    ];
    Some(object(&members, &Object::new()))
}

fn has_variable(text: &str) -> bool {
    inputs_in(text).next().is_some()
}

/// Quotes `text` as one shell word in which only its variables are expanded.
fn expanding_word(text: &str) -> String {
    let inside_quotes = |text: &str| {
        let escape = |c| ['"', '\\', '$', '`'].contains(&c).then_some('\\').into_iter().chain([c]);
        text.chars().flat_map(escape).collect::<String>()
    };
    let parts = pieces(text).into_iter().map(|piece| match piece {
        Piece::Input { name, default } => {
            format!("\"{}\"", braced(name.as_str(), default.map(inside_quotes).as_deref()))
        }
        Piece::Text(text) | Piece::ProjectFolder(text) | Piece::OfHarness(text) => shell_word(text),
    });
    if text.is_empty() { shell_word(text) } else { parts.collect() }
}
