//! Hooks: one definition for each handler.

use taskflow_install::{OriginalHook, runs_gate};
use taskflow_schema::{Hook, Object, ProjectPath, Value, slug};

use crate::Obstacle;
use crate::keys::take;
use crate::layout::{HookFile, Layout};
use crate::leftovers::has_content;
use crate::scan::{HOOKS, Original, Scan};
use crate::scripts::{HOLDS_A_SECRET, named_script};
use crate::translate::hooks::Found;
use crate::translate::translation::{Translated, Translation, invalid};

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
            && let Some(hooks) = self.setting(&personal, "hooks")
            && (has_content(&hooks) || !self.is_managed(&personal))
        {
            let reason = "these hooks belong to one person, so they are not imported";
            self.leave_entry(&personal, "hooks", Obstacle::Local, reason);
        }
    }

    fn hook_file(&mut self, home: &'static Layout, layout: &HookFile, path: ProjectPath) {
        let mut file = self.shared_file(&path);
        let hooks = take(&mut file, "hooks");
        if layout.is_folder && file.get("disableAllHooks") == Some(&true.into()) {
            return self.leave(&path, Obstacle::Unrelated, "its hooks are switched off");
        }
        for (event, groups) in self.object(&path, Some("hooks"), hooks) {
            let entry = format!("hooks.{event}");
            let Some(groups) = groups.as_array() else {
                self.leave_entry(&path, &entry, Obstacle::Unreadable, "it is not a list");
                continue;
            };
            for group in groups {
                let handlers = if !layout.is_grouped {
                    Some(std::slice::from_ref(group))
                } else {
                    group.get("hooks").and_then(Value::as_array)
                };
                let Some(handlers) = handlers else {
                    let reason = "one of its groups has no list of `hooks`";
                    self.leave_entry(&path, &entry, Obstacle::Unreadable, reason);
                    continue;
                };
                // A flow brings the hooks of its gates, even where no manifest says that it did.
                for handler in handlers.iter().filter(|handler| !runs_gate(handler)) {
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
        let matcher = group.get("matcher").filter(|it| !it.as_str().is_some_and(Hook::matches_all));
        let matcher = matcher.cloned().unwrap_or_default();
        let in_brackets =
            matcher.as_str().map(|matcher| format!("[{matcher}]")).unwrap_or_default();
        let from = (path.clone(), Some(format!("hooks.{event}{in_brackets}")));
        let as_found = OriginalHook {
            path: path.clone(),
            event: event.to_owned(),
            matcher: matcher.as_str().map(str::to_owned),
            is_grouped: layout.is_grouped,
            handler: handler.clone().into(),
        };
        if as_found.handler.holds_secret() {
            return self.leave_at(&from, Obstacle::Secret, HOLDS_A_SECRET);
        }
        if !layout.is_grouped {
            handler.shift_remove("matcher");
        }
        let translated = match layout.words {
            Some(words) => (words.read)(handler),
            None => as_written(handler, layout.is_grouped),
        };
        let Some(mut hook) = self.unless_refused(&from, translated) else { return };

        let extra = hook.keys.get("extra");
        let args = extra.and_then(|extra| extra.get("args")?.as_array());
        let folder = hook.own.get("cwd").and_then(Value::as_str);
        let command = hook.keys.get("command").and_then(Value::as_str);
        let named = command.and_then(|command| named_script(command, args, folder));
        let script = named.as_ref().and_then(|script| Some((script.clone(), self.script(script)?)));
        let what = named.as_ref().and_then(|script| script.as_path().file_stem()).map(slug);
        let stem = what.unwrap_or_else(|| {
            let words =
                format!("{} {}", split_camel_case(event), matcher.as_str().unwrap_or_default());
            slug(&words).chars().take(60).collect()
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
        let original = Original { home, from, shelf: HOOKS, stem, keys: Value::object(keys) };
        if let Some(candidate) = self.propose_translated(original, Ok(hook)) {
            candidate.hooks.push(as_found);
            candidate.originals.extend(script.map(|(path, _)| path));
        }
    }
}

/// Converts a handler of Claude Code's or Cursor's, which already has the keys of a definition.
fn as_written(mut handler: Object, is_grouped: bool) -> Translated {
    let command = take(&mut handler, "command");
    let timeout = take(&mut handler, "timeout").canonical();
    if !matches!(timeout, Value::Null | Value::Integer(1..)) {
        return Err(invalid("its `timeout` is not a whole number of seconds above zero"));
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
