//! Finds the script that a hook's command runs, so that it can be imported with the hook.

use taskflow_schema::{Name, ProjectPath, Script, Value, limits, secrets};

use crate::Obstacle;
use crate::scan::Scan;

const PROJECT_PREFIXES: [&str; 7] = [
    "$CLAUDE_PROJECT_DIR/",
    "${CLAUDE_PROJECT_DIR}/",
    "$CURSOR_PROJECT_DIR/",
    "${CURSOR_PROJECT_DIR}/",
    "$GEMINI_PROJECT_DIR/",
    "${GEMINI_PROJECT_DIR}/",
    "$(git rev-parse --show-toplevel)/",
];

/// Words that may stand before a script, as in `uv run hook.py`.
const RUNNERS: [&str; 17] = [
    "sh", "bash", "zsh", "env", "python", "python3", "uv", "run", "node", "npx", "tsx", "bun",
    "deno", "ruby", "perl", "php", "pwsh",
];

/// Files and folders that a skill or another tool writes, which a hook may run but must not own.
const OWNED_BY_OTHER_TOOLS: [&str; 11] = [
    ".taskflow",
    "skills",
    "node_modules",
    "vendor",
    ".venv",
    "venv",
    "build",
    "dist",
    "target",
    "gradlew",
    "mvnw",
];

pub(crate) const HOLDS_A_SECRET: &str = "it holds what looks like a literal secret";

impl Scan<'_> {
    /// The `script` keys for the file at `path`, if it is a script of the project's own.
    pub(crate) fn script(&mut self, path: &ProjectPath) -> Option<Value> {
        let real = self.reader.resolve(path).ok().filter(|real| !real.is_folder())?;
        let mut names = real.path().as_str().split('/');
        if self.is_managed(real.path()) || names.any(|name| OWNED_BY_OTHER_TOOLS.contains(&name)) {
            return None;
        }
        let (obstacle, reason) = match self.reader.read_text(path, limits::DEFINITION_BYTES) {
            Ok(None) => return None,
            Err(problem) => (Obstacle::Unreadable, problem.message),
            Ok(Some((_, source))) if secrets::find_token(source.text()).is_some() => {
                (Obstacle::Secret, HOLDS_A_SECRET.to_owned())
            }
            Ok(Some((_, source))) => match (path.file_name().parse::<Name>(), path.parent()) {
                (Err(error), _) => (Obstacle::Invalid, error.to_string()),
                (_, None) => (Obstacle::Unrelated, "it is in the project's root folder".to_owned()),
                (Ok(name), Some(folder)) => {
                    let folder = (folder != Script::DEFAULT_FOLDER).then(|| folder.to_string());
                    return Some(Value::object([
                        ("name", name.as_str().into()),
                        ("folder", folder.into()),
                        ("content", source.text_with_lf().into()),
                    ]));
                }
            },
        };
        self.leave(path, obstacle, format!("{reason}; its hook still runs it from here"));
        None
    }
}

/// Returns the file that a handler runs first, if that is a path inside the project. With `args`,
/// no shell splits `command`. A relative path starts in `folder`, or else at the project's root.
pub(crate) fn named_script(
    command: &str,
    args: Option<&[Value]>,
    folder: Option<&str>,
) -> Option<ProjectPath> {
    let words = match args {
        Some(args) => {
            let args = args.iter().filter_map(Value::as_str);
            [command].into_iter().chain(args).map(Into::into).collect()
        }
        None => shlex::split(command)?,
    };
    let is_runner = |word: &str| {
        let program = word.rsplit_once("/bin/").map_or(word, |(_, program)| program);
        RUNNERS.contains(&program) || word.starts_with('-')
    };
    let word = words.iter().find(|word| !is_runner(word))?.trim_end_matches(';');
    if let Some(relative) = PROJECT_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)) {
        return relative.parse().ok();
    }
    let is_path =
        word.starts_with("./") || (word.contains('/') && !word.contains(['$', '~', ' ', '*']));
    let from_top = format!("{}/{word}", folder.unwrap_or("."));
    let is_relative = !word.starts_with('/') && !from_top.starts_with('/');
    let names: Vec<_> = from_top.split('/').filter(|name| !matches!(*name, "." | "")).collect();
    names.join("/").parse().ok().filter(|_| is_path && is_relative)
}
