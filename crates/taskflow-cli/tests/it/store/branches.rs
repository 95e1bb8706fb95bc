//! One state across branches, worktrees and clones.

use std::collections::BTreeSet;

use super::{CONFIG, each, project};
use crate::sandbox::Sandbox;

#[test]
fn eight_worktrees_that_ask_at_once_get_eight_tasks() {
    let main = project();
    let worktrees: Vec<_> = (0..8).map(|n| main.new_worktree(&format!("work-{n}"))).collect();
    (0..8).for_each(|n| _ = main.ok(&format!("task new t{n}")));
    let taken: BTreeSet<_> = std::thread::scope(|scope| {
        let take =
            |worktree: &Sandbox| worktree.ok("task next --start").lines().next().map(String::from);
        let runs: Vec<_> = worktrees.iter().map(|tree| scope.spawn(move || take(tree))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    assert_eq!(taken.len(), 8, "{taken:?}");
    (0..8).for_each(|n| assert_eq!(main.story(&format!("t{n}")), "draft: created started"));
    assert_eq!(main.refusal("task next", 1), "no-task");
}

#[test]
fn a_state_outlasts_a_switch_a_stash_a_squash_and_its_worktree() {
    let main = project();
    main.git_ok("switch -c spec");
    main.ok("task new a");
    main.commit();
    main.ok("advance a --agent taskmaster");
    main.git_ok("stash --include-untracked");
    assert_eq!(main.story("a"), "ready: created moved");
    main.git_ok("switch main");
    assert!(!main.path(".taskflow/tasks").exists());
    assert_eq!(main.story("a"), "ready: created moved");

    let work = main.new_worktree("work");
    work.ok("approve a");
    work.commit();
    work.ok("advance a --agent task-implement");
    work.store_doc("a", "notes", "Done.\n");
    assert_eq!(main.git_ok("status --porcelain"), "");
    main.git_ok("merge --squash work");
    main.commit();
    main.drop_worktree(&work);
    main.git_ok("branch -D work spec");
    assert_eq!(main.story("a"), "implemented: created moved gate-opened moved documented");
    assert_eq!(main.ok("task doc a notes"), "Done.\n");
}

#[test]
fn git_does_not_take_one_task_for_another_that_was_renamed() {
    let main = project();
    // Both tasks have the same life, on one branch and commit, so their events are most alike.
    for task in ["a", "b"] {
        main.ok(&format!("task new {task}"));
        main.ok(&format!("task start {task}"));
        main.ok(&format!("advance {task} --agent taskmaster"));
        main.ok(&format!("approve {task}"));
    }
    for task in ["b", "a"] {
        main.git_ok(&format!("switch -c with-{task} main"));
        main.git_ok(&format!("add .taskflow/tasks/{task}"));
        main.git_ok("commit -m Task");
    }
    main.ok("task note a Remark");
    main.commit();
    main.git_ok("switch with-b");
    main.git_ok("cherry-pick with-a");
    assert_eq!(main.story("a"), "ready: created started moved gate-opened noted");
}

#[test]
fn moves_made_apart_diverge_until_one_follows_both() {
    for ending in ["task set a ready", "advance a --agent task-implement"] {
        let ours = project();
        ours.ok("task new a");
        ours.commit();
        let theirs = ours.clone_repository();
        for clone in [&ours, &theirs] {
            clone.ok("advance a --agent taskmaster");
            clone.ok("approve a");
            clone.commit();
        }
        ours.pull_from(&theirs);
        theirs.pull_from(&ours);
        assert_eq!(
            ours.story("a"),
            "ready: created moved moved gate-opened gate-opened [diverged]"
        );
        assert_eq!(ours.json("task show a"), theirs.json("task show a"));
        assert_eq!(ours.refusal("advance a --agent task-implement", 1), "diverged");
        assert_eq!(ours.refusal("approve a", 1), "diverged");
        ours.ok("task note a 'A remark settles nothing'");
        assert!(ours.story("a").ends_with("[diverged]"));

        ours.write(".taskflow/config.json", &CONFIG.replace("true", "false"));
        ours.ok(ending);
        ours.commit();
        theirs.pull_from(&ours);
        assert!(!theirs.story("a").contains('['), "{}", theirs.story("a"));
    }
}

#[test]
fn two_tasks_opened_apart_under_one_id_stay_two() {
    let ours = project();
    let theirs = ours.clone_repository();
    for (clone, title) in [(&ours, "Ours"), (&theirs, "Theirs")] {
        clone.ok(&format!("task new {title} --id fix"));
        clone.store_doc("fix", "spec", title);
        clone.commit();
    }
    ours.pull_from(&theirs);
    let board = ours.json("task list");
    let (ids, titles) = (each(&board["tasks"], "id"), each(&board["tasks"], "title"));
    let refused = ours.run("advance fix --agent taskmaster");
    assert!(refused.code == 2 && ids.iter().all(|id| refused.stderr.contains(id)), "{refused}");

    ours.ok(&format!("advance {} --agent taskmaster", ids[0]));
    assert_eq!(ours.story(ids[0]), "ready: created documented moved");
    assert_eq!(ours.story(ids[1]), "draft: created documented");
    assert_eq!([0, 1].map(|n| ours.ok(&format!("task doc {} spec", ids[n]))), titles[..]);

    // The long id stays valid once the short one is enough again.
    ours.ok(&format!("task remove {}", ids[0]));
    assert_eq!([ours.story("fix"), ours.story(ids[1])], ["draft: created documented"; 2]);
}

#[test]
fn a_clone_that_lacks_early_events_shows_the_rest_and_says_so() {
    let main = project();
    let work = main.new_worktree("work");
    main.ok("task new a");
    main.ok("advance a --agent taskmaster");
    work.ok("task note a Remark");
    work.commit();

    let clone = work.clone_repository();
    assert_eq!(clone.story("a"), "ready: noted [incomplete-task]");
    assert_eq!(clone.refusal("advance a --agent task-implement", 1), "incomplete-task");
    clone.ok("task note a Answer");
    clone.commit();
    main.commit();
    clone.pull_from(&main);
    assert_eq!(clone.story("a"), "ready: created moved noted noted");
}

#[test]
fn two_projects_in_one_repository_keep_their_tasks_apart() {
    let main = project();
    // These two paths have one slug.
    let projects = [".", "web/app", "web-app"];
    projects.iter().for_each(|at| main.write(&format!("{at}/.taskflow/config.json"), CONFIG));
    main.commit();
    let (work, clone) = (main.new_worktree("work"), main.clone_repository());
    projects.iter().for_each(|at| _ = work.ok(&format!("-C {at} task new 'In {at}' --id a")));
    main.drop_worktree(&work);
    projects.iter().for_each(|at| _ = main.ok(&format!("-C {at} task sync {}", clone.quoted())));
    for at in projects {
        clone.ok(&format!("-C {at} task sync {}", clone.quoted()));
        for tree in [&main, &clone] {
            let board = tree.json(&format!("-C {at} task list"));
            assert_eq!(each(&board["tasks"], "title"), [format!("In {at}")]);
        }
    }
}

#[test]
fn an_event_is_the_same_with_crlf_a_bom_or_other_spacing() {
    let main = project();
    main.ok("task new a");
    main.store_doc("a", "spec", "One\r\nTwo\n");
    main.ok("advance a --agent taskmaster");
    main.commit();
    let clone = Sandbox::empty();
    clone.git_ok(&format!("clone -c core.autocrlf=true {} .", main.quoted()));
    let files = clone.event_files("a");
    assert!(files.iter().all(|file| clone.read(file).ends_with("\r\n")));
    clone.write(&files[0], &format!("\u{feff}{}", clone.read(&files[0]).replace(",\"", ",\n  \"")));

    assert_eq!(clone.json("task show a"), main.json("task show a"));
    assert_eq!(clone.ok("task doc a spec"), "One\nTwo\n");
    assert_eq!(clone.json("task sync origin")["sent"], 3);
    let synced = main.json("task sync .");
    assert_eq!([&synced["sent"], &synced["received"]], [0, 0]);
}

#[test]
fn what_one_writer_cannot_copy_to_the_git_folder_the_next_one_does() {
    let main = project();
    let work = main.new_worktree("work");
    // Unlike a folder's mode, a file in its place also stops a test that runs as root.
    main.write(".git/taskflow", "");
    work.write(".staged", "The user's\n");
    work.ok("task new a");
    work.ok("task start a");
    work.store_doc("a", "spec", "Text.\n");
    assert_eq!(work.run("advance a --agent taskmaster").stderr, "");
    let story = "ready: created started documented moved";
    assert_eq!(main.story("a"), story);
    assert_eq!(work.read(".staged"), "The user's\n");

    fs_err::remove_file(main.path(".git/taskflow")).unwrap();
    main.ok("task new other");
    main.drop_worktree(&work);
    assert_eq!(main.story("a"), story);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_the_list_of_uncopied_tasks_costs_no_file() {
    let (main, outside) = (project(), Sandbox::empty());
    main.ok("task new a");
    main.write("src/notes", "Inside");
    outside.write("a.uncopied", "Outside");
    for target in [main.path("src"), outside.root().to_owned()] {
        let link = main.path(".taskflow/local/uncopied");
        std::os::unix::fs::symlink(target, &link).unwrap();
        main.ok("task note a Remark");
        fs_err::remove_file(link).unwrap();
    }
    assert_eq!([main.read("src/notes"), outside.read("a.uncopied")], ["Inside", "Outside"]);
}

#[test]
fn a_gathered_record_reaches_every_clone_and_blocks_no_merge() {
    let main = project();
    main.ok("task new 'Add a cache' --id a");
    main.store_doc("a", "spec", "The spec.");
    main.ok("advance a --agent taskmaster");
    main.ok("approve a");
    let work = main.new_worktree("work");
    work.ok("advance a --agent task-implement");
    assert_eq!(work.json("task gather a")["copied"], 4);
    assert_eq!(work.json("task gather a")["copied"], 0);
    work.commit();
    main.git_ok("merge work");

    let story = main.story("a");
    assert!(story.starts_with("implemented: created") && !story.contains('['), "{story}");
    let clone = main.clone_repository();
    assert_eq!(clone.story("a"), story);
    assert_eq!(clone.json("task show a")["title"], "Add a cache");
    assert_eq!(clone.ok("task doc a spec"), "The spec.");

    main.commit();
    clone.pull_from(&main);
    assert_eq!(clone.story("a"), story);
}

#[test]
fn a_loose_document_is_read_from_any_worktree_and_hides_no_later_version() {
    let main = project();
    let work = main.new_worktree("work");
    main.ok("task new a");
    main.write(".taskflow/tasks/a/Spec.md", "Old.\r\n");
    assert_eq!(work.ok("task doc a spec"), "Old.\n");
    work.store_doc("a", "spec", "New.\n");
    main.ok("advance a --agent taskmaster");
    assert_eq!(work.ok("task doc a spec"), "New.\n");
}

#[test]
fn documents_and_orders_that_clash_between_clones_are_named() {
    let one = project();
    one.ok("task new a");
    one.ok("task new b");
    one.commit();
    let other = one.clone_repository();
    for (clone, text, order) in [(&one, "One.", "a --after b"), (&other, "Other.", "b --after a")] {
        clone.store_doc("a", "spec", text);
        clone.ok(&format!("task edit {order}"));
        clone.commit();
    }
    one.pull_from(&other);
    let warnings = &one.json("task show a")["warnings"];
    assert_eq!(each(warnings, "code"), ["diverged-doc", "cycle"]);
    assert_eq!(warnings[1]["message"], "task `a` waits for itself: a -> b -> a");
    assert_eq!(each(&one.json("task list --waiting")["tasks"], "id"), ["a", "b"]);

    one.store_doc("a", "spec", "Both.");
    assert_eq!(one.json("task edit a --no-after b")["warnings"], serde_json::json!([]));
}

#[test]
fn a_teammates_claim_at_the_same_path_is_not_ones_own() {
    let project = project();
    project.git_ok("config user.name Ada");
    project.ok("task new a");
    assert_eq!(project.json("task start a")["claim"]["here"], true);
    project.git_ok("config user.name Bo");
    assert_eq!(project.refusal("task stop a", 1), "claimed");
}
