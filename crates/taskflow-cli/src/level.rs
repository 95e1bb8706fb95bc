//! `--personal` and `--global`: which commands take them, and where a user's folders are.

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::Error;
use taskflow_project::install::UserFolders;
use taskflow_project::schema::Level;
use taskflow_project::schema::{Code, Diagnostic, Object, Value};

use crate::args::Cli;
use crate::commands::Command;

pub(crate) fn chosen(cli: &Cli) -> Level {
    match (cli.personal, cli.global) {
        (_, true) => Level::Global,
        (true, _) => Level::Personal,
        _ => Level::Team,
    }
}

/// Refuses a command that means nothing for one person's definitions.
pub(crate) fn allows(cli: &Cli) -> Result<(), Error> {
    use Command::{
        Advance, Approve, Check, Completions, Compose, Edit, Eject, Explain, Factor, Gate, Graph,
        Init, Inputs, Install, List, New, Pack, Reject, Remove, Rename, Schema, Show, Task,
        Uninstall, Verify,
    };
    let flag = if cli.global { "--global" } else { "--personal" };
    let reason = match cli.command {
        _ if !cli.global && !cli.personal => return Ok(()),
        // Clap finds this conflict only where both flags stand on one side of the command.
        _ if cli.global && cli.personal => "it has `--personal` too",
        Init(_) | Install(_) | Uninstall(_) | New(_) | Check(_) | List(_) | Show(_) | Edit(_)
        | Rename(_) | Remove(_) | Factor(_) | Compose(_) | Explain(_) | Graph(_) | Inputs(_)
        | Schema(_) | Completions(_) => {
            return Ok(());
        }
        Eject(_) | Pack(_) if cli.global => return Ok(()),
        Task(_) | Advance(_) | Verify(_) | Approve(_) | Reject(_) | Gate(_) => {
            "tasks belong to a project and its whole team"
        }
        _ => "it works only on a project's own definitions",
    };
    let message = format!("this command cannot take `{flag}`: {reason}");
    let help = format!("Run it in a project, without `{flag}`.");
    Err(Diagnostic::error(Code::Usage, message).help(help).into())
}

/// Adds the flag of `level`, such as `--personal`, to each command that `text` suggests.
pub(crate) fn with_level_flag(text: &str, level: Level) -> String {
    const OF_BOTH: [&str; 10] = [
        "install",
        "uninstall",
        "new",
        "list",
        "show",
        "check",
        "edit",
        "rename",
        "remove",
        "factor",
    ];
    let (flag, own): (_, &[&str]) = match level {
        Level::Team => return text.to_owned(),
        Level::Personal => ("--personal", &[]),
        Level::Global => ("--global", &["init", "eject", "pack"]),
    };
    OF_BOTH.iter().chain(own).fold(text.to_owned(), |text, command| {
        let text =
            text.replace(&format!("`taskflow {command} {flag}"), &format!("`taskflow {command}"));
        text.replace(&format!("`taskflow {command}"), &format!("`taskflow {flag} {command}"))
    })
}

/// The level that can fix a problem in `file`. One run reads the team's files and the personal ones.
pub(crate) fn of_problem(file: Option<&str>, run: Level) -> Level {
    let is_personal = |file: &str| Utf8Path::new(file).starts_with(Level::Personal.folder());
    match (run, file) {
        (Level::Team, Some(file)) if is_personal(file) => Level::Personal,
        (Level::Personal, Some(file))
            if [Level::Team.config(), Level::Team.manifest()].contains(&file) =>
        {
            Level::Team
        }
        _ => run,
    }
}

/// Adds the flag of `run` to the commands in the `hints` of a JSON report and in each `help`.
pub(crate) fn flag_report(report: &mut Object, run: Level) {
    for (key, list) in report {
        let Value::Array(items) = list else { continue };
        for item in items {
            match (key.as_str(), item) {
                ("hints", Value::String(hint)) => *hint = with_level_flag(hint, run),
                ("errors" | "warnings", problem) => flag_problem(problem, run),
                ("conflicts" | "drift", Value::Object(change)) => {
                    change.get_mut("conflict").into_iter().for_each(|one| flag_problem(one, run));
                }
                _ => {}
            }
        }
    }
}

fn flag_problem(problem: &mut Value, run: Level) {
    let file = problem.get("location").and_then(|place| place.get("file")?.as_str());
    let level = of_problem(file, run);
    if let Value::Object(members) = problem
        && let Some(Value::String(help)) = members.get_mut("help")
    {
        *help = with_level_flag(help, level);
    }
}

/// The folders that the environment names. As in the harnesses, an empty variable is an unset one.
pub(crate) fn user_folders() -> Result<UserFolders, Error> {
    let refusal = |name: &str, problem: &str| {
        Diagnostic::error(Code::InvalidValue, format!("`{name}` {problem}"))
            .help("Set it to the folder's whole path.")
    };
    let folder = |name: &str| {
        let value = std::env::var_os(name).filter(|value| !value.is_empty());
        let path = value.map(|value| Utf8PathBuf::try_from(std::path::PathBuf::from(value)));
        path.transpose().map_err(|_| refusal(name, "is not UTF-8"))
    };
    let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    let mut folders = UserFolders::new(folder(home)?.ok_or_else(|| refusal(home, "is not set"))?);
    folders.config = folder("XDG_CONFIG_HOME")?;
    folders.claude = folder("CLAUDE_CONFIG_DIR")?;
    folders.codex = folder("CODEX_HOME")?;
    folders.gemini = folder("GEMINI_CLI_HOME")?;
    folders.copilot = folder("COPILOT_HOME")?;
    Ok(folders)
}
