//! Gemini CLI.

use taskflow_install::spelling;
use taskflow_schema::{Harness, Object, Value};

use super::hooks::{self, HookDialect};
use super::tools::ToolList;
use super::translation::{
    Translated, Translation, add_missing_transport, invalid, is_default_folder, respell,
    take_common_server_keys, take_names, take_required, with_braces,
};
use crate::identity::Namespace;
use crate::keys::take;
use crate::layout::{
    Dialect, HookFile, Layout, Off, PromptFolder, PromptKind, Restriction, RestrictionList,
    ServerFile, Settings, Switch,
};

const SETTINGS: &str = ".gemini/settings.json";

pub(crate) const LAYOUT: Layout = Layout {
    prompts: &[
        PromptFolder::new("commands", ".toml", PromptKind::OwnCommand(command)),
        PromptFolder::new("agents", ".md", PromptKind::OwnSubagent(subagent)),
    ],
    skills: &["skills"],
    hooks: Some(HookFile { words: Some(&HOOKS), ..HookFile::grouped(SETTINGS) }),
    servers: &[ServerFile { path: SETTINGS, key: "mcpServers", translate: Some(server) }],
    restrictions: &[
        RestrictionList { path: SETTINGS, entry: "tools.exclude", read: excluded },
        RestrictionList { path: SETTINGS, entry: "excludeTools", read: excluded },
    ],
    switches: (
        SETTINGS,
        &[
            Switch::new("mcp.excluded", Namespace::Server, Off::Listed),
            Switch::new("mcp.allowed", Namespace::Server, Off::Unlisted),
            Switch::new("hooksConfig.disabled", Namespace::Hook, Off::Listed),
            Switch::new("hooksConfig.enabled", Namespace::Hook, Off::AllIf(false)),
            Switch::new("hooks.disabled", Namespace::Hook, Off::Listed),
            Switch::new("skills.disabled", Namespace::Skill, Off::Listed),
            Switch::new("skills.enabled", Namespace::Skill, Off::AllIf(false)),
            Switch::new("agents.overrides", Namespace::Subagent, Off::NotEnabled),
        ],
    ),
    own_rules: &[".gemini/policies", ".geminiignore"],
    unread: &[Settings {
        path: SETTINGS,
        keys: &["tools", "coreTools", "mcp", "agents", "skills", "hooksConfig"],
    }],
    ..Layout::empty(Harness::Gemini, ".gemini", Dialect::Translated)
};

const TOOLS: ToolList = ToolList {
    harness: Harness::Gemini,
    usual_name: |name| if name == "search_file_content" { "grep_search" } else { name },
    of_server: |name| name.strip_prefix("mcp_")?.split_once('_'),
};

const HOOKS: HookDialect = HookDialect {
    harness: Harness::Gemini,
    read: hook,
    aliases: &[("Grep", "search_file_content")],
    project_variable: Some("GEMINI_PROJECT_DIR"),
    specific_words: &[
        "run_shell_command",
        "write_file",
        "read_file",
        "web_fetch",
        "BeforeTool",
        "AfterTool",
        "BeforeAgent",
        "AfterAgent",
        "prompt_response",
        "llmContent",
        "decision",
        "GEMINI_",
    ],
    difference: hooks::USUAL_DIFFERENCE,
};

/// Settings of a subagent that limit nothing.
const PREFERENCES: [&str; 4] = ["model", "temperature", "timeout_mins", "display_name"];

/// Reads a list of excluded tools. Each is a tool's name, or the shell tool with a command's start.
fn excluded(tools: &Value) -> Vec<Restriction> {
    let restriction = |tool: &Value| {
        let written = tool.to_text();
        let call = written.strip_suffix(')').and_then(|call| call.split_once('('));
        let rules = match call {
            Some(("run_shell_command" | "ShellTool", start)) => vec![format!("Bash({start} *)")],
            _ => TOOLS.in_claude(std::slice::from_ref(&written)),
        };
        Restriction { list: "deny", written, rules }
    };
    tools.as_array().unwrap_or(std::slice::from_ref(tools)).iter().map(restriction).collect()
}

fn command(name: &str, mut keys: Object, _: String) -> Translated {
    let prompt = take_required(&mut keys, "prompt")?.replace("\r\n", "\n");
    let prompt = prompt.trim_matches('\n').replace("@{./", "@{").replace("$ARGUMENTS", "{{args}}");
    let body = prompt.replace("{{args}}", "$ARGUMENTS");
    let body = respell(&body, "!{", |line| Some(format!("!`{line}`")));
    let body = respell(&body, "@{", |path| (!path.starts_with('/')).then(|| format!("@./{path}")));
    // The translation is right if installing it gives back what the author wrote.
    let is_faithful = spelling::gemini_prompt(&body).is_some_and(|installed| installed == prompt);
    let body = if is_faithful { body } else { prompt };
    let mut command = Translation::command(name, &mut keys, body, Object::new());
    if !is_faithful {
        command.limit_to_source_because(
            "Claude Code would read its prompt differently, as it does `$1`, a `!{…}` that holds \
             braces or `{{args}}`, and a `!{…}` or `@{…}` inside a word",
        );
    }
    command.keep(keys, |_, _| true);
    Ok(command)
}

fn subagent(_: &str, mut keys: Object, body: String) -> Translated {
    if take(&mut keys, "kind").as_str().is_some_and(|kind| kind != "local") {
        return Err(invalid("it is a remote agent, which no definition describes"));
    }
    if spelling::has_gemini_input(&body) {
        return Err(invalid(
            "its prompt has an input such as `${query}`, which a definition would keep as text; \
             say it in words, and import again",
        ));
    }
    let name = take_required(&mut keys, "name")?;
    let mut subagent = Translation::subagent(&name, take_required(&mut keys, "description")?, body);
    if let Some(tools) = take_names(&mut keys, "tools")? {
        TOOLS.limit(tools, &mut subagent);
    }
    subagent.limit_turns(&mut keys, "max_turns");
    subagent.keep(keys, |key, _| PREFERENCES.contains(&key));
    Ok(subagent)
}

fn server(mut entry: Object) -> Translated {
    if let Some(url) = entry.shift_remove("httpUrl") {
        entry.extend([("type".to_owned(), "http".into()), ("url".to_owned(), url)]);
    }
    add_missing_transport(&mut entry);
    let config = take_common_server_keys(&mut entry).map_text(&mut with_braces);
    let mut server = Translation::server(config);
    server.keep(entry, |key, value| {
        ["timeout", "trust", "description"].contains(&key) || is_default_folder(key, value)
    });
    Ok(server)
}

fn hook(mut handler: Object) -> Translated {
    let (seconds, milliseconds) = match take(&mut handler, "timeout").canonical() {
        Value::Integer(whole) if whole % 1000 == 0 => (Value::Integer(whole / 1000), None),
        odd @ Value::Integer(1..) => (Value::Null, Some(odd)),
        other => (other, None),
    };
    let mut hook = hooks::handler(take(&mut handler, "command"), seconds, handler)?;
    hook.own.extend(milliseconds.map(|timeout| ("timeout".to_owned(), timeout)));
    Ok(hook)
}
