//! Patterns of commands and paths, in the forms that harnesses match.
//!
//! The regular expressions mean the same to RE2, JavaScript and `grep -E`. Those for Gemini CLI
//! never repeat a group, because it refuses such patterns.

use taskflow_policy::{Base, CommandPattern, PathPattern};
use taskflow_schema::Value;

/// Without `taskflow`, a `Read` rule still holds for the files that these print.
const PRINTERS: [&str; 3] = ["cat", "head", "tail"];

/// Without `taskflow`, a rule still holds for the command that these run, and after `NAME=x`.
const WRAPPERS: [&str; 6] = ["time", "timeout", "nice", "nohup", "stdbuf", "xargs"];

/// The words of the shell after which a command starts.
const KEYWORDS: &str = "if|elif|while|until|then|do|else|!";

/// A pattern of commands, as other harnesses match it.
pub(super) trait CommandForms {
    /// Matches such a command anywhere in a line of shell.
    fn regex_in_line(&self) -> String;

    /// Like [`Self::regex_in_line`], for a line in a JSON string. The match starts at the opening
    /// quote.
    fn regex_in_json_line(&self) -> String;
}

impl CommandForms for CommandPattern {
    fn regex_in_line(&self) -> String {
        let (start, takes_arguments) = self.split();
        let end = if takes_arguments { r"($|[\s;&|)`<>])" } else { r"\s*($|[;&|)`<>\n])" };
        let (start, wrapped) = (wildcard_regex(start, ".*").replace(' ', r"\s+"), wrapped(".*"));
        format!(r"(^|[;&|(`{{\n])\s*(({KEYWORDS})\s+)*{wrapped}{start}{end}")
    }

    fn regex_in_json_line(&self) -> String {
        let (start, takes_arguments) = self.split();
        let end = if takes_arguments { r#"[ ";&|)`<>\\]"# } else { r#" *[0-9]?[";&|)`<>\\]"# };
        let start = wildcard_regex(&in_json(start), ".*").replace(' ', r"( |\\t)+");
        let before = format!(r#""(.*([;&|(`{{]|\\n))?( |\\t|({KEYWORDS}) )*"#);
        format!("{before}{}{start}{end}", wrapped(".*"))
    }
}

/// What a wildcard pattern of a command starts with after an assignment or a wrapper.
pub(super) fn wrapper_wildcards() -> impl Iterator<Item = String> {
    // `time*` stands for `timeout` too.
    let starts = WRAPPERS.into_iter().filter(|wrapper| *wrapper != "timeout").chain(["*="]);
    starts.map(|start| format!("{start}* "))
}

/// Matches nothing, or an assignment or a wrapper with `any` text after it, up to a command.
pub(super) fn wrapped(any: &str) -> String {
    let wrappers = WRAPPERS.join("|");
    format!("(|({wrappers}) |({wrappers}) {any} |[A-Za-z0-9_]+={any} )")
}

/// A pattern of paths, as other harnesses match it.
pub(super) trait PathForms {
    /// Whether it has only syntax that every harness reads alike.
    fn is_plain(&self) -> bool;

    /// Its line in a project's ignore file, if it lies in the project.
    fn ignore_line(&self) -> Option<String>;

    /// The pattern as wildcards in which `*` is any text. They match at any depth, because a tool's
    /// path may start anywhere.
    fn wildcards(&self) -> Vec<String>;

    /// Matches in a JSON string, from the first letter of the pattern to the end of a name.
    fn regex_in_json(&self) -> String;

    fn printing_commands(&self) -> Vec<CommandPattern>;
}

impl PathForms for PathPattern {
    fn is_plain(&self) -> bool {
        let glob = &self.glob;
        !glob.contains(['[', ']', '{', '}', '\\', '"', '?'])
            && !glob.starts_with(['!', '#'])
            && glob.contains(|c| c != '*' && c != '/')
            && !glob.split('/').any(|name| matches!(name, "" | "." | ".."))
    }

    fn ignore_line(&self) -> Option<String> {
        let start = match self.base {
            Base::Anywhere if self.glob.contains('/') => "**/",
            Base::Anywhere => "",
            Base::ProjectRoot => "/",
            Base::Home | Base::FileSystemRoot => return None,
        };
        Some(format!("{start}{}{}", self.glob, if self.is_folder { "/" } else { "" }))
    }

    fn wildcards(&self) -> Vec<String> {
        let glob = &wildcard(self);
        let starts = if glob.starts_with('*') { &[""][..] } else { &["", "*/"] };
        let ends = if self.is_folder { &["/*"][..] } else { &["", "/*"] };
        let each = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
        each.map(|(start, end)| format!("{start}{glob}{end}")).collect()
    }

    fn regex_in_json(&self) -> String {
        let stretch = |stretch: &str| {
            let names = stretch.split('/').map(|name| wildcard_regex(name, r#"[^/"]*"#));
            // Windows separates names with a backslash, which JSON doubles.
            names.collect::<Vec<_>>().join(r"[/\\]+")
        };
        let stretches: Vec<_> = self.glob.replace("**/", "**").split("**").map(stretch).collect();
        let glob = stretches.join(r#"[^"]*"#);
        format!(r#"{glob}["/\\]"#)
    }

    fn printing_commands(&self) -> Vec<CommandPattern> {
        let (glob, end) = (wildcard(self), if self.is_folder { "/*" } else { " *" });
        let glob = glob.trim_start_matches('*');
        PRINTERS.map(|program| CommandPattern::new(&format!("{program} *{glob}{end}"))).into()
    }
}

fn wildcard(files: &PathPattern) -> String {
    files.glob.replace("**/", "*").replace("**", "*")
}

/// `text` as it stands between the quotes of a JSON string.
pub(super) fn in_json(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// Matches `text`, with `any` for each `*`.
pub(super) fn wildcard_regex(text: &str, any: &str) -> String {
    let mut regex = String::new();
    for c in text.chars() {
        match c {
            '*' => regex.push_str(any),
            _ if r"\.+?()|[]{}^$".contains(c) => regex.extend(['\\', c]),
            _ => regex.push(c),
        }
    }
    regex
}

/// Returns a regular expression that matches `host` in any letter case, without needing a flag.
pub(super) fn host_regex(host: &str) -> String {
    let either_case = |c: char| match c.is_ascii_alphabetic() {
        true => format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase()),
        false => c.to_string(),
    };
    wildcard_regex(host, ".*").chars().map(either_case).collect()
}

/// Whether some text may match both patterns, in which `*` and `?` stand for any text.
pub(super) fn may_overlap(first: &str, second: &str) -> bool {
    /// The plain text at each end, with and without a last ` *`, which may stand for nothing.
    fn ends(pattern: &str) -> [(&str, &str); 2] {
        [pattern, pattern.strip_suffix(" *").unwrap_or(pattern)].map(|pattern| {
            let mut plain = pattern.split(['*', '?']);
            let start = plain.next().unwrap_or_default();
            (start, plain.next_back().unwrap_or(start))
        })
    }
    ends(first).iter().any(|(start, end)| {
        ends(second).iter().any(|(other_start, other_end)| {
            (start.starts_with(other_start) || other_start.starts_with(start))
                && (end.ends_with(other_end) || other_end.ends_with(end))
        })
    })
}

/// Whether all that matches `narrow` is sure to match `wide`.
pub(super) fn covers(wide: &str, narrow: &str) -> bool {
    wide == narrow
        || wide.strip_suffix('*').is_some_and(|start| narrow.starts_with(start))
        || wide.strip_suffix(" *") == Some(narrow)
}
