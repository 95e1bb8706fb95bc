//! Commands, rules and subagents: one Markdown file each.

use taskflow_schema::{DefinitionKind, Harness, Object, ProjectPath, Value};

use super::frontmatter::{self, Lenient};
use super::scan::{Original, Scan};

/// How much of its first line Claude Code shows for a command without a description.
const SHOWN_CHARS: usize = 100;

/// The keys of a definition and the name of its file, or the reason against it.
type Converted = Result<(Value, String), &'static str>;

impl Scan<'_> {
    pub(super) fn prompts(&mut self, home: Harness, base: &ProjectPath) {
        let rule_extension = if home == Harness::Cursor { ".mdc" } else { ".md" };
        for (folder, extension) in
            [("commands", ".md"), ("rules", rule_extension), ("agents", ".md")]
        {
            for (relative, listed) in self.walk(base, folder) {
                let path = listed.path.clone();
                let name = relative
                    .as_str()
                    .strip_suffix(extension)
                    .filter(|_| !relative.file_name().starts_with('.'));
                let Some(name) = name.or(listed.found.is_err().then_some("")) else {
                    self.leave(
                        &path,
                        None,
                        format!("{} reads only `*{extension}` files here", home.title()),
                    );
                    continue;
                };
                if let Some(source) = self.read_text(listed) {
                    self.prompt(home, folder, path, name, frontmatter::read(&source));
                }
            }
        }
    }

    fn prompt(
        &mut self,
        home: Harness,
        folder: &str,
        path: ProjectPath,
        name: &str,
        file: Lenient,
    ) {
        let unreadable = file.unreadable;
        let (kind, place, converted) = match folder {
            _ if path.file_name().eq_ignore_ascii_case("README.md")
                && !file.keys.contains_key("description") =>
            {
                return self.leave(&path, None, "it is a README, not a prompt");
            }
            "agents" => (DefinitionKind::Module, "modules/subagents", subagent(home, name, file)),
            _ if file.body.trim().is_empty() => return self.leave(&path, None, "it has no text"),
            "rules" => (DefinitionKind::Agent, "agents/rules", rule(home, name, file)),
            _ => (DefinitionKind::Agent, "agents", command(name, file)),
        };
        let (keys, stem) = match converted {
            Ok(converted) => converted,
            Err(reason) => return self.leave(&path, None, reason),
        };
        let Some(candidate) = self.propose(
            kind,
            Original { home, path: path.clone(), entry: None, folder: place, stem, keys },
        ) else {
            return;
        };
        if unreadable {
            // Installing the repair would switch on a subagent, or permissions, that are now off.
            (candidate.is_item, candidate.originals) = (false, Vec::new());
            let reason = "its frontmatter is too broken for the harness to read; a repaired definition was written, which `taskflow install --force` with its id puts to use";
            self.leave(&path, None, reason);
        } else if home == Harness::Cursor && folder == "commands" {
            self.leave(&path, None, "its definition installs as a skill, which Cursor now prefers; delete this file after `taskflow install`");
        }
    }
}

fn command(name: &str, Lenient { mut keys, body, .. }: Lenient) -> Converted {
    let first_line =
        body.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
    let shown = first_line.map(|line| line.chars().take(SHOWN_CHARS).collect::<String>());
    let description = take_text(&mut keys, "description").or(shown);
    let command = Value::object([("name", name.replace('/', ":").into()), ("extra", keys.into())]);
    let agent = [
        ("description", description.into()),
        ("baseline", false.into()),
        ("command", command),
        ("body", body.into()),
    ];
    Ok((Value::object(agent), name.replace('/', "-")))
}

fn rule(home: Harness, name: &str, Lenient { mut keys, body, .. }: Lenient) -> Converted {
    let is_cursor = home == Harness::Cursor;
    let globs =
        match keys.shift_remove(if is_cursor { "globs" } else { "paths" }).unwrap_or_default() {
            Value::String(text) => split_globs(&text),
            Value::Null => Vec::new(),
            Value::Array(items) => items,
            _ => return Err("its globs are neither text nor a list"),
        };
    let description = keys.get("description").and_then(Value::as_str).map(str::to_owned);
    if is_cursor {
        keys.shift_remove("description");
        // Without this key Cursor applies a rule only on request, and taskflow's default is always.
        let always = keys.shift_remove("alwaysApply").unwrap_or(false.into());
        keys.extend(
            (always != globs.is_empty().into()).then(|| ("alwaysApply".to_owned(), always)),
        );
    }
    let command = [
        ("as", "rule".into()),
        ("name", name.replace('/', ":").into()),
        ("globs", Value::Array(globs)),
        ("extra", keys.into()),
    ];
    let agent = [
        ("description", description.into()),
        ("command", Value::object(command)),
        ("body", body.into()),
    ];
    Ok((Value::object(agent), name.replace('/', "-")))
}

fn subagent(home: Harness, file_name: &str, Lenient { mut keys, body, .. }: Lenient) -> Converted {
    let stem = file_name.rsplit('/').next().unwrap_or(file_name);
    let (name, description) =
        match (take_text(&mut keys, "name"), take_text(&mut keys, "description"), home) {
            (name, description, Harness::Cursor) => (name.unwrap_or(stem.to_owned()), description),
            (Some(name), Some(description), _) => (name, Some(description)),
            _ => {
                return Err(
                    "it has no `name` or no `description`, so Claude Code does not load it",
                );
            }
        };
    let mut take = |key: &str| keys.shift_remove(key).unwrap_or_default();
    let background =
        [take("background"), take("is_background")].into_iter().find(|flag| *flag != Value::Null);
    let module = [
        ("kind", "subagent".into()),
        ("description", description.into()),
        ("file", (name != file_name).then(|| format!("{file_name}.md")).into()),
        ("name", name.into()),
        ("tools", take("tools")),
        ("model", take("model")),
        ("readonly", take("readonly")),
        ("background", background.into()),
        ("content", body.into()),
        ("extra", keys.into()),
    ];
    Ok((Value::object(module), stem.to_owned()))
}

/// Takes `key` out if it holds text, or nothing. Any other value stays, and is passed through.
fn take_text(keys: &mut Object, key: &str) -> Option<String> {
    let text = match keys.get(key)? {
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        Value::Null => None,
        _ => return None,
    };
    keys.shift_remove(key);
    text
}

/// A comma inside braces, as in `*.{ts,tsx}`, separates nothing.
fn split_globs(text: &str) -> Vec<Value> {
    let mut depth = 0_i32;
    let globs = text.split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    });
    globs.map(str::trim).filter(|glob| !glob.is_empty()).map(Value::from).collect()
}
