//! The places in which one definition, or a config, names another. Prose is not among them.

use taskflow_resolve::Registry;
use taskflow_schema::{
    Code, DefinitionId, DefinitionKind, Definitions, Diagnostic, Object, Origin, ProjectPath,
    Source, Value,
};

use super::definition_file::DefinitionFile;
use super::draft::Draft;
use crate::Error;

/// The user's definitions and configs that name one definition.
#[derive(Default)]
pub(super) struct Mentions {
    pub(super) definitions: Vec<(DefinitionId, Origin)>,
    /// Each config that names the definition, with the keys under which it does.
    pub(super) configs: Vec<(ProjectPath, Source, Vec<&'static str>)>,
}

/// Puts `new` in the place of the id `old`.
pub(super) struct Renaming<'a> {
    pub(super) old: &'a DefinitionId,
    pub(super) new: &'a str,
}

impl Draft<'_> {
    /// Finds what names `id`, in the project and in the personal definitions.
    pub(super) fn mentions(&mut self, id: &DefinitionId) -> Result<Mentions, Error> {
        let mut layers = vec![self.after()?.own_files()?];
        layers.extend(self.personal()?.map(|personal| personal.own_files()).transpose()?);
        let (probe, mut mentions) = (Renaming { old: id, new: "" }, Mentions::default());
        for (config, tree) in layers {
            let files = tree.files.clone();
            let definitions = tree.into_definitions();
            refuse_unreadable(id, &definitions, &files)?;
            for (definition, origin) in definitions.found {
                if probe.in_definition(definition.id().kind(), &mut definition.to_value()) {
                    mentions.definitions.push((definition.id(), origin));
                }
            }
            for (user, origin) in definitions.invalid {
                let mut fields = DefinitionFile::of(user.kind(), &origin).fields(self)?;
                if probe.in_definition(user.kind(), &mut fields) {
                    mentions.definitions.push((user, origin));
                }
            }
            let keys = probe.in_config(&mut config.source().json()?, self.after()?.registry());
            if !keys.is_empty() {
                let path = config.source().file().parse().expect("a config's name is its path");
                mentions.configs.push((path, config.source().clone(), keys));
            }
        }
        Ok(mentions)
    }
}

/// Refuses if a file that does not parse mentions `id`, because a reference there could be neither
/// found nor changed.
fn refuse_unreadable(
    id: &DefinitionId,
    definitions: &Definitions,
    files: &[taskflow_schema::SourceFile],
) -> Result<(), Diagnostic> {
    let found = definitions.found.iter().map(|(_, origin)| origin);
    let origins = found.chain(definitions.invalid.iter().map(|(_, origin)| origin));
    let read: std::collections::HashSet<_> = origins.filter_map(Origin::file).collect();
    let errors = definitions.problems.iter().filter(|problem| problem.is_error());
    let places = errors.filter_map(|error| error.location.as_deref());
    for place in places.filter(|place| !read.contains(place.file.as_str())) {
        let file = files.iter().find(|file| file.path == place.file.as_str());
        if file.is_some_and(|file| String::from_utf8_lossy(&file.bytes).contains(id.as_str())) {
            let message =
                format!("`{}` cannot be read, and mentions `{}`", place.file, id.as_str());
            return Err(Diagnostic::error(Code::BrokenDefinition, message)
                .at(place.clone())
                .help("Fix that file first."));
        }
    }
    Ok(())
}

impl Renaming<'_> {
    /// Changes the references in a definition of `kind`, and says whether it had any.
    pub(super) fn in_definition(&self, kind: DefinitionKind, fields: &mut Value) -> bool {
        use DefinitionKind::{Agent, Flow, Module};

        let before = fields.clone();
        let module_kind = before.get("kind").and_then(Value::as_str).unwrap_or_default();
        let places: &[&[&str]] = match (self.old.kind(), kind, module_kind) {
            (Module, Agent, _) => &[&["modules"], &["subagents"]],
            (Module, Module, "bundle" | "subagent") => &[&["modules"]],
            (Module, Flow, _) => &[&["install"]],
            (Agent, Module, "status-transition") => &[&["agent"]],
            (Agent, Module, "handover") => &[&["to"]],
            (Agent, Flow, _) => {
                &[&["agents"], &["entryAgents"], &["flow", "from"], &["flow", "to"]]
            }
            _ => &[],
        };
        for place in places {
            each_text(fields, place, &mut |text| self.in_exact_id(text));
        }
        if (self.old.kind(), kind) == (Agent, Flow) {
            self.in_keys(fields, "layout");
        }
        if self.old.kind() == Module && before.get("template") == Some(&true.into()) {
            *fields = fields.map_text(&mut |text| self.in_includes(text));
        }
        *fields != before
    }

    /// Changes the references in a config, and returns the keys that had any. `registry` must still
    /// have the old id.
    pub(super) fn in_config(&self, config: &mut Value, registry: &Registry) -> Vec<&'static str> {
        let before = config.clone();
        let mut by_any_name = |text: &mut String| self.by_any_name(text, registry);
        for place in [&["install"][..], &["accept", "id"], &["packs", "*", "skip"]] {
            each_text(config, place, &mut by_any_name);
        }
        let is_agent = |id: &str| id.parse().is_ok_and(|id| registry.agent(&id).is_some());
        match self.old {
            DefinitionId::Agent(_) => self.in_keys(config, "extend"),
            DefinitionId::Module(id) => {
                each_text(config, &["extend", "*"], &mut |text| self.in_exact_id(text));
                // A subagent can be extended too, unless an agent has its id.
                if !is_agent(id.as_str()) {
                    self.in_keys(config, "extend");
                }
            }
            DefinitionId::Flow(_) => {}
        }
        let keys = ["install", "extend", "accept", "packs"];
        keys.into_iter().filter(|key| config.get(key) != before.get(key)).collect()
    }

    /// Renames `text` if it is exactly the old id.
    fn in_exact_id(&self, text: &mut String) {
        if text == self.old.as_str() {
            self.new.clone_into(text);
        }
    }

    /// Renames `text` if it is any spelling of the old id. A config may leave off the kind or
    /// `custom:`, and so does the new name, unless that would make it ambiguous.
    fn by_any_name(&self, text: &mut String, registry: &Registry) {
        let fits = text.parse::<taskflow_schema::Reference>().is_ok_and(|name| name.fits(self.old));
        if !fits || registry.find(text).is_ok_and(|other| other.definition.id() != *self.old) {
            return;
        }
        let bare = |id: &'_ str| id.trim_start_matches("custom:").to_owned();
        let prefix = text.strip_suffix(&bare(self.old.as_str())).unwrap_or_default();
        let short = format!("{prefix}{}", bare(self.new));
        *text = if registry.find(&short).is_ok() {
            format!("{}:{}", self.old.kind(), self.new)
        } else {
            short
        };
    }

    /// Renames the old id among the keys of the object at `key`.
    fn in_keys(&self, fields: &mut Value, key: &str) {
        if let Value::Object(fields) = fields
            && let Some(Value::Object(members)) = fields.get_mut(key)
        {
            let renamed = std::mem::take(members).into_iter().map(|(mut key, value)| {
                self.in_exact_id(&mut key);
                (key, value)
            });
            *members = renamed.collect::<Object>();
        }
    }

    /// Changes the id in a template's `{% include %}`s, but not in its comments or raw text.
    fn in_includes(&self, text: &str) -> String {
        let (mut out, mut rest, mut is_raw) = (String::new(), text, false);
        while let Some(start) = rest.find('{') {
            out += &rest[..start];
            rest = &rest[start..];
            let closing = match rest.get(..2) {
                Some("{#") if !is_raw => Some("#}"),
                Some("{%") if !is_raw || keyword(rest) == "endraw" => Some("%}"),
                _ => None,
            };
            let length = closing.map_or(1, |end| rest.find(end).map_or(rest.len(), |at| at + 2));
            let mut tag = rest[..length].to_owned();
            rest = &rest[length..];
            match keyword(&tag) {
                "raw" => is_raw = true,
                "endraw" => is_raw = false,
                "include" => {
                    for quote in ["\"", "'"] {
                        let quoted = |id| [quote, id, quote].concat();
                        tag = tag.replace(&quoted(self.old.as_str()), &quoted(self.new));
                    }
                }
                _ => {}
            }
            out += &tag;
        }
        out + rest
    }
}

/// The first word of the `{% … %}` that `text` starts with.
fn keyword(text: &str) -> &str {
    let inside = text.strip_prefix("{%").unwrap_or_default().trim_start_matches(['-', '+']);
    inside.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}

/// Calls `change` on each string at the path `keys` below `value`. Every element of a list is
/// visited, and `*` matches any key.
fn each_text(value: &mut Value, keys: &[&str], change: &mut dyn FnMut(&mut String)) {
    match (value, keys) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| each_text(item, keys, change)),
        (Value::String(text), []) => change(text),
        (Value::Object(members), [wanted, rest @ ..]) => {
            let found = members.iter_mut().filter(|(key, _)| *wanted == "*" || key == wanted);
            found.for_each(|(_, member)| each_text(member, rest, change));
        }
        _ => {}
    }
}
