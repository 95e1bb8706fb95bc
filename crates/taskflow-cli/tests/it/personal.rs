//! `--personal`, beside a team's tracked files, under the real git.

use crate::sandbox::Sandbox;

const SETTINGS: &str = ".claude/settings.local.json";
const EXCLUDE: &str = ".git/info/exclude";
const STANDUP: &str = ".claude/commands/standup.md";
const RULE: &str = "---\ncommand: {as: rule}\n---\nAnswer in Welsh.\n";
const MODULES: &str = r#"[
  {"id": "custom:bell", "title": "Bell", "kind": "hook", "event": "Stop", "command": "ring"},
  {"id": "custom:careful", "title": "Careful", "kind": "permissions", "deny": ["Bash(rm *)"]}
]"#;

/// A team that tracks a command, a rule, a hook and a server for each of `harnesses`.
fn team(harnesses: &str) -> Sandbox {
    let project = Sandbox::repository();
    project.ok(&format!("init --bare --harness {harnesses}"));
    project.write(".taskflow/agents/ship.md", "Ship it.\n");
    project.write(".taskflow/agents/tabs.md", &RULE.replace("Answer in Welsh", "Use tabs"));
    let modules = r#"[
      {"id": "custom:lint", "title": "Lint", "kind": "hook", "event": "Stop", "command": "lint"},
      {"id": "custom:wiki", "title": "W", "kind": "mcp-server", "name": "w", "config": {"command": "w"}}
    ]"#;
    project.write(".taskflow/modules/all.json", modules);
    project.ok("install agent:* module:*");
    project.commit();
    project
}

/// Installs a command, a rule, a hook and permissions, and gives the warnings.
fn install_mine(project: &Sandbox) -> String {
    project.write(".taskflow/personal/agents/standup.md", "Mine.\n");
    project.write(".taskflow/personal/agents/welsh.md", RULE);
    project.write(".taskflow/personal/modules/all.json", MODULES);
    let run = project.run("install --personal agent:* module:*");
    assert_eq!(run.code, 0, "{run}");
    run.stderr
}

fn status(project: &Sandbox) -> String {
    project.git_ok("status --porcelain --untracked-files=all")
}

#[test]
fn git_sees_nothing_and_an_uninstall_leaves_nothing() {
    let project = team("claude");
    let exclude = project.read(EXCLUDE);
    assert_eq!(install_mine(&project), "");
    assert_eq!(status(&project), "");
    assert!(project.read(STANDUP).contains("Mine."));
    assert!(project.read(".claude/rules/welsh.md").contains("Welsh"));
    let settings = project.read(SETTINGS);
    assert!(settings.contains("ring") && settings.contains("Bash(rm *)"), "{settings}");
    assert!(!settings.contains("lint"), "the team's hook would run twice");
    project.ok("check --strict");
    project.clone_repository().ok("check --strict");

    project.ok("uninstall --personal --all");
    assert_eq!(project.read(EXCLUDE), exclude);
    let ignored = project.git_ok("status --porcelain --ignored");
    assert_eq!(ignored, "!! .taskflow/local/\n!! .taskflow/personal/\n");
}

#[test]
fn what_needs_a_tracked_file_is_left_out_with_a_warning() {
    let project = team("claude,cursor,codex,gemini,copilot,opencode");
    let warnings = install_mine(&project);
    assert_eq!(status(&project), "");
    for loss in [
        "`custom:welsh` is not installed for Gemini CLI: the team's set-up has `GEMINI.md`",
        "`custom:bell` is not installed for Codex: the team's set-up has `.codex/hooks.json`",
        "`custom:careful` is not installed for OpenCode: the team's set-up has `opencode.json`",
    ] {
        assert!(warnings.contains(loss), "{warnings}");
    }
    assert!(project.read(".cursor/rules/welsh.mdc").contains("Welsh"));
    assert!(project.read(".github/hooks/taskflow.personal.json").contains("ring"));
    assert!(project.read(".codex/rules/taskflow-careful.rules").contains("forbidden"));
    project.ok("check");
}

#[test]
fn the_teams_permissions_are_not_written_twice() {
    let project = team("claude");
    let rules = r#"{"id": "custom:safe", "title": "S", "kind": "permissions", "ask": ["Edit"]}"#;
    project.write(".taskflow/modules/safe.json", rules);
    project.ok("install");
    install_mine(&project);
    project.ok("install --personal module:custom:safe");
    assert!(!project.read(SETTINGS).contains("Edit"));
}

#[test]
fn a_plain_install_and_check_cover_the_personal_definitions() {
    let project = team("claude");
    install_mine(&project);
    project.write(".taskflow/personal/agents/standup.md", "Changed.\n");
    assert_eq!(project.run("check").code, 1);
    project.ok("install");
    assert!(project.read(STANDUP).contains("Changed."));

    project.write(STANDUP, "By hand.\n");
    let refusal = project.run("install --force");
    assert!(refusal.code != 0 && refusal.stderr.contains("--personal --force"), "{refusal}");
    assert_eq!(project.read(STANDUP), "By hand.\n");
}

#[test]
fn the_teams_uninstall_leaves_the_personal_files() {
    let project = team("claude");
    install_mine(&project);
    project.ok("uninstall --all");
    assert!(project.read(STANDUP).contains("Mine.") && project.read(SETTINGS).contains("ring"));
    project.ok("check");
}

#[test]
fn a_repository_without_taskflow_stays_clean_from_any_of_its_folders() {
    let project = Sandbox::repository();
    project.write("src/main.c", "");
    project.commit();
    assert!(project.run("--personal new agent standup").stderr.contains("--personal init"));
    project.ok("--personal init --harness claude");
    assert!(project.ok("-C src --personal new agent standup").contains("--personal install"));
    project.ok("-C src --personal install agent:custom:standup");
    assert!(project.path(STANDUP).exists());
    assert_eq!(status(&project), "");
    assert!(project.run("install").stderr.contains("Add `--personal`"));
}

#[test]
fn a_dry_run_tells_git_nothing() {
    let project = team("claude");
    let exclude = project.read(EXCLUDE);
    project.write(".taskflow/personal/agents/standup.md", "Mine.\n");
    assert!(project.ok("install --personal --dry-run agent:*").contains(STANDUP));
    assert_eq!(project.read(EXCLUDE), exclude);
    assert!(!project.path(STANDUP).exists());
}

#[test]
fn a_teammates_file_of_the_same_name_wins_when_it_is_pulled() {
    let teammate = team("claude");
    let project = teammate.clone_repository();
    install_mine(&project);
    teammate.write(STANDUP, "Theirs.\n");
    teammate.commit();
    project.git_ok("pull");
    assert!(project.run("install").stderr.contains("git tracks `.claude/commands/standup.md`"));
    project.ok("uninstall --personal --all");
    assert_eq!((project.read(STANDUP), status(&project)), ("Theirs.\n".into(), String::new()));
}

#[test]
fn each_worktree_has_its_own_and_keeps_the_others_hidden() {
    let (main, linked) = (team("claude"), Sandbox::empty());
    let exclude = main.read(EXCLUDE);
    main.git_ok(&format!("worktree add {} -b other", linked.quoted()));
    install_mine(&main);
    linked.ok("check --strict");
    assert!(!linked.path(STANDUP).exists());

    install_mine(&linked);
    main.ok("uninstall --personal --all");
    assert_eq!(status(&main) + &status(&linked), "");
    linked.ok("check --strict");

    install_mine(&main);
    main.git_ok(&format!("worktree remove {}", linked.quoted()));
    main.ok("uninstall --personal --all");
    assert_eq!(main.read(EXCLUDE), exclude);
}

#[test]
fn a_teams_new_file_that_another_worktree_hides_is_named() {
    let (main, linked) = (team("claude"), Sandbox::empty());
    main.git_ok(&format!("worktree add {} -b other", linked.quoted()));
    install_mine(&main);
    linked.write(".taskflow/agents/standup.md", "Everyone's.\n");
    assert!(linked.run("install").stderr.contains(&format!("git add --force {STANDUP}")));
}

#[test]
fn a_project_in_a_folder_with_an_odd_name_hides_only_its_own_files() {
    let repository = Sandbox::repository();
    repository.write("a [b]*/.taskflow/personal/agents/standup.md", "Mine.\n");
    repository.write(&format!("a b/{STANDUP}"), "Another's.\n");
    repository.ok("-C 'a [b]*' --personal init --harness claude");
    repository.ok("-C 'a [b]*' --personal install agent:*");
    assert_eq!(status(&repository), format!("?? \"a b/{STANDUP}\"\n"));
}

#[test]
fn lost_ignore_rules_are_drift_and_come_back() {
    let project = team("claude");
    install_mine(&project);
    for file in [EXCLUDE, ".taskflow/personal/.gitignore"] {
        fs_err::remove_file(project.path(file)).unwrap();
        assert_eq!(project.run("check").code, 1);
        project.ok("install");
        assert_eq!(status(&project), "");
    }
}

#[test]
fn a_rule_that_shows_a_personal_file_is_named() {
    let project = team("claude");
    project.write(".gitignore", "!.claude/commands/*\n");
    assert!(install_mine(&project).contains("warning[git-visible]"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_tracked_file_is_not_written_through() {
    let project = team("claude");
    project.write("team.json", "{}\n");
    project.commit();
    fs_err::os::unix::fs::symlink("../team.json", project.path(SETTINGS)).unwrap();
    assert!(install_mine(&project).contains("git tracks"));
    assert_eq!(project.read("team.json"), "{}\n");
}

#[test]
fn what_binds_the_team_cannot_be_set_for_one_person() {
    let project = team("claude");
    project.write(".taskflow/personal/config.json", r#"{"version": 1, "enforceGates": false}"#);
    let run = project.run("install --personal");
    assert!(run.code == 2 && run.stderr.contains("personal/config.json:1:16"), "{run}");
    for line in ["--personal task list", "--personal pack add x", "--personal list --global"] {
        assert_eq!(project.run(line).code, 2, "{line}");
    }
    project.ok("task list");
}

const SIX: &str = "claude,cursor,codex,gemini,copilot,opencode";

/// A team that has installed nothing, and a person with one definition of each shared sort.
fn mine_alone(harnesses: &str) -> Sandbox {
    let project = Sandbox::repository();
    project.ok(&format!("init --bare --harness {harnesses}"));
    project.commit();
    project.ok("--personal new mcp-server m");
    install_mine(&project);
    project
}

#[test]
fn import_takes_nothing_personal() {
    for harnesses in SIX.split(',').chain([SIX]) {
        let project = mine_alone(harnesses);
        let import = project.json("import");
        assert_eq!(import["imported"], serde_json::json!([]), "{harnesses}");
        assert_eq!(import["leftAlone"], serde_json::json!([]), "{harnesses}");
        assert_eq!(status(&project), "", "{harnesses}");
        assert!(!project.run("check").stderr.contains("git-ignored"), "{harnesses}");
    }
}

#[test]
fn a_teams_pack_is_not_one_persons_to_install_or_skip() {
    let (pack, project) = (Sandbox::repository(), team("claude"));
    pack.write("pack.json", r#"{"name": "acme", "install": ["agent:*"]}"#);
    pack.write("agents/deploy.md", "Deploy.\n");
    pack.commit();
    project.ok(&format!("pack add {}", pack.quoted()));
    project.ok("install");
    project.commit();
    project.write(".taskflow/personal/config.json", r#"{"version": 1, "harnesses": ["gemini"]}"#);
    let mine = project.path(".gemini/commands/deploy.toml");

    let run = project.run("--personal uninstall deploy");
    assert!(run.code == 0 && run.stderr.contains("the team's pack `acme`"), "{run}");
    assert!(!mine.exists());
    project.ok("--personal install deploy");
    assert!(mine.exists());
    project.ok("--personal uninstall --all");
    assert!(!mine.exists());
    assert_eq!(status(&project), "");
    project.ok("check --strict");

    project.ok("uninstall deploy");
    project.ok("--personal install deploy");
    assert!(mine.exists());
}

#[test]
fn what_else_is_in_a_file_that_git_ignores_for_personal_entries_is_named() {
    let project = mine_alone("claude,codex");
    let is_named = |path: &str| {
        project
            .run("check")
            .stderr
            .contains(&format!("`{path}` has content that is not taskflow's"))
    };
    project.write("AGENTS.md", &(project.read("AGENTS.md") + "\nMy notes.\n"));
    for path in [".mcp.json", SETTINGS] {
        project.write(path, &project.read(path).replacen('{', r#"{"mine": 1,"#, 1));
    }
    assert_eq!(["AGENTS.md", ".mcp.json", SETTINGS].map(is_named), [true, true, false]);
    project.write(".gitignore", ".mcp.json\n");
    assert!(!is_named(".mcp.json"));

    assert_eq!(project.run("--personal uninstall --all").stderr, "");
    assert!(status(&project).contains("?? AGENTS.md"));
}

#[test]
fn a_hand_written_file_that_another_worktree_hides_is_named() {
    let (main, linked) = (mine_alone("codex"), Sandbox::empty());
    main.git_ok(&format!("worktree add {} -b other", linked.quoted()));
    linked.ok("check --strict");
    linked.write("AGENTS.md", "My notes.\n");
    assert!(linked.run("check").stderr.contains("git add --force AGENTS.md"));
    linked.git_ok("add --force AGENTS.md");
    linked.ok("check --strict");
}

#[test]
fn extending_what_the_team_installs_gets_a_warning_that_can_be_accepted() {
    let project = team("claude");
    project.ok("new subagent helper");
    project.ok("install");
    project.ok("--personal new section style");
    for key in ["*", "custom:ship", "custom:helper"] {
        let configure = |more: &str| {
            let config =
                format!(r#"{{"version": 1, "extend": {{"{key}": ["custom:style"]}}{more}}}"#);
            project.write(".taskflow/personal/config.json", &config);
        };
        configure("");
        let run = project.run("install");
        assert!(run.stderr.contains(&format!("your `extend` of `{key}` has no effect")), "{run}");
        configure(r#", "accept": [{"code": "not-placed"}]"#);
        project.ok("check --strict");
    }
}

#[test]
fn advice_names_the_level_that_has_the_problem() {
    for (folder, run_as, advice) in [
        (".taskflow/personal", "install", "`taskflow --personal uninstall agent:custom:a`"),
        (".taskflow", "install --personal", "`taskflow uninstall agent:custom:a`"),
    ] {
        let project = Sandbox::repository();
        project.ok("init --bare --harness claude");
        let config = r#"{"version": 1, "install": ["agent:custom:a"]}"#;
        project.write(&format!("{folder}/config.json"), config);
        assert!(project.run(run_as).stderr.contains(advice), "{run_as}");
        assert!(project.run(&format!("{run_as} --json")).stdout.contains(advice), "{run_as}");
        project.ok(advice.trim_matches('`').trim_start_matches("taskflow "));
        project.ok(run_as);
    }
}

#[test]
fn no_file_is_written_for_an_entry_that_was_left_out() {
    let project = team("gemini");
    let hook = r##"{"id": "custom:gong", "title": "G", "kind": "hook", "event": "Stop",
      "script": {"name": "gong.sh", "content": "#!/bin/sh\n"}}"##;
    project.write(".taskflow/personal/modules/gong.json", hook);
    assert!(install_mine(&project).contains("`custom:careful` is not installed for Gemini CLI"));
    let ignored = project.git_ok("status --porcelain --ignored --untracked-files=all");
    let written: Vec<_> = ignored.lines().filter(|line| !line.contains(".taskflow/")).collect();
    assert_eq!(
        written,
        ["!! .agents/policies/taskflow-careful.personal.rules", "!! .gemini/commands/standup.toml"]
    );
}
