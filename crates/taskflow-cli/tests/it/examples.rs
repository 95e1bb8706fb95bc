//! The examples in `--help`, run in a shell as they are printed.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox};

/// The project `shop` with all that the examples name, beside two packs and a remote.
fn world() -> Sandbox {
    let world = Sandbox::empty();
    for pack in ["team-rules", "security"] {
        world.write(&format!("{pack}/modules/{pack}.md"), "Mind the rules.\n");
        for line in ["init -b main", "add .", "commit -m Start"] {
            world.git_ok(&format!("-C {pack} {line}"));
        }
    }
    for (path, text) in [
        (".taskflow/config.json", r#"{"version": 1, "checks": {"test": "true"}}"#),
        (".taskflow/modules/house-style.md", "Keep it short.\n"),
        ("spec.md", "Accept the old passwords too.\n"),
        ("plan.json", r#"[{"title": "Add filters", "parent": "add-search"}]"#),
        ("cache.txt", "forever\n"),
        ("hook-event.json", r#"{"hook_event_name": "PreToolUse", "tool_name": "Read"}"#),
    ] {
        world.write(&format!("shop/{path}"), text);
    }
    for line in ["init --bare remote", "init -b main shop", "-C shop remote add origin ../remote"] {
        world.git_ok(line);
    }
    for line in [
        "init",
        "pack add ../security",
        "task new 'Fix login'",
        "task new 'Add search'",
        "advance add-search --agent taskmaster",
        "task new 'Add export'",
        "task start add-export",
        "task new 'Add themes'",
        "task new 'Old idea'",
        "task cancel old-idea",
        "task doc add-search spec --set spec.md",
        "git add .",
        "git commit -m Start",
        "git push origin main",
        "task new 'Add cache'",
        "task start add-cache --worktree",
        "task ask add-cache 'How long?'",
        "task comment add-cache cache.txt:1 Why?",
    ] {
        if let Some(line) = line.strip_prefix("git ") {
            world.git_ok(&format!("-C shop {line}"));
            continue;
        }
        let run = Run::of(world.command(line).current_dir(world.path("shop")), "");
        assert_eq!(run.code, 0, "{line}\n{run}");
    }
    fs_err::create_dir(world.path("bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_taskflow"), world.path("bin/taskflow")).unwrap();
    symlink(which::which("git").unwrap(), world.path("bin/git")).unwrap();
    world
}

fn run_in(world: &Sandbox, example: &str) {
    let mut shell = Command::new("bash");
    // `doctor` would start each real harness that is on the PATH.
    let rest =
        if example.contains("doctor") { String::new() } else { std::env::var("PATH").unwrap() };
    let script = format!("export PATH=\"$PWD/../bin:$REST\"; exec {example}");
    shell.args(["-c", &script]).current_dir(world.path("shop")).env_clear().env("REST", rest);
    if example.starts_with("taskflow task watch") {
        let mut watcher = shell.stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(watcher.stderr.take().unwrap()).lines().next();
        watcher.kill().and_then(|()| watcher.wait()).unwrap();
        assert!(said.unwrap().unwrap().starts_with("Watching"));
    } else if !example.starts_with("taskflow ui") {
        let run = Run::of(&mut shell, "");
        assert_eq!(run.code, 0, "{example}\n{run}");
    } else if cfg!(feature = "ui") {
        let mut server = shell.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next();
        server.kill().and_then(|()| server.wait()).unwrap();
        assert!(url.unwrap().unwrap().starts_with("http://127.0.0.1:"));
    }
}

/// Each command's words, such as `task new`, with its help.
fn helps(folder: &Sandbox, words: &str) -> Vec<(String, String)> {
    let help = folder.ok(&format!("{words} --help"));
    let lists = help.split("\n\n").filter(|part| !part.starts_with("Examples:"));
    let names =
        lists.flat_map(str::lines).filter_map(|line| line.strip_prefix("  ")?.split_once("  "));
    let is_command =
        |name: &str| name != "help" && name.starts_with(|c: char| c.is_ascii_lowercase());
    let inner = names.filter(|(name, _)| is_command(name));
    let mut all: Vec<_> =
        inner.flat_map(|(name, _)| helps(folder, &format!("{words} {name}"))).collect();
    all.push((words.trim().to_owned(), help));
    all
}

#[test]
fn every_command_has_an_example_that_works() {
    let original = world();
    let helps = helps(&original, "");
    assert!(helps.iter().any(|(words, _)| words == "pack outdated"));
    for (words, help) in &helps {
        let (_, rest) =
            help.split_once("Examples:\n").unwrap_or_else(|| panic!("{words} has none"));
        let examples: Vec<_> = rest.lines().map_while(|line| line.strip_prefix("  ")).collect();
        assert!(examples[0].contains(&format!("taskflow {words}")), "{words}");
        // The examples of `task` are those of its subcommands.
        if helps.iter().any(|(inner, _)| inner.starts_with(&format!("{words} "))) {
            continue;
        }
        let copy = Sandbox::empty();
        let copied = Command::new("cp").arg("-R").arg(original.path(".")).arg(copy.root()).status();
        assert!(copied.unwrap().success());
        examples.iter().for_each(|example| run_in(&copy, example));
    }
}
