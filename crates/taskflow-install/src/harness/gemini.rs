//! Gemini CLI, which refuses a subagent with any key or tool that it does not know.

use taskflow_schema::{
    Command, CommandForm, Harness, HarnessSet, Markdown, McpServer, Object, Value,
};

use super::dialect::object;
use super::dialect::servers::{self, Transport};
use super::dialect::tools::Tools;
use super::{Adapter, Delegate, Home, Prompt, SHARED_SKILLS};
use crate::output::Output;
use crate::shared::{Oddity, Shape, Slot};
use crate::toml_text;

pub(crate) const SETTINGS: &str = ".gemini/settings.json";

pub(crate) const TOOLS: Tools = Tools {
    built_in: &[
        ("Bash", "run_shell_command"),
        ("Read", "read_file|read_many_files"),
        ("Write", "write_file"),
        ("Edit", "replace"),
        ("MultiEdit", "replace"),
        ("Glob", "glob|list_directory"),
        ("LS", "list_directory"),
        ("Grep", "grep_search"),
        ("WebFetch", "web_fetch"),
        ("WebSearch", "google_web_search"),
        ("Skill", "activate_skill"),
    ],
    of_server: |server, tool| Some(format!("mcp_{server}_{}", tool.unwrap_or("*"))),
};

const SERVER_KEYS: &[&str] = &["cwd", "timeout", "trust", "includeTools", "excludeTools"];

pub(super) struct Gemini;

impl Adapter for Gemini {
    fn home(&self, command: &Command, _: HarnessSet) -> Home {
        match command.form {
            CommandForm::Rule => Home::Block("GEMINI.md"),
            CommandForm::Skill => Home::Skill(SHARED_SKILLS),
            _ => Home::Own(Harness::Gemini),
        }
    }

    fn command(&self, prompt: Prompt<'_>, out: &mut Output<'_>) {
        let mut body = prompt.body;
        // A prompt for Gemini CLI alone may mean these. It has no escape for them.
        if !out.reaches_no_other() {
            body = body.replace("!{", "! {");
            for token in ["@{", "{{args}}"].into_iter().filter(|token| body.contains(token)) {
                let loss = format!("`{token}` in its prompt is expanded there");
                out.loss("modules", &loss, "Spell it another way");
            }
        }
        let text = toml_text::document([
            ("description", prompt.description.into()),
            ("prompt", body.replace("$ARGUMENTS", "{{args}}").into()),
        ]);
        out.file(&format!(".gemini/commands/{}.toml", prompt.name.nested()), text);
    }

    fn keep_skill_from_model(&self, _: &str, out: &mut Output<'_>) {
        out.skill_stays_invocable();
    }

    fn subagent(
        &self,
        Delegate { subagent, description, body }: Delegate<'_>,
        out: &mut Output<'_>,
    ) {
        let name = subagent.name.as_str();
        if !toml_text::is_bare(name) || name.contains(char::is_uppercase) {
            let remedy = "Use only lower-case letters, digits, `-` and `_`";
            return out.loss("name", "the name is refused, so the subagent is left out", remedy);
        }
        let members = [
            ("name", name.into()),
            ("description", description.into()),
            ("tools", TOOLS.granted(subagent, out).map(Value::from_iter).into()),
            ("model", out.own_model(subagent).into()),
        ];
        let markdown =
            Markdown { frontmatter: object(members, &Object::new()), body: without_inputs(&body) };
        out.file(&format!(".gemini/agents/{name}.md"), markdown.to_string());
    }

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>) {
        let Some(transport) = Transport::of(server, Transport::ALL, out) else { return };
        let mut config = servers::config(server, SERVER_KEYS, out, servers::in_braces);
        match transport {
            Transport::Stdio => config.shift_remove("type"),
            remote => config.insert("type".to_owned(), remote.as_str().into()),
        };
        out.entry(SETTINGS, Slot::new(Shape::Member, &["mcpServers"], &server.name), config.into());
    }

    fn refuses(&self) -> &'static [Oddity] {
        &[Oddity::ByteOrderMark, Oddity::TrailingComma]
    }
}

/// In a subagent's prompt `${word}` is an input, and an unknown one stops the subagent. Markdown's
/// escape keeps it text.
fn without_inputs(body: &str) -> String {
    let mut stretches = body.split("${");
    let mut text = stretches.next().unwrap_or_default().to_owned();
    for stretch in stretches {
        let after = stretch.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_input = after.starts_with('}') && after.len() < stretch.len();
        text.extend([if is_input { r"$\{" } else { "${" }, stretch]);
    }
    text
}
