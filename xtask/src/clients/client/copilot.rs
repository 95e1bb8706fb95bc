//! GitHub Copilot's command line.

use serde_json::json;

use super::Client;
use crate::clients::model::{self, Dialect, Reply};

pub(crate) const COPILOT: Client = Client {
    name: "copilot",
    package: "@github/copilot",
    version: "1.0.102",
    executable: "@github/copilot-linux-ARCH/copilot",
    needs: None,
    dialect: Dialect::Chat,
    configure: |_| {
        Ok(vec![
            ("COPILOT_PROVIDER_BASE_URL", format!("{}/v1", model::URL)),
            ("COPILOT_PROVIDER_API_KEY", model::KEY.into()),
            ("COPILOT_MODEL", "scripted".into()),
            ("COPILOT_OFFLINE", "true".into()),
            ("COPILOT_AUTO_UPDATE", "false".into()),
        ])
    },
    unattended: &["--trust-folder", "--allow-all-tools", "--output-format", "json", "--prompt"],
    // Without a terminal, a typed command stays text, and the model loads the skill.
    start: |agent, argument| {
        (vec![format!("/{agent} {argument}")], vec![Reply::call("skill", json!({"skill": agent}))])
    },
    shell: |command| Reply::call("bash", json!({"command": command, "description": "A step"})),
    delegate: |subagent, prompt| {
        let job = json!({
            "agent_type": subagent, "name": "job", "description": "A job", "prompt": prompt,
            "mode": "sync",
        });
        vec![Reply::call("task", job)]
    },
};
