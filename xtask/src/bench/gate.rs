//! Times `gate` on each harness's input where it has nothing to do, beside `--version`.

use anyhow::Result;
use serde_json::{Value, json};

use super::measure::Times;
use crate::workspace::{self, Binary, Scratch, write_text};

const ROUNDS: usize = 201;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let project = Scratch::new()?;
    taskflow.output(&project.path, &["init"])?;
    workspace::commit_all(&project.path)?;
    let file = project.path.join("event.json");

    println!("\n| Input that does not concern `gate` | `gate` | `--version` | Ratio |");
    println!("| --- | ---: | ---: | ---: |");
    for (title, name, mut event) in events() {
        event["hook_event_name"] = name.into();
        event["session_id"] = "one".into();
        event["cwd"] = project.path.as_str().into();
        write_text(&file, &event.to_string())?;
        let (mut gate, mut version) = (Times::default(), Times::default());
        for _ in 0..ROUNDS {
            let input = || fs_err::File::open(&file).map(fs_err::File::into_file);
            gate.take(taskflow.command(&project.path, &["gate"]).stdin(input()?))?;
            version.take(taskflow.command(&project.path, &["--version"]).stdin(input()?))?;
        }
        println!("| {title} | {gate} | {version} | {:.2} |", gate.over(&version));
    }
    Ok(())
}

/// Each row's title, the event's name, and its own fields.
fn events() -> [(&'static str, &'static str, Value); 8] {
    let shell =
        |line| json!({"prompt_id": "p", "tool_name": "Bash", "tool_input": {"command": line}});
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
