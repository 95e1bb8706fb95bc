//! A Markdown definition: the defaults that its file name gives, and the key that its body fills.

use crate::id::default_id;
use crate::{Code, DefinitionKind, Diagnostic, Markdown, ModuleKind, Object, Source, Value, slug};

/// What a Markdown file says without a key in its frontmatter.
#[derive(Debug)]
pub struct Implied {
    /// The keys that have a value unless the frontmatter gives another.
    pub defaults: Vec<(&'static str, Value)>,
    /// The key that the text below the frontmatter fills, if its kind has one.
    pub body_key: Option<&'static str>,
}

impl Implied {
    /// For the file called `stem`, whose frontmatter has `keys`.
    pub fn of(kind: DefinitionKind, stem: &str, keys: &Object) -> Self {
        let mut defaults = vec![("id", default_id(stem).into()), ("title", stem.into())];
        let body_key = match (kind, module_kind(keys)) {
            (DefinitionKind::Flow, _) => None,
            (DefinitionKind::Agent, _) => Some("body"),
            (_, "section") => {
                defaults.extend([("kind", "section".into()), ("continues", false.into())]);
                Some("body")
            }
            (_, "include") => Some("content"),
            (_, "subagent") => {
                defaults.extend([("name", stem.into()), ("content", "".into())]);
                Some("content")
            }
            (_, "mcp-server" | "skill") => {
                defaults.push(("name", stem.into()));
                None
            }
            _ => None,
        };
        Self { defaults, body_key }
    }
}

fn module_kind(keys: &Object) -> &str {
    keys.get("kind").and_then(Value::as_str).unwrap_or("section")
}

/// The fields that a JSON definition would have spelt out.
pub fn markdown_fields(
    kind: DefinitionKind,
    stem: &str,
    source: &Source,
) -> Result<Value, Diagnostic> {
    let refuse = |pointer: &str, message: String, help: &str| {
        Err(Diagnostic::error(Code::InvalidDefinition, message)
            .at(source.origin().locate_key(pointer))
            .help(help))
    };
    let Markdown { frontmatter: mut fields, mut body } = Markdown::parse(source)?;
    if body.ends_with('\n') {
        body.pop();
    }

    // Unquoted, a heading is a YAML comment, and would vanish without a word.
    if fields.get("heading") == Some(&Value::Null) {
        let help = "Put it in quotes, as in `heading: \"## Style\"`.";
        return refuse("heading", "`heading` is empty, since `#` starts a comment".into(), help);
    }

    if !fields.contains_key("id") && slug(stem).is_empty() {
        let message = "the file's name has no letter or digit to make an id of".into();
        return refuse("", message, "Rename the file, or give it an `id`.");
    }

    let module_kind = module_kind(&fields).to_owned();
    if kind == DefinitionKind::Flow {
        let help = "Write it as a `.json` file.";
        return refuse("", "a flow cannot be written in Markdown".into(), help);
    }
    if kind == DefinitionKind::Module && module_kind == "skill" {
        let help = format!("Move the text to `{stem}/SKILL.md`.");
        return refuse("kind", "a skill is a folder, not a Markdown file".into(), &help);
    }

    let Implied { mut defaults, body_key } = Implied::of(kind, stem, &fields);
    match body_key {
        _ if body.trim().is_empty() => {}
        Some(key) if fields.contains_key(key) => {
            let message = format!("`{key}` is given twice: as a key, and as the text below");
            return refuse(key, message, "Keep one of the two.");
        }
        Some(key) => defaults.insert(0, (key, body.into())),
        None if ModuleKind::NAMES.contains(&module_kind.as_str()) => {
            let message =
                format!("a {module_kind} module has no use for the text below its frontmatter");
            return refuse("kind", message, "Move the text to `description`, or to a section.");
        }
        None => {}
    }
    for (key, value) in defaults {
        fields.entry(key.to_owned()).or_insert(value);
    }
    Ok(Value::Object(fields))
}
