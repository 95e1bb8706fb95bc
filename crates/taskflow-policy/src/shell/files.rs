//! Which of a program's arguments are files, and what it does with them.
//!
//! A program that is not listed counts as touching none. So `docker run --env-file .env` runs, as it
//! does in Claude Code.

use camino::Utf8Path;

use super::arguments::{Arguments, is_listed};
use super::script::Access::{self, Look, Read, Remove, Write};
use super::script::QUOTED;

/// Each row has programs, their options that take a value, and what they do with each operand.
const OF_OPERANDS: [(&str, &str, Access); 9] = [
    (
        "cat tac nl head tail less more bat od xxd hexdump hd strings base32 base64 basenc wc cut \
         paste column comm join cmp rev fold fmt expand unexpand pr shuf tsort numfmt split csplit \
         iconv look zcat bzcat xzcat md5 md5sum shasum sha1sum sha224sum sha256sum sha384sum \
         sha512sum b2sum cksum sum sort uniq Get-Content",
        "",
        Read,
    ),
    ("diff sdiff diff3", "x I exclude", Read),
    ("ls tree", "I ignore hide", Look),
    ("stat file cd pushd readlink realpath", "", Look),
    ("tee mkdir rmdir unlink shred chmod chown chgrp Set-Content Add-Content Out-File", "", Write),
    ("touch", "d r t date reference", Write),
    ("truncate", "r s reference size", Write),
    ("rm Remove-Item", "", Remove),
    ("patch", "i input", Write),
];

/// Programs whose first operand is a pattern or a script, unless `-e` or `-f` gives that. Each has
/// its options that take a value.
const SCRIPTED: [(&str, &str); 5] = [
    (
        "grep egrep fgrep zgrep",
        "e f m A B C d D regexp file include exclude exclude-dir context after-context \
         before-context max-count",
    ),
    (
        "rg ag",
        "e f g m t T A B C E j M r regexp file glob iglob type type-not ignore context \
         after-context before-context max-count max-depth max-columns color colors sort replace",
    ),
    ("sed gsed", "e f l expression file"),
    ("awk gawk mawk", "e f F v i file"),
    ("jq yq", "f from-file indent"),
];

/// The files that `program` uses when it is given `words`. `input` is what it is known to read.
pub(super) fn used(program: &str, words: &[String], input: &[String]) -> Vec<(String, Access)> {
    let mut used = Vec::new();
    let mut add = |paths: &[&str], access| {
        used.extend(paths.iter().map(|path| ((*path).to_owned(), access)));
    };
    let values = |valued| Arguments::new(words, valued).values(valued).collect::<Vec<_>>();
    if let Some((_, valued, access)) = OF_OPERANDS.iter().find(|row| is_listed(row.0, program)) {
        add(&Arguments::new(words, valued).operands, *access);
    }
    if let Some((_, valued)) = SCRIPTED.iter().find(|row| is_listed(row.0, program)) {
        let arguments = Arguments::new(words, valued);
        let is_given = arguments.has("e f regexp file expression from-file files");
        // jq's variables have a name and a value, and yq may have a verb.
        let pairs = words.iter().filter(|word| is_listed("--arg --argjson", word)).count();
        let has_verb = program == "yq" && words.first().is_some_and(|it| is_listed("e eval", it));
        let skipped = usize::from(!is_given) + 2 * pairs + usize::from(has_verb);
        let files = arguments.operands.get(skipped..).unwrap_or_default();
        let named = arguments.values("include g glob iglob").filter(|it| !it.starts_with('!'));
        add(&named.collect::<Vec<_>>(), Look);
        add(files, Read);
        add(&arguments.values("f file from-file").collect::<Vec<_>>(), Read);
        if is_listed("sed gsed awk gawk yq", program) && arguments.has("i in-place inplace") {
            add(files, Write);
        }
    }
    match program {
        "sort" => add(&values("o output"), Write),
        "uniq" => add(Arguments::new(words, "f s w").operands.get(1..).unwrap_or_default(), Write),
        "curl" => add(&values("o output"), Write),
        "wget" => add(&values("O output-document"), Write),
        "dd" => {
            for (key, access) in [("if=", Read), ("of=", Write)] {
                add(&Vec::from_iter(words.iter().filter_map(|it| it.strip_prefix(key))), access);
            }
        }
        "perl" | "ruby" if Arguments::new(words, "e E I M").has("i") => {
            add(&Arguments::new(words, "e E I M").operands, Write);
        }
        "find" => {
            let words = words.iter().map(String::as_str).skip_while(|it| is_listed("-H -L -P", it));
            let starts = words.clone().take_while(|word| !word.starts_with(['-', '(', '!']));
            let starts: Vec<_> = starts.collect();
            add(&starts, Look);
            if words.clone().any(|word| word.starts_with("-exec"))
                && !words.clone().any(|it| is_listed("! -not -prune", it))
            {
                let pairs = words.clone().zip(words.clone().skip(1));
                add(&Vec::from_iter(pairs.filter(|it| it.0 == "-name").map(|it| it.1)), Look);
            }
            if words.into_iter().any(|word| is_listed("-delete rm", word)) {
                add(&starts, Write);
            }
        }
        "apply_patch" | "applypatch" => {
            let files = words.iter().chain(input).flat_map(|patch| patched_files(patch));
            add(&files.map(|(path, _)| path).collect::<Vec<_>>(), Write);
        }
        "cp" | "mv" | "ln" | "install" | "rsync" | "scp" => used.extend(copied(program, words)),
        "git" => used.extend(by_git(words)),
        _ => {}
    }
    used
}

fn copied(program: &str, words: &[String]) -> Vec<(String, Access)> {
    let (folder, valued) = match program {
        "rsync" | "scp" => ("", "e f i exclude include filter"),
        _ => ("t target-directory", "t S m o g target-directory"),
    };
    let mut arguments = Arguments::new(words, valued);
    let named = arguments.values(folder).next();
    let Some(target) = named.or_else(|| arguments.operands.pop()) else { return Vec::new() };
    let mut used = vec![(target.to_owned(), Write)];
    for source in arguments.operands {
        let name = Utf8Path::new(source).file_name();
        used.extend(name.map(|name| (format!("{target}/{name}{QUOTED}"), Write)));
        used.extend((program != "ln").then(|| (source.to_owned(), Read)));
        used.extend((program == "mv").then(|| (source.to_owned(), Remove)));
    }
    used
}

fn by_git(words: &[String]) -> Vec<(String, Access)> {
    let Some((command, words)) = words.split_first() else { return Vec::new() };
    let arguments = Arguments::new(words, "e s source");
    let (paths, access) = match command.as_str() {
        "mv" => return copied("mv", words),
        "grep" => return used("grep", words, &[]),
        "diff" | "blame" => (arguments.operands, Read),
        "log" if arguments.has("p u patch") => (arguments.operands, Read),
        "show" | "cat-file" => {
            let paths = arguments.operands.iter().filter_map(|it| it.rsplit(':').next());
            (paths.filter(|path| !path.starts_with(['!', '^'])).collect(), Read)
        }
        "rm" if !arguments.has("cached") => (arguments.operands, Remove),
        "restore" if arguments.has("W worktree") || !arguments.has("S staged") => {
            (arguments.operands, Write)
        }
        "checkout" if !arguments.has("b B") => (arguments.operands, Write),
        _ => return Vec::new(),
    };
    paths.into_iter().map(|path| (path.to_owned(), access)).collect()
}

/// Each file that a patch in Codex's format changes, and whether it makes that file.
pub(crate) fn patched_files(patch: &str) -> impl Iterator<Item = (&str, bool)> {
    patch.lines().filter_map(|line| {
        let (action, path) = line.trim().strip_prefix("*** ")?.split_once(':')?;
        let is_new = matches!(action, "Add File" | "Move to");
        (is_new || matches!(action, "Update File" | "Delete File")).then(|| (path.trim(), is_new))
    })
}
