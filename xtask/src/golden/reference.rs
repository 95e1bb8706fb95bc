//! The command reference: each command's own help, and the JSON that it really prints.

use std::collections::HashMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use taskflow_project::schema::{CONFIG_PATH, Source, Value};

use crate::help::{self, Help};
use crate::workspace::{self, Binary, Scratch, write_text};

const INTRODUCTION: &str = include_str!("reference.md");

/// Longer values are spread over lines.
const LINE_WIDTH: usize = 96;
const MAX_TEXT_CHARS: usize = 44;

/// These run in order in one project. The first that starts with a command is its example, and
/// the task `add-a-cache` is there for `task diff` and `land`.
const EXAMPLES: [&str; 42] = [
    "init",
    "new mcp-server tracker",
    "install tracker",
    "inputs",
    "check",
    "compose task-git",
    "list flows",
    "show minimal-diff",
    "explain task-git",
    "graph",
    "view --out page.html",
    "eject minimal-diff",
    "edit minimal-diff --patch ../patch.json",
    "remove minimal-diff",
    "task new 'Fix the login'",
    "advance fix-the-login --agent taskmaster",
    "approve fix-the-login",
    "reject fix-the-login --note Shorter",
    "task doc fix-the-login spec --set ../spec.md",
    "task next",
    "task start fix-the-login --as Ada",
    "verify fix-the-login test",
    "task sync ../remote",
    "task stats",
    "task set fix-the-login merged",
    "task show fix-the-login",
    "task list",
    "task new 'Add a cache' --flow quick",
    "task start add-a-cache --branch",
    "task set add-a-cache committed",
    "task diff add-a-cache",
    "land add-a-cache",
    "import",
    "rename greet hello",
    "factor",
    "pack add ../rules",
    "pack list",
    "pack outdated",
    "pack update",
    "pack remove rules",
    "export plugin ../plugin",
    "uninstall tracker",
];

/// The objects that the introduction describes, by a key that only they have.
const NAMED: [(&str, &str); 2] = [("severity", "DIAGNOSTIC"), ("action", "CHANGE")];

/// Keys whose text differs from run to run. So does any number of seconds.
const VARYING: [&str; 6] = ["time", "since", "commit", "previousCommit", "change", "landed"];

pub(super) fn generate() -> Result<String> {
    let (taskflow, scratch) = (Binary::debug()?, Scratch::new()?);
    let project = prepare(&scratch.path)?;
    let mut examples = HashMap::new();
    for line in EXAMPLES {
        let git = |script: &str| {
            let script =
                script.replace("git ", "git -c user.name=Ada -c user.email=ada@example.com ");
            workspace::output(workspace::without_git_config(
                Command::new("sh").args(["-ec", &script]).current_dir(&project),
            ))
        };
        match line {
            "task start add-a-cache --branch" => git("git add -A; git commit -m Start")?,
            "task set add-a-cache committed" => {
                git("echo 1 > cache; git add cache; git commit -m Cache")?
            }
            _ => String::new(),
        };
        let words = shlex::split(line).context("an example has unbalanced quotes")?;
        let mut command = taskflow.command(&project, &["--json"]);
        let json = workspace::output(workspace::without_git_config(&mut command).args(words))?;
        let json = json.replace(scratch.path.as_str(), "..");
        examples.insert(line, abridged(&Source::new(line, json).json()?, 0));
    }

    let mut page = INTRODUCTION.to_owned();
    for Help { name, text } in help::of(&taskflow)? {
        let heading = if name.is_empty() { "taskflow" } else { &name };
        page += &format!("\n## {heading}\n\n```text\n{text}\n```\n");
        let is_example = |line: &&str| format!("{line} ").starts_with(&format!("{name} "));
        if let Some((line, json)) =
            EXAMPLES.into_iter().find(is_example).and_then(|line| examples.remove_entry(line))
        {
            page += &format!("\n`taskflow --json {line}`:\n\n```text\n{json}\n```\n");
        }
    }
    examples.retain(|line, _| !line.contains("add-a-cache") && !line.contains("Add a cache"));
    ensure!(examples.is_empty(), "no command has the examples {:?}", examples.keys());
    Ok(page)
}

/// A project with something to import, beside a repository that is a pack.
fn prepare(folder: &Utf8Path) -> Result<camino::Utf8PathBuf> {
    let (project, pack) = (folder.join("project"), folder.join("rules"));
    for (name, word) in [("greet", "hello"), ("leave", "goodbye")] {
        let text = format!("Say {word}.\n\nAnswer in the language that the user writes in.\n");
        write_text(&project.join(format!(".claude/commands/{name}.md")), &text)?;
    }
    let patch = r#"[{"op": "replace", "path": "/title", "value": "Small diffs"}]"#;
    write_text(&folder.join("patch.json"), patch)?;
    write_text(&project.join(".claude/agents/README.md"), "Our agents.\n")?;
    let hook = r#"{"id": "custom:lint", "title": "Lint", "kind": "hook", "event": "Stop", "command": "make lint"}"#;
    write_text(&pack.join("modules/lint.json"), hook)?;
    write_text(&pack.join("pack.json"), r#"{"version": "1.0.0", "install": ["lint"]}"#)?;
    workspace::commit_all(&pack)?;
    workspace::output(
        Command::new("git").args(["init", "--quiet", "-b", "main"]).current_dir(&project),
    )?;
    workspace::output(
        Command::new("git").args(["init", "--quiet", "--bare", "remote"]).current_dir(folder),
    )?;
    write_text(&folder.join("spec.md"), "Accept the old passwords too.\n")?;
    write_text(&project.join(CONFIG_PATH), r#"{"version": 1, "checks": {"test": "echo ok"}}"#)?;
    Ok(project)
}

/// `value` with only the first item of each list, and the start of each text.
fn abridged(value: &Value, depth: usize) -> String {
    let (brackets, items): (_, Vec<_>) = match value {
        Value::String(text) => {
            let start: String = text.chars().take(MAX_TEXT_CHARS).collect();
            return Value::from(if start == *text { start } else { start + "…" }).to_string();
        }
        Value::Array(items) => {
            let first = items.first().map(|first| abridged(first, depth));
            let more = if items.len() > 1 { ", …" } else { "" };
            return format!("[{}{more}]", first.unwrap_or_default());
        }
        Value::Object(members) => {
            if let Some((_, name)) = NAMED.iter().find(|(key, _)| members.contains_key(*key)) {
                return (*name).to_owned();
            }
            let members = members.iter().map(|(key, value)| match value {
                Value::String(_) if VARYING.contains(&key.as_str()) => format!("\"{key}\": \"…\""),
                _ if key.as_str().ends_with("Seconds") => format!("\"{key}\": …"),
                _ => format!("\"{key}\": {}", abridged(value, depth + 1)),
            });
            (["{", "}"], members.collect())
        }
        other => return other.to_string(),
    };
    let [open, close] = brackets;
    let (line, indent) = (items.join(", "), "  ".repeat(depth));
    if line.len() + indent.len() < LINE_WIDTH && !line.contains('\n') {
        format!("{open}{line}{close}")
    } else {
        format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
    }
}
