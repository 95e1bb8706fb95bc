//! A definition's `for`, and a hook's `windows`.

use serde_json::{Value, json};
use taskflow_schema::Harness::{self, Claude, Codex, Copilot, Cursor, Gemini, OpenCode};

use crate::installed::Installed;

const SIX: [Harness; 6] = [Claude, Cursor, Codex, Gemini, Copilot, OpenCode];

/// Installs `definition` for all six, with a key for one harness at `place`. Of `files`, just that
/// harness's must get it.
#[track_caller]
fn reaches_only_its_own(definition: &Value, place: &str, files: &[(Harness, &str)]) {
    for (harness, own) in files {
        let mut definition = definition.clone();
        definition.pointer_mut(place).unwrap()["for"] = json!({harness.as_str(): {"k": "marked"}});
        let installed = Installed::new(&SIX, definition);
        let marked = files.iter().filter(|(_, file)| installed.text(file).contains("marked"));
        assert_eq!(marked.map(|(_, file)| file).collect::<Vec<_>>(), [own]);
    }
}

fn subagent(keys: Value) -> Value {
    json!({"kind": "subagent", "name": "s", "content": "Do.", "model": "opus", "for": keys})
}

fn hook(keys: Value) -> Value {
    json!({
        "kind": "hook", "event": "PreToolUse", "matcher": "Bash", "command": "guard", "timeout": 5,
        "for": keys,
    })
}

fn server(keys: Value) -> Value {
    let config = json!({"command": "db", "env": {"A": "1", "B": "2"}});
    json!({"kind": "mcp-server", "name": "db", "config": config, "for": keys})
}

#[test]
fn keys_reach_the_named_harness_and_no_other() {
    let subagents = [
        (Claude, ".claude/agents/s.md"),
        (Cursor, ".cursor/agents/s.md"),
        (Codex, ".codex/agents/s.toml"),
        (Gemini, ".gemini/agents/s.md"),
        (Copilot, ".github/agents/s.agent.md"),
        (OpenCode, ".opencode/agents/s.md"),
    ];
    reaches_only_its_own(&subagent(json!({})), "", &subagents);
    let hooks = [
        (Claude, ".claude/settings.json"),
        (Cursor, ".cursor/hooks.json"),
        (Codex, ".codex/hooks.json"),
        (Gemini, ".gemini/settings.json"),
        (Copilot, ".github/hooks/taskflow.json"),
    ];
    reaches_only_its_own(&hook(json!({})), "", &hooks);
    let servers = [
        (Claude, ".mcp.json"),
        (Cursor, ".cursor/mcp.json"),
        (Codex, ".codex/config.toml"),
        (Gemini, ".gemini/settings.json"),
        (Copilot, ".github/mcp.json"),
        (OpenCode, "opencode.json"),
    ];
    reaches_only_its_own(&server(json!({})), "", &servers);
    let commands = [
        (Claude, ".claude/commands/a.md"),
        (Gemini, ".gemini/commands/a.toml"),
        (OpenCode, ".opencode/commands/a.md"),
    ];
    reaches_only_its_own(&json!({"body": "Do.", "command": {}}), "/command", &commands);
}

#[test]
fn objects_merge_key_by_key_and_null_removes() {
    let keys = json!({"gemini": {"env": {"A": null, "C": "3"}, "command": "other", "trust": true}});
    let settings = Installed::new(&[Gemini], server(keys)).value(".gemini/settings.json");
    let expected = json!({"command": "other", "env": {"B": "2", "C": "3"}, "trust": true});
    assert_eq!(settings["mcpServers"]["db"], expected);
}

#[test]
fn keys_stay_text_in_toml_and_yaml() {
    let (key, text) = ("a.b = \"c\"", "x\"\n[y]\n---\n# z: '");
    let keys =
        json!({"codex": {key: text, "model": "m", "n": {"o": [1]}}, "opencode": {key: text}});
    let installed = Installed::new(&[Codex, OpenCode], subagent(keys));
    let file = installed.value(".codex/agents/s.toml");
    assert_eq!(
        [&file[key], &file["model"], &file["n"]],
        [&json!(text), &json!("m"), &json!({"o": [1]})]
    );
    let source = taskflow_schema::Source::new("", installed.text(".opencode/agents/s.md"));
    assert_eq!(taskflow_schema::LenientMarkdown::read(&source).keys[key].as_str(), Some(text));

    let error = Installed::try_new(&[Codex], subagent(json!({"codex": {"a": [null]}})));
    assert!(error.err().unwrap().contains("TOML cannot hold"));
}

#[test]
fn a_hooks_keys_may_replace_its_matcher() {
    let keys = json!({"claude": {"matcher": "Edit"}, "codex": {"matcher": "own", "timeout": null}});
    let installed = Installed::new(&[Claude, Codex], hook(keys));
    for (file, matcher, timeout) in
        [(".claude/settings.json", "Edit", json!(5)), (".codex/hooks.json", "own", json!(null))]
    {
        let group = &installed.value(file)["hooks"]["PreToolUse"][0];
        assert_eq!(group["matcher"], matcher);
        assert_eq!(
            (&group["hooks"][0]["timeout"], group["hooks"][0].get("matcher")),
            (&timeout, None)
        );
    }
}

#[test]
fn a_key_that_cannot_arrive_is_named() {
    let agent = |command: Value| json!({"body": "Do.", "command": command});
    let for_codex = json!({"for": {"codex": {"k": "marked"}}});
    let shared = Installed::new(&[Codex, Copilot], agent(for_codex.clone()));
    assert!(shared.warns(&["`k` is left out", "GitHub Copilot reads the same file"]));
    assert!(!shared.text(".agents/skills/a/SKILL.md").contains("marked"));
    let alone = Installed::new(&[Codex], agent(for_codex));
    assert!(alone.text(".agents/skills/a/SKILL.md").contains("k: marked"));

    let rule = agent(json!({"as": "rule", "for": {"codex": {"k": 1}}}));
    assert!(Installed::new(&[Codex], rule).warns(&["`k` is left out", "`AGENTS.md` has no keys"]));
    let both = Installed::new(&[Claude, Copilot], server(json!({"copilot": {"tools": ["a"]}})));
    assert!(both.warns(&["GitHub Copilot", "without these keys"]));

    let mut untargeted = subagent(json!({"codex": {"model": "m"}}));
    untargeted["target"] = "claude".into();
    assert!(Installed::try_new(&SIX, untargeted).err().unwrap().contains("does not target"));
}

#[test]
fn windows_gets_its_own_command_or_a_warning() {
    let mut hook = hook(json!({}));
    hook["windows"] = r#"& "C:\guard.ps1""#.into();
    let installed = Installed::new(&SIX, hook.clone());
    let codex = &installed.value(".codex/hooks.json")["hooks"]["PreToolUse"][0]["hooks"][0];
    let copilot = &installed.value(".github/hooks/taskflow.json")["hooks"]["PreToolUse"][0];
    assert_eq!([&codex["commandWindows"], &copilot["powershell"]], [&hook["windows"]; 2]);
    assert!(
        [&codex["command"], &copilot["bash"]].iter().all(|it| it.to_string().contains(" guard "))
    );
    let warned = SIX.into_iter().filter(|one| installed.warns(&[one.title(), "`windows`"]));
    assert_eq!(warned.collect::<Vec<_>>(), [Cursor, Gemini, OpenCode]);

    assert!(Installed::new(&[Claude], hook.clone()).warnings.is_empty());
    hook["target"] = "claude".into();
    assert!(Installed::new(&SIX, hook).warns(&["Claude Code", "`windows` is ignored"]));
}
