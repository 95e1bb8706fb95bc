//! Files to definitions: JSON, Markdown with frontmatter, and skill folders.

mod markdown;
mod tree;

use camino::Utf8Path;
use serde::Deserialize;

pub use tree::{SKILL_FILE, SKILL_SIDECAR, SourceFile};

use crate::value::Fields;
use crate::{
    Definition, DefinitionId, DefinitionKind, Diagnostic, HarnessSet, Module, ModuleId, ModuleKind,
    Origin, Source, Value, did_you_mean, quoted_list,
};

/// The sizes beyond which input is refused.
pub mod limits {
    /// Bytes in a definition or an included file.
    pub const DEFINITION_BYTES: u64 = 4 << 20;
    /// Bytes in a skill's supporting file.
    pub const SUPPORTING_FILE_BYTES: u64 = 64 << 20;
    /// Source files in a project.
    pub const SOURCE_FILES: usize = 200_000;
    /// Levels of JSON or YAML nesting.
    pub const NESTING: usize = 64;
}

/// Definitions as they were read, with everything that was wrong on the way.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Definitions {
    /// What could be read.
    pub found: Vec<(Definition, Origin)>,
    /// The ids of those that could not, so that references to them are not reported as well.
    pub broken: Vec<DefinitionId>,
    /// The problems.
    pub problems: Vec<Diagnostic>,
}

impl Definitions {
    /// Adds a definition that was built in code.
    pub fn push(&mut self, definition: impl Into<Definition>) {
        self.found.push((definition.into(), Origin::default()));
    }

    /// Adds what the file called `file` defines: as Markdown if it ends in `.md`, else as JSON.
    pub fn read_file(&mut self, kind: DefinitionKind, file: &str, bytes: &[u8]) {
        let path = Utf8Path::new(file);
        let stem = path.file_stem().unwrap_or_default();
        let parsed = decode(file, bytes).and_then(|source| {
            let value = match extension(path).as_str() {
                "md" => markdown::fields(kind, stem, &source)?,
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
            Ok((value, origin)) => self.read_value(kind, &value, origin),
            Err(error) => self.reject(kind, stem, error),
        }
    }

    /// Adds the definition that `value` spells.
    pub fn read_value(&mut self, kind: DefinitionKind, value: &Value, origin: Origin) {
        let mut fields = Fields::new(value, &origin);
        fields.read_part::<Provenance>(&["source"]);
        let definition = match kind {
            DefinitionKind::Module => {
                self.read_module(&mut fields, &origin).map(Definition::Module)
            }
            DefinitionKind::Agent => fields.read().map(Definition::Agent),
            DefinitionKind::Flow => fields.read().map(Definition::Flow),
        };
        let problems = fields.into_problems();
        match definition.filter(|_| problems.is_empty()) {
            Some(definition) => self.found.push((definition, origin)),
            None => {
                let id = value.get("id").and_then(Value::as_str);
                self.broken.extend(id.and_then(|id| DefinitionId::new(kind, id).ok()));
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
        }

        #[derive(Deserialize)]
        struct Tag {
            kind: String,
        }

        let header = fields.read_part::<Header>(&["id", "title", "description", "target"]);
        let Tag { kind } = fields.read_part(&["kind"])?;
        if !ModuleKind::NAMES.contains(&kind.as_str()) {
            let all = format!("Use {}.", quoted_list(ModuleKind::NAMES, "or"));
            self.problems.push(
                Diagnostic::error(
                    "invalid-value",
                    format!("unknown kind `{}`", kind.escape_debug()),
                )
                .at(origin.locate("kind"))
                .help(did_you_mean(&kind, ModuleKind::NAMES, all)),
            );
        }
        let kind = ModuleKind::read(&kind, fields)?;
        let Header { id, title, description, target } = header?;
        Some(Module { id, title, description, target, kind })
    }

    /// Records a file that cannot be read at all, under the id that its name suggests.
    fn reject(&mut self, kind: DefinitionKind, stem: &str, error: Diagnostic) {
        self.broken.extend(DefinitionId::new(kind, &default_id(stem)).ok());
        self.problems.push(error);
    }
}

impl<T: Into<Definition>> FromIterator<T> for Definitions {
    fn from_iter<I: IntoIterator<Item = T>>(definitions: I) -> Self {
        let found = definitions.into_iter().map(|each| (each.into(), Origin::default())).collect();
        Self { found, ..Self::default() }
    }
}

/// A key that is accepted for the sake of other tools' files. The id alone says whose a definition is.
#[derive(Deserialize)]
struct Provenance {
    #[serde(rename = "source")]
    _source: Option<Author>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Author {
    BuiltIn,
    Custom,
}

pub(crate) fn default_id(stem: &str) -> String {
    format!("{}{}", crate::id::CUSTOM_PREFIX, crate::slug(stem))
}

fn extension(path: &Utf8Path) -> String {
    path.extension().unwrap_or_default().to_ascii_lowercase()
}

fn decode(file: &str, bytes: &[u8]) -> Result<Source, Diagnostic> {
    if bytes.len() as u64 > limits::DEFINITION_BYTES {
        let limit = limits::DEFINITION_BYTES >> 20;
        return Err(whole_file_error(
            "limit",
            file,
            format!("the file is over the limit of {limit} MiB"),
        )
        .help("Split it into smaller files."));
    }
    Source::decode(file, bytes)
}

fn whole_file_error(code: &'static str, file: &str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, message).at(Source::new(file, "").position(0))
}
