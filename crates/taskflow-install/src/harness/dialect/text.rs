//! What Claude Code interprets in a prompt or a glob, and others take as it stands.

/// The commands that Claude Code runs before the model reads `body`: `` !`cmd` `` at a word's start.
pub(crate) fn shell_commands(body: &str) -> impl Iterator<Item = (usize, &str)> {
    body.match_indices("!`").filter_map(|(at, _)| {
        let starts_word = body[..at].chars().next_back().is_none_or(char::is_whitespace);
        let (command, _) = body[at + 2..].split_once('`')?;
        (starts_word && !command.is_empty()).then_some((at, command))
    })
}

/// The first placeholder in `body` that only Claude Code fills in.
pub(crate) fn claude_only_syntax(body: &str) -> Option<String> {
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

/// More than any real rule has, and few enough that nested braces cannot exhaust memory.
const MAX_GLOBS: usize = 1024;

/// `globs` joined by commas. The reader splits at every comma, so `{a,b}` is spelt out.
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
