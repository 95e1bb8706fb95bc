//! What Claude Code interprets in a prompt or a glob, and others take as it stands.

use std::collections::HashMap;

/// The commands that Claude Code runs before the model reads `body`: `` !`cmd` `` at a word's start.
pub(crate) fn shell_commands(body: &str) -> impl Iterator<Item = (usize, &str)> {
    body.match_indices("!`").filter_map(|(at, _)| {
        let starts_word = body[..at].chars().next_back().is_none_or(char::is_whitespace);
        let (command, _) = body[at + 2..].split_once('`')?;
        (starts_word && !command.is_empty()).then_some((at, command))
    })
}

/// The words of an instructions file that import another: `@path`, unless it is code.
pub(crate) fn imports(body: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut end, mut open_ticks) = (0, 0);
    // Backticks open a span of code only if as many come later to close it.
    let mut runs_left = HashMap::new();
    backtick_runs(body).for_each(|ticks| *runs_left.entry(ticks).or_insert(0) += 1);
    body.split_inclusive(char::is_whitespace).filter_map(move |piece| {
        let at = end;
        end += piece.len();
        for ticks in backtick_runs(piece) {
            let later = runs_left.entry(ticks).and_modify(|left| *left -= 1).or_default();
            if open_ticks == 0 && *later > 0 {
                open_ticks = ticks;
            } else if open_ticks == ticks {
                open_ticks = 0;
            }
        }
        let path = piece.strip_prefix('@')?;
        let is_path = path.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.' || c == '/');
        (is_path && open_ticks == 0 && !piece.contains('`')).then(|| (at, piece.trim_end()))
    })
}

fn backtick_runs(text: &str) -> impl Iterator<Item = usize> {
    text.split(|c| c != '`').map(str::len).filter(|ticks| *ticks > 0)
}

/// The first placeholder in `body` that only Claude Code fills in.
pub fn claude_only_syntax(body: &str) -> Option<String> {
    // Each form has one of these signs, and one quick scan spares most prompts the seven below.
    memchr::memchr2(b'$', b'!', body.as_bytes())?;
    let numbered = body.match_indices('$').find_map(|(at, _)| {
        let digit = body[at + 1..].chars().next().filter(char::is_ascii_digit)?;
        (!body[..at].ends_with('\\')).then(|| format!("`${digit}`"))
    });
    let named =
        ["$ARGUMENTS[", "${CLAUDE_SKILL_DIR}", "${CLAUDE_PROJECT_DIR}", "${CLAUDE_SESSION_ID}"];
    let named = || named.iter().find(|name| body.contains(*name)).map(|name| format!("`{name}`"));
    let fence = || body.lines().any(|line| line.trim() == "```!").then(|| "a `!` block".to_owned());
    let command = shell_commands(body).next().map(|(_, line)| format!("the command `{line}`"));
    command.or(numbered).or_else(named).or_else(fence)
}

/// The most brace groups to expand. No real rule has so many, and the limit keeps nested braces
/// from exhausting memory.
const MAX_GLOBS: usize = 1024;

/// Joins `globs` with commas. The harness splits at every comma, so `{a,b}` is expanded first.
pub(crate) fn comma_separated(globs: &[String]) -> String {
    let mut pending: Vec<String> = globs.iter().rev().cloned().collect();
    let mut done = indexmap::IndexSet::new();
    let mut expansions = 0;
    while let Some(glob) = pending.pop() {
        let group = glob.find('}').and_then(|close| Some((glob[..close].rfind('{')?, close)));
        match group.filter(|_| expansions < MAX_GLOBS) {
            Some((open, close)) => {
                expansions += 1;
                let (before, after) = (&glob[..open], &glob[close + 1..]);
                let choices = glob[open + 1..close].rsplit(',');
                pending.extend(choices.map(|choice| format!("{before}{choice}{after}")));
            }
            None => _ = done.insert(glob),
        }
    }
    Vec::from_iter(done).join(",")
}

/// Rewrites each `mark` in `text`. `spell` gets what follows it up to the next mark, and returns
/// what is to stand for both, or `None` to keep them.
pub fn respell_after(
    text: &str,
    mark: &str,
    spell: &mut dyn FnMut(&str) -> Option<String>,
) -> String {
    let mut stretches = text.split(mark);
    let mut respelled = stretches.next().unwrap_or_default().to_owned();
    for stretch in stretches {
        respelled += &spell(stretch).unwrap_or_else(|| [mark, stretch].concat());
    }
    respelled
}
