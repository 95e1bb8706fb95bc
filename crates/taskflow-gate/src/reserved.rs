//! Finds the commands that are reserved for people in a command line that a model wrote for `sh` or
//! PowerShell.
//!
//! This is not a shell parser. An ambiguous line counts as a match, since a false match only costs
//! the person a question.

/// The commands that stand for a person's decision. So does any command with `--force`.
const FOR_PEOPLE: [&str; 8] =
    ["approve", "reject", "gate", "ui", "task set", "task remove", "task cancel", "task reopen"];

/// Finds a command for people anywhere in `line`, however it is quoted.
pub(crate) fn reserved_command(line: &str) -> Option<&'static str> {
    let line = line.replace("\r\n", "\n").replace(['"', '\''], "").to_ascii_lowercase();
    let as_sh = line.replace("\\\n", "").replace('\\', "");
    // PowerShell escapes with a backtick, has backslashes in paths, and lists arguments with commas.
    let as_powershell = line.replace("`\n", " ").replace('`', "").replace('\\', "/");
    among_words(&as_sh).or_else(|| among_words(&as_powershell.replace([',', '@'], " ")))
}

fn among_words(plain: &str) -> Option<&'static str> {
    let is_filler = |word: &str| matches!(word, "" | "--json" | "--%" | "-argumentlist" | "-args");
    let words = plain.split(|c: char| c.is_whitespace() || ";&|()`<>{}".contains(c));
    let words: Vec<_> = words.filter(|word| !is_filler(word)).collect();
    let is_taskflow =
        |word: &str| word.trim_end_matches(".exe").rsplit('/').next() == Some("taskflow");

    // Quotes have been removed, so the folder after `-C` may be several words, and any later word
    // may be the subcommand.
    let mut follows_a_folder = false;
    for start in 0..words.len() {
        let rest = match &words[start..] {
            [program, arguments @ ..] if is_taskflow(program) => arguments,
            rest if follows_a_folder => rest,
            _ => continue,
        };
        let is_named = |command: &&str| {
            let command = command.split(' ').collect::<Vec<_>>();
            rest.starts_with(&command) || (follows_a_folder && rest.first() == command.last())
        };
        if let Some(command) = FOR_PEOPLE.into_iter().find(is_named) {
            return Some(command);
        }
        if let ["task", option, ..] | [option, ..] = rest {
            follows_a_folder |= option.starts_with("-c");
        }
    }
    let mut arguments = words.iter().skip_while(|word| !is_taskflow(word));
    arguments.any(|word| *word == "--force").then_some("… --force")
}
