//! What `init` sets up for tasks: private to the clone, synced through a remote, or committed.

use taskflow_fs::{File, Root};
use taskflow_git::Repository;
use taskflow_install::{Action, Change};
use taskflow_schema::{Code, Diagnostic, Hint, Level, ProjectPath, Subcommand, hint, secrets};

use crate::Error;
use crate::config_file::ConfigFile;
use crate::staging::Staged;

const IGNORE: &str = ".taskflow/.gitignore";
const RULE: &str = "/tasks/";

/// Stages the choice, and says what it means. An existing project changes only as far as it is told.
pub(crate) fn set_up(
    root: &Root,
    remote: Option<&str>,
    commits_tasks: bool,
    file: &mut ConfigFile,
    staged: &mut Staged,
) -> Result<Option<Hint>, Error> {
    if root.level() != Level::Team {
        let message = "tasks belong to a project and its whole team";
        let help = hint!["Run it in a project, without `--personal` or `--global`."];
        return if remote.is_none() && !commits_tasks {
            Ok(None)
        } else {
            Err(Error::invalid(Code::Usage, message.to_owned(), help))
        };
    }
    let is_new = file.is_new();
    if let Some(remote) = remote {
        if remote.is_empty() || remote.starts_with('-') || secrets::mask_remote(remote) != remote {
            let message = format!(
                "`{}` cannot stand in the config as a remote",
                secrets::mask_remote(remote)
            );
            return Err(Error::invalid(
                Code::InvalidValue,
                message,
                hint!["Use the name of a git remote, such as `origin`."],
            ));
        }
        let branches = Repository::around(root.path()).and_then(|it| it.branches(None).ok());
        if !branches.is_some_and(|branches| branches.may_be_remote(remote)) {
            let warning =
                Diagnostic::warning(Code::NoRemote, format!("this clone has no remote `{remote}`"));
            staged.outcome.warnings.push(
                warning
                    .help(format!("Add it with `git remote add {remote} URL`, or name another.")),
            );
        }
        file.edit(|json| json.set(&[], "taskRemote", &remote.into()))?;
    }
    if commits_tasks || is_new {
        set_ignored(root, !commits_tasks, staged)?;
    }
    let [sync, commit] =
        ["--sync REMOTE", "--commit-tasks"].map(|flag| Subcommand::Init.with(flag));
    Ok(match remote {
        Some(remote) => Some(hint![format!(
            "Tasks sync through `{remote}`. Whoever can read that remote can read them, with their notes and documents."
        )]),
        None if commits_tasks => {
            Some(hint!["Tasks are committed with the code. ", Subcommand::Advance, " says how."])
        }
        None => is_new.then(|| {
            hint![
                "Tasks stay in this clone, and git ignores them. To share them, run ",
                sync,
                ", or ",
                commit,
                " if your host accepts only branches."
            ]
        }),
    })
}

/// Adds or removes the one rule, and keeps every other byte of the file.
pub(crate) fn set_ignored(root: &Root, is_ignored: bool, staged: &mut Staged) -> Result<(), Error> {
    let (reader, shown) = (root.reader(), ProjectPath::literal(IGNORE));
    let path = reader.real(&shown)?;
    let old = reader.read(&path)?;
    let text = old.as_ref().map_or(&[][..], File::bytes);
    let lines = text.split_inclusive(|byte| *byte == b'\n');
    let mut new =
        lines.filter(|line| line.trim_ascii() != RULE.as_bytes()).collect::<Vec<_>>().concat();
    if is_ignored == (new != text) {
        return Ok(());
    }
    if is_ignored {
        new.extend((!new.is_empty() && !new.ends_with(b"\n")).then_some(b'\n'));
        new.extend(format!("{RULE}\n").bytes());
    }
    let action = match old {
        Some(old) if new.is_empty() => {
            staged.transaction.remove(path, old);
            Action::Remove
        }
        old => {
            let action = if old.is_some() { Action::Update } else { Action::Create };
            staged.transaction.write(path, old, File::new(new));
            action
        }
    };
    staged.outcome.changes.push(Change::new(action, shown));
    Ok(())
}
