//! Subagents that a config declares, as Codex's `[agents.NAME]` does with a `config_file`.

use std::collections::HashSet;

use indexmap::IndexMap;
use taskflow_schema::{Object, ProjectPath, Value, limits};
use taskflow_syntax::toml_tables::read_toml;

use crate::Obstacle;
use crate::layout::Layout;
use crate::prompts::dropped_comment;
use crate::scan::{Original, SUBAGENTS, Scan};
use crate::translate::codex;
use crate::translate::translation::{Refusal, Translated, Translation};

impl Scan<'_> {
    /// Proposes the declared subagents, and returns their files.
    pub(crate) fn roles(&mut self, home: &'static Layout) -> HashSet<ProjectPath> {
        let Some(config) = home.roles.map(ProjectPath::literal) else { return HashSet::new() };
        let mut by_file: IndexMap<_, Vec<_>> = IndexMap::new();
        for (name, table) in self.members(&config, "agents") {
            let file = table.get("config_file").and_then(Value::as_str);
            if let Some(file) = file.and_then(|file| self.beside(&config, file)) {
                by_file.entry(file).or_default().push((name, table));
            }
        }
        for (file, tables) in &by_file {
            let Some((keys, has_comment)) = self.role_file(file) else { continue };
            for (name, table) in tables {
                // What the file says wins over the table.
                let declared =
                    [("name", name.as_str().into()), ("description", description(table))];
                let mut all = Value::object(declared).into_object();
                all.extend(keys.clone());
                let stem = all.get("name").and_then(Value::as_str).unwrap_or(name).to_owned();
                let usual = format!("{}/agents/{stem}.toml", home.folder);
                let is_in_place = tables.len() == 1 && file.as_str() == usual;
                let mut translated = codex::subagent(&stem, all, String::new());
                if !is_in_place {
                    translated = translated.and_then(|role| staying(role, &config, &usual));
                }
                let (from, keys) = ((file.clone(), None), Value::Null);
                let original = Original { home, from, shelf: SUBAGENTS, stem, keys };
                if let Some(new) = self.propose_translated(original, translated) {
                    new.completed_by.push((config.clone(), Some(format!("agents.{name}"))));
                    new.warnings
                        .extend((has_comment && is_in_place).then(|| dropped_comment(file)));
                }
            }
        }
        by_file.into_keys().collect()
    }

    /// The project's file that `config` calls `path`.
    fn beside(&self, config: &ProjectPath, path: &str) -> Option<ProjectPath> {
        let in_project = path.strip_prefix(self.root.path().as_str());
        let mut names = Vec::from_iter(config.folders().next().filter(|_| in_project.is_none()));
        if in_project.is_none() && path.starts_with(['/', '~']) {
            return None;
        }
        for name in in_project.unwrap_or(path).split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." => _ = names.pop()?,
                name => names.push(name),
            }
        }
        names.join("/").parse().ok()
    }

    /// The keys of a file that taskflow does not manage, and whether it has a comment.
    fn role_file(&mut self, file: &ProjectPath) -> Option<(Object, bool)> {
        if self.real(file).is_some_and(|real| self.is_managed(&real)) {
            return None;
        }
        let source = self.reader.read_text(file, limits::DEFINITION_BYTES).transpose()?;
        let read = source.and_then(|(_, source)| read_toml(&source));
        read.map_err(|problem| self.leave_malformed(file, &problem)).ok()
    }
}

fn description(table: &Value) -> Value {
    table.get("description").cloned().unwrap_or_default()
}

/// Leaves Codex its file. taskflow would install it at `usual`, where `config` does not look.
fn staying(mut role: Translation, config: &ProjectPath, usual: &str) -> Translated {
    let reason = format!("`{config}` names it, so Codex keeps this file");
    if let Some(limit) = &role.limited_because {
        return Err(Refusal(Obstacle::Unrelated, format!("{reason}, and {limit}")));
    }
    role.own.clear();
    role.is_for_claude = true;
    role.stays_because = Some(format!(
        "{reason}, and its definition is for Claude Code; taskflow manages such a file only as \
         `{usual}`"
    ));
    Ok(role)
}
