//! Gives a definition another id.

use taskflow_fs::File;
use taskflow_schema::{
    Code, DefinitionId, DefinitionKind, Diagnostic, Level, ProjectPath, Subcommand, Value, hint,
    slug,
};
use taskflow_syntax::rewrite;
use taskflow_tasks::renames;

use super::definition_file::{DefinitionFile, Form};
use super::draft::{Draft, exists, inside};
use super::found::Found;
use super::references::Renaming;
use crate::Error;

impl Draft<'_> {
    pub(super) fn rename(&mut self, name: &str, to: &str) -> Result<(), Error> {
        let found = self.find(name)?;
        require_own(&found, "renamed")?;
        let old = &found.id;
        if found.entry.as_ref().is_some_and(|entry| entry.replaces.is_some()) {
            let message = format!(
                "`{old}` overrides the definition that has this id, so it cannot be renamed"
            );
            let help = "Create a definition with the new id, and list that one in its place.";
            return Err(Error::invalid(Code::NotOwn, message, help));
        }
        let new = new_id(old.kind(), to)?;
        self.forget_rename(&new, old)?;
        let stem = self.stem_for_new_id(&new)?;
        let stored = self.own(old, &found.origin)?;

        let (mentions, renaming) = (self.mentions(old)?, Renaming { old, new: new.as_str() });
        let mut configs = Vec::new();
        for (path, source, _) in mentions.configs {
            let mut config = source.json()?;
            renaming.in_config(&mut config, self.after()?.registry());
            configs.push((path, rewrite::json(&source, &config)?));
        }
        configs.iter().try_for_each(|(path, text)| self.set_text(path, text))?;
        let file_of = |(id, origin): &(DefinitionId, _)| DefinitionFile::of(id.kind(), origin);
        let users: Vec<_> = mentions.definitions.iter().map(file_of).collect();
        self.change_each(&users, |index, fields| {
            _ = renaming.in_definition(users[index].kind, fields)
        })?;

        // Prompts and permissions refer to a skill, subagent or server by its `name`, so the name
        // is kept.
        let installed_name = found.shown.get("name").cloned();
        let moved = self.move_to(&stored, &stem)?;
        self.change_each(&[moved], |_, fields| {
            if let Value::Object(keys) = fields {
                keys.insert("id".to_owned(), new.as_str().into());
                keys.extend(installed_name.clone().map(|name| ("name".to_owned(), name)));
            }
        })?;
        if let Some(name) =
            installed_name.as_ref().and_then(Value::as_str).filter(|name| *name != stem)
        {
            self.hints.push(format!(
                "It is still installed under the name `{name}`. To change that, edit its `name`."
            ).into());
        }

        if let Some(path) = renames::path_of(old).filter(|_| self.root().level() == Level::Team) {
            self.set(&path, Some(File::new(renames::text(&new).into_bytes())))?;
        }
        self.touched.remove(old);
        self.touched.insert(new.clone());
        self.renamed.push((old.clone(), new));
        Ok(())
    }

    /// Renames the definition's file or folder to `stem`. A definition in a JSON list stays where
    /// it is.
    fn move_to(&mut self, stored: &DefinitionFile, stem: &str) -> Result<DefinitionFile, Error> {
        let folder = stored.path.parent().expect("a definition lies in a folder");
        let path = match (stored.form, stored.path.as_path().extension()) {
            (Form::Item(_), _) => return Ok(stored.clone()),
            (Form::Json | Form::Markdown, Some(extension)) => {
                inside(&folder, format!("{stem}.{extension}"))?
            }
            _ => inside(&folder, stem)?,
        };
        // On some systems, names that differ by case alone are one file.
        if slug(stored.stem()) == stem {
            return Ok(stored.clone());
        }
        let moves = match stored.form {
            Form::Skill if !self.files_below(&path)?.is_empty() => return Err(exists(&path).into()),
            Form::Skill => {
                let moved = |file: &ProjectPath| path.join(file.below(&stored.path)?).ok();
                let files = self.files_below(&stored.path)?.into_iter();
                files.filter_map(|file| Some((moved(&file)?, file))).collect()
            }
            _ => vec![(path.clone(), stored.path.clone())],
        };
        for (to, from) in moves {
            if let Some(file) = self.take(&from)? {
                self.add(&to, file)?;
            }
        }
        Ok(DefinitionFile { path, ..stored.clone() })
    }

    /// Deletes the record that `former` was renamed to `present`, because this rename undoes that
    /// one.
    fn forget_rename(
        &mut self,
        former: &DefinitionId,
        present: &DefinitionId,
    ) -> Result<(), Error> {
        let mut id = former.clone();
        for _ in 0..renames::LONGEST_CHAIN {
            let Some(next) = self.successor(&id)? else { break };
            if next == *present {
                return renames::path_of(former).map_or(Ok(()), |path| self.set(&path, None));
            }
            id = next;
        }
        Ok(())
    }

    fn successor(&self, id: &DefinitionId) -> Result<Option<DefinitionId>, Error> {
        let record = renames::path_of(id).map(|path| self.text(&path)).transpose()?.flatten();
        Ok(record.and_then(|source| renames::successor(id.kind(), &source)))
    }

    /// Refuses `id` if an agent or a flow was renamed from it. Older tasks still have that id, and
    /// would pass to the new definition.
    pub(crate) fn require_never_renamed(&self, id: &DefinitionId) -> Result<(), Error> {
        let Some((new, record)) = self.successor(id)?.zip(renames::path_of(id)) else {
            return Ok(());
        };
        let new = new.as_str();
        let message =
            format!("`{id}` was renamed to `{new}`, and older tasks still use the old id");
        let help =
            format!("Choose another id, or delete `{record}` once those tasks are finished.");
        Err(Diagnostic::error(Code::Exists, message).help(help).into())
    }
}

/// The id that `to` names, with or without the kind and `custom:`.
fn new_id(kind: DefinitionKind, to: &str) -> Result<DefinitionId, Diagnostic> {
    let bare = to.strip_prefix(&format!("{kind}:")).unwrap_or(to);
    let id = format!("custom:{}", bare.strip_prefix("custom:").unwrap_or(bare));
    DefinitionId::new(kind, &id).map_err(|_| {
        let message = format!("`{}` cannot be the id of a {kind}", to.escape_debug());
        Diagnostic::error(Code::InvalidValue, message)
            .help("Use lower-case letters, digits and hyphens, such as `house-style`.")
    })
}

/// Refuses a definition that is not in the project's own files. `done` is the message's verb, such
/// as "renamed".
pub(super) fn require_own(found: &Found, done: &str) -> Result<(), Diagnostic> {
    let Some(entry) = found.built_in_or_pack_entry() else { return Ok(()) };
    let (id, layer) = (&found.id, &entry.layer);
    let message = format!("`{id}` cannot be {done}: it comes from `{layer}`, and is not your own");
    let otherwise = ", or take it out of the definitions that list it.";
    let help = hint!["To stop using it, run ", Subcommand::Uninstall, otherwise];
    Err(Diagnostic::error(Code::NotOwn, message).help(help))
}
