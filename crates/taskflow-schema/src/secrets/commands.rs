//! Secrets in a command line, a script or an argument, however often it has been quoted.
//!
//! A shell's parser would not do: the text may be PowerShell, Python or half a line, and must still
//! be masked.

use std::ops::Range;

use super::names::{hints_at_secret, is_name, steers_programs};
use super::references::literal_parts;
use super::spelled::Spelled;
use super::tokens::{credentials, is_random, url_passwords, words};

/// What is quoted more often than this is masked whole.
const MAX_QUOTINGS: usize = 12;

const OPERATORS: [char; 8] = ['\n', ';', '&', '|', '(', ')', '<', '>'];
const OPEN_HEADERS: [&str; 3] = ["accept", "content-type", "user-agent"];

/// Flags that may stand last among others, as in `-su`, or directly before their value.
const VALUE_FLAGS: [&str; 3] = ["-H", "-u", "-e"];

/// Programs that take a password after a flag that means something else to others.
const PASSWORD_FLAGS: [(&str, &str); 5] =
    [("mysql", "-p"), ("mysqldump", "-p"), ("sshpass", "-p"), ("login", "-p"), ("redis-cli", "-a")];

type Spans = Vec<Range<usize>>;

/// The secrets in a command line or a script.
pub(super) fn in_line(text: &str) -> Spans {
    in_quoted_line(text, 0)
}

/// The secrets in the `value` of the environment variable `name`.
pub(super) fn in_variable(name: &str, value: &str) -> Spans {
    match steers_programs(name) {
        true => in_line(value),
        false => literal_parts(value, 0..value.len()),
    }
}

/// The secrets in the `value` of something that has a secret's name.
pub(super) fn in_named(value: &str) -> Spans {
    let is_path = ["~/", "./", "../"].iter().any(|start| value.starts_with(start));
    let is_placeholder = value.starts_with('<') && value.ends_with('>');
    if is_path || is_placeholder { Vec::new() } else { literal_parts(value, 0..value.len()) }
}

/// Reads the words of one command in turn, since each says something about the next.
#[derive(Default)]
pub(super) struct Arguments {
    previous: String,
    password_flag: Option<&'static str>,
    /// Whether the command is the hook adapter, whose arguments hold the hook's own line.
    is_adapter: bool,
    /// Whether the line is the wrapper that gives a server its `env`.
    is_wrapper: bool,
    /// Whether the command sets a setting, as `aws configure set NAME VALUE` does.
    is_setter: bool,
    quotings: usize,
}

impl Arguments {
    /// The secrets in the next word.
    pub(super) fn read(&mut self, word: &str) -> Spans {
        let mut spans = self.in_word(&self.previous, word);
        spans.extend(credentials(word));
        self.pass(word);
        spans
    }

    /// Takes note of the next word, without a search.
    pub(super) fn pass(&mut self, word: &str) {
        let program = word.rsplit('/').next().unwrap_or_default();
        let flag = PASSWORD_FLAGS.iter().find(|(name, _)| *name == program);
        self.password_flag = flag.map(|(_, flag)| *flag).or(self.password_flag);
        self.is_setter |= word == "set";
        self.is_adapter |= program == "taskflow.sh";
        word.trim_end_matches(',').clone_into(&mut self.previous);
    }

    fn in_word(&self, previous: &str, word: &str) -> Spans {
        let after = |name: &str, spans: Spans| shifted(spans, name.len() + 1);
        let runs_it = ["-c", "-lc", "-ec", "/c", "-command", "eval"];
        if self.is_adapter || runs_it.iter().any(|flag| flag.eq_ignore_ascii_case(previous)) {
            return in_quoted_line(word, self.quotings + 1);
        }
        let previous = last_flag_in(previous);
        if let Some(flag) =
            VALUE_FLAGS.into_iter().find(|it| word.starts_with(it) && word.contains([':', '=']))
        {
            let value = Some(&word[flag.len()..]).filter(|value| !value.starts_with('-'));
            let spans = value.map(|value| self.in_word(flag, value)).unwrap_or_default();
            if !spans.is_empty() {
                return shifted(spans, flag.len());
            }
        }
        let is_flag = word.starts_with("--") || word.starts_with('-') && word.len() == 2;
        let takes_secret = (previous.starts_with('-') || self.is_setter)
            && hints_at_secret(previous)
            || self.password_flag == Some(previous);
        if takes_secret && !is_flag && !word.starts_with("$(") {
            return in_named(word);
        }
        if let Some(password) = self.password_flag.and_then(|flag| word.strip_prefix(flag)) {
            return shifted(in_named(password), word.len() - password.len());
        }
        if let Some((name, rest)) = word.split_once(':').filter(|(name, _)| is_name(name)) {
            let value = rest.trim_start();
            let is_header = ["-H", "--header", "--headers"].contains(&previous)
                && !OPEN_HEADERS.contains(&name.to_ascii_lowercase().as_str());
            let is_login = ["-u", "--user"].contains(&previous) && value.parse::<u32>().is_err();
            if (is_header || is_login || hints_at_secret(name)) && !value.starts_with("//") {
                return shifted(in_named(value), word.len() - value.len());
            }
        }
        if let Some((name, value)) = word.split_once('=').filter(|(name, _)| is_name(name)) {
            if ["-e", "--env"].contains(&previous) || self.is_wrapper && previous == "export" {
                return after(name, in_variable(name, value));
            } else if hints_at_secret(name) && !is_computed(name, value) {
                return after(name, in_named(value));
            } else if name.starts_with("--") && !value.starts_with("--") {
                return after(name, self.in_word(name, value));
            }
        }
        let is_compound =
            |c: char| c.is_whitespace() || OPERATORS.contains(&c) || "'\"".contains(c);
        match word.contains(is_compound) {
            true => [in_urls(word), in_quoted_line(word, self.quotings + 1)].concat(),
            false => in_urls(word),
        }
    }
}

pub(super) fn last_flag_in(word: &str) -> &str {
    let is_cluster = word.strip_prefix('-').is_some_and(|letters| {
        letters.len() <= 5 && letters.chars().all(|c| c.is_ascii_alphabetic())
    });
    let last = VALUE_FLAGS.into_iter().find(|flag| is_cluster && word.ends_with(&flag[1..]));
    last.filter(|_| !hints_at_secret(word)).unwrap_or(word)
}

/// Whether `name=value` is code that fetches a value, or an argument such as Python's `key=len`.
fn is_computed(name: &str, value: &str) -> bool {
    let sources = ["$(", "`", "os.environ", "os.getenv", "process.env", "args.", "self."];
    name == "key" && value.chars().all(|c| c.is_ascii_lowercase() || c == '.' || c == ',')
        || sources.iter().any(|start| value.starts_with(start))
}

fn in_quoted_line(text: &str, quotings: usize) -> Spans {
    if quotings > MAX_QUOTINGS {
        return literal_parts(text, 0..text.len());
    }
    let is_wrapper = text.starts_with("export ") && text.contains("; exec ");
    let mut spans: Spans = credentials(text).chain(in_source_code(text)).collect();
    // A URL that no shell reads may hold an operator.
    if !text.contains(|c: char| c.is_whitespace() || "'\"".contains(c)) {
        spans.extend(in_urls(text));
    }
    for command in commands(text) {
        let mut arguments = Arguments { is_wrapper, quotings, ..Arguments::default() };
        for word in command {
            let mut found = arguments.read(&word.text);
            // A quote that only seems to span lines must not hide the commands in them.
            for span in &mut found {
                span.end = word.text[span.clone()]
                    .find(['\r', '\n'])
                    .map_or(span.end, |at| span.start + at);
            }
            found.retain(|span| !span.is_empty());
            spans.extend(word.places(found).filter(|span| !is_called(text, span)));
        }
    }
    spans
}

/// Whether `span` is the name of a function that `text` calls, in a language other than the shell's.
fn is_called(text: &str, span: &Range<usize>) -> bool {
    text[span.end..].starts_with('(')
        && text[..span.start].ends_with('=')
        && is_name(&text[span.clone()])
}

/// The words of each command in `text`, as `sh` would unquote them. A comment is one word.
fn commands(text: &str) -> Vec<Vec<Spelled>> {
    let (mut commands, mut command, mut word) = (Vec::new(), Vec::new(), None::<Spelled>);
    let (mut chars, mut quote) = (text.char_indices().peekable(), None);
    while let Some((at, c)) = chars.next() {
        let end = at + c.len_utf8();
        let is_escape = |(_, next): &(usize, char)| {
            c == '\\' && quote.is_none_or(|quote| quote == '"' && "\"\\$`\n".contains(*next))
        };
        if let Some((start, next)) = chars.next_if(is_escape) {
            let end = start + next.len_utf8();
            if next == '\r' {
                chars.next_if(|(_, next)| *next == '\n');
            } else if next != '\n' {
                word.get_or_insert_default().push(&text[start..end], at..end);
            }
        } else if quote == Some(c) {
            quote = None;
        } else if quote.is_none() && "'\"".contains(c) {
            word.get_or_insert_default();
            quote = text[end..].contains(c).then_some(c);
        } else if quote.is_none() && c == '#' && word.is_none() {
            let comment = text[end..].split('\n').next().unwrap_or_default();
            let words = comment.trim_start_matches(['#', ' ']);
            commands.push(vec![Spelled::verbatim(words, end + comment.len() - words.len())]);
            while chars.next_if(|(_, next)| *next != '\n').is_some() {}
        } else if quote.is_none() && (c.is_whitespace() || OPERATORS.contains(&c)) {
            command.extend(word.take());
            commands.extend(OPERATORS.contains(&c).then(|| std::mem::take(&mut command)));
        } else {
            word.get_or_insert_default().push(&text[at..end], at..end);
        }
    }
    command.extend(word);
    commands.push(command);
    commands
}

/// The values in `"token": "…"`, `token = "…"` and the like, as in a request's body or a script.
fn in_source_code(text: &str) -> impl Iterator<Item = Range<usize>> {
    let names = words(text, 2).filter(|name| hints_at_secret(&text[name.clone()]));
    let values = names.filter_map(|name| {
        let (rest, value) = value_after(&text[..name.start], &text[name.end..])?;
        Some(shifted(in_named(value), text.len() - rest.len()))
    });
    values.flatten()
}

/// The literal value of the name that stands between `before` and `after`: the text from its start
/// on, and the value alone.
fn value_after<'a>(before: &str, after: &'a str) -> Option<(&'a str, &'a str)> {
    const QUOTES: [char; 2] = ['"', '\''];
    let until = |rest: &'a str, ends: &[char]| Some((rest, rest.split(ends).next()?));
    if before.ends_with("${") {
        return until(after.strip_prefix(":=").or(after.strip_prefix(":-"))?, &['}', '\n']);
    }
    if let Some(rest) = [": Basic ", ": Bearer "].iter().find_map(|it| after.strip_prefix(it)) {
        return until(rest, &['"', '\'', ' ', '\\', '\r', '\n']);
    }
    let rest = after.trim_start_matches(['"', '\'', ']']).trim_start_matches(' ');
    let has_default = before.trim_end_matches(QUOTES).ends_with('(') && after.starts_with(QUOTES);
    let rest = rest.strip_prefix(|c| c == ':' || c == '=' || c == ',' && has_default)?;
    let typed =
        rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ').strip_prefix('=');
    let rest = typed.filter(|_| after.starts_with(':')).unwrap_or(rest).trim_start_matches(' ');
    let quote = rest.chars().next().filter(|first| QUOTES.contains(first))?;
    // Otherwise the quote ends a word of the shell, as in `'Cookie: '"$C"`.
    until(&rest[1..], &[quote, '\n']).filter(|(_, it)| !it.starts_with(['"', '\'', '$', ' ']))
}

/// The password in a database's address, where it may hold a `/`, or follow no scheme.
fn in_login(word: &str) -> Option<Spans> {
    let start =
        word.find("://").map(|at| at + "://".len()).or(word.contains("@tcp(").then_some(0))?;
    let (login, _host) = word[start..].split(char::is_whitespace).next()?.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    let is_port = password.split(['/', ',']).next().is_some_and(|it| it.parse::<u16>().is_ok());
    let is_login = !is_port && !user.contains(['/', '$', '{']) && !password.contains(['\'', '"']);
    is_login.then(|| literal_parts(word, start + user.len() + 1..start + login.len()))
}

/// A URL's password, its parameters with a secret's name, and each random part, as a webhook has.
fn in_urls(word: &str) -> Spans {
    let mut spans = in_login(word).unwrap_or_default();
    let Some(start) = word.find("://") else { return spans };
    let url =
        &word[..word[start..].find(char::is_whitespace).map_or(word.len(), |end| start + end)];
    spans.extend(url_passwords(url));
    let mut at = 0;
    for parameter in url.split(['?', '&', ';', '#']) {
        if let Some((name, value)) = parameter.split_once('=').filter(|it| hints_at_secret(it.0)) {
            spans.extend(shifted(in_named(value), at + name.len() + 1));
        }
        at += parameter.len() + 1;
    }
    spans.extend(words(url, 20).filter(|span| {
        let (part, before) = (&url[span.clone()], &url[..span.start]);
        let is_commit = part.len() == 40 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_reference = ["$", "${", "env:"].iter().any(|start| before.ends_with(start));
        let has_digit = part.contains(|c: char| c.is_ascii_digit());
        span.start > start && has_digit && is_random(part) && !is_commit && !is_reference
    }));
    spans
}

pub(super) fn shifted(spans: Spans, by: usize) -> Spans {
    spans.into_iter().map(|span| span.start + by..span.end + by).collect()
}
