//! Codex.

use anyhow::Result;
use serde_json::json;

use super::{Client, Need, Places, Variables};
use crate::clients::model::{self, Dialect, Reply};
use crate::workspace::write_text;

pub(crate) const CODEX: Client = Client {
    name: "codex",
    package: "@openai/codex",
    version: "0.177.3",
    executable: "@openai/codex/bin/codex.js",
    needs: Some(Need::RecentNode),
    dialect: Dialect::Responses,
    configure,
    unattended: &["exec", "--json", "--sandbox", "workspace-write"],
    start: |agent, argument| (vec![format!("${agent} {argument}")], Vec::new()),
    shell,
    delegate: |subagent, prompt| {
        let job = json!({"agent_type": subagent, "message": prompt});
        // Waiting for it by name needs the id that the first call returns.
        vec![Reply::call("multi_agent_v1.spawn_agent", job), shell("sleep 8")]
    },
};

fn shell(command: &str) -> Reply {
    Reply::call("exec_command", json!({"cmd": command}))
}

fn configure(&Places { home, project }: &Places<'_>) -> Result<Variables> {
    // Codex runs commands in a login shell, and the system's profile resets the `PATH`.
    let programs = project.with_file_name("bin");
    let profile = format!("PATH={}:$PATH\n", shlex::try_quote(programs.as_str())?);
    write_text(&home.join(".profile"), &profile)?;

    let (url, project) = (model::URL, json!(project));
    let config = format!(
        r#"model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ plugins = false, apps = false }}
projects.{project}.trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
"#
    );
    write_text(&home.join(".codex/config.toml"), &config)?;
    Ok(vec![("SCRIPTED_API_KEY", model::KEY.into())])
}
