//! Packs that install by themselves, and the commands that watch over them.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const CONFIG: &str = ".taskflow/config.json";
const SHIP: &str = ".claude/commands/ship.md";
const HOUSE: &str = ".claude/rules/house.md";
const SETTINGS: &str = ".claude/settings.json";

fn manifest() -> Value {
    json!({
        "name": "acme", "version": "1.0.0", "description": "How we work", "requires": ">=0.1",
        "vars": {"branch": "main"}, "install": ["agent:*", "secrets"],
    })
}

fn pack_with(manifest: &Value) -> Sandbox {
    let pack = Sandbox::repository();
    pack.write("pack.json", &format!("{manifest:#}"));
    let ship = "---\ntemplate: true\n---\nRun `{{ vars.test }}`, and push to {{ vars.branch }}.\n";
    pack.write("agents/ship.md", ship);
    pack.write("agents/house.md", "---\ncommand: {as: rule}\n---\nWrite plainly.\n");
    let secrets = json!({
        "id": "custom:secrets", "title": "Secrets", "kind": "permissions", "deny": ["Read(./.env)"],
    });
    pack.write("modules/secrets.json", &secrets.to_string());
    pack.commit();
    pack
}

fn project_with(vars: &Value) -> Sandbox {
    let project = Sandbox::with_config(&format!(r#""harnesses": ["claude"], "vars": {vars}"#));
    project.git_ok("init -b main");
    project
}

fn subscriber(pack: &Sandbox) -> Sandbox {
    let project = project_with(&json!({"test": "make"}));
    project.ok(&format!("pack add {}", pack.quoted()));
    project.ok("install");
    project
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[test]
fn one_pack_gives_two_repositories_their_own_text() {
    let pack = pack_with(&manifest());
    has(&pack.ok("check"), "The pack is valid");
    assert_eq!(pack.git_ok("status --porcelain --ignored"), "");

    let projects = [
        (json!({"test": "cargo test"}), "Run `cargo test`, and push to main.\n"),
        (json!({"test": "npm test", "branch": "trunk"}), "Run `npm test`, and push to trunk.\n"),
    ];
    let projects = projects.map(|(vars, text)| {
        let project = project_with(&vars);
        let added = project.ok(&format!("pack add {}", pack.quoted()));
        has(&added, "Read(./.env)");
        has(&added, "  agent:custom:house\n");
        project.ok("install");
        has(&project.read(SHIP), text);
        has(&project.read(HOUSE), "Write plainly.");
        let settings: Value = project.read(SETTINGS).parse().unwrap();
        assert_eq!(settings["permissions"]["deny"], json!(["Read(./.env)"]));
        assert_eq!(project.ok("pack outdated"), "Every pack is up to date.\n");
        project.commit();
        project.clone_repository().ok("check --strict");
        project
    });

    pack.write("agents/house.md", "---\ncommand: {as: rule}\n---\nWrite less.\n");
    pack.write("pack.json", &pack.read("pack.json").replace("1.0.0", "1.1.0"));
    pack.commit();
    let latest = pack.git_ok("rev-parse HEAD");
    for project in projects {
        let run = project.run("pack outdated");
        assert_eq!(run.code, 1, "{run}");
        has(&run.stdout, &format!("{latest:.12} (1.1.0)"));
        assert_eq!(project.git_ok("status --porcelain"), "");
        project.ok("pack update");
        project.ok("install");
        has(&project.read(HOUSE), "Write less.");
        project.ok("pack outdated");
    }
}

#[test]
fn a_pack_is_outdated_only_when_what_it_follows_has_moved() {
    let pack = pack_with(&manifest());
    pack.git_ok("tag -a v1 -m One");
    let (follower, pinned) = (subscriber(&pack), subscriber(&pack));
    pinned.ok("pack update acme --rev v1");
    let commit = pack.git_ok("rev-parse HEAD");
    pack.write("README.md", "Not vendored.\n");
    pack.commit();

    pinned.ok("pack outdated");
    let outdated = &follower.json("pack outdated")["outdated"][0];
    assert_eq!(outdated["latestCommit"], pack.git_ok("rev-parse HEAD").trim());
    assert_eq!(outdated["filesDiffer"], false);

    let url = pack.root().display().to_string();
    drop(pack);
    assert_eq!(follower.run("pack outdated").code, 2, "no answer is not a yes or a no");
    let listed = pinned.ok("pack list").replace(&commit[..12], "COMMIT").replace(&url, "URL");
    insta::assert_snapshot!(listed, @r"
    acme 1.0.0
      How we work
      at COMMIT, following `v1` of URL
      installs agent:custom:house
      installs agent:custom:ship
      installs module:custom:secrets
    ");
}

#[test]
fn a_packs_rule_reaches_a_project_that_has_only_imported_commands() {
    let mut manifest = manifest();
    manifest["install"] = json!(["house"]);
    let (pack, project) = (pack_with(&manifest), Sandbox::repository());
    project.write(".claude/commands/mine.md", "Mine.\n");
    project.ok("import");
    // The template that is not installed needs no variable.
    project.ok(&format!("pack add {}", pack.quoted()));
    project.ok("install");
    project.ok("check --strict");
    has(&project.read(HOUSE), "Write plainly.");
    assert!(!project.path(SHIP).exists());
}

#[test]
fn an_item_that_is_uninstalled_stays_away_until_it_is_installed() {
    let pack = pack_with(&manifest());
    let project = subscriber(&pack);
    let config = project.read(CONFIG);
    project.ok("uninstall house");
    project.ok("pack update");
    project.ok("install");
    assert!(!project.path(HOUSE).exists() && project.path(SHIP).exists());
    has(&project.ok("pack list"), "skipped: agent:custom:house");
    project.ok("install house");
    assert!(project.path(HOUSE).exists());
    assert_eq!(project.read(CONFIG), config);

    project.ok("uninstall --all");
    project.ok("check");
    assert_eq!(project.names(), [".git", ".taskflow"]);
}

#[test]
fn a_locked_item_leaves_only_with_everything_else() {
    let mut manifest = manifest();
    manifest["locked"] = json!(["custom:secrets"]);
    let pack = pack_with(&manifest);
    let project = subscriber(&pack);
    let refused = project.run("uninstall secrets");
    assert!(refused.code == 2 && refused.stderr.contains("installs and locks"), "{refused}");

    project.ok("uninstall --all");
    assert_eq!(project.names(), [".git", ".taskflow"]);
    has(&project.run("check --strict").stderr, "locked-not-installed");
    project.ok("install ship");
    has(&project.read(SETTINGS), "Read(./.env)");
    project.ok("check --strict");
}

#[test]
fn an_update_says_what_comes_and_goes_and_removal_takes_all() {
    let mut manifest = manifest();
    manifest["install"] = json!(["ship", "house"]);
    let pack = pack_with(&manifest);
    let project = subscriber(&pack);
    project.ok("uninstall ship");
    manifest["install"] = json!(["secrets"]);
    pack.write("pack.json", &manifest.to_string());
    pack.commit();

    let updated = project.ok("pack update");
    has(&updated, "  module:custom:secrets\nIt no longer installs agent:custom:house.\n");
    assert!(!project.read(CONFIG).contains("skip"));
    project.ok("install");
    assert!(!project.path(HOUSE).exists() && project.path(SETTINGS).exists());
    project.ok("pack remove acme");
    project.ok("install");
    assert_eq!(project.names(), [".git", ".taskflow"]);
}

#[test]
fn an_override_of_a_packs_item_is_what_arrives_and_is_exported() {
    let pack = pack_with(&json!({"install": ["ship"], "vars": {"branch": "main"}}));
    let project = subscriber(&pack);
    project.write(".taskflow/agents/ship.md", "Ours.\n");
    project.ok("install");
    has(&project.read(SHIP), "Ours.");
    project.ok("export plugin all");
    has(&project.read("all/commands/ship.md"), "Ours.");
    project.ok("export plugin one agent:task-git");
    assert!(!project.path("one/commands/ship.md").exists());
}

#[test]
fn a_missing_variable_stops_the_pack_and_is_named() {
    let (pack, project) = (pack_with(&manifest()), project_with(&json!({})));
    let config = project.read(CONFIG);
    let run = project.run(&format!("pack add {}", pack.quoted()));
    assert!(run.code == 2 && run.stderr.contains("`vars.test`"), "{run}");
    assert_eq!(project.read(CONFIG), config);
    assert!(!project.path(".taskflow/packs").exists());
}

#[test]
fn check_in_a_packs_repository_finds_what_would_stop_a_project() {
    let (good, project) = (manifest().to_string(), project_with(&json!({"test": "make"})));
    for (path, text, words) in [
        ("pack.json", &*good.replace("\"secrets", "\"secrest"), "`custom:secrets`"),
        ("pack.json", &good.replace("\"install", "\"instal"), "`install`"),
        ("pack.json", r#"{"requires": ">=9", "later": 1}"#, "this pack requires taskflow >=9"),
        ("pack.json", r#"{"requires": "new"}"#, "not a semver range"),
        ("agents/ship.md", "---\nmodules: [custom:absent]\n---\nDo.", "unknown module"),
        ("agents/ship.md", "---\ntemplate: true\n---\n{{ vars.test", "error[template]"),
        ("agents/twin.md", "---\ncommand: {name: ship}\n---\nDo.", "collision"),
    ] {
        let pack = pack_with(&manifest());
        pack.write(path, text);
        let run = pack.run("check");
        assert!(run.code == 2 && run.stderr.contains(words), "{text}: {run}");
        has(&run.stderr, &format!(" {path}:"));
        pack.commit();
        let run = project.run(&format!("pack add {}", pack.quoted()));
        assert!(run.code == 2 && run.stderr.contains(words), "{text}: {run}");
        assert!(!project.path(".taskflow/packs").exists());
    }
}

#[test]
fn a_pack_json_of_another_tool_does_not_hide_the_project() {
    let project = project_with(&json!({}));
    project.write("pack.json", "[]");
    project.write("vendor/pack.json", "[]");
    project.write("vendor/modules/a.md", "A.");
    for line in ["check", "-C vendor check"] {
        assert!(!project.ok(line).contains("pack"), "{line}");
    }
}

#[test]
fn a_repository_that_is_a_pack_and_a_project_is_checked_as_both() {
    let pack = pack_with(&manifest());
    pack.ok("init");
    has(&pack.ok("check"), "The pack is valid");
    fs_err::remove_file(pack.path(".claude/commands/task-git.md")).unwrap();
    assert_eq!(pack.run("check").code, 1);
}

#[test]
fn a_templates_hook_is_reviewed_as_it_will_run() {
    let pack = pack_with(&json!({"name": "acme", "vars": {"lint": "make lint"}}));
    let hook = "---\nkind: hook\ntemplate: true\nevent: Stop\ncommand: '{{ vars.lint }}'\n---\n";
    pack.write("modules/lint.md", hook);
    pack.write("agents/free.md", "---\ncommand: {extra: {allowed-tools: 'Bash(*)'}}\n---\nGo.\n");
    pack.commit();
    let project = project_with(&json!({"test": "make"}));
    let added = project.ok(&format!("pack add {}", pack.quoted()));
    has(&added, "on Stop: make lint");
    has(&added, "Bash(*)");

    pack.write("pack.json", r#"{"name": "acme", "vars": {"lint": "make clean"}}"#);
    pack.commit();
    let updated = project.ok("pack update");
    has(&updated, "on Stop: make clean");
    assert!(!updated.contains("Bash(*)"), "{updated}");
}

#[test]
fn a_locked_agent_that_arrives_with_its_pack_keeps_its_modules() {
    let pack = pack_with(&json!({"name": "acme", "install": ["law"], "locked": ["custom:law"]}));
    pack.write("agents/law.md", "---\nmodules: [custom:secrets]\n---\nObey.\n");
    pack.commit();
    let project = subscriber(&pack);
    project.write(".taskflow/modules/secrets.md", "---\nkind: permissions\nallow: [Read]\n---\n");
    has(&project.run("install").stderr, "`custom:secrets` is locked");
}

#[test]
fn a_pack_extends_agents_before_the_project_does() {
    let pack = pack_with(&json!({"name": "acme", "extend": {"task-git": ["custom:sign"]}}));
    pack.write("modules/sign.md", "Sign each commit.\n");
    pack.commit();
    let project = Sandbox::with_config(r#""extend": {"task-git": ["custom:own"]}"#);
    project.write(".taskflow/modules/own.md", "Push at noon.\n");
    project.ok(&format!("pack add {}", pack.quoted()));
    assert!(project.ok("compose task-git").contains("Sign each commit.\n\nPush at noon."));
    assert!(!project.ok("compose task-review").contains("Sign each commit."));

    pack.write("pack.json", r#"{"extend": {"task-gti": ["custom:sign"]}}"#);
    let refusal = pack.run("check").stderr;
    assert!(refusal.contains("unknown agent `task-gti`") && refusal.contains("pack.json:1"));
}

#[test]
fn an_override_is_stale_from_a_change_of_its_original_until_that_is_seen() {
    for is_ejected in [true, false] {
        let pack = pack_with(&manifest());
        let project = subscriber(&pack);
        if is_ejected {
            project.ok("eject house");
        }
        project.write(".taskflow/agents/house.md", "---\ncommand: {as: rule}\n---\nOur way.\n");
        project.ok("install");
        project.ok("check --strict");

        pack.write("agents/house.md", "---\ncommand: {as: rule}\n---\nWrite briefly.\n");
        pack.commit();
        project.ok("pack update");
        let stale = project.run("check --strict");
        assert_eq!(stale.code, 1);
        for part in ["stale-override", "-Write plainly.\n+Write briefly.", "custom:house --seen"] {
            assert!(stale.stderr.contains(part), "{stale}");
        }
        project.ok("eject house --seen");
        project.ok("check --strict");
    }
}
