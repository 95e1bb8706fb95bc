//! Patches on each form that a definition can have, and those that are refused.

use taskflow_project::schema::{DefinitionKind, Source};
use taskflow_project::{Edit, Error, Patch};

use crate::{Scratch, code, json, patch};

const RETITLE: &str = r#"[{"op": "replace", "path": "/title", "value": "New"}]"#;

#[test]
fn each_form_changes_by_exactly_these_bytes() {
    let add = |path: &str, value: &str| {
        format!(r#"[{{"op": "add", "path": "{path}", "value": {value}}}]"#)
    };
    let remove = |path: &str| format!(r#"[{{"op": "remove", "path": "{path}"}}]"#);
    let cases = [
        ("modules/a.md", "Text.\r\n", RETITLE.to_owned(), "---\r\ntitle: New\r\n---\r\nText.\r\n"),
        (
            "modules/a.md",
            "---\n# why\n---\nText.",
            RETITLE.to_owned(),
            "---\n# why\ntitle: New\n---\nText.",
        ),
        (
            "modules/a.md",
            "---\ntitle: 'Old' # why\n---\nText.",
            RETITLE.to_owned(),
            "---\ntitle: 'New' # why\n---\nText.",
        ),
        (
            "modules/a.md",
            "---\ndescription: x\n---\nText.",
            remove("/description"),
            "---\n---\nText.",
        ),
        (
            "modules/a.md",
            "---\ndescription:\n---\nText.",
            add("/description", r#""no""#),
            "---\ndescription: \"no\"\n---\nText.",
        ),
        (
            "modules/a.md",
            "One.\r\nTwo.\nThree.",
            add("/body", r#""One.\nTwo.\n3""#),
            "One.\r\nTwo.\n3",
        ),
        (
            "modules/a.md",
            "Text.\n",
            add("/body", r#""---\na: b\n---""#),
            "---\n---\n---\na: b\n---\n",
        ),
        (
            "modules/a.md",
            "Text.\n",
            add("/body", r#""a\r\nb""#),
            "---\nbody: \"a\\u000d\\nb\"\n---\n",
        ),
        ("modules/a.md", "Text.\n", remove("/continues"), "---\ncontinues: true\n---\nText.\n"),
        (
            "modules/a.md",
            "---\ntitle: &t Old\ndescription: *t\n---\nText.",
            RETITLE.to_owned(),
            "---\ntitle: &t New\ndescription: Old\n---\nText.",
        ),
        (
            "modules/a.md",
            "---\ndescription: >\n  Two\n  lines\n\ntitle: x\n---\nText.",
            add("/description", r#""One\n""#),
            "---\ndescription: >\n  One\n\ntitle: x\n---\nText.",
        ),
        (
            "modules/a.md",
            "---\nkind: subagent\ndescription: d\ntools: Read, Grep\n---\nText.",
            add("/tools/-", r#""Bash""#),
            "---\nkind: subagent\ndescription: d\ntools: Read, Grep, Bash\n---\nText.",
        ),
        (
            "agents/a.md",
            "---\nmodules:\n- self # first\n---\nText.",
            add("/modules/0", r#""testing""#),
            "---\nmodules:\n- testing\n- self # first\n---\nText.",
        ),
        (
            "agents/a.md",
            "---\nmodules: [self]\n---\nText.",
            add("/modules/-", r#""testing""#),
            "---\nmodules: [self, testing]\n---\nText.",
        ),
        (
            "agents/a.md",
            "---\nbaseline: true\ncommand: {install: true}\n---\nText.",
            add("/command", r#"{"name": "b"}"#),
            "---\nbaseline: true\ncommand: {install: true, name: b}\n---\nText.",
        ),
        (
            "agents/a.json",
            "{\n  \"id\": \"custom:a\", \"title\": \"A\",\n  \"modules\": [\n    // why\n    \"testing\", // first\n    \"scope-guard\"\n  ]\n}",
            r#"[{"op": "move", "from": "/modules/0", "path": "/modules/-"}]"#.to_owned(),
            "{\n  \"id\": \"custom:a\", \"title\": \"A\",\n  \"modules\": [\n    \"scope-guard\",\n    // why\n    \"testing\" // first\n  ]\n}",
        ),
        (
            "flows/a.json",
            r#"{"id": "custom:a", "title": "A", "agents": ["task-git"], "flow": [], "layout": {"task-git": {"x": 1e1, "y": 2}}}"#,
            add("/layout/task-git/y", "3"),
            r#"{"id": "custom:a", "title": "A", "agents": ["task-git"], "flow": [], "layout": {"task-git": {"x": 1e1, "y": 3}}}"#,
        ),
        (
            "flows/a.json",
            r#"{"id": "custom:a", "title": "A", "agents": ["task-git"], "flow": [{"from": "task-git", "to": "merged", "x-n": 1}, {"from": "task-git", "to": "task-git", "on": "pushed", "x-n": 2}]}"#,
            r#"[{"op": "remove", "path": "/flow/0"}, {"op": "remove", "path": "/flow/0/on"}]"#
                .to_owned(),
            r#"{"id": "custom:a", "title": "A", "agents": ["task-git"], "flow": [{"from": "task-git", "to": "task-git", "x-n": 2}]}"#,
        ),
    ];
    for (path, before, operations, after) in cases {
        let scratch = Scratch::with(&[(path, before)]);
        scratch.patch("custom:a", &operations).unwrap_or_else(|error| panic!("{before}: {error}"));
        assert_eq!(scratch.read(path), after);
    }
}

#[test]
fn utf_16_stays_utf_16() {
    let encoded = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let scratch = Scratch::with(&[]);
    scratch.write("modules/a.md", encoded("---\ntitle: Old\n---\nGrüße\n"));
    scratch.patch("a", RETITLE).unwrap();
    assert_eq!(
        fs_err::read(scratch.root().join(".taskflow/modules/a.md")).unwrap(),
        encoded("---\ntitle: New\n---\nGrüße\n")
    );
}

#[test]
fn a_script_stays_in_its_file_and_a_skill_in_its_folder() {
    let hook = r#"{"id": "custom:h", "title": "H", "kind": "hook", "event": "Stop", "script": {"name": "h.sh", "file": "h.sh"}}"#;
    let skill = "---\nname: s\ndescription: d # kept\n---\nText.\n";
    let scratch = Scratch::with(&[
        ("modules/h.json", hook),
        ("modules/h.sh", "#!/bin/sh\r\nexit 0\r\n"),
        ("modules/s/skill.md", skill),
    ]);
    scratch
        .patch(
            "h",
            r##"[{"op": "replace", "path": "/script/content", "value": "#!/bin/sh\nexit 1\n"}]"##,
        )
        .unwrap();
    assert_eq!(
        [scratch.read("modules/h.json"), scratch.read("modules/h.sh")],
        [hook, "#!/bin/sh\r\nexit 1\r\n"]
    );
    scratch.patch("s", RETITLE).unwrap();
    assert_eq!(
        [scratch.read("modules/s/skill.md"), scratch.read("modules/s/.taskflow.json")],
        [skill, "{\n  \"title\": \"New\"\n}\n"]
    );
}

#[test]
fn naming_another_script_never_writes_over_it() {
    let hook = r#"{"id": "custom:h", "title": "H", "kind": "hook", "event": "Stop", "script": {"name": "h.sh", "file": "old.sh"}}"#;
    let files =
        [("modules/h.json", hook), ("modules/old.sh", "old\n"), ("modules/new.sh", "new\n")];
    let scratch = Scratch::with(&files);
    let name = r#"{"op": "add", "path": "/script/file", "value": "new.sh"}"#;
    assert_eq!(code(scratch.patch("h", &format!("[{name}]"))), "invalid-patch");
    scratch
        .patch("h", &format!(r#"[{name}, {{"op": "remove", "path": "/script/content"}}]"#))
        .unwrap();
    assert_eq!(
        files.map(|(path, _)| scratch.read(path)),
        [&hook.replace("old", "new"), "old\n", "new\n"]
    );
}

#[test]
fn mending_one_error_may_bring_out_another_but_not_add_one() {
    let text = r#"{"id": "custom:a", "title": "A", "bogus": 1, "modules": ["custom:gone"]}"#;
    let scratch = Scratch::with(&[("agents/a.json", text)]);
    let mend = r#"{"op": "remove", "path": "/bogus"}"#;
    for (harm, expected) in [
        (r#"{"op": "add", "path": "/modules/-", "value": "custom:other"}"#, "unknown-id"),
        (r#"{"op": "remove", "path": "/title"}"#, "missing-key"),
    ] {
        assert_eq!(code(scratch.patch("a", &format!("[{mend}, {harm}]"))), expected);
    }
    assert_eq!(scratch.patch("a", &format!("[{mend}]")).unwrap().warnings[0].code, "unknown-id");
}

#[test]
fn a_bad_patch_changes_nothing_and_says_why() {
    let text = "---\ntitle: Old\nmodules: [testing]\n---\nText.\n";
    let scratch = Scratch::with(&[("agents/a.md", text)]);
    let cases = [
        (r#"{"op": "replace", "path": "/titel", "value": "x"}"#, "patch-failed"),
        (r#"{"op": "remove", "path": "/modules/1"}"#, "patch-failed"),
        (r#"{"op": "remove", "path": "/modules/00"}"#, "patch-failed"),
        (r#"{"op": "add", "path": "/title/x", "value": 1}"#, "patch-failed"),
        (r#"{"op": "test", "path": "/title", "value": "Old"}"#, "patch-failed"),
        (r#"{"op": "move", "from": "/modules", "path": "/modules/0"}"#, "invalid-patch"),
        (r#"{"op": "replace", "path": "/id", "value": "custom:b"}"#, "invalid-patch"),
        (r#"{"op": "replace", "path": "", "value": 3}"#, "invalid-patch"),
        (r#"{"op": "add", "path": "/modules/-", "value": "custom:gone"}"#, "unknown-id"),
        (r#"{"op": "add", "path": "/colour", "value": "red"}"#, "unknown-key"),
        (r#"{"op": "remove", "path": "/title"}"#, "missing-key"),
    ];
    for (operation, expected) in cases {
        let operations =
            format!(r#"[{{"op": "replace", "path": "/title", "value": "New"}}, {operation}]"#);
        assert_eq!(code(scratch.patch("a", &operations)), expected, "{operation}");
        assert_eq!(scratch.read("agents/a.md"), text);
    }
    assert_eq!(Patch::read(&Source::new("", "\n")).unwrap_err().to_vec()[0].code, "invalid-patch");
    for malformed in [
        "{}",
        "[1]",
        r#"[{"op": "ad", "path": ""}]"#,
        r#"[{"op": "add", "path": ""}]"#,
        r#"[{"op": "remove", "path": "a"}]"#,
        r#"[{"op": "remove", "path": "/~2"}]"#,
    ] {
        assert_eq!(
            Patch::new(&json(malformed)).unwrap_err().to_vec()[0].code,
            "invalid-patch",
            "{malformed}"
        );
    }
}

#[test]
fn old_errors_stop_nothing_and_can_be_mended() {
    let flow = r#"{"id": "custom:f", "title": "F", "agents": ["custom:gone"], "flow": []}"#;
    let scratch = Scratch::with(&[
        ("modules/a.md", "Text."),
        ("modules/b.md", "---\ntitel: B\n---\nText."),
        ("modules/c.json", "{ oops"),
        ("flows/f.json", flow),
    ]);
    assert_eq!(scratch.patch("a", RETITLE).unwrap().warnings.len(), 3);
    scratch.patch("b", r#"[{"op": "move", "from": "/titel", "path": "/description"}]"#).unwrap();
    let edited = scratch
        .patch("f", r#"[{"op": "replace", "path": "/agents/0", "value": "task-git"}]"#)
        .unwrap();
    assert_eq!(edited.revisions.len(), 1);
    assert_eq!(scratch.workspace().fault_warnings().len(), 1);
    let causes = scratch.patch("c", RETITLE).unwrap_err().diagnostics();
    assert!(causes.iter().any(|cause| cause.code == "syntax"));
}

#[test]
fn a_name_that_two_definitions_would_install_is_an_added_error() {
    let config = r#"{"version": 1, "install": ["agent:*"]}"#;
    let scratch =
        Scratch::with(&[("config.json", config), ("agents/a.md", "A."), ("agents/b.md", "B.")]);
    let clash = r#"[{"op": "add", "path": "/command", "value": {"name": "b"}}]"#;
    assert_eq!(code(scratch.patch("a", clash)), "collision");
    scratch.write("modules/c.json", "{ oops");
    assert_eq!(code(scratch.patch("a", clash)), "collision");
}

#[test]
fn a_preview_has_errors_warnings_and_both_diffs_and_writes_nothing() {
    let config = r#"{"version": 1, "harnesses": ["claude"], "install": ["a"]}"#;
    let scratch = Scratch::with(&[("config.json", config), ("agents/a.md", "Old.\n")]);
    let preview = scratch
        .workspace()
        .preview(&[patch("a", r#"[{"op": "replace", "path": "/body", "value": "New."}]"#)])
        .unwrap();
    for (change, path) in [
        (&preview.changes[0], ".taskflow/agents/a.md"),
        (&preview.installs[0], ".claude/commands/a.md"),
    ] {
        assert_eq!(change.path, path);
        assert!(change.diff().unwrap().contains("-Old.\n+New.\n"));
    }
    let faulty = patch("a", r#"[{"op": "add", "path": "/modules", "value": ["custom:gone"]}]"#);
    let preview = scratch.workspace().preview(&[faulty]).unwrap();
    assert_eq!(
        (preview.errors[0].code.as_str(), preview.errors[0].location.as_ref().unwrap().line),
        ("unknown-id", 3)
    );
    assert_eq!(scratch.read("agents/a.md"), "Old.\n");
}

#[test]
fn a_transaction_is_judged_whole_and_written_whole() {
    let scratch = Scratch::with(&[("agents/a.md", "Text.\n")]);
    let listing = patch("a", r#"[{"op": "add", "path": "/modules", "value": ["custom:m"]}]"#);
    let module = |id: &str| {
        Edit::create(
            DefinitionKind::Module,
            json(&format!(
                r#"{{"id": "{id}", "title": "M", "kind": "section", "body": "Rule.", "continues": false, "x-by": 1}}"#
            )),
        )
    };
    assert_eq!(
        code(scratch.editor().edit(&[listing.clone(), module("custom:other")])),
        "unknown-id"
    );
    assert!(!scratch.root().join(".taskflow/modules").exists());
    scratch.editor().edit(&[listing, module("custom:m")]).unwrap();
    assert_eq!(scratch.read("modules/m.md"), "---\ntitle: M\nx-by: 1\n---\nRule.\n");
    assert_eq!(code(scratch.editor().edit(&[module("custom:m")])), "exists");
}

#[test]
fn a_revision_follows_its_own_text_and_no_other() {
    let list = |comment: &str, title: &str| {
        format!(
            r#"[{{"id": "custom:a", /* {comment} */ "title": "A", "body": "a"}},{}{{"id": "custom:b", "title": "{title}", "body": "b"}}]"#,
            "\n"
        )
    };
    let revision = |text: String| {
        Scratch::with(&[("agents/all.json", &text)]).workspace().show("a").unwrap().revision
    };
    let first = revision(list("one", "B"));
    assert_eq!(revision(list("one", "Other").replace('\n', "\r\n")), first);
    assert_ne!(revision(list("two", "B")), first);
}

#[test]
fn of_writers_that_start_from_one_revision_exactly_one_wins() {
    let scratch = Scratch::with(&[("modules/a.md", "Text.\n")]);
    let revision = scratch.workspace().show("a").unwrap().revision;
    let write = |writer: usize| {
        let edit = patch("a", &RETITLE.replace("New", &format!("Writer {writer}")));
        scratch.editor().edit(&[edit.if_revision(&revision)])
    };
    let results = std::thread::scope(|scope| {
        [0, 1, 2, 3]
            .map(|writer| scope.spawn(move || write(writer)))
            .map(|thread| thread.join().unwrap())
    });
    let now = scratch.workspace().show("a").unwrap();
    for (writer, result) in results.into_iter().enumerate() {
        match result {
            Ok(_) => assert_eq!(now.summary.title, format!("Writer {writer}")),
            Err(Error::Stale { revision, .. }) => assert_eq!(revision, now.revision),
            Err(other) => panic!("{other}"),
        }
    }
    assert_ne!(now.revision, revision);
}

#[test]
fn every_built_in_that_is_not_locked_can_be_patched_and_keeps_its_meaning() {
    let scratch = Scratch::with(&[("config.json", r#"{"version": 1, "taskRemote": "origin"}"#)]);
    let before = scratch.workspace();
    let ids: Vec<_> = before
        .list()
        .into_iter()
        .filter(|one| !one.locked)
        .map(|one| format!("{}:{}", one.definition_kind, one.id))
        .collect();
    scratch.editor().edit(&ids.iter().map(|id| patch(id, RETITLE)).collect::<Vec<_>>()).unwrap();
    let after = scratch.workspace();
    for id in &ids {
        let mut expected = before.show(id).unwrap().definition.into_object();
        expected["title"] = "New".into();
        assert_eq!(after.show(id).unwrap().definition, expected.into());
    }
    assert_eq!(code(scratch.patch("module:security", RETITLE)), "locked");
}
