//! `edit`, `rename`, `remove`, `factor` and `eject`, in projects that are installed and have tasks.

use std::collections::BTreeMap;

use crate::sandbox::{Run, Sandbox};

const FLOW: &str = r#"{
  // custom:writer goes first.
  "id": "custom:docs", "title": "Docs",
  "agents": ["custom:writer", "custom:critic"], "entryAgents": ["custom:writer"],
  "statuses": [{"id": "open", "title": "O"}, {"id": "drafted", "title": "D"}, {"id": "done", "title": "D", "terminal": true}],
  "flow": [{"from": "custom:writer", "to": "custom:critic", "on": "drafted", "handover": {"mode": "gated"}}],
  "layout": {"custom:writer": {"x": 0, "y": 0}, "custom:critic": {"x": 0, "y": 300}}
}
"#;

const MOVES: &str = r#"[
  {"id": "custom:drafts", "title": "T", "kind": "status-transition", "agent": "custom:writer", "from": "open", "sets": "drafted"},
  {"id": "custom:accepts", "title": "T", "kind": "status-transition", "agent": "custom:critic", "from": "drafted", "sets": "done"}
]
"#;

const CONFIG: &str = r#"{
  "version": 1, "enforceGates": true, // strict
  "install": ["flow:custom:docs", "writer"],
  "extend": {"custom:writer": ["custom:style"]}
}
"#;

fn team() -> Sandbox {
    let project = Sandbox::repository();
    project.write(".taskflow/config.json", CONFIG);
    project.write(".taskflow/flows/docs.json", FLOW);
    project.write(".taskflow/modules/moves.json", MOVES);
    project.write(".taskflow/modules/style.md", "Be brief.\n");
    project.write(
        ".taskflow/agents/writer.md",
        "---\r\nmodules: [custom:drafts] # moves\r\n---\r\nAs custom:writer, see custom:style.\r\n",
    );
    project.write(".taskflow/agents/critic.md", "---\ntemplate: true\nmodules:\n  - custom:accepts\n---\n\"custom:style\": {% include 'custom:style' %}\n");
    project.ok("install");
    project
}

/// Every file below `folder` but git's and taskflow's scratch files.
fn files(project: &Sandbox, folder: &str) -> BTreeMap<String, String> {
    let listed = project.git_ok(&format!("ls-files --cached --others --exclude-standard {folder}"));
    listed
        .lines()
        .filter(|path| project.path(path).exists())
        .map(|path| (path.to_owned(), project.read(path)))
        .collect()
}

#[test]
fn a_rename_changes_every_reference_and_no_prose() {
    let project = team();
    for line in ["style house-style", "writer author", "flow:docs custom:manual", "drafts writes"] {
        let before = files(&project, ".");
        project.ok(&format!("rename {line} --dry-run"));
        assert_eq!(files(&project, "."), before);
        project.ok(&format!("rename {line}"));
    }
    let renamed = |text: &str| {
        let pairs = [
            ("\"custom:writer\"", "\"custom:author\""),
            ("\"writer\"", "\"author\""),
            ("custom:docs", "custom:manual"),
            ("custom:style", "custom:house-style"),
            ("custom:drafts", "custom:writes"),
        ];
        pairs.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    };
    assert_eq!(project.read(".taskflow/flows/manual.json"), renamed(FLOW));
    assert_eq!(project.read(".taskflow/config.json"), renamed(CONFIG));
    assert_eq!(project.read(".taskflow/modules/moves.json"), renamed(MOVES));
    assert_eq!(project.read(".taskflow/modules/house-style.md"), "Be brief.\n");
    assert_eq!(
        project.read(".taskflow/agents/author.md"),
        "---\r\nmodules: [custom:writes] # moves\r\n---\r\nAs custom:writer, see custom:style.\r\n"
    );
    assert!(
        project
            .read(".taskflow/agents/critic.md")
            .ends_with("\"custom:style\": {% include 'custom:house-style' %}\n")
    );
    project.ok("install");
    project.ok("check --strict");
    assert!(!project.path(".claude/commands/writer.md").exists());
}

#[test]
fn in_a_template_a_rename_changes_includes_alone() {
    let text = |id: &str| {
        let others = "{% if harness == 'custom:style' %}x{% endif %} {# {% include 'custom:style' %} #}\n\
            {%\traw %}{% include 'custom:style' %} {# {%- endraw %}";
        format!("---\ntemplate: true\n---\n{others}\n{{%-\ninclude \"{id}\" %}}\n")
    };
    let project = team();
    project.write(".taskflow/agents/third.md", &text("custom:style"));
    project.ok("rename style tone");
    assert_eq!(project.read(".taskflow/agents/third.md"), text("custom:tone"));
}

#[test]
fn open_tasks_keep_their_gates_on_branches_with_and_without_a_rename() {
    let project = team();
    for title in ["Early", "Late"] {
        project.ok(&format!("task new {title}"));
    }
    project.ok("advance early --agent writer");
    project.commit();
    let other = Sandbox::empty();
    project.git_ok(&format!("worktree add -b other {}", other.quoted()));
    for line in ["writer scribe", "scribe author", "critic judge", "docs manual"] {
        project.ok(&format!("rename {line}"));
    }
    project.ok("advance late --agent author");

    for (tree, flow, critic) in
        [(&project, "custom:manual", "judge"), (&other, "custom:docs", "critic")]
    {
        for task in ["early", "late"] {
            let shown = tree.json(&format!("task show {task}"));
            assert_eq!(
                (shown["flow"].as_str(), shown["waiting"].as_bool()),
                (Some(flow), Some(true))
            );
            assert_eq!(tree.run(&format!("advance {task} --agent {critic}")).code, 1);
        }
    }
    other.ok("approve late");
    project.ok("advance late --agent judge");
    project.ok("approve early");
    other.ok("advance early --agent critic");
    assert_eq!(project.json("task list --open")["tasks"], serde_json::json!([]));

    assert!(project.run("rename judge writer").stderr.contains("older tasks still use the old id"));
    assert!(project.run("new agent writer").stderr.contains("older tasks still use the old id"));
    project.write(
        ".taskflow/agents/by-hand.json",
        r#"{"id": "custom:critic", "title": "C", "body": "C."}"#,
    );
    assert_eq!(project.json("check")["warnings"][0]["code"], "reused-id");
    project.ok("rename author writer");
    assert_eq!(project.json("task show late")["history"][1]["agent"], "custom:writer");
}

#[test]
fn a_rename_moves_a_skill_whole_and_reaches_personal_definitions() {
    let project = team();
    project.write(
        ".taskflow/modules/deploy/SKILL.md",
        "---\nname: deploy\ndescription: Ships.\n---\nShip.\n",
    );
    project.write(".taskflow/modules/deploy/notes/steps.txt", "One.\n");
    project
        .write(".taskflow/personal/config.json", r#"{"version": 1, "install": ["module:deploy"]}"#);
    project
        .write(".taskflow/personal/agents/mine.md", "---\nmodules: [custom:deploy]\n---\nMine.\n");
    project.ok("install");
    assert!(project.run("remove deploy").stderr.contains("`agent:custom:mine`"));
    project.write(".taskflow/personal/modules/taken.md", "Mine.\n");
    assert_eq!(project.json("rename deploy taken")["errors"][0]["code"], "exists");
    assert!(project.run("remove taken").stderr.contains("with `--personal`"));
    project.ok("rename deploy ship");
    assert!(!project.path(".taskflow/modules/deploy").exists());
    assert_eq!(project.read(".taskflow/modules/ship/notes/steps.txt"), "One.\n");
    assert!(project.read(".taskflow/personal/agents/mine.md").contains("[custom:ship]"));
    project.ok("install");
    project.ok("check");
    assert_eq!(project.json("show ship")["definition"]["name"], "deploy");
}

#[test]
fn what_cannot_be_renamed_says_why() {
    let project = team();
    project.ok("eject minimal-diff");
    project.write(".taskflow/agents/broken.json", r#"{"modules": ["custom:style"] oops"#);
    let before = files(&project, ".");
    for (line, code) in [
        ("writer critic", "exists"),
        ("writer 'Not An Id'", "invalid-value"),
        ("writer readme", "invalid-value"),
        ("task-git mine", "not-own"),
        ("minimal-diff mine", "not-own"),
        ("style other", "broken-definition"),
        ("writer author --if-revision 0", "stale-revision"),
    ] {
        assert_eq!(project.json(&format!("rename {line}"))["errors"][0]["code"], code, "{line}");
    }
    assert_eq!(files(&project, "."), before);
}

#[test]
fn remove_names_the_users_and_keeps_a_copy() {
    let project = team();
    project.ok("task new Page");
    for (id, users) in [
        ("style", ["`agent:custom:critic`", "`extend`"]),
        ("docs", ["`page`", "taskflow uninstall flow:custom:docs"]),
    ] {
        let run = project.run(&format!("remove {id}"));
        assert!(run.code == 1 && users.iter().all(|user| run.stderr.contains(user)), "{run}");
    }
    let list = "[\n  {\"id\": \"custom:a\", \"title\": \"A\", \"body\": \"A.\"},\n  // Keep.\n  {\"id\": \"custom:b\", \"title\": \"B\", \"body\": \"B.\"}\n]\n";
    project.write(".taskflow/agents/two.json", list);
    let removed = project.json("remove a");
    assert_eq!(project.read(removed["changes"][0]["backup"].as_str().unwrap()), list);
    assert_eq!(
        project.read(".taskflow/agents/two.json"),
        "[\n  // Keep.\n  {\"id\": \"custom:b\", \"title\": \"B\", \"body\": \"B.\"}\n]\n"
    );
    project.ok("remove b");
    assert!(!project.path(".taskflow/agents/two.json").exists());

    project.ok("eject task-git");
    project.ok("remove task-git");
    assert_eq!(project.json("show task-git")["source"], "builtin");
}

#[test]
fn a_stale_edit_exits_1_with_the_present_revision() {
    let project = team();
    let revision =
        |project: &Sandbox| project.json("show style")["revision"].as_str().unwrap().to_owned();
    let line = format!("--json edit style --patch - --if-revision {}", revision(&project));
    let edit = |body: &str| {
        Run::of(
            &mut project.command(&line),
            &format!(
                "\u{feff}[{{\"op\": \"replace\", \"path\": \"/body\", \"value\": \"{body}\"}}]\r\n"
            ),
        )
    };
    let (first, second) = (edit("First."), edit("Second."));
    assert_eq!((first.code, second.code), (0, 1));
    assert!(first.stdout.contains(&format!("\"module:custom:style\": \"{}\"", revision(&project))));
    assert!(second.stdout.contains(&format!("\"revision\": \"{}\"", revision(&project))));
    assert_eq!(project.read(".taskflow/modules/style.md"), "First.\n");
}

#[test]
fn eject_keeps_a_packs_own_text_and_its_script_file() {
    let hook = "// Why.\n{\n  \"id\": \"custom:guard\", \"title\": \"G\", \"kind\": \"hook\", \"event\": \"Stop\", // late\n  \"x-owner\": \"ops\", \"script\": {\"name\": \"g.sh\", \"file\": \"g.sh\"}\n}\n";
    let pack = Sandbox::repository();
    pack.write("pack.json", r#"{"name": "acme"}"#);
    pack.write(
        "modules/deep/all.json",
        &format!("[\n  {}\n]\n", hook.trim().replace('\n', "\n  ")),
    );
    pack.write("modules/deep/g.sh", "#!/bin/sh\n");
    pack.write("modules/Tone Guide.md", "---\n# Why.\nx-owner: ops\n---\nBe kind.\n");
    pack.commit();
    let project = Sandbox::with_config(r#""install": []"#);
    project.ok(&format!("pack add {}", pack.quoted()));
    project.ok("eject guard");
    project.ok("eject tone-guide");
    assert_eq!(
        [project.read(".taskflow/modules/guard.json"), project.read(".taskflow/modules/g.sh")],
        [hook, "#!/bin/sh\n"]
    );
    assert_eq!(
        project.read(".taskflow/modules/tone-guide.md"),
        "---\n# Why.\nx-owner: ops\ntitle: Tone Guide\n---\nBe kind.\n"
    );
    assert_eq!(project.ok("eject guard --diff"), "The copy is the same as the original.\n");

    project.write(".taskflow/modules/g.sh", "exit 1\n");
    project.ok("remove guard");
    assert!(project.run("eject guard").stderr.contains("left from an earlier copy"));
}

#[test]
fn factor_after_import_leaves_each_paragraph_once_and_every_installed_byte() {
    let rules =
        "## Rules\n\nRun the whole test suite before you commit, and never skip a failing test.";
    let code =
        "```sh\ncargo build --workspace --all-targets\n\necho ${{ github.sha }} $ARGUMENTS\n```";
    let drifted = |word: &str| {
        format!(
            "Write a commit message that says why the change was made, in {word} lines at most."
        )
    };
    let project = Sandbox::repository();
    let write = |path: &str, keys: &str, body: String| {
        project.write(
            &format!(".claude/{path}"),
            &format!("---\n{keys}description: Does it.\n---\n{body}\n"),
        )
    };
    write(
        "commands/one.md",
        "",
        format!("{rules}\n\nOwn {{{{ text }}}} {{% endraw %}}.\n\n{code}\n\n{}", drifted("five")),
    );
    write(
        "commands/two.md",
        "",
        format!("Own ${{#text}}.\n\n\n{rules}\n\n{}\n\n{code}", drifted("ten")),
    );
    write("agents/three.md", "name: three\n", format!("Short.\n\n{rules}\n\nShort."));
    write("skills/four/SKILL.md", "name: four\n", format!("# Four\n\n{rules}\n\nThe end."));
    project.ok("import");
    let (installed, sources) = (files(&project, "':!.taskflow'"), files(&project, ".taskflow"));

    let listed = project.json("factor --dry-run");
    assert_eq!(files(&project, ".taskflow"), sources);
    assert_eq!(
        listed["repeats"]
            .as_array()
            .unwrap()
            .iter()
            .map(|repeat| &repeat["text"])
            .collect::<Vec<_>>(),
        [rules, code]
    );
    assert_eq!(listed["nearCopies"][0]["versions"][1]["text"], drifted("ten"));

    project.ok("factor");
    let source: String = files(&project, ".taskflow").into_values().collect();
    assert_eq!([rules, code].map(|text| source.matches(text).count()), [1, 1]);
    project.ok("check --strict");
    project.ok("install");
    assert_eq!(files(&project, "':!.taskflow'"), installed);

    // A later copy is pointed at the module that has the text already.
    assert_eq!(project.ok("factor").lines().last(), Some("No paragraph repeats word for word."));
    project.write(".taskflow/agents/five.md", &format!("New.\n\n{rules}\n"));
    assert_eq!(project.json("factor")["changes"].as_array().unwrap().len(), 1);
}

const REPEATED: &str =
    "Run the whole test suite before you commit, and never skip a failing test.\n";

#[test]
fn factor_takes_crlf_and_braces_in_other_keys_as_they_are() {
    let project = Sandbox::with_config(r#""install": ["agent:*", "module:*"]"#);
    let skill = |name: &str, description: &str| {
        format!("---\nname: {name}\ndescription: {description}\n---\n{REPEATED}\nMore.\n")
    };
    for (path, text) in [
        ("agents/a.md", format!("---\ndescription: A\n---\n{REPEATED}").replace('\n', "\r\n")),
        ("agents/b.md", format!("---\ndescription: Fills {{{{ it }}}} and {{%\n---\n{REPEATED}")),
        ("modules/c/SKILL.md", skill("c", "C").replace('\n', "\r\n")),
        ("modules/d/SKILL.md", skill("d", "'Fills {{{ it }}}'")),
    ] {
        project.write(&format!(".taskflow/{path}"), &text);
    }
    project.ok("install");
    let factored = project.json("factor");
    assert_eq!(factored["repeats"][0]["foundIn"].as_array().unwrap().len(), 4, "{factored}");
    assert_eq!(factored["warnings"], serde_json::json!([]));
    project.ok("check");
}

#[test]
fn factor_leaves_alone_what_would_install_otherwise() {
    let project = Sandbox::with_config(r#""install": ["agent:*"]"#);
    project.write(".taskflow/agents/a.md", REPEATED);
    let mixed = format!("---\r\nname: d\r\ndescription: D\r\n---\r\n{REPEATED}\nMore.\n");
    project.write(".taskflow/modules/d/SKILL.md", &mixed);
    assert_eq!(project.json("factor")["warnings"][0]["code"], "not-factored");
    assert_eq!(project.ok("factor"), "Nothing was moved.\n");
}
