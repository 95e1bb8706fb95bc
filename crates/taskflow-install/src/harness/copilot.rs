//! GitHub Copilot, which reads Claude Code's commands, skills and hooks as well as its own.

use taskflow_schema::{Command, CommandForm, Harness, HarnessSet, McpServer, Object, Value};

use super::adapter::{Adapter, Delegate, Home, Prompt, writes_agents_file};
use super::dialect::hooks::{HookFacts, StartsIn};
use super::dialect::object;
use super::dialect::servers::{self, Transport};
use super::dialect::text::comma_separated;
use super::dialect::tools::Tools;
use crate::output::Output;
use crate::paths::{
    AGENTS_FILE, CLAUDE_COMMANDS, CLAUDE_MCP, CLAUDE_SETTINGS, CLAUDE_SKILLS, COPILOT_HOOKS,
    COPILOT_MCP, SHARED_SKILLS,
};
use crate::shared::{Shape, Slot};

pub(super) const GRANTED_TOOLS: Tools = Tools {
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

pub(crate) const HOOKS: HookFacts = HookFacts {
    harness: Harness::Copilot,
    file: COPILOT_HOOKS,
    folder: Some(".github/hooks"),
    shape: Shape::FlatHook,
    command_keys: ("bash", Some("powershell")),
    timeout: ("timeoutSec", 1),
    // When an event has Claude Code's spelling, Copilot sends most of Claude Code's payload too.
    events: &[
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
    ],
    // A matcher sees Claude Code's name of a tool at some events, and Copilot's at others.
    tools: &[
        ("Bash", "Bash|bash"),
        ("Read", "Read|view"),
        ("Write", "Write|create|apply_patch"),
        ("Edit", "Edit|edit|apply_patch"),
        ("MultiEdit", "Edit|edit|apply_patch"),
        ("Grep", "Grep|grep"),
        ("Glob", "Glob|glob"),
        ("WebFetch", "WebFetch|web_fetch"),
        ("WebSearch", "WebSearch|web_search"),
        ("Agent", "Agent|task"),
        ("Task", "Agent|task"),
        ("Skill", "skill"),
    ],
    // Only the server's name marks a tool as an MCP tool, so "any server" cannot be matched.
    server_tool: |server, tool| (server != ".*").then(|| format!("{server}[-/]{tool}")),
    never_occurs: &[
        ("SessionStart", "clear"),
        ("SessionStart", "compact"),
        ("SessionStart", "fork"),
        ("SessionEnd", "clear"),
        ("SessionEnd", "logout"),
        ("SessionEnd", "resume"),
        ("Notification", "idle_prompt"),
        ("Notification", "auth_success"),
        ("PermissionRequest", "Read"),
        ("PermissionRequest", "Write"),
    ],
    starts_in: StartsIn::AnyFolder,
    has_short_timeout: true,
};

pub(super) struct Copilot;

impl Adapter for Copilot {
    fn home(&self, command: &Command, reach: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule if writes_agents_file(command, reach) => Home::Block(AGENTS_FILE),
            // Copilot reads `.claude/rules/`, so a file of its own would arrive twice.
            CommandForm::Rule if reach.contains(Harness::Claude) => Home::Own(Harness::Claude),
            CommandForm::Rule => Home::Own(Harness::Copilot),
            _ => Home::Skill(SHARED_SKILLS),
        }
    }

    fn rule(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let globs = &prompt.command.globs;
        let applies_to = if globs.is_empty() { "**".to_owned() } else { comma_separated(globs) };
        let description = prompt.is_described.then_some(prompt.description);
        let members = [("description", description.into()), ("applyTo", applies_to.into())];
        let frontmatter = prompt.merged(object(&members, &Object::new()));
        let path = format!(".github/instructions/{}.instructions.md", prompt.name.nested());
        out.markdown(&path, frontmatter, prompt.body);
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let Delegate { subagent, description, body } = delegate;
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
        let frontmatter = out.merged(object(&members, &Object::new()), &subagent.harness_keys);
        out.markdown(&format!(".github/agents/{}.agent.md", subagent.name), frontmatter, body);
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        let Some(transport) = Transport::of(server, Transport::ALL, out) else { return };
        let mut config = servers::config(server, SERVER_KEYS, out, servers::in_braces);
        config.shift_insert(0, "type".to_owned(), transport.as_str().into());
        config.entry("tools".to_owned()).or_insert_with(|| Value::from_iter(["*"]));
        // Copilot ignores `.github/mcp.json` when the project has a `.mcp.json`.
        let is_hidden = out.wanted.disk.has_mcp_json && !out.reaches(Harness::Claude);
        if is_hidden && out.wanted.harnesses.contains(Harness::Claude) {
            // Claude Code reads that file too, and is not to have the server.
            let slot = Slot::new(Shape::Element, &["disabledMcpjsonServers"], &server.name);
            out.for_harness(Harness::Claude).entry(
                CLAUDE_SETTINGS,
                slot,
                server.name.as_str().into(),
            );
        }
        let takes_claudes = out.reaches(Harness::Claude) && out.wanted.placement.is_in_project();
        if takes_claudes && server.harness_keys.get(Harness::Copilot).is_some() {
            let loss = "its command line takes the server from Claude Code's `.mcp.json`, without these keys";
            out.loss("for/copilot", loss, "If they suit both, move them to `config`");
        }
        out.server(if is_hidden { CLAUDE_MCP } else { COPILOT_MCP }, "mcpServers", server, config);
    }

    fn also_reads(&self) -> &'static [&'static str] {
        &[CLAUDE_COMMANDS, CLAUDE_SKILLS]
    }
}
