//! Commands, rules and subagents: one file each, or one member of a config.

use std::collections::HashSet;

use taskflow_schema::{
    Code, DefinitionKind, Diagnostic, LenientMarkdown, LenientReading, Object, ProjectPath,
    SKILL_FILE, Value, limits,
};

use crate::Obstacle;
use crate::layout::{Dialect, Layout, PromptFolder, PromptKind, RuleKeys, SubagentKeys};
use crate::scan::{Original, Scan};
use crate::translate::DISABLE_MODEL_INVOCATION;

/// How much of its first line Claude Code shows for a command without a description.
const SHOWN_CHARS: usize = 100;

/// The keys of a definition and the stem of its file, or why the original cannot be imported.
type Converted = Result<(Value, String), &'static str>;

impl Scan<'_> {
    pub(crate) fn prompts(&mut self, home: &'static Layout, base: &ProjectPath) {
        for &PromptFolder { name: folder, extension, kind } in home.prompts {
            let files = self.walk(base, folder);
            let skills = files.iter().map(|(_, file)| &file.path).filter(|path| {
                matches!(kind, PromptKind::Command { .. }) && path.file_name() == SKILL_FILE
            });
            let skills: HashSet<_> = skills.filter_map(ProjectPath::parent).collect();
            for (relative, listed) in files {
                let path = listed.path.clone();
                let name = relative.as_str().strip_suffix(extension);
                if let Err(error) = &listed.found {
                    self.leave_unreadable(&path, error);
                } else if path.parent().is_some_and(|parent| skills.contains(&parent)) {
                    let reason = "its folder has a `SKILL.md`; move that folder to `skills/`, and \
                                  import again";
                    self.leave(&path, Obstacle::Invalid, reason);
                } else if relative.as_str().contains(':') {
                    self.leave(&path, Obstacle::Invalid, "a `:` in a file's name is not portable");
                } else if let Some(name) = name {
                    let Some(source) = self.read_text(listed) else { continue };
                    if extension != ".toml" {
                        self.prompt(home, kind, path, name, LenientMarkdown::read(&source));
                        continue;
                    }
                    match taskflow_install::read_toml(&source) {
                        Ok((keys, has_comment)) => {
                            let (body, reading) = (String::new(), LenientReading::Same);
                            let file = LenientMarkdown { keys, body, reading, has_comment };
                            self.prompt(home, kind, path, name, file);
                        }
                        Err(problem) => self.leave_malformed(&path, &problem),
                    }
                } else {
                    let reason =
                        format!("{} reads only `*{extension}` files here", home.harness.title());
                    self.leave(&path, Obstacle::Unrelated, reason);
                }
            }
        }
    }

    pub(crate) fn single_rule(&mut self, home: &'static Layout) {
        let Some(path) = home.single_rule.map(ProjectPath::literal) else { return };
        if self
            .reader
            .resolve(&path)
            .is_ok_and(|real| self.is_managed(real.path()) || real.is_folder())
        {
            return;
        }
        let body = match self.reader.read_text(&path, limits::DEFINITION_BYTES) {
            Ok(None) => return,
            Ok(Some((_, source))) => source.text_with_lf().trim_end_matches('\n').to_owned(),
            Err(problem) => return self.leave_malformed(&path, &problem),
        };
        let name = path.as_str().trim_start_matches('.').to_owned();
        let file = LenientMarkdown {
            keys: Object::new(),
            body,
            reading: LenientReading::Same,
            has_comment: false,
        };
        let always = PromptKind::Rule(RuleKeys { globs: "globs", is_opt_in: false });
        self.prompt(home, always, path, &name, file);
    }

    fn prompt(
        &mut self,
        home: &'static Layout,
        form: PromptKind,
        path: ProjectPath,
        name: &str,
        file: LenientMarkdown,
    ) {
        let (reading, has_comment) = (file.reading, file.has_comment);
        let has_foreign_scope =
            matches!(form, PromptKind::Rule(dialect) if has_ignored_scope(dialect, &file.keys));
        let is_readme = path.file_name().eq_ignore_ascii_case("README.md");
        let (kind, place, converted) = match form {
            _ if is_readme && !file.keys.contains_key("description") => {
                return self.leave(&path, Obstacle::Unrelated, "it is a README, not a prompt");
            }
            _ if reading == LenientReading::Hopeless => {
                let reason = "its frontmatter is not made of `key: value` lines";
                return self.leave(&path, Obstacle::Unreadable, reason);
            }
            PromptKind::OwnCommand(_) | PromptKind::OwnRule(_) | PromptKind::OwnSubagent(_) => {
                let warning = has_comment.then(|| dropped_comment(&path));
                let new =
                    self.translated_prompt(home, form, (path, None), name, (file.keys, file.body));
                return new.into_iter().for_each(|new| new.warnings.extend(warning.clone()));
            }
            PromptKind::Subagent(dialect) => {
                (DefinitionKind::Module, "modules/subagents", subagent(dialect, name, file))
            }
            _ if file.body.trim().is_empty() => {
                return self.leave(&path, Obstacle::Invalid, "it has no text");
            }
            PromptKind::Rule(dialect) => {
                (DefinitionKind::Agent, "agents/rules", rule(dialect, name, file))
            }
            PromptKind::Command { becomes_skill } => {
                (DefinitionKind::Agent, "agents", command(becomes_skill, name, file))
            }
        };
        let (keys, stem) = match converted {
            Ok(converted) => converted,
            Err(reason) => return self.leave(&path, Obstacle::Invalid, reason),
        };
        // Cursor gets a command as a skill. If a link joins the two skills folders, Claude Code
        // would list that skill beside the command.
        let would_leak =
            matches!(form, PromptKind::Command { .. }) && self.skills_folders_are_one();
        let original =
            Original { home, path: path.clone(), entry: None, folder: place, stem, keys };
        let Some(candidate) = self.propose(kind, original) else { return };
        if would_leak || has_foreign_scope {
            candidate.limit_to_source();
        }
        if has_foreign_scope {
            let harness = home.harness.title();
            let message = format!(
                "`{path}` is limited by `alwaysApply` or `globs`, which {harness} ignores, so its \
                 definition is for {harness} alone"
            );
            let help = "Elsewhere it would always apply. To share it, set `command.globs` and \
                        remove `command.target`.";
            candidate.warnings.push(Diagnostic::warning(Code::IgnoredScope, message).help(help));
        }
        if reading == LenientReading::Rejoined {
            let message = format!(
                "the description in `{path}` spills onto lines that Claude Code took for keys"
            );
            let help = "They are part of the description now. Shorten it if that is too much.";
            candidate
                .warnings
                .push(Diagnostic::warning(Code::SpilledDescription, message).help(help));
        }
        candidate.warnings.extend(has_comment.then(|| dropped_comment(&path)));
        if reading == LenientReading::Repaired && home.dialect == Dialect::Common {
            // Claude Code ignores the broken frontmatter. The repaired definition is not installed,
            // because that would switch on a subagent or permissions that are now off.
            (candidate.goes_on_install_list, candidate.originals) = (false, Vec::new());
            let reason = "Claude Code cannot read its frontmatter; the imported definition fixes \
                          that, so run `taskflow install --force ID` to use it";
            self.leave(&path, Obstacle::NotAdopted, reason);
        } else if matches!(form, PromptKind::Command { becomes_skill: true }) {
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

fn dropped_comment(path: &ProjectPath) -> Diagnostic {
    let message = format!("`{path}` has a comment among its keys, which its definition lacks");
    let is_toml = path.as_str().ends_with(".toml");
    let trap = if is_toml { "" } else { "In YAML, ` #` also ends a value that has no quotes. " };
    let help = format!("{trap}Copy what you need into the definition before you install.");
    Diagnostic::warning(Code::DroppedComment, message).help(help)
}

/// Whether a rule has another harness's keys for when it applies, and none of its own harness's.
fn has_ignored_scope(dialect: RuleKeys, keys: &Object) -> bool {
    let has = |key| keys.get(key).is_some_and(|value| *value != Value::Null);
    let always = keys.get("alwaysApply").cloned().map(as_flag);
    let is_limited = always.map_or(has("globs"), |always| always != true.into());
    !dialect.is_opt_in && is_limited && !has(dialect.globs)
}

fn command(
    becomes_skill: bool,
    name: &str,
    LenientMarkdown { mut keys, body, .. }: LenientMarkdown,
) -> Converted {
    if becomes_skill {
        // Only a person can start such a command, but a model may load any skill that lacks this key.
        keys.insert(DISABLE_MODEL_INVOCATION.to_owned(), true.into());
    }
    let description = take_text(&mut keys, "description");
    Ok((command_keys(name, description, body, keys), name.replace('/', "-")))
}

/// Returns the keys of a command's definition. `extra` holds Claude Code's other frontmatter keys.
pub(crate) fn command_keys(
    name: &str,
    description: Option<String>,
    body: String,
    extra: Object,
) -> Value {
    let first_line =
        body.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
    let shown = first_line.map(|line| match line.chars().nth(SHOWN_CHARS) {
        Some(_) => line.chars().take(SHOWN_CHARS - 3).chain("...".chars()).collect(),
        None => line.to_owned(),
    });
    let description = description.or(shown);
    let command = Value::object([("name", name.replace('/', ":").into()), ("extra", extra.into())]);
    let agent = [
        ("description", description.into()),
        ("baseline", false.into()),
        ("command", command),
        ("body", body.into()),
    ];
    Value::object(agent)
}

fn rule(
    dialect: RuleKeys,
    name: &str,
    LenientMarkdown { mut keys, body, .. }: LenientMarkdown,
) -> Converted {
    let globs = globs_of(keys.shift_remove(dialect.globs).unwrap_or_default())?;
    let description = keys.get("description").and_then(Value::as_str).map(str::to_owned);
    if dialect.is_opt_in {
        keys.shift_remove("description");
        // Without this key Cursor applies a rule only on request, and taskflow's default is always.
        let always = keys
            .shift_remove("alwaysApply")
            .filter(|value| *value != Value::Null)
            .map_or(false.into(), as_flag);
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
    dialect: SubagentKeys,
    file_name: &str,
    LenientMarkdown { mut keys, body, .. }: LenientMarkdown,
) -> Converted {
    let stem = file_name.rsplit('/').next().unwrap_or(file_name);
    let (name, description) = (take_text(&mut keys, "name"), take_text(&mut keys, "description"));
    if dialect.needs_name && (name.is_none() || description.is_none()) {
        return Err("it has no `name` or no `description`, so its harness does not load it");
    }
    let name = name.unwrap_or(stem.to_owned());
    let mut take = |key: &str| keys.shift_remove(key).unwrap_or_default();
    // Each harness has its own key for running in the background, and ignores the other's. Read
    // only this harness's key, so that an ignored one does not take effect.
    let background = as_flag(take(dialect.background));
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

/// Removes `key` and returns its text, unless that is blank or `null`. A value of another type
/// stays in `keys`.
pub(crate) fn take_text(keys: &mut Object, key: &str) -> Option<String> {
    let text = match keys.get(key)? {
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        Value::Null => None,
        _ => return None,
    };
    keys.shift_remove(key);
    text
}

/// The globs in `value`, which is a list or one text with commas.
pub(crate) fn globs_of(value: Value) -> Result<Vec<Value>, &'static str> {
    match value {
        Value::String(text) => Ok(split_globs(&text)),
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => Ok(items),
        _ => Err("its globs are neither text nor a list"),
    }
}

/// Splits `text` at its commas, except those inside braces, as in `*.{ts,tsx}`.
fn split_globs(text: &str) -> Vec<Value> {
    let mut depth = 0_i32;
    let globs = text.split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    });
    globs.map(str::trim).filter(|glob| !glob.is_empty()).map(Value::from).collect()
}
