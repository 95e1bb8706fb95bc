//! Writes definitions as files for people to edit. This is the reverse of loading.

use crate::{Definition, Implied, Markdown, Value};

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
        let mut fields = self.to_value().into_object();
        let Implied { defaults, body_key } = Implied::of(self.id().kind(), stem, &fields);
        // Markdown cannot hold a blank body, a CRLF or a NUL, and a file called README is skipped.
        let fits = |body: &&str| !body.trim().is_empty() && !body.contains(['\r', '\0']);
        let is_reserved = ["README", "SKILL"].iter().any(|name| name.eq_ignore_ascii_case(stem));
        let body = body_key.and_then(|key| fields.get(key)?.as_str()).filter(fits);
        let Some(body) = body.filter(|_| !is_reserved).map(|body| format!("{body}\n")) else {
            let text = format!("{:#}\n", Value::Object(fields));
            return DefinitionFile { name: format!("{stem}.json"), text };
        };
        fields.retain(|key, value| {
            let is_implied = defaults.iter().any(|(name, default)| name == key && default == value);
            Some(key.as_str()) != body_key && !is_implied
        });
        let text = Markdown { frontmatter: fields, body }.to_string();
        DefinitionFile { name: format!("{stem}.md"), text }
    }
}
