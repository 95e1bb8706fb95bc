//! Claude Code.

use taskflow_schema::{
    Code, Command, CommandForm, Harness, HarnessSet, Markdown, McpServer, Subagent, Value,
};

use super::adapter::{Adapter, Delegate, Home, Prompt};
use super::dialect::object;
use super::dialect::tools::{is_readonly, may_edit, warn_of_shell};
use crate::output::Output;
use crate::paths::{CLAUDE_AGENTS, CLAUDE_COMMANDS, CLAUDE_MCP, CLAUDE_RULES, CLAUDE_SKILLS};
use crate::shared::LenientSyntax;
use crate::variables::{Piece, braced};

const RESERVED_SERVERS: [&str; 3] = ["workspace", "claude-in-chrome", "computer-use"];

/// Names of models that only Claude Code knows.
pub(super) const MODEL_ALIASES: [&str; 4] = ["sonnet", "opus", "haiku", "fable"];

pub(super) struct Claude;

impl Adapter for Claude {
    fn home(&self, command: &Command, _: HarnessSet) -> Home {
        match command.form {
            CommandForm::Skill => Home::Skill(CLAUDE_SKILLS),
            _ => Home::Own(Harness::Claude),
        }
    }

    fn command(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        write_prompt(CLAUDE_COMMANDS, ("description", prompt.description.into()), prompt, out);
    }

    fn rule(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let globs = &prompt.command.globs;
        let paths = (!globs.is_empty()).then(|| Value::from_iter(globs.clone()));
        write_prompt(CLAUDE_RULES, ("paths", paths.into()), prompt, out);
    }

    fn skills_folder(&self, _: HarnessSet) -> &'static str {
        CLAUDE_SKILLS
    }

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>) {
        let subagent = delegate.subagent;
        if is_readonly(subagent) && may_edit(subagent) {
            let remedy = "List only tools that read, such as `Read, Grep, Glob`, under `tools`";
            out.loss("readonly", "`readonly` is ignored, so it can still change files", remedy);
        } else {
            warn_of_shell(subagent, |_| true, out);
        }
        if subagent.tools.as_ref().is_some_and(Vec::is_empty) {
            let remedy = "List at least one, such as `Read`";
            out.loss("tools", "an empty `tools` means every tool", remedy);
        }
        out.file(&subagent_path(CLAUDE_AGENTS, subagent), subagent_file(delegate, out));
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        if RESERVED_SERVERS.contains(&server.name.as_str()) {
            let problem = "has a name that Claude Code reserves, so it will not start the server";
            out.warn(Code::IgnoredByHarness, "name", problem, "Give the server another `name`.");
        }
        if server.config.contains_key("url") && !server.config.contains_key("type") {
            let problem = "has a `url` but no `type`, so Claude Code will not connect to it";
            let help = r#"Add `"type": "http"` or `"type": "sse"`."#;
            out.warn(Code::IgnoredByHarness, "config/url", problem, help);
        }
        let config = out.server_config(server, &|piece, _| match piece {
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
            let help = "If they suit both, move them to `config`.";
            out.warn(Code::NotExpressible, "for/claude", problem, help);
        }
        out.server(CLAUDE_MCP, "mcpServers", server, config);
    }

    fn rejected_syntax(&self) -> &'static [LenientSyntax] {
        &[LenientSyntax::Comment, LenientSyntax::TrailingComma]
    }
}

/// Writes `prompt` into `folder`, with `first` before the other keys of its frontmatter.
fn write_prompt(folder: &str, first: (&str, Value), prompt: Prompt<'_>, out: &mut Output<'_>) {
    let frontmatter = prompt.merged(object(&[first], &prompt.command.extra));
    out.markdown(&format!("{folder}/{}.md", prompt.name.nested()), frontmatter, prompt.body);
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
    let frontmatter = out.merged(object(&members, &subagent.extra), &subagent.harness_keys);
    Markdown { frontmatter, body }.to_string()
}
