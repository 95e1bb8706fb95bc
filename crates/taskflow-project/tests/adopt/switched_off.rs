//! What a harness ignores, switches off or limits does not come on through an import.

use taskflow_project::Obstacle::{Invalid, NotAdopted, Unrelated};

use crate::other_harnesses::{SKILL, for_claude};
use crate::scratch::{SETTINGS, Scratch, TOML, warns};
use crate::set_up::{files, json, left};

const ALL: [&str; 6] = ["claude", "cursor", "codex", "gemini", "copilot", "opencode"];
const GEMINI: &str = ".gemini/settings.json";
const COPILOT: &str = ".github/copilot/settings.json";

/// An original, each of which holds the word `Marker`.
type Original = (&'static str, &'static str);

const PROMPT: &str = "---\nname: s\ndescription: D\n---\nMarker !`ls`\n";
const CLAUDE_SERVER: Original = (".mcp.json", r#"{"mcpServers": {"s": {"command": "Marker"}}}"#);
const COPILOT_SERVERS: Original =
    (".github/mcp.json", r#"{"mcpServers": {"s": {"command": "Marker"}, "on": {"command": "c"}}}"#);
const COPILOT_HOOK: Original = (
    ".github/hooks/a.json",
    r#"{"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "Marker"}]}}"#,
);
const CODEX_AGENT: Original =
    (".codex/agents/s.toml", "name = 's'\ndescription = 'D'\ndeveloper_instructions = 'Marker'\n");
const OPENCODE_AGENT: Original = (".opencode/agents/s.md", PROMPT);
const OPENCODE_SERVER: Original =
    ("opencode.json", r#"{"mcp": {"s": {"type": "local", "command": ["Marker"]}}}"#);

/// The files outside `.taskflow/` that have the original's text, once all harnesses are served.
fn copies(files: &[(&str, &str)]) -> Vec<String> {
    let scratch = Scratch::with_files(files);
    scratch.configure(&ALL, &[]);
    scratch.adopt();
    let mut copies = scratch.files_with("Marker");
    copies.retain(|path| !path.starts_with(".taskflow/"));
    copies
}

#[test]
fn a_setting_keeps_an_original_from_every_other_harness() {
    for (original, setting) in [
        (COPILOT_HOOK, (COPILOT, r#"{"disableAllHooks": true}"#)),
        (COPILOT_SERVERS, (COPILOT, r#"{"disabledMcpServers": ["s"]}"#)),
        ((".github/skills/s/SKILL.md", PROMPT), (COPILOT, r#"{"disabledSkills": ["s"]}"#)),
        ((".gemini/skills/s/SKILL.md", PROMPT), (GEMINI, r#"{"skills": {"disabled": ["s"]}}"#)),
        ((".agents/skills/s/SKILL.md", PROMPT), (GEMINI, r#"{"skills": {"disabled": ["s"]}}"#)),
        ((".gemini/agents/s.md", PROMPT), (GEMINI, r#"{"experimental": {"enableAgents": false}}"#)),
        (
            (".gemini/agents/s.md", PROMPT),
            (GEMINI, r#"{"agents": {"overrides": {"s": {"tools": ["glob"]}}}}"#),
        ),
        (CODEX_AGENT, (TOML, "[features]\nmulti_agent = false\n")),
        (
            (".agents/skills/s/SKILL.md", PROMPT),
            (TOML, "[[skills.config]]\npath = '/p/.agents/skills/s/SKILL.md'\nenabled = false\n"),
        ),
        (OPENCODE_AGENT, ("opencode.json", r#"{"agent": {"s": {"disable": true}}}"#)),
        (OPENCODE_AGENT, (".opencode/opencode.jsonc", r#"{"agent": {"s": {"disable": true}}}"#)),
        (
            OPENCODE_AGENT,
            ("opencode.json", r#"{"permission": {"task": {"*": "deny", "other": "allow"}}}"#),
        ),
        (
            (".opencode/commands/s.md", "Marker"),
            ("opencode.json", r#"{"command": {"s": {"template": "T", "agent": "plan"}}}"#),
        ),
        (
            (".opencode/skills/s/SKILL.md", PROMPT),
            ("opencode.json", r#"{"permission": {"skill": {"s*": "deny"}}}"#),
        ),
        (OPENCODE_SERVER, (".opencode/opencode.json", r#"{"mcp": {"s": {"enabled": false}}}"#)),
        (CLAUDE_SERVER, (SETTINGS, r#"{"deniedMcpServers": [{"serverName": "s"}]}"#)),
        (
            (".mcp.json", r#"{"mcpServers": {"Marker": {"command": "run", "args": ["it"]}}}"#),
            (SETTINGS, r#"{"deniedMcpServers": [{"serverCommand": ["run", "it"]}]}"#),
        ),
        (CLAUDE_SERVER, (SETTINGS, r#"{"allowedMcpServers": []}"#)),
        (
            (
                ".mcp.json",
                r#"{"mcpServers": {"s": {"type": "http", "url": "https://a.test/Marker"}}}"#,
            ),
            (
                SETTINGS,
                r#"{"allowedMcpServers": [{"serverName": "s"}, {"serverUrl": "https://b.test/*"}]}"#,
            ),
        ),
        (OPENCODE_AGENT, ("opencode.json", r#"{"permission": {"*": "deny", "read": "allow"}}"#)),
        (OPENCODE_SERVER, (".opencode/opencode.json", r#"{"permission": "deny"}"#)),
        ((".claude/skills/s/SKILL.md", PROMPT), (SETTINGS, r#"{"skillOverrides": {"s": "off"}}"#)),
        ((".claude/commands/s.md", PROMPT), (SETTINGS, r#"{"skillOverrides": {"s": "off"}}"#)),
        ((".claude/commands/s.md", PROMPT), (SETTINGS, r#"{"disableSkillShellExecution": true}"#)),
        (
            (".claude/rules/s.md", "Marker"),
            (SETTINGS, r#"{"claudeMdExcludes": ["**/rules/s.md"]}"#),
        ),
    ] {
        assert_eq!(copies(&[original, setting]), [original.0], "{setting:?}");
        assert!(copies(&[original]).len() > 1, "{original:?}");
    }
}

#[test]
fn a_file_that_its_harness_rejects_stays_off() {
    let hook = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "Marker"}]}]},}"#;
    let server = format!("// Ours.\n{}", CLAUDE_SERVER.1);
    for original in [(SETTINGS, hook), (".codex/hooks.json", hook), (".mcp.json", &server)] {
        assert_eq!(copies(&[original]), [original.0]);
    }
}

#[test]
fn a_file_that_its_harness_does_not_load_is_left_alone() {
    for (path, text, obstacle) in [
        (".gemini/agents/_draft.md", SKILL, Unrelated),
        (".gemini/agents/old/x.md", SKILL, Unrelated),
        (".gemini/agents/s.md", "---\nname: s\ndescription: Use: this\n---\nT\n", Unrelated),
        (".gemini/agents/s.md", "---\nname: S\ndescription: D\n---\nT\n", Invalid),
        (".gemini/agents/s.md", "---\nname: s\ndescription: D\ntools: glob\n---\nT\n", Invalid),
        (
            ".gemini/agents/s.md",
            "---\nname: s\ndescription: D\ntools: [glob, Bash]\n---\nT\n",
            Invalid,
        ),
        (".gemini/skills/old/s/SKILL.md", SKILL, Unrelated),
        (".claude/skills/old/s/SKILL.md", SKILL, Unrelated),
        (".codex/skills/.old/s/SKILL.md", SKILL, Unrelated),
        (".github/skills/s/SKILL.md", "No frontmatter.\n", Invalid),
    ] {
        let (_, import) = for_claude(&[(path, text)]);
        assert_eq!((files(&import), left(&import)), (vec![], vec![(path, obstacle)]), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn gemini_clis_agent_that_is_a_link_is_left_alone() {
    let scratch = Scratch::with_files(&[("docs/s.md", SKILL)]);
    scratch.link(".gemini/agents/s.md", "../../docs/s.md");
    assert_eq!(left(&scratch.adopt()), [(".gemini/agents/s.md", Unrelated)]);
}

#[test]
fn opencodes_agent_is_its_file_and_its_entry_together() {
    let entry = r#"{"agent": {"h": {"description": "From JSON", "prompt": "{file:x}",
        "permission": {"edit": "deny", "bash": "allow", "webfetch": "deny"}}}}"#;
    let file = "---\nmode: subagent\ntools: {bash: false}\npermission: {webfetch: allow}\n---\nT\n";
    let (scratch, import) =
        for_claude(&[("opencode.json", entry), (".opencode/agents/h.md", file)]);
    assert_eq!(left(&import), [("opencode.json", NotAdopted)]);
    let keys = scratch.markdown(".claude/agents/h.md").frontmatter;
    assert_eq!(keys["description"].as_str(), Some("From JSON"));
    let tools: Vec<_> = keys["tools"].as_str().unwrap().split(", ").collect();
    let granted = ["Read", "WebFetch", "Edit", "Write", "Bash"].map(|tool| tools.contains(&tool));
    assert_eq!(granted, [true, true, false, false, false]);
    assert_eq!(
        scratch.markdown(".opencode/agents/h.md").frontmatter["permission"].canonical(),
        json(r#"{"edit": "deny", "bash": "deny", "webfetch": "allow"}"#).canonical()
    );
}

#[test]
fn opencodes_nested_agent_keeps_the_name_that_its_rules_use() {
    let (scratch, _) =
        for_claude(&[(".opencode/agents/team/s.md", "---\ndescription: D\n---\nT\n")]);
    let keys = scratch.markdown(".opencode/agents/team-s.md").frontmatter;
    assert_eq!(keys["name"].as_str(), Some("team/s"));
}

#[test]
fn a_restriction_gets_claude_codes_rule() {
    let servers = r#""mcp": {"my_db": {"type": "local", "command": ["db"]}}"#;
    for (path, settings, rules) in [
        (
            "opencode.json",
            r#""permission": {"task": {"x": "deny"}, "skill": {"y": "ask"}}, "tools": {"db_*": false}"#,
            r#"{"ask": ["Skill(y)"], "deny": ["Agent(x)", "mcp__db"]}"#,
        ),
        (
            "opencode.json",
            &format!(
                r#"{servers}, "permission": {{"my_db_drop": "deny", "my*": "ask", "doom_loop": "ask"}}"#
            ),
            r#"{"ask": ["mcp__my_db"], "deny": ["mcp__my_db__drop"]}"#,
        ),
        (
            ".opencode/opencode.json",
            r#""tools": {"web*": false}"#,
            r#"{"deny": ["WebFetch", "WebSearch"]}"#,
        ),
        (
            GEMINI,
            r#""tools": {"confirmationRequired": ["ShellTool"], "exclude": ["mcp_db_*"]}"#,
            r#"{"ask": ["Bash"], "deny": ["mcp__db"]}"#,
        ),
        (
            GEMINI,
            r#""tools": {"core": ["ReadFileTool", "glob", "grep_search", "run_shell_command(ls)"]}"#,
            r#"{"deny": ["Edit", "Skill", "WebFetch", "WebSearch", "Write"]}"#,
        ),
        (
            COPILOT,
            r#""deniedUrls": ["https://example.com/", "example.org/a"]"#,
            r#"{"deny": ["WebFetch(domain:example.com)"]}"#,
        ),
    ] {
        let (scratch, _) = for_claude(&[(path, &format!("{{{settings}}}"))]);
        let installed = scratch.json(SETTINGS).get("permissions").unwrap().canonical();
        assert_eq!(installed, json(rules).canonical(), "{settings}");
    }
}

#[test]
fn a_server_with_a_denied_tool_goes_only_where_the_denial_does() {
    let denial = ("opencode.jsonc", r#"{"tools": {"s_drop": false}}"#);
    let copies = copies(&[OPENCODE_SERVER, denial]);
    assert!(
        copies.iter().all(|path| path == ".mcp.json" || path.starts_with("opencode.")),
        "{copies:?}"
    );
    assert!(copies.contains(&".mcp.json".to_owned()));
}

#[test]
fn a_limited_server_of_copilots_is_off_in_claude_code() {
    let servers =
        r#"{"mcpServers": {"s": {"command": "db", "tools": ["query"]}, "on": {"command": "c"}}}"#;
    let (scratch, _) = for_claude(&[(".github/mcp.json", servers)]);
    assert_eq!(scratch.json(SETTINGS), json(r#"{"disabledMcpjsonServers": ["s"]}"#));
}

#[test]
fn a_rule_that_claude_code_has_in_another_spelling_is_not_added() {
    let ours = r#"{"permissions": {"deny": ["Bash(yarn:*)", "Read(./keys/**)", "mcp__db__*", "WebFetch"]}}"#;
    let theirs = r#"{"permission": {"bash": {"yarn *": "deny"}, "read": {"keys/*": "deny"},
        "db_*": "deny", "webfetch": "ask"}}"#;
    let (scratch, import) = for_claude(&[(SETTINGS, ours), ("opencode.json", theirs)]);
    assert_eq!(files(&import), ["modules/permissions/restrictions.json"]);
    // Only the guard's hook follows.
    assert!(scratch.text(SETTINGS).starts_with(&ours[..ours.len() - 1]));
    assert!(!scratch.text("opencode.json").contains("yarn:"));
}

#[test]
fn codexs_declared_agent_keeps_the_file_that_the_config_names() {
    for (file, own_keys, name, is_managed) in [
        ("agents/auditor.toml", "", "auditor", true),
        ("agents/audit.toml", "", "auditor", false),
        ("./agents/auditor.toml", "name = 'checker'\n", "checker", false),
        ("../roles/a.toml", "", "auditor", false),
    ] {
        let config = format!("[agents.auditor]\ndescription = 'Audits'\nconfig_file = '{file}'\n");
        let path = format!(".codex/{file}").replace(".codex/../", "").replace("/./", "/");
        let text = format!("{own_keys}developer_instructions = 'Look.'\n");
        let (scratch, import) = for_claude(&[(TOML, &config), (&path, &text)]);
        let installed = scratch.markdown(&format!(".claude/agents/{name}.md"));
        assert_eq!(installed.frontmatter["description"].as_str(), Some("Audits"));
        assert!(!warns(&import.outcome, "moved") && scratch.text(TOML) == config);

        scratch.edit(&format!(".taskflow/{}", files(&import)[0]), "Look.", "See.");
        scratch.install();
        assert!(scratch.text(&path).contains(if is_managed { "See." } else { "Look." }), "{file}");
        let codexs = scratch.files_with("developer_instructions");
        assert_eq!(Vec::from_iter(codexs.iter().filter(|it| !it.starts_with(".task"))), [&path]);
    }
}

#[test]
fn a_path_with_backslashes_keeps_a_skill_in_its_place() {
    let skill = ".gemini/skills/s/SKILL.md";
    let named = ("GEMINI.md", r"Read .gemini\skills\s\SKILL.md first.");
    assert!(copies(&[(skill, PROMPT), named]).contains(&skill.to_owned()));
}

#[test]
fn of_a_moved_original_only_its_own_harnesses_copy_outlasts_an_uninstall() {
    let scratch = Scratch::with_files(&[(".github/prompts/p.prompt.md", "Marker\n")]);
    scratch.configure(&["copilot", "claude", "gemini"], &[]);
    scratch.adopt();
    scratch.uninstall();
    let mut copies = scratch.files_with("Marker");
    copies.retain(|path| !path.starts_with(".taskflow/"));
    assert_eq!(copies, [".agents/skills/p/SKILL.md"]);
}
