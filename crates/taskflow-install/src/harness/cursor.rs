//! Cursor, which reads Claude Code's skills, subagents and hooks as well as its own.

use std::fmt::Write;

use taskflow_schema::{
    Command, CommandForm, Harness, HarnessSet, Markdown, McpServer, Object, Value,
};

use super::adapter::{Adapter, Delegate, Home, Prompt, writes_agents_file};
use super::claude;
use super::dialect::hooks::{HookFacts, StartsIn};
use super::dialect::servers::{self, Transport};
use super::dialect::text::comma_separated;
use super::dialect::{self, tools};
use crate::output::Output;
use crate::paths::{AGENTS_FILE, CLAUDE_SKILLS, SHARED_SKILLS};
use crate::shared::Shape;
use crate::variables::Piece;

pub(crate) const HOOKS: HookFacts = HookFacts {
    harness: Harness::Cursor,
    file: ".cursor/hooks.json",
    folder: None,
    shape: Shape::FlatHook,
    command_keys: ("command", None),
    timeout: ("timeout", 1),
    events: &[
        ("SessionStart", "sessionStart"),
        ("SessionEnd", "sessionEnd"),
        ("UserPromptSubmit", "beforeSubmitPrompt"),
        ("PreToolUse", "preToolUse"),
        ("PostToolUse", "postToolUse"),
        ("PostToolUseFailure", "postToolUseFailure"),
        ("SubagentStart", "subagentStart"),
        ("SubagentStop", "subagentStop"),
        ("PreCompact", "preCompact"),
        ("Stop", "stop"),
    ],
    tools: &[
        ("Bash", "Shell"),
        ("Read", "Read"),
        ("Write", "Write"),
        ("Edit", "Write"),
        ("MultiEdit", "Write"),
        ("NotebookEdit", "Write"),
        ("Grep", "Grep"),
        ("WebFetch", "WebFetch"),
        ("WebSearch", "WebSearch"),
        ("Agent", "Task"),
        ("Task", "Task"),
    ],
    // Cursor's name of an MCP tool omits the server, so "all tools of one server" cannot be
    // matched.
    server_tool: |server, tool| (server == ".*" || tool != ".*").then(|| format!("MCP:{tool}")),
    never_occurs: &[
        ("SessionStart", "resume"),
        ("SessionStart", "clear"),
        ("SessionStart", "compact"),
        ("SessionStart", "fork"),
        ("SessionEnd", "clear"),
        ("SessionEnd", "logout"),
        ("SessionEnd", "resume"),
        ("SessionEnd", "prompt_input_exit"),
    ],
    starts_in: StartsIn::ProjectRoot,
    has_short_timeout: true,
};

pub(super) struct Cursor;

impl Adapter for Cursor {
    fn home(&self, command: &Command, reach: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule if writes_agents_file(command, reach) => Home::Block(AGENTS_FILE),
            CommandForm::Rule => Home::Own(Harness::Cursor),
            CommandForm::Skill if reach.contains(Harness::Claude) => Home::Skill(CLAUDE_SKILLS),
            _ => Home::Skill(SHARED_SKILLS),
        }
    }

    fn rule(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let Command { globs, extra, .. } = prompt.command;
        // A description lets Cursor's model choose the rule, so only the author's own is written.
        let description = prompt.is_described.then_some(prompt.description);
        let none = Object::new();
        let own_keys = if out.reaches(Harness::Claude) { &none } else { extra };
        let members =
            [("description", description.into()), ("alwaysApply", globs.is_empty().into())];
        let mut frontmatter = prompt.merged(dialect::object(&members, own_keys));
        let globs = match prompt.keys.get("globs") {
            Some(own) => frontmatter.shift_remove("globs").map(|_| own_globs(own)),
            None => (!globs.is_empty()).then(|| comma_separated(globs)),
        };
        let mut text = Markdown { frontmatter, body: String::new() }.to_string();
        if let Some(globs) = globs {
            // Cursor takes this line as it stands, and would keep YAML's quotes as part of the glob.
            text.truncate(text.len() - "---\n".len());
            let _ = write!(text, "globs: {globs}\n---\n");
        }
        out.file(&format!(".cursor/rules/{}.mdc", prompt.name.nested()), text + &prompt.body);
    }

    fn skills_folder(&self, reach: HarnessSet) -> &'static str {
        match reach {
            _ if reach.contains(Harness::Claude) => CLAUDE_SKILLS,
            _ if reach == Harness::Cursor.into() => ".cursor/skills",
            _ => SHARED_SKILLS,
        }
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let subagent = delegate.subagent;
        if !tools::is_readonly(subagent) {
            tools::warn_of_extra_limits(subagent, out);
            if !tools::may_edit(subagent) {
                let loss = "`tools` is ignored, so it can change files";
                out.loss("tools", loss, "Add `readonly: true`");
            }
        }
        // Cursor reads Claude Code's file, but prefers its own. It gets its own when Claude Code
        // has none, or when that file's model or keys may not suit Cursor.
        let mut own = subagent.clone();
        let alias = own.model.take_if(|model| claude::MODEL_ALIASES.contains(&model.as_str()));
        let keys = HarnessSet::BOTH.iter().map(|harness| subagent.harness_keys.get(harness));
        if !out.reaches(Harness::Claude) || alias.is_some() || keys.flatten().next().is_some() {
            let file = claude::subagent_file(Delegate { subagent: &own, ..delegate }, out);
            out.file(&claude::subagent_path(".cursor/agents", subagent), file);
        }
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        if Transport::of(server, Transport::ALL, out).is_none() {
            return;
        }
        let mut config = out.server_config(server, &|piece, out| match piece {
            Piece::Input { name, default } => {
                servers::drop_default(name.as_str(), default, out);
                format!("${{env:{name}}}")
            }
            Piece::ProjectFolder(_) => "${workspaceFolder}".to_owned(),
            Piece::OfHarness(spelling) | Piece::Text(spelling) => spelling.to_owned(),
        });
        if let Some(oauth) = config.shift_remove("oauth") {
            let auth = as_auth(oauth, out);
            config.entry("auth".to_owned()).or_insert(auth);
        }
        out.server(".cursor/mcp.json", "mcpServers", server, config);
    }

    fn also_reads(&self) -> &'static [&'static str] {
        &[CLAUDE_SKILLS]
    }
}

/// Joins the `globs` under `for.cursor`, a text or a list, into one line.
fn own_globs(globs: &Value) -> String {
    let globs = globs.as_array().unwrap_or(std::slice::from_ref(globs));
    let globs: Vec<_> = globs.iter().filter_map(Value::as_str).flat_map(str::lines).collect();
    globs.join(",")
}

/// Converts Claude Code's `oauth` to Cursor's `auth`.
fn as_auth(oauth: Value, out: &mut Output<'_>) -> Value {
    let mut auth = Object::new();
    for (key, value) in oauth.into_object() {
        match (key.as_str(), value.as_str()) {
            ("clientId", _) => _ = auth.insert("CLIENT_ID".to_owned(), value),
            ("clientSecret", _) => _ = auth.insert("CLIENT_SECRET".to_owned(), value),
            ("scopes", Some(list)) => _ = auth.insert(key, list.split_whitespace().collect()),
            ("scopes", None) => _ = auth.insert(key, value),
            _ => out.loss("config/oauth", &format!("`oauth.{key}` is dropped"), "Remove the key"),
        }
    }
    auth.into()
}
