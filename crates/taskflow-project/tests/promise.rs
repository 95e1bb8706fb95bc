//! An embedder's program: it calls each documented method of the types that `docs/embedding.md`
//! names. A change that needs an edit here breaks such programs, and needs a step in
//! `docs/upgrading.md`.

#![allow(clippy::disallowed_methods)]

use std::num::NonZeroUsize;
use std::process::Command;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::fs::Root;
use taskflow_project::install::{Plan, Policy};
use taskflow_project::resolve::Registry;
use taskflow_project::schema::{
    Agent, DefinitionKind, Definitions, Harness, Module, Origin, Section, Source,
};
use taskflow_project::tasks::{Actor, Advance, NewTask, Set, Start, TaskEdit, TaskFilter, Tasks};
use taskflow_project::{
    Edit, Editor, Error, Init, NewPack, Patch, Plugin, Project, Scaffold, Workspace,
};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

struct Folder {
    _guard: tempfile::TempDir,
    path: Utf8PathBuf,
}

impl Folder {
    fn new() -> Outcome<Self> {
        let guard = tempfile::tempdir()?;
        let path = Utf8PathBuf::try_from(guard.path().canonicalize()?)?;
        Ok(Self { _guard: guard, path })
    }

    fn with_project() -> Outcome<Self> {
        let folder = Self::new()?;
        Editor::open(&folder.path)?.init(&Init::default())?;
        Ok(folder)
    }

    fn write(&self, path: &str, text: &str) -> Outcome {
        let path = self.path.join(path);
        fs_err::create_dir_all(path.parent().ok_or("no parent")?)?;
        Ok(fs_err::write(path, text)?)
    }

    fn git(&self, arguments: &str) -> Outcome {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output = git.args(arguments.split(' ')).current_dir(&self.path).output()?;
        assert!(output.status.success(), "{output:?}");
        Ok(())
    }
}

#[test]
fn project() -> Outcome {
    let folder = Folder::with_project()?;
    let inner = folder.path.join(".claude");
    assert_eq!(Project::find_root(&inner)?, folder.path);
    assert_eq!(Project::find_root_to_change(&inner)?, folder.path);

    let project = Project::open(&folder.path)?;
    let root: &Utf8Path = project.root();
    assert_eq!(root, folder.path);
    assert!(project.config().harnesses.contains(Harness::Claude));
    assert_eq!(project.selection().flows.len(), 1);
    assert_eq!(*project.routes(None)?.flow(), "default");
    assert!(project.list().len() > 9);
    project.show("task-review")?;
    project.explain("task-review")?;
    assert!(!project.explain_file(&".claude/commands/task-review.md".parse()?)?.is_empty());
    assert_eq!(project.diff_override("task-review").map_err(|it| it.is_refusal()), Err(false));
    assert!(project.tasks().list()?.tasks.is_empty());

    let role = project.compose("task-review")?;
    assert!(role.blocks().count() > 1);
    role.explain(project.registry(), project.included_files());
    let for_claude = project.compose_for("task-review", None, Harness::Claude)?;
    assert_eq!(role.text(), for_claude.into_text());

    assert!(project.check()?.is_clean());
    let root = Root::open(&folder.path)?.with_threads(NonZeroUsize::MIN.saturating_add(1));
    assert_eq!(root.path(), folder.path);
    assert!(Project::open_and_check(&root)?.is_clean());
    assert!(Project::try_from(root)?.plan()?.is_empty());

    let plugin = Folder::new()?;
    project.export_plugin(plugin.path.join("ours"), &Plugin::default())?;
    assert!(plugin.path.join("ours/.claude-plugin/plugin.json").exists());
    Ok(())
}

#[test]
fn plan() -> Outcome {
    let folder = Folder::new()?;
    folder.write(".taskflow/config.json", r#"{"version": 1, "install": ["flow:flow/quick"]}"#)?;
    let project = Project::open(&folder.path)?;
    let plan: Plan = project.plan_with(Policy::default())?;
    let own = Plan::new(&Root::open(&folder.path)?, &project.wanted()?, Policy::default())?;
    assert_eq!(plan.changes().len(), own.changes().len());
    assert!(!plan.changes()[0].subject().is_empty() && plan.changes()[0].diff().is_some());
    assert_eq!((plan.conflicts().count(), plan.warnings().len()), (0, 0));
    assert_eq!(plan.written_by_other_version(), None);
    plan.apply()?;
    assert!(project.plan()?.is_empty());
    Ok(())
}

#[test]
fn workspace_and_edit() -> Outcome {
    let folder = Folder::with_project()?;
    let workspace = Workspace::open(&folder.path)?;
    assert_eq!(workspace.root(), folder.path);
    assert_eq!(workspace.config(), workspace.to_project()?.config());
    assert!(workspace.list().len() > 9 && workspace.packs().is_empty());
    workspace.show("task-review")?;
    workspace.explain("task-review")?;
    assert_eq!(*workspace.routes(Some("default"))?.flow(), "default");
    let role = workspace.compose_for("task-review", None, Harness::Codex)?;
    role.explain(workspace.registry(), workspace.included_files());
    assert!(workspace.tasks().list()?.tasks.is_empty());

    let draft = (".taskflow/modules/style.json".parse()?, Some("{ oops".to_owned()));
    let broken = workspace.with_unsaved([draft])?;
    assert_eq!(broken.problems()[0].code, "syntax");

    let json = |text: &str| Source::new("", text);
    let style = r#"{"id": "custom:style", "title": "Style", "kind": "section", "body": "Short."}"#;
    let create = [Edit::create(DefinitionKind::Module, json(style).json()?)];
    assert!(workspace.preview(&create)?.errors.is_empty());
    let editor = Editor::open(&folder.path)?;
    let revision = editor.edit(&create)?.revisions.into_values().next().ok_or("no revision")?;

    let retitle = json(r#"[{"op": "replace", "path": "/title", "value": "Voice"}]"#);
    editor.edit(&[Edit::patch("style", Patch::read(&retitle)?).if_revision(&revision)])?;
    let stale = Edit::patch("style", Patch::new(&retitle.json()?)?).if_revision(revision);
    let error: Error = editor.edit(&[stale]).err().ok_or("a stale edit was written")?;
    assert!(error.is_refusal());
    let problem = &error.diagnostics()[0];
    assert_eq!(problem.code, "stale-revision");
    assert!(problem.location.is_none() && !problem.message.is_empty());
    assert!(problem.help.as_deref().is_some_and(|help| help.contains("taskflow show")));

    editor.edit(&[Edit::rename("style", "voice")])?;
    assert_eq!(editor.edit(&[Edit::remove("voice")])?.changes.len(), 1);
    Ok(())
}

#[test]
fn editor() -> Outcome {
    let folder = Folder::with_project()?;
    let editor = || Editor::open(&folder.path);
    let is_there = |path: &str| folder.path.join(path).exists();
    editor()?.dry_run(true).uninstall_all()?;
    assert!(is_there(".claude/commands/task-git.md"));
    assert!(!editor()?.force(true).install(&["flow:flow/quick"])?.changes.is_empty());
    assert!(!editor()?.uninstall(&["flow:flow/quick"])?.changes.is_empty());
    assert!(editor()?.for_model().install(&["taskflow/authoring"]).is_err());
    assert!(!editor()?.eject("task-review")?.changes.is_empty());
    assert!(!editor()?.scaffold("section".parse::<Scaffold>()?, "style")?.changes.is_empty());
    editor()?.factor()?;

    folder.write(".claude/commands/deploy.md", "Deploy it.\n")?;
    assert_eq!(editor()?.dry_run(true).import_with_progress(|_| ())?.imported.len(), 1);
    assert_eq!(editor()?.import()?.imported.len(), 1);

    let pack = Folder::new()?;
    pack.write("taskflow-pack.json", r#"{"version": 1, "name": "acme"}"#)?;
    pack.write("modules/rules.md", "Be brief.\n")?;
    ["init -b main", "add .", "commit -m Start"].into_iter().try_for_each(|it| pack.git(it))?;
    editor()?.add_pack(&NewPack::new(pack.path.as_str()).rev("main").name("acme".parse()?))?;
    assert!(Workspace::open(&folder.path)?.outdated_packs()?.is_empty());
    editor()?.update_pack("acme", None)?;
    editor()?.update_packs()?;
    editor()?.remove_pack("acme")?;
    assert!(!is_there(".taskflow/packs/acme"));

    Editor::from(Root::open(&folder.path)?.personal()).init(&Init::default())?;
    assert!(is_there(".taskflow/personal/config.json"));
    Ok(())
}

#[test]
fn tasks() -> Outcome {
    let (folder, remote, now) = (Folder::new()?, Folder::new()?, SystemTime::now());
    folder.git("init")?;
    remote.git("init --bare")?;
    let config = r#"{"version": 1, "install": ["flow:default"], "checks": {"test": "true"}}"#;
    folder.write(".taskflow/config.json", config)?;
    let (project, root) = (Project::open(&folder.path)?, Root::open(&folder.path)?);
    let tasks = Tasks::new(&root, project.registry(), project.config());

    let id = tasks.create(&NewTask::new("Fix it"), now)?.task.id;
    let id = id.as_str();
    let mut edit = TaskEdit::default();
    edit.priority = Some(0);
    assert_eq!(tasks.edit(id, &edit, now)?.task.priority, 0);
    tasks.note(id, "A remark.", now)?;
    assert_eq!(tasks.next(None)?.agent, "taskmaster");
    assert!(tasks.start_next(None, &Start::default(), now)?.report.task.claim.is_some());
    assert!(tasks.stop(id, false, now)?.task.claim.is_none());
    assert!(tasks.start(id, &Start::default(), now)?.task.claim.is_some());
    tasks.store_doc(id, "spec", "The spec.\n", now)?;
    assert_eq!(tasks.doc(id, "spec")?, "The spec.\n");

    let advance = Advance::by("taskmaster").to("ready").noting("Written.");
    assert!(tasks.advance(id, &advance, now)?.waiting);
    assert_eq!(tasks.reject(id, "Say more.", now)?.task.status, "draft");
    tasks.advance(id, &advance, now)?;
    let as_agent = project.tasks().acting_as(Actor::Agent);
    assert!(as_agent.approve(id, None, now).is_err_and(|refusal| refusal.is_refusal()));
    assert!(!tasks.approve(id, None, now)?.waiting);
    assert_eq!(tasks.checks_for(id, &["test"])?[0].1, "true");
    assert!(
        tasks.verify(id, "test", |command| Ok(command == "true"), now)?.task.evidence[0].passed
    );
    assert_eq!(tasks.set(id, &Set::to("draft"), now)?.task.status, "draft");
    assert!(!tasks.cancel(id, None, now)?.is_open());
    let mut open = TaskFilter::default();
    open.open = true;
    assert!(tasks.list_matching(&open)?.tasks.is_empty());
    assert!(tasks.reopen(id, Some("After all."), now)?.is_open());

    assert_eq!(tasks.show(id)?.task.title, "Fix it");
    assert!(!tasks.stats(now)?.statuses.is_empty());
    assert_eq!(tasks.gather(id, now)?.copied, 0);
    assert!(tasks.sync(Some(remote.path.as_str()))?.sent > 0);
    tasks.remove(id, now)?;
    assert!(tasks.list()?.tasks.is_empty());
    Ok(())
}

#[test]
fn registry() -> Outcome {
    let folder = Folder::with_project()?;
    let project = Project::open(&folder.path)?;
    let (config, style) = (project.config(), "custom:style".parse()?);
    let registry = Registry::builder()
        .define(Module::new("custom:style".parse()?, "Style", Section::new("Short.")))
        .define(Agent::new("custom:writer".parse()?, "Writer", ["custom:style".parse()?]))
        .project(Definitions::default())
        .config(config, Origin::default())
        .build()?;
    assert!(registry.warnings().is_empty() && registry.entries().count() > 9);
    assert!(registry.module(&style).is_some());

    let (writer, entry) = (registry.find_agent("writer")?, registry.find("style")?);
    assert!(registry.agent(&writer.id).is_some());
    assert!(registry.entry(&entry.definition.id()).is_some());
    assert_eq!(registry.users()[&entry.definition.id()].len(), 1);
    assert_eq!(registry.origin(style.clone()).file(), None);
    assert!(!registry.parts(writer, config.harnesses).is_empty());
    assert_eq!(registry.expand([&style], config.harnesses).len(), 1);
    assert!(registry.own_route(writer).moves.is_empty());

    let routes = registry.find_routes("default")?;
    assert!(registry.flow(routes.flow()).is_some() && registry.routes("default").is_some());
    assert!(registry.all_routes().count() >= 3);
    let selection = registry.select(&config.install)?;
    assert!(registry.analyze(&selection).is_empty());
    assert!(registry.analyze_flow(routes, &selection).is_empty());
    assert!(!registry.summaries(&selection, config.harnesses).is_empty());
    assert!(!registry.installed(&selection, config.harnesses).is_empty());
    registry.details(entry, &selection, config.harnesses);
    Ok(())
}
