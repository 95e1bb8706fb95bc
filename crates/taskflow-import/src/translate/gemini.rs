//! Gemini CLI.

use taskflow_install::spelling;
use taskflow_schema::{Harness, Markdown, Object, ProjectPath, Source, Value};

use super::hooks::{self, HookDialect};
use super::tools::{self, ToolList};
use super::translation::{
    Translated, Translation, add_missing_transport, invalid, is_default_folder, respell,
    take_common_server_keys, take_names, take_required, with_braces,
};
use crate::identity::Namespace;
use crate::keys::take;
use crate::layout::{
    Dialect, HookFile, IsLink, Layout, Off, PromptFolder, PromptKind, Restriction, RestrictionList,
    ServerFile, Settings, SkillSearch, Switch,
};

const SETTINGS: &str = ".gemini/settings.json";

pub(crate) const LAYOUT: Layout = Layout {
    prompts: &[
        PromptFolder::new("commands", ".toml", PromptKind::OwnCommand(command)),
        PromptFolder {
            skips: skipped_subagent,
            ..PromptFolder::new("agents", ".md", PromptKind::OwnSubagent(subagent))
        },
    ],
    skills: &["skills"],
    skill_search: SkillSearch::OneLevel,
    hooks: Some(HookFile { words: Some(&HOOKS), ..HookFile::grouped(SETTINGS) }),
    servers: &[ServerFile { path: SETTINGS, key: "mcpServers", translate: Some(server) }],
    restrictions: &[
        RestrictionList { path: SETTINGS, entry: "tools.exclude", read: excluded },
        RestrictionList { path: SETTINGS, entry: "excludeTools", read: excluded },
        RestrictionList { path: SETTINGS, entry: "tools.core", read: not_core },
        RestrictionList { path: SETTINGS, entry: "tools.confirmationRequired", read: confirmed },
    ],
    switches: (
        &[SETTINGS],
        &[
            Switch::new("mcp.excluded", Namespace::Server, Off::Listed),
            Switch::new("mcp.allowed", Namespace::Server, Off::Unlisted),
            Switch::new("hooksConfig.disabled", Namespace::Hook, Off::Listed),
            Switch::new("hooksConfig.enabled", Namespace::Hook, Off::AllIf(false)),
            Switch::new("hooks.disabled", Namespace::Hook, Off::Listed),
            Switch::new("skills.disabled", Namespace::Skill, Off::Listed),
            Switch::new("skills.enabled", Namespace::Skill, Off::AllIf(false)),
            Switch::new(
                "agents.overrides",
                Namespace::Subagent,
                Off::Overridden(&["tools", "runConfig"]),
            ),
            Switch::new("experimental.enableAgents", Namespace::Subagent, Off::AllIf(false)),
        ],
    ),
    own_rules: &[".gemini/policies", ".geminiignore"],
    unread: &[Settings {
        path: SETTINGS,
        keys: &["tools", "coreTools", "mcp", "agents", "skills", "hooksConfig"],
    }],
    ..Layout::empty(Harness::Gemini, ".gemini", Dialect::Translated)
};

/// The other names by which settings know a tool, each with its usual one.
const ALIASES: [(&str, &str); 10] = [
    ("search_file_content", "grep_search"),
    ("GrepTool", "grep_search"),
    ("RipGrepTool", "grep_search"),
    ("ShellTool", "run_shell_command"),
    ("ReadFileTool", "read_file"),
    ("WriteFileTool", "write_file"),
    ("EditTool", "replace"),
    ("GlobTool", "glob"),
    ("WebFetchTool", "web_fetch"),
    ("WebSearchTool", "google_web_search"),
];

const TOOLS: ToolList = ToolList {
    harness: Harness::Gemini,
    usual_name: |name| {
        ALIASES.iter().find(|(other, _)| *other == name).map_or(name, |(_, usual)| usual)
    },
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

fn excluded(tools: &Value, servers: &[String]) -> Vec<Restriction> {
    restricted("deny", tools, servers)
}

fn confirmed(tools: &Value, servers: &[String]) -> Vec<Restriction> {
    restricted("ask", tools, servers)
}

/// Reads a list in which each item is a tool's name, or the shell tool with a command's start.
fn restricted(list: &'static str, tools: &Value, servers: &[String]) -> Vec<Restriction> {
    let restriction = |tool: &Value| {
        let written = tool.to_text();
        let rules = match (call(&written), written.strip_prefix("mcp_")) {
            (("run_shell_command", Some(start)), _) => vec![format!("Bash({start} *)")],
            (_, Some(name)) => tools::rules_of_servers(name, servers),
            _ => TOOLS.in_claude(std::slice::from_ref(&written)),
        };
        Restriction { list, written, rules }
    };
    tools.as_array().unwrap_or(std::slice::from_ref(tools)).iter().map(restriction).collect()
}

/// Reads the list of the only built-in tools that there are. It denies all the others.
fn not_core(listed: &Value, _: &[String]) -> Vec<Restriction> {
    let Some(listed) = listed.as_array() else { return Vec::new() };
    let calls: Vec<_> = listed.iter().filter_map(Value::as_str).map(call).collect();
    let restrictions = tools::built_in(Harness::Gemini).filter_map(|(ours, theirs)| {
        let (written, rules) = if calls.contains(&(theirs, None)) {
            return None;
        } else if calls.iter().any(|(tool, _)| *tool == theirs) {
            // No rule denies all but some uses of a tool.
            (format!("{theirs}(…)"), Vec::new())
        } else {
            (theirs.to_owned(), vec![ours.to_owned()])
        };
        Some(Restriction { list: "deny", written, rules })
    });
    restrictions.collect()
}

/// Splits `tool(start)` into the tool's usual name and the start of a command, if it has one.
fn call(written: &str) -> (&str, Option<&str>) {
    let (tool, start) = written.strip_suffix(')').and_then(|call| call.split_once('(')).unzip();
    ((TOOLS.usual_name)(tool.unwrap_or(written)), start)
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

fn skipped_subagent(path: &ProjectPath, source: &Source, is_link: IsLink) -> Option<&'static str> {
    if path.parent().is_some() {
        Some("Gemini CLI does not look for agents in subfolders")
    } else if path.as_str().starts_with('_') {
        Some("Gemini CLI skips an agent whose file's name starts with `_`")
    } else if is_link {
        Some("Gemini CLI skips an agent that is a link")
    } else {
        Markdown::parse(source).is_err().then_some(
            "Gemini CLI does not load it, since its frontmatter is not valid YAML; mend that, and \
             import again",
        )
    }
}

fn is_plain_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c))
}

fn is_list_of_tools(tools: &Value) -> bool {
    let is_tool = |name: &str| {
        name == "*"
            || is_plain_name(name)
            || name.starts_with("mcp_")
            || name.starts_with("discovered_tool_")
    };
    tools
        .as_array()
        .is_some_and(|tools| tools.iter().all(|tool| tool.as_str().is_some_and(is_tool)))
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
    if !is_plain_name(&name) || !keys.get("tools").is_none_or(is_list_of_tools) {
        return Err(invalid(
            "Gemini CLI does not load it; write its `name` in lower case and its `tools` as a list \
             of Gemini CLI's names, and import again",
        ));
    }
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
