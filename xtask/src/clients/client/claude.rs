//! Claude Code.

use serde_json::json;

use super::Client;
use crate::clients::model::{self, Dialect};
use crate::clients::project::write;

pub(crate) const CLAUDE: Client = Client {
    name: "claude",
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    executable: "@anthropic-ai/claude-code-linux-ARCH/claude",
    needs: None,
    dialect: Dialect::Anthropic,
    configure: |places| {
        // Hooks run without this, but the allow rules of `preapprove` are ignored.
        let state =
            json!({"projects": {places.project.as_str(): {"hasTrustDialogAccepted": true}}});
        write(&places.home.join(".claude.json"), &state.to_string())?;
        Ok(vec![
            ("ANTHROPIC_BASE_URL", model::URL.into()),
            ("ANTHROPIC_API_KEY", model::KEY.into()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
            ("DISABLE_AUTOUPDATER", "1".into()),
        ])
    },
};
