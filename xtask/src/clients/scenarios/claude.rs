//! The default flow in Claude Code, installed and as a plugin.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Run;
use crate::clients::client::CLAUDE;
use crate::clients::model::Reply;
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;

pub(super) const SCENARIOS: &[(&str, Run)] =
    &[("default-flow", default_flow), ("hook-script", hook_script), ("plugin", plugin)];

const COMMANDS: [&str; 9] = [
    "task-analyze",
    "taskmaster",
    "taskmaster-change",
    "task-implement",
    "task-git",
    "task-review",
    "task-review-fix",
    "task-human-review",
    "task-request-changes",
];
const SUBAGENTS: [&str; 2] = ["review-correctness", "review-security"];
/// Some words of each module of the baseline.
const BASELINE: [&str; 3] =
    ["Keep secrets out of all that you write", "Silence is not a yes", "# Your task"];

fn default_flow(project: &Project<'_>) -> Result<()> {
    project.install(json!({"install": ["flow:default", "module:testing/skill"]}))?;
    let run = typed(project, "/task-implement x", &[], &[])?;
    lists(&run, "slash_commands", "", &COMMANDS)?;
    lists(&run, "agents", "", &SUBAGENTS)?;
    lists(&run, "skills", "", &["write-tests"])?;
    run.sent(&own_words(project, "task-implement")?)?;
    BASELINE.into_iter().try_for_each(|words| run.sent(words))
}

/// The shipped reminder is a script, and the project's path has a space.
fn hook_script(project: &Project<'_>) -> Result<()> {
    const REMINDER: &str = "No changed file is named like a test.";
    project.install(json!({"install": ["module:testing/reminder"]}))?;
    project.write(".gitignore", ".claude/\n")?;
    let run = |command| typed(project, "Go on.", &["--allowedTools", "Bash"], &[shell(command)]);
    run("git status")?.withheld(REMINDER)?;
    run("git commit --dry-run")?.sent(REMINDER)
}

fn plugin(project: &Project<'_>) -> Result<()> {
    project.install(json!({"install": ["flow:default"]}))?;
    let prompt = own_words(project, "task-implement")?;
    let folder = project.beside("team");
    project.taskflow(&["export", "plugin", folder.as_str()])?;
    project.taskflow(&["uninstall", "--all"])?;

    // Given the folder, the validator reads the marketplace file alone.
    for subject in [folder.clone(), folder.join(".claude-plugin/plugin.json")] {
        let report =
            project.run(&["plugin", "validate", "--strict", subject.as_str()], &[])?.stdout;
        ensure!(report.contains("Validation passed"), "the validator says: {report}");
    }
    let run = typed(project, "/team:task-implement x", &["--plugin-dir", folder.as_str()], &[])?;
    lists(&run, "slash_commands", "team:", &COMMANDS)?;
    lists(&run, "agents", "team:", &SUBAGENTS)?;
    run.sent(&prompt)?;
    run.sent("`/team:task-git TASK`")?;
    BASELINE.into_iter().try_for_each(|words| run.sent(words))
}

/// A person types `prompt` and walks away, so whatever Claude Code asks is refused.
pub(super) fn typed(
    project: &Project<'_>,
    prompt: &str,
    options: &[&str],
    replies: &[Reply],
) -> Result<Transcript> {
    let args = ["--output-format", "stream-json", "--verbose", "--permission-mode", "manual"];
    project.run(&[&["--print", prompt], &args[..], options].concat(), replies)
}

pub(super) fn shell(command: &str) -> Reply {
    (CLAUDE.shell)(command)
}

/// The start of an installed command's own text: its first heading, and the paragraph below.
pub(super) fn own_words(project: &Project<'_>, agent: &str) -> Result<String> {
    let prompt = project.read(&format!(".claude/commands/{agent}.md"))?;
    let blocks = prompt.split("\n\n").skip_while(|block| !block.starts_with("# "));
    let opening: Vec<_> = blocks.take(2).collect();
    ensure!(opening.len() == 2, "the prompt of `{agent}` has no heading");
    Ok(opening.join("\n\n"))
}

fn lists(run: &Transcript, key: &str, prefix: &str, names: &[&str]) -> Result<()> {
    let listed = &run.event("subtype", "init")?[key];
    for name in names {
        let name = Value::from(format!("{prefix}{name}"));
        let is_listed = listed.as_array().is_some_and(|listed| listed.contains(&name));
        ensure!(is_listed, "{name} is not among the {key}: {listed}");
    }
    Ok(())
}
