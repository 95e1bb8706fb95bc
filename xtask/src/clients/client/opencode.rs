//! OpenCode.

use anyhow::Result;
use serde_json::json;

use super::{Client, Need, Places, Variables};
use crate::clients::model::{self, Dialect, Reply};
use crate::workspace::write_text;

pub(crate) const OPENCODE: Client = Client {
    name: "opencode",
    package: "opencode-ai",
    version: "1.19.5",
    executable: "opencode-linux-ARCH/bin/opencode",
    needs: Some(Need::Ripgrep),
    dialect: Dialect::Chat,
    configure,
    unattended: &["run", "--format", "json"],
    start: |agent, argument| (["--command", agent, argument].map(String::from).into(), Vec::new()),
    shell: |command| Reply::call("bash", json!({"command": command, "description": "A step"})),
    delegate: |subagent, prompt| {
        let job = json!({"subagent_type": subagent, "description": "A job", "prompt": prompt});
        vec![Reply::call("task", job)]
    },
};

fn configure(&Places { home, .. }: &Places<'_>) -> Result<Variables> {
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": format!("{}/v1", model::URL), "apiKey": model::KEY},
        "models": {"model": {}},
    });
    let config = json!({
        "provider": {"scripted": provider},
        "enabled_providers": ["scripted"],
        "model": "scripted/model",
        "share": "disabled",
        "autoupdate": false,
    });
    write_text(&home.join(".config/opencode/opencode.json"), &config.to_string())?;
    Ok(vec![
        ("OPENCODE_DISABLE_MODELS_FETCH", "1".into()),
        ("OPENCODE_DISABLE_LSP_DOWNLOAD", "1".into()),
        ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1".into()),
        ("npm_config_offline", "true".into()),
    ])
}
