//! The commands, rules and subagents of a harness whose words are translated.

use taskflow_schema::{DefinitionKind, Object, ProjectPath, Value};

use super::{Refusal, Translation, invalid, opencode};
use crate::Obstacle;
use crate::candidate::Candidate;
use crate::layout::{InlinePrompts, Layout, PromptKind};
use crate::prompts::take_text;
use crate::scan::{Original, Scan};

impl Scan<'_> {
    /// Adds the candidate for the keys and text that stand at `path`, or in its `entry`.
    pub(crate) fn translated_prompt(
        &mut self,
        home: &'static Layout,
        form: PromptKind,
        (path, entry): (ProjectPath, Option<String>),
        name: &str,
        (keys, body): (Object, String),
    ) -> Option<&mut Candidate> {
        let (kind, folder, translate) = match form {
            PromptKind::OwnCommand(translate) => (DefinitionKind::Agent, "agents", translate),
            PromptKind::OwnRule(translate) => (DefinitionKind::Agent, "agents/rules", translate),
            PromptKind::OwnSubagent(translate) => {
                (DefinitionKind::Module, "modules/subagents", translate)
            }
            PromptKind::Command { .. } | PromptKind::Rule(_) | PromptKind::Subagent(_) => {
                return None;
            }
        };
        let translated = translate(name, keys, body).and_then(with_text);
        let own_name = translated.as_ref().ok().and_then(|new| new.keys.get("name")?.as_str());
        let stem = own_name.unwrap_or(name).replace('/', "-");
        let original = Original { home, path, entry, folder, stem, keys: Value::Null };
        self.propose_translated(kind, original, translated)
    }

    pub(crate) fn inline_prompts(&mut self, home: &'static Layout) {
        for &InlinePrompts { path, key: list, body, kind } in home.inline_prompts {
            let path = ProjectPath::literal(path);
            let members = self.shared_file(&path).shift_remove(list).unwrap_or_default();
            for (name, value) in self.object(&path, Some(list), members) {
                let entry = format!("{list}.{name}");
                if let Err(Refusal(obstacle, reason)) =
                    opencode::refuse_substitutions(&value, &["{file:", "{env:"])
                {
                    self.leave_entry(&path, Some(&entry), obstacle, reason);
                    continue;
                }
                if value.as_object().is_none() {
                    self.leave_entry(
                        &path,
                        Some(&entry),
                        Obstacle::Unreadable,
                        "it is not an object with keys",
                    );
                    continue;
                }
                let mut keys = value.into_object();
                let text = take_text(&mut keys, body).unwrap_or_default().trim_end().to_owned();
                let place = (path.clone(), Some(entry));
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
