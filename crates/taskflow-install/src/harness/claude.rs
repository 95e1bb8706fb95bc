//! Claude Code.

use taskflow_schema::{
    Code, Command, CommandForm, Harness, HarnessSet, Markdown, McpServer, Subagent, Value,
};

use super::dialect::object;
use super::dialect::tools::{is_readonly, may_edit};
use super::{Adapter, Client, Delegate, Home, Prompt};
use crate::output::Output;
use crate::shared::{LenientSyntax, Shape, Slot};
use crate::variables::{Piece, braced};

pub(crate) const INSTRUCTIONS: &str = "CLAUDE.md";
pub(crate) const NESTED_INSTRUCTIONS: &str = ".claude/CLAUDE.md";
/// How far Claude Code follows an instructions file's `@` imports.
pub(crate) const IMPORT_HOPS: usize = 4;
pub(crate) const COMMANDS: &str = ".claude/commands";
pub(crate) const SKILLS: &str = ".claude/skills";
pub(crate) const RULES: &str = ".claude/rules";
pub(crate) const AGENTS: &str = ".claude/agents";
pub(crate) const MCP: &str = ".mcp.json";
pub(crate) const SETTINGS: &str = ".claude/settings.json";

const RESERVED_SERVERS: [&str; 3] = ["workspace", "claude-in-chrome", "computer-use"];

/// Names of models that only Claude Code knows.
pub(super) const MODEL_ALIASES: [&str; 4] = ["sonnet", "opus", "haiku", "fable"];

pub(super) struct Claude;

impl Adapter for Claude {
    fn client(&self) -> Client {
        let trust = "Start it in the project's top folder. Trust the folder, and approve each MCP server in `/mcp`.";
        Client { program: "claude", trust }
    }

    fn home(&self, command: &Command, _: HarnessSet) -> Home {
        if command.form == CommandForm::Skill {
            Home::Skill(SKILLS)
        } else {
            Home::Own(Harness::Claude)
        }
    }

    fn command(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let frontmatter = prompt
            .merged(object([("description", prompt.description.into())], &prompt.command.extra));
        out.file(
            &format!("{COMMANDS}/{}.md", prompt.name.nested()),
            Markdown { frontmatter, body: prompt.body }.to_string(),
        );
    }

    fn rule(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let globs = &prompt.command.globs;
        let paths = (!globs.is_empty()).then(|| Value::from_iter(globs.clone()));
        let frontmatter = prompt.merged(object([("paths", paths.into())], &prompt.command.extra));
        out.file(
            &format!("{RULES}/{}.md", prompt.name.nested()),
            Markdown { frontmatter, body: prompt.body }.to_string(),
        );
    }

    fn skills_folder(&self, _: HarnessSet) -> &'static str {
        SKILLS
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let subagent = delegate.subagent;
        if is_readonly(subagent) && may_edit(subagent) {
            let remedy = "List only tools that read, such as `Read, Grep, Glob`, under `tools`";
            out.loss("readonly", "`readonly` is ignored, so it can still change files", remedy);
        }
        if subagent.tools.as_ref().is_some_and(Vec::is_empty) {
            out.loss(
                "tools",
                "an empty `tools` means every tool",
                "List at least one, such as `Read`",
            );
        }
        out.file(&subagent_path(AGENTS, subagent), subagent_file(delegate, out));
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        if RESERVED_SERVERS.contains(&server.name.as_str()) {
            let problem = "has a name that Claude Code reserves, so it will not start the server";
            out.warn(Code::IgnoredByHarness, "name", problem, "Give the server another `name`.");
        }
        if server.config.contains_key("url") && !server.config.contains_key("type") {
            let problem = "has a `url` but no `type`, so Claude Code will not connect to it";
            out.warn(
                Code::IgnoredByHarness,
                "config/url",
                problem,
                "Add `\"type\": \"http\"` or `\"type\": \"sse\"`.",
            );
        }
        let config = out.server_config(server, |piece, _| match piece {
            Piece::Input { name, default } => braced(name.as_str(), default),
            Piece::ProjectFolder("${workspaceFolder}") => "${CLAUDE_PROJECT_DIR:-.}".to_owned(),
            Piece::ProjectFolder(spelling) | Piece::OfHarness(spelling) | Piece::Text(spelling) => {
                spelling.to_owned()
            }
        });
        let is_copilots_too = out.reaches(Harness::Copilot) && out.wanted.placement.is_in_project();
        if is_copilots_too && server.harness_keys.get(Harness::Claude).is_some() {
            let problem =
                "gives its keys for Claude Code to GitHub Copilot too, which reads `.mcp.json`";
            out.warn(
                Code::NotExpressible,
                "for/claude",
                problem,
                "If they suit both, move them to `config`.",
            );
        }
        let config = out.merged(config, &server.harness_keys);
        out.entry(MCP, Slot::new(Shape::Member, &["mcpServers"], &server.name), config.into());
    }

    fn rejected_syntax(&self) -> &'static [LenientSyntax] {
        &[LenientSyntax::Comment, LenientSyntax::TrailingComma]
    }
}

pub(super) fn subagent_path(folder: &str, subagent: &Subagent) -> String {
    match &subagent.file {
        Some(file) => format!("{folder}/{file}"),
        None => format!("{folder}/{}.md", subagent.name),
    }
}

/// Returns a subagent's file for Claude Code and Cursor. Each reads its own keys from it, and
/// ignores the other's.
pub(super) fn subagent_file(
    Delegate { subagent, description, body }: Delegate<'_>,
    out: &Output<'_>,
) -> String {
    let tools = subagent.tools.as_ref().map(|tools| match tools[..] {
        [] => Value::Array(Vec::new()),
        _ => tools.join(", ").into(),
    });
    let members = [
        ("name", subagent.name.as_str().into()),
        ("description", description.into()),
        ("tools", tools.into()),
        ("readonly", subagent.readonly.into()),
        ("is_background", subagent.background.into()),
        ("background", subagent.background.into()),
        ("model", subagent.model.clone().into()),
    ];
    Markdown {
        frontmatter: out.merged(object(members, &subagent.extra), &subagent.harness_keys),
        body,
    }
    .to_string()
}
