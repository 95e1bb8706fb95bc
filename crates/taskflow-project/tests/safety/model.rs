//! Random histories of a project, against a model that knows only what the user has typed.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use taskflow_project::Error;

use crate::levels::LEVELS;
use crate::scratch::{SETTINGS, Scratch, seeded};
use crate::things::{HARNESSES, THINGS, Thing};

#[derive(Debug, Clone, Copy)]
enum Step {
    Install {
        force: bool,
    },
    UninstallAll,
    Define(Thing),
    Undefine(Thing),
    /// Changes a word that came from a definition.
    HandEdit(Thing),
    /// Writes the file anew, with the user's own thing of the same name.
    Occupy(Thing),
    /// Adds an entry, a handler or a line of the user's to the file.
    AddForeign(Thing),
    DeleteFile(Thing),
}

fn step() -> impl Strategy<Value = Step> {
    let thing = || proptest::sample::select(THINGS);
    prop_oneof![
        4 => Just(Step::Install { force: false }),
        2 => Just(Step::Install { force: true }),
        2 => Just(Step::UninstallAll),
        3 => thing().prop_map(Step::Define),
        1 => thing().prop_map(Step::Undefine),
        3 => thing().prop_map(Step::HandEdit),
        1 => thing().prop_map(Step::Occupy),
        3 => thing().prop_map(Step::AddForeign),
        1 => thing().prop_map(Step::DeleteFile),
    ]
}

struct Model {
    scratch: Scratch,
    /// The file and word of each thing that the user typed and has not deleted.
    typed: BTreeSet<(&'static str, String)>,
    /// The words among them that stand where a definition wants something else.
    in_the_way: BTreeSet<String>,
}

impl Model {
    fn take(&mut self, step: Step, number: usize) {
        let (mine, scratch) = (format!("mine{number:03}"), &self.scratch);
        match step {
            Step::Install { force } => self.install(force),
            Step::UninstallAll => {
                scratch.uninstall();
                assert!(scratch.is_clean());
                for path in scratch.files_with("ours") {
                    assert!(path.starts_with(".taskflow") || scratch.text(&path).contains("mine"));
                }
                scratch.configure(HARNESSES, &["module:*", "agent:*"]);
            }
            Step::Define(thing) => thing.define(scratch, &format!("ours{number:03}")),
            Step::Undefine(thing) => drop(fs_err::remove_file(scratch.path(&thing.source()))),
            Step::HandEdit(thing) => {
                let text = scratch.read(thing.file).unwrap_or_default();
                if let Some(at) = text.find("ours") {
                    scratch.edit(thing.file, &text[at..at + 7], &mine);
                    self.typed.insert((thing.file, mine.clone()));
                    self.in_the_way.insert(mine);
                }
            }
            Step::Occupy(thing) => {
                scratch.write(thing.file, thing.users_file(&mine));
                self.typed.retain(|(file, _)| *file != thing.file);
                self.typed.insert((thing.file, mine.clone()));
                self.in_the_way.insert(mine);
            }
            Step::AddForeign(thing) => {
                let text = scratch.read(thing.file).unwrap_or_default();
                scratch.write(thing.file, with_foreign(&thing, &text, &mine));
                self.typed.insert((thing.file, mine.clone()));
                self.in_the_way.extend((thing.id == "whole").then_some(mine));
            }
            Step::DeleteFile(thing) => {
                drop(fs_err::remove_file(scratch.path(thing.file)));
                self.typed.retain(|(file, _)| *file != thing.file);
            }
        }

        // Only `--force` may move a word, only one that is in the way, and only into a backup.
        self.typed.retain(|(file, word)| {
            let stays = self.scratch.read(file).is_some_and(|text| text.contains(word));
            if !stays {
                assert!(matches!(step, Step::Install { force: true }), "{word} left {file}");
                assert!(self.in_the_way.contains(word), "{word} was not in the way");
                assert!(self.scratch.files_with(word).iter().any(|path| path.contains("backups")));
            }
            stays
        });
    }

    fn install(&self, force: bool) {
        let scratch = &self.scratch;
        let before = scratch.age();
        let was_clean = scratch.is_clean();
        let outcome = scratch.editor().force(force).install(&[]);
        let untouched = scratch.is_as_aged(&before);
        match outcome {
            Err(Error::Conflicts(conflicts)) => {
                assert!(untouched && !was_clean && !force);
                for conflict in conflicts {
                    let path = conflict.path.as_str().trim_start_matches("~/");
                    assert!(scratch.text(path).contains("mine"));
                }
            }
            outcome => {
                assert_eq!(outcome.unwrap().changes.is_empty(), was_clean);
                assert_eq!(untouched, was_clean);
                assert!(scratch.untouched(|| scratch.install()).changes.is_empty());
                for thing in THINGS {
                    let Some(source) = scratch.read(&thing.source()) else { continue };
                    let word = &source[source.find("ours").unwrap()..][..7];
                    assert_eq!(scratch.text(thing.file).matches(word).count(), 1);
                }
            }
        }
    }
}

fn with_foreign(thing: &Thing, text: &str, word: &str) -> String {
    let insert = |after: &str, new: String| {
        let (head, rest) = text.split_at(text.find(after)? + after.len());
        let comma = if rest.trim_start().starts_with([']', '}']) { "" } else { "," };
        Some(format!("{head}{new}{comma}{rest}"))
    };
    if thing.file.ends_with(".toml") {
        return format!("{text}\n[mcp_servers.{word}]\ncommand = \"m\"\n");
    } else if thing.file.ends_with(".md") {
        return format!("{text}\n{word}\n");
    }
    let nested = if thing.file == SETTINGS {
        let handler = |command| format!(r#"{{"type": "command", "command": "{command}"}}"#);
        insert(r#""Stop": ["#, format!(r#"{{"hooks": [{}, {}]}}"#, handler(word), handler("m")))
    } else {
        insert(r#""mcpServers": {"#, format!(r#""{word}": {{"command": "m"}}"#))
    };
    let member = format!(r#""{word}": 1"#);
    nested.or_else(|| insert("{", member.clone())).unwrap_or(format!("{{{member}}}"))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_history_loses_a_word_of_the_users(steps in vec(step(), 10..30)) {
        for level in LEVELS {
            let scratch = Scratch::at(level, HARNESSES);
            THINGS.iter().for_each(|thing| thing.define(&scratch, "ours999"));
            let mut model = Model { scratch, typed: BTreeSet::new(), in_the_way: BTreeSet::new() };
            for (number, step) in steps.iter().chain([&Step::UninstallAll]).enumerate() {
                model.take(*step, number);
            }
        }
    }
}
