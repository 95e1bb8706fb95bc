//! The parts of `--help` that span commands: their groups, and an example of each.

use std::fmt::Write;

use clap::Command;

/// A heading, and the names of the commands under it.
type Group = (&'static str, &'static [&'static str]);

const GROUPS: [Group; 7] = [
    ("Set up", &["init", "import", "install", "uninstall", "check", "doctor", "inputs"]),
    ("Look around", &["ui", "list", "show", "explain", "compose", "graph", "view"]),
    ("Change definitions", &["new", "edit", "rename", "remove", "eject", "factor"]),
    ("Work on tasks", &["task", "advance", "verify", "approve", "reject", "land", "sessions"]),
    ("Share", &["pack", "export"]),
    ("For your editor and shell", &["schema", "completions"]),
    ("Started by a harness", &["gate", "mcp"]),
];

const TASK_GROUPS: [Group; 5] = [
    ("Plan", &["new", "import", "edit", "list", "show", "watch", "stats"]),
    ("Work", &["next", "start", "brief", "stop", "note", "doc", "diff", "files", "push"]),
    ("Ask and answer", &["ask", "answer", "comment", "resolve"]),
    ("Share with other clones", &["gather", "sync"]),
    ("Decide, as a person", &["set", "cancel", "reopen", "remove", "purge"]),
];

/// Each command with its examples, all of which a test runs.
const EXAMPLES: &[(&str, &[&str])] = &[
    ("init", &["init --check \"make test\"", "init --harness claude,codex --flow quick"]),
    ("import", &["import --dry-run"]),
    ("install", &["install", "install flow:autopilot --dry-run"]),
    ("uninstall", &["uninstall flow:default", "uninstall --all"]),
    ("check", &["check --strict"]),
    ("doctor", &["doctor"]),
    ("inputs", &["inputs"]),
    ("ui", &["ui --no-open"]),
    ("list", &["list agents"]),
    ("show", &["show task-review"]),
    (
        "explain",
        &[
            "explain task-review",
            "explain .claude/commands/task-review.md",
            "explain --call \"Bash(git push -f)\"",
        ],
    ),
    ("compose", &["compose task-review --harness codex"]),
    ("graph", &["graph default --format mermaid"]),
    ("view", &["view --out agents.html"]),
    ("new", &["new skill release-notes", "new agent writer"]),
    (
        "edit",
        &[r#"edit house-style --patch - <<< '[{"op":"add","path":"/title","value":"Style"}]'"#],
    ),
    ("rename", &["rename house-style writing-style"]),
    ("remove", &["remove house-style"]),
    ("eject", &["eject task-review"]),
    ("factor", &["factor --dry-run"]),
    ("task new", &[r#"task new "Cache the prices" --priority 1 --label speed"#]),
    ("task edit", &["task edit fix-login --priority 0 --label security"]),
    ("task list", &["task list --open", "task list --waiting"]),
    ("task show", &["task show fix-login"]),
    ("task stats", &["task stats"]),
    ("task next", &["task next --start --json", "task next --start --wait --as agent-1"]),
    ("task import", &["task import plan.json"]),
    ("task brief", &["task brief fix-login"]),
    ("task watch", &["task watch --waiting"]),
    ("task ask", &[r#"task ask fix-login "Log out the other tabs?" --option Yes --option No"#]),
    ("task answer", &[r#"task answer add-cache "Use five minutes""#]),
    ("task comment", &[r#"task comment add-cache cache.txt:1 "This never expires""#]),
    ("task resolve", &[r#"task resolve add-cache 1 --note "It now expires after an hour""#]),
    ("task files", &["task files add-cache"]),
    ("task push", &["task push add-cache"]),
    ("sessions", &["sessions"]),
    ("task start", &["task start fix-login --as agent-1", "task start fix-login --branch"]),
    ("task stop", &["task stop add-export --force"]),
    ("task note", &[r#"task note fix-login "It fails only with two tabs open""#]),
    ("task doc", &["task doc fix-login spec --set spec.md", "task doc fix-login spec"]),
    ("task diff", &["task diff add-cache", "task diff add-cache --since-decision"]),
    ("task purge", &["task purge add-search spec"]),
    ("task gather", &["task gather fix-login"]),
    ("task sync", &["task sync origin"]),
    ("task set", &[r#"task set fix-login merged --note "Fixed by hand""#]),
    ("task cancel", &[r#"task cancel fix-login --note "A duplicate""#]),
    ("task reopen", &["task reopen old-idea"]),
    ("task remove", &["task remove old-idea"]),
    ("advance", &["advance fix-login --agent taskmaster --to ready"]),
    ("verify", &["verify fix-login test"]),
    ("approve", &["approve add-search"]),
    ("reject", &[r#"reject add-search --note "Say what happens with no results""#]),
    ("land", &["land --all"]),
    ("pack add", &["pack add ../team-rules --rev main"]),
    ("pack update", &["pack update security"]),
    ("pack list", &["pack list"]),
    ("pack outdated", &["pack outdated"]),
    ("pack remove", &["pack remove security"]),
    ("export plugin", &["export plugin ../our-plugin"]),
    ("schema", &["schema flow > flow.schema.json"]),
    ("completions", &["completions bash > taskflow.bash"]),
    ("gate", &["gate < hook-event.json"]),
    ("mcp", &["install taskflow/authoring   # has your harnesses start `taskflow mcp`"]),
];

/// `taskflow`, with its commands in groups and an example under each.
pub(crate) fn complete(taskflow: Command) -> Command {
    let taskflow = with_examples(taskflow, "");
    grouped(taskflow, &GROUPS).mut_subcommand("task", |task| grouped(task, &TASK_GROUPS))
}

/// A command that has subcommands shows the first example of each.
fn with_examples(command: Command, path: &str) -> Command {
    let command = command.mut_subcommands(|inner| {
        let path = format!("{path} {}", inner.get_name());
        with_examples(inner, path.trim_start())
    });
    let lines = EXAMPLES.iter().flat_map(|(name, lines)| match name.strip_prefix(path) {
        Some("") => lines,
        Some(rest) if rest.starts_with(' ') => &lines[..1],
        _ => &[][..],
    });
    let lines: String = lines.map(|line| format!("\n  taskflow {line}")).collect();
    if lines.is_empty() {
        return command;
    }
    let header = *command.get_styles().get_header();
    command.after_help(format!("{header}Examples:{header:#}{lines}"))
}

/// Clap has no groups of commands, so this writes their list into the template.
fn grouped(command: Command, groups: &[Group]) -> Command {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut list = String::new();
    for (heading, names) in groups {
        let _ = write!(list, "\n{header}{heading}:{header:#}\n");
        for name in *names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(list, "  {literal}{name:<12}{literal:#} {about}");
        }
    }
    let options = format!("{header}Options:{header:#}\n{{options}}{{after-help}}");
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n{list}\n{options}"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_a_group() {
        let taskflow = crate::args::Cli::command();
        let task = taskflow.find_subcommand("task").unwrap();
        for (command, groups) in [(&taskflow, &GROUPS[..]), (task, &TASK_GROUPS)] {
            let listed = groups.iter().flat_map(|(_, names)| names.iter().copied());
            let all = command.get_subcommands().map(Command::get_name);
            assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(all));
        }
    }

    #[test]
    fn every_task_command_has_a_subcommand() {
        let taskflow = crate::args::Cli::command();
        let task = taskflow.find_subcommand("task").unwrap();
        for name in taskflow_project::tasks::Verb::ALL.iter().map(|verb| verb.name()) {
            assert!(
                task.find_subcommand(name).or(taskflow.find_subcommand(name)).is_some(),
                "{name}"
            );
        }
    }
}
