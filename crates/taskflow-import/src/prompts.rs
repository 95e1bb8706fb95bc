//! Commands, rules and subagents: one file each, or one member of a config.

use std::collections::HashSet;

use taskflow_schema::{
    Code, Diagnostic, LenientMarkdown, LenientReading, Object, ProjectPath, SKILL_FILE, Value,
    limits,
};
use taskflow_syntax::toml_tables::read_toml;

use crate::Obstacle;
use crate::candidate::{Candidate, Place};
use crate::inline::Entries;
use crate::keys::{DISABLE_MODEL_INVOCATION, command_keys, globs_of, rule_keys, take, take_text};
use crate::layout::{
    Dialect, InlinePrompts, Layout, PromptFolder, PromptKind, RuleKeys, SubagentKeys,
};
use crate::scan::{COMMANDS, Original, RULES, SUBAGENTS, Scan};
use crate::translate::opencode;
use crate::translate::translation::{Refusal, Translation, invalid};

/// What OpenCode fills in only in its config.
const SUBSTITUTIONS: [&str; 2] = ["{file:", "{env:"];

/// The keys of a definition and the stem of its file, or why the original cannot be imported.
type Converted = Result<(Value, String), &'static str>;

impl Scan<'_> {
    /// Reads the files of prompts, except those that a config has `declared`.
    pub(crate) fn prompts(
        &mut self,
        home: &'static Layout,
        base: &ProjectPath,
        declared: &HashSet<ProjectPath>,
    ) {
        for &PromptFolder { name: folder, extension, kind, skips } in home.prompts {
            let mut files = self.walk(base, folder);
            files.retain(|(_, file)| !declared.contains(&file.path));
            let inline = home.inline_prompts.iter().find(|inline| inline.folders.contains(&folder));
            let inline = inline.map(|inline| (inline, self.inline_entries(inline)));
            let real_folder = base.join(folder).ok().and_then(|folder| self.real(&folder));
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
                    let real = listed.found.as_ref().ok().zip(real_folder.as_ref());
                    let is_link = real.is_some_and(|(file, folder)| {
                        file.path().below(folder).as_ref() != Some(&relative)
                    });
                    let Some(source) = self.read_text(listed) else { continue };
                    if let Some(reason) = skips(&relative, &source, is_link) {
                        self.leave(&path, Obstacle::Unrelated, reason);
                        continue;
                    }
                    if extension != ".toml" {
                        let mut file = LenientMarkdown::read(&source);
                        let whole = inline.as_ref().map_or(Ok(Vec::new()), |(inline, entries)| {
                            complete(&mut file, name, inline, entries)
                        });
                        if let Some(places) = self.unless_refused(&(path.clone(), None), whole) {
                            let next = self.candidates.len();
                            self.prompt(home, kind, path, name, file);
                            if let Some(new) = self.candidates.get_mut(next) {
                                new.completed_by = places;
                            }
                        }
                        continue;
                    }
                    match read_toml(&source) {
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
        let real = self.reader.resolve(&path);
        if real.is_ok_and(|real| self.is_managed(real.path()) || real.is_folder()) {
            return;
        }
        let body = match self.reader.read_text(&path, limits::DEFINITION_BYTES) {
            Ok(None) => return,
            Ok(Some((_, source))) => source.text_with_lf().trim_end_matches('\n').to_owned(),
            Err(problem) => return self.leave_malformed(&path, &problem),
        };
        let name = path.as_str().trim_start_matches('.').to_owned();
        let (keys, reading) = (Object::new(), LenientReading::Same);
        let file = LenientMarkdown { keys, body, reading, has_comment: false };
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
        let (shelf, converted) = match form {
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
            PromptKind::Subagent(dialect) => (SUBAGENTS, subagent(dialect, name, file)),
            _ if file.body.trim().is_empty() => {
                return self.leave(&path, Obstacle::Invalid, "it has no text");
            }
            PromptKind::Rule(dialect) => (RULES, rule(dialect, name, file)),
            PromptKind::Command { becomes_skill } => (COMMANDS, command(becomes_skill, name, file)),
        };
        let (keys, stem) = match converted {
            Ok(converted) => converted,
            Err(reason) => return self.leave(&path, Obstacle::Invalid, reason),
        };
        let original = Original { home, from: (path.clone(), None), shelf, stem, keys };
        let Some(candidate) = self.propose(original) else { return };
        if has_foreign_scope {
            candidate.limit_to_source();
            let harness = home.harness.title();
            let message = format!(
                "`{path}` is limited by `alwaysApply` or `globs`, which {harness} ignores, so its \
                 definition is for {harness} alone"
            );
            let help = "Elsewhere it would always apply. To share it, set `command.globs` and \
                        remove `command.target`.";
            candidate.warn(Code::IgnoredScope, message, help);
        }
        if reading == LenientReading::Rejoined {
            let message = format!(
                "the description in `{path}` spills onto lines that Claude Code took for keys"
            );
            let help = "They are part of the description now. Shorten it if that is too much.";
            candidate.warn(Code::SpilledDescription, message, help);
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
}

/// Adds to a prompt's `file` the keys that configs have under its name, and returns their places.
fn complete(
    file: &mut LenientMarkdown,
    name: &str,
    inline: &InlinePrompts,
    entries: &Entries,
) -> Result<Vec<Place>, Refusal> {
    let name = file.keys.get("name").and_then(Value::as_str).unwrap_or(name);
    let Some(entries) = entries.get(name) else { return Ok(Vec::new()) };
    let mut keys = opencode::joined(entries.iter().map(|(_, keys)| keys.clone()).collect());
    keys.shift_remove(inline.body);
    opencode::refuse_substitutions(&keys.clone().into(), &SUBSTITUTIONS)?;
    file.keys = opencode::joined(vec![keys, std::mem::take(&mut file.keys)]);
    Ok(entries.iter().map(|(place, _)| place.clone()).collect())
}

pub(crate) fn dropped_comment(path: &ProjectPath) -> Diagnostic {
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

fn command(becomes_skill: bool, name: &str, file: LenientMarkdown) -> Converted {
    let LenientMarkdown { mut keys, body, .. } = file;
    if becomes_skill {
        // Only a person can start such a command, but a model may load any skill that lacks this key.
        keys.insert(DISABLE_MODEL_INVOCATION.to_owned(), true.into());
    }
    let description = take_text(&mut keys, "description");
    Ok((command_keys(name, description, body, keys), name.replace('/', "-")))
}

fn rule(dialect: RuleKeys, name: &str, file: LenientMarkdown) -> Converted {
    let LenientMarkdown { mut keys, body, .. } = file;
    let globs = globs_of(take(&mut keys, dialect.globs))?;
    let description = keys.get("description").and_then(Value::as_str).map(str::to_owned);
    if dialect.is_opt_in {
        keys.shift_remove("description");
        // Without this key Cursor applies a rule only on request, and taskflow's default is always.
        let always = match take(&mut keys, "alwaysApply") {
            Value::Null => false.into(),
            value => as_flag(value),
        };
        if always != globs.is_empty().into() {
            keys.insert("alwaysApply".to_owned(), always);
        }
    }
    Ok((rule_keys(name, description, globs, body, keys), name.replace('/', "-")))
}

fn subagent(dialect: SubagentKeys, file_name: &str, file: LenientMarkdown) -> Converted {
    let LenientMarkdown { mut keys, body, .. } = file;
    let stem = file_name.rsplit('/').next().unwrap_or(file_name);
    let (name, description) = (take_text(&mut keys, "name"), take_text(&mut keys, "description"));
    if dialect.needs_name && (name.is_none() || description.is_none()) {
        return Err("it has no `name` or no `description`, so its harness does not load it");
    }
    let name = name.unwrap_or(stem.to_owned());
    let mut take = |key| take(&mut keys, key);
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

impl Scan<'_> {
    /// Adds the candidate for the keys and text that stand at `path`, or in its `entry`.
    fn translated_prompt(
        &mut self,
        home: &'static Layout,
        form: PromptKind,
        from: Place,
        name: &str,
        (keys, body): (Object, String),
    ) -> Option<&mut Candidate> {
        let (shelf, translate) = match form {
            PromptKind::OwnCommand(translate) => (COMMANDS, translate),
            PromptKind::OwnRule(translate) => (RULES, translate),
            PromptKind::OwnSubagent(translate) => (SUBAGENTS, translate),
            PromptKind::Command { .. } | PromptKind::Rule(_) | PromptKind::Subagent(_) => {
                return None;
            }
        };
        let translated = translate(name, keys, body).and_then(with_text);
        let own_name = translated.as_ref().ok().and_then(|new| new.keys.get("name")?.as_str());
        let stem = own_name.unwrap_or(name).replace('/', "-");
        let original = Original { home, from, shelf, stem, keys: Value::Null };
        self.propose_translated(original, translated)
    }

    pub(crate) fn inline_prompts(&mut self, home: &'static Layout, base: &ProjectPath) {
        for inline in home.inline_prompts {
            for (name, entries) in self.inline_entries(inline) {
                let (places, parts): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
                let reason = match self.file_of_entry(base, inline, &name) {
                    Some(file) => format!(
                        "it is read together with `{file}`; delete this entry once that file has \
                         its keys"
                    ),
                    None if self.inline_prompt(home, inline, &name, &places, parts).is_some() => {
                        "its definition installs as a file, which takes precedence; delete this \
                         entry after `taskflow install`"
                            .to_owned()
                    }
                    None => continue,
                };
                places.iter().for_each(|place| self.leave_at(place, Obstacle::NotAdopted, &reason));
            }
        }
    }

    /// Adds the candidate for a prompt that has no file, from its `parts` at `places`.
    fn inline_prompt(
        &mut self,
        home: &'static Layout,
        inline: &InlinePrompts,
        name: &str,
        places: &[Place],
        parts: Vec<Object>,
    ) -> Option<()> {
        let (place, mut keys) = (places.first()?.clone(), opencode::joined(parts));
        let plain = opencode::refuse_substitutions(&keys.clone().into(), &SUBSTITUTIONS);
        self.unless_refused(&place, plain)?;
        let text = take_text(&mut keys, inline.body).unwrap_or_default().trim_end().to_owned();
        let new = self.translated_prompt(home, inline.kind, place, name, (keys, text))?;
        new.originals.clear();
        new.completed_by = places.iter().skip(1).cloned().collect();
        Some(())
    }
}

fn with_text(prompt: Translation) -> Result<Translation, Refusal> {
    let text = prompt.keys.get("body").or(prompt.keys.get("content")).and_then(Value::as_str);
    let has_text = text.is_some_and(|text| !text.trim().is_empty());
    if has_text { Ok(prompt) } else { Err(invalid("it has no text")) }
}
