//! Each disk operation of a run is made to fail in turn, and each is made the last before a kill.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::Utf8Path;
use taskflow_project::fs::{Disk, File, FsError, RealDisk};
use taskflow_project::schema::{Level, Source};
use taskflow_project::{Edit, Editor, Error, NewPack, Outcome, Patch};

use crate::levels::{EXCLUDE, LEVELS};
use crate::scratch::{Node, SETTINGS, Scratch, Tree};
use crate::things::{HARNESSES, THINGS, define_permissions};

/// Fails operation number `at`. When `dies`, nothing after it reaches the disk either.
#[derive(Debug)]
struct FaultyDisk {
    at: usize,
    dies: bool,
    count: AtomicUsize,
}

impl FaultyDisk {
    fn pass(&self, partly: impl FnOnce()) -> io::Result<()> {
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        if number == self.at {
            partly();
        }
        let fails = number == self.at || (self.dies && number > self.at);
        if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

impl Disk for FaultyDisk {
    fn create_file(&self, path: &Utf8Path, file: &File, _: bool) -> io::Result<()> {
        let half = file.with_bytes(&file.bytes()[..file.bytes().len() / 2]);
        self.pass(|| drop(RealDisk.create_file(path, &half, false)))?;
        RealDisk.create_file(path, file, false)
    }

    fn rename(&self, from: &Utf8Path, to: &Utf8Path) -> io::Result<()> {
        self.pass(|| ()).and_then(|()| RealDisk.rename(from, to))
    }

    fn remove_file(&self, path: &Utf8Path) -> io::Result<()> {
        self.pass(|| ()).and_then(|()| RealDisk.remove_file(path))
    }

    fn create_folder(&self, path: &Utf8Path) -> io::Result<()> {
        self.pass(|| ()).and_then(|()| RealDisk.create_folder(path))
    }

    fn remove_folder(&self, path: &Utf8Path) -> io::Result<()> {
        self.pass(|| ()).and_then(|()| RealDisk.remove_folder(path))
    }
}

type Operation<'a> = &'a dyn Fn(Editor) -> Result<Outcome, Error>;

const INSTALL: Operation<'static> = &|editor| editor.force(true).install(&[]);
const UNINSTALL: Operation<'static> = &|editor| editor.uninstall_all();

/// Gives the error, if any, and the number of operations that were tried.
fn run(
    scratch: &Scratch,
    operation: Operation<'_>,
    at: usize,
    dies: bool,
) -> (Option<Error>, usize) {
    let disk = Arc::new(FaultyDisk { at, dies, count: AtomicUsize::new(0) });
    let root = scratch.open().with_disk(disk.clone());
    (operation(root.into()).err(), disk.count.load(Ordering::Relaxed))
}

fn finish(scratch: &Scratch, operation: Operation<'_>) -> usize {
    let (error, count) = run(scratch, operation, usize::MAX, false);
    assert!(error.is_none(), "{error:?}");
    count
}

fn script(scratch: &Scratch, name: &str) {
    let script = format!(r#""script": {{"name": "{name}", "content": "true"}}"#);
    scratch.module("script", &format!(r#""kind": "hook", "event": "SessionStart", {script}"#));
}

/// Every sort of thing, in an empty project or over different ones of the user's.
fn fresh(level: Level, displacing: bool) -> Scratch {
    let scratch = Scratch::at(level, HARNESSES);
    for thing in THINGS {
        thing.define(&scratch, "first");
        if displacing {
            scratch.write(thing.file, thing.users_file("users"));
        }
    }
    script(&scratch, "old.sh");
    define_permissions(&scratch, "first");
    scratch
}

fn installed(level: Level, displacing: bool) -> Scratch {
    let scratch = fresh(level, displacing);
    finish(&scratch, INSTALL);
    scratch
}

/// New content, a renamed script, a hand edit, and a hook of the user's beside ours.
fn outdated(level: Level) -> Scratch {
    let scratch = installed(level, false);
    THINGS[..2].iter().for_each(|thing| thing.define(&scratch, "second"));
    THINGS[3..].iter().for_each(|thing| thing.define(&scratch, "second"));
    script(&scratch, "new.sh");
    define_permissions(&scratch, "second");
    scratch.edit(THINGS[0].file, "first", "edited");
    scratch.edit(SETTINGS, r#""Stop": ["#, r#""Stop": [{"hooks": [{"command": "mine"}]},"#);
    scratch
}

/// The lock and the ignore file are made outside the transaction, and stay.
fn state(scratch: &Scratch) -> Tree {
    let mut tree = scratch.tree();
    for path in ["", "/lock", "/.gitignore"] {
        tree.remove(&format!(".taskflow/local{path}"));
    }
    tree
}

/// Leaves `scratch` as it found it.
fn survives_every_fault(scratch: &Scratch, operation: Operation<'_>) {
    let (old, start) = (state(scratch), scratch.copy());
    let operations = finish(scratch, operation);
    let new = state(scratch);
    println!("{operations} operations at {:?}", scratch.level);
    assert!(operations > 4);

    for at in 0..operations {
        scratch.reset_to(&start);
        let (error, _) = run(scratch, operation, at, false);
        assert!(matches!(error, Some(Error::Fs(FsError::RolledBack { .. }))), "{at}: {error:?}");
        assert_eq!(state(scratch), old, "operation {at} failed");

        assert!(run(scratch, operation, at, true).0.is_some());
        let stopped = scratch.tree_without(".taskflow/local");
        for path in old.keys().chain(stopped.keys()).filter(|path| !path.contains("/local")) {
            let found = stopped.get(path);
            assert!(found == old.get(path) || found == new.get(path), "{path} is torn at {at}");
        }
        for name in ["old.sh", "new.sh"] {
            let registered = scratch.read(SETTINGS).is_some_and(|text| text.contains(name));
            assert!(!registered || scratch.path(".claude/hooks").join(name).exists(), "{at}");
        }

        let had_changed_every_file = old.iter().chain(&new).all(|(path, node)| {
            *node == Node::Folder || path.contains("/local") || stopped.get(path) == new.get(path)
        });
        let is_finished_by_next_run = || {
            // A run that had changed every file stands, so `new` and the like refuse to repeat it.
            let (error, _) = run(scratch, operation, usize::MAX, false);
            assert!(error.is_none() || had_changed_every_file, "{at}: {error:?}");
            assert_eq!(state(scratch), new, "killed at operation {at}");
        };
        let to_kill_again = (at % 3 == 0).then(|| scratch.copy());
        is_finished_by_next_run();
        if let Some(killed) = to_kill_again {
            scratch.reset_to(&killed);
            run(scratch, operation, at / 2, true);
            is_finished_by_next_run();
        }
    }
    scratch.reset_to(&start);
}

fn survives_at_each_level(start: impl Fn(Level) -> Scratch, operation: Operation<'_>) {
    LEVELS.into_iter().for_each(|level| survives_every_fault(&start(level), operation));
}

#[test]
fn a_first_install_survives_every_fault() {
    survives_at_each_level(|level| fresh(level, false), INSTALL);
}

#[test]
fn a_displacing_install_survives_every_fault() {
    survives_at_each_level(|level| fresh(level, true), INSTALL);
}

#[test]
fn an_update_survives_every_fault() {
    survives_at_each_level(outdated, INSTALL);
}

#[test]
fn an_uninstall_survives_every_fault() {
    survives_at_each_level(|level| installed(level, false), UNINSTALL);
}

#[test]
fn putting_back_survives_every_fault() {
    survives_at_each_level(|level| installed(level, true), UNINSTALL);
}

#[test]
fn a_killed_install_can_be_uninstalled_instead() {
    for start in LEVELS.into_iter().flat_map(|level| [fresh(level, false), fresh(level, true)]) {
        let operations = finish(&start.copy(), INSTALL);
        println!("{operations} operations at {:?}", start.level);
        for at in 0..operations {
            let scratch = start.copy();
            run(&scratch, INSTALL, at, true);
            finish(&scratch, UNINSTALL);
            assert_eq!(scratch.outer_tree(), start.outer_tree(), "killed at operation {at}");
            assert_eq!(scratch.read(EXCLUDE), start.read(EXCLUDE), "killed at operation {at}");
        }
    }
}

#[test]
fn git_sees_nothing_personal_wherever_a_run_is_killed() {
    let level = Level::Personal;
    for (start, operation) in [(fresh(level, false), INSTALL), (installed(level, false), UNINSTALL)]
    {
        for at in 0..finish(&start.copy(), operation) {
            let scratch = start.copy();
            assert!(run(&scratch, operation, at, true).0.is_some());
            assert_eq!(scratch.run_git("status --porcelain"), "", "killed at operation {at}");
        }
    }
}

/// The personal file must go before the team's of that name can come.
#[test]
fn a_file_that_passes_to_the_team_survives_every_kill() {
    let (thing, mut start) = (THINGS[0], Scratch::at(Level::Personal, HARNESSES));
    thing.define(&start, "mine");
    start.install();
    start.level = Level::Team;
    start.configure(HARNESSES, &["module:*"]);
    thing.define(&start, "teams");
    let (install, done): (Operation<'_>, _) = (&|editor| editor.install(&[]), start.copy());
    for at in 0..finish(&done, install) {
        let scratch = start.copy();
        assert!(run(&scratch, install, at, true).0.is_some());
        finish(&scratch, install);
        assert_eq!(scratch.outer_tree(), done.outer_tree(), "killed at operation {at}");
        assert!(scratch.text(thing.file).contains("teams") && scratch.is_clean());
        assert!(scratch.run_git("status --porcelain --untracked-files=all").contains(thing.file));
    }
}

#[test]
fn a_run_with_nothing_to_do_still_clears_a_half_written_file() {
    let scratch = installed(Level::Team, false);
    let before = scratch.tree();
    run(&scratch, UNINSTALL, 0, true);
    assert_ne!(scratch.tree(), before);
    assert!(scratch.install().changes.is_empty());
    assert_eq!(scratch.tree(), before);
}

#[test]
fn an_import_survives_every_fault() {
    let scratch = Scratch::empty();
    for file in ["SKILL.md", "a.md", "more/b.md"] {
        scratch.write(&format!(".claude/skills/s/{file}"), "Text.\n");
    }
    fs_err::create_dir(scratch.path(".taskflow")).unwrap();
    survives_every_fault(&scratch, &|editor| Ok(editor.import()?.outcome));
}

#[test]
fn the_move_of_an_original_survives_every_fault() {
    let scratch = Scratch::empty();
    scratch.write(".gemini/skills/s/SKILL.md", "---\nname: s\ndescription: S\n---\nText.\n");
    scratch.write(".gemini/skills/s/more/a.md", "Text.\n");
    scratch.editor().import().unwrap();
    survives_every_fault(&scratch, INSTALL);
}

#[test]
fn new_eject_and_pack_commands_survive_every_fault() {
    let (pack, scratch) = (Scratch::empty(), Scratch::new());
    let publish = |file: &str, text: &str| {
        pack.write("modules/s/SKILL.md", format!("---\nname: s\ndescription: S\n---\n{text}\n"));
        pack.write(file, text);
        for line in ["init", "add -A", "-c user.name=T -c user.email=t@example.com commit -m C"] {
            pack.run_git(line);
        }
    };
    survives_every_fault(&scratch, &|editor| editor.scaffold("skill".parse().unwrap(), "mine"));

    publish("modules/s/a.md", "One.");
    let new = NewPack::new(pack.root().as_str()).name("p".parse().unwrap());
    let add = |editor: Editor| Ok(editor.add_pack(&new)?.outcome);
    survives_every_fault(&scratch, &add);
    finish(&scratch, &add);
    survives_every_fault(&scratch, &|editor| editor.eject("custom:s"));
    survives_every_fault(&scratch, &|editor| editor.remove_pack("p"));
    pack.delete("modules/s/a.md");
    publish("modules/s/b.md", "Two.");
    survives_every_fault(&scratch, &|editor| Ok(editor.update_packs()?.outcome));
}

#[test]
fn editing_commands_survive_every_fault() {
    let scratch = Scratch::new();
    let text = "Run the whole test suite first, and never skip a failing test.\n";
    scratch.write(
        ".taskflow/modules/s/SKILL.md",
        format!("---\nname: s\ndescription: S\n---\n{text}"),
    );
    scratch.write(".taskflow/modules/s/more/a.md", "Text.\n");
    scratch.write(".taskflow/agents/a.md", format!("---\nmodules: [custom:s]\n---\n{text}"));
    let patch = r#"[{"op": "replace", "path": "/title", "value": "New"}]"#;
    let patch = Patch::read(&Source::new("patch", patch)).unwrap();
    for edits in [
        vec![Edit::patch("custom:a", patch.clone()), Edit::patch("custom:s", patch)],
        vec![Edit::rename("custom:s", "t"), Edit::rename("custom:a", "b")],
        vec![Edit::remove("custom:a"), Edit::remove("custom:s")],
    ] {
        survives_every_fault(&scratch, &|editor| editor.edit(&edits).map(|_| Outcome::default()));
    }
    survives_every_fault(&scratch, &|editor| editor.factor().map(|_| Outcome::default()));
}
