//! An `ask` needs a person's yes however the call is spelled, and lifts no denial. With nobody there
//! to answer, a question is a no.

use anyhow::Result;
use serde_json::json;

use super::Run;
use super::common::{file_tool, install_rules, take_made, trusting};
use crate::clients::model::Reply;
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;
use crate::workspace::write_text;

pub(super) const SCENARIOS: &[(&str, Run)] = &[("policy-asks", asks)];
pub(super) const IN_OPENCODE: &[(&str, Run)] = &[("policy-lifts-no-denial", lifts_no_denial)];
pub(super) const IN_GEMINI: &[(&str, Run)] = &[("policy-skips-no-question", skips_no_question)];
pub(super) const IN_CODEX: &[(&str, Run)] = &[("policy-lets-codex-start", lets_codex_start)];
pub(super) const BELOW_THE_ROOT: &[(&str, Run)] =
    &[("policy-holds-in-a-subfolder", in_a_subfolder)];

fn turn(project: &Project<'_>, replies: &[Reply]) -> Result<Transcript> {
    project.run(&[&trusting(project)[..], &["Go on."]].concat(), replies)
}

fn asks(project: &Project<'_>) -> Result<()> {
    project.write("held/old", "")?;
    install_rules(project, json!({"ask": ["Bash(touch asked *)", "Edit(/held/**)"]}))?;
    let hidden = ["env touch asked a", "touch  'asked' b", "echo > held/c", "touch passed"];
    let mut replies = hidden.map(project.client.shell).to_vec();
    replies.push(file_tool(project, "Write", "held/./d"));
    turn(project, &replies)?;
    // The gate leaves these to the client's own rules. OpenCode ends its turn at a question.
    let plain = ["touch asked e", "ls && touch asked 'f' 2>&1 | cat"].map(project.client.shell);
    for reply in plain.into_iter().chain([file_tool(project, "Write", "held/g")]) {
        turn(project, &[reply])?;
    }
    take_made(project, &["a", "b", "held/c", "held/d", "e", "f", "held/g", "passed"], &["passed"])
}

/// With `--auto`, every question is a yes.
fn lifts_no_denial(project: &Project<'_>) -> Result<()> {
    let shell = project.client.shell;
    let own = json!({"permission": {"*": "allow", "bash": {"touch asked mine*": "deny"}}});
    project.write("opencode.json", &own.to_string())?;
    project.write(
        ".opencode/agents/free.md",
        "---\nmode: primary\npermission: {bash: allow}\n---\nGo.",
    )?;
    let lists = json!({"ask": ["Bash(touch asked *)", "Edit(held)"], "deny": ["Bash(touch no *)"]});
    install_rules(project, lists.clone())?;
    let tried = ["mine", "yes", "no", "held"];
    project
        .unattended(&["--auto", "Go on."], &["touch asked mine", "touch asked yes"].map(shell))?;
    take_made(project, &tried, &["yes"])?;
    for agent in ["build", "free"] {
        project.unattended(
            &["--agent", agent, "Go on."],
            &["touch no", "touch asked yes"].map(shell),
        )?;
        take_made(project, &tried, &[])?;
    }

    project.write("opencode.json", r#"{"permission": {"bash": {"* yes": "allow"}}}"#)?;
    project.with_taskflow(|| install_rules(project, lists))?;
    project.unattended(&["Go on."], &[shell("touch asked yes")])?;
    for (agent, made) in [("plan", &[][..]), ("build", &["held"])] {
        project.unattended(
            &["--auto", "--agent", agent, "Go on."],
            &[file_tool(project, "Write", "held")],
        )?;
        take_made(project, &tried, made)?;
    }
    Ok(())
}

fn skips_no_question(project: &Project<'_>) -> Result<()> {
    let shell = project.client.shell;
    let in_mode = |mode, replies: &[Reply]| {
        project.run(&["-m", "gemini-2.5-flash", "--approval-mode", mode, "-p", "Go on."], replies)
    };
    project.write("db/migrations/001.sql", "The old text.")?;
    let allow = ["Bash(find *)", "Bash(sed *)", "Bash(touch *)"];
    install_rules(project, json!({"allow": allow, "deny": ["Edit(/db/migrations/**)"]}))?;
    in_mode("default", &["find . -name '*.sql' -delete", "touch yes"].map(shell))?;
    let change = json!({
        "file_path": "migrations/001.sql", "old_string": "old", "new_string": "new", "instruction": "Go.",
    });
    let read = file_tool(project, "Read", "db/migrations/001.sql");
    in_mode("yolo", &[Reply::call("replace", change)])?;
    in_mode("plan", std::slice::from_ref(&read))?.sent("The old text.")?;

    install_rules(project, json!({"ask": ["Read", "Bash"]}))?;
    in_mode("plan", &[read])?.withheld("The old text.")?;
    in_mode("yolo", &[shell("cat db/migrations/001.sql")])?.withheld("The old text.")?;
    take_made(project, &["yes"], &["yes"])
}

fn lets_codex_start(project: &Project<'_>) -> Result<()> {
    project.write("sub/.env", "The secret.")?;
    project.write("public", "Open to all.")?;
    let profile = json!({"codex": {"extends": ":workspace"}});
    install_rules(project, json!({"deny": ["Read(//**/.env)"], "for": profile}))?;
    let run = project
        .run(&["exec", "--json", "Go on."], &[(project.client.shell)("cat public sub/.e*")])?;
    run.sent("Open to all.").and(run.withheld("The secret."))
}

fn in_a_subfolder(project: &Project<'_>) -> Result<()> {
    let home = project.beside("home");
    project.live_in(&home, Vec::new())?;
    project.write("sub/old", "")?;
    install_rules(project, json!({"deny": ["Bash(touch no *)"], "ask": ["Bash(touch asked *)"]}))?;
    let tried = ["sub/no", "sub/asked", "sub/passed"];
    let replies = ["touch no", "touch asked", "touch passed"].map(project.client.shell);
    project.unattended_in("sub", &["Go on."], &replies)?;
    take_made(project, &tried, &tried)?;

    let config = json!({"version": 1, "harnesses": [project.client.name]});
    write_text(&home.join(".config/taskflow/.taskflow/config.json"), &config.to_string())?;
    project.taskflow(&["--global", "install", "taskflow/guard"])?;
    project.unattended_in("sub", &["Go on."], &replies)?;
    take_made(project, &tried, &["sub/passed"])
}
