//! Definitions that say `template: true`, from their source to the installed files.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const AGENT: &str = ".taskflow/agents/a.md";
const COMMAND: &str = ".claude/commands/a.md";

/// A project that installs all of its own definitions.
fn project(harnesses: &[&str], vars: Value) -> Sandbox {
    let harnesses = json!(harnesses);
    Sandbox::with_config(&format!(
        r#""harnesses": {harnesses}, "vars": {vars}, "install": ["agent:*", "module:*"]"#
    ))
}

fn agent(body: &str) -> String {
    format!("---\ntemplate: true\nbaseline: false\n---\n{body}\n")
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

/// What `install` says as it refuses, having written nothing.
#[track_caller]
fn refusal(project: &Sandbox) -> String {
    let run = project.run("install");
    assert_eq!((run.code, project.names()), (2, vec![".taskflow".to_owned()]), "{run}");
    run.stderr
}

#[test]
fn braces_stay_text_without_the_key() {
    let project = project(&["claude"], json!({}));
    let text = "Hi {{ vars.name }} {% if %} {# note #}";
    project.write(AGENT, text);
    project.ok("install");
    has(&project.read(COMMAND), text);
    project.ok("check --strict");
}

#[test]
fn each_harness_gets_its_own_text() {
    let project = project(&["claude", "gemini"], json!({"git": {"main": "trunk"}}));
    project.write(AGENT, &agent("Branch from {{ vars.git.main }} in {{ harness }}."));
    project.ok("install");
    has(&project.read(COMMAND), "Branch from trunk in claude.");
    has(&project.read(".gemini/commands/a.toml"), "Branch from trunk in gemini.");
    has(&project.ok("compose a --harness gemini"), "Branch from trunk in gemini.");
    project.ok("check --strict");

    let config = project.read(".taskflow/config.json");
    project.write(".taskflow/config.json", &config.replace("trunk", "main"));
    assert_eq!(project.run("check").code, 1);
}

#[test]
fn harnesses_that_share_a_file_cannot_be_told_apart_in_silence() {
    let project = project(&["codex", "opencode"], json!({}));
    project.write(AGENT, "---\ncommand: {as: rule}\nmodules: [custom:where]\n---\n");
    project.write(".taskflow/modules/where.md", "---\ntemplate: true\n---\nYou are {{ harness }}.");
    let warnings = project.run("install").stderr;
    has(
        &warnings,
        "`custom:where` depends on `harness`, but `codex` and `opencode` share one copy",
    );
    assert_eq!(warnings.matches("depends on `harness`").count(), 1, "{warnings}");
    has(&project.read("AGENTS.md"), "You are codex.");
}

#[test]
fn a_value_stays_text_in_yaml_json_toml_and_a_command() {
    let value = "a\"b'c: \\ #d {{ 1 }}\n---\nname: x ''' \"\"\" $(touch gone)";
    let project = project(&["claude", "codex"], json!({"v": value}));
    let text = "{{ vars.v }}";
    let modules = json!([
        {"id": "custom:s", "title": "S", "kind": "mcp-server", "template": true, "name": "s",
         "config": {"command": "serve", "args": [text]}},
        {"id": "custom:d", "title": "D", "kind": "subagent", "template": true, "name": "d",
         "description": text, "content": text},
        {"id": "custom:h", "title": "H", "kind": "hook", "template": true, "event": "Stop",
         "target": "claude", "command": "echo {{ vars.v | quote }}"},
    ]);
    project.write(".taskflow/modules/all.json", &modules.to_string());
    project.write(".taskflow/modules/k/.taskflow.json", r#"{"template": true}"#);
    let skill = "---\nname: k\ndescription: \"{{ vars.v }}\"\n---\nDo.\n";
    project.write(".taskflow/modules/k/SKILL.md", skill);
    project.ok("install");

    let json_in = |path| serde_json::from_str::<Value>(&project.read(path)).unwrap();
    let toml_in = |path| project.read(path).parse::<toml_edit::DocumentMut>().unwrap();
    assert_eq!(json_in(".mcp.json")["mcpServers"]["s"]["args"], json!([value]));
    assert_eq!(toml_in(".codex/config.toml")["mcp_servers"]["s"]["args"][0].as_str(), Some(value));
    assert_eq!(toml_in(".codex/agents/d.toml")["description"].as_str(), Some(value));
    let hook = &json_in(".claude/settings.json")["hooks"]["Stop"][0]["hooks"][0]["command"];
    assert_eq!(shlex::split(hook.as_str().unwrap()).unwrap(), ["echo", value]);
    for (path, name) in [(".claude/agents/d.md", "d"), (".claude/skills/k/SKILL.md", "k")] {
        let source = taskflow_project::schema::Source::new(path, project.read(path));
        let keys = taskflow_project::schema::LenientMarkdown::read(&source).keys;
        assert_eq!(
            (keys["name"].as_str(), keys["description"].as_str()),
            (Some(name), Some(value))
        );
    }
}

/// Sets `a` to `step` again and again, and prints it.
fn repeated(step: &str, times: usize) -> String {
    format!("{{% set a = 'x' %}}{}{{{{ a }}}}", format!("{{% set a = {step} %}}").repeat(times))
}

#[test]
fn lists_in_lists_neither_crash_nor_hang() {
    let project = project(&["claude"], json!({}));
    project.write(AGENT, &agent(&repeated("[a, a]", 60)));
    has(&project.run("install").stderr, "error[limit]");
    project.write(AGENT, &agent(&(repeated("[[[[a]]]]", 10_000) + "{{ nope }}")));
    has(&project.run("install").stderr, "--> .taskflow/agents/a.md");
}

#[test]
fn a_bad_template_is_refused_at_its_line() {
    let endless = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    let doubling = &*repeated("a ~ a", 60);
    for (line, code, says) in [
        ("{{ vars.brnch }}", "missing-var", "`vars.branch`"),
        ("{% if vars.nope %}x{% endif %}", "missing-var", "`vars.nope`, which has no value"),
        ("{{ branch }}", "template", "a name that is not defined"),
        ("{{ env.HOME }}", "template", "a name that is not defined"),
        ("{% endif %}", "template", "cannot be rendered"),
        (r#"{% include "../config.json" %}"#, "unknown-id", "reads no file"),
        (r#"{% include "testing" %}"#, "wrong-kind", "holds no text"),
        (endless, "limit", "more work"),
        (doubling, "limit", "more work"),
        ("{% set n = namespace() %}{% set n.s = n %}{{ n }}", "template", "cannot be rendered"),
        ("{{ vars.unset }}", "missing-var", "`vars.unset`"),
        ("{{ 'x' * 99999999 }}", "limit", "more work"),
    ] {
        for newline in ["\n", "\r\n"] {
            let project = project(&["claude"], json!({"branch": "main", "unset": null}));
            let text = agent(&format!("From {{{{ vars.branch }}}}.\n\n{line}\nEnd."));
            project.write(AGENT, &text.replace('\n', newline));
            let said = refusal(&project);
            [&format!("error[{code}]"), says, "agents/a.md:7:"]
                .iter()
                .for_each(|part| has(&said, part));
        }
    }
}

#[test]
fn a_fault_is_reported_in_the_file_that_has_it() {
    let project = project(&["claude"], json!({}));
    let module = |text| format!("---\ntemplate: true\n---\nFirst.\n{text}\n");
    project.write(AGENT, &agent(r#"{% include "custom:b" %}"#));
    project.write(".taskflow/modules/b.md", &module("{{ nope }}"));
    let said = refusal(&project);
    has(&said, "modules/b.md:5:");
    assert_eq!(said.matches("error[").count(), 1, "{said}");

    project.write(".taskflow/modules/b.md", &module(r#"{% include "custom:c" %}"#));
    project.write(".taskflow/modules/c.md", &module(r#"{% include "custom:b" %}"#));
    has(&refusal(&project), "error[include-cycle]");
    has(&refusal(&project), "custom:b -> custom:c");

    project.write(".taskflow/modules/c.md", "Plain.");
    project.write(".taskflow/modules/k/.taskflow.json", r#"{"template": true}"#);
    project.write(
        ".taskflow/modules/k/SKILL.md",
        "---\nname: k\ndescription: K\n---\n\n{{ vars.x }}\n",
    );
    has(&refusal(&project), "modules/k/SKILL.md:6:");
}

#[test]
fn an_included_module_keeps_its_own_keys_and_is_traced() {
    let project = project(&["claude", "gemini"], json!({}));
    let includes = r#"{% include "custom:plain" %}|{% include "custom:only" %}|"#;
    project.write(AGENT, &agent(includes));
    project.write(".taskflow/modules/plain.md", "Say \"{{ hi }}\" \\n é😀");
    project.write(".taskflow/modules/only.md", "---\ntarget: gemini\n---\nFor Gemini.");
    project.write(".taskflow/modules/k/.taskflow.json", r#"{"template": true}"#);
    let skill = format!("---\nname: k\ndescription: K\n---\n{includes}\n");
    project.write(".taskflow/modules/k/SKILL.md", &skill);
    project.write(".taskflow/modules/k/notes.md", "{{ untouched }}");
    project.ok("install");

    has(&project.read(COMMAND), "Say \"{{ hi }}\" \\n é😀||");
    has(&project.read(".gemini/commands/a.toml"), "|For Gemini.|");
    has(&project.read(".claude/skills/k/SKILL.md"), "é😀||");
    has(&project.read(".agents/skills/k/SKILL.md"), "|For Gemini.|");
    assert_eq!(project.read(".claude/skills/k/notes.md"), "{{ untouched }}");
    has(&project.ok("explain a"), "custom:plain");
    let shown = project.json("show custom:plain");
    has(&shown["usedBy"].to_string(), "custom:a");
    has(&shown["usedBy"].to_string(), "custom:k");
    has(&project.json("show agent:custom:a")["definition"]["body"].to_string(), "{% include");
}

/// A project that has added a pack of `files`, and whose config has `keys`.
fn with_pack(files: &[(&str, &str)], keys: &str) -> Sandbox {
    let pack = Sandbox::repository();
    files.iter().for_each(|(path, text)| pack.write(path, text));
    pack.commit();
    let project = Sandbox::with_config(&format!(r#""harnesses": ["claude"], {keys}"#));
    project.ok(&format!("pack add {} --name org", pack.quoted()));
    project
}

#[test]
fn a_pack_gives_defaults_and_leaves_the_rest_to_the_project() {
    let (a, b) = (agent("{{ vars.branch }}, {{ vars.test }}"), agent("{{ vars.deploy }}"));
    let manifest = r#"{"vars": {"branch": "main", "test": "make test"}}"#;
    let files = [("pack.json", manifest), ("agents/a.md", &a), ("agents/b.md", &b)];
    let project = with_pack(&files, r#""vars": {"branch": "trunk", "tset": "x"}"#);
    let said = project.run("install agent:custom:a").stderr;
    has(&project.read(COMMAND), "trunk, make test");
    has(&said, "warning[unused-var]: no template uses `vars.tset`");
    has(&said, "`test`");

    let refused = project.run("install agent:custom:b");
    assert_eq!(refused.code, 2, "{refused}");
    has(&refused.stderr, "`vars.deploy`, which has no value");

    project.ok("eject agent:custom:a");
    has(&project.read(AGENT), "{{ vars.branch }}");
    project.ok("check");
}

#[test]
fn a_locked_text_cannot_be_changed_through_what_it_includes() {
    let policy = "---\ntemplate: true\n---\n{% include \"custom:part\" %}";
    let files = [
        ("pack.json", r#"{"locked": ["custom:policy"]}"#),
        ("modules/policy.md", policy),
        ("modules/part.md", "Never."),
    ];
    let project = with_pack(&files, r#""install": []"#);
    project.write(".taskflow/modules/part.md", "Always.");
    has(&project.run("check").stderr, "the locked `module:custom:policy` includes it");
}
