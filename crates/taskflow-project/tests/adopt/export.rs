//! A plugin's files, and the folders that an export keeps out of.

use taskflow_project::schema::Value;
use taskflow_project::{Error, Export, ExportError, Plugin, Project};

use crate::scratch::{Scratch, warns};
use crate::set_up::json;

fn export(project: &Scratch, folder: &str, items: &[&str]) -> Result<Export, Error> {
    let mut plugin = Plugin::default();
    plugin.items = items.iter().map(ToString::to_string).collect();
    Project::open(project.root())?.export_plugin(project.path(folder), &plugin)
}

#[test]
fn the_default_flow_stands_alone_under_the_plugins_names() {
    let project = Scratch::new();
    assert!(export(&project, "out/kit", &["flow:default"]).unwrap().needs_taskflow);
    let prompt = project.text("out/kit/commands/task-implement.md");
    assert!(prompt.contains("/kit:task-git TASK"), "{prompt}");
    assert!(!prompt.lines().any(|line| line.starts_with('@')), "{prompt}");

    project.editor().install(&["module:security"]).unwrap();
    assert!(prompt.contains(project.text("AGENT_SECURITY.md").trim()));
    let marketplace = project.json("out/kit/.claude-plugin/marketplace.json");
    assert_eq!(
        marketplace.get("plugins").unwrap().as_array().unwrap()[0].get("name"),
        Some(&"kit".into())
    );
}

#[test]
fn a_second_export_follows_the_definitions_and_spares_the_users_files() {
    let project = Scratch::new();
    project.write(".taskflow/agents/a.md", "---\nbaseline: false\n---\nA\n");
    project.write(".taskflow/agents/b.md", "---\nbaseline: false\n---\nB\n");
    assert!(!export(&project, "kit", &[]).unwrap().needs_taskflow);
    let version = || project.json("kit/.claude-plugin/plugin.json").get("version").cloned();
    let first = version();
    project.write("kit/README.md", "Mine.\n");
    project.untouched(|| export(&project, "kit", &[]).unwrap());

    project.delete(".taskflow/agents/b.md");
    export(&project, "kit", &[]).unwrap();
    assert_eq!(
        (project.read("kit/commands/b.md"), project.text("kit/README.md")),
        (None, "Mine.\n".into())
    );
    assert_ne!(version(), first);

    project.write("kit/commands/a.md", "Edited.\n");
    assert!(matches!(project.untouched(|| export(&project, "kit", &[])), Err(Error::Conflicts(_))));
}

#[test]
fn permissions_are_left_out_with_one_warning() {
    let project = Scratch::new();
    project.module("rules", r#""kind": "permissions", "allow": ["Bash"], "deny": ["Read(a)"]"#);
    let exported = export(&project, "kit", &[]).unwrap();
    let [warning] = &exported.outcome.warnings[..] else { panic!("{exported:?}") };
    assert!(warning.message.contains("`custom:rules` holds permissions"), "{warning}");
    assert_eq!(project.files_with("Read(a)"), [".taskflow/modules/rules.json"]);
}

#[test]
fn a_hook_finds_its_script_under_the_plugins_root() {
    for (given, expected) in [
        (r#""timeout": 1"#, r#""\"${CLAUDE_PLUGIN_ROOT}\"/scripts/a.sh""#),
        (
            r#""command": "sh \"$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh\" 'x y'""#,
            r#""sh \"${CLAUDE_PLUGIN_ROOT}\"/scripts/a.sh 'x y'""#,
        ),
        (
            r#""command": "test -x .claude/hooks/a.sh&&./.claude/hooks/a.sh;""#,
            r#""test -x \"${CLAUDE_PLUGIN_ROOT}\"/scripts/a.sh&&\"${CLAUDE_PLUGIN_ROOT}\"/scripts/a.sh;""#,
        ),
        (
            r#""command": "sh ~/.claude/hooks/a.sh .claude/hooks/a.sh.é""#,
            r#""sh ~/.claude/hooks/a.sh .claude/hooks/a.sh.é""#,
        ),
        (
            r#""command": "sh .claude/skills/s/run.sh""#,
            r#""sh \"${CLAUDE_PLUGIN_ROOT}\"/skills/s/run.sh""#,
        ),
        (
            r#""command": "${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh", "extra": {"args": []}"#,
            r#""${CLAUDE_PLUGIN_ROOT}/scripts/a.sh""#,
        ),
    ] {
        let project = Scratch::new();
        project.write(".taskflow/modules/s/SKILL.md", "S\n");
        project.write(".taskflow/modules/s/run.sh", "true\n");
        project.module("a", &format!(r#""kind": "hook", "event": "Stop", "script": {{"name": "a.sh", "content": "true"}}, {given}"#));
        export(&project, "kit", &[]).unwrap();
        let first = |value: &Value, key| value.get(key).unwrap().as_array().unwrap()[0].clone();
        let group = first(project.json("kit/hooks/hooks.json").get("hooks").unwrap(), "Stop");
        assert_eq!(first(&group, "hooks").get("command"), Some(&json(expected)));
        assert_eq!(project.text("kit/scripts/a.sh"), "true");
    }
}

#[test]
fn a_servers_tools_get_the_plugins_names() {
    let project = Scratch::new();
    project.module("db", r#""kind": "mcp-server", "name": "my.db", "config": {"command": "db"}"#);
    project.module("h", r#""kind": "hook", "event": "PreToolUse", "matcher": "mcp__my_db__.*", "command": "taskflow check""#);
    project.module(
        "a",
        r#""kind": "subagent", "name": "a", "content": "A", "tools": "mcp__my_db__query""#,
    );
    project.write(".taskflow/modules/s/SKILL.md", "Use mcp__my_db__query.\n");
    assert!(export(&project, "kit", &[]).unwrap().needs_taskflow);
    let renamed = project.files_with("mcp__plugin_kit_my_db__");
    let renamed: Vec<_> = renamed.iter().filter(|path| !path.contains(".taskflow")).collect();
    assert_eq!(renamed, ["kit/agents/a.md", "kit/hooks/hooks.json", "kit/skills/s/SKILL.md"]);
}

#[test]
fn a_rule_is_left_out_with_a_warning() {
    let project = Scratch::new();
    project.write(".taskflow/agents/r.md", "---\ncommand: {as: rule}\n---\nRULE\n");
    assert!(warns(&export(&project, "kit", &[]).unwrap().outcome, "not-expressible"));
    assert_eq!(project.files_with("RULE"), [".taskflow/agents/r.md"]);
}

#[test]
fn a_folder_that_it_did_not_make_is_refused() {
    let project = Scratch::new();
    project.write("docs/notes.md", "Mine.\n");
    project.write("other/.taskflow/config.json", r#"{"version": 1}"#);
    project.write("other/.taskflow/managed.json", "{}");
    let refusal =
        |folder| project.untouched(|| export(&project, folder, &["task-git"])).unwrap_err();
    for folder in ["docs", "docs/notes.md", "new/../docs", "other", "."] {
        assert!(matches!(refusal(folder), Error::Export(ExportError::Foreign { .. })), "{folder}");
    }
    for folder in [".taskflow/modules/kit", "docs/../.git/kit"] {
        assert!(matches!(refusal(folder), Error::Export(ExportError::Reserved { .. })), "{folder}");
    }
}

#[test]
fn a_hook_that_needs_the_projects_folder_gets_a_warning() {
    for (command, is_stranded) in
        [("cd .claude/hooks && ./f.sh", true), (".claude/hooks/f.sh", false)]
    {
        let project = Scratch::new();
        let script = r#""script": {"name": "f.sh", "content": "true"}"#;
        project.module(
            "h",
            &format!(r#""kind": "hook", "event": "Stop", "command": "{command}", {script}"#),
        );
        let outcome = export(&project, "kit", &[]).unwrap().outcome;
        assert_eq!(warns(&outcome, "not-expressible"), is_stranded, "{command}");
    }
}
