//! OpenCode.

use taskflow_install::spelling;
use taskflow_schema::{Harness, Object, Value};

use super::tools;
use super::translation::{
    Refusal, Translated, Translation, invalid, refuse_literal_variables, remote_transport, respell,
    take_required,
};
use crate::Obstacle;
use crate::identity::Namespace;
use crate::keys::take;
use crate::layout::{
    Dialect, InlinePrompts, Layout, Off, PromptFolder, PromptKind, Restriction, RestrictionList,
    ServerFile, Settings, Switch,
};
use crate::wildcard::fits;

const JSON: &str = "opencode.json";
const JSONC: &str = "opencode.jsonc";
const INNER_JSON: &str = ".opencode/opencode.json";
const INNER_JSONC: &str = ".opencode/opencode.jsonc";
/// The configs, in the order in which OpenCode merges them.
const CONFIGS: &[&str] = &[JSON, JSONC, INNER_JSON, INNER_JSONC];
/// taskflow writes no server into an inner config, so it takes none from there.
const UNREAD_IN_INNER: &[&str] =
    &["mcp", "permission", "tools", "instructions", "plugin", "mode", "skills"];
const UNREAD: &[&str] = UNREAD_IN_INNER.split_at(1).1;

const COMMAND: PromptKind = PromptKind::OwnCommand(command);
const SUBAGENT: PromptKind = PromptKind::OwnSubagent(subagent);

pub(crate) const LAYOUT: Layout = Layout {
    prompts: &[
        PromptFolder::new("commands", ".md", COMMAND),
        PromptFolder::new("command", ".md", COMMAND),
        PromptFolder::new("agents", ".md", SUBAGENT),
        PromptFolder::new("agent", ".md", SUBAGENT),
    ],
    inline_prompts: &[
        InlinePrompts {
            paths: CONFIGS,
            folders: &["commands", "command"],
            key: "command",
            body: "template",
            kind: COMMAND,
        },
        InlinePrompts {
            paths: CONFIGS,
            folders: &["agents", "agent"],
            key: "agent",
            body: "prompt",
            kind: SUBAGENT,
        },
    ],
    skills: &["skills", "skill"],
    servers: &[
        ServerFile { path: JSON, key: "mcp", translate: Some(server) },
        ServerFile { path: JSONC, key: "mcp", translate: Some(server) },
    ],
    restrictions: &[
        RestrictionList { path: JSON, entry: "permission", read: restrictions },
        RestrictionList { path: JSONC, entry: "permission", read: restrictions },
        RestrictionList { path: JSON, entry: "tools", read: tools_switched_off },
        RestrictionList { path: JSONC, entry: "tools", read: tools_switched_off },
        RestrictionList { path: INNER_JSON, entry: "permission", read: restrictions },
        RestrictionList { path: INNER_JSONC, entry: "permission", read: restrictions },
        RestrictionList { path: INNER_JSON, entry: "tools", read: tools_switched_off },
        RestrictionList { path: INNER_JSONC, entry: "tools", read: tools_switched_off },
    ],
    switches: (
        CONFIGS,
        &[
            Switch::new("mcp", Namespace::Server, Off::Overridden(&[])),
            Switch::new("permission.task", Namespace::Subagent, Off::Denied),
            Switch::new("permission.skill", Namespace::Skill, Off::Denied),
            // `*` denies these too, and limits what a subagent may use.
            Switch::new("permission", Namespace::Subagent, Off::Denied),
            Switch::new("permission", Namespace::Skill, Off::Denied),
            Switch::new("permission", Namespace::Server, Off::Denied),
            Switch::new("tools.task", Namespace::Subagent, Off::AllIf(false)),
            Switch::new("tools.skill", Namespace::Skill, Off::AllIf(false)),
        ],
    ),
    unread: &[
        Settings { path: JSON, keys: UNREAD },
        Settings { path: JSONC, keys: UNREAD },
        Settings { path: INNER_JSON, keys: UNREAD_IN_INNER },
        Settings { path: INNER_JSONC, keys: UNREAD_IN_INNER },
    ],
    ..Layout::empty(Harness::OpenCode, ".opencode", Dialect::Translated)
};

/// The agents that OpenCode ships. A file of such a name only changes their settings.
const BUILT_IN: [&str; 7] =
    ["build", "plan", "general", "explore", "compaction", "summary", "title"];

/// Settings of a subagent that limit nothing.
const PREFERENCES: [&str; 7] =
    ["model", "variant", "temperature", "top_p", "color", "hidden", "reasoningEffort"];

/// Names in the older `tools` setting that all belong to the `edit` permission.
const EDITING: [&str; 3] = ["write", "patch", "multiedit"];

/// OpenCode's own permissions whose names look like `SERVER_TOOL`.
const NOT_OF_A_SERVER: [&str; 5] =
    ["external_directory", "doom_loop", "apply_patch", "plan_enter", "plan_exit"];

/// Replaces each `{env:NAME}` with `${NAME}`.
pub(crate) fn with_variables(text: &str) -> String {
    respell(text, "{env:", |name| Some(format!("${{{name}}}")))
}

/// Refuses an entry with any of `tokens`. OpenCode expands them only in its config, so they would
/// be plain text in an installed file.
pub(crate) fn refuse_substitutions(entry: &Value, tokens: &[&str]) -> Result<(), Refusal> {
    let text = entry.to_string();
    tokens.iter().find(|token| text.contains(**token)).map_or(Ok(()), |token| {
        Err(invalid(format!(
            "only OpenCode fills in its `{token}…}}`; remove it, and import again"
        )))
    })
}

/// Merges the parts of one prompt as OpenCode does: key by key, and a later part wins.
pub(crate) fn joined(mut parts: Vec<Object>) -> Object {
    if parts.len() > 1 {
        parts.iter_mut().for_each(fold_tools_into_permission);
    }
    parts.into_iter().reduce(merged).unwrap_or_default()
}

fn merged(mut earlier: Object, later: Object) -> Object {
    for (key, value) in later {
        let place = earlier.entry(key).or_default();
        *place = match (std::mem::take(place), value) {
            (Value::Object(earlier), Value::Object(later)) => merged(earlier, later).into(),
            (_, value) => value,
        };
    }
    earlier
}

/// OpenCode does this to each part, so a later part's `tools` beats an earlier one's `permission`.
fn fold_tools_into_permission(keys: &mut Object) {
    let mut permission = as_permission(&take(keys, "tools"));
    permission.extend(keys.get("permission").map(by_pattern).unwrap_or_default());
    if !permission.is_empty() {
        keys.insert("permission".to_owned(), permission.into());
    }
}

/// The older `tools`, as the `permission` that it stands for.
fn as_permission(tools: &Value) -> Object {
    let effects = tools.as_object().into_iter().flatten().map(|(tool, is_on)| {
        let tool = if EDITING.contains(&tool.as_str()) { "edit" } else { tool };
        (tool.to_owned(), if *is_on == false.into() { "deny" } else { "allow" }.into())
    });
    effects.collect()
}

/// An effect on its own stands for `{"*": effect}`.
fn by_pattern(value: &Value) -> Object {
    value.as_object().cloned().unwrap_or_else(|| Object::from([("*".into(), value.clone())]))
}

fn command(name: &str, mut keys: Object, prompt: String) -> Translated {
    let body = zero_based(&prompt);
    // The translation is right if installing it gives back what the author wrote.
    let is_faithful = spelling::opencode_prompt(&body).is_some_and(|installed| installed == prompt);
    let is_numbered = body != prompt;
    let body = if is_faithful { body } else { prompt };
    let mut command = Translation::command(name, &mut keys, body, Object::new());
    if !is_faithful {
        command.limit_to_source_because(
            "Claude Code would read its prompt differently, as it does `$0` and a shell command \
             inside a word",
        );
    } else if is_numbered {
        command.losses.push("its last numbered argument is one word, not all the rest".to_owned());
    }
    command.keep(keys, |key, value| {
        key != "agent" || matches!(value.as_str(), Some("build" | "general"))
    });
    Ok(command)
}

/// Replaces `$1` with Claude Code's `$ARGUMENTS[0]`, and so on.
fn zero_based(prompt: &str) -> String {
    spelling::respell_after(prompt, "$", &mut |stretch| {
        let rest = stretch.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: u32 = stretch[..stretch.len() - rest.len()].parse().ok()?;
        Some(format!("$ARGUMENTS[{}]{rest}", number.checked_sub(1)?))
    })
}

fn subagent(name: &str, mut keys: Object, body: String) -> Translated {
    let mode = keys.shift_remove("mode").unwrap_or("all".into());
    if BUILT_IN.contains(&name) || mode.as_str() == Some("primary") {
        let reason = "it is a primary or built-in agent, not a subagent of the project's own";
        return Err(Refusal(Obstacle::Unrelated, reason.to_owned()));
    }
    keys.retain(|key, value| key != "name" || value.as_str() != Some(name));
    let (own_name, name) = (name, name.replace('/', "-"));
    let mut subagent = Translation::subagent(&name, take_required(&mut keys, "description")?, body);
    // Rules and commands refer to an agent in a subfolder by its path.
    subagent.own.extend((own_name != name).then(|| ("name".to_owned(), own_name.into())));
    if mode.as_str() != Some("subagent") {
        subagent.own.insert("mode".to_owned(), mode);
    }
    limit_tools(take(&mut keys, "tools"), take(&mut keys, "permission"), &mut subagent);
    subagent.limit_turns(&mut keys, "steps");
    subagent.limit_turns(&mut keys, "maxSteps");
    subagent.keep(keys, |key, value| {
        PREFERENCES.contains(&key) || (key == "disable" && *value == false.into())
    });
    Ok(subagent)
}

/// Other harnesses get only the tools that OpenCode allows outright. OpenCode keeps its own rules.
fn limit_tools(switches: Value, permission: Value, subagent: &mut Translation) {
    let own = Value::object([("tools", switches.clone()), ("permission", permission.clone())]);
    subagent.own.extend(own.into_object());
    let is_allowed = |value: &Value| *value == true.into() || value.as_str() == Some("allow");
    let rules: Vec<_> =
        [&switches, &permission].into_iter().filter_map(Value::as_object).flatten().collect();
    if permission.as_str().is_some_and(|all| all != "allow") {
        return subagent.limit_to_source_because("it must ask for every tool, or has none");
    }
    if rules.iter().all(|(_, value)| is_allowed(value)) {
        return;
    }

    let (mut granted, mut unsure) = (Vec::new(), Vec::new());
    for (ours, theirs) in tools::built_in(Harness::OpenCode) {
        let last_rule = |name: &str| {
            rules.iter().rfind(|(pattern, _)| fits(pattern, name)).map(|(_, value)| *value)
        };
        let others =
            rules.iter().filter(|(name, _)| theirs == "edit" && EDITING.contains(&name.as_str()));
        let mut effects = last_rule(theirs).into_iter().chain(others.map(|(_, value)| *value));
        match effects.find(|value| !is_allowed(value)) {
            None => granted.push(ours.to_owned()),
            Some(value) if *value == false.into() || value.as_str() == Some("deny") => {}
            Some(_) => unsure.push(ours.to_owned()),
        }
    }

    let is_own_tool = |name: &str| {
        name == "*"
            || EDITING.contains(&name)
            || name.contains('_')
            || name.ends_with('*')
            || spelling::opencode_denials(&[]).contains(&name)
            || name == "todoread"
    };
    let unknown = rules.iter().find(|(name, value)| {
        !is_allowed(value) && (*name == "external_directory" || !is_own_tool(name))
    });
    // In OpenCode the last matching rule wins. taskflow would write its denials before a `*` rule,
    // which would change the meaning of an exception to that `*`.
    let denials = spelling::opencode_denials(&granted);
    let is_order_lost = permission.get("*").is_some_and(|all| {
        denials.iter().any(|name| permission.get(name).is_some_and(|own| own != all))
    });
    if let Some(name) = unknown.map(|(name, _)| name.as_str()).or(is_order_lost.then_some("*")) {
        let reason = format!("other harnesses would ignore its rule for `{name}`");
        return subagent.limit_to_source_because(reason);
    }
    unsure.push("mcp__*".to_owned());
    subagent.grant(granted, &unsure);
    if subagent.limited_because.is_none() {
        // `null` takes away each denial that taskflow would add.
        let mut exact = permission.into_object();
        if !exact.is_empty() {
            denials.into_iter().for_each(|name| _ = exact.entry(name.to_owned()).or_default());
        }
        subagent.own.insert("permission".to_owned(), (!exact.is_empty()).then_some(exact).into());
    }
}

/// Reads the `ask` and `deny` rules of `permission`, which has an effect for each tool or for each
/// of a tool's patterns. In OpenCode the last match wins.
fn restrictions(permission: &Value, servers: &[String]) -> Vec<Restriction> {
    let mut restrictions = Vec::new();
    for (tool, effects) in by_pattern(permission) {
        let effects = by_pattern(&effects);
        for (at, (pattern, effect)) in effects.iter().enumerate() {
            let list = ["ask", "deny"].into_iter().find(|list| effect.as_str() == Some(list));
            let Some(list) = list else { continue };
            // In Claude Code the strictest match wins, so a `*` rule would override its own
            // exceptions. Such a rule is not translated.
            let is_excepted = |later: &Value| later != effect && later.as_str() != Some("deny");
            let is_default = pattern == "*" && effects.values().skip(at).any(is_excepted);
            let rules = if is_default { Vec::new() } else { rules_for(&tool, pattern, servers) };
            restrictions.push(Restriction { list, written: format!("{tool}: {pattern}"), rules });
        }
    }
    restrictions
}

/// The older `tools` denies each tool that is `false`.
fn tools_switched_off(tools: &Value, servers: &[String]) -> Vec<Restriction> {
    let off = tools.as_object().into_iter().flatten().filter(|(_, is_on)| **is_on == false.into());
    let restrictions = off.map(|(tool, _)| {
        let permission = if EDITING.contains(&tool.as_str()) { "edit" } else { tool };
        Restriction {
            list: "deny",
            written: tool.clone(),
            rules: rules_for(permission, "*", servers),
        }
    });
    restrictions.collect()
}

fn rules_for(tool: &str, pattern: &str, servers: &[String]) -> Vec<String> {
    // `*` is the default for every tool, which other keys are there to override.
    if tool == "*" || NOT_OF_A_SERVER.contains(&tool) {
        return Vec::new();
    }
    if pattern == "*" {
        let same = tools::built_in(Harness::OpenCode).filter(|(_, theirs)| fits(tool, theirs));
        let same = same.map(|(ours, _)| ours.to_owned());
        return same.chain(tools::rules_of_servers(tool, servers)).collect();
    }
    let name = Some(pattern).filter(|name| !name.contains('*'));
    let rule = match tool {
        "task" => name.map(|name| match name {
            "general" => "Agent(general-purpose)".to_owned(),
            "explore" => "Agent(Explore)".to_owned(),
            _ => format!("Agent({})", name.replace('/', "-")),
        }),
        "skill" => name.map(|name| format!("Skill({name})")),
        "bash" => Some(format!("Bash({pattern})")),
        "read" => path_glob(pattern).map(|glob| format!("Read({glob})")),
        "edit" => path_glob(pattern).map(|glob| format!("Edit({glob})")),
        _ => None,
    };
    rule.filter(|_| !pattern.contains(['?', '{'])).into_iter().collect()
}

/// Converts an OpenCode path pattern, in which `*` also matches `/`, to a glob if one fits.
fn path_glob(pattern: &str) -> Option<String> {
    let name = pattern.trim_start_matches('*');
    let folder = pattern.trim_end_matches('*');
    if pattern.starts_with(['/', '~', '$']) {
        None
    } else if name != pattern {
        let name = name.strip_prefix('/').map_or(format!("*{name}"), str::to_owned);
        (!name.contains('/')).then(|| format!("**/{name}"))
    } else if folder.contains('*') {
        None
    } else {
        Some(if folder.ends_with('/') { format!("/{folder}**") } else { format!("/{pattern}") })
    }
}

fn server(mut entry: Object) -> Translated {
    refuse_substitutions(&entry.clone().into(), &["{file:"])?;
    let texts = ["command", "environment", "url", "headers"];
    refuse_literal_variables(&entry, &texts, Harness::OpenCode)?;
    let config = match take(&mut entry, "type").as_str() {
        Some("local") => {
            let line = take(&mut entry, "command");
            let (program, args) =
                line.as_array().and_then(<[_]>::split_first).ok_or_else(|| {
                    invalid("its `command` is not a list of a program and its arguments")
                })?;
            Value::object([
                ("command", program.clone()),
                ("args", (!args.is_empty()).then(|| Value::Array(args.to_vec())).into()),
                ("env", take(&mut entry, "environment")),
            ])
        }
        Some("remote") => {
            let url = take(&mut entry, "url");
            let headers = take(&mut entry, "headers");
            Value::object([("type", remote_transport(&url)), ("url", url), ("headers", headers)])
        }
        _ => return Err(invalid("its `type` is neither `local` nor `remote`")),
    };
    let mut server = Translation::server(config.map_text(&mut with_variables));
    // `"enabled": true` is the default and most files spell it out, so it gets no warning.
    if entry.get("enabled") == Some(&true.into()) {
        server.own.extend(entry.shift_remove_entry("enabled"));
    }
    server.keep(entry, |key, _| key == "timeout" || key == "oauth");
    Ok(server)
}
