//! What a clone gets is what the author saw, whatever lies in either checkout or runs beside it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::{Run, Sandbox, files_below};

const SKILL: &str = "---\nname: s\ndescription: S\n---\nUse `notes.txt`.\n";

fn author(ignored: &str) -> Sandbox {
    let sandbox = Sandbox::repository();
    sandbox.write(".gitignore", ignored);
    sandbox.ok("init --bare --harness claude");
    sandbox.write(".taskflow/modules/s/SKILL.md", SKILL);
    sandbox
}

#[test]
fn ignored_litter_in_a_skill_is_left_out_without_a_word() {
    let sandbox = author(".DS_Store\n__pycache__\n");
    sandbox.write(".taskflow/modules/s/.DS_Store", "x");
    sandbox.write(".taskflow/modules/s/lib/__pycache__/a.pyc", "x");
    sandbox.ok("install module:*");
    sandbox.ok("check --strict");
    sandbox.commit();
    sandbox.clone_repository().ok("check --strict");
}

#[test]
fn an_ignored_source_is_left_out_with_a_warning_until_it_is_tracked() {
    let sandbox = author("mine.md\nnotes.txt\n");
    sandbox.write(".taskflow/agents/mine.md", "---\ncommand: {as: rule}\n---\nMine.\n");
    sandbox.write(".taskflow/modules/s/notes.txt", "x");
    let run = sandbox.run("install agent:* module:*");
    assert_eq!(run.stderr.matches("warning[git-ignored]").count(), 2, "{run}");
    let manifest = sandbox.read(".taskflow/managed.json");
    assert!(!manifest.contains("mine") && !manifest.contains("notes"));
    sandbox.commit();
    sandbox.clone_repository().ok("check --strict");

    sandbox.git_ok("add --force .taskflow/agents/mine.md .taskflow/modules/s/notes.txt");
    sandbox.ok("install");
    assert_eq!(sandbox.read(".claude/skills/s/notes.txt"), "x");
}

#[test]
fn an_include_of_an_ignored_file_is_named_once_it_is_installed() {
    let sandbox = author("/notes.md\n");
    sandbox.write("notes.md", "Mine.\n");
    sandbox.write(".taskflow/modules/notes.md", "---\nkind: include\nref: notes.md\n---\n");
    sandbox.write(".taskflow/agents/a.md", "---\nmodules: [custom:notes]\n---\nA\n");
    assert!(!sandbox.run("check").stderr.contains("git-ignored"));

    let run = sandbox.run("install agent:*");
    assert!(run.stderr.contains("includes `notes.md`, which git ignores"), "{run}");
    sandbox.git_ok("add --force notes.md");
    sandbox.ok("check --strict");
}

#[test]
fn an_import_writes_no_definition_that_a_clone_would_lack() {
    let sandbox = Sandbox::repository();
    sandbox.write(".gitignore", "/.taskflow/agents/mine.md\n");
    sandbox.write(".claude/commands/mine.md", "Mine.\n");
    sandbox.write(".claude/commands/ours.md", "Ours.\n");
    let run = sandbox.run("import");
    let line = "leave    .claude/commands/mine.md: git would ignore `.taskflow/agents/mine.md`";
    assert!(run.stdout.contains(line) && run.stderr.contains("warning[git-ignored]"), "{run}");
    assert!(!sandbox.path(".taskflow/agents/mine.md").exists());
    sandbox.ok("install");
    sandbox.commit();
    sandbox.clone_repository().ok("check --strict");
}

/// Whether a file under `.taskflow/` has the word `PRIVATE`.
fn has_private_text(sandbox: &Sandbox) -> bool {
    let files = files_below(&sandbox.path(".taskflow"));
    files.values().any(|bytes| String::from_utf8_lossy(bytes).contains("PRIVATE"))
}

#[test]
fn an_import_takes_no_text_from_a_file_that_git_ignores() {
    let sandbox = Sandbox::repository();
    let hooks =
        r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"sh tools/own.sh"}]}]}}"#;
    for (path, text) in [
        (
            ".gitignore",
            "/.claude/commands/\n/.claude/skills/s/notes.txt\n/tools/\n/opencode.json\n",
        ),
        (".git/info/exclude", "/.mcp.json\n/.codex/config.toml\n"),
        (".claude/commands/mine.md", "PRIVATE\n"),
        (".claude/commands/tracked.md", "Ours.\n"),
        (".claude/skills/s/SKILL.md", SKILL),
        (".claude/skills/s/notes.txt", "PRIVATE\n"),
        (".claude/settings.json", hooks),
        ("tools/own.sh", "echo PRIVATE\n"),
        (".mcp.json", r#"{"mcpServers":{"db":{"command":"PRIVATE"}}}"#),
        (".opencode/commands/go.md", "Go.\n"),
        (
            "opencode.json",
            r#"{"command":{"go":{"description":"PRIVATE"}},"permission":{"bash":{"PRIVATE *":"deny"}}}"#,
        ),
        (".codex/config.toml", "[agents.r]\ndescription = 'PRIVATE'\nconfig_file = 'r.toml'\n"),
        (".codex/r.toml", "developer_instructions = 'Look.'\n"),
    ] {
        sandbox.write(path, text);
    }
    sandbox.git_ok("add --force .claude/commands/tracked.md");
    let run = sandbox.run("import");
    assert!(run.stdout.contains("leave    .claude/commands/mine.md: git ignores it"), "{run}");
    assert!(run.stdout.contains("Done: 3 definitions imported"), "{run}");
    sandbox.ok("install");
    assert!(!has_private_text(&sandbox));
    assert_eq!(sandbox.read(".claude/skills/s/notes.txt"), "PRIVATE\n");

    sandbox.ok("import --include-ignored");
    assert!(sandbox.read(".taskflow/agents/mine.md").contains("PRIVATE"));
}

#[cfg(unix)]
#[test]
fn a_link_or_a_submodule_does_not_let_an_ignored_original_through() {
    let (sandbox, skill) = (Sandbox::repository(), Sandbox::repository());
    skill.write("SKILL.md", SKILL);
    skill.commit();
    sandbox.git_ok(&format!("clone {} .claude/skills/s", skill.quoted()));
    sandbox.git_ok("add .claude/skills/s");
    sandbox.write(".gitignore", "/notes/\n");
    sandbox.write("notes/mine.md", "PRIVATE\n");
    std::os::unix::fs::symlink("../notes", sandbox.path(".claude/commands")).unwrap();
    let run = sandbox.run("import");
    assert!(run.stdout.contains("leave    .claude/commands/mine.md: git ignores it"), "{run}");
    assert!(!has_private_text(&sandbox));
}

#[test]
fn an_import_that_git_will_not_show_takes_ignored_originals() {
    let sandbox = Sandbox::repository();
    sandbox.write(".gitignore", ".claude/\n.taskflow/\n");
    sandbox.write(".claude/commands/mine.md", "PRIVATE\n");
    sandbox.ok("import");
    assert!(has_private_text(&sandbox));
}

#[test]
fn a_project_that_is_ignored_whole_installs_everything() {
    let sandbox = author(".taskflow\n");
    assert_eq!(sandbox.run("install module:*").stderr, "");
    assert_eq!(sandbox.read(".claude/skills/s/SKILL.md"), SKILL);
}

#[test]
fn a_packs_copy_is_judged_as_a_clone_would_have_it() {
    let pack = Sandbox::repository();
    pack.write("modules/p/SKILL.md", &SKILL.replace("name: s", "name: p"));
    pack.write("modules/p/notes.txt", "x");
    pack.commit();
    let sandbox = author(".DS_Store\nnotes.txt\n");
    sandbox.ok(&format!("pack add {} --name acme", pack.quoted()));
    sandbox.ok("install");
    assert!(sandbox.run("check").stderr.contains("git add --force .taskflow/packs/acme"));

    sandbox.git_ok("add --force .taskflow/packs/acme");
    sandbox.write(".taskflow/packs/acme/modules/p/.DS_Store", "x");
    sandbox.ok("check --strict");
}

#[cfg(unix)]
#[test]
fn a_packs_files_do_not_depend_on_gits_settings() {
    let pack = Sandbox::repository();
    pack.write("shared/texts/style.md", "One.\nTwo.\n");
    pack.write("modules/own.md", "Own.\n");
    std::os::unix::fs::symlink("../shared/texts", pack.path("modules/linked")).unwrap();
    pack.commit();

    let home = Sandbox::empty();
    home.write(".config/git/attributes", "* text eol=crlf\n");
    home.write(".gitconfig", "[core]\nsymlinks = false\nautocrlf = true\n");
    let [plain, windows] = [None, Some(home.root())].map(|home| {
        let sandbox = Sandbox::with_config(r#""install": []"#);
        let mut add = sandbox.command(&format!("pack add {} --name acme", pack.quoted()));
        assert_eq!(Run::of(add.envs(home.map(|home| ("HOME", home))), "").code, 0);
        assert_eq!(sandbox.read(".taskflow/packs/acme/modules/linked/style.md"), "One.\nTwo.\n");
        sandbox.read(".taskflow/config.json")
    });
    assert_eq!(plain, windows);
}

#[cfg(unix)]
#[test]
fn a_killed_pack_add_leaves_no_clone_behind() {
    use std::os::unix::fs::PermissionsExt;

    // This `git` kills taskflow in the middle of the clone, and then writes on.
    let tools = Sandbox::empty();
    tools.write("git", "#!/bin/sh\nfor last; do :; done\nkill -9 $PPID\necho x > \"$last/x\"\n");
    fs_err::set_permissions(tools.path("git"), PermissionsExt::from_mode(0o755)).unwrap();
    let (sandbox, temporary) = (Sandbox::with_config(r#""install": []"#), Sandbox::empty());
    let mut add = sandbox.command("pack add somewhere");
    add.env("PATH", format!("{}:/usr/bin:/bin", tools.root().display()));
    assert_eq!(add.env("TMPDIR", temporary.root()).status().unwrap().code(), None);
    for _ in 0..1000 {
        if temporary.names().is_empty() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("{:?} stayed", temporary.names());
}

#[test]
fn nothing_is_written_to_a_project_above_the_repository() {
    let outer = Sandbox::with_config(r#""install": ["flow:default"]"#);
    outer.git_ok("init inner");
    for line in ["install", "uninstall --all", "new section a", "eject task-git", "pack update"] {
        let run = outer.run(&format!("-C inner {line}"));
        assert_eq!(run.code, 2, "{line}\n{run}");
        assert!(run.stderr.contains(&format!("-C {}", outer.quoted())), "{run}");
    }
    assert_eq!(outer.names(), [".taskflow", "inner"]);
    outer.ok("-C inner task list");
}

#[test]
fn check_sees_the_project_before_or_after_another_run() {
    let sandbox = Sandbox::with_config(r#""install": ["flow:default"]"#);
    sandbox.ok("install");
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for line in ["uninstall --all", "install flow:default"].repeat(8) {
                sandbox.ok(line);
            }
        });
        while !writer.is_finished() {
            sandbox.ok("check");
            assert_eq!(sandbox.json("install --dry-run")["changes"], serde_json::json!([]));
        }
    });
}

#[test]
fn a_long_wait_for_the_lock_is_announced() {
    let sandbox = Sandbox::with_config(r#""install": ["flow:default"]"#);
    sandbox.ok("install");
    for line in ["install", "check", "task new a"] {
        let lock = std::fs::File::open(sandbox.path(".taskflow/local/lock")).unwrap();
        lock.lock().unwrap();
        let mut command = sandbox.command(line);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.next().unwrap().unwrap().starts_with("Waiting for another taskflow"));
        lock.unlock().unwrap();
        assert!(child.wait().unwrap().success());
    }
}
