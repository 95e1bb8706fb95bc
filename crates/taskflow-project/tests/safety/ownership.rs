//! Each row of the ownership table, for each sort of thing, origin and level.

use taskflow_project::install::Action;
use taskflow_project::schema::Level;
use taskflow_project::{Error, Project};

use crate::levels::LEVELS;
use crate::scratch::{MANIFEST, MARKDOWN, SETTINGS, Scratch, TOML, actions, messages, warns};
use crate::things::{HARNESSES, THINGS, Thing};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Origin {
    Created,
    Adopted,
    Displaced,
}

fn at_each_level() -> impl Iterator<Item = (&'static Thing, Level)> {
    THINGS.iter().flat_map(|thing| LEVELS.map(|level| (thing, level)))
}

/// Runs `test` on each thing, installed to say `first`, with the file that the user had before.
fn for_each(origins: &[Origin], test: impl Fn(&Thing, &Scratch, Origin, Option<String>)) {
    for ((thing, level), origin) in
        at_each_level().flat_map(|t| origins.iter().map(move |o| (t, *o)))
    {
        println!("{} {origin:?} {level:?}", thing.id);
        let scratch = thing.project_at(level, "first");
        let (original, action) = match origin {
            Origin::Created => (None, Action::Create),
            Origin::Adopted => (Some(thing.users_file("first")), Action::Adopt),
            Origin::Displaced => (Some(thing.users_file("users")), Action::Replace),
        };
        original.iter().for_each(|text| scratch.write(thing.file, text));
        let outcome = scratch.editor().force(origin == Origin::Displaced).install(&[]).unwrap();
        assert_eq!(actions(&outcome), [action]);
        assert!(scratch.text(thing.file).contains("first") && scratch.is_clean());
        test(thing, &scratch, origin, original);
    }
}

const ALL: &[Origin] = &[Origin::Created, Origin::Adopted, Origin::Displaced];

#[test]
fn a_second_install_touches_nothing() {
    for_each(ALL, |_, scratch, _, _| {
        assert!(scratch.untouched(|| scratch.install()).changes.is_empty());
    });
}

#[test]
fn uninstall_gives_back_what_was_there() {
    for_each(ALL, |thing, scratch, origin, original| {
        let expected = match origin {
            Origin::Created => Action::Remove,
            Origin::Adopted => Action::Release,
            Origin::Displaced => Action::PutBack,
        };
        assert_eq!(actions(&scratch.uninstall()), [expected]);
        assert_eq!(scratch.outer_tree().is_empty(), original.is_none());
        assert_eq!(scratch.read(thing.file), original);
        assert!(!scratch.text(MANIFEST).contains("path"));
    });
}

#[test]
fn a_different_thing_of_the_users_is_a_conflict() {
    for (thing, level) in at_each_level() {
        let scratch = thing.project_at(level, "first");
        scratch.write(".taskflow/agents/bystander.md", "Not written either.");
        scratch.write(thing.file, thing.users_file("users"));
        let message = scratch.refused();
        for part in [&scratch.shown_name(thing.file), "is not taskflow's", "--force"] {
            assert!(message.contains(part), "{message}");
        }
        let Err(Error::Conflicts(conflicts)) = scratch.editor().install(&[]) else { panic!() };
        let diff = conflicts[0].diff().unwrap();
        assert!(diff.contains("users") && diff.contains("first"), "{diff}");
    }
}

#[test]
fn an_update_first_copies_what_taskflow_did_not_create() {
    for_each(ALL, |thing, scratch, origin, original| {
        let before = scratch.text(thing.file);
        thing.define(scratch, "second");
        let outcome = scratch.install();
        assert_eq!(actions(&outcome), [Action::Update]);
        assert!(scratch.text(thing.file).contains("second"));
        let copy = outcome.changes[0].backup.as_ref().map(|path| scratch.text(path.as_str()));
        assert_eq!(copy, (origin != Origin::Created).then_some(before));
        scratch.uninstall();
        if origin != Origin::Adopted {
            assert_eq!(scratch.read(thing.file), original);
        }
    });
}

#[test]
fn what_is_missing_is_restored_or_forgotten() {
    for_each(ALL, |thing, scratch, origin, _| {
        scratch.delete(thing.file);
        assert_eq!(actions(&scratch.install()), [Action::Restore]);
        assert!(scratch.text(thing.file).contains("first"));
        scratch.delete(thing.file);
        scratch.uninstall();
        let is_back = scratch.read(thing.file).map(|text| text.contains("users"));
        assert_eq!(is_back, (origin == Origin::Displaced).then_some(true));
    });
}

#[test]
fn an_edit_that_matches_the_new_definition_is_no_conflict() {
    for_each(ALL, |thing, scratch, _, _| {
        thing.define(scratch, "second");
        scratch.edit(thing.file, "first", "second");
        assert_eq!(actions(&scratch.install()), []);
        assert!(scratch.is_clean());
    });
}

#[test]
fn a_hand_edit_is_a_conflict_and_force_keeps_a_copy() {
    for_each(ALL, |thing, scratch, _, _| {
        scratch.edit(thing.file, "first", "edited");
        let edited = scratch.text(thing.file);
        let message = scratch.refused();
        for part in [
            &scratch.shown_name(thing.file),
            "edited by hand",
            &scratch.shown_name(&thing.source()),
        ] {
            assert!(message.contains(part), "{message}");
        }
        let outcome = scratch.force();
        assert_eq!(scratch.text(outcome.changes[0].backup.as_ref().unwrap().as_str()), edited);
        assert!(scratch.is_clean());
    });
}

#[test]
fn an_unwanted_hand_edit_is_released_with_a_warning() {
    for_each(ALL, |thing, scratch, _, _| {
        scratch.edit(thing.file, "first", "edited");
        let edited = scratch.outer_tree();
        assert!(warns(&scratch.uninstall(), "released"));
        assert_eq!(scratch.outer_tree(), edited);
        assert!(!scratch.text(MANIFEST).contains(&scratch.shown_name(thing.file)));
    });
}

#[test]
fn what_was_adopted_goes_with_its_definition_and_a_copy_stays() {
    for_each(&[Origin::Adopted], |thing, scratch, _, original| {
        scratch.delete(&thing.source());
        let outcome = scratch.install();
        assert_eq!(actions(&outcome), [Action::Remove]);
        assert_eq!(scratch.read(outcome.changes[0].backup.as_ref().unwrap().as_str()), original);
        assert!(!scratch.read(thing.file).unwrap_or_default().contains("first"));
    });
}

#[test]
fn without_its_backup_a_displacing_thing_stays() {
    for_each(&[Origin::Displaced], |_, scratch, _, _| {
        fs_err::remove_dir_all(scratch.path(".taskflow/local")).unwrap();
        let before = scratch.outer_tree();
        assert!(warns(&scratch.uninstall(), "no-backup"));
        assert_eq!(scratch.outer_tree(), before);
    });
}

#[test]
fn a_plan_refuses_a_file_that_changed_after_it_was_made() {
    for_each(ALL, |thing, scratch, _, _| {
        thing.define(scratch, "second");
        let plan = Project::try_from(scratch.open()).unwrap().plan().unwrap();
        scratch.edit(thing.file, "first", "edited");
        let error = scratch.untouched(|| plan.apply()).unwrap_err();
        assert!(messages(&error.into()).contains("changed after the plan"));
    });
}

#[test]
fn only_empty_folders_that_taskflow_made_are_removed() {
    let scratch = THINGS[0].project("first");
    scratch.write(".taskflow/modules/s/SKILL.md", "---\nname: s\ndescription: S\n---\nS\n");
    scratch.write(".taskflow/agents/a.md", "A");
    fs_err::create_dir_all(scratch.path(".claude/commands")).unwrap();
    scratch.install();
    scratch.write(".claude/agents/mine.md", "Mine");
    scratch.uninstall();
    let left: Vec<_> = scratch.outer_tree().into_keys().collect();
    assert_eq!(left, [".claude", ".claude/agents", ".claude/agents/mine.md", ".claude/commands"]);
}

#[test]
fn a_malformed_shared_file_is_refused_with_its_position() {
    for (file, text, position) in [
        (SETTINGS, &b"{\n  \"model\": \"a\"\n  \"env\": {}\n}"[..], ":2:"),
        (SETTINGS, b"{\n\"hooks\": []}", ":2:10"),
        (SETTINGS, b"{\"hooks\": {\"Stop\": {}}}", ":1:20"),
        (SETTINGS, b"{\"a\": 1, \"a\": 2}", ":1:10"),
        (SETTINGS, b"[]", ":1:1"),
        (SETTINGS, b"\xff\xfe{\0}\0", ":1:1"),
        (TOML, b"a = 1\nb = \n", ":2:5"),
        (TOML, b"\xef\xbb\xbfa = 1\r\n[b\r\n", ":2:3"),
        (TOML, b"[a]\n[a]\n", ":2:2"),
        (TOML, b"a = 1\nmcp_servers = {}\n", ":2:1"),
        (TOML, b"a = 1\n[[mcp_servers]]\n", ":2:3"),
        (MARKDOWN, b"A\n\ncaf\xe9\n", ":3:4"),
    ] {
        let scratch = Scratch::with_harnesses(HARNESSES);
        THINGS.iter().for_each(|thing| thing.define(&scratch, "first"));
        scratch.write(file, text);
        let error = scratch.untouched(|| scratch.editor().force(true).install(&[])).unwrap_err();
        assert!(messages(&error).contains(&format!("{file}{position}")), "{}", messages(&error));
        assert!(error.diagnostics()[0].help.is_some());
    }
}

#[test]
fn a_manifest_from_a_newer_release_is_refused() {
    let scratch = THINGS[0].project("first");
    scratch.install();
    THINGS[0].define(&scratch, "second");
    scratch.edit(MANIFEST, "\"version\": 1", "\"version\": 2");
    assert!(scratch.refused().contains("newer-format"));
}
