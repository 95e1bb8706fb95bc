//! However a denied command is spelled, the verdict stays, and a harmless one stays harmless.

use fastrand::Rng;
use taskflow_policy::Cause;

use crate::{rules, shell, verdict};

const RULES: &str = "deny Bash(git tag *)\ndeny Read(.env)\ndeny Edit(/db/migrations/**)";

/// Each denied command has a harmless twin. `%` starts a path.
const COMMANDS: [[&str; 2]; 5] = [
    ["git tag v1", "git log v1"],
    ["cat %.env", "cat %.envrc"],
    ["grep -n KEY %sub/.env", "grep -n .env %sub/notes"],
    ["rm -f %db/migrations/1", "rm -f %db/other/1"],
    ["cp free %link/2", "cp %link/2 free"],
];
const PATHS: [&str; 6] = ["", "./", "/app/", "sub/../", "../app/", ".//"];
const WRAPPERS: [&str; 9] = [
    "env",
    "env -u A B=1",
    "command",
    "nohup",
    "nice -n 5",
    "timeout -k 1 9",
    "sudo -u me --",
    "xargs -n 1",
    "stdbuf -oL",
];
const REDIRECTIONS: [&str; 5] = ["", "2>&1", ">/dev/null", "< free", "<<< a"];

/// `@` is the line so far.
const FRAMES: [&str; 16] = [
    "true && @",
    "false || @",
    "ls; @",
    "ls | wc\n@",
    "@ | cat",
    "@ & wait",
    "( @ )",
    "{ @; }",
    "if true; then @; fi",
    "until @; do :; done",
    "for a in b; do\n\t@\ndone",
    "f() { @; }",
    "echo $( @ )",
    "a=\"$( @ )\"",
    "cat <( @ )",
    "cd . # a comment\n@",
];

fn pick<'a>(rng: &mut Rng, all: &[&'a str]) -> &'a str {
    all[rng.usize(..all.len())]
}

fn quoted(rng: &mut Rng, word: &str) -> String {
    let (start, end) = word.split_at(rng.usize(..word.len()));
    match rng.usize(..9) {
        0 => format!("'{word}'"),
        1 => format!("{start}\"{end}\""),
        2 => format!("{start}\\{end}"),
        3 => format!("{start}''{end}"),
        4 => format!("{start}\\\n{end}"),
        5 => format!("{start}$'\\x{:x}'{}", end.as_bytes()[0], &end[1..]),
        _ => word.to_owned(),
    }
}

fn respelled(rng: &mut Rng, command: &str) -> String {
    let wrappers: Vec<_> = (0..rng.usize(..3)).map(|_| pick(rng, &WRAPPERS)).collect();
    let command = command.replace('%', pick(rng, &PATHS));
    let plain = format!("{} {}{command}", wrappers.join(" "), pick(rng, &["", "", "/usr/bin/"]));
    let mut words: Vec<_> = plain.split_whitespace().map(|word| quoted(rng, word)).collect();
    words.insert(rng.usize(..=words.len()), pick(rng, &REDIRECTIONS).to_owned());
    let mut line = pick(rng, &["", "", "A=1 "]).to_owned();
    line += &words.join(pick(rng, &[" ", "  ", "\t", " \\\n"]));
    for _ in 0..rng.usize(..4) {
        line = match rng.usize(..8) {
            0 => format!("{} '{}'", pick(rng, &["sh -c", "eval"]), line.replace('\'', r"'\''")),
            _ => pick(rng, &FRAMES).replace('@', &line),
        };
    }
    line
}

#[test]
fn respelling_changes_no_verdict() {
    let (rules, mut unread) = (rules(RULES), Vec::new());
    for seed in 0..1500 {
        let [denied, harmless] = COMMANDS[seed % COMMANDS.len()]
            .map(|command| respelled(&mut Rng::with_seed(seed as u64), command));
        let cause = |line: &str| verdict(&rules, &shell(line)).map(|verdict| verdict.cause);
        match cause(&denied) {
            None => panic!("seed {seed} got through: {denied}"),
            Some(Cause::Unread(_)) => unread.push(denied),
            Some(_) => assert_eq!(cause(&harmless), None, "seed {seed}: {harmless}"),
        }
    }
    assert!(unread.len() < 15, "{} lines were not read: {unread:#?}", unread.len());
}
