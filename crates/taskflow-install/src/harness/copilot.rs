//! GitHub Copilot, which reads Claude Code's commands, skills and hooks as well as its own.

use taskflow_schema::{
    Command, CommandForm, Harness, HarnessSet, Hook, Markdown, McpServer, Object, Value,
};

use super::dialect::hooks::Translated;
use super::dialect::servers::{self, Transport};
use super::dialect::tools::Tools;
use super::dialect::{Names, object};
use super::{
    AGENTS_FILE, Adapter, Delegate, Home, Prompt, SHARED_SKILLS, claude, writes_agents_file,
};
use crate::render::Output;
use crate::shared::{Shape, Slot};

/// Claude Code's spelling of an event asks Copilot for Claude Code's payload too.
const EVENTS: Names = &[
    ("SessionStart", "SessionStart"),
    ("SessionEnd", "SessionEnd"),
    ("UserPromptSubmit", "UserPromptSubmit"),
    ("PreToolUse", "PreToolUse"),
    ("PostToolUse", "PostToolUse"),
    ("PostToolUseFailure", "PostToolUseFailure"),
    ("PermissionRequest", "PermissionRequest"),
    ("Stop", "Stop"),
    ("SubagentStart", "subagentStart"),
    ("SubagentStop", "SubagentStop"),
    ("PreCompact", "PreCompact"),
    ("Notification", "notification"),
];

/// A matcher sees Claude Code's name of a tool at some events, and Copilot's at others.
const MATCHED_TOOLS: Tools = Tools {
    built_in: &[
        ("Bash", "Bash|bash"),
        ("Read", "Read|view"),
        ("Write", "Write|create"),
        ("Edit", "Edit|edit"),
        ("MultiEdit", "Edit|edit"),
        ("Grep", "Grep|grep"),
        ("Glob", "Glob|glob"),
        ("WebFetch", "WebFetch|web_fetch"),
        ("Agent", "Agent|task"),
        ("Task", "Agent|task"),
    ],
    of_server: |_, _| None,
};

const GRANTED_TOOLS: Tools = Tools {
    built_in: &[
        ("Bash", "execute"),
        ("Read", "read"),
        ("Write", "edit"),
        ("Edit", "edit"),
        ("MultiEdit", "edit"),
        ("NotebookEdit", "edit"),
        ("Grep", "search"),
        ("Glob", "search"),
        ("LS", "search"),
        ("WebFetch", "web"),
        ("WebSearch", "web"),
        ("Agent", "agent"),
        ("Task", "agent"),
        ("TodoWrite", "todo"),
    ],
    of_server: |server, tool| Some(format!("{server}/{}", tool.unwrap_or("*"))),
};

const SERVER_KEYS: &[&str] = &["cwd", "timeout", "tools"];
const MAX_SUBAGENT_CHARS: usize = 30_000;

pub(super) struct Copilot;

impl Adapter for Copilot {
    fn home(&self, command: &Command, reach: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule if writes_agents_file(command, reach) => Home::Block(AGENTS_FILE),
            CommandForm::Rule => Home::Own(Harness::Copilot),
            _ => Home::Skill(SHARED_SKILLS),
        }
    }

    fn rule(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let frontmatter =
            object([("applyTo", prompt.command.globs.join(",").into())], &Object::new());
        let path = format!(".github/instructions/{}.instructions.md", prompt.name.nested());
        out.file(&path, Markdown { frontmatter, body: prompt.body }.to_string());
    }

    fn subagent(
        &self,
        Delegate { subagent, description, body }: Delegate<'_>,
        out: &mut Output<'_>,
    ) {
        if body.chars().nth(MAX_SUBAGENT_CHARS).is_some() {
            let loss =
                format!("a prompt may have {MAX_SUBAGENT_CHARS} characters, and it has more");
            out.loss("content", &loss, "Shorten it");
        }
        let members = [
            ("name", subagent.name.as_str().into()),
            ("description", description.into()),
            ("tools", GRANTED_TOOLS.granted(subagent, out).map(Value::from_iter).into()),
            ("model", out.own_model(subagent).into()),
        ];
        let markdown = Markdown { frontmatter: object(members, &Object::new()), body };
        out.file(&format!(".github/agents/{}.agent.md", subagent.name), markdown.to_string());
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        let Some(transport) = Transport::of(server, Transport::ALL, out) else { return };
        let mut config = servers::config(server, SERVER_KEYS, out, servers::in_braces);
        config.shift_insert(0, "type".to_owned(), transport.as_str().into());
        config.entry("tools".to_owned()).or_insert_with(|| Value::from_iter(["*"]));
        let slot = Slot::new(Shape::Member, &["mcpServers"], &server.name);
        out.entry(".github/mcp.json", slot, config.into());
    }

    fn hook(&self, hook: &Hook, out: &mut Output<'_>) {
        let translated = Translated::new(hook, EVENTS, &MATCHED_TOOLS, out);
        // Copilot runs Claude Code's hooks, so a second copy would fire twice.
        let Some(translated) = translated.filter(|_| !out.reaches(Harness::Claude)) else { return };
        let handler = Value::object([
            ("type", "command".into()),
            ("matcher", translated.matcher.clone().into()),
            ("bash", translated.finding_the_project(hook).into()),
            ("timeoutSec", hook.timeout.into()),
        ]);
        let Translated { event, matcher, .. } = translated;
        out.hook(
            ".github/hooks/taskflow.json",
            Shape::FlatHook,
            event,
            matcher.as_deref(),
            handler,
        );
    }

    fn also_reads(&self) -> &'static [&'static str] {
        &[claude::COMMANDS, claude::SKILLS]
    }
}
