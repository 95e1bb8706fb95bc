//! What merges tell of a branch's change: whether it has landed, and whether it is still the same.

use taskflow_git::{Arrival, Change, DiffStyle, Repository, Tip};

use crate::Checkout;

/// The branch `fix` has two commits, and `main` is checked out.
const WORK: &str = "switch -c fix; write one.txt 1; save; write a.txt WORK; save; switch main";

fn change(repository: &Repository) -> Change {
    let branches = repository.branches(None).unwrap();
    let (commit, base) =
        (branches.local(&"fix".parse().unwrap()).unwrap(), branches.base_tip().unwrap());
    let fork = repository.fork_point(commit, &[base]).unwrap().unwrap();
    Change { commit: commit.clone(), fork, base: base.clone() }
}

#[test]
fn a_change_has_landed_by_a_merge_a_squash_or_a_rebase_and_in_no_other_way() {
    for (steps, expected) in [
        ("", "absent"),
        ("write b.txt b; save", "absent"),
        ("merge fix", "landed"),
        ("write b.txt b; save; merge --no-edit fix", "landed"),
        ("merge --squash fix; commit -m Squash", "landed"),
        ("write b.txt b; save; cherry-pick fix~ fix", "landed"),
        ("merge --squash fix; commit -m Squash; write a.txt LATER; save", "landed"),
        (
            "merge --squash fix; commit -m Squash; mv one.txt moved.txt; save; write a.txt B; save",
            "landed",
        ),
        ("merge --squash fix; write .taskflow/tasks/t/e e; save", "landed"),
        ("write b.txt b; save; merge --no-commit fix; write a.txt EDITED; save", "landed"),
        ("write a.txt OTHER; save; merge --no-edit -s ours fix", "absent"),
        ("cherry-pick fix~", "absent"),
        ("write b.txt b; save; merge --no-edit -s ours fix", "absent"),
        ("write a.txt OTHER; write one.txt 1; save", "absent"),
        ("merge --squash fix; commit -m Squash; revert --no-edit HEAD", "reverted"),
        ("merge --no-ff --no-edit fix; revert --no-edit -m 1 HEAD", "reverted"),
    ] {
        let checkout = Checkout::new();
        checkout.run(WORK);
        let (repository, change) = (checkout.repository(), change(&checkout.repository()));
        checkout.run(steps);
        let (merger, tip) =
            (repository.trial_merger().unwrap(), repository.head().unwrap().unwrap());
        let found = match merger.arrival(&change, &tip).unwrap() {
            Arrival::Absent => "absent",
            Arrival::At(_) => "landed",
            Arrival::Reverted(_) => "reverted",
        };
        assert_eq!(found, expected, "{steps}");
        assert!(found != "landed" || merger.may_have(&tip, &[&change.commit]).unwrap() == [true]);
    }
}

#[test]
fn only_the_base_and_task_files_may_come_into_a_change() {
    for (steps, is_same) in [
        ("merge --no-edit main", true),
        ("rebase main", true),
        ("commit --amend -m Other", true),
        ("write .taskflow/tasks/t/e e; save", true),
        ("write a.txt MORE; save", false),
        ("merge --no-commit main; write b.txt EVIL; save", false),
        ("merge --no-edit -s ours main", false),
        ("reset --hard HEAD~", false),
    ] {
        let checkout = Checkout::new();
        checkout.run(WORK);
        let (repository, before) = (checkout.repository(), change(&checkout.repository()));
        checkout.run(&format!("write b.txt b; save; switch fix; {steps}"));
        let (merger, now) = (repository.trial_merger().unwrap(), change(&repository));
        assert_eq!(merger.is_clean_update(&before, &now).unwrap(), is_same, "{steps}");
        let news = merger.diff_since(&before, &now, DiffStyle::Plain).unwrap();
        assert_eq!(news.is_empty(), is_same, "{steps}");
    }
}

#[test]
fn a_diff_has_the_branch_s_own_work() {
    let checkout = Checkout::new();
    checkout.run("switch -c fix; write a.txt WORK; write api/.env SECRET");
    checkout.run("write .taskflow/tasks/1/event EVENT; save; switch main; write b.txt LATER; save");
    let repository = checkout.repository();
    for style in [DiffStyle::Plain, DiffStyle::WholeFiles] {
        let diff = repository.diff(&change(&repository), style).unwrap();
        for word in ["WORK", "SECRET", "EVENT", "LATER"] {
            assert_eq!(diff.contains(word), "WORK SECRET".contains(word), "{word}");
        }
    }
}

#[test]
fn the_tip_is_the_newer_copy_of_a_branch() {
    let elsewhere = "switch --detach; write there.txt t; save; push -f origin HEAD:fix; switch fix";
    for (steps, expected) in [
        ("write here.txt h; save".to_owned(), Some("here.txt")),
        ("write here.txt h; add -A; commit --amend -m Again".to_owned(), Some("here.txt")),
        (elsewhere.to_owned(), Some("there.txt")),
        (elsewhere.replace("--detach", "--detach main"), Some("there.txt")),
        (format!("{elsewhere}; write here.txt h; save"), None),
    ] {
        let checkout = Checkout::new();
        checkout.run("init --bare --template= ../remote; remote add origin ../remote");
        checkout.run(&format!("{WORK}; switch fix; push origin main fix; {steps}"));
        let repository = checkout.repository();
        let tip = repository.tip(&repository.branches(None).unwrap(), &"fix".parse().unwrap());
        match (tip.unwrap(), expected) {
            (Tip::At(tip), Some(file)) => {
                assert!(repository.file_at(&tip, file).unwrap().is_some())
            }
            (Tip::Diverged, None) => {}
            (other, _) => panic!("{steps} gave {other:?}"),
        }
    }
}

#[test]
fn the_base_and_the_remotes_follow_git_s_settings() {
    let remotes = "remote add origin ../fork; remote add up ../up; config branch.main.remote up";
    for (steps, expected) in [
        ("", "main - -"),
        ("branch -m main dev", "dev - -"),
        ("remote add template ../template", "main - -"),
        ("remote add origin ../o", "main origin origin"),
        (
            "remote add origin ../o; update-ref refs/remotes/origin/dev HEAD; remote set-head origin dev",
            "dev origin origin",
        ),
        (remotes, "main up origin"),
        (&format!("{remotes}; config remote.pushDefault up"), "main up up"),
    ] {
        let checkout = Checkout::new();
        checkout.run(steps);
        let branches = checkout.repository().branches(None).unwrap();
        let names = [
            branches.base().map(|it| it.as_str()),
            branches.remote(),
            branches.push_remote(&"fix".parse().unwrap()),
        ];
        assert_eq!(names.map(|name| name.unwrap_or("-")).join(" "), expected, "{steps}");
    }
}
