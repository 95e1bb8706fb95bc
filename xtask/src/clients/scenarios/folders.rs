//! Rules for one folder of a monorepo, and rules whose globs a shared file undoes.

use anyhow::Result;
use serde_json::json;

use super::warnings::warns;
use super::{Run, SIX_HARNESSES};
use crate::clients::client::CLAUDE;
use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(super) const AMONG_SIX: &[(&str, Run)] =
    &[("folder-rule-among-six", |project| stays_in(API, project, SIX_HARNESSES))];
pub(super) const ALONE: &[(&str, Run)] =
    &[("folder-rule", |project| stays_in(API, project, &[project.client.name]))];
pub(super) const FROM_THE_ROOT: &[(&str, Run)] = &[("folder-rule-from-the-root", from_the_root)];
pub(super) const IN_CLAUDE: &[(&str, Run)] = &[
    ("folder-rule-by-file", follows_the_file),
    ("folder-rule-odd-name", |project| stays_in("app/[id] (old)", project, &["claude"])),
    ("baseline-in-a-subfolder", baseline_in_a_subfolder),
    ("warned-globs-through-claude-md", through_claude_md),
];
pub(super) const IN_COPILOT: &[(&str, Run)] =
    &[("folder-rule", by_pattern), ("warned-globs-through-gemini-md", through_gemini_md)];

const API: &str = "services/api";
const RULE: &str = "Version every endpoint.";

fn install(project: &Project<'_>, harnesses: &[&str], scope: &str) -> Result<()> {
    let rule = format!("---\ncommand: {{as: rule, {scope}}}\n---\n{RULE}");
    project.write(".taskflow/agents/api.md", &rule)?;
    project.install(json!({"harnesses": harnesses, "install": ["agent:*"]}))
}

fn read(project: &Project<'_>, path: &str) -> Reply {
    let path = project.root.join(path);
    match project.client.name {
        "copilot" => Reply::call("view", json!({"path": path})),
        "gemini" => Reply::call("read_file", json!({"file_path": path})),
        "opencode" => Reply::call("read", json!({"filePath": path})),
        _ => Reply::call("Read", json!({"file_path": path})),
    }
}

fn stays_in(folder: &str, project: &Project<'_>, harnesses: &[&str]) -> Result<()> {
    let file = |folder: &str| format!("{folder}/main.rs");
    for folder in [".", folder, "services/web"] {
        project.write(&file(folder), "fn main() {}\n")?;
    }
    install(project, harnesses, &format!("folder: '{folder}'"))?;
    let work_in = |folder| {
        // Claude Code loads a rule with `paths` once it reads a file that matches.
        let step = (project.client.name == CLAUDE.name).then(|| read(project, &file(folder)));
        project.unattended_in(folder, &["Go on."], step.as_slice())
    };
    work_in(folder)?.sent(RULE)?;
    work_in(".")?.withheld(RULE)?;
    work_in("services/web")?.withheld(RULE)
}

/// There Claude Code finds no file that an `@` line names.
fn baseline_in_a_subfolder(project: &Project<'_>) -> Result<()> {
    project.write(&format!("{API}/main.rs"), "fn main() {}\n")?;
    project.install(json!({"install": ["flow:default"]}))?;
    project.unattended_in(API, &["/task-analyze Add a login."], &[])?.sent("Silence is not a yes")
}

fn from_the_root(project: &Project<'_>) -> Result<()> {
    let file = format!("{API}/main.rs");
    project.write(&file, "fn main() {}\n")?;
    install(project, SIX_HARNESSES, &format!("folder: {API}"))?;
    project.unattended(&["Go on."], &[read(project, &file)])?.sent(RULE)
}

/// The model is told which file to read for which paths.
fn by_pattern(project: &Project<'_>) -> Result<()> {
    project.write(&format!("{API}/main.rs"), "fn main() {}\n")?;
    install(project, &["copilot"], &format!("folder: {API}"))?;
    let run = project.unattended(&["Go on."], &[])?;
    run.sent("services/api/**/* | '.github/instructions/api.instructions.md'")?;
    run.withheld(RULE)
}

/// Started at the root, and beside a folder of the same name elsewhere.
fn follows_the_file(project: &Project<'_>) -> Result<()> {
    let files = ["api/db/a.sql", "api/a.rs", "lib/api/a.sql"];
    files.iter().try_for_each(|path| project.write(path, "Text.\n"))?;
    let reading = |path| project.unattended(&["Go on."], &[read(project, path)]);
    install(project, &["claude"], "folder: api")?;
    reading("api/a.rs")?.sent(RULE)?;
    reading("lib/api/a.sql")?.withheld(RULE)?;
    install(project, &["claude"], "folder: api, globs: '*.sql'")?;
    reading("api/db/a.sql")?.sent(RULE)?;
    reading("api/a.rs")?.withheld(RULE)?;
    reading("lib/api/a.sql")?.withheld(RULE)
}

fn through_claude_md(project: &Project<'_>) -> Result<()> {
    let (loss, start) = ("its `globs` in Claude Code", || project.unattended(&["Go on."], &[]));
    project.write(".claude/CLAUDE.md", "Never write `@../AGENTS.md` here.\n")?;
    install(project, &["claude", "codex"], "globs: '*.sql'")?;
    project.taskflow(&["check", "--strict"])?;
    start()?.withheld(RULE)?;

    project.write("CLAUDE.md", "@AGENTS.md\n")?;
    warns(project, loss)?;
    start()?.sent(RULE)?;

    fs_err::remove_file(project.root.join("CLAUDE.md"))?;
    fs_err::os::unix::fs::symlink("AGENTS.md", project.root.join("CLAUDE.md"))?;
    warns(project, loss)?;
    start()?.sent(RULE)
}

fn through_gemini_md(project: &Project<'_>) -> Result<()> {
    install(project, &["copilot", "gemini"], "globs: '*.sql'")?;
    warns(project, "its `globs` in GitHub Copilot")?;
    project.unattended(&["Go on."], &[])?.sent(RULE)
}
