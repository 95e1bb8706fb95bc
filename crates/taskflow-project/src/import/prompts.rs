//! Commands, rules and subagents: one Markdown file each.

use std::collections::HashSet;

use taskflow_schema::{
    DefinitionKind, Diagnostic, Harness, LenientMarkdown, LenientReading, Object, ProjectPath,
    SKILL_FILE, Value,
};

use super::Obstacle;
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
            let files = self.walk(base, folder);
            let skills = files
                .iter()
                .map(|(_, file)| &file.path)
                .filter(|path| folder == "commands" && path.file_name() == SKILL_FILE);
            let skills: HashSet<_> = skills.filter_map(ProjectPath::parent).collect();
            for (relative, listed) in files {
                let path = listed.path.clone();
                let name = relative.as_str().strip_suffix(extension);
                if let Err(error) = &listed.found {
                    self.leave(&path, Obstacle::Unreadable, error);
                } else if path.parent().is_some_and(|parent| skills.contains(&parent)) {
                    let reason = "its folder has a `SKILL.md`; move that folder to `skills/`, and \
                                  import again";
                    self.leave(&path, Obstacle::Invalid, reason);
                } else if relative.as_str().contains(':') {
                    self.leave(&path, Obstacle::Invalid, "a `:` in a file's name is not portable");
                } else if let Some(name) = name {
                    if let Some(source) = self.read_text(listed) {
                        self.prompt(home, folder, path, name, LenientMarkdown::read(&source));
                    }
                } else {
                    let reason = format!("{} reads only `*{extension}` files here", home.title());
                    self.leave(&path, Obstacle::Unrelated, reason);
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
        file: LenientMarkdown,
    ) {
        let (reading, has_comment) = (file.reading, file.has_comment);
        let is_readme = path.file_name().eq_ignore_ascii_case("README.md");
        let (kind, place, converted) = match folder {
            _ if is_readme && !file.keys.contains_key("description") => {
                return self.leave(&path, Obstacle::Unrelated, "it is a README, not a prompt");
            }
            _ if reading == LenientReading::Hopeless => {
                let reason = "its frontmatter is not made of `key: value` lines";
                return self.leave(&path, Obstacle::Unreadable, reason);
            }
            "agents" => (DefinitionKind::Module, "modules/subagents", subagent(home, name, file)),
            _ if file.body.trim().is_empty() => {
                return self.leave(&path, Obstacle::Invalid, "it has no text");
            }
            "rules" => (DefinitionKind::Agent, "agents/rules", rule(home, name, file)),
            _ => (DefinitionKind::Agent, "agents", command(name, file)),
        };
        let (keys, stem) = match converted {
            Ok(converted) => converted,
            Err(reason) => return self.leave(&path, Obstacle::Invalid, reason),
        };
        // Cursor gets a command as a skill, which Claude Code would then list as well.
        let would_leak = folder == "commands" && self.skills_folders_are_one();
        let original =
            Original { home, path: path.clone(), entry: None, folder: place, stem, keys };
        let Some(candidate) = self.propose(kind, original) else { return };
        if would_leak {
            candidate.narrow();
        }
        if reading == LenientReading::Rejoined {
            let message = format!(
                "the description in `{path}` spills onto lines that Claude Code took for keys"
            );
            let help = "They are part of the description now. Shorten it if that is too much.";
            candidate.warnings.push(Diagnostic::warning("spilled-description", message).help(help));
        }
        if has_comment {
            let message =
                format!("the frontmatter of `{path}` has a comment, which its definition lacks");
            let help = "In YAML, ` #` also ends a value that has no quotes. Copy what you need \
                        into the definition before you install.";
            candidate.warnings.push(Diagnostic::warning("dropped-comment", message).help(help));
        }
        if reading == LenientReading::Repaired && home == Harness::Claude {
            // Installing the repair would switch on a subagent, or permissions, that are now off.
            (candidate.is_item, candidate.originals) = (false, Vec::new());
            let reason = "Claude Code cannot read its frontmatter; its definition is a repair, \
                          which `taskflow install --force ID` puts to use";
            self.leave(&path, Obstacle::NotAdopted, reason);
        } else if home == Harness::Cursor && folder == "commands" {
            candidate.originals.clear();
            let reason = "its definition installs as a skill, which Cursor now prefers; \
                          once you delete this file, that definition is the only source";
            self.leave(&path, Obstacle::NotAdopted, reason);
        }
    }

    fn skills_folders_are_one(&self) -> bool {
        let [claude, shared] = [".claude/skills", ".agents/skills"].map(|folder| {
            self.reader
                .resolve(&ProjectPath::literal(folder))
                .ok()
                .map(|found| found.path().clone())
        });
        claude.is_some() && claude == shared
    }
}

fn command(name: &str, LenientMarkdown { mut keys, body, .. }: LenientMarkdown) -> Converted {
    let first_line =
        body.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
    let shown = first_line.map(|line| match line.chars().nth(SHOWN_CHARS) {
        Some(_) => line.chars().take(SHOWN_CHARS - 3).chain("...".chars()).collect(),
        None => line.to_owned(),
    });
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

fn rule(
    home: Harness,
    name: &str,
    LenientMarkdown { mut keys, body, .. }: LenientMarkdown,
) -> Converted {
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

fn subagent(
    home: Harness,
    file_name: &str,
    LenientMarkdown { mut keys, body, .. }: LenientMarkdown,
) -> Converted {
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
    // Each harness has its own key for this and ignores the other's, which must not start to count.
    let own_key = if home == Harness::Cursor { "is_background" } else { "background" };
    let mut take = |key: &str| keys.shift_remove(key).unwrap_or_default();
    let background = as_flag(take(own_key));
    let module = [
        ("kind", "subagent".into()),
        ("description", description.into()),
        ("file", (name != file_name).then(|| format!("{file_name}.md")).into()),
        ("name", name.into()),
        ("tools", take("tools")),
        ("model", take("model")),
        ("readonly", as_flag(take("readonly"))),
        ("background", background),
        ("content", body.into()),
        ("extra", keys.into()),
    ];
    Ok((Value::object(module), stem.to_owned()))
}

/// Reads a quoted `"true"` or `"false"` as the flag that it is.
fn as_flag(value: Value) -> Value {
    value.as_str().and_then(|text| text.parse::<bool>().ok()).map_or(value, Value::from)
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
