//! Cursor, which reads Claude Code's skills, subagents and hooks as well as its own.

use std::fmt::Write;

use taskflow_schema::{
    Command, CommandForm, Harness, HarnessSet, Hook, Markdown, McpServer, Value,
};

use super::dialect::hooks::{Translated, command_of};
use super::dialect::servers::{self, Transport};
use super::dialect::tools::{self, Tools};
use super::dialect::{self, Names};
use super::{
    AGENTS_FILE, Adapter, Delegate, Home, Prompt, SHARED_SKILLS, claude, writes_agents_file,
};
use crate::render::Output;
use crate::shared::{Shape, Slot};
use crate::variables::Piece;

const EVENTS: Names = &[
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
];

/// Cursor has these events, but does not take them from Claude Code's settings.
const NOT_IMPORTED: [&str; 2] = ["PostToolUseFailure", "SubagentStart"];

const TOOLS: Tools = Tools {
    built_in: &[
        ("Bash", "Shell"),
        ("Read", "Read"),
        ("Write", "Write"),
        ("Edit", "Write"),
        ("MultiEdit", "Write"),
        ("NotebookEdit", "Write"),
        ("Grep", "Grep"),
        ("Agent", "Task"),
        ("Task", "Task"),
    ],
    of_server: |_, tool| Some(format!("MCP:{}", tool?)),
};

pub(super) struct Cursor;

impl Adapter for Cursor {
    fn home(&self, command: &Command, reach: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule if writes_agents_file(command, reach) => Home::Block(AGENTS_FILE),
            CommandForm::Rule => Home::Own(Harness::Cursor),
            CommandForm::Skill if reach.contains(Harness::Claude) => Home::Skill(claude::SKILLS),
            _ => Home::Skill(SHARED_SKILLS),
        }
    }

    fn rule(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let Command { globs, extra, .. } = prompt.command;
        // A description lets Cursor's model choose a rule, so none is made up.
        let description = prompt.is_described.then_some(prompt.description);
        let none = taskflow_schema::Object::new();
        let own_keys = if out.reaches(Harness::Claude) { &none } else { extra };
        let frontmatter = dialect::object(
            [("description", description.into()), ("alwaysApply", globs.is_empty().into())],
            own_keys,
        );
        let mut text = Markdown { frontmatter, body: String::new() }.to_string();
        if !globs.is_empty() {
            // Cursor takes this line as it stands, and would keep YAML's quotes as part of the glob.
            text.truncate(text.len() - "---\n".len());
            let _ = write!(text, "globs: {}\n---\n", globs.join(","));
        }
        out.file(&format!(".cursor/rules/{}.mdc", prompt.name.nested()), text + &prompt.body);
    }

    fn skills_folder(&self, reach: HarnessSet) -> &'static str {
        match reach {
            _ if reach.contains(Harness::Claude) => claude::SKILLS,
            _ if reach == Harness::Cursor.into() => ".cursor/skills",
            _ => SHARED_SKILLS,
        }
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let subagent = delegate.subagent;
        if !tools::is_readonly(subagent) {
            tools::warn_of_extra_limits(subagent, out);
            if !tools::may_edit(subagent) {
                out.loss(
                    "tools",
                    "`tools` is ignored, so it can change files",
                    "Add `readonly: true`",
                );
            }
        }
        if !out.reaches(Harness::Claude) {
            out.file(
                &claude::subagent_path(".cursor/agents", subagent),
                claude::subagent_file(delegate),
            );
        }
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        if Transport::of(server, Transport::ALL, out).is_none() {
            return;
        }
        let config = out.server_config(server, |piece, out| match piece {
            Piece::Input { name, default } => {
                servers::drop_default(name.as_str(), default, out);
                format!("${{env:{name}}}")
            }
            Piece::ProjectFolder(_) => "${workspaceFolder}".to_owned(),
            Piece::OfHarness(spelling) | Piece::Text(spelling) => spelling.to_owned(),
        });
        let slot = Slot::new(Shape::Member, &["mcpServers"], &server.name);
        out.entry(".cursor/mcp.json", slot, config.into());
    }

    fn hook(&self, hook: &Hook, out: &mut Output<'_>) {
        // An event in Cursor's own spelling marks a hook that was written for Cursor.
        let is_native = hook.event.starts_with(char::is_lowercase) && !out.reaches(Harness::Claude);
        let (event, matcher, handler) = if is_native {
            let members = [
                ("command", command_of(hook).into()),
                ("matcher", hook.matcher.clone().into()),
                ("timeout", hook.timeout.into()),
            ];
            (
                hook.event.as_str(),
                hook.matcher.clone(),
                dialect::object(members, &hook.extra).into(),
            )
        } else {
            let Some(translated) = Translated::new(hook, EVENTS, &TOOLS, out) else {
                return;
            };
            if out.reaches(Harness::Claude) && !NOT_IMPORTED.contains(&hook.event.as_str()) {
                return;
            }
            let members = [
                ("command", translated.command.into()),
                ("matcher", translated.matcher.clone().into()),
                ("timeout", hook.timeout.into()),
            ];
            (translated.event, translated.matcher, Value::object(members))
        };
        out.hook(".cursor/hooks.json", Shape::FlatHook, event, matcher.as_deref(), handler);
    }

    fn also_reads(&self) -> &'static [&'static str] {
        &[claude::SKILLS]
    }
}
