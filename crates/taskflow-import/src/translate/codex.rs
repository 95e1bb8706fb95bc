//! Codex.

use taskflow_schema::{Harness, Object, Value};

use super::hooks::{self, HookDialect};
use super::translation::{
    Translated, Translation, invalid, is_default_folder, refuse_literal_variables, take_names,
    take_required,
};
use crate::identity::Namespace;
use crate::keys::take;
use crate::layout::{
    Dialect, HookFile, Layout, Off, PromptFolder, PromptKind, ServerFile, Settings, Switch,
};

const CONFIG: &str = ".codex/config.toml";

pub(crate) const LAYOUT: Layout = Layout {
    prompts: &[PromptFolder::new("agents", ".toml", PromptKind::OwnSubagent(subagent))],
    roles: Some(CONFIG),
    skills: &["skills"],
    hooks: Some(HookFile { words: Some(&HOOKS), ..HookFile::grouped(".codex/hooks.json") }),
    servers: &[ServerFile { path: CONFIG, key: "mcp_servers", translate: Some(server) }],
    unread: &[Settings {
        path: CONFIG,
        keys: &[
            "developer_instructions",
            "model_instructions_file",
            "hooks",
            "notify",
            "agents",
            "skills",
            "approval_policy",
            "sandbox_mode",
            "permissions",
        ],
    }],
    switches: (
        &[CONFIG],
        &[
            Switch::new("features.multi_agent", Namespace::Subagent, Off::AllIf(false)),
            Switch::new("agents.enabled", Namespace::Subagent, Off::AllIf(false)),
            Switch::new("skills.config", Namespace::Skill, Off::DisabledInList),
            Switch::new("features.hooks", Namespace::Hook, Off::AllIf(false)),
            Switch::new("features.codex_hooks", Namespace::Hook, Off::AllIf(false)),
        ],
    ),
    own_rules: &[".codex/rules"],
    ..Layout::empty(Harness::Codex, ".codex", Dialect::Translated)
};

const HOOKS: HookDialect = HookDialect {
    harness: Harness::Codex,
    read: hook,
    aliases: &[("Edit", "apply_patch"), ("Write", "apply_patch")],
    project_variable: None,
    specific_words: &["apply_patch", "Update File", "Add File", "turn_id", "CODEX_"],
    difference: "it gets Claude Code's input, in which an edit is not a patch",
};

/// Settings of a subagent that limit nothing.
const PREFERENCES: [&str; 6] = [
    "model",
    "model_reasoning_effort",
    "model_reasoning_summary",
    "model_verbosity",
    "nickname_candidates",
    "personality",
];

pub(crate) fn subagent(_: &str, mut keys: Object, _: String) -> Translated {
    let name = take_required(&mut keys, "name")?;
    let description = take_required(&mut keys, "description")?;
    let prompt = take_required(&mut keys, "developer_instructions")?;
    let mut subagent = Translation::subagent(&name, description, prompt.replace("\r\n", "\n"));
    if keys.get("sandbox_mode").and_then(Value::as_str) == Some("read-only") {
        keys.shift_remove("sandbox_mode");
        subagent.set("readonly", true);
        // Claude Code's shell has no read-only sandbox, so the subagent does not get `Bash` there.
        subagent.grant(["Read", "Grep", "Glob"].map(Into::into).into(), &["Bash".to_owned()]);
    }
    subagent.keep(keys, |key, _| key == "sandbox_mode" || PREFERENCES.contains(&key));
    Ok(subagent)
}

fn server(mut entry: Object) -> Translated {
    let texts = ["command", "args", "env", "url", "http_headers"];
    refuse_literal_variables(&entry, &texts, Harness::Codex)?;
    let variable = |name: &str| Value::from(format!("${{{name}}}"));
    let mut env = take(&mut entry, "env").into_object();
    for name in take_names(&mut entry, "env_vars")?.unwrap_or_default() {
        env.entry(name.clone()).or_insert(variable(&name));
    }
    let mut headers = take(&mut entry, "http_headers").into_object();
    for (header, name) in take(&mut entry, "env_http_headers").into_object() {
        let name = name.as_str().ok_or_else(|| invalid("its `env_http_headers` are not names"))?;
        headers.insert(header, variable(name));
    }
    if let Some(name) = take(&mut entry, "bearer_token_env_var").as_str() {
        headers.insert("Authorization".to_owned(), format!("Bearer ${{{name}}}").into());
    }
    let mut server = Translation::server(Value::object([
        ("type", entry.contains_key("url").then_some("http").into()),
        ("command", take(&mut entry, "command")),
        ("args", take(&mut entry, "args")),
        ("env", (!env.is_empty()).then_some(env).into()),
        ("url", take(&mut entry, "url")),
        ("headers", (!headers.is_empty()).then_some(headers).into()),
    ]));
    entry.retain(|key, value| key != "enabled" || *value != true.into());
    server.keep(entry, |key, value| {
        key.contains("_timeout_") || key == "required" || is_default_folder(key, value)
    });
    Ok(server)
}

fn hook(mut handler: Object) -> Translated {
    hooks::handler(take(&mut handler, "command"), take(&mut handler, "timeout"), handler)
}
