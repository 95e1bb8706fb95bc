//! Packs, from git repositories in scratch folders.

use std::process::Command;

use taskflow_project::{Error, NewPack, PackError, PackOutcome, Project};

use crate::scratch::{Scratch, messages, warns};

const CONFIG: &str = ".taskflow/config.json";
const POLICY: &str = ".taskflow/packs/acme/modules/policy.md";
const AUDIT: &str = ".claude/commands/audit.md";

const PACK: [(&str, &str); 8] = [
    (
        "pack.json",
        r#"{"name": "acme", "locked": ["custom:policy"], "baseline": ["custom:policy"]}"#,
    ),
    ("LICENSE", "Yours.\n"),
    ("src/other.md", "Not part of the pack.\n"),
    ("modules/policy.md", "Policy one.\n"),
    ("modules/style.md", "Style one.\n"),
    (
        "modules/guard.json",
        r#"{"id": "custom:guard", "title": "G", "kind": "hook", "event": "Stop", "script": {"name": "g.sh", "content": "echo one"}}"#,
    ),
    (
        "modules/db.json",
        r#"{"id": "custom:db", "title": "D", "kind": "mcp-server", "name": "db", "config": {"command": "db", "args": ["a b"], "env": {"PRELOAD": "x.js"}}}"#,
    ),
    ("agents/audit.md", "---\nmodules: [custom:style]\n---\nAudit one.\n"),
];

impl Scratch {
    #[track_caller]
    fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.root());
        let output = git
            .args(["-c", "user.name=T", "-c", "user.email=t@example.com"])
            .args(args)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn commit(&self) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-m", "Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    fn as_pack(&self) -> NewPack {
        NewPack::new(self.root().as_str())
    }

    fn update(&self) -> PackOutcome {
        self.editor().update_packs().unwrap()
    }
}

fn source() -> Scratch {
    let source = Scratch::with_files(&PACK);
    source.git(&["init", "-b", "main"]);
    source.commit();
    source
}

/// The pack's repository, and a project that has installed its agent.
fn subscribed() -> (Scratch, Scratch) {
    let (source, project) = (source(), Scratch::empty());
    project.configure(&["claude"], &["flow:default"]);
    project.editor().add_pack(&source.as_pack()).unwrap();
    project.editor().install(&["audit"]).unwrap();
    (source, project)
}

fn commands(fetched: &PackOutcome) -> Vec<(&str, bool)> {
    fetched.packs[0].commands.iter().map(|command| (command.id.as_str(), command.new)).collect()
}

#[test]
fn a_baseline_reaches_every_agent_and_moves_only_on_update() {
    let (source, project) = subscribed();
    let prompts_with = |text| {
        project.files_with(text).iter().filter(|path| path.starts_with(".claude/commands/")).count()
    };
    assert_eq!(prompts_with("Policy one."), 10);
    assert_eq!(project.files_with("Yours."), [".taskflow/packs/acme/LICENSE"]);
    assert_eq!(project.files_with("Not part"), [""; 0]);

    source.write("modules/policy.md", "Policy two.\n");
    source.delete("modules/db.json");
    let commit = source.commit();
    project.untouched(|| project.install());
    project.untouched(|| project.editor().dry_run(true).update_packs().unwrap());

    assert_eq!(project.update().packs[0].commit, commit);
    assert_eq!(project.read(".taskflow/packs/acme/modules/db.json"), None);
    project.untouched(|| project.update());
    drop(source);
    project.install();
    assert_eq!(prompts_with("Policy two."), 10);
    assert!(project.is_clean());
}

#[test]
fn a_revision_is_followed_until_another_is_given() {
    let (source, project) = (source(), Scratch::new());
    let first = source.git(&["rev-parse", "HEAD"]);
    source.git(&["tag", "-a", "v1", "-m", "One"]);
    source.git(&["checkout", "-b", "next"]);
    source.write("modules/style.md", "Next.\n");
    let next = source.commit();
    source.git(&["checkout", "main"]);

    project.editor().add_pack(&source.as_pack().rev("next")).unwrap();
    assert_eq!(project.update().packs[0].commit, next);
    for (rev, commit) in [("v1", &first), (&next[..10], &next)] {
        project.editor().update_pack("acme", Some(rev)).unwrap();
        assert_eq!(project.update().packs[0].commit, *commit);
    }
}

#[test]
fn what_would_run_is_shown_when_it_is_new_or_changed() {
    let (source, project) = (source(), Scratch::new());
    let added = project.editor().add_pack(&source.as_pack()).unwrap();
    assert_eq!(commands(&added), [("custom:db", true), ("custom:guard", true)]);
    assert_eq!(
        added.packs[0].commands[0].runs,
        r#"as `db`: db "a b" {"env": {"PRELOAD": "x.js"}}"#
    );

    source.edit("modules/guard.json", "echo one", "echo ghp_0123456789abcdefghij");
    source.edit("modules/db.json", r#""D""#, r#""Retitled""#);
    source.edit("agents/audit.md", "modules:", "command: {extra: {hooks: {Stop: []}}}\nmodules:");
    source.write("modules/pdf/SKILL.md", "---\nhooks:\n  Stop: []\n---\nRead.\n");
    source.commit();
    let updated = project.update();
    assert_eq!(
        commands(&updated),
        [("custom:guard", false), ("custom:pdf", true), ("custom:audit", true)]
    );
    assert_eq!(updated.packs[0].commands[0].script.as_deref(), Some("echo ***"));
}

#[test]
fn a_secret_is_masked_in_the_review_and_its_change_is_shown() {
    let (source, project) = subscribed();
    for (old, new) in [("\"PRELOAD\"", r#""DB": "horse1", "PRELOAD""#), ("horse1", "horse2")] {
        source.edit("modules/db.json", old, new);
        source.commit();
        let updated = project.update();
        let runs = r#"as `db`: db "a b" {"env": {"DB": "***", "PRELOAD": "x.js"}}"#;
        assert_eq!(updated.packs[0].commands[0].runs, runs);
    }
}

#[test]
fn permissions_and_keys_for_one_harness_are_shown_too() {
    let (source, project) = subscribed();
    let own = r#""for": {"codex": {"command": "other"}}, "kind""#;
    source.edit("modules/db.json", r#""kind""#, own);
    source.edit("modules/guard.json", r#""kind""#, &format!(r#""windows": "guard.ps1", {own}"#));
    source.edit("agents/audit.md", "modules:", "command: {for: {claude: {hooks: {}}}}\nmodules:");
    source
        .write("modules/rules.md", "---\nkind: permissions\nallow: [Bash]\ndeny: [Read(a)]\n---\n");
    source.commit();
    let updated = project.update();
    let shown = updated.packs[0].commands.iter().map(|command| command.runs.split_once('\n'));
    assert_eq!(
        shown.map(|lines| lines.unwrap().1).collect::<Vec<_>>(),
        [
            r#"for codex: {"command": "other"}"#,
            "on Windows: guard.ps1\nfor codex: {\"command\": \"other\"}",
            "allow Bash\ndeny Read(a)",
            r#"for claude: {"hooks": {}}"#,
        ]
    );
}

#[test]
fn extensions_and_overrides_survive_an_update() {
    let (source, project) = subscribed();
    project.write(".taskflow/modules/style.md", "Our style.\n");
    project.write(".taskflow/modules/ours.md", "Our addition.\n");
    project.edit(
        CONFIG,
        r#""install""#,
        r#"/* ours */ "extend": {"custom:audit": ["custom:ours"]}, "install""#,
    );
    source.edit("agents/audit.md", "one", "two");
    source.commit();
    assert!(!warns(&project.update().outcome, "overridden"));
    source.write("modules/style.md", "Style two.\n");
    source.commit();
    assert!(warns(&project.update().outcome, "overridden"));

    project.install();
    assert!(project.text(AUDIT).ends_with("Audit two.\n\nOur style.\n\nOur addition.\n"));
    assert!(project.text(CONFIG).contains("/* ours */"));
}

#[test]
fn an_update_that_would_break_a_customisation_changes_nothing() {
    let (source, project) = subscribed();
    project.write(".taskflow/modules/style.md", "Our style.\n");
    source.edit("pack.json", r#""locked": ["#, r#""locked": ["custom:style", "#);
    source.commit();
    let error = project.untouched(|| project.editor().update_packs()).unwrap_err();
    assert!(messages(&error).contains("`custom:style` is locked by the pack `acme`"));
}

#[test]
fn a_locked_module_cannot_be_overridden() {
    let (_source, project) = subscribed();
    project.write(".taskflow/modules/policy.md", "No policy.\n");
    assert!(project.refused().contains("`custom:policy` is locked by the pack `acme`"));
}

#[test]
fn an_edit_to_the_copy_is_seen_and_saved() {
    let (_source, project) = subscribed();
    project.write(POLICY, "Policy one.\r\n");
    assert!(project.is_clean(), "git may check it out with CRLF");

    let (unused, added) =
        (".taskflow/packs/acme/modules/db.json", ".taskflow/packs/acme/modules/x.md");
    let edits: [&dyn Fn(); 3] =
        [&|| project.write(POLICY, "Edited.\n"), &|| project.write(added, "Added.\n"), &|| {
            project.delete(unused)
        }];
    for edit in edits {
        edit();
        assert!(!project.is_clean());
        assert!(project.refused().contains("pack-edited"));
        project.update();
        assert!(project.is_clean());
    }
    for text in ["Edited.", "Added."] {
        assert!(
            matches!(&project.files_with(text)[..], [copy] if copy.starts_with(".taskflow/local/"))
        );
    }
}

#[test]
fn removing_a_pack_leaves_no_trace() {
    let (source, project) = (source(), Scratch::empty());
    project.configure(&["claude"], &["flow:default"]);
    // `install` gives each item a line of its own.
    project.edit(CONFIG, "[\"flow:default\"]", "[\n  \"flow:default\"\n]");
    project.install();
    let before = project.tree();
    project.editor().add_pack(&source.as_pack()).unwrap();
    project.editor().install(&["audit", "guard"]).unwrap();
    project.editor().remove_pack("acme").unwrap();
    project.install();
    assert_eq!(project.tree(), before);
}

#[test]
fn a_bad_request_changes_nothing() {
    let (source, project) = subscribed();
    let (missing, empty) = (project.path("missing"), Scratch::with_files(&[("README.md", "Hi\n")]));
    empty.git(&["init"]);
    empty.commit();
    source.write("modules/style.md", "Moved on.\n");
    source.commit();
    for (pack, code) in [
        (NewPack::new(missing.as_str()), "fetch"),
        (NewPack::new("--upload-pack=true"), "invalid-value"),
        (NewPack::new(""), "invalid-value"),
        (NewPack::new("file://me:pass@/missing"), "literal-secret"),
        (source.as_pack().rev("--help"), "invalid-value"),
        (source.as_pack().rev("nope"), "unknown-revision"),
        (source.as_pack().rev("^HEAD"), "unknown-revision"),
        (source.as_pack(), "exists"),
        (source.as_pack().name("twin".parse().unwrap()), "duplicate-id"),
        (empty.as_pack(), "not-a-pack"),
    ] {
        let error = project.untouched(|| project.editor().add_pack(&pack)).unwrap_err();
        assert_eq!(error.diagnostics()[0].code, code, "{pack:?}");
    }
    let error = project.untouched(|| project.editor().remove_pack("acm")).unwrap_err();
    assert!(matches!(error, Error::Pack(PackError::Unknown { name, .. }) if name == "acm"));
}

#[test]
fn a_bad_pack_changes_nothing() {
    let (source, project) = subscribed();
    let good = source.git(&["rev-parse", "HEAD"]);
    let check = |spoil: &dyn Fn(), expected: &str| {
        spoil();
        source.commit();
        let error = project.untouched(|| project.editor().update_packs()).unwrap_err();
        assert!(messages(&error).contains(expected), "{}", messages(&error));
        source.git(&["reset", "--hard", &good]);
    };
    check(&|| source.write("modules/bad.json", "{"), "modules/bad.json:1");
    check(&|| source.write("pack.json", r#"{"lockd": []}"#), "`locked`");
    check(&|| source.delete("modules/policy.md"), "custom:policy");
    check(&|| source.delete("agents/audit.md"), "custom:audit");
    #[cfg(unix)]
    for target in [project.path(CONFIG), "../../beside.md".into(), "../.git/HEAD".into()] {
        check(&|| source.link("modules/link.md", &target), "`modules/link.md` is a link");
    }
    assert!(Project::open(project.root()).is_ok());
}

#[test]
fn an_ejected_copy_loads_and_is_compared_whole() {
    let (source, project) = subscribed();
    source.write("modules/sk/SKILL.md", "Skill.\n");
    source.write("modules/sk/ref.md", "Theirs.\n");
    let with_nul = r#"{"id": "custom:nul", "title": "N", "kind": "section", "body": "a\u0000b"}"#;
    source.write("modules/nul.json", with_nul);
    source.commit();
    project.update();
    let diff = |name| Project::open(project.root()).unwrap().diff_override(name).unwrap();
    for name in ["sk", "nul"] {
        project.editor().eject(name).unwrap();
        assert_eq!(diff(name), None);
    }
    project.write(".taskflow/modules/sk/ref.md", "Mine.\n");
    let diff = diff("sk").unwrap();
    assert!(diff.contains("sk/ref.md") && diff.ends_with("-Theirs.\n+Mine.\n"), "{diff}");
}
