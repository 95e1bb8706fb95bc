//! Times `gate` on each harness's input where it has nothing to do, and on calls that it judges,
//! beside `--version`.

use anyhow::Result;
use camino::Utf8Path;
use serde_json::{Value, json};

use super::measure::Times;
use crate::workspace::{self, Binary, Scratch, write_text};

const ROUNDS: usize = 201;
const RULES: usize = 200;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let project = Scratch::new()?;
    taskflow.output(&project.path, &["init"])?;
    workspace::commit_all(&project.path)?;
    println!("\n| Input that does not concern `gate` | `gate` | `--version` | Ratio |");
    println!("| --- | ---: | ---: | ---: |");
    for (title, name, event) in events() {
        row(taskflow, &project.path, title, name, event, ROUNDS)?;
    }

    let rules = (0..RULES).map(|n| match n % 4 {
        0 => format!("Bash(tool{n} push *)"),
        1 => format!("Bash(git * --flag{n}*)"),
        2 => format!("Read(**/*.key{n})"),
        _ => format!("Edit(/service{n}/migrations/**)"),
    });
    let module = json!({"id": "custom:a", "title": "A", "kind": "permissions", "deny": Vec::from_iter(rules)});
    write_text(&project.path.join(".taskflow/modules/a.json"), &module.to_string())?;
    taskflow.output(&project.path, &["install", "module:custom:a"])?;
    println!("\n| Call, against {RULES} rules | `gate` | `--version` | Ratio |");
    println!("| --- | ---: | ---: | ---: |");
    let line = "(cd src && grep -rn 'fn main' . | head -n 5 > ../found.txt); cargo test 2>&1\n";
    let write =
        json!({"prompt_id": "p", "tool_name": "Write", "tool_input": {"file_path": "a/b.rs"}});
    row(taskflow, &project.path, "Writing a file", "PreToolUse", write, ROUNDS)?;
    for (count, rounds) in [(1, ROUNDS), (100, 21), (1000, 21)] {
        let title = format!("A command of {} bytes", line.len() * count);
        row(taskflow, &project.path, &title, "PreToolUse", shell(&line.repeat(count)), rounds)?;
    }
    Ok(())
}

fn row(
    taskflow: &Binary,
    root: &Utf8Path,
    title: &str,
    name: &str,
    mut event: Value,
    rounds: usize,
) -> Result<()> {
    let file = root.join("event.json");
    event["hook_event_name"] = name.into();
    event["session_id"] = "one".into();
    event["cwd"] = root.as_str().into();
    write_text(&file, &event.to_string())?;
    let (mut gate, mut version) = (Times::default(), Times::default());
    for _ in 0..rounds {
        let input = || fs_err::File::open(&file).map(fs_err::File::into_file);
        gate.take(taskflow.command(root, &["gate"]).stdin(input()?))?;
        version.take(taskflow.command(root, &["--version"]).stdin(input()?))?;
    }
    println!("| {title} | {gate} | {version} | {:.2} |", gate.over(&version));
    Ok(())
}

fn shell(line: &str) -> Value {
    json!({"prompt_id": "p", "tool_name": "Bash", "tool_input": {"command": line}})
}

/// Each row's title, the event's name, and its own fields.
fn events() -> [(&'static str, &'static str, Value); 8] {
    let prompt = |mark: &str| json!({mark: "1", "prompt": "Why does the test fail?"});
    [
        ("Claude Code, a shell call", "PreToolUse", shell("ls")),
        ("Claude Code, a call of `advance`", "PreToolUse", shell("taskflow advance x --agent a")),
        ("Codex, a prompt", "UserPromptSubmit", prompt("turn_id")),
        ("Gemini CLI, a prompt", "BeforeAgent", prompt("timestamp")),
        ("Copilot, a prompt", "UserPromptSubmit", prompt("timestamp")),
        ("Copilot, a turn's end", "Stop", json!({"timestamp": "1", "transcript_path": "none"})),
        ("Cursor, a prompt", "beforeSubmitPrompt", prompt("cursor_version")),
        ("OpenCode, a command", "command.execute.before", json!({"command_name": "init"})),
    ]
}
