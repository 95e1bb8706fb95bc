//! Gemini CLI, which refuses a subagent with any key or tool that it does not know.

use taskflow_schema::{Command, CommandForm, Harness, HarnessSet, McpServer, Object, Value};
use taskflow_syntax::toml_text;

use super::adapter::{Adapter, Delegate, Home, Prompt};
use super::dialect::hooks::{HookFacts, StartsIn};
use super::dialect::servers::{self, Transport};
use super::dialect::text::{claude_only_syntax, imports, respell_after, shell_commands};
use super::dialect::tools::Tools;
use super::dialect::{Names, object};
use crate::output::Output;
use crate::paths::{GEMINI_MD, SHARED_SKILLS};
use crate::shared::{LenientSyntax, Shape};

pub(crate) const SETTINGS: &str = ".gemini/settings.json";

const TOOL_NAMES: Names = &[
    ("Bash", "run_shell_command"),
    ("Read", "read_file|read_many_files"),
    ("Write", "write_file"),
    ("Edit", "replace"),
    ("MultiEdit", "replace"),
    ("Glob", "glob|list_directory"),
    ("LS", "list_directory"),
    ("Grep", "grep_search"),
    ("WebFetch", "web_fetch"),
    ("WebSearch", "google_web_search"),
    ("Skill", "activate_skill"),
    ("Agent", "invoke_agent"),
    ("Task", "invoke_agent"),
];

pub(crate) const TOOLS: Tools = Tools {
    // A subagent cannot start another, so it cannot be granted the last two.
    built_in: TOOL_NAMES.split_at(TOOL_NAMES.len() - 2).0,
    of_server: |server, tool| Some(format!("mcp_{server}_{}", tool.unwrap_or("*"))),
};

const SERVER_KEYS: &[&str] = &["cwd", "timeout", "trust", "includeTools", "excludeTools"];

pub(crate) const HOOKS: HookFacts = HookFacts {
    harness: Harness::Gemini,
    file: SETTINGS,
    folder: None,
    shape: Shape::GroupedHook,
    command_keys: ("command", None),
    timeout: ("timeout", 1000),
    events: &[
        ("SessionStart", "SessionStart"),
        ("SessionEnd", "SessionEnd"),
        ("UserPromptSubmit", "BeforeAgent"),
        ("Stop", "AfterAgent"),
        ("PreToolUse", "BeforeTool"),
        ("PostToolUse", "AfterTool"),
        ("PreCompact", "PreCompress"),
        ("Notification", "Notification"),
    ],
    tools: TOOL_NAMES,
    server_tool: |server, tool| Some(format!("mcp_{server}_{tool}")),
    never_occurs: &[
        ("SessionStart", "compact"),
        ("SessionStart", "fork"),
        ("SessionEnd", "resume"),
        ("Notification", "idle_prompt"),
        ("Notification", "auth_success"),
        ("Notification", "elicitation_dialog"),
    ],
    starts_in: StartsIn::ProjectRoot,
    has_short_timeout: true,
};

pub(super) struct Gemini;

impl Adapter for Gemini {
    fn home(&self, command: &Command, _: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule => Home::Block(GEMINI_MD),
            CommandForm::Skill => Home::Skill(SHARED_SKILLS),
            _ => Home::Own(Harness::Gemini),
        }
    }

    fn command(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let mut body = prompt.body.clone();
        // Gemini CLI expands `!{`, `@{` and `{{args}}`, and has no escape for them. Only a prompt
        // that targets Gemini CLI alone can intend that.
        if !out.targets_one_harness() {
            body = body.replace("!{", "! {");
            for token in ["@{", "{{args}}"].into_iter().filter(|token| body.contains(token)) {
                let loss = format!("`{token}` in its prompt is expanded there");
                out.loss("modules", &loss, "Spell it another way");
            }
            body = with_injections(&body);
            if let Some(syntax) = claude_only_syntax(&body) {
                let loss = format!("{syntax} in its prompt stays plain text");
                out.loss("modules", &loss, "Say it in words, or use `$ARGUMENTS`");
            }
        }
        let members = [
            ("description", prompt.description.into()),
            ("prompt", body.replace("$ARGUMENTS", "{{args}}").into()),
        ];
        let path = format!(".gemini/commands/{}.toml", prompt.name.nested());
        let members = prompt.merged(object(&members, &Object::new()));
        out.toml_file(&path, &members, "command/for/gemini");
    }

    fn block_text(&self, body: String, out: &Output<'_>) -> String {
        if out.targets_one_harness() { body } else { without_imports(&body) }
    }

    fn keep_skill_from_model(&self, _: &str, out: &mut Output<'_>) {
        out.skill_stays_invocable();
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let Delegate { subagent, description, body } = delegate;
        let name = subagent.name.as_str();
        if !toml_text::is_bare(name) || name.contains(char::is_uppercase) {
            let remedy = "Use only lower-case letters, digits, `-` and `_`";
            return out.loss("name", "the name is refused, so the subagent is left out", remedy);
        }
        let mut tools = TOOLS.granted(subagent, out);
        if let Some(tools) = &mut tools {
            // Gemini CLI ends a server's name at its first `_`, and would refuse the subagent.
            tools.retain(|tool| {
                let server = tool.strip_prefix("mcp_").and_then(|rest| rest.strip_suffix("_*"));
                let Some(server) = server.filter(|server| server.contains('_')) else {
                    return true;
                };
                let loss = format!(
                    "the server `{server}` cannot be granted whole, so the subagent does not get \
                     its tools"
                );
                out.loss("tools", &loss, "Name the server without `_`");
                false
            });
        }
        let members = [
            ("name", name.into()),
            ("description", description.into()),
            ("tools", tools.map(Value::from_iter).into()),
            ("model", out.own_model(subagent).into()),
        ];
        let frontmatter = out.merged(object(&members, &Object::new()), &subagent.harness_keys);
        out.markdown(&format!(".gemini/agents/{name}.md"), frontmatter, without_inputs(&body));
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        let Some(transport) = Transport::of(server, Transport::ALL, out) else { return };
        let mut config = servers::config(server, SERVER_KEYS, out, servers::in_braces);
        match transport {
            Transport::Stdio => config.shift_remove("type"),
            remote => config.insert("type".to_owned(), remote.as_str().into()),
        };
        out.server(SETTINGS, "mcpServers", server, config);
    }

    fn rejected_syntax(&self) -> &'static [LenientSyntax] {
        &[LenientSyntax::ByteOrderMark, LenientSyntax::TrailingComma]
    }
}

/// Escapes each `${word}` in a subagent's prompt with Markdown's backslash. Gemini CLI takes it for
/// an input, and stops the subagent if the input is unknown.
pub(super) fn without_inputs(body: &str) -> String {
    respell_after(body, "${", &mut |stretch| {
        let after = stretch.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        (after.starts_with('}') && after.len() < stretch.len()).then(|| [r"$\{", stretch].concat())
    })
}

/// Rewrites the shell commands and file references in `body` in Gemini CLI's syntax. Only `@./path`
/// is taken for a file, since `@name` may be a person or a package.
pub(super) fn with_injections(body: &str) -> String {
    let body = with_shell_commands(body);
    let words = body.split_inclusive(char::is_whitespace).map(|word| {
        let Some(rest) = word.strip_prefix("@./") else { return word.to_owned() };
        let path = rest.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/');
        let is_path = !path.is_empty() && !path.contains(['{', '}', '$']);
        if is_path { format!("@{{{path}}}{}", &rest[path.len()..]) } else { word.to_owned() }
    });
    words.collect()
}

/// Replaces Claude Code's `` !`cmd` `` with `!{cmd}`. A command with braces or `$ARGUMENTS` is left
/// as it is, because its meaning would change.
fn with_shell_commands(body: &str) -> String {
    let (mut text, mut taken) = (String::new(), 0);
    for (at, command) in shell_commands(body) {
        if at >= taken && !command.contains(['{', '}']) && !command.contains("$ARGUMENTS") {
            text.extend([&body[taken..at], "!{", command, "}"]);
            taken = at + command.len() + "!``".len();
        }
    }
    text + &body[taken..]
}

/// Puts backticks around each word that Gemini CLI would take for an import in `GEMINI.md`.
fn without_imports(body: &str) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for (at, word) in imports(body) {
        let word = word.trim_end_matches(|c| ".,;:!?)".contains(c));
        text.extend([&body[copied..at], "`", word, "`"]);
        copied = at + word.len();
    }
    text + &body[copied..]
}
