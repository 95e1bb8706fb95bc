//! Several processes, several clones and several branches.

use std::process::Stdio;

use crate::sandbox::{Run, Sandbox};

const MANIFEST: &str = ".taskflow/managed.json";

fn add_agent(sandbox: &Sandbox, name: &str) {
    sandbox.write(&format!(".taskflow/agents/{name}.md"), &format!("You are {name}.\n"));
}

/// A repository with the default flow, a hook with a script, and entries in each shared format.
fn repository() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.git_ok("init -b main");
    sandbox.ok("init --harness claude,cursor,codex");
    sandbox.write(".taskflow/agents/rule.md", "---\ncommand: {as: rule}\n---\nOne.\nTwo.\n");
    sandbox.write(
        ".taskflow/modules/server.md",
        "---\nkind: mcp-server\nconfig: {command: a, args: [b]}\n---\n",
    );
    sandbox.write(
        ".taskflow/modules/hook.json",
        r#"{"id": "custom:hook", "title": "H", "kind": "hook", "event": "PreToolUse",
            "matcher": "Edit", "timeout": 5, "script": {"name": "h.sh", "content": "true\n"}}"#,
    );
    add_agent(&sandbox, "first");
    sandbox.ok("install agent:* module:*");
    sandbox.commit();
    sandbox
}

/// Each of two branches adds an agent, and installs it.
fn merge_two_branches(sandbox: &Sandbox) -> Run {
    sandbox.git_ok("branch other");
    for (branch, agent) in [("other", "new-a"), ("main", "new-b")] {
        sandbox.git_ok(&format!("checkout {branch}"));
        add_agent(sandbox, agent);
        sandbox.ok("install");
        sandbox.commit();
    }
    sandbox.git("merge other -m Merge")
}

#[track_caller]
fn assert_owns_everything(sandbox: &Sandbox) {
    sandbox.ok("check");
    sandbox.ok("uninstall --all");
    assert_eq!(sandbox.names(), [".git", ".taskflow"]);
}

#[test]
fn eight_installs_at_once_all_succeed() {
    let sandbox = Sandbox::with_config(r#""install": ["flow:default"]"#);
    sandbox.git_ok("init");
    let names: Vec<_> = (0..8).map(|number| format!("agent-{number}")).collect();
    names.iter().for_each(|name| add_agent(&sandbox, name));
    let start = |name| sandbox.command(&format!("install {name}")).stdout(Stdio::null()).spawn();
    let children: Vec<_> = names.iter().map(start).collect();
    for child in children {
        assert!(child.unwrap().wait().unwrap().success());
    }
    for name in &names {
        assert!(sandbox.read(&format!(".claude/commands/{name}.md")).contains(name));
    }
    assert_owns_everything(&sandbox);
}

#[test]
fn a_clone_has_working_scripts_with_either_line_end() {
    let origin = repository();
    assert!(!origin.git_ok("ls-files").contains(".taskflow/local"));
    for crlf in [false, true] {
        let clone = Sandbox::empty();
        let from = shlex::try_quote(origin.root().to_str().unwrap()).unwrap();
        clone.git_ok(&format!("clone -c core.autocrlf={crlf} {from} ."));
        assert_eq!(clone.read(MANIFEST).contains('\r'), crlf);
        assert_eq!(clone.read(".claude/hooks/h.sh"), "true\n");
        clone.ok("check --strict");

        clone.write(".claude/hooks/h.sh", "true\r\n");
        assert!(clone.run("check").to_string().contains("crlf-script"));
        clone.ok("install");
        assert_eq!(clone.git_ok("diff"), "");
        assert_owns_everything(&clone);
    }
}

#[test]
fn under_no_text_only_the_installed_copy_of_a_script_loses_its_crlf() {
    let sandbox = Sandbox::with_config(r#""harnesses": ["claude"]"#);
    sandbox.git_ok("init");
    sandbox.write(".gitattributes", "* -text\n");
    sandbox.write(".taskflow/modules/s/SKILL.md", "---\nname: s\ndescription: D\n---\nDo.\n");
    let files = [("run.sh", "true\n"), ("run.bat", "true\r\n"), ("data.txt", "true\r\n")];
    for (name, _) in files {
        sandbox.write(&format!(".taskflow/modules/s/{name}"), "true\r\n");
    }
    sandbox.ok("install module:s");
    for (name, installed) in files {
        assert_eq!(sandbox.read(&format!(".taskflow/modules/s/{name}")), "true\r\n");
        assert_eq!(sandbox.read(&format!(".claude/skills/s/{name}")), installed);
    }
    sandbox.ok("check --strict");
}

#[test]
fn installed_files_that_git_ignores_are_named_and_fail_no_clone() {
    let origin = Sandbox::with_config(r#""install": ["flow:default"]"#);
    origin.git_ok("init");
    origin.write(".gitignore", ".claude/\n");
    assert_eq!(origin.json("install")["warnings"][0]["code"], "git-ignored");
    origin.git_ok("add --all");
    origin.git_ok("commit -m Start");

    let clone = Sandbox::empty();
    let from = shlex::try_quote(origin.root().to_str().unwrap()).unwrap();
    clone.git_ok(&format!("clone {from} ."));
    clone.ok("check");
    assert_eq!(clone.json("check")["warnings"][0]["code"], "git-ignored");
    clone.ok("install");
    clone.write(".claude/commands/task-git.md", "Edited.\n");
    assert_eq!(clone.run("check").code, 1);
}

#[test]
fn settings_rewritten_in_another_key_order_are_clean() {
    let sandbox = repository();
    let installed = sandbox.read(".claude/settings.json");
    // Printing sorts the keys of every object.
    let hooks = installed.parse::<serde_json::Value>().unwrap()["hooks"].to_string();
    assert!(hooks.contains(r#""timeout":5,"type":"command"}],"matcher":"Edit""#), "{hooks}");
    sandbox.write(".claude/settings.json", &format!(r#"{{"model": "a", "hooks": {hooks}}}"#));
    sandbox.ok("check");
    sandbox.ok("uninstall --all");
    assert_eq!(sandbox.read(".claude/settings.json"), r#"{"model": "a"}"#);
}

#[test]
fn two_branches_that_each_add_a_definition_merge() {
    let sandbox = repository();
    let merge = merge_two_branches(&sandbox);
    assert_eq!(merge.code, 0, "{merge}");
    assert_owns_everything(&sandbox);
}

#[test]
fn two_changes_to_one_line_of_the_config_conflict_also_after_an_upgrade() {
    let sandbox = Sandbox::repository();
    sandbox.ok("init");
    let attributes = "managed.json merge=union\r\nconfig.json merge=union\r\n";
    sandbox.write(".taskflow/.gitattributes", attributes);
    sandbox.ok("install");
    sandbox.commit();
    let config = sandbox.read(".taskflow/config.json");
    sandbox.git_ok("branch other");
    for (branch, flow) in [("other", "flow/quick"), ("main", "flow/autopilot")] {
        sandbox.git_ok(&format!("checkout {branch}"));
        sandbox.write(".taskflow/config.json", &config.replace("default", flow));
        sandbox.commit();
    }
    assert!(
        sandbox.git("merge other -m Merge").stdout.contains("conflict in .taskflow/config.json")
    );
}

#[test]
fn the_manifest_merges_without_the_union_driver() {
    let sandbox = repository();
    sandbox.write(".taskflow/.gitattributes", "");
    sandbox.commit();
    assert_eq!(merge_two_branches(&sandbox).code, 0);
    assert_owns_everything(&sandbox);
}

#[test]
fn the_message_leads_out_of_a_conflict_in_the_manifest() {
    let sandbox = repository();
    let text = sandbox.read(MANIFEST);
    let record = text.lines().find(|line| line.contains("sha256")).unwrap();
    let conflict = format!("<<<<<<< ours\n{record}\n=======\n{record}\n>>>>>>> theirs");
    sandbox.write(MANIFEST, &text.replace(record, &conflict));
    let refusal = sandbox.run("install");
    assert_eq!(refusal.code, 2);
    assert!(refusal.stderr.contains(MANIFEST) && refusal.stderr.contains("Keep both sides"));

    let text = sandbox.read(MANIFEST);
    let kept = text.split_inclusive('\n').filter(|line| !line.starts_with(['<', '=', '>']));
    sandbox.write(MANIFEST, &kept.collect::<String>());
    sandbox.ok("install");
    assert_owns_everything(&sandbox);
}
