//! Real kills, and inputs that are over a limit, under a memory cap.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox};

const AGENTS: usize = 150;
const KILLS: usize = 5;
const SKILL: (&str, &str) =
    (".taskflow/modules/s/SKILL.md", "---\nname: s\ndescription: S\n---\nS\n");

fn tree(root: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let (mut tree, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        for path in fs_err::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            tree.insert(path.strip_prefix(root).unwrap().to_owned(), fs_err::read(&path).ok());
            pending.extend(path.is_dir().then_some(path));
        }
    }
    tree
}

fn project() -> Sandbox {
    Sandbox::with_config(r#""harnesses": ["claude"], "install": ["module:*", "agent:*"]"#)
}

fn many_agents() -> Sandbox {
    let sandbox = project();
    for number in 0..AGENTS {
        sandbox.write(&format!(".taskflow/agents/a{number:03}.md"), "Text.\n");
    }
    sandbox
}

/// Kills `line` once `is_time`, and says whether that caught it between its first and last write.
fn kill(sandbox: &Sandbox, line: &str, is_time: impl Fn() -> bool) -> bool {
    let mut child = sandbox.command(line).stdout(Stdio::null()).spawn().unwrap();
    while !is_time() && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    child.wait().unwrap().signal() == Some(9)
        && sandbox.path(".taskflow/local/journal.json").exists()
}

#[test]
fn after_kill_9_the_next_run_ends_as_an_uninterrupted_one() {
    let calm = many_agents();
    let steps = [("install", true), ("uninstall --all", false)].map(|(line, appears)| {
        calm.ok(line);
        (line, appears, tree(calm.root()))
    });

    // On a busy machine a run can finish before the signal, so only kills that land are counted.
    let mut landed = [0; 2];
    for round in (0..100).step_by(7).cycle().take(100) {
        let sandbox = many_agents();
        let watched = sandbox.path(&format!(".claude/commands/a{round:03}.md"));
        for ((line, appears, expected), landed) in steps.iter().zip(&mut landed) {
            *landed += usize::from(kill(&sandbox, line, || watched.exists() == *appears));
            sandbox.ok(line);
            assert!(tree(sandbox.root()) == *expected, "{line}, killed at {watched:?}");
        }
        if landed.iter().all(|landed| *landed >= KILLS) {
            return println!("{landed:?} kills landed");
        }
    }
    panic!("only {landed:?} kills landed");
}

/// Installs with 2 GiB of address space.
fn capped_install(sandbox: &Sandbox) -> Run {
    // macOS refuses the cap, and runs without it.
    let script = r#"ulimit -v 2097152 2>/dev/null; exec "$0" install"#;
    let mut shell = Command::new("sh");
    Run::of(
        shell.args(["-c", script, env!("CARGO_BIN_EXE_taskflow")]).current_dir(sandbox.root()),
        "",
    )
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, path: &str, limit: &str) {
    let (names, run) = (sandbox.names(), capped_install(sandbox));
    assert!(run.code == 2 && run.stderr.contains(path) && run.stderr.contains(limit), "{run}");
    assert_eq!(sandbox.names(), names);
}

fn sparse_file(sandbox: &Sandbox, path: &str, length: u64) {
    fs_err::File::create(sandbox.path(path)).unwrap().set_len(length).unwrap();
}

#[test]
fn a_file_over_its_limit_is_refused_unread() {
    for (path, mebibytes) in
        [(".taskflow/modules/big.md", 4), ("notes.md", 4), (".taskflow/modules/s/data.bin", 64)]
    {
        for length in [(mebibytes << 20) + 1, 8 << 30] {
            let sandbox = project();
            sandbox.write(SKILL.0, SKILL.1);
            sandbox.write(".taskflow/modules/n.md", "---\nkind: include\nref: notes.md\n---\n");
            sparse_file(&sandbox, path, length);
            assert_refused(&sandbox, path, &format!("limit of {mebibytes} MiB"));
        }
    }
}

#[test]
fn a_definition_at_its_limit_installs() {
    let sandbox = project();
    sandbox.write(".taskflow/agents/big.md", &"Fifteen letters\n".repeat(1 << 18));
    assert_eq!(capped_install(&sandbox).code, 0);
    assert!(sandbox.read(".claude/commands/big.md").len() > 4 << 20);
}

#[test]
fn yaml_aliases_cannot_fill_the_memory() {
    let level = |n: usize| format!("x-{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let levels: String = (1..12).map(level).collect();
    let (sandbox, path) = (project(), ".taskflow/modules/aliases.md");
    sandbox.write(path, &format!("---\nx-0: &a0 word\n{levels}---\nText.\n"));
    assert_refused(&sandbox, path, "aliases");
}

#[test]
fn deep_nesting_is_refused_wherever_it_is() {
    for depth in [65, 100_000] {
        let json = format!(r#"{{"x-a": {}{}}}"#, "[".repeat(depth), "]".repeat(depth));
        for (path, text) in [
            (".taskflow/modules/deep.json", json.clone()),
            (".taskflow/modules/deep.md", format!("---\n{json}\n---\nText.\n")),
            (".taskflow/managed.json", json.clone()),
            (".claude/settings.json", json.clone()),
        ] {
            let sandbox = project();
            sandbox
                .write(".taskflow/modules/h.md", "---\nkind: hook\nevent: Stop\ncommand: a\n---\n");
            sandbox.write(path, &text);
            // Past 255 brackets the YAML scanner stops first, at a limit of its own.
            let is_scanners = depth > 255 && path.ends_with(".md");
            assert_refused(&sandbox, path, if is_scanners { "limit" } else { "64" });
        }
    }
}

#[test]
fn deep_toml_is_refused() {
    for text in [format!("a = {}", "[".repeat(100_000)), format!("{}a = 1", "a.".repeat(100_000))] {
        let sandbox = Sandbox::with_config(r#""harnesses": ["codex"], "install": ["module:*"]"#);
        sandbox
            .write(".taskflow/modules/s.md", "---\nkind: mcp-server\nconfig: {command: a}\n---\n");
        sandbox.write(".codex/config.toml", &text);
        assert_refused(&sandbox, ".codex/config.toml", "recurs");
    }
}

#[test]
fn too_many_source_files_are_refused() {
    // Links to one folder reach the limit without making that many files.
    let sandbox = project();
    sandbox.write(SKILL.0, SKILL.1);
    for number in 0..450 {
        sandbox.write(&format!("many/{number}.md"), "");
        let link = sandbox.path(&format!(".taskflow/modules/{number}"));
        std::os::unix::fs::symlink("../../many", link).unwrap();
    }
    assert_refused(&sandbox, ".taskflow/modules", "200000 source files");
}

#[test]
fn a_pipe_is_refused_and_not_waited_for() {
    let sandbox = project();
    sandbox.write(SKILL.0, SKILL.1);
    let path = ".taskflow/modules/pipe.md";
    assert!(Command::new("mkfifo").arg(sandbox.path(path)).status().unwrap().success());
    assert_refused(&sandbox, path, "not a regular file");
}
