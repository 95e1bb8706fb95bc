//! The keys of a skill's form that live in the frontmatter of its `SKILL.md`.

use serde::Serialize;
use taskflow_schema::{Diagnostic, LenientMarkdown, Markdown, Object, SKILL_FILE, Source, Value};
use taskflow_syntax::rewrite;

/// A `SKILL.md`, and the description by which a model chooses the skill.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SkillText {
    /// The whole file.
    pub content: String,
    /// The `description` in its frontmatter.
    pub description: String,
}

impl SkillText {
    /// `content` with `keys` set in its frontmatter. A key whose value is `null` is removed.
    pub fn with_keys(content: &str, keys: Object) -> Result<Self, Diagnostic> {
        let text = content.trim_start_matches('\u{feff}');
        let source = Source::new(SKILL_FILE, text);
        let strict = Markdown::parse(&source).ok();
        // Harnesses load frontmatter that is not quite YAML, such as a colon in a plain text.
        let old = strict.clone().unwrap_or_else(|| {
            let LenientMarkdown { keys, body, .. } = LenientMarkdown::read(&source);
            Markdown { frontmatter: keys, body: format!("{body}\n") }
        });
        let mut new = old.clone();
        for (key, value) in keys {
            match value {
                Value::Null => new.frontmatter.shift_remove(&key),
                value => new.frontmatter.insert(key, value),
            };
        }
        let written = match strict {
            _ if new.frontmatter == old.frontmatter => text.to_owned(),
            Some(_) => rewrite::markdown(&source, &new)?,
            None => rewrite::prose(text, &new.to_string()),
        };
        let description = new.frontmatter.get("description").filter(|it| **it != Value::Null);
        Ok(Self {
            content: [&content[..content.len() - text.len()], &written].concat(),
            description: description.map(Value::to_text).unwrap_or_default(),
        })
    }
}
