//! Where the hooks of the gates are installed.

use crate::sandbox::Sandbox;

const FILES: [&str; 5] = [
    ".claude/settings.json",
    ".cursor/hooks.json",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".github/hooks/taskflow.json",
];
const PLUGIN: &str = ".opencode/plugins/taskflow.js";
const INIT: &str = "init --harness claude,cursor,codex,gemini,copilot,opencode";

#[test]
fn they_are_explained_and_not_imported_and_leave_with_the_flow() {
    let project = Sandbox::empty();
    project.ok(INIT);
    assert!(
        project
            .ok(&format!("explain {PLUGIN}"))
            .contains("the flows and permissions under `install`")
    );
    let copy = Sandbox::with_config(r#""install": []"#);
    FILES.iter().for_each(|file| copy.write(file, &project.read(file)));
    for sandbox in [&project, &copy] {
        assert!(!sandbox.ok("import").contains(PLUGIN));
        assert!(!sandbox.path(".taskflow/modules").exists());
    }

    project.ok("uninstall flow:default");
    assert_eq!(project.names(), [".taskflow"]);
}

#[test]
fn a_personal_flow_brings_them_unless_the_team_has_them() {
    let project = Sandbox::empty();
    project.git_ok("init");
    project.ok(&format!("{INIT} --bare"));
    project.commit();
    project.ok("--personal install flow:quick");
    let own = [".claude/settings.local.json", ".github/hooks/taskflow.personal.json"];
    for file in own.iter().chain(&[".codex/hooks.json", PLUGIN]) {
        assert!(project.read(file).contains("taskflow gate"), "{file}");
    }
    assert_eq!(project.git_ok("status --short"), "");

    project.ok("install flow:default");
    assert!(own.iter().all(|file| !project.path(file).exists()));
    let seen = project.git_ok("status --short --untracked-files=all");
    assert!(FILES.iter().chain(&[PLUGIN]).all(|file| seen.contains(file)), "{seen}");
}

#[test]
fn a_plugin_leaves_them_out_and_says_so() {
    let project = Sandbox::with_config(r#""install": ["flow:default"], "enforceGates": true"#);
    assert!(project.run("export plugin out").stderr.contains("not part of a plugin"));
    assert!(!project.path("out/hooks").exists());
}
