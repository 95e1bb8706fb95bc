//! Reads a definition's keys from its files, whether stated or implied, and writes changed keys
//! back.

use std::collections::BTreeMap;

use taskflow_schema::{
    Code, DefinitionKind, Diagnostic, Implied, Markdown, Object, Origin, ProjectPath, SKILL_FILE,
    SKILL_SIDECAR, Source, Value, markdown_fields, shorten_flow_like, spell_out_flow,
};
use taskflow_syntax::rewrite;

use super::draft::{Draft, inside};
use crate::Error;

/// Where and in which form a definition is stored.
#[derive(Debug, Clone)]
pub(super) struct DefinitionFile {
    pub(super) kind: DefinitionKind,
    /// Its file, or a skill's folder.
    pub(super) path: ProjectPath,
    pub(super) form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Json,
    /// One of several in a JSON list.
    Item(usize),
    Markdown,
    Skill,
}

impl DefinitionFile {
    /// The storage of the definition at `origin`, which must be a file of the project or of a pack.
    pub(super) fn of(kind: DefinitionKind, origin: &Origin) -> Self {
        let (source, index) = origin.stored().expect("a project's definitions come from files");
        Self::at(kind, source.file().parse().expect("a source's name is its path"), index)
    }

    pub(super) fn at(kind: DefinitionKind, file: ProjectPath, index: Option<usize>) -> Self {
        let is_named = |name| file.file_name().eq_ignore_ascii_case(name);
        let is_skill = is_named(SKILL_FILE) || is_named(SKILL_SIDECAR);
        let is_markdown =
            file.as_path().extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
        match (file.parent().filter(|_| is_skill && kind == DefinitionKind::Module), index) {
            (Some(folder), _) => Self { kind, path: folder, form: Form::Skill },
            (_, Some(index)) => Self { kind, path: file, form: Form::Item(index) },
            _ if is_markdown => Self { kind, path: file, form: Form::Markdown },
            _ => Self { kind, path: file, form: Form::Json },
        }
    }

    /// The name from which the definition's id and title are made, if it states none.
    pub(super) fn stem(&self) -> &str {
        match self.form {
            Form::Skill => self.path.file_name(),
            _ => self.path.as_path().file_stem().unwrap_or_default(),
        }
    }

    /// The [`stem`](Self::stem), unless the file holds a list of definitions.
    fn own_stem(&self) -> Option<&str> {
        (!matches!(self.form, Form::Item(_))).then(|| self.stem())
    }

    /// Reads the definition's keys, including `x-` keys and the like. A script gets both its `file`
    /// and its `content`.
    pub(super) fn fields(&self, draft: &Draft<'_>) -> Result<Value, Error> {
        let mut fields = match self.form {
            Form::Json => text(draft, &self.path)?.json()?,
            Form::Item(index) => {
                item(&mut text(draft, &self.path)?.json()?, index, &self.path)?.clone()
            }
            Form::Markdown => markdown_fields(self.kind, self.stem(), &text(draft, &self.path)?)?,
            Form::Skill => {
                let mut keys = self.sidecar(draft)?.unwrap_or_default().into_object();
                for (key, value) in self.skill_defaults() {
                    keys.entry(key.to_owned()).or_insert(value);
                }
                keys.insert("kind".to_owned(), "skill".into());
                let content = text(draft, &self.skill_file(draft)?)?;
                keys.insert("content".to_owned(), content.text().into());
                keys.into()
            }
        };
        if self.kind == DefinitionKind::Flow {
            fields = spell_out_flow(&fields, self.own_stem());
        }
        if let Some((script, path)) = self.script(&mut fields)
            && let Some(source) = draft.text(&path)?
        {
            script.entry("content".to_owned()).or_insert(source.text_with_lf().into());
        }
        Ok(fields)
    }

    /// Writes `fields`, a changed copy of [`fields`](Self::fields), to the definition's files.
    pub(super) fn write(&self, draft: &mut Draft<'_>, mut fields: Value) -> Result<(), Error> {
        if let Some((script, path)) = self.script(&mut fields)
            && let Some(old) = draft.text(&path)?
            && let Some(content) = script.get("content").and_then(Value::as_str)
        {
            draft.set_text(&path, &rewrite::prose(old.text(), content))?;
            script.shift_remove("content");
        }
        let like = |written: &Value| match self.kind {
            DefinitionKind::Flow => shorten_flow_like(&fields, written, self.own_stem()),
            _ => fields.clone(),
        };
        match self.form {
            Form::Json => {
                let fields = like(&text(draft, &self.path)?.json()?);
                write_json(draft, &self.path, &fields)
            }
            Form::Item(index) => {
                let mut list = text(draft, &self.path)?.json()?;
                let written = item(&mut list, index, &self.path)?;
                *written = like(written);
                write_json(draft, &self.path, &list)
            }
            Form::Markdown => self.write_markdown(draft, fields.into_object()),
            Form::Skill => self.write_skill(draft, fields.into_object()),
        }
    }

    fn write_markdown(&self, draft: &mut Draft<'_>, mut keys: Object) -> Result<(), Error> {
        let source = text(draft, &self.path)?;
        let Markdown { frontmatter: old_keys, body: old_body } = Markdown::parse(&source)?;
        let Implied { defaults, body_key } = Implied::of(self.kind, self.stem(), &keys);
        let old_text = old_body.strip_suffix('\n').unwrap_or(&old_body);
        // Blank text, or a carriage return, would not be read back from below the frontmatter.
        let fits = |text: &str| {
            !text.trim().is_empty() && (text == old_text || !text.contains(['\r', '\0']))
        };
        let below = body_key.filter(|key| !old_keys.contains_key(*key));
        let below =
            below.and_then(|key| Some((key, keys.get(key)?.as_str().filter(|text| fits(text))?)));
        let body = match below {
            Some((_, text))
                if old_text == old_body && !old_body.is_empty() && !text.ends_with('\n') =>
            {
                text.to_owned()
            }
            Some((_, text)) => format!("{text}\n"),
            None if old_body.trim().is_empty() => old_body.clone(),
            None => String::new(),
        };
        let below = below.map(|(key, _)| key);
        keys.retain(|key, value| {
            Some(key.as_str()) != below && must_be_written(key, value, &old_keys, &defaults)
        });
        let markdown = Markdown { frontmatter: keys, body };
        draft.set_text(&self.path, &rewrite::markdown(&source, &markdown)?)
    }

    fn write_skill(&self, draft: &mut Draft<'_>, mut keys: Object) -> Result<(), Error> {
        if let Some(Value::String(content)) = keys.shift_remove("content") {
            draft.set_text(&self.skill_file(draft)?, &content)?;
        }
        let sidecar = inside(&self.path, SKILL_SIDECAR)?;
        let old = self.sidecar(draft)?;
        let old_keys = old.clone().unwrap_or_default().into_object();
        keys.retain(|key, value| must_be_written(key, value, &old_keys, &self.skill_defaults()));
        match old {
            Some(_) => write_json(draft, &sidecar, &keys.into()),
            None if keys.is_empty() => Ok(()),
            None => draft.set_text(&sidecar, &format!("{:#}\n", Value::from(keys))),
        }
    }

    fn sidecar(&self, draft: &Draft<'_>) -> Result<Option<Value>, Error> {
        let source = draft.text(&inside(&self.path, SKILL_SIDECAR)?)?;
        Ok(source.map(|source| source.json()).transpose()?)
    }

    fn skill_defaults(&self) -> Vec<(&'static str, Value)> {
        let kind = Object::from([("kind".to_owned(), "skill".into())]);
        let mut defaults = Implied::of(self.kind, self.stem(), &kind).defaults;
        defaults.push(("kind", "skill".into()));
        defaults
    }

    /// The skill's `SKILL.md`, in whatever case it is spelt.
    fn skill_file(&self, draft: &Draft<'_>) -> Result<ProjectPath, Error> {
        let usual = inside(&self.path, SKILL_FILE)?;
        let mut files = draft.files_below(&self.path)?.into_iter();
        Ok(files.find(|path| path.as_str().eq_ignore_ascii_case(usual.as_str())).unwrap_or(usual))
    }

    /// A hook's `script`, if that names a file, and the file's path.
    pub(super) fn script<'v>(
        &self,
        fields: &'v mut Value,
    ) -> Option<(&'v mut Object, ProjectPath)> {
        let Value::Object(keys) = fields else { return None };
        let Value::Object(script) = keys.get_mut("script")? else { return None };
        let path = self.path.parent()?.join(script.get("file")?.as_str()?).ok()?;
        Some((script, path))
    }
}

impl Draft<'_> {
    /// Calls `change` with the index and the fields of each of `definitions`, and writes the
    /// result. A file that holds several definitions is read and written once.
    pub(super) fn change_each(
        &mut self,
        definitions: &[DefinitionFile],
        mut change: impl FnMut(usize, &mut Value),
    ) -> Result<(), Error> {
        let mut lists: BTreeMap<&ProjectPath, Value> = BTreeMap::new();
        for (index, stored) in definitions.iter().enumerate() {
            if let Form::Item(place) = stored.form {
                if !lists.contains_key(&stored.path) {
                    lists.insert(&stored.path, text(self, &stored.path)?.json()?);
                }
                let list = lists.get_mut(&stored.path).expect("it was read just now");
                change(index, item(list, place, &stored.path)?);
            } else {
                let mut fields = stored.fields(self)?;
                change(index, &mut fields);
                stored.write(self, fields)?;
            }
        }
        lists.into_iter().try_for_each(|(path, list)| write_json(self, path, &list))
    }
}

/// Whether a key must be written in the file: it is there already, or its value is not the default.
fn must_be_written(key: &str, value: &Value, old: &Object, defaults: &[(&str, Value)]) -> bool {
    old.contains_key(key) || defaults.iter().all(|(name, default)| (*name, default) != (key, value))
}

pub(super) fn write_json(
    draft: &mut Draft<'_>,
    path: &ProjectPath,
    value: &Value,
) -> Result<(), Error> {
    draft.set_text(path, &rewrite::json(&text(draft, path)?, value)?)
}

pub(super) fn text(draft: &Draft<'_>, path: &ProjectPath) -> Result<Source, Error> {
    draft.text(path)?.ok_or_else(|| changed_meanwhile(path))
}

fn item<'v>(list: &'v mut Value, index: usize, path: &ProjectPath) -> Result<&'v mut Value, Error> {
    let Value::Array(items) = list else { return Err(changed_meanwhile(path)) };
    items.get_mut(index).ok_or_else(|| changed_meanwhile(path))
}

pub(super) fn changed_meanwhile(path: &ProjectPath) -> Error {
    let problem =
        Diagnostic::error(Code::StaleRevision, format!("`{path}` changed while it was being read"));
    Error::Refused(problem.help("Try again.").into())
}
