//! Hooks: one definition for each handler.

use taskflow_install::OriginalHook;
use taskflow_schema::{DefinitionKind, Hook, Object, ProjectPath, Value, slug};

use crate::Obstacle;
use crate::layout::Layout;
use crate::scan::{Original, Scan};
use crate::scripts::named_script;

impl Scan<'_> {
    pub(crate) fn hooks(&mut self, home: &'static Layout) {
        let path = ProjectPath::literal(home.hooks.path);
        let hooks = self.shared_file(&path).shift_remove("hooks").unwrap_or_default();
        for (event, groups) in self.object(&path, Some("hooks"), hooks) {
            let entry = format!("hooks.{event}");
            let Some(groups) = groups.as_array() else {
                self.leave_entry(&path, Some(&entry), Obstacle::Unreadable, "it is not a list");
                continue;
            };
            for group in groups {
                let handlers = if !home.hooks.is_grouped {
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
                    self.hook(
                        home,
                        &path,
                        &event,
                        group.get("matcher"),
                        handler.clone().into_object(),
                    );
                }
            }
        }

        if let Some(personal) = home.hooks.personal.map(ProjectPath::literal)
            && self.shared_file(&personal).contains_key("hooks")
        {
            self.leave_entry(
                &personal,
                Some("hooks"),
                Obstacle::Local,
                "these are one person's own",
            );
        }
    }

    fn hook(
        &mut self,
        home: &'static Layout,
        path: &ProjectPath,
        event: &str,
        matcher: Option<&Value>,
        mut handler: Object,
    ) {
        let matcher = matcher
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
            is_grouped: home.hooks.is_grouped,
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
        let command = handler.shift_remove("command").unwrap_or_default();
        let timeout = handler.shift_remove("timeout").unwrap_or_default().canonical();
        if !matches!(timeout, Value::Null | Value::Integer(1..)) {
            let reason = "its `timeout` is not a whole number of seconds above zero";
            return self.leave_entry(path, Some(&entry), Obstacle::Invalid, reason);
        }
        if home.hooks.is_grouped {
            handler.retain(|key, value| key != "type" || value.as_str() != Some("command"));
        } else {
            handler.shift_remove("matcher");
        }

        let args = handler.get("args").and_then(Value::as_array);
        let named = command.as_str().and_then(|command| named_script(command, args));
        let script = named.as_ref().and_then(|script| Some((script.clone(), self.script(script)?)));
        let what = named.as_ref().and_then(|script| script.as_path().file_stem()).map(slug);
        let stem = what.unwrap_or_else(|| {
            slug(&format!("{} {}", words(event), matcher.as_str().unwrap_or_default()))
                .chars()
                .take(60)
                .collect()
        });
        let keys = [
            ("kind", "hook".into()),
            ("event", event.into()),
            ("matcher", matcher),
            ("command", command),
            ("timeout", timeout),
            ("script", script.as_ref().map(|(_, keys)| keys.clone()).into()),
            ("extra", handler.into()),
        ];
        let original = Original {
            home,
            path: path.clone(),
            entry: Some(entry),
            folder: "modules/hooks",
            stem,
            keys: Value::object(keys),
        };
        if let Some(candidate) = self.propose(DefinitionKind::Module, original) {
            candidate.hook = Some(as_found);
            candidate.originals.extend(script.map(|(path, _)| path));
        }
    }
}

/// `PreToolUse` as `Pre Tool Use`.
fn words(event: &str) -> String {
    event.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect()
}
