//! What a clone says about its own files, branches and worktrees.

use std::collections::BTreeSet;

use taskflow_git::{Repository, Worktree};

use crate::{Checkout, path};

#[test]
fn the_content_changes_only_when_files_that_count_do() {
    for (steps, changes) in [
        ("write a.txt other", true),
        ("write new.txt new", true),
        ("delete a.txt", true),
        ("delete a.txt; write a.txt/inner a", true),
        ("update-index --assume-unchanged a.txt; write a.txt other", true),
        ("write a.txt other; save; write a.txt a", false),
        ("write ignored.log new", false),
        ("write tasks/1 new; save", false),
    ] {
        let checkout = Checkout::new();
        let content =
            || checkout.repository().content(|path| path.starts_with("tasks/")).unwrap().0;
        let before = content();
        checkout.run(steps);
        let index = || fs_err::read(checkout.top.join(".git/index")).unwrap();
        let index_before = index();
        assert_eq!(content() != before, changes, "{steps}");
        assert_eq!(index(), index_before, "{steps}");

        let after = content();
        checkout.run("read-tree --empty; read-tree HEAD; add -A; commit --allow-empty -m All");
        let repository = checkout.repository();
        let committed = repository
            .content_of(&repository.head().unwrap().unwrap(), |path| path.starts_with("tasks/"));
        assert_eq!(committed.unwrap(), after, "{steps}");
    }
}

#[test]
fn ignore_rules_apply_to_untracked_paths_that_need_not_exist() {
    let checkout = Checkout::new();
    checkout.run("write kept.log a; add -f kept.log");
    let worktree = Worktree::around(&checkout.top).unwrap();
    for (name, is_ignored) in
        [("new.log", true), ("-x.log", true), ("new.txt", false), ("kept.log", false)]
    {
        let ignored = worktree.would_ignore(&[name]).unwrap();
        assert_eq!(ignored.contains(name), is_ignored, "{name}");
    }
}

#[test]
fn an_exclude_block_hides_exactly_its_paths_and_goes_without_a_trace() {
    for (own_rules, hidden, visible) in
        [("mine", "b.md", "inner/b.md"), ("\u{feff}mine", "[b].md", "b.md")]
    {
        let checkout = Checkout::new();
        checkout.run(&format!("write .git/info/exclude {own_rules}"));
        let exclude = checkout.repository().exclude();
        exclude.set(&BTreeSet::from([path(hidden)])).unwrap();
        let worktree = Worktree::around(&checkout.top).unwrap();
        let ignored = worktree.would_ignore(&[hidden, visible, "mine"]).unwrap();
        assert_eq!(ignored, [path(hidden), path("mine")].into());
        exclude.set(&BTreeSet::new()).unwrap();
        assert_eq!(
            fs_err::read_to_string(checkout.top.join(".git/info/exclude")).unwrap(),
            own_rules
        );
    }
}

#[test]
fn worktrees_find_each_other_and_share_one_folder() {
    let checkout = Checkout::new();
    checkout.run("worktree add -b fix ../linked");
    let (main, linked) = (checkout.top.clone(), checkout.top.with_file_name("linked"));
    checkout.repository().shared_folder("events").write(&path("a/1"), b"one").unwrap();
    for (top, other, branch) in [(&main, &linked, "main"), (&linked, &main, "fix")] {
        let repository = Repository::around(&top.join("api")).unwrap();
        assert_eq!(repository.prefix(), "api");
        assert_eq!(repository.other_worktrees(), std::slice::from_ref(other));
        assert_eq!(repository.author().branch.as_deref(), Some(branch));
        let shared = repository.shared_folder("events").read(&path("a/1"), 3).unwrap();
        assert_eq!(shared.unwrap(), b"one");
    }
}
