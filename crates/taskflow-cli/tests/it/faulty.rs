//! A project with a fault still opens, and the fault stops only what depends on it.

use crate::sandbox::{Run, Sandbox};

const BAD_SECTION: &str = "---\nheading: [oops\n---\nText.\n";

fn two_flows() -> Sandbox {
    let sandbox = Sandbox::with_config(
        r#""harnesses": "claude", "install": ["flow:default", "flow:docs"], "enforceGates": true,
           "extend": {"task-git": ["custom:style"]}"#,
    );
    sandbox.write(".taskflow/modules/style.md", "Be brief.\n");
    sandbox.write(".taskflow/agents/writer.md", "---\nmodules: [custom:ends]\n---\nWrite.\n");
    sandbox.write(
        ".taskflow/modules/routing.json",
        r#"[{"id": "custom:ends", "title": "E", "kind": "status-transition",
             "agent": "custom:writer", "sets": "done"}]"#,
    );
    sandbox.write(
        ".taskflow/flows/docs.json",
        r#"{"id": "custom:docs", "title": "D", "agents": ["custom:writer"], "flow": []}"#,
    );
    sandbox.ok("install");
    sandbox.ok("task new code");
    sandbox.ok("task new page --flow docs");
    sandbox
}

fn codes(problems: &serde_json::Value) -> Vec<&str> {
    problems.as_array().unwrap().iter().map(|problem| problem["code"].as_str().unwrap()).collect()
}

#[test]
fn a_syntax_error_in_a_module_stops_only_what_needs_its_text() {
    let sandbox = two_flows();
    sandbox.write(".taskflow/modules/style.md", BAD_SECTION);
    for line in [
        "task list",
        "advance code --agent taskmaster",
        "show task-git",
        "list",
        "view",
        "graph",
        "compose task-review",
        "new section other",
    ] {
        let run = sandbox.run(line);
        assert_eq!(run.code, 0, "{line}\n{run}");
        assert_eq!(run.stderr.matches("warning[syntax]").count(), 1, "{line}\n{run}");
    }
    assert!(sandbox.read(".taskflow/local/view.html").contains("invalid YAML"));
    assert_eq!(codes(&sandbox.json("task show code")["warnings"]), ["syntax"]);
    assert_eq!(codes(&sandbox.json("show task-git")["warnings"]), ["syntax"]);

    for line in ["install", "check", "compose task-git", "explain task-git", "show style"] {
        let run = sandbox.run(line);
        assert_eq!(run.code, 2, "{line}\n{run}");
        assert_eq!(run.stderr.matches("[syntax]").count(), 1, "{line}\n{run}");
    }
    assert_eq!(codes(&sandbox.json("new section style")["errors"]), ["exists"]);
}

#[test]
fn a_fault_that_could_change_a_route_stops_that_flow_alone() {
    for (file, text) in [
        ("modules/routing.json", r#"[{"id": "custom:ends", "kind": "status-transition",,}]"#),
        ("modules/routing.json", "[]"),
        ("agents/writer.md", BAD_SECTION),
        ("flows/docs.json", "{"),
    ] {
        let sandbox = two_flows();
        sandbox.write(&format!(".taskflow/{file}"), text);
        sandbox.ok("advance code --agent taskmaster");
        sandbox.ok("view");
        assert_eq!(sandbox.json("task list")["tasks"].as_array().unwrap().len(), 2);
        for line in ["advance page --agent writer", "task new other --flow docs"] {
            assert_eq!(codes(&sandbox.json(line)["errors"]), ["broken-definition"], "{file}");
        }
        // The person is asked, so no agent of that flow starts unchecked.
        let call = r#"{"hook_event_name": "PreToolUse", "tool_name": "Skill",
                       "tool_input": {"skill": "writer", "args": "page"}}"#;
        let run = Run::of(&mut sandbox.command("gate"), call);
        assert!(run.code == 0 && run.stdout.contains("was not checked"), "{file}: {run}");
    }
}

#[test]
fn a_broken_override_does_not_fall_back_on_the_built_in() {
    let sandbox = two_flows();
    sandbox.ok("eject flow:default");
    let file = ".taskflow/flows/default.json";
    sandbox.write(file, &(sandbox.read(file) + "}"));
    assert_eq!(codes(&sandbox.json("task new other")["errors"]), ["broken-definition"]);
    sandbox.ok("advance page --agent writer");
}

#[test]
fn supporting_files_are_read_only_for_a_plan() {
    let sandbox = two_flows();
    sandbox.write(".taskflow/modules/big/SKILL.md", "---\nname: big\ndescription: B\n---\nB\n");
    let data = fs_err::File::create(sandbox.path(".taskflow/modules/big/data.bin")).unwrap();
    data.set_len(65 << 20).unwrap();
    assert_eq!(sandbox.run("task show code").stderr, "");
    assert_eq!(codes(&sandbox.json("check")["errors"]), ["limit"]);
}

#[test]
fn a_script_among_a_skills_files_is_no_fault() {
    let sandbox = two_flows();
    sandbox.write(".taskflow/modules/s/SKILL.md", "---\nname: s\ndescription: S\n---\nS\n");
    sandbox.write(".taskflow/modules/s/run.sh", "true\n");
    let hook = "---\nkind: hook\nevent: Stop\nscript: {name: run.sh, file: s/run.sh}\n---\n";
    sandbox.write(".taskflow/modules/hook.md", hook);
    assert_eq!(sandbox.run("task list").stderr, "");
}
