//! The plain spelling of a command: `taskflow` and literal words, with nothing for a shell to do.
//!
//! Nothing is guarded by this. A line that is not plain is not asked about, and so is refused when
//! it runs.

use std::iter::Peekable;
use std::str::Chars;

/// What reads a command line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    /// The arguments that `line` gives to `taskflow`, if it is plain.
    pub(crate) fn plain_arguments(self, line: &str) -> Option<Vec<String>> {
        let mut rest = line.trim().strip_prefix("taskflow ")?.chars().peekable();
        let mut words = Vec::new();
        loop {
            while rest.next_if(|c| matches!(c, ' ' | '\t')).is_some() {}
            if rest.peek().is_none() {
                return Some(words);
            }
            words.push(self.word(&mut rest)?);
        }
    }

    fn word(self, rest: &mut Peekable<Chars<'_>>) -> Option<String> {
        let mut word = String::new();
        while let Some(c) = rest.next_if(|c| !matches!(c, ' ' | '\t')) {
            match (c, self) {
                ('\'' | '"', _) => self.quoted(c, rest, &mut word)?,
                ('\\', Self::Posix) => word.push(rest.next().filter(|c| *c != '\n')?),
                ('\\', Self::PowerShell) | (',' | '@' | '%', Self::Posix) => word.push(c),
                _ if c.is_alphanumeric() || "-_./:=+".contains(c) => word.push(c),
                _ => return None,
            }
        }
        Some(word)
    }

    /// Adds the text up to the closing `quote`.
    fn quoted(self, quote: char, rest: &mut Peekable<Chars<'_>>, word: &mut String) -> Option<()> {
        loop {
            match (rest.next()?, quote, self) {
                (c, _, Self::PowerShell) if c == quote && rest.next_if_eq(&quote).is_some() => {
                    word.push(c);
                }
                (c, ..) if c == quote => return Some(()),
                // PowerShell takes typographic quotes for quotes.
                ('$' | '`', '"', _) | ('\u{2018}'..='\u{201e}', _, Self::PowerShell) => {
                    return None;
                }
                ('\\', '"', Self::Posix) => match rest.next()? {
                    '\n' => {}
                    c @ ('$' | '`' | '"' | '\\') => word.push(c),
                    c => word.extend(['\\', c]),
                },
                (c, ..) => word.push(c),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Shell::{Posix, PowerShell};

    #[test]
    fn a_plain_line_gives_the_words_that_its_shell_would() {
        for (shell, line, words) in [
            (Posix, " taskflow  approve\tx y\n", "approve|x|y"),
            (Posix, "taskflow -C 'my dir' --json approve x", "-C|my dir|--json|approve|x"),
            (Posix, r#"taskflow --note "a; \`b\` \"c\" \d""#, r#"--note|a; `b` "c" \d"#),
            (Posix, "taskflow --note='it'\\''s $5\nnow' ''", "--note=it's $5\nnow|"),
            (PowerShell, r"taskflow -C C:\app --note 'it''s $5'", r"-C|C:\app|--note|it's $5"),
        ] {
            assert_eq!(shell.plain_arguments(line).unwrap().join("|"), words);
        }
    }

    #[test]
    fn a_line_in_which_a_shell_has_work_is_not_plain() {
        let endings = [
            "; ls",
            " && ls",
            " | cat",
            " &",
            "\nls",
            " > f",
            " # no",
            " $Y",
            " \"$Y\"",
            " `ls`",
            " \"`ls`\"",
            " $(ls)",
            " *",
            " {a,b}",
            " ~",
            " 'open",
        ];
        let others = ["npx taskflow approve x", "./taskflow approve x", "A=1 taskflow approve x"];
        let lines = endings.map(|ending| format!("taskflow approve x{ending}"));
        for line in lines.iter().map(String::as_str).chain(others) {
            for shell in [Posix, PowerShell] {
                assert_eq!(shell.plain_arguments(line), None, "{line}");
            }
        }
    }
}
