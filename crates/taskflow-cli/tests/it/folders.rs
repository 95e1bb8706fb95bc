//! Rules for one folder, and the ways in which a shared file undoes a rule's globs.

use serde_json::json;

use crate::sandbox::Sandbox;

const SIX: &[&str] = &["claude", "cursor", "codex", "gemini", "copilot", "opencode"];

/// A project with `files`, and a rule whose `command` has `keys`.
fn project(harnesses: &[&str], keys: &str, files: &[(&str, &str)]) -> Sandbox {
    let config = format!(r#""harnesses": {}, "install": ["agent:*"]"#, json!(harnesses));
    let project = Sandbox::with_config(&config);
    project.write("services/api/main.rs", "");
    files.iter().for_each(|(path, text)| project.write(path, text));
    write_rule(&project, "api", keys, "Version it.");
    project
}

fn write_rule(project: &Sandbox, name: &str, keys: &str, text: &str) {
    let rule = format!("---\ncommand: {{as: rule, {keys}}}\n---\n{text}\n");
    project.write(&format!(".taskflow/agents/{name}.md"), &rule);
}

/// Installs, and gives the warnings, which must be the same before and after.
#[track_caller]
fn warnings(project: &Sandbox) -> Vec<String> {
    let messages = || {
        let warnings = project.json("check")["warnings"].as_array().unwrap().clone();
        Vec::from_iter(warnings.iter().map(|found| found["message"].as_str().unwrap().to_owned()))
    };
    let before = messages();
    project.ok("install");
    project.ok("check");
    assert_eq!(messages(), before);
    before
}

/// The harnesses in which the rule is said to lose its globs.
#[track_caller]
fn losers(project: &Sandbox) -> Vec<String> {
    let harness = |text: &String| Some(text.split_once("`globs` in ")?.1.split(':').next()?.into());
    warnings(project).iter().filter_map(harness).collect()
}

#[test]
fn a_folders_rule_is_written_for_that_folder_and_leaves_no_trace() {
    let ours = "\u{feff}# API\r\n\r\nOurs.";
    let project = project(SIX, "folder: ./services/api/", &[("services/api/AGENTS.md", ours)]);
    assert_eq!(warnings(&project), [""; 0]);
    assert_eq!(project.names(), [".claude", ".taskflow", "services"]);
    assert!(project.read(".claude/rules/api.md").contains("services/api/**/*"));
    let agents_md = project.read("services/api/AGENTS.md");
    assert!(agents_md.starts_with(ours) && agents_md.contains("Version it.\r\n"), "{agents_md}");
    assert!(project.read("services/api/GEMINI.md").contains("below `services/api/`.\n\nVersion"));
    assert!(project.ok("explain services/api/AGENTS.md").contains(".taskflow/agents/api.md"));

    project.write("services/web/main.rs", "");
    write_rule(&project, "api", "folder: services/web", "Version it.");
    project.ok("install");
    assert_eq!(project.read("services/api/AGENTS.md"), ours);
    assert!(!project.path("services/api/GEMINI.md").exists());
    assert!(project.read("services/web/AGENTS.md").contains("Version it."));
    project.ok("uninstall --all");
    assert_eq!(fs_err::read_dir(project.path("services/web")).unwrap().count(), 1);
    assert_eq!(project.names(), [".taskflow", "services"]);
}

#[test]
fn globs_start_in_the_folder() {
    let keys = "folder: services/api, globs: ['*.sql', 'db/*.rs', /x.md, gen/]";
    let project = project(&["cursor", "copilot"], keys, &[]);
    assert_eq!(warnings(&project), [""; 0]);
    let globs =
        "services/api/**/*.sql,services/api/db/*.rs,services/api/x.md,services/api/**/gen/**/*";
    assert!(project.read(".cursor/rules/api.mdc").contains(&format!("globs: {globs}\n")));
    assert!(project.read(".github/instructions/api.instructions.md").contains(globs));
}

#[test]
fn a_folder_that_cannot_be_meant_is_named() {
    for (keys, words) in [
        ("folder: ../other", "inside the project"),
        ("folder: /etc", "inside the project"),
        (r"folder: 'services\api'", "with `/` between names"),
        ("folder: .taskflow/agents", "inside `.taskflow`"),
        ("folder: services/api, globs: '../*.rs'", "leaves its `folder`"),
        ("folder: services/api, globs: ['*.rs,*.md']", "several globs"),
    ] {
        let project = project(SIX, keys, &[]);
        let run = project.run("install");
        assert!(run.code == 2 && run.stderr.contains(words), "{keys}: {run}");
        assert!(run.stderr.contains(".taskflow/agents/api.md:2:"), "{keys}: {run}");
        assert_eq!(project.names(), [".taskflow", "services"]);
    }
    for folder in ["services/apo", "services/api/main.rs"] {
        let project = project(SIX, &format!("folder: {folder}"), &[]);
        assert!(warnings(&project).concat().contains(&format!("has no folder `{folder}`")));
        assert_eq!(project.names(), [".taskflow", "services"]);
    }
    let repeated = project(&["claude"], "folder: services/api, globs: services/api/*.rs", &[]);
    assert!(warnings(&repeated).concat().contains("`services/api/services/api/*.rs`"));
    repeated.write(".taskflow/agents/api.md", "---\ncommand: {folder: services/api}\n---\nDo.");
    assert!(repeated.run("install").stderr.contains("is not a rule"));
}

#[test]
fn what_hides_a_folders_rule_or_is_hidden_by_it_is_named() {
    let said = |harness, files: &[_]| {
        warnings(&project(&[harness], "folder: services/api", files)).concat()
    };
    assert!(said("codex", &[("services/api/AGENTS.override.md", "x")]).contains("in place of"));
    assert_eq!(said("codex", &[("AGENTS.override.md", "x")]), "");
    assert!(said("opencode", &[("services/api/CLAUDE.md", "x")]).contains("in place of"));

    // Codex has one limit for all the files on the way down, and a block counts once.
    let third = "x".repeat(11 * 1024);
    let project = project(&["codex"], "folder: services/api", &[("AGENTS.md", &third)]);
    write_rule(&project, "services", "folder: services", &third);
    assert_eq!(warnings(&project), [""; 0]);
    write_rule(&project, "api", "folder: services/api", &third);
    assert!(warnings(&project).concat().contains("`services/api/AGENTS.md` is over 32 KiB"));
}

#[test]
fn globs_that_an_import_undoes_are_named() {
    let (root, nested) = ("globs: '*.sql'", "globs: '*.sql', folder: services/api");
    let cases: [(_, &[_], _); 12] = [
        (root, &[], true),
        (root, &[("CLAUDE.md", "Ours, by me@AGENTS.md")], false),
        (root, &[(".claude/CLAUDE.md", "Ours.")], false),
        (root, &[("CLAUDE.md", "\u{feff}@AGENTS.md\r\n")], true),
        (root, &[("CLAUDE.md", "See @./AGENTS.md#top first.")], true),
        (root, &[("CLAUDE.md", "Not ` @AGENTS.md `,\n```\n@AGENTS.md\n```\n@../AGENTS.md")], false),
        (root, &[(".claude/CLAUDE.md", "@../AGENTS.md")], true),
        (root, &[("CLAUDE.md", "@docs/a.md"), ("docs/a.md", "@a.md @../AGENTS.md")], true),
        (nested, &[], true),
        (nested, &[("CLAUDE.md", "@AGENTS.md")], false),
        (nested, &[("CLAUDE.md", "@services/api/AGENTS.md")], true),
        (nested, &[("services/api/CLAUDE.md", "@AGENTS.md")], true),
    ];
    for (keys, files, is_lost) in cases {
        let expected = Vec::from_iter(is_lost.then_some("Claude Code"));
        assert_eq!(losers(&project(&["claude", "codex"], keys, files)), expected, "{files:?}");
    }
}

#[test]
fn globs_that_gemini_md_undoes_are_named() {
    let harnesses = ["claude", "cursor", "copilot", "gemini"];
    let project_with = |keys, files: &[_]| project(&harnesses, keys, files);
    assert_eq!(losers(&project_with("globs: '*.sql'", &[])), ["GitHub Copilot"]);
    let imported = project_with("globs: '*.sql'", &[("CLAUDE.md", "@GEMINI.md")]);
    assert_eq!(losers(&imported), ["Claude Code", "GitHub Copilot"]);
    let kept = project_with("globs: '*.sql', target: [claude, copilot]", &[]);
    assert_eq!(warnings(&kept), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_claude_md_that_links_to_agents_md_stays_a_link_and_its_loss_is_named() {
    for files in [&[("AGENTS.md", "Ours.\n")][..], &[]] {
        let project = project(&["claude", "opencode"], "globs: '*.sql'", files);
        project.write(".claude/CLAUDE.md", "This alone would hide `AGENTS.md`.");
        fs_err::os::unix::fs::symlink("AGENTS.md", project.path("CLAUDE.md")).unwrap();
        assert_eq!(losers(&project), ["Claude Code"]);
        assert_eq!(project.read("CLAUDE.md").matches("Version it.").count(), 1);
        assert!(!project.path("opencode.json").exists(), "OpenCode would read the file twice");
        project.ok("uninstall --all");
        assert!(project.path("CLAUDE.md").is_symlink());
        let left = fs_err::read_to_string(project.path("AGENTS.md")).ok();
        assert_eq!(left.as_deref(), files.first().map(|(_, text)| *text));
    }
}

#[cfg(unix)]
#[test]
fn one_file_behind_all_three_names_holds_a_rule_once() {
    let project = project(SIX, "name: api", &[("AGENTS.md", "Ours.\n")]);
    for link in ["CLAUDE.md", "GEMINI.md"] {
        fs_err::os::unix::fs::symlink("AGENTS.md", project.path(link)).unwrap();
    }
    assert_eq!(warnings(&project), [""; 0]);
    assert_eq!(project.read("AGENTS.md").matches("Version it.").count(), 1);
    project.ok("uninstall --all");
    assert_eq!(project.read("GEMINI.md"), "Ours.\n");
}

#[test]
fn a_sparse_checkout_does_not_uninstall_a_folders_rule() {
    let project = project(&["claude", "codex"], "folder: services/api", &[]);
    project.git_ok("init -b main");
    project.ok("install");
    project.commit();
    project.git_ok("sparse-checkout set .taskflow .claude");

    let run = project.run("install");
    assert!(run.stderr.contains("error[sparse-checkout]"), "{run}");
    assert_eq!(project.git_ok("status --porcelain"), "");
    project.git_ok("sparse-checkout add services/api");
    project.ok("check");
}
