//! Files to definitions: JSON, Markdown with frontmatter, and skill folders.

pub(crate) mod markdown;
pub(crate) mod short_flow;
pub(crate) mod tree;

use camino::Utf8Path;
use serde::Deserialize;

use self::short_flow::spell_out_flow;
use crate::fields::Fields;
use crate::id::default_id;
use crate::{
    Code, Definition, DefinitionId, DefinitionKind, Diagnostic, HarnessSet, Module, ModuleId,
    ModuleKind, Origin, Source, Value, did_you_mean, limits, quoted_list,
};

/// Definitions as they were read, with everything that was wrong on the way.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Definitions {
    /// What could be read.
    pub found: Vec<(Definition, Origin)>,
    /// The ids of those that could not, so that references to them are not reported as well.
    pub broken: Vec<DefinitionId>,
    /// The broken modules that cannot be or hold a move or a handover, whatever their fault is.
    pub routeless: Vec<DefinitionId>,
    /// The broken ones that are at least JSON or YAML with an id, which a patch can fix.
    pub invalid: Vec<(DefinitionId, Origin)>,
    /// The problems.
    pub problems: Vec<Diagnostic>,
}

impl Definitions {
    fn append(&mut self, other: Self) {
        let Self { found, broken, routeless, invalid, problems } = other;
        self.found.extend(found);
        self.broken.extend(broken);
        self.routeless.extend(routeless);
        self.invalid.extend(invalid);
        self.problems.extend(problems);
    }

    /// Adds what the file called `file` defines: as Markdown if it ends in `.md`, else as JSON.
    pub fn read_file(&mut self, kind: DefinitionKind, file: &str, bytes: &[u8]) {
        let path = Utf8Path::new(file);
        let stem = path.file_stem().unwrap_or_default();
        let parsed = decode(file, bytes).and_then(|source| {
            let value = match extension(path).as_str() {
                "md" => markdown::markdown_fields(kind, stem, &source)?,
                _ => source.json()?,
            };
            Ok((value, source.origin()))
        });
        match parsed {
            Ok((Value::Array(values), origin)) => {
                for (index, value) in values.iter().enumerate() {
                    self.read_value(kind, value, origin.element(index));
                }
            }
            Ok((value, origin)) if kind == DefinitionKind::Flow => {
                self.read_value(kind, &spell_out_flow(&value, Some(stem)), origin);
            }
            Ok((value, origin)) => self.read_value(kind, &value, origin),
            Err(error) => self.reject(kind, stem, bytes, error),
        }
    }

    /// Adds the definition that `value` spells.
    pub fn read_value(&mut self, kind: DefinitionKind, value: &Value, origin: Origin) {
        let flow = (kind == DefinitionKind::Flow).then(|| spell_out_flow(value, None));
        let value = flow.as_ref().unwrap_or(value);
        let mut fields = Fields::new(value, &origin);
        fields.read_part::<SourceKey>(&["source"]);
        let definition = match kind {
            DefinitionKind::Module => self.read_module(&mut fields, &origin).map(Definition::from),
            DefinitionKind::Agent => fields.read().map(Definition::Agent),
            DefinitionKind::Flow => fields.read().map(Definition::Flow),
        };
        let problems = fields.into_problems();
        match definition.filter(|_| problems.is_empty()) {
            Some(definition) => self.found.push((definition, origin)),
            None => {
                let id = value.get("id").and_then(Value::as_str);
                let module_kind = value.get("kind").and_then(Value::as_str);
                self.note_broken(kind, id, module_kind.is_some_and(ModuleKind::is_routeless));
                let id = id.and_then(|id| DefinitionId::new(kind, id).ok());
                self.invalid.extend(id.map(|id| (id, origin)));
            }
        }
        self.problems.extend(problems);
    }

    fn read_module(&mut self, fields: &mut Fields<'_>, origin: &Origin) -> Option<Module> {
        #[derive(Deserialize)]
        struct Header {
            id: ModuleId,
            title: String,
            description: Option<String>,
            #[serde(default)]
            target: HarnessSet,
            #[serde(default)]
            template: bool,
        }

        #[derive(Deserialize)]
        struct Tag {
            kind: String,
        }

        let header =
            fields.read_part::<Header>(&["id", "title", "description", "target", "template"]);
        let Tag { kind } = fields.read_part(&["kind"])?;
        if !ModuleKind::NAMES.contains(&kind.as_str()) {
            let all = format!("Use {}.", quoted_list(ModuleKind::NAMES, "or"));
            let message = format!("unknown kind `{}`", kind.escape_debug());
            let error = Diagnostic::error(Code::InvalidValue, message).at(origin.locate("kind"));
            self.problems.push(error.help(did_you_mean(&kind, ModuleKind::NAMES, all)));
        }
        let kind = ModuleKind::read(&kind, fields)?;
        let Header { id, title, description, target, template } = header?;
        Some(Module { id, title, description, target, template, kind })
    }

    /// Records a file that cannot be parsed, under the ids that its name and its text suggest.
    fn reject(&mut self, kind: DefinitionKind, stem: &str, bytes: &[u8], error: Diagnostic) {
        let source = Source::decode("", bytes).ok();
        let text = source.as_ref().map(Source::text);
        let is_routeless =
            text.is_some_and(|text| values_of("kind", text).all(ModuleKind::is_routeless));
        let default = default_id(stem);
        let named = text.into_iter().flat_map(|text| values_of("id", text));
        self.note_broken(kind, named.chain([default.as_str()]), is_routeless);
        self.problems.push(error);
    }

    fn note_broken<'a>(
        &mut self,
        kind: DefinitionKind,
        ids: impl IntoIterator<Item = &'a str>,
        is_routeless: bool,
    ) {
        for id in ids.into_iter().flat_map(|id| DefinitionId::new(kind, id)) {
            if is_routeless && kind == DefinitionKind::Module {
                self.routeless.push(id.clone());
            }
            self.broken.push(id);
        }
    }
}

/// The word after each `key:` in JSON or YAML that does not parse.
fn values_of<'a>(key: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "-:/".contains(c);
    text.match_indices(key).filter_map(move |(at, _)| {
        let after =
            text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        let value =
            after.trim_start_matches(['"', '\'', ' ', '\t']).split(|c| !is_in_word(c)).next();
        value.filter(|_| !text[..at].ends_with(char::is_alphanumeric))
    })
}

impl<T: Into<Definition>> FromIterator<T> for Definitions {
    fn from_iter<I: IntoIterator<Item = T>>(definitions: I) -> Self {
        let found = definitions.into_iter().map(|each| (each.into(), Origin::default())).collect();
        Self { found, ..Self::default() }
    }
}

/// A key that is accepted for the sake of other tools' files. The id alone says whose a definition is.
#[derive(Deserialize)]
struct SourceKey {
    #[serde(rename = "source")]
    _source: Option<SourceValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SourceValue {
    BuiltIn,
    Custom,
}

fn extension(path: &Utf8Path) -> String {
    path.extension().unwrap_or_default().to_ascii_lowercase()
}

fn decode(file: &str, bytes: &[u8]) -> Result<Source, Diagnostic> {
    if bytes.len() as u64 > limits::DEFINITION_BYTES {
        let message =
            format!("the file is over the limit of {} MiB", limits::DEFINITION_BYTES >> 20);
        return Err(whole_file_error(Code::Limit, file, &message, "Split it into smaller files."));
    }
    Source::decode(file, bytes)
}

fn whole_file_error(code: Code, file: &str, message: &str, help: &str) -> Diagnostic {
    Diagnostic::error(code, message).at(Source::new(file, "").position(0)).help(help)
}
