//! `import`, `pack` and `export`.

use std::process::Command;

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

fn set_up() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(".claude/commands/ship.md", "---\nargument-hint: [a] [b]\n---\nShip.\n");
    sandbox.write(".claude/agents/README.md", "Our agents.\n");
    sandbox.write(
        ".mcp.json",
        r#"{"mcpServers": {"db": {"command": "db", "env": {"DB_TOKEN": "t"}}}}"#,
    );
    sandbox
}

#[test]
fn import_says_what_it_takes_and_leaves() {
    let sandbox = set_up();
    assert!(sandbox.ok("import --dry-run").contains("Dry run, so nothing was written"));
    assert_eq!(sandbox.names(), [".claude", ".mcp.json"]);
    assert_snapshot!(sandbox.run("import"), @r"
    exit 0
    [stdout]
    import   .claude/commands/ship.md -> .taskflow/agents/ship.md
    leave    .claude/agents/README.md: it is a README, not a prompt
    leave    .mcp.json (mcpServers.db): it holds what looks like a literal secret; write `${NAME}` in its place, and import again
    Done: 1 definition imported, 2 left alone. No original was changed. Next, run `taskflow install`.
    ");
    assert!(sandbox.ok("import").ends_with("There is nothing new to import.\n"));
    assert_eq!(sandbox.json("import")["leftAlone"][1]["obstacle"], "secret");
}

#[test]
fn pack_add_shows_what_would_run() {
    let sandbox = Sandbox::with_config(r#""harnesses": ["claude"]"#);
    let hook = r#"{"id": "custom:h", "title": "H", "kind": "hook", "event": "Stop", "script": {"name": "h.sh", "content": "one\ntwo\u001b[2K"}}"#;
    sandbox.write("rules/modules/h.json", hook);
    for line in ["init", "add -A", "-c user.name=T -c user.email=t@example.com commit -m One"] {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        let output = git.args(line.split(' ')).current_dir(sandbox.path("rules")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    sandbox.write("deep/er/.keep", "");
    sandbox.ok("-C deep/er pack add ../../rules");
    assert!(sandbox.read(".taskflow/config.json").contains(r#""./rules""#));
    sandbox.ok("pack remove rules");

    let commit = sandbox.json("pack add rules --dry-run")["packs"][0]["commit"].clone();
    let shown = sandbox.ok("pack add rules").replace(&commit.as_str().unwrap()[..12], "COMMIT");
    assert_snapshot!(shown, @r"
    create   .taskflow/packs/rules/modules/h.json
    update   .taskflow/config.json
    Done: 1 created, 1 updated.
    Pack `rules` is at COMMIT.
    Once installed, these will run or apply on your machine. Read them first:
      new hook `custom:h`, on Stop: .claude/hooks/h.sh
          one
          two�[2K
    Run `taskflow install` to bring the installed files in line.
    ");
    assert_snapshot!(sandbox.run("pack update rules --rev v9"), @r"
    exit 2
    [stderr]
    error[unknown-revision]: `rules` has no revision `v9`
       = help: Give `--rev` a branch, a tag or a commit that it has.
    ");
    sandbox.write(".taskflow/packs/rules/modules/h.json", &hook.replace("one", "edited"));
    assert_eq!(sandbox.run("check").code, 1);
}

#[test]
fn export_says_when_the_binary_is_needed() {
    let sandbox = set_up();
    sandbox.ok("import");
    assert!(!sandbox.ok("export plugin ours").contains("`taskflow` binary"));
    assert!(sandbox.ok("export plugin flow flow:default").contains("`taskflow` binary"));
    let refused = sandbox.run("export plugin .claude");
    assert_eq!(refused.code, 2);
    assert!(refused.stderr.contains("is neither an empty folder nor an earlier export"));
}

#[test]
fn an_edited_export_is_overwritten_by_the_command_that_its_conflict_names() {
    let sandbox = set_up();
    sandbox.ok("import");
    sandbox.ok("export plugin ours");
    sandbox.write("ours/commands/ship.md", "Edited.\n");
    let refused = sandbox.run("export plugin ours");
    assert_eq!(refused.code, 1);
    assert!(refused.stderr.contains("`taskflow export plugin --force`"), "{refused}");
    assert!(sandbox.ok("export plugin ours --force").contains("backups"));
    assert!(sandbox.read("ours/commands/ship.md").ends_with("Ship.\n"));
}

#[test]
fn an_imported_script_is_named_and_so_is_its_source() {
    let sandbox = Sandbox::empty();
    sandbox.write("scripts/lint.py", "print(1)\n");
    let hook = r#"{"type": "command", "command": "python3 scripts/lint.py"}"#;
    sandbox.write(
        ".claude/settings.json",
        &format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{hook}]}}]}}}}"#),
    );
    assert!(sandbox.ok("import").contains(".claude/settings.json, with scripts/lint.py ->"));
    sandbox.write("scripts/lint.py", "print(2)\n");
    let refused = sandbox.run("install");
    assert!(refused.stderr.contains("in the `lint.py` that comes with"), "{refused}");
}
