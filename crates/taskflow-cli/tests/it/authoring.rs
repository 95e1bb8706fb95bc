//! `new`, `explain`, `graph`, `view`, `schema`, `completions`, and `check` on GitHub Actions.

use insta::assert_snapshot;
use taskflow_project::Scaffold;

use crate::sandbox::{Run, Sandbox};

#[test]
fn every_scaffold_passes_the_check_before_and_after_its_next_step() {
    let project = Sandbox::empty();
    project.ok("init");
    for kind in Scaffold::ALL {
        let next = project.ok(&format!("new {kind} 'My \"{kind}\": #1'"));
        project.ok("check --strict");
        if let Some(item) = next.split("`taskflow install ").nth(1) {
            project.ok(&format!("install {}", item.trim_end_matches("`.\n")));
            project.ok("check --strict");
        }
    }
    assert_eq!(project.json("show my-agent-1")["title"], "My \"agent\": #1");
    assert!(project.path(".claude/skills/my-skill-1/SKILL.md").exists());
}

#[test]
fn new_overwrites_and_shadows_nothing() {
    let project = Sandbox::with_config("\"install\": []");
    project.write(".taskflow/modules/tone.md", "---\nid: custom:voice\n---\nMine.\n");
    project.write(".taskflow/modules/team/style.md", "Ours.\n");
    let refused =
        ["section tone", "hook voice", "skill team", "agent task-git", "section README", "flow ?!"];
    let runs = refused.map(|line| project.run(&format!("new {line}")).to_string());
    assert_snapshot!(runs.join("\n"));
    assert!(project.read(".taskflow/modules/tone.md").ends_with("Mine.\n"));
}

#[test]
fn explain_traces_a_paragraph_through_its_bundle_to_its_file() {
    let project = Sandbox::with_config(
        r#""install": ["default"], "extend": {"task-git": ["custom:house"]}, "preapprove": true"#,
    );
    project.write(".taskflow/modules/sign.md", "Sign every commit.\n");
    project.write(
        ".taskflow/modules/house.json",
        r#"{"id": "custom:house", "title": "House", "kind": "bundle", "modules": ["custom:sign"]}"#,
    );
    project.ok("install");
    let from_the_root = project.ok("explain .claude/commands/task-git.md");
    assert_snapshot!(from_the_root);
    assert_eq!(project.ok("-C .claude explain commands/task-git.md"), from_the_root);

    let settings = project.json("explain .claude/settings.json");
    assert_eq!(settings["parts"].as_array().unwrap().len(), 52);
    project.ok("install module:security");
    let others = ["AGENT_SECURITY.md", "notes.md", "task-gti"];
    assert_snapshot!(
        others.map(|subject| project.run(&format!("explain {subject}")).to_string()).join("\n")
    );
}

#[test]
fn graph_draws_the_only_installed_flow_unless_told_otherwise() {
    let project = Sandbox::with_config("\"install\": []");
    project.ok("new flow ship");
    assert!(project.ok("graph").starts_with("default: "));
    project.ok("install ship");
    assert_snapshot!(project.ok("graph"));
    for (format, start) in [("mermaid", "flowchart"), ("dot", "digraph"), ("svg", "<svg")] {
        assert!(project.ok(&format!("graph default --format {format}")).starts_with(start));
    }
}

#[test]
fn view_replaces_only_a_page_of_its_own() {
    let project = Sandbox::with_config("\"install\": []");
    project.write("index.html", "<p>Mine</p>");
    assert_eq!(project.run("view --out index.html").code, 2);
    assert_eq!(project.read("index.html"), "<p>Mine</p>");

    for line in ["view", "view", "view --out out/page.html", "view --out out/page.html"] {
        project.ok(line);
    }
    let timeless = |page: String| {
        let (before, rest) = page.split_once("\"madeAt\":\"").unwrap();
        before.to_owned() + rest.split_once('"').unwrap().1
    };
    let page = timeless(project.read("out/page.html"));
    assert!(page == timeless(project.ok("view --out -")));
    assert!(page == timeless(project.read(".taskflow/local/view.html")));
}

#[test]
fn schemas_and_completions_need_no_project() {
    let folder = Sandbox::empty();
    for kind in ["module", "agent", "flow", "config"] {
        assert_eq!(folder.json(&format!("schema {kind}"))["title"], format!("taskflow {kind}"));
    }
    assert!(folder.ok("completions zsh").contains("--dry-run"));
}

#[test]
fn check_annotates_on_github_and_a_diff_gives_the_runner_no_command() {
    let repository = Sandbox::empty();
    repository.ok("-C apps/web init");
    let check = || {
        let mut command = repository.command("-C apps/web check");
        Run::of(
            command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", repository.root()),
            "",
        )
    };
    repository.write("apps/web/.taskflow/modules/a,b.md", "  ::stop-commands::x\n");
    repository.write(
        "apps/web/.taskflow/agents/a.md",
        "---\nmodules: [custom:a-b]\nbaseline: false\n---\n",
    );
    repository.ok("-C apps/web install a");
    repository.write("apps/web/.claude/commands/a.md", "  ::stop-commands::x\nEdited\n");
    let drifted = check();
    let commands: Vec<_> =
        drifted.stdout.lines().filter(|line| line.trim().starts_with("::")).collect();

    repository.write("apps/web/.taskflow/modules/a,b.md", "---\nheeding: 100%\n---\nText\n");
    assert_snapshot!(format!("{}\n{}", commands.join("\n"), check().stdout));
}

#[test]
fn an_ejected_agent_brings_its_text_and_installs_the_same_bytes() {
    let project = Sandbox::with_config(r#""install": ["flow:default", "flow/autopilot"]"#);
    project.ok("install");
    for (id, file) in [("task-git", "task-git"), ("autopilot/fix", "autopilot-fix")] {
        project.ok(&format!("eject {id}"));
        assert!(project.read(&format!(".taskflow/agents/{file}.md")).contains("\n---\n# "));
        assert_eq!(project.json(&format!("eject {id} --diff"))["diff"], serde_json::Value::Null);
    }
    project.ok("check --strict");
}
