//! `task sync`, with a bare repository as the remote.

use super::{each, project};
use crate::sandbox::Sandbox;

const REF: &str = "refs/taskflow/tasks";

/// A bare copy of `project`, and clones of that.
fn published<const N: usize>(project: &Sandbox) -> (Sandbox, [Sandbox; N]) {
    let remote = Sandbox::empty();
    remote.git_ok(&format!("clone --bare {} .", project.quoted()));
    let clones = std::array::from_fn(|_| remote.clone_repository());
    (remote, clones)
}

impl Sandbox {
    /// How many events a sync with `origin` received, and sent.
    #[track_caller]
    fn sync(&self) -> [u64; 2] {
        let synced = self.json("task sync origin");
        ["received", "sent"].map(|key| synced[key].as_u64().unwrap_or_else(|| panic!("{synced:#}")))
    }

    /// Makes the sync ref hold these files alone, under names that git's index would refuse.
    fn forge(&self, files: &[(&str, String, String)]) {
        let commit = self.git_ok(&format!("commit-tree -m Forged {}", self.forge_tree(files)));
        self.git_ok(&format!("update-ref {REF} {commit}"));
    }

    /// Each file is a mode, a path and a content.
    fn forge_tree(&self, files: &[(&str, String, String)]) -> String {
        let object = |line, input: &str| self.git_with_input(line, input).stdout.trim().to_owned();
        let (mut listing, mut folders) = (String::new(), std::collections::BTreeMap::new());
        for (mode, path, text) in files {
            if let Some((folder, rest)) = path.split_once('/') {
                let inner: &mut Vec<_> = folders.entry(folder).or_default();
                inner.push((*mode, rest.to_owned(), text.clone()));
            } else {
                listing +=
                    &format!("{mode} blob {}\t{path}\0", object("hash-object -w --stdin", text));
            }
        }
        for (folder, inner) in folders {
            listing += &format!("040000 tree {}\t{folder}\0", self.forge_tree(&inner));
        }
        object("mktree -z", &listing)
    }
}

#[test]
fn ignored_tasks_travel_by_sync_which_touches_nothing_else() {
    let project = project();
    project.write(".gitignore", ".taskflow/tasks/\n");
    project.commit();
    let (remote, [ours, theirs]) = published(&project);
    ours.ok("task new a");
    ours.store_doc("a", "spec", "Text.\n");
    theirs.write("staged.txt", "Work");
    theirs.git_ok("add staged.txt");
    let all_else = || {
        let lines = ["status --porcelain --ignored", "ls-files --stage", "show-ref --head --heads"];
        (lines.map(|line| theirs.git_ok(line)), remote.git_ok("show-ref --heads"))
    };
    let before = all_else();

    assert_eq!([ours.sync(), theirs.sync(), theirs.sync()], [[0, 2], [2, 0], [0, 0]]);
    assert_eq!(all_else(), before);
    assert!(!theirs.path(".git/FETCH_HEAD").exists());
    assert_eq!(theirs.ok("task doc a spec"), "Text.\n");
    theirs.ok("advance a --agent taskmaster");
    assert_eq!([theirs.sync(), ours.sync()], [[0, 1], [1, 0]]);
    ours.git_ok("clean -dfx");
    assert_eq!(ours.story("a"), "ready: created documented moved");
}

#[test]
fn after_a_sync_what_came_by_a_pull_outlasts_a_switch() {
    let project = project();
    project.ok("task new a");
    project.commit();
    let (_remote, [clone]) = published(&project);
    clone.sync();
    clone.git_ok("switch --detach HEAD~");
    assert_eq!(clone.story("a"), "draft: created");
}

#[cfg(unix)]
#[test]
fn a_sync_that_loses_a_race_tries_again_and_forces_nothing() {
    let (remote, [ours, theirs]) = published(&project());
    // In the first round the two race to create the ref, and in the second to move it.
    for round in ["1", "2"] {
        ours.ok(&format!("task new ours{round}"));
        theirs.ok(&format!("task new theirs{round}"));
        let binary = shlex::try_quote(env!("CARGO_BIN_EXE_taskflow")).unwrap();
        // The other clone gets in while the remote is about to take our push.
        let sync = format!("{binary} -C {} task sync origin >&2", theirs.quoted());
        let once =
            format!("git config --unset remote.origin.receivepack; {sync}; git-receive-pack");
        ours.git_ok(&format!(
            "config remote.origin.receivepack {}",
            shlex::try_quote(&once).unwrap()
        ));
        assert_eq!([ours.sync(), theirs.sync()], [[1, 1], [1, 0]]);
    }
    assert_eq!(remote.git_ok(&format!("rev-list --count {REF}")), "4\n");
    assert_eq!(ours.json("task list"), theirs.json("task list"));
}

#[test]
fn clones_and_worktrees_that_sync_at_once_all_get_through() {
    let (_remote, clones) = published::<3>(&project());
    let worktrees = clones.each_ref().map(|clone| clone.new_worktree("work"));
    std::thread::scope(|scope| {
        for (number, tree) in clones.iter().chain(&worktrees).enumerate() {
            scope.spawn(move || {
                ["task new t --id t{}", "task sync origin"]
                    .map(|line| tree.ok(&line.replace("{}", &number.to_string())))
            });
        }
    });
    clones[0].sync();
    assert_eq!(each(&clones[0].json("task list")["tasks"], "id").len(), 6);
}

#[test]
fn a_remote_that_is_missing_or_refuses_is_an_error_that_loses_nothing() {
    let (remote, [clone]) = published(&project());
    clone.ok("task new a");
    assert_eq!(clone.refusal("task sync", 2), "no-remote");
    let missing = clone.run("task sync nowhere");
    assert!(missing.code == 2 && missing.stderr.contains("with `nowhere`"), "{missing}");
    remote.git_ok("config receive.hideRefs refs/taskflow");
    let refused = clone.run("task sync origin");
    assert!(refused.code == 2 && refused.stderr.contains("hidden ref"), "{refused}");
    remote.git_ok("config --unset receive.hideRefs");
    assert_eq!(clone.sync(), [0, 1]);
    assert_eq!(
        Sandbox::with_config(r#""taskRemote": "a""#).refusal("task sync", 2),
        "no-repository"
    );
}

#[test]
fn users_text_is_never_an_option_or_a_command_for_git() {
    let (_remote, [ours, theirs]) = published(&project());
    let text = "--upload-pack=touch made\nreset refs/heads/main\ndata 0\n$(touch made) \u{1b}[2J";
    let quoted = shlex::try_quote(text).unwrap();
    ours.ok(&format!("task new --id a -- {quoted}"));
    ours.ok(&format!("task note a {quoted}"));
    ours.store_doc("a", "spec", text);
    assert_eq!(ours.refusal("task sync -- '--upload-pack=touch made'", 2), "no-remote");
    assert_eq!([ours.sync(), theirs.sync()], [[0, 3], [3, 0]]);

    let task = theirs.json("task show a");
    assert_eq!([&task["title"], &task["history"][1]["note"]], [text, text]);
    assert_eq!(theirs.ok("task doc a spec"), text);
    assert_eq!([ours.names(), theirs.names()], [[".git", ".taskflow"]; 2]);
    assert_eq!(ours.git_ok("rev-parse main"), theirs.git_ok("rev-parse main"));
}

#[test]
fn a_name_in_the_sync_ref_cannot_lead_outside_its_task() {
    let (remote, [author, reader]) = published(&project());
    author.ok("task new a");
    let path = author.event_files("a").remove(0);
    let (name, event) = (path.rsplit('/').next().unwrap(), author.read(&path));
    let bad = [
        ("100644", format!("top/../../../escaped/events/{name}")),
        ("100644", format!("top/a/events/../../../../../{name}")),
        ("100644", format!("top/a/events/..\\..\\{name}")),
        ("100644", format!("top/.git/events/{name}")),
        ("100644", format!("top/a/events/\u{1b}[2J\n{name}")),
        ("100644", format!("top/another/events/{name}")),
        ("120000", format!("top/a/events/0{name}")),
    ];
    let good = ("100644", format!("top/a/events/{name}"));
    let files = bad.iter().chain([&good]).map(|(mode, path)| (*mode, path.clone(), event.clone()));
    remote.forge(&files.collect::<Vec<_>>());

    let run = reader.run("task sync origin");
    assert_eq!((run.code, run.stderr.matches("[damaged-event]").count()), (0, bad.len()), "{run}");
    assert!(run.stderr.contains("\\u{1b}[2J\\n"), "{run}");
    assert_eq!(reader.git_ok("status --porcelain --ignored"), "");
    let kept = reader.git_ok("--work-tree=.git/taskflow ls-files --others --exclude=.*");
    assert_eq!(kept, format!("{}\n", good.1));
    reader.ok("task note a Remark");
    assert_eq!([reader.sync(), author.sync()], [[0, 1], [1, 0]]);
}

#[test]
fn an_event_that_is_cut_short_on_the_remote_is_sent_again() {
    let (remote, [author, reader]) = published(&project());
    author.ok("task new a");
    let path = author.event_files("a").remove(0);
    remote.forge(&[("100644", path.replace(".taskflow/tasks", "top"), "{".to_owned())]);
    assert_eq!(each(&reader.json("task sync origin")["warnings"], "code"), ["damaged-event"]);
    assert_eq!([author.sync(), reader.sync()], [[0, 1], [1, 0]]);
    assert_eq!(reader.story("a"), "draft: created");
}
