//! Cursor, which reads Claude Code's skills, subagents and hooks as well as its own.

use std::fmt::Write;

use taskflow_schema::{Command, CommandForm, Harness, HarnessSet, Markdown, McpServer};

use super::dialect;
use super::dialect::servers::{self, Transport};
use super::dialect::tools;
use super::{
    AGENTS_FILE, Adapter, Delegate, Home, Prompt, SHARED_SKILLS, claude, writes_agents_file,
};
use crate::output::Output;
use crate::shared::{Shape, Slot};
use crate::variables::Piece;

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

    fn also_reads(&self) -> &'static [&'static str] {
        &[claude::SKILLS]
    }
}
