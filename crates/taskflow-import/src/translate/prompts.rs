//! The commands, rules and subagents of a harness whose words are translated.

use taskflow_schema::{Object, ProjectPath, Value};

use super::opencode;
use super::translation::{Refusal, Translation, invalid};
use crate::Obstacle;
use crate::candidate::{Candidate, Place};
use crate::keys::take_text;
use crate::layout::{InlinePrompts, Layout, PromptKind};
use crate::scan::{COMMANDS, Original, RULES, SUBAGENTS, Scan};

impl Scan<'_> {
    /// Adds the candidate for the keys and text that stand at `path`, or in its `entry`.
    pub(crate) fn translated_prompt(
        &mut self,
        home: &'static Layout,
        form: PromptKind,
        from: Place,
        name: &str,
        (keys, body): (Object, String),
    ) -> Option<&mut Candidate> {
        let (shelf, translate) = match form {
            PromptKind::OwnCommand(translate) => (COMMANDS, translate),
            PromptKind::OwnRule(translate) => (RULES, translate),
            PromptKind::OwnSubagent(translate) => (SUBAGENTS, translate),
            PromptKind::Command { .. } | PromptKind::Rule(_) | PromptKind::Subagent(_) => {
                return None;
            }
        };
        let translated = translate(name, keys, body).and_then(with_text);
        let own_name = translated.as_ref().ok().and_then(|new| new.keys.get("name")?.as_str());
        let stem = own_name.unwrap_or(name).replace('/', "-");
        let original = Original { home, from, shelf, stem, keys: Value::Null };
        self.propose_translated(original, translated)
    }

    pub(crate) fn inline_prompts(&mut self, home: &'static Layout) {
        for &InlinePrompts { path, key: list, body, kind } in home.inline_prompts {
            let path = ProjectPath::literal(path);
            for (name, value) in self.members(&path, list) {
                let place = (path.clone(), Some(format!("{list}.{name}")));
                let plain = opencode::refuse_substitutions(&value, &["{file:", "{env:"]);
                let Some(()) = self.unless_refused(&place, plain) else { continue };
                let Value::Object(mut keys) = value else {
                    self.leave_at(&place, Obstacle::Unreadable, "it is not an object with keys");
                    continue;
                };
                let text = take_text(&mut keys, body).unwrap_or_default().trim_end().to_owned();

                if let Some(new) = self.translated_prompt(home, kind, place, &name, (keys, text)) {
                    new.originals.clear();
                    let reason = "its definition installs as a file, which takes precedence; \
                                  delete this entry after `taskflow install`";
                    let left = new.left_alone(Obstacle::NotAdopted, reason);
                    self.left.push(left);
                }
            }
        }
    }
}

fn with_text(prompt: Translation) -> Result<Translation, Refusal> {
    let text = prompt.keys.get("body").or(prompt.keys.get("content")).and_then(Value::as_str);
    if text.is_none_or(|text| text.trim().is_empty()) {
        Err(invalid("it has no text"))
    } else {
        Ok(prompt)
    }
}
