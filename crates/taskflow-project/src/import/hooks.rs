//! Hooks, and the scripts that their commands plainly name.

use std::collections::HashSet;

use taskflow_schema::{
    DefinitionKind, Harness, Object, ProjectPath, Script, Value, limits, secrets, slug,
};

use super::scan::{Original, Scan};

const PROJECT_PREFIXES: [&str; 5] = [
    "$CLAUDE_PROJECT_DIR/",
    "${CLAUDE_PROJECT_DIR}/",
    "$CURSOR_PROJECT_DIR/",
    "${CURSOR_PROJECT_DIR}/",
    "./",
];

/// Words that may stand before a script, as in `uv run hook.py`.
const RUNNERS: [&str; 17] = [
    "sh", "bash", "zsh", "env", "python", "python3", "uv", "run", "node", "npx", "tsx", "bun",
    "deno", "ruby", "perl", "php", "pwsh",
];

impl Scan<'_> {
    pub(super) fn hooks(&mut self, home: Harness, base: &ProjectPath) {
        let path = ProjectPath::literal(if home == Harness::Claude {
            ".claude/settings.json"
        } else {
            ".cursor/hooks.json"
        });
        for (event, groups) in self.shared_object(&path, "hooks") {
            let entry = format!("hooks.{event}");
            let Some(groups) = groups.as_array() else {
                self.leave(&path, Some(&entry), "it is not a list");
                continue;
            };
            for group in groups {
                let handlers = if home == Harness::Cursor {
                    Some(std::slice::from_ref(group))
                } else {
                    group.get("hooks").and_then(Value::as_array)
                };
                let Some(handlers) = handlers else {
                    self.leave(&path, Some(&entry), "one of its groups has no list of `hooks`");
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

        let taken: HashSet<_> =
            self.candidates.iter().flat_map(|candidate| candidate.originals.clone()).collect();
        for (_, file) in
            self.walk(base, "hooks").into_iter().filter(|(_, file)| !taken.contains(&file.path))
        {
            self.leave(&file.path, None, "no imported hook's command plainly names it");
        }
        let personal = ProjectPath::literal(".claude/settings.local.json");
        if home == Harness::Claude && !self.shared_object(&personal, "hooks").is_empty() {
            self.leave(&personal, Some("hooks"), "these are one person's own");
        }
    }

    fn hook(
        &mut self,
        home: Harness,
        path: &ProjectPath,
        event: &str,
        matcher: Option<&Value>,
        mut handler: Object,
    ) {
        let matcher = matcher
            .filter(|matcher| !matches!(matcher.as_str(), Some("" | "*")))
            .cloned()
            .unwrap_or_default();
        let entry = format!(
            "hooks.{event}{}",
            matcher.as_str().map(|matcher| format!("[{matcher}]")).unwrap_or_default()
        );
        if super::servers::has_literal_secret(&handler) {
            return self.leave(path, Some(&entry), "it holds what looks like a literal secret");
        }
        let command = handler.shift_remove("command").unwrap_or_default();
        let timeout = handler.shift_remove("timeout").unwrap_or_default().canonical();
        match home {
            Harness::Cursor => handler.retain(|key, _| key != "matcher"),
            _ => handler.retain(|key, value| key != "type" || value.as_str() != Some("command")),
        }

        let named = command.as_str().and_then(named_script);
        let script = named.as_ref().and_then(|script| Some((script.clone(), self.script(script)?)));
        let what =
            named.as_ref().and_then(|script| script.as_path().file_stem()).map(str::to_owned);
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
            candidate.originals.extend(script.map(|(path, _)| path));
        }
    }

    /// The `script` keys for the file at `path`, if it is a script of the project's own.
    fn script(&mut self, path: &ProjectPath) -> Option<Value> {
        let real = self.reader.resolve(path).ok()?;
        let is_anothers =
            |folder: &str| matches!(folder, "node_modules" | "skills" | ".taskflow" | ".venv");
        if self.is_managed(real.path()) || real.path().as_str().split('/').any(is_anothers) {
            return None;
        }
        let (_, source) = self.reader.read_text(path, limits::DEFINITION_BYTES).ok()??;
        let folder = path.parent()?;
        let is_safe = secrets::find_token(source.text()).is_none()
            && path.file_name().parse::<taskflow_schema::Name>().is_ok();
        let folder = (folder != Script::DEFAULT_FOLDER).then(|| folder.to_string());
        is_safe.then(|| {
            Value::object([
                ("name", path.file_name().into()),
                ("folder", folder.into()),
                ("content", source.text_with_lf().into()),
            ])
        })
    }
}

/// The file that `command` runs first, if that is a path inside the project.
fn named_script(command: &str) -> Option<ProjectPath> {
    let words = shlex::split(command)?;
    let word =
        words.iter().find(|word| !RUNNERS.contains(&word.as_str()) && !word.starts_with('-'))?;
    let relative =
        PROJECT_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word);
    relative.parse().ok().filter(|_| {
        relative.contains('/') && !relative.contains(['$', '~', ' ', '*'].as_slice())
            || word != relative
    })
}

/// `PreToolUse` as `Pre Tool Use`.
fn words(event: &str) -> String {
    event.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect()
}
