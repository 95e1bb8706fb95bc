//! One example of each sort of thing that taskflow can own, so that a test can cover them all.

use taskflow_project::schema::Level;

use crate::scratch::{MARKDOWN, SETTINGS, Scratch, TOML};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Thing {
    pub(crate) id: &'static str,
    pub(crate) harness: &'static str,
    /// Where it is installed.
    pub(crate) file: &'static str,
    source: &'static str,
    /// `@` stands for a word that reaches the installed file.
    definition: &'static str,
    /// The same thing as a user would write it.
    users: &'static str,
}

pub(crate) const TABLE: Thing = THINGS[3];
pub(crate) const BLOCK: Thing = THINGS[4];

pub(crate) const THINGS: &[Thing] = &[
    Thing {
        id: "whole",
        harness: "claude",
        file: ".claude/agents/whole.md",
        source: "modules/whole.json",
        definition: r#"{"id": "custom:whole", "title": "T", "kind": "subagent", "target": "claude",
            "name": "whole", "content": "@"}"#,
        users: "---\nname: whole\ndescription: T\n---\n@\n",
    },
    Thing {
        id: "member",
        harness: "claude",
        file: ".mcp.json",
        source: "modules/member.json",
        definition: r#"{"id": "custom:member", "title": "T", "kind": "mcp-server",
            "target": "claude", "name": "member", "config": {"command": "@"}}"#,
        users: "{\n\t\"mcpServers\": {\n\t\t\"member\": { \"command\":\"@\" }\n\t}\n}",
    },
    Thing {
        id: "grouped",
        harness: "claude",
        file: SETTINGS,
        source: "modules/grouped.json",
        definition: r#"{"id": "custom:grouped", "title": "T", "kind": "hook", "target": "claude",
            "event": "Stop", "command": "grouped", "extra": {"statusMessage": "@"}}"#,
        users: r#"{"hooks": {"Stop": [{"hooks": [
            {"statusMessage": "@", "command": "grouped", "type": "command"}]}]}}"#,
    },
    Thing {
        id: "table",
        harness: "codex",
        file: TOML,
        source: "modules/table.json",
        definition: r#"{"id": "custom:table", "title": "T", "kind": "mcp-server",
            "target": "codex", "name": "table", "config": {"command": "@"}}"#,
        users: "[mcp_servers.'table']\ncommand='@'\n",
    },
    Thing {
        id: "block",
        harness: "codex",
        file: MARKDOWN,
        source: "agents/block.md",
        definition: "---\ncommand: {as: rule, target: codex}\n---\n@\n",
        users: "<!-- taskflow:begin block -->\n@\n<!-- taskflow:end block -->\n",
    },
];

/// A module of permissions, which puts several sorts of entry into several files at once.
pub(crate) fn define_permissions(scratch: &Scratch, word: &str) {
    let rules = format!(r#""deny": ["Read(/{word})", "Bash({word} *)"]"#);
    let profile = r#""for": {"codex": {"extends": ":workspace"}}"#;
    scratch.module("rules", &format!(r#""kind": "permissions", {rules}, {profile}"#));
}

impl Thing {
    /// A project in which this is defined, to say `word`, and is yet to be installed.
    pub(crate) fn project(&self, word: &str) -> Scratch {
        self.project_at(Level::Team, word)
    }

    pub(crate) fn project_at(&self, level: Level, word: &str) -> Scratch {
        let scratch = Scratch::at(level, &[self.harness]);
        self.define(&scratch, word);
        scratch
    }

    pub(crate) fn define(&self, scratch: &Scratch, word: &str) {
        scratch.write(&self.source(), self.definition.replace('@', word));
    }

    pub(crate) fn source(&self) -> String {
        format!(".taskflow/{}", self.source)
    }

    /// A file in which the user has the same thing, saying `word`.
    pub(crate) fn users_file(&self, word: &str) -> String {
        self.users.replace('@', word)
    }
}

pub(crate) const HARNESSES: &[&str] = &["claude", "cursor", "codex"];
