//! Deletes a definition, and keeps a copy.

use taskflow_fs::LOCAL_FOLDER;
use taskflow_install::Digest;
use taskflow_resolve::Layer;
use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Diagnostics, Level, ProjectPath, Subcommand, Value, hint,
    quoted_list,
};

use super::definition_file::{Form, text, write_json};
use super::draft::{Draft, inside};
use super::originals::record_path;
use super::rename::require_own;
use crate::Error;

impl Draft<'_> {
    pub(super) fn remove(&mut self, name: &str) -> Result<(), Error> {
        let found = self.find(name)?;
        require_own(&found, "removed")?;
        let stored = self.own(&found.id, &found.origin)?;
        match found.entry.as_ref().and_then(|entry| entry.replaces.as_ref()) {
            Some(original) => {
                let news = format!("The original from `{}` is in force again.", original.layer);
                self.hints.push(news.into());
                self.set(&record_path(self.root(), &found.id), None)?;
            }
            None => self.require_unused(&found.id)?,
        }
        if let Some((_, script)) = stored.script(&mut stored.fields(self)?) {
            let hint = format!("Its script `{script}` is left. Delete it if nothing else runs it.");
            self.hints.push(hint.into());
        }

        let (mut files, mut digests) = (vec![stored.path.clone()], String::new());
        if stored.form == Form::Skill {
            files = self.files_below(&stored.path)?.into_iter().collect();
        }
        for path in &files {
            let digest = self.read(path)?.map(|file| Digest::of_file(file.bytes()));
            digests.extend(digest.map(|digest| digest.to_string()));
        }
        let others = match stored.form {
            Form::Item(index) => {
                let list = text(self, &stored.path)?.json()?;
                let items = list.as_array().unwrap_or_default().iter().enumerate();
                items.filter(|(at, _)| *at != index).map(|(_, item)| item.clone()).collect()
            }
            _ => Vec::new(),
        };
        if others.is_empty() {
            files.iter().try_for_each(|path| self.take(path).map(drop))?;
        } else {
            write_json(self, &stored.path, &Value::Array(others))?;
        }

        let copies = format!("backups/{}", Digest::of_file(digests.as_bytes()).short());
        let copies = inside(&ProjectPath::literal(LOCAL_FOLDER), copies)?;
        let folder = stored.path.parent().expect("a definition lies in a folder");
        for (path, name) in files.iter().filter_map(|path| Some((path, path.below(&folder)?))) {
            self.back_up(path, inside(&copies, name)?);
        }
        self.touched.remove(&found.id);
        Ok(())
    }

    fn require_unused(&mut self, id: &DefinitionId) -> Result<(), Error> {
        let mentions = self.mentions(id)?;
        let mut users: Vec<_> =
            mentions.definitions.iter().map(|(user, _)| user).filter(|user| *user != id).collect();
        // Packs can name a project's definition too.
        let registry = self.after()?.registry();
        let all_users = registry.users();
        users.extend(all_users.get(id).into_iter().flatten().filter(|user| {
            registry.entry(user).is_some_and(|entry| entry.layer != Layer::Project)
        }));

        let in_use = |by: String| {
            Diagnostic::error(Code::InUse, format!("`{id}` is still used by {by}"))
                .about(id.clone())
        };
        let mut problems = Vec::new();
        if !users.is_empty() {
            let help = "Remove it from those definitions first, or remove them too.";
            problems.push(in_use(quoted_list(&users, "and")).help(help));
        }
        for (path, source, keys) in &mentions.configs {
            for key in keys.iter().filter(|key| ["install", "extend"].contains(key)) {
                let mut uninstall = Subcommand::Uninstall.with(id.to_string());
                uninstall.level = (*path == Level::Personal.config()).then_some(Level::Personal);
                let help = match *key {
                    "install" => hint!["Run ", uninstall, " first."],
                    _ => "Remove it from that key first.".into(),
                };
                let place = source.origin().locate_key(key);
                problems.push(in_use(format!("`{key}` in `{path}`")).at(place).help(help));
            }
        }
        if let DefinitionId::Flow(flow) = id {
            let tasks = self.before.tasks().open_by_flow()?.remove(flow).unwrap_or_default();
            if !tasks.is_empty() {
                let set = Subcommand::Task.with("set ID STATUS --flow FLOW");
                let help = hint!["Finish or cancel them, or move them with ", set, "."];
                let tasks = quoted_list(&tasks, "and");
                problems.push(in_use(format!("the open tasks {tasks}")).help(help));
            }
        }
        Diagnostics::check(problems).map(drop).map_err(Error::Refused)
    }
}
