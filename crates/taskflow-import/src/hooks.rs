//! Hooks: one definition for each handler.

use taskflow_install::OriginalHook;
use taskflow_schema::{DefinitionKind, Hook, Object, ProjectPath, Value, slug};

use crate::Obstacle;
use crate::layout::{HookFile, Layout};
use crate::leftovers::has_content;
use crate::scan::{Original, Scan};
use crate::scripts::named_script;
use crate::translate::hooks::Found;
use crate::translate::{Refusal, Translated, Translation};

impl Scan<'_> {
    pub(crate) fn hooks(&mut self, home: &'static Layout) {
        let Some(layout) = &home.hooks else { return };
        let path = ProjectPath::literal(layout.path);
        if layout.is_folder {
            let files = self.reader.list(&path).unwrap_or_default().into_iter().flatten();
            let shared = files.filter(|file| layout.personal != Some(file.as_str()));
            for file in shared.filter(|file| file.as_str().ends_with(".json")) {
                self.hook_file(home, layout, file);
            }
        } else {
            self.hook_file(home, layout, path);
        }

        if let Some(personal) = layout.personal.map(ProjectPath::literal)
            && self
                .shared_file(&personal)
                .shift_remove("hooks")
                .is_some_and(|hooks| has_content(&hooks) || !self.is_managed(&personal))
        {
            self.leave_entry(
                &personal,
                Some("hooks"),
                Obstacle::Local,
                "these hooks belong to one person, so they are not imported",
            );
        }
    }

    fn hook_file(&mut self, home: &'static Layout, layout: &HookFile, path: ProjectPath) {
        let mut file = self.shared_file(&path);
        let hooks = file.shift_remove("hooks").unwrap_or_default();
        if layout.is_folder && file.get("disableAllHooks") == Some(&true.into()) {
            return self.leave(&path, Obstacle::Unrelated, "its hooks are switched off");
        }
        for (event, groups) in self.object(&path, Some("hooks"), hooks) {
            let entry = format!("hooks.{event}");
            let Some(groups) = groups.as_array() else {
                self.leave_entry(&path, Some(&entry), Obstacle::Unreadable, "it is not a list");
                continue;
            };
            for group in groups {
                let handlers = if !layout.is_grouped {
                    Some(std::slice::from_ref(group))
                } else {
                    group.get("hooks").and_then(Value::as_array)
                };
                let Some(handlers) = handlers else {
                    self.leave_entry(
                        &path,
                        Some(&entry),
                        Obstacle::Unreadable,
                        "one of its groups has no list of `hooks`",
                    );
                    continue;
                };
                for handler in handlers {
                    self.hook((home, layout), &path, &event, group, handler.clone().into_object());
                }
            }
        }
    }

    fn hook(
        &mut self,
        (home, layout): (&'static Layout, &HookFile),
        path: &ProjectPath,
        event: &str,
        group: &Value,
        mut handler: Object,
    ) {
        let matcher = group
            .get("matcher")
            .filter(|matcher| !matcher.as_str().is_some_and(Hook::matches_all))
            .cloned()
            .unwrap_or_default();
        let entry = format!(
            "hooks.{event}{}",
            matcher.as_str().map(|matcher| format!("[{matcher}]")).unwrap_or_default()
        );
        let as_found = OriginalHook {
            path: path.clone(),
            event: event.to_owned(),
            matcher: matcher.as_str().map(str::to_owned),
            is_grouped: layout.is_grouped,
            handler: handler.clone().into(),
        };
        if as_found.handler.holds_secret() {
            return self.leave_entry(
                path,
                Some(&entry),
                Obstacle::Secret,
                "it holds what looks like a literal secret",
            );
        }
        if !layout.is_grouped {
            handler.shift_remove("matcher");
        }
        let translated = match layout.words {
            Some(words) => (words.read)(handler),
            None => as_written(handler, layout.is_grouped),
        };
        let mut hook = match translated {
            Ok(hook) => hook,
            Err(Refusal(obstacle, reason)) => {
                return self.leave_entry(path, Some(&entry), obstacle, reason);
            }
        };

        let extra = hook.keys.get("extra");
        let args = extra.and_then(|extra| extra.get("args")?.as_array());
        let folder = hook.own.get("cwd").and_then(Value::as_str);
        let command = hook.keys.get("command").and_then(Value::as_str);
        let named = command.and_then(|command| named_script(command, args, folder));
        let script = named.as_ref().and_then(|script| Some((script.clone(), self.script(script)?)));
        let what = named.as_ref().and_then(|script| script.as_path().file_stem()).map(slug);
        let stem = what.unwrap_or_else(|| {
            slug(&format!("{} {}", split_camel_case(event), matcher.as_str().unwrap_or_default()))
                .chars()
                .take(60)
                .collect()
        });
        if let Some(words) = layout.words {
            let found = Found {
                event,
                matcher: matcher.as_str(),
                file: layout.is_folder.then(|| path.file_name()),
                is_sequential: group.get("sequential") == Some(&true.into()),
                script: script.as_ref().and_then(|(_, keys)| keys.get("content")?.as_str()),
            };
            words.place(&mut hook, &found);
        }
        let keys = [
            ("kind", "hook".into()),
            ("event", event.into()),
            ("matcher", matcher),
            ("script", script.as_ref().map(|(_, keys)| keys.clone()).into()),
        ];
        let original = Original {
            home,
            path: path.clone(),
            entry: Some(entry),
            folder: "modules/hooks",
            stem,
            keys: Value::object(keys),
        };
        if let Some(candidate) = self.propose_translated(DefinitionKind::Module, original, Ok(hook))
        {
            candidate.hooks.push(as_found);
            candidate.originals.extend(script.map(|(path, _)| path));
        }
    }
}

/// Converts a handler of Claude Code's or Cursor's, which already has the keys of a definition.
fn as_written(mut handler: Object, is_grouped: bool) -> Translated {
    let command = handler.shift_remove("command").unwrap_or_default();
    let timeout = handler.shift_remove("timeout").unwrap_or_default().canonical();
    if !matches!(timeout, Value::Null | Value::Integer(1..)) {
        let reason = "its `timeout` is not a whole number of seconds above zero";
        return Err(Refusal(Obstacle::Invalid, reason.to_owned()));
    }
    if is_grouped {
        handler.retain(|key, value| key != "type" || value.as_str() != Some("command"));
    }
    let keys = [("command", command), ("timeout", timeout), ("extra", handler.into())];
    Ok(Translation::new(Value::object(keys)))
}

/// Turns `PreToolUse` into `Pre Tool Use`.
fn split_camel_case(event: &str) -> String {
    event.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect()
}
