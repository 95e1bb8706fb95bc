//! Claude Code.

use anyhow::Result;
use serde_json::json;

use super::{Client, Places, Variables};
use crate::clients::model::{self, Dialect, Reply};
use crate::workspace::write_text;

pub(crate) const CLAUDE: Client = Client {
    name: "claude",
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    executable: "@anthropic-ai/claude-code-linux-ARCH/claude",
    needs: None,
    dialect: Dialect::Anthropic,
    configure,
    unattended: &["--allowedTools", "Bash,Write", "--permission-mode", "manual", "--print"],
    start: |agent, argument| (vec![format!("/{agent} {argument}")], Vec::new()),
    shell: |command| Reply::call("Bash", json!({"command": command})),
    delegate: |subagent, prompt| {
        let job = json!({
            "subagent_type": subagent, "description": "A job", "prompt": prompt,
            "run_in_background": false,
        });
        vec![Reply::call("Agent", job)]
    },
};

fn configure(&Places { home, project }: &Places<'_>) -> Result<Variables> {
    // Hooks run without this, but the allow rules of `preapprove` are ignored.
    let state = json!({"projects": {project.as_str(): {"hasTrustDialogAccepted": true}}});
    write_text(&home.join(".claude.json"), &state.to_string())?;
    Ok(vec![
        ("ANTHROPIC_BASE_URL", model::URL.into()),
        ("ANTHROPIC_API_KEY", model::KEY.into()),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
        ("DISABLE_AUTOUPDATER", "1".into()),
        // Otherwise the model is sent only the names of a server's tools.
        ("ENABLE_TOOL_SEARCH", "false".into()),
    ])
}
