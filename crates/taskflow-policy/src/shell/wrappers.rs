//! The programs that run another command.

use super::arguments::{Arguments, is_listed};

/// Each row has programs, their options that take a value, and how many operands come before the
/// command.
const WRAPPERS: [(&str, &str, usize); 18] = [
    (
        "command builtin nohup noglob nocorrect setsid unbuffer busybox chronic watch",
        "n interval",
        0,
    ),
    ("exec", "a", 0),
    ("time", "f o format output", 0),
    ("env", "u C S P a unset chdir split-string argv0", 0),
    ("nice", "n adjustment", 0),
    ("stdbuf", "i o e input output error", 0),
    ("timeout gtimeout", "k s kill-after signal", 1),
    (
        "sudo doas pkexec",
        "C D g h p R r T t U u chdir chroot close-from command-timeout group host other-user \
         prompt role type user",
        0,
    ),
    (
        "xargs",
        "a d E I L n P s arg-file delimiter max-args max-chars max-procs process-slot-var",
        0,
    ),
    ("flock", "c E w command conflict-exit-code timeout wait", 1),
    ("ionice", "c n class classdata", 0),
    ("chrt taskset chroot", "D P T userspec groups", 1),
    ("strace ltrace", "a b e E I o O p P s S u X output", 0),
    ("nsenter", "t S G target setuid setgid", 0),
    ("unshare", "R w S G root wd setuid setgid", 0),
    ("caffeinate", "t w", 0),
    ("runuser", "c g G s u command group shell user", 0),
    ("prlimit setpriv", "o reuid regid groups", 0),
];

const SHELLS: &str = "sh bash dash zsh ksh ash fish";

/// git's options before its command that take a value.
const GIT_OPTIONS: &str = "C c git-dir work-tree namespace config-env";

/// What a command has another do.
#[derive(Debug)]
pub(super) enum Inner {
    Command(Vec<String>),
    Line(String),
    /// The lines on its input.
    Input,
    /// What comes after starts in this folder.
    Folder(String),
}

/// What `program` runs, when it is given `words`. `input` has the words that it is known to read.
pub(super) fn inner(program: &str, words: &[String], input: &[String]) -> Vec<Inner> {
    let line = |text: &str| Inner::Line(text.to_owned());
    match program {
        "eval" => vec![line(&words.join(" "))],
        "trap" => Vec::from_iter(Arguments::leading(words, "").1.first().map(|it| line(it))),
        "alias" => words.iter().filter_map(|word| Some(line(word.split_once('=')?.1))).collect(),
        "su" | "script" => {
            Arguments::new(words, "c command").values("c command").map(line).collect()
        }
        "find" => of_find(words),
        "git" => match Arguments::leading(words, GIT_OPTIONS) {
            (_, rest) if rest.len() == words.len() => Vec::new(),
            (options, rest) => {
                let folders = options.values("C").map(|folder| Inner::Folder(folder.to_owned()));
                folders.chain([Inner::Command([&["git".to_owned()], rest].concat())]).collect()
            }
        },
        _ if is_listed(SHELLS, program) => match Arguments::leading(words, "o O rcfile") {
            (options, [script, ..]) if options.has("c") => vec![line(script)],
            (options, rest) if rest.is_empty() || options.has("s") => vec![Inner::Input],
            _ => Vec::new(),
        },
        _ => of_wrapper(program, words, input).unwrap_or_default(),
    }
}

fn of_wrapper(program: &str, words: &[String], input: &[String]) -> Option<Vec<Inner>> {
    let (_, valued, skipped) = WRAPPERS.iter().find(|(names, ..)| is_listed(names, program))?;
    let (options, rest) = Arguments::leading(words, valued);
    // `flock` has `-c` after its file.
    let (later, mut rest) = Arguments::leading(rest.get(*skipped..)?, valued);
    if matches!(program, "env" | "sudo") {
        rest = &rest[rest.iter().take_while(|word| word.contains('=')).count()..];
    }
    let (folders, lines) = match program {
        "command" if options.has("v V") => return None,
        "env" => ("C chdir", "S split-string"),
        "sudo" => ("D chdir", ""),
        "flock" | "runuser" => ("", "c command"),
        _ => ("", ""),
    };
    let mut inner: Vec<_> =
        options.values(folders).map(|it| Inner::Folder(it.to_owned())).collect();
    let lines = options.values(lines).chain(later.values(lines));
    inner.extend(lines.map(|line| Inner::Line(format!("{line} {}", rest.join(" ")))));
    let mut command = rest.to_vec();
    match program {
        "watch" => inner.push(Inner::Line(rest.join(" "))),
        "xargs" if !input.is_empty() => {
            inner.push(Inner::Command(command.clone()));
            let read = input.iter().flat_map(|text| text.split_whitespace()).map(String::from);
            command.extend(read);
        }
        _ => {}
    }
    inner.push(Inner::Command(command));
    Some(inner)
}

fn of_find(words: &[String]) -> Vec<Inner> {
    let actions = words.split(|word| is_listed("-exec -execdir -ok -okdir", word)).skip(1);
    let commands =
        actions.filter_map(|action| action.split(|word| word == ";" || word == "+").next());
    commands.map(|command| Inner::Command(command.to_vec())).collect()
}
