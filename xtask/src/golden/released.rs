//! What a release stored opens whole in every later one. These fixtures are never regenerated.

use std::time::SystemTime;

use taskflow_project::fs::Root;
use taskflow_project::install::Action;
use taskflow_project::schema::ProjectPath;
use taskflow_project::tasks::{Advance, EventKind, Task};
use taskflow_project::{Editor, Project};

use super::fixtures::unpack;
use crate::workspace::{self, Scratch};

fn stored(fixture: &str) -> Scratch {
    let scratch = Scratch::new().unwrap();
    unpack(&workspace::root().join("fixtures").join(fixture), &scratch.path).unwrap();
    scratch
}

/// Whether `path` is a file of the baseline, whose text now stands only in the prompts.
fn is_baseline(path: &ProjectPath) -> bool {
    path.as_str().starts_with("AGENT_")
}

fn release_0_1() -> Scratch {
    stored("release-0.1")
}

#[test]
fn its_config_and_definitions_open() {
    let scratch = release_0_1();
    let project = Project::open(&scratch.path).unwrap();
    assert!(project.config().enforce_gates && project.config().preapprove);

    let packager = project.compose("packager").unwrap().into_text();
    for text in ["Ask before you add a dependency.", "@docs/glossary.md", "--to packaged"] {
        assert!(packager.contains(text), "{text} is not in:\n{packager}");
    }
}

#[test]
fn its_files_are_still_known_as_taskflows() {
    let scratch = release_0_1();
    let project = Project::open(&scratch.path).unwrap();
    let plan = project.plan().unwrap();
    // A later release may word a prompt anew, write a further file, or replace a hook's entry.
    for change in plan.changes() {
        let is_hook = change.entry.as_ref().is_some_and(|entry| entry.starts_with("hooks."));
        let is_upkeep = matches!(change.action, Action::Update | Action::Create)
            || ((is_hook || is_baseline(&change.path)) && change.action == Action::Remove);
        assert!(is_upkeep, "{change:#?}");
    }
    plan.apply().unwrap();
    assert!(project.check().unwrap().is_clean());
}

#[test]
fn its_manifest_still_says_what_was_the_users() {
    let scratch = release_0_1();
    Editor::open(&scratch.path).unwrap().uninstall_all().unwrap();

    let mut left = workspace::read_tree(&scratch.path).unwrap();
    left.retain(|path, _| !path.starts_with(".taskflow/"));
    let mut take = |path| String::from_utf8(left.remove(path).unwrap().bytes().to_vec()).unwrap();
    assert_eq!(take("AGENTS.md"), "# Ours\n\nUse tabs.\n");
    assert_eq!(take(".codex/config.toml"), "# Our model\nmodel = \"small\"\n");
    assert_eq!(take(".mcp.json"), "{\"mcpServers\": {\"mine\": {\"command\": \"mine\"}}}\n");
    assert_eq!(take(".claude/commands/greet.md"), "Our own greeting.\n");
    assert!(take(".claude/commands/standup.md").ends_with("Say what changed today.\n"));
    assert!(!take(".claude/settings.json").contains("taskflow"));
    assert_eq!(left.keys().collect::<Vec<_>>(), ["docs/glossary.md"]);
}

#[test]
fn its_task_keeps_its_history_and_moves_on() {
    use EventKind::{Created, Documented, GateOpened, Moved, Set};

    let scratch = release_0_1();
    let project = Project::open(&scratch.path).unwrap();
    let request = Advance::by("announcer").to("announced");
    let task = project.tasks().advance("ship-1-0", &request, SystemTime::UNIX_EPOCH).unwrap().task;
    let kinds: Vec<_> = task.history.iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [Created, Moved, Moved, GateOpened, Set, Documented, Moved]);
    assert_eq!(project.tasks().doc("ship-1-0", "notes").unwrap(), "The archive is in dist/.\n");
    assert_eq!(task.history[1].note.as_deref(), Some("Built twice"));
    assert_eq!(task.status, "announced");
}

#[test]
fn version_0_1_1_keeps_its_events_and_documents() {
    use EventKind::{
        Checked, Created, Documented, Edited, GateOpened, Moved, Noted, Rejected, Started,
    };

    let scratch = stored("release-0.1.1");
    let project = Project::open(&scratch.path).unwrap();
    let board = project.tasks().list().unwrap();
    assert!(board.warnings.is_empty() && board.tasks.iter().all(|task| task.warnings.is_empty()));
    let [old, translate, guide] = &board.tasks[..] else { panic!("the removed task is back") };
    assert!(old.task.cancelled && translate.blocked);

    let task = &guide.task;
    let kinds: Vec<_> = task.history.iter().map(|event| event.kind).collect();
    assert_eq!(
        kinds,
        [
            Created, Edited, Started, Documented, Moved, Rejected, Documented, Moved, GateOpened,
            Checked, Noted
        ]
    );
    assert_eq!(
        (task.priority, task.owner.as_deref(), &task.labels[..]),
        (1, Some("lead"), &["docs".to_owned()][..])
    );
    assert!(task.evidence[0].passed);
    // The event was written before its agent was renamed.
    assert_eq!(task.history[4].agent.as_ref().unwrap().as_str(), "custom:writer");
    assert_eq!(project.tasks().doc("guide", "draft").unwrap(), "A draft with an example.\n");

    let request = Advance::by("editor").to("wanted");
    let moved = project.tasks().advance("guide", &request, SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(moved.task.status, "wanted");
}

#[test]
fn version_0_1_1_keeps_its_pack_and_both_manifests() {
    let scratch = stored("release-0.1.1");
    let project = Project::open(&scratch.path).unwrap();
    assert!(project.compose("writer").unwrap().text().contains("The product is called Shop."));
    for change in project.check().unwrap().drift {
        // The gates' hooks are replaced. They take `.codex/hooks.json` from a personal hook, whose
        // adapter goes too.
        let is_hook = change.entry.as_ref().is_some_and(|entry| entry.starts_with("hooks."))
            || change.path == ".agents/hooks/taskflow.personal.sh";
        let is_upkeep = matches!(change.action, Action::Update | Action::Create)
            || ((is_hook || is_baseline(&change.path)) && change.action == Action::Remove);
        assert!(is_upkeep, "{change:#?}");
    }

    let installed = || {
        let mut files = workspace::read_tree(&scratch.path).unwrap();
        files.retain(|path, _| !path.starts_with(".taskflow/"));
        files.into_keys().collect::<Vec<_>>()
    };
    let personal = [".claude/settings.local.json", ".claude/skills/notes/SKILL.md"];
    assert!(personal.iter().all(|path| installed().contains(&(*path).to_owned())));
    let root = Root::open(&scratch.path).unwrap();
    Editor::from(root.clone().personal()).uninstall_all().unwrap();
    Editor::from(root).uninstall_all().unwrap();
    assert_eq!(installed(), [".mcp.json"]);
}

#[test]
fn version_0_2_keeps_every_kind_of_event() {
    let scratch = stored("release-0.2");
    let project = Project::open(&scratch.path).unwrap();
    let board = project.tasks().list().unwrap();
    assert!(board.warnings.is_empty() && board.tasks.iter().all(|task| task.warnings.is_empty()));
    let [checkout, search, cart] = &board.tasks[..] else { panic!("the removed task is back") };
    let kinds = |task: &Task| Vec::from_iter(task.history.iter().map(|it| it.kind.to_string()));
    assert_eq!(
        kinds(&cart.task).join(" "),
        "created edited branched started documented purged asked answered noted stopped started \
         checked moved commented rejected resolved moved gate-opened approved proposed landed moved"
    );
    assert_eq!(kinds(&search.task).join(" "), "created cancelled reopened set set asked");
    assert!(cart.terminal && search.waiting && !checkout.blocked);

    let Task { parent, landed, questions, comments, .. } = &cart.task;
    assert_eq!(parent.as_ref(), Some(&checkout.task.id));
    assert_eq!(landed.as_deref(), Some("a98a9dbe444cf6fdb3deb273d3d464e1e97c0ad9"));
    assert_eq!(questions[0].answer.as_deref(), Some("Yes"));
    assert_eq!((comments[0].line, comments[0].note.as_deref()), (1, Some("It is the first.")));
    assert_eq!(project.tasks().doc("cart", "spec").unwrap(), "Count each item.\n");
    assert!(project.tasks().doc("cart", "scratch").is_err());
}

#[test]
fn version_0_2_keeps_its_manifest() {
    let scratch = stored("release-0.2");
    Editor::open(&scratch.path).unwrap().uninstall_all().unwrap();
    let mut left = workspace::read_tree(&scratch.path).unwrap();
    left.retain(|path, _| !path.starts_with(".taskflow/"));
    assert_eq!(left.keys().collect::<Vec<_>>(), ["cart.txt"]);
}
