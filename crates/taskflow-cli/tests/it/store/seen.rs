//! What a clone has once seen stays seen, wherever its checkouts and its project go.

use super::{CONFIG, each, project};
use crate::sandbox::Sandbox;

fn ids(project: &Sandbox, options: &str) -> String {
    each(&project.json(&format!("{options} task list"))["tasks"], "id").join(" ")
}

#[test]
fn pulled_events_outlive_a_switch_to_an_older_branch() {
    for (end, is_read_only) in [("set t merged", false), ("cancel t", false), ("cancel t", true)] {
        let origin = project();
        origin.ok("task new t");
        origin.commit();
        let clone = origin.clone_repository();
        clone.git_ok("branch old");
        origin.ok(&format!("task {end}"));
        origin.commit();
        clone.git_ok("pull");
        clone.git_ok("switch old");
        clone.git_ok("branch -D main");
        if is_read_only {
            // A file in the folder's place stops even root.
            clone.write(".git/taskflow", "");
        }
        assert_eq!(clone.json("task next --start")["errors"][0]["code"], "no-task");
        assert_eq!(clone.git_ok("status --short"), "");
    }
}

#[test]
fn a_sparse_clone_has_the_tasks_or_says_that_it_lacks_them() {
    let origin = project();
    origin.ok("task new t");
    origin.commit();
    origin.git_ok("config uploadpack.allowFilter true");
    for (filter, tasks, warnings) in [("", "t", ""), ("--filter=blob:none", "", "sparse-checkout")]
    {
        let clone = Sandbox::empty();
        clone.git_ok(&format!("clone --no-checkout {filter} file://{} .", origin.quoted()));
        clone.git_ok("sparse-checkout set .taskflow/modules");
        clone.git_ok("checkout main");
        assert_eq!(ids(&clone, ""), tasks);
        assert_eq!(each(&clone.json("task list")["warnings"], "code").join(" "), warnings);
        clone.git_ok("sparse-checkout add .taskflow/tasks");
        assert_eq!(clone.story("t"), "draft: created");
    }
}

#[test]
fn an_old_loose_file_never_becomes_the_newest_version() {
    let main = project();
    let worktree = main.new_worktree("work");
    main.ok("task new t");
    main.write(".taskflow/tasks/t/spec.md", "Old.\n");
    worktree.write(".taskflow/tasks/t/spec.md", "New.\n");
    worktree.ok("advance t --agent taskmaster");
    worktree.ok("approve t");
    main.ok("advance t --agent task-implement");
    assert_eq!(main.ok("task doc t spec"), "New.\n");
}

#[test]
fn a_loose_file_that_is_older_than_another_clone_s_version_is_skipped() {
    let one = project();
    one.ok("task new t");
    one.commit();
    let two = one.clone_repository();
    one.write(".taskflow/tasks/t/spec.md", "Old.\n");
    two.write("spec.md", "New.\n");
    two.ok("task doc t spec --set spec.md");
    two.commit();
    one.pull_from(&two);
    let moved = one.json("advance t --agent taskmaster");
    assert_eq!(each(&moved["warnings"], "code"), ["outdated-doc"]);
    assert_eq!(one.ok("task doc t spec"), "New.\n");
}

#[test]
fn tasks_follow_a_project_whose_folder_is_moved() {
    let (main, remote) = (Sandbox::repository(), Sandbox::empty());
    remote.git_ok("init --bare");
    main.write("old/.taskflow/config.json", CONFIG);
    main.write(".gitignore", "tasks/\n");
    main.commit();
    let (gone, behind) = (main.new_worktree("gone"), main.new_worktree("behind"));
    gone.ok("-C old task new t");
    gone.ok(&format!("-C old task sync {}", remote.quoted()));
    main.drop_worktree(&gone);

    main.git_ok("mv old new");
    assert_eq!(ids(&main, "-C new"), "t");
    main.commit();
    main.ok("-C new task new u");
    assert_eq!(ids(&behind, "-C old"), "t u");
    let clone = main.clone_repository();
    clone.ok(&format!("-C new task sync {}", remote.quoted()));
    assert_eq!(ids(&clone, "-C new"), "t");

    // Git sees no rename where most of the file changes too.
    clone.git_ok("mv new newer");
    clone.write(
        "newer/.taskflow/config.json",
        r#"{"checks": {"test": "make -C newer test"}, "version": 1}"#,
    );
    clone.commit();
    assert_eq!(ids(&clone, "-C newer"), "t");

    // A copy of the config is another project.
    clone.write("third/.taskflow/config.json", CONFIG);
    clone.commit();
    assert_eq!(ids(&clone, "-C third"), "");
}

#[test]
fn a_moved_worktree_keeps_its_claim() {
    let (main, parent) = (project(), Sandbox::empty());
    main.git_ok(&format!("worktree add -b work {}/one", parent.quoted()));
    main.ok("task new t");
    parent.ok("-C one task start t");
    main.git_ok(&format!("worktree move {0}/one {0}/two", parent.quoted()));
    assert!(main.json("task show t")["claim"]["worktree"].as_str().unwrap().ends_with("two"));
    assert_eq!(main.run("task stop t").code, 1);
    parent.ok("-C two task stop t");
}
