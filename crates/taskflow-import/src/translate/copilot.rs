//! GitHub Copilot, in its command line and in VS Code.

use indexmap::IndexSet;
use taskflow_install::spelling;
use taskflow_schema::{Harness, Object, Value, quoted_list, slug};

use super::hooks::{self, HookDialect};
use super::tools::ToolList;
use super::translation::{
    Refusal, Translated, Translation, add_missing_transport, invalid, is_default_folder, respell,
    take_common_server_keys, take_names, take_required, with_braces,
};
use crate::Obstacle;
use crate::identity::Namespace;
use crate::keys::{DISABLE_MODEL_INVOCATION, globs_of, rule_keys, take, take_text};
use crate::layout::{
    Dialect, HookFile, Layout, Off, PromptFolder, PromptKind, Restriction, RestrictionList,
    ServerFile, Settings, Switch,
};

const SETTINGS: &str = ".github/copilot/settings.json";

pub(crate) const LAYOUT: Layout = Layout {
    prompts: &[
        PromptFolder::new("prompts", ".prompt.md", PromptKind::OwnCommand(prompt)),
        PromptFolder::new("instructions", ".instructions.md", PromptKind::OwnRule(rule)),
        PromptFolder::new("agents", ".md", PromptKind::OwnSubagent(subagent)),
    ],
    skills: &["skills"],
    hooks: Some(HookFile {
        is_grouped: false,
        is_folder: true,
        personal: Some(".github/hooks/taskflow.personal.json"),
        words: Some(&HOOKS),
        ..HookFile::grouped(".github/hooks")
    }),
    servers: &[
        ServerFile { path: ".github/mcp.json", key: "mcpServers", translate: Some(server) },
        ServerFile { path: ".vscode/mcp.json", key: "servers", translate: Some(vscode_server) },
    ],
    restrictions: &[RestrictionList { path: SETTINGS, entry: "deniedUrls", read: denied_urls }],
    switches: (
        &[SETTINGS],
        &[
            Switch::new("disableAllHooks", Namespace::Hook, Off::AllIf(true)),
            Switch::new("disabledMcpServers", Namespace::Server, Off::Listed),
            Switch::new("disabledSkills", Namespace::Skill, Off::Listed),
            Switch::new("disabledSkills", Namespace::Command, Off::Listed),
        ],
    ),
    unread: &[Settings {
        path: SETTINGS,
        keys: &[
            "hooks",
            "disableAllHooks",
            "disabledMcpServers",
            "disabledSkills",
            "enabledPlugins",
        ],
    }],
    only_names: Some(&["hooks", "chatmodes", "copilot"]),
    ..Layout::empty(Harness::Copilot, ".github", Dialect::Translated)
};

const HOOKS: HookDialect = HookDialect {
    harness: Harness::Copilot,
    read: hook,
    aliases: &[("UserPromptSubmit", "userPromptSubmitted"), ("Stop", "agentStop")],
    project_variable: None,
    specific_words: &[
        "toolName",
        "toolArgs",
        "toolResult",
        "sessionId",
        "initialPrompt",
        "permissionDecision",
        "additionalContext",
        "COPILOT_",
        "exit 1",
        "exit(1)",
    ],
    difference: hooks::USUAL_DIFFERENCE,
};

/// The other names of Copilot's groups of tools, in lower case. A name for a part of a group is
/// here only if it can do all that Claude Code's tools of that group can.
const ALIASES: [(&str, &[&str]); 7] = [
    ("execute", &["shell", "bash", "powershell", "runcommands", "runinterminal"]),
    ("read", &["view", "readfile"]),
    ("edit", &["write", "multiedit", "editfiles"]),
    ("search", &["grep", "glob", "codebase", "textsearch"]),
    ("web", &["fetch", "webfetch", "websearch"]),
    ("agent", &["custom-agent", "task", "runsubagent"]),
    ("todo", &["todos", "todowrite"]),
];

const TOOLS: ToolList = ToolList {
    harness: Harness::Copilot,
    usual_name: |name| {
        let lower = name.to_lowercase();
        let in_set = lower.split_once('/').filter(|(set, _)| is_built_in(set));
        let tool = in_set.map_or(&*lower, |(_, tool)| tool);
        let known = ALIASES.iter().find(|(usual, others)| *usual == tool || others.contains(&tool));
        known.map_or(name, |(usual, _)| usual)
    },
    of_server: |name| {
        name.split_once('/').filter(|(set, tool)| !is_built_in(set) && !tool.contains('/'))
    },
};

/// The tools that an imported prompt is denied in Claude Code, unless its `tools` grants them.
const DENIED_UNLESS_LISTED: [&str; 8] =
    ["Bash", "PowerShell", "Write", "Edit", "NotebookEdit", "WebFetch", "WebSearch", "Agent"];

/// What only VS Code fills in, and links that start at the prompt's own folder.
const EDITOR_SYNTAX: [&str; 7] =
    ["${select", "${file", "${workspaceFolder", "#tool:", "#file:", "](./", "](../"];

fn is_built_in(set: &str) -> bool {
    set == "vscode" || ALIASES.iter().any(|(usual, _)| *usual == set)
}

/// Reads a list of URLs and domains. Claude Code can deny only a whole domain.
fn denied_urls(urls: &Value, _: &[String]) -> Vec<Restriction> {
    let restriction = |url: &Value| {
        let written = url.to_text();
        let address = written.split_once("://").map_or(&*written, |(_, address)| address);
        let host = address.trim_end_matches("/*").trim_end_matches('/');
        let rule = (!host.contains(['/', ':'])).then(|| format!("WebFetch(domain:{host})"));
        Restriction { list: "deny", rules: Vec::from_iter(rule), written }
    };
    urls.as_array().unwrap_or_default().iter().map(restriction).collect()
}

/// Translates a prompt file. taskflow installs Copilot's commands as skills, which support fewer
/// keys. If the prompt uses any others, Copilot keeps the original and the definition targets
/// Claude Code.
fn prompt(file_name: &str, mut keys: Object, body: String) -> Translated {
    let name = take_text(&mut keys, "name").filter(|name| *name == slug(name));
    let misread = spelling::claude_only_syntax(&body).map(|syntax| {
        format!("{syntax} in its prompt is plain text, and Claude Code would act on it")
    });
    let (body, inputs) = with_arguments(&body);
    let asked: Vec<_> = inputs.iter().map(|input| format!("[{input}]")).collect();
    let hint =
        take_text(&mut keys, "argument-hint").or((!asked.is_empty()).then(|| asked.join(" ")));
    keys.retain(|key, value| {
        !matches!((key.as_str(), value.as_str()), ("mode" | "agent", Some("agent")))
    });

    let mut unsupported: Vec<_> =
        keys.keys().filter(|key| *key != "description").cloned().collect();
    let tokens = EDITOR_SYNTAX.into_iter().filter(|token| body.contains(token));
    unsupported.extend(tokens.map(|token| format!("{token}…")));
    unsupported.extend((inputs.len() > 1).then(|| "${input:…}".to_owned()));

    let denied = denied_tools(&mut keys)?.map(|tools| tools.join(", "));
    let extra = [("argument-hint", hint.clone().into()), ("disallowed-tools", denied.into())];
    let extra = Value::object(extra).into_object();
    let mut command =
        Translation::command(name.as_deref().unwrap_or(file_name), &mut keys, body, extra);
    if unsupported.is_empty() {
        command.own.extend(hint.map(|hint| ("argument-hint".to_owned(), hint.into())));
        command.limited_because = misread;
    } else if let Some(reason) = misread {
        return Err(invalid(format!("{reason}; say it in words, and import again")));
    } else {
        command.is_for_claude = true;
        command.stays_because = Some(format!(
            "a definition cannot give Copilot its {}, so Copilot keeps this file, and its \
             definition is for Claude Code",
            quoted_list(unsupported, "and")
        ));
    }
    Ok(command)
}

/// Replaces each `${input:NAME}` with Claude Code's arguments. Also returns the names, in order.
fn with_arguments(body: &str) -> (String, IndexSet<String>) {
    let name = |input: &str| input.split(':').next().unwrap_or(input).to_owned();
    let mut inputs = IndexSet::new();
    let numbered = respell(body, "${input:", |input| {
        Some(format!("$ARGUMENTS[{}]", inputs.insert_full(name(input)).0))
    });
    let is_single = inputs.len() == 1;
    (if is_single { numbered.replace("$ARGUMENTS[0]", "$ARGUMENTS") } else { numbered }, inputs)
}

/// Returns the tools to deny a prompt that has a `tools` list, or runs in a non-default agent.
fn denied_tools(keys: &mut Object) -> Result<Option<Vec<&'static str>>, Refusal> {
    let agent = keys.get("agent").or(keys.get("mode")).cloned();
    let granted = match (take_names(keys, "tools")?, agent.as_ref().map(Value::as_str)) {
        (_, Some(Some("ask" | "plan" | "Plan"))) => Vec::new(),
        (Some(tools), _) => TOOLS.in_claude(&tools),
        (None, Some(Some("edit"))) => TOOLS.in_claude(&["edit".to_owned()]),
        (None, Some(_)) => {
            return Err(invalid(
                "it runs in an agent whose limits a command would lose; list its `tools`, and \
                 import again",
            ));
        }
        (None, None) => return Ok(None),
    };
    let is_denied = |tool: &&str| !granted.iter().any(|granted| granted == tool);
    Ok(Some(DENIED_UNLESS_LISTED.into_iter().filter(is_denied).chain(["mcp__*"]).collect()))
}

fn rule(name: &str, mut keys: Object, body: String) -> Translated {
    let globs = globs_of(take(&mut keys, "applyTo")).map_err(invalid)?;
    if globs.is_empty() {
        return Err(invalid(
            "it has no `applyTo`, and a rule without one would always apply; add it, and import \
             again",
        ));
    }
    let description = take_text(&mut keys, "description");
    let mut rule = Translation::new(rule_keys(name, description, globs, body, Object::new()));
    rule.own.extend(keys.shift_remove_entry("name"));
    rule.keep(keys, |key, _| key != "excludeAgent");
    Ok(rule)
}

fn subagent(file_name: &str, mut keys: Object, body: String) -> Translated {
    let name = file_name.rsplit('/').next().unwrap_or(file_name).trim_end_matches(".agent");
    let mut subagent = Translation::subagent(name, take_required(&mut keys, "description")?, body);
    // Here `name` is a label, which may have spaces.
    let label = keys.shift_remove_entry("name").filter(|(_, label)| label.as_str() != Some(name));
    subagent.own.extend(label);
    if let Some(tools) = take_names(&mut keys, "tools")? {
        TOOLS.limit(tools, &mut subagent);
    }
    subagent.keep(keys, |key, value| match key {
        "infer" => *value == true.into(),
        DISABLE_MODEL_INVOCATION => *value == false.into(),
        _ => ["model", "handoffs", "argument-hint", "target", "user-invocable", "metadata"]
            .contains(&key),
    });
    Ok(subagent)
}

fn server(mut entry: Object) -> Translated {
    entry.retain(|key, value| match key.as_str() {
        "type" => !matches!(value.as_str(), Some("local" | "stdio")),
        "tools" => *value != Value::from_iter(["*"]) && value.as_str() != Some("*"),
        _ => true,
    });
    add_missing_transport(&mut entry);
    for (_, value) in entry.iter_mut().filter(|(key, _)| *key == "env" || *key == "headers") {
        *value = value.map_text(&mut with_braces);
    }
    let mut server = Translation::server(take_common_server_keys(&mut entry));
    server.keep(entry, |key, value| key == "timeout" || is_default_folder(key, value));
    Ok(server)
}

/// Translates a server from `.vscode/mcp.json`, a file that taskflow never writes.
fn vscode_server(mut entry: Object) -> Translated {
    entry.retain(|key, value| {
        !is_default_folder(key, value) && !["gallery", "version", "dev"].contains(&key.as_str())
    });
    let mut asked = IndexSet::new();
    let entry = Value::from(entry).map_text(&mut |text| {
        let text = respell(text, "${env:", |name| Some(format!("${{{name}}}")));
        respell(&text, "${input:", |id| {
            let name = slug(id).replace('-', "_").to_uppercase();
            asked.insert(name.clone());
            Some(format!("${{{name}}}"))
        })
    });
    let mut server = server(entry.into_object())?;
    if !server.own.is_empty() {
        let keys = quoted_list(server.own.keys(), "and");
        return Err(Refusal(Obstacle::Unrelated, format!("only VS Code knows its {keys}")));
    }
    if !asked.is_empty() {
        let names = quoted_list(asked, "and");
        let loss = format!("they do not ask for input values, so set {names} in the environment");
        server.losses.push(loss);
    }
    server.stays_because =
        Some("it has a definition now, but taskflow does not write VS Code's own file".to_owned());
    Ok(server)
}

fn hook(mut handler: Object) -> Translated {
    // `command` stands for both shells.
    if let Some(command) = handler.shift_remove("command") {
        for shell in ["bash", "powershell"] {
            handler.entry(shell.to_owned()).or_insert(command.clone());
        }
    }
    let alias = take(&mut handler, "timeout");
    let seconds = handler.shift_remove("timeoutSec").unwrap_or(alias);
    hooks::handler(take(&mut handler, "bash"), seconds, handler)
}
