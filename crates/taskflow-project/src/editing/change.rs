//! Creates and patches definitions.

use taskflow_fs::File;
use taskflow_resolve::LookupError;
use taskflow_schema::{
    Code, Definition, DefinitionId, DefinitionKind, Definitions, Diagnostic, Diagnostics, Origin,
    SKILL_FILE, Subcommand, Value, hint,
};

use super::carry::carry;
use super::definition_file::{DefinitionFile, changed_meanwhile};
use super::draft::{Draft, exists, inside};
use super::masks::Masks;
use super::patch::Patch;
use crate::Error;
use crate::scaffold::is_reserved_stem;

impl Draft<'_> {
    pub(super) fn patch(&mut self, name: &str, patch: &Patch) -> Result<(), Error> {
        let found = self.find(name)?;
        let mut stages = patch.apply(&found.shown)?;
        let patched = stages.pop().expect("the result is a stage");
        if patched.get("id") != found.shown.get("id") {
            let rename = Subcommand::Rename.with(format!("{} NEW", found.id));
            let help = hint!["Run ", rename, ", which changes every reference too."];
            let message = "a patch cannot change a definition's `id`".to_owned();
            return Err(Error::invalid(Code::InvalidPatch, message, help));
        }
        self.touched.insert(found.id.clone());
        if patched == found.shown {
            return Ok(());
        }
        let stored = match found.built_in_or_pack_entry() {
            Some(entry) => {
                let news = "is now the project's own copy, and no longer follows its original";
                self.hints.push(format!("`{}` {news}.", found.id).into());
                self.eject(entry, entry.written())?
            }
            None => self.own(&found.id, &found.origin)?,
        };
        self.change(&stored, &found.shown, &stages, &patched)
    }

    pub(crate) fn create(&mut self, kind: DefinitionKind, fields: &Value) -> Result<(), Error> {
        let masks = Masks::of(&Value::Null);
        masks.refuse_masks(fields, None)?;
        masks.refuse_masks_as_secrets(fields)?;
        let definition = read(kind, fields)?;
        let id = definition.id();
        let stem = self.stem_for_new_id(&id)?;
        let file = definition.to_file(&stem);
        let (name, text) = match fields.get("content").and_then(Value::as_str) {
            Some(text) if fields.get("kind") == Some(&"skill".into()) => {
                (format!("{stem}/{SKILL_FILE}"), text.to_owned())
            }
            _ => (file.name, file.text),
        };
        let stored = DefinitionFile::at(kind, inside(&self.folder(kind), &name)?, None);
        if !self.files_below(&stored.path)?.is_empty() {
            return Err(exists(&stored.path).into());
        }
        self.add(&inside(&self.folder(kind), name)?, File::new(text.into_bytes()))?;
        self.touched.insert(id);
        // The new file has only the keys that loading keeps. Add the others, such as `x-` keys.
        let mut whole = definition.to_value().into_object();
        let given = fields.clone().into_object().into_iter();
        whole.extend(given.filter(|(key, _)| key.starts_with("x-") || key == "$schema"));
        self.rewrite_as(&stored, &whole.into())
    }

    /// The file stem for the new definition `id`. It is an error if the id is invalid or taken.
    pub(crate) fn stem_for_new_id(&mut self, id: &DefinitionId) -> Result<String, Error> {
        let stem = id.as_str().strip_prefix("custom:").filter(|stem| !is_reserved_stem(stem));
        let stem = stem.ok_or_else(|| {
            let message = format!("`{}` cannot be the id of a new definition", id.as_str());
            let help = "Use `custom:` and a few words, such as `custom:house-style`.";
            Error::invalid(Code::InvalidValue, message, help)
        })?;
        let registry = self.after()?.registry();
        if registry.entry(id).is_some()
            || matches!(registry.require_whole(id), Err(LookupError::Broken { .. }) if self.find(&id.to_string()).is_ok())
        {
            let help = "Choose another id, or change that one.";
            return Err(Error::invalid(Code::Exists, format!("`{id}` exists already"), help));
        }
        if self.personal()?.is_some_and(|personal| personal.registry().entry(id).is_some()) {
            let message = format!("`{id}` exists already, among your personal definitions");
            return Err(Diagnostic::error(Code::Exists, message).help("Choose another id.").into());
        }
        self.require_never_renamed(id)?;
        Ok(stem.to_owned())
    }

    /// Where the project's own definition `id` is stored. It is an error if its file has changed
    /// since it was loaded.
    pub(super) fn own(&self, id: &DefinitionId, origin: &Origin) -> Result<DefinitionFile, Error> {
        let stored = DefinitionFile::of(id.kind(), origin);
        let is_unchanged = origin.stored().is_some_and(|(loaded, _)| {
            let now = loaded.file().parse().ok().and_then(|path| self.text(&path).ok()?);
            now.is_some_and(|now| now.text() == loaded.text())
        });
        if is_unchanged { Ok(stored) } else { Err(changed_meanwhile(&stored.path)) }
    }

    /// Makes the smallest change to the files of `stored` after which `show` gives `wanted`.
    pub(super) fn rewrite_as(
        &mut self,
        stored: &DefinitionFile,
        wanted: &Value,
    ) -> Result<(), Error> {
        let present = read(stored.kind, &stored.fields(self)?)?.to_value();
        self.change(stored, &present, &[], wanted)
    }

    /// Writes the change from `old`, through each of `stages`, to `new` into the files of `stored`.
    /// All the values are in the form that `show` gives.
    fn change(
        &mut self,
        stored: &DefinitionFile,
        old: &Value,
        stages: &[Value],
        new: &Value,
    ) -> Result<(), Error> {
        let wanted = read(stored.kind, new);
        // A missing key means JSON's default. Markdown's default may differ, so the key is filled
        // in.
        let mut new = new.clone().into_object();
        for (key, value) in wanted.iter().flat_map(|wanted| wanted.to_value().into_object()) {
            new.entry(key).or_insert(value);
        }
        let mut new = Value::from(new);
        let names_a_script = stored.script(&mut new).is_some();
        let (mut fields, mut shown) = (stored.fields(self)?, old);
        let own_script = stored.script(&mut fields).map(|(_, path)| path);
        // Finds a script `file` that is not this hook's own while `content` is set too. Writing
        // those fields would overwrite that file with this hook's script.
        let other_script = |fields: &mut Value| {
            let (script, path) = stored.script(fields)?;
            (script.contains_key("content") && Some(&path) != own_script.as_ref()).then_some(path)
        };
        for stage in stages.iter().chain([&new]) {
            (fields, shown) = (carry(&fields, shown, stage), stage);
            if other_script(&mut fields).is_none() {
                stored.write(self, fields.clone())?;
            }
        }
        if let Some(path) = other_script(&mut fields) {
            let message = format!("the script would have both a `content` and the file `{path}`");
            let help = "To run that file as it is, also remove `/script/content` in the patch.";
            return Err(Diagnostic::error(Code::InvalidPatch, message).help(help).into());
        }

        let written = stored.fields(self).ok().and_then(|fields| read(stored.kind, &fields).ok());
        match (wanted, written) {
            // These errors are reported later, with their locations, when the draft is loaded.
            (Err(_), None) => Ok(()),
            (Err(problems), Some(_)) => Err(problems.into()),
            (Ok(wanted), written) if names_a_script || written.as_ref() == Some(&wanted) => Ok(()),
            (Ok(_), _) => {
                let message =
                    format!("the file format of `{}` cannot express this change", stored.path);
                let help = "Create a new definition of the kind that you need.";
                Err(Error::invalid(Code::CannotEdit, message, help))
            }
        }
    }
}

/// Parses `fields` as a definition. If a script has both `content` and `file`, `content` wins.
fn read(kind: DefinitionKind, fields: &Value) -> Result<Definition, Diagnostics> {
    let mut fields = fields.clone();
    if let Value::Object(keys) = &mut fields
        && let Some(Value::Object(script)) = keys.get_mut("script")
        && script.contains_key("content")
    {
        script.shift_remove("file");
    }
    let mut read = Definitions::default();
    read.read_value(kind, &fields, Origin::default());
    Diagnostics::check(read.problems)?;
    Ok(read.found.pop().expect("what has no problem is found").0)
}
