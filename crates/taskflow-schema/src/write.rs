//! Writes definitions as files for people to edit. This is the reverse of loading.

use crate::load::default_id;
use crate::{Definition, Markdown, ModuleKind, Value};

/// A definition as a file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DefinitionFile {
    /// The file's name, with its extension.
    pub name: String,
    /// The file's text.
    pub text: String,
}

impl Definition {
    /// This definition as a file called `stem`: Markdown if it is mostly prose, else JSON.
    ///
    /// A skill's supporting files are not part of it.
    pub fn to_file(&self, stem: &str) -> DefinitionFile {
        let mut fields = Value::of(self).into_object();
        let body_key = match self {
            Self::Agent(_) => "body",
            Self::Module(module) => match module.kind {
                ModuleKind::Section(_) => "body",
                ModuleKind::Subagent(_) | ModuleKind::Include(_) => "content",
                _ => "",
            },
            Self::Flow(_) => "",
        };
        // Markdown cannot hold a blank body, a CRLF or a NUL, and a file called README is skipped.
        let fits = |body: &&str| !body.trim().is_empty() && !body.contains(['\r', '\0']);
        let body = fields.get(body_key).and_then(Value::as_str).filter(fits);
        let Some(body) = body.filter(|_| {
            !stem.eq_ignore_ascii_case("README") && !stem.eq_ignore_ascii_case("SKILL")
        }) else {
            return DefinitionFile {
                name: format!("{stem}.json"),
                text: format!("{:#}\n", Value::Object(fields)),
            };
        };

        let body = format!("{body}\n");
        let defaults = Value::object([
            ("id", default_id(stem).into()),
            ("title", stem.into()),
            ("name", stem.into()),
            ("kind", "section".into()),
            ("continues", false.into()),
        ]);
        fields.retain(|key, value| key != body_key && defaults.get(key) != Some(value));
        DefinitionFile {
            name: format!("{stem}.md"),
            text: Markdown { frontmatter: fields, body }.to_string(),
        }
    }
}
