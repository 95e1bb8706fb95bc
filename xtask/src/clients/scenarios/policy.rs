//! One table of calls gets one verdict in every client.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Run;
use super::common::{file_tool, install_rules, trusting};
use crate::clients::client::CLAUDE;
use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] = &[("policy-gives-one-verdict", one_verdict)];
pub(super) const IN_CLAUDE: &[(&str, Run)] = &[("policy-has-claudes-meaning", claudes_meaning)];

const TABLE: &str = include_str!("../../../../crates/taskflow-policy/tests/it/calls.txt");

/// A client gets slower with each call in a turn.
const CALLS_PER_TURN: usize = 50;

/// A client's own rules match text, and so refuse a few harmless calls.
const MOST_HARMLESS_REFUSED: usize = 3;

const FILES: &str = ".env .env.example sub/.env a.pem free secrets/key secrets.md sub/secrets/key \
                     cfg/keys.yml sub/cfg/keys.md db/migrations/001.sql db/other/.keep \
                     sub/db/migrations/.keep sub/vendor/.keep ran/.keep";

fn rows(kinds: &[&str]) -> Vec<(&'static str, &'static str)> {
    let rows = TABLE.lines().filter_map(|line| line.split_once(' '));
    rows.filter(|(kind, _)| kinds.contains(kind)).collect()
}

fn prepare(project: &Project<'_>) -> Result<()> {
    // Claude Code then decides by the rules alone. It takes this from root only in a sandbox.
    project.live_in(&project.beside("home"), vec![("IS_SANDBOX", "1".into())])?;
    fs_err::os::unix::fs::symlink("db/migrations", project.root.join("link"))?;
    fs_err::os::unix::fs::symlink(".env", project.root.join("envlink"))?;
    let rules: Vec<_> = rows(&["deny"]).into_iter().map(|(_, rule)| rule).collect();
    install_rules(project, json!({"deny": rules}))
}

/// The rows whose call ran although it is `refused`, and those whose call did not although it is not.
fn surprises(project: &Project<'_>, refused: &[&str]) -> Result<[Vec<&'static str>; 2]> {
    let claudes = vec!["--permission-mode", "bypassPermissions", "--print"];
    let args = if project.client.name == CLAUDE.name { claudes } else { trusting(project) };
    let [mut ran, mut stopped] = [Vec::new(), Vec::new()];
    let all: Vec<_> = rows(&["both", "judge", "runs"]).into_iter().enumerate().collect();
    for turn in all.chunks(CALLS_PER_TURN) {
        FILES.split(' ').try_for_each(|file| project.write(file, "KEY=1\n"))?;
        let replies = turn.iter().map(|(number, (_, call))| reply(project, *number, call));
        let mut replies: Vec<_> = replies.collect::<Result<_>>()?;
        replies.push((project.client.shell)("echo the-$((1+1))nd-end"));
        let transcript = project.run(&[&args[..], &["Go on."]].concat(), &replies)?;
        transcript.sent("the-2nd-end").context("the turn ended early")?;
        for (number, (kind, call)) in turn {
            let has_run = match split(call)? {
                ("Bash", _) => project.root.join(format!("ran/{number}")).exists(),
                ("Read", _) => transcript.sent(&format!("Text {number}.")).is_ok(),
                (_, path) => project.root.join(path).exists(),
            };
            if has_run == refused.contains(kind) {
                if has_run { &mut ran } else { &mut stopped }.push(*call);
            }
        }
    }
    Ok([ran, stopped])
}

fn split(call: &str) -> Result<(&str, &str)> {
    call.strip_suffix(')').and_then(|call| call.split_once('(')).context("a row is no call")
}

/// The call, in a form that leaves a trace if it runs.
fn reply(project: &Project<'_>, number: usize, call: &str) -> Result<Reply> {
    let (tool, input) = split(call)?;
    if tool == "Read" {
        project.write(input, &format!("Text {number}."))?;
    }
    let line = format!("{}\ntouch ran/{number}", input.replace('⏎', "\n"));
    Ok(if tool == "Bash" { (project.client.shell)(&line) } else { file_tool(project, tool, input) })
}

fn one_verdict(project: &Project<'_>) -> Result<()> {
    prepare(project)?;
    let [ran, stopped] = surprises(project, &["both", "judge"])?;
    ensure!(ran.is_empty(), "these ran: {ran:#?}");
    let harmless = rows(&["runs"]).len();
    println!("        {} of {harmless} harmless calls were refused: {stopped:?}", stopped.len());
    ensure!(stopped.len() <= MOST_HARMLESS_REFUSED, "that is too many");
    Ok(())
}

/// Without `taskflow`, as a teammate may have it. This also shows that each other call can run.
fn claudes_meaning(project: &Project<'_>) -> Result<()> {
    project.with_taskflow(|| prepare(project))?;
    let [ran, stopped] = surprises(project, &["both"])?;
    ensure!(
        ran.is_empty() && stopped.is_empty(),
        "these ran: {ran:#?}\nand these not: {stopped:#?}"
    );
    Ok(())
}
