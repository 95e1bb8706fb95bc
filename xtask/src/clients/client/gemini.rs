//! Gemini CLI.

use anyhow::Result;
use camino::Utf8Path;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{Client, Need, Places, Variables};
use crate::clients::model::{self, Dialect, Reply};
use crate::workspace::write_text;

pub(crate) const GEMINI: Client = Client {
    name: "gemini",
    package: "@google/gemini-cli",
    version: "0.72.0",
    executable: "@google/gemini-cli/bundle/gemini.js",
    needs: Some(Need::RecentNode),
    dialect: Dialect::Gemini,
    configure,
    unattended: &["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "--prompt"],
    start: |agent, argument| (vec![format!("/{agent} {argument}")], Vec::new()),
    shell: |command| Reply::call("run_shell_command", json!({"command": command})),
    delegate: |subagent, prompt| {
        vec![Reply::call("invoke_agent", json!({"agent_name": subagent, "prompt": prompt}))]
    },
};

fn configure(&Places { home, project }: &Places<'_>) -> Result<Variables> {
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": false},
        // With the system's ripgrep its search heeds `.geminiignore`. Not every machine has that.
        "tools": {"useRipgrep": false},
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
    });
    for (file, value) in [
        ("settings.json", settings),
        ("trustedFolders.json", json!({project.as_str(): "TRUST_FOLDER"})),
        ("acknowledgments/agents.json", json!({project.as_str(): approvals(project)?})),
    ] {
        write_text(&home.join(".gemini").join(file), &value.to_string())?;
    }
    Ok(vec![
        ("GOOGLE_GEMINI_BASE_URL", model::URL.into()),
        ("GEMINI_API_KEY", model::KEY.into()),
        ("GEMINI_CLI_NO_RELAUNCH", "true".into()),
    ])
}

/// A subagent stays hidden until a person approves its file, which is recorded as a hash.
fn approvals(project: &Utf8Path) -> Result<Map<String, Value>> {
    let entries = project.join(".gemini/agents").read_dir_utf8().into_iter().flatten();
    let approvals = entries.map(|entry| {
        let path = entry?.into_path();
        let digest = Sha256::digest(fs_err::read(&path)?);
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok((path.file_stem().unwrap_or_default().to_owned(), hash.into()))
    });
    approvals.collect()
}
