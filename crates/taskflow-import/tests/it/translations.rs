//! The keys of the one definition that some files become.

use taskflow_schema::{Source, Value};

use crate::importing::{Files, definitions, import};

/// Files, and JSON with some keys of their definition. A `/` in a key leads into an object, and
/// `null` means that the key is absent.
type Case = (Files, &'static str);

#[track_caller]
fn check(cases: &[Case]) {
    for (files, expected) in cases {
        let conversion = import(files);
        let found = definitions(&conversion.files).found;
        assert_eq!(found.len(), 1, "{files:?} left {:?}", conversion.left_alone);
        let definition = Value::of(&found[0].0);
        for (key, value) in Source::new("", *expected).json().unwrap().into_object() {
            let actual = key.split('/').try_fold(&definition, |value, key| value.get(key));
            let actual = actual.cloned().unwrap_or_default();
            assert_eq!(actual.canonical(), value.canonical(), "`{key}` of {definition}");
        }
    }
}

#[test]
fn a_command_gets_claude_codes_syntax_only_if_it_means_the_same() {
    check(&[
        (
            &[(".gemini/commands/git/log.toml", r#"prompt = "See !{git log} for {{args}}""#)],
            r#"{"body": "See !`git log` for $ARGUMENTS", "command/name": "git:log",
                "command/target": null, "command/extra/disable-model-invocation": true}"#,
        ),
        (
            &[(".gemini/commands/a.toml", r#"prompt = "Run !{grep {{args}}}""#)],
            r#"{"body": "Run !{grep {{args}}}", "command/target": ["gemini"]}"#,
        ),
        (
            &[(".opencode/commands/a.md", "Move $1 to $2")],
            r#"{"body": "Move $ARGUMENTS[0] to $ARGUMENTS[1]", "command/target": null}"#,
        ),
        (&[(".opencode/commands/a.md", "It costs $0")], r#"{"command/target": ["opencode"]}"#),
        (
            &[(".github/prompts/a.prompt.md", "Explain ${input:topic}")],
            r#"{"body": "Explain $ARGUMENTS", "command/extra/argument-hint": "[topic]"}"#,
        ),
    ]);
}

#[test]
fn a_rule_keeps_its_scope() {
    check(&[
        (
            &[(".claude/rules/a.md", "---\npaths: \"src/*.{ts,tsx}, docs/**\"\n---\nBe brief.")],
            r#"{"command/as": "rule", "command/globs": ["src/*.{ts,tsx}", "docs/**"]}"#,
        ),
        (
            &[(".cursor/rules/a.mdc", "---\ndescription: When asked\n---\nBe brief.")],
            r#"{"command/target": ["cursor"], "command/extra/alwaysApply": false}"#,
        ),
        (
            &[(".github/instructions/a.instructions.md", "---\napplyTo: \"*.rs\"\n---\nBe brief.")],
            r#"{"command/as": "rule", "command/globs": ["*.rs"], "command/target": null}"#,
        ),
    ]);
}

#[test]
fn a_subagent_gains_no_tool() {
    check(&[
        (
            &[(
                ".gemini/agents/a.md",
                "---\nname: a\ndescription: D\ntools: [grep_search, mcp_db_query]\nmax_turns: 3\n---\nLook.",
            )],
            r#"{"tools": ["Grep", "mcp__db__query"], "extra/maxTurns": 3, "for/gemini/max_turns": 3}"#,
        ),
        (
            &[(
                ".codex/agents/a.toml",
                "name = 'a'\ndescription = 'D'\nsandbox_mode = 'read-only'\ndeveloper_instructions = 'Look.'",
            )],
            r#"{"readonly": true, "tools": ["Read", "Grep", "Glob"]}"#,
        ),
        (
            &[(".opencode/agents/a.md", "---\ndescription: D\npermission: ask\n---\nLook.")],
            r#"{"target": ["opencode"], "for/opencode/permission": "ask"}"#,
        ),
    ]);
}

#[test]
fn a_server_gets_claude_codes_keys_and_variables() {
    check(&[
        (
            &[(
                ".codex/config.toml",
                "[mcp_servers.a]\nurl = 'https://example.com'\nbearer_token_env_var = 'TOKEN'",
            )],
            r#"{"config/type": "http", "config/headers/Authorization": "Bearer ${TOKEN}"}"#,
        ),
        (
            &[(
                "opencode.json",
                r#"{"mcp": {"a": {"type": "local", "command": ["serve", "{env:PORT}"]}}}"#,
            )],
            r#"{"config": {"command": "serve", "args": ["${PORT}"]}}"#,
        ),
        (
            &[(
                ".gemini/settings.json",
                r#"{"mcpServers": {"a": {"url": "https://example.com/$AREA/sse"}}}"#,
            )],
            r#"{"config": {"type": "sse", "url": "https://example.com/${AREA}/sse"}}"#,
        ),
        // Two harnesses' copies become one definition, whatever defaults they spell out.
        (
            &[
                (".mcp.json", r#"{"mcpServers": {"a": {"command": "serve"}}}"#),
                (".cursor/mcp.json", r#"{"mcpServers": {"a": {"command": "serve", "args": []}}}"#),
            ],
            r#"{"id": "custom:a", "target": null}"#,
        ),
        (
            &[
                (".mcp.json", r#"{"mcpServers": {"a": {"command": "serve"}}}"#),
                (".claude/settings.json", r#"{"disabledMcpjsonServers": ["a"]}"#),
            ],
            r#"{"target": ["claude"]}"#,
        ),
    ]);
}

#[test]
fn a_hook_is_shared_only_if_nothing_ties_it_to_its_harness() {
    check(&[
        (
            &[(
                ".gemini/settings.json",
                r#"{"hooks": {"BeforeTool": [{"matcher": "write_file", "hooks":
                    [{"type": "command", "command": "lint", "timeout": 5000}]}]}}"#,
            )],
            r#"{"event": "PreToolUse", "matcher": "Write", "timeout": 5, "target": null,
                "for/gemini/event": "BeforeTool"}"#,
        ),
        (
            &[(
                ".gemini/settings.json",
                r#"{"hooks": {"AfterAgent": [{"sequential": true, "hooks": [{"command": "lint"}]}]}}"#,
            )],
            r#"{"event": "Stop", "target": ["gemini"]}"#,
        ),
        (
            &[(
                ".github/hooks/a.json",
                r#"{"version": 1, "hooks": {"preToolUse": [{"bash": "jq .toolName"}]}}"#,
            )],
            r#"{"event": "PreToolUse", "target": ["copilot"], "for/copilot/file": "a.json"}"#,
        ),
    ]);
}

#[test]
fn restrictions_are_imported_and_grants_are_not_spread() {
    check(&[
        (
            &[("opencode.json", r#"{"permission": {"bash": {"rm *": "deny", "ls": "allow"}}}"#)],
            r#"{"deny": ["Bash(rm *)"], "allow": null, "target": ["claude"]}"#,
        ),
        (
            &[(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(ls)"]}}"#)],
            r#"{"allow": ["Bash(ls)"], "target": ["claude"]}"#,
        ),
    ]);
}
