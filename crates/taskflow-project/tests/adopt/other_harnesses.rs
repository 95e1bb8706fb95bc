//! What an import makes of the files of Codex, Gemini CLI, Copilot and OpenCode.

use taskflow_project::Import;
use taskflow_project::Obstacle::*;

use crate::scratch::{SETTINGS, Scratch, warns};
use crate::set_up::{files, json, left};

pub(crate) const SKILL: &str = "---\nname: s\ndescription: D\n---\nText.\n";

/// Adopts `files` in a project that has Claude Code enabled.
#[track_caller]
pub(crate) fn for_claude(files: &[(&str, &str)]) -> (Scratch, Import) {
    let scratch = Scratch::with_files(files);
    scratch.configure(&["claude"], &[]);
    let import = scratch.adopt();
    (scratch, import)
}

#[test]
fn a_command_gets_claude_codes_placeholders_and_keeps_its_own() {
    for (path, text, body) in [
        (
            ".gemini/commands/a.toml",
            "description = \"D\"\nprompt = \"Fix {{args}} by !{git diff} and @{b.md}.\"\n",
            "Fix $ARGUMENTS by !`git diff` and @./b.md.\n",
        ),
        (
            ".opencode/commands/a.md",
            "---\ndescription: D\nmodel: x/y\n---\nMove $1 to $2.\n",
            "Move $ARGUMENTS[0] to $ARGUMENTS[1].\n",
        ),
    ] {
        let (scratch, _) = for_claude(&[(path, text)]);
        assert_eq!(scratch.markdown(".claude/commands/a.md").body, body);
        let own = text.lines().last().unwrap().trim_start_matches("prompt = ").trim_matches('"');
        assert!(scratch.text(path).contains(own), "{}", scratch.text(path));
        assert_eq!(scratch.text(path).contains("x/y"), text.contains("x/y"));
    }
}

#[test]
fn a_prompt_file_becomes_a_skill_unless_that_would_lose_something() {
    let path = ".github/prompts/a.prompt.md";
    let (scratch, import) = for_claude(&[(path, "---\ndescription: D\n---\nFix ${input:bug}.\n")]);
    assert!(warns(&import.outcome, "moved") && scratch.read(path).is_none());
    assert_eq!(scratch.markdown(".claude/commands/a.md").body, "Fix $ARGUMENTS.\n");
    assert!(scratch.text(".agents/skills/a/SKILL.md").contains("disable-model-invocation: true"));

    let (scratch, import) = for_claude(&[(path, "---\ntools: [search, edit]\n---\nFix.\n")]);
    assert_eq!(left(&import), [(path, NotAdopted)]);
    let keys = scratch.markdown(".claude/commands/a.md").frontmatter;
    let denied = keys["disallowed-tools"].as_str().unwrap();
    assert!(denied.starts_with("Bash, ") && !denied.contains("Write"), "{denied}");
}

#[test]
fn a_subagent_gains_no_tool() {
    for (path, text, tools, own) in [
        (
            ".codex/agents/a.toml",
            "name = 'a'\ndescription = 'D'\nsandbox_mode = 'read-only'\nmodel = 'm'\ndeveloper_instructions = 'T'\n",
            "Read, Grep, Glob",
            "model = \"m\"",
        ),
        (
            ".gemini/agents/a.md",
            "---\nname: a\ndescription: D\ntools: [read_file, save_memory, mcp_db_*]\n---\nT\n",
            "Read, mcp__db",
            "save_memory",
        ),
        (
            ".github/agents/a.agent.md",
            "---\ndescription: D\ntools: [read, db/query]\nmodel: GPT\n---\nT\n",
            "Read, mcp__db__query",
            "model: GPT",
        ),
        (
            ".opencode/agents/a.md",
            "---\ndescription: D\nmode: subagent\ntools: {'*': false, read: true}\n---\nT\n",
            "Read",
            "read: true",
        ),
    ] {
        let (scratch, import) = for_claude(&[(path, text)]);
        let keys = scratch.markdown(".claude/agents/a.md").frontmatter;
        assert_eq!((keys["tools"].as_str(), keys.get("model")), (Some(tools), None), "{path}");
        assert!(scratch.text(path).contains(own), "{}", scratch.text(path));
        assert!(warns(&import.outcome, "lost-in-import"), "{path}");
    }
}

#[test]
fn a_server_keeps_its_variables_and_its_own_entry() {
    let local = r#"{"command": "db", "args": ["-r"], "env": {"KEY": "${KEY}"}}"#;
    let remote = r#"{"type": "http", "url": "https://example.com", "headers": {"Authorization": "Bearer ${KEY}"}}"#;
    for (path, text, config) in [
        (
            ".codex/config.toml",
            "# Ours.\n[mcp_servers.s]\ncommand = 'db'\nargs = ['-r']\nenv_vars = ['KEY']\ntool_timeout_sec = 5\n",
            local,
        ),
        (
            ".codex/config.toml",
            "[mcp_servers.s]\nurl = 'https://example.com'\nbearer_token_env_var = 'KEY'\n",
            remote,
        ),
        (
            ".gemini/settings.json",
            r#"{"mcpServers": {"s": {"command": "db", "args": ["-r"], "env": {"KEY": "${KEY}"}, "timeout": 5}}}"#,
            local,
        ),
        (
            "opencode.jsonc",
            r#"// Ours.
            {"mcp": {"s": {"type": "local", "command": ["db", "-r"], "environment": {"KEY": "{env:KEY}"}, "enabled": true}}}"#,
            local,
        ),
        (
            ".vscode/mcp.json",
            r#"{"servers": {"s": {"type": "http", "url": "https://example.com", "headers": {"Authorization": "Bearer ${input:key}"}}}}"#,
            remote,
        ),
    ] {
        let (scratch, _) = for_claude(&[(path, text)]);
        let expected = json(&format!(r#"{{"mcpServers": {{"s": {config}}}}}"#));
        assert_eq!((scratch.json(".mcp.json"), &*scratch.text(path)), (expected, text));
    }
}

#[test]
fn what_may_be_a_limit_keeps_a_definition_to_its_harness() {
    for (path, text) in [
        (".codex/config.toml", "[mcp_servers.s]\ncommand = 'db'\ndisabled_tools = ['drop']\n"),
        (
            "opencode.json",
            r#"{"mcp": {"s": {"type": "local", "command": ["db"], "enabled": false}}}"#,
        ),
        (".opencode/commands/a.md", "---\ndescription: D\nagent: plan\n---\nT\n"),
        (".gemini/commands/a.toml", "description = 'D'\nprompt = 'Run !{grep {{args}}}'\n"),
    ] {
        let (scratch, import) = for_claude(&[(path, text)]);
        assert!(warns(&import.outcome, "kept-to-harness"), "{path}");
        assert_eq!(files(&import).len(), 1);
        assert!(!scratch.path(".claude").exists() && !scratch.path(".mcp.json").exists(), "{path}");
    }
}

#[test]
fn copies_that_mean_the_same_are_one_definition() {
    let (scratch, import) = for_claude(&[
        (".claude/commands/a.md", "---\ndescription: D\n---\nFix $ARGUMENTS.\n"),
        (".gemini/commands/a.toml", "description = 'D'\nprompt = 'Fix {{args}}.'\n"),
        (".opencode/commands/a.md", "---\r\ndescription: D\r\n---\r\nFix $ARGUMENTS.\r\n"),
        (".claude/skills/s/SKILL.md", SKILL),
        (".agents/skills/s/SKILL.md", SKILL),
        (".codex/config.toml", "[mcp_servers.db]\ncommand = 'Fix'\ntool_timeout_sec = 5\n"),
        ("opencode.json", r#"{"mcp": {"db": {"type": "local", "command": ["Fix"]}}}"#),
    ]);
    let definitions = ["agents/a.md", "modules/skills/s/SKILL.md", "modules/mcp/db.json"];
    assert_eq!((files(&import), left(&import)), (definitions.to_vec(), vec![]));

    for (definition, old) in definitions.into_iter().zip(["Fix", "Text", "Fix"]) {
        scratch.edit(&format!(".taskflow/{definition}"), old, "Mend");
    }
    scratch.install();
    let stale = ["Fix", "Text"].into_iter().flat_map(|old| scratch.files_with(old));
    assert_eq!(stale.filter(|path| !path.starts_with(".taskflow/")).collect::<Vec<_>>(), [""; 0]);
    assert!(scratch.text(".codex/config.toml").contains("tool_timeout_sec = 5"));
}

#[test]
fn copies_that_differ_keep_to_their_harnesses_and_say_so() {
    let (scratch, import) = for_claude(&[
        (".gemini/commands/a.toml", "prompt = 'One'\n"),
        (".opencode/commands/a.md", "Two\n"),
    ]);
    assert_eq!(files(&import), ["agents/a.md", "agents/a-opencode.md"]);
    assert!(warns(&import.outcome, "kept-to-harness"));
    assert!(scratch.text(".gemini/commands/a.toml").contains("One"));
    assert_eq!(scratch.markdown(".opencode/commands/a.md").body, "Two\n");
}

#[test]
fn a_skill_moves_to_where_taskflow_installs_it() {
    for (old, new) in [
        (".gemini/skills/s", ".agents/skills/s"),
        (".github/skills/s", ".agents/skills/s"),
        (".opencode/skill/s", ".agents/skills/s"),
        (".agents/skills/team/s", ".agents/skills/s"),
    ] {
        let [main, notes] = ["SKILL.md", "docs/notes.md"].map(|name| format!("{old}/{name}"));
        let (scratch, import) = for_claude(&[(&main, SKILL), (&notes, "Notes.\n")]);
        assert!(warns(&import.outcome, "moved") && !scratch.path(old).exists(), "{old}");
        assert_eq!(scratch.text(".claude/skills/s/SKILL.md"), SKILL);
        let copies = scratch.files_with("Notes.");
        assert!(copies.iter().any(|path| path.starts_with(".taskflow/local/backups/")));

        scratch.uninstall();
        assert_eq!(scratch.text(&format!("{new}/docs/notes.md")), "Notes.\n", "{old}");
    }
}

#[test]
fn a_skill_that_is_named_by_its_path_stays() {
    let path = ".gemini/skills/s/SKILL.md";
    let (_, import) = for_claude(&[(path, &format!("{SKILL}Run .gemini/skills/s/go.sh.\n"))]);
    assert_eq!(left(&import), [(path, NotAdopted)]);
}

#[test]
fn an_original_that_was_edited_after_the_import_is_not_removed() {
    let path = ".gemini/skills/s/SKILL.md";
    let scratch = Scratch::with_files(&[(path, SKILL)]);
    scratch.editor().import().unwrap();
    scratch.edit(path, "Text", "Later");
    assert!(warns(&scratch.install(), "released") && scratch.text(path).contains("Later"));
}

#[test]
fn rules_apply_where_they_did() {
    let (scratch, _) = for_claude(&[
        (".cursorrules", "Be brief.\r\n"),
        (".github/instructions/db.instructions.md", "---\napplyTo: '*.sql, db/**'\n---\nR\n"),
    ]);
    let paths = &scratch.markdown(".claude/rules/db.md").frontmatter["paths"];
    assert_eq!(*paths, json(r#"["*.sql", "db/**"]"#));
    let rule = scratch.text(".cursor/rules/cursorrules.mdc");
    assert_eq!(rule, "---\nalwaysApply: true\n---\nBe brief.\n");
    assert_eq!(scratch.read(".cursorrules"), None);
}

#[test]
fn a_rule_of_copilots_keeps_its_description() {
    let path = ".github/instructions/db.instructions.md";
    let text = "---\ndescription: Tables\napplyTo: db/**\n---\nR\n";
    let scratch = Scratch::with_files(&[(path, text)]);
    scratch.adopt();
    assert_eq!(scratch.text(path), text);
    scratch.configure(&["claude", "copilot"], &["agent:*"]);
    assert_eq!(scratch.install().warnings, []);
}

#[test]
fn claude_codes_restrictions_are_shared_and_its_grants_are_not() {
    let text = r#"{"permissions": {"allow": ["Bash(ls *)"], "deny": ["Read(./.env)", "bash("], "defaultMode": "plan"}}"#;
    let scratch = Scratch::with_files(&[(SETTINGS, text)]);
    scratch.configure(&["opencode"], &[]);
    let import = scratch.adopt();
    assert_eq!(left(&import), [(SETTINGS, Unrelated), (SETTINGS, Invalid)]);
    assert!(scratch.text(SETTINGS).starts_with(&text[..text.len() - 1]), "only a hook is added");
    let installed = scratch.text("opencode.json");
    assert!(installed.contains(".env") && !installed.contains("ls *"), "{installed}");

    scratch.edit(".taskflow/modules/permissions/restrictions.json", ".env", ".key");
    scratch.install();
    assert!(!scratch.text(SETTINGS).contains(".env") && scratch.text(SETTINGS).contains(".key"));
}

#[test]
fn another_harnesss_restrictions_reach_claude_code() {
    for (path, text, rules, lost) in [
        (
            "opencode.json",
            r#"{"permission": {"webfetch": "ask", "read": {"*.env": "deny", "keys/*": "deny"},
                "bash": {"*": "ask", "ls *": "allow", "git push *": "deny"}}}"#,
            r#"{"ask": ["WebFetch"], "deny": ["Bash(git push *)", "Read(**/*.env)", "Read(/keys/**)"]}"#,
            "`bash: *`",
        ),
        (
            ".gemini/settings.json",
            r#"{"tools": {"exclude": ["run_shell_command(rm -rf)", "web_fetch", "save_memory"]}}"#,
            r#"{"deny": ["Bash(rm -rf *)", "WebFetch"]}"#,
            "`save_memory`",
        ),
    ] {
        let (scratch, import) = for_claude(&[(path, text)]);
        assert_eq!(scratch.json(SETTINGS).get("permissions"), Some(&json(rules)));
        assert_eq!(scratch.text(path), text);
        assert!(import.left_alone.iter().any(|left| left.reason.contains(lost)), "{import:?}");
    }
}

#[test]
fn each_file_that_gets_no_definition_is_listed() {
    for (path, text, obstacle, reason) in [
        ("CLAUDE.md", "T", Unrelated, "stays yours"),
        (".claude/CLAUDE.md", "T", Unrelated, "stays yours"),
        ("AGENTS.md", "T", Unrelated, "stays yours"),
        ("GEMINI.md", "T", Unrelated, "`@GEMINI.md`"),
        (".github/copilot-instructions.md", "T", Unrelated, "stays yours"),
        (".codex/rules/a.rules", "T", Unrelated, "`permissions`"),
        (".geminiignore", "T", Unrelated, "only in Gemini CLI"),
        (".cursor/cli.json", "{}", Unrelated, "only in Cursor"),
        (".codex/config.toml", "sandbox_mode = 'read-only'", Unrelated, "only Codex"),
        (".codex/config.toml", "a = 1\nb = ", Unreadable, "line 2"),
        (
            ".codex/config.toml",
            "[mcp_servers.s]\ncommand = 's'\nenv.API_KEY = 'hunter2'",
            Secret,
            "secret",
        ),
        (".codex/agents/a.toml", "name = 'a'", Invalid, "`description`"),
        (".gemini/commands/a.toml", "description = 'D'", Invalid, "`prompt`"),
        (".gemini/commands/a.md", "T", Unrelated, "`*.toml`"),
        (".github/instructions/a.instructions.md", "T", Invalid, "`applyTo`"),
        (".github/chatmodes", "T", Unrelated, "no kind"),
        (".github/hooks/a.json", "{", Unreadable, "line 1"),
        (".opencode/agents/a.md", "---\nmode: primary\n---\nT", Unrelated, "primary"),
        (".opencode/tui.json", "{}", Unrelated, "no kind"),
        ("opencode.json", r#"{"command": {"a": {"template": "{file:a}"}}}"#, Invalid, "`{file:"),
    ] {
        let scratch = Scratch::with_files(&[(path, text), (".github/workflows/ci.yml", "")]);
        let import = scratch.adopt();
        assert_eq!((files(&import), left(&import)), (vec![], vec![(path, obstacle)]));
        assert!(import.left_alone[0].reason.contains(reason), "{:?}", import.left_alone);
    }
}

#[test]
fn a_server_whose_text_would_become_a_variable_is_left_alone() {
    let codex = |keys: &str| (".codex/config.toml", format!("[mcp_servers.s]\n{keys}\n"));
    let opencode = r#"{"mcp": {"s": {"type": "local", "command": ["db", "${LITERAL}"]}}}"#;
    for (path, text) in [
        codex("command = 'db'\nargs = ['${LITERAL}']"),
        codex("command = 'db'\nenv = { X = '${HOME}/x' }"),
        codex("command = '${workspaceFolder}/db'"),
        codex("url = 'https://example.com'\nhttp_headers = { X = '${Y}' }"),
        ("opencode.json", opencode.to_owned()),
    ] {
        let (scratch, import) = for_claude(&[(path, &text)]);
        assert_eq!(left(&import), [(path, Invalid)], "{text}");
        assert!(import.left_alone[0].reason.contains("as text"));
        assert_eq!(scratch.text(path), text);
    }
}

#[test]
fn what_a_setting_switches_off_stays_in_its_harness() {
    let gemini = ".gemini/settings.json";
    let server = r#""mcpServers": {"s": {"command": "db"}}"#;
    let hook = |name: &str| {
        let handler =
            format!(r#"{{"type": "command", {name} "command": "$GEMINI_PROJECT_DIR/x"}}"#);
        format!(r#""hooks": {{"SessionStart": [{{"hooks": [{handler}]}}]}}"#)
    };
    let (named, unnamed) = (hook(r#""name": "n","#), hook(""));
    let subagent = [(".gemini/agents/s.md", SKILL)];
    for (beside, original, setting, is_off) in [
        (&[][..], server, r#""mcp": {"excluded": ["s"]}"#, true),
        (&[], server, r#""mcp": {"allowed": ["other"]}"#, true),
        (&[], server, r#""mcp": {"allowed": ["s"], "excluded": ["other"]}"#, false),
        (&[], &named, r#""hooksConfig": {"disabled": ["n"]}"#, true),
        (&[], &named, r#""hooksConfig": {"disabled": ["other"]}"#, false),
        (&[], &named, r#""hooksConfig": {"enabled": false}"#, true),
        (&[], &unnamed, r#""hooksConfig": {"disabled": ["$GEMINI_PROJECT_DIR/x"]}"#, true),
        (&subagent, r#""ui": {}"#, r#""agents": {"overrides": {"s": {"enabled": false}}}"#, true),
    ] {
        let text = format!("{{{original}, {setting}}}");
        let (scratch, import) = for_claude(&[&[(gemini, text.as_str())], beside].concat());
        assert_eq!(warns(&import.outcome, "kept-to-harness"), is_off, "{text}");
        let is_live = [".claude", ".mcp.json"].iter().any(|path| scratch.path(path).exists());
        assert_eq!(is_live, !is_off, "{text}");
        assert!(!is_off || scratch.text(gemini) == text, "{}", scratch.text(gemini));
    }

    let hooks = r#""hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}"#;
    let (scratch, _) = for_claude(&[
        (".codex/hooks.json", &format!("{{{hooks}}}")),
        (".codex/config.toml", "[features]\nhooks = false\n"),
    ]);
    assert!(scratch.read(SETTINGS).is_none());

    let settings =
        format!(r#"{{{hooks}, "disableAllHooks": true, "disabledMcpjsonServers": ["s"]}}"#);
    let scratch =
        Scratch::with_files(&[(SETTINGS, &settings), (".mcp.json", &format!("{{{server}}}"))]);
    scratch.configure(&["claude", "gemini"], &[]);
    assert_eq!(scratch.adopt().imported.len(), 2);
    assert!(scratch.read(gemini).is_none());
}

#[test]
fn a_prompt_file_that_claude_code_would_misread_does_not_reach_it() {
    let path = ".github/prompts/a.prompt.md";
    for body in ["Charge $1 for ${input:x}.\n", "Never type !`reboot`.\n"] {
        let (scratch, import) = for_claude(&[(path, &format!("---\ndescription: D\n---\n{body}"))]);
        assert!(warns(&import.outcome, "kept-to-harness"), "{body}");
        assert!(scratch.read(".claude/commands/a.md").is_none());

        let (scratch, import) = for_claude(&[(path, &format!("---\nmodel: M\n---\n{body}"))]);
        assert_eq!(left(&import), [(path, Invalid)]);
        assert!(scratch.read(".claude/commands/a.md").is_none());
    }
}

#[test]
fn codexs_own_instructions_are_listed() {
    let (_, import) =
        for_claude(&[(".codex/config.toml", "developer_instructions = 'Be brief'\n")]);
    assert_eq!(import.left_alone[0].entry.as_deref(), Some("developer_instructions"));
}

#[test]
fn a_tool_that_opencode_switches_off_is_denied() {
    let (scratch, _) =
        for_claude(&[("opencode.json", r#"{"tools": {"bash": false, "read": true}}"#)]);
    assert_eq!(scratch.json(SETTINGS).get("permissions"), Some(&json(r#"{"deny": ["Bash"]}"#)));
}

#[test]
fn a_dropped_comment_in_toml_gets_no_advice_about_yaml() {
    let (_, import) = for_claude(&[(".gemini/commands/a.toml", "# Ours.\nprompt = 'Go.'\n")]);
    let warning = import.outcome.warnings.iter().find(|warning| warning.code == "dropped-comment");
    assert!(warning.unwrap().help.as_ref().unwrap().starts_with("Copy what you need"));
}
