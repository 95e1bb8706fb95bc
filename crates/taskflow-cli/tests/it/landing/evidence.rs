//! Evidence and approvals are about the task's own work.

use super::Team;

#[test]
fn a_check_runs_on_the_tasks_work_from_wherever_it_is_started() {
    Team::merging().play(
        "a$ taskflow task new one && taskflow task start one --worktree
         a.worktrees/one$ put bad
         a$ taskflow verify one => -passed
         a$ taskflow advance one --agent builder => missing-evidence
         a.worktrees/one$ git rm bad && put one
         a$ taskflow verify one && git worktree remove ../a.worktrees/one
         a$ taskflow verify one => branch-missing
         a$ taskflow advance one --agent builder => status=built -evidence/0/stale
         a$ taskflow task new two && git worktree add ../c -b c
         c$ taskflow task start two && touch bad
         a$ taskflow verify two => -passed",
    );
}

#[test]
fn work_must_be_committed_and_pushed_on_a_branch_of_the_task() {
    Team::new(r#", "evidence": {"built": {"branch": "pushed"}}"#).play(
        "a$ taskflow task new one && taskflow verify one && touch stray
         a! taskflow advance one --agent builder => no-branch
         a! taskflow task start one --branch
         a! taskflow advance one --agent builder => missing-evidence
         a! touch one && taskflow verify one && taskflow advance one --agent builder => missing-evidence
         a! git add one && git commit -qm Work && taskflow advance one --agent builder => missing-evidence
         a! git push -q origin HEAD && git -C ../remote branch -qD task/one
         a! taskflow advance one --agent builder => missing-evidence
         a! git push -q origin HEAD && taskflow advance one --agent builder => status=built
         a$ taskflow task new two && built two",
    );
}

#[test]
fn the_shipped_flows_demand_the_checks_and_a_commit() {
    Team::merging().play(
        "a$ taskflow task new one --flow default && taskflow task set one ready && touch bad
         a$ taskflow verify one => -passed
         a$ taskflow advance one --agent task-implement => missing-evidence
         a$ rm bad && taskflow task new two --flow quick && taskflow task start two --branch
         a! touch two && taskflow verify two
         a! taskflow advance two --agent quick/change => missing-evidence",
    );
}

#[test]
fn an_approval_ends_with_any_change_but_a_clean_merge_or_rebase() {
    for (step, facts) in [
        ("git merge --no-edit main", "-waiting canLand=true"),
        ("git rebase main", "-waiting canLand=true"),
        ("put more", "waiting=true stale-approval -canLand"),
        ("git merge --no-commit main && put evil", "waiting=true stale-approval"),
    ] {
        Team::merging().play(&format!(
            "a$ ready one && put other && git push origin main && git switch task/one && {step}
             a$ taskflow task show one => {facts}"
        ));
    }
}

#[test]
fn a_commit_after_the_approval_does_not_land_until_it_is_approved() {
    Team::merging().play(
        r#"a$ work one && taskflow install
           a$ echo '{"hook_event_name": "UserPromptExpansion", "session_id": "s", "command_name": "lander", "command_args": "one"}' | taskflow gate
           a! taskflow land one => missing-evidence
           a$ git clean -fd && taskflow approve one && git switch task/one && put more && taskflow verify one
           a! taskflow advance one --agent lander => missing-evidence
           a! taskflow land one => missing-evidence
           a$ taskflow task diff one --since-decision | grep '^+' | xargs -> +++ b/more +more
           a$ taskflow approve one => changed
           a! taskflow land one
           a$ on_base -> more one"#,
    );
}

#[test]
fn only_the_approved_commit_lands_although_a_later_one_has_the_same_files() {
    Team::merging().play(
        "a$ ready one && git switch task/one && put secret && git rm secret && save
         a$ taskflow land one && test -z \"$(git log origin/main -- secret)\"",
    );
}

#[test]
fn an_approval_is_not_for_what_its_own_sync_brings() {
    Team::syncing().play(
        "a$ work one
         b$ taskflow task sync
         a$ git switch task/one && put more && git push
         b$ taskflow approve one => stale-revision
         b$ taskflow approve one => canLand=true",
    );
}

#[test]
fn that_holds_for_each_of_several_tasks_and_before_the_clone_knew_of_the_gate() {
    Team::syncing().play(
        "a$ work one && work two && taskflow task new three && taskflow task start three --branch
         a$ put three && git push -u origin HEAD && echo 1 | taskflow task doc two notes --set - && taskflow task sync
         b$ taskflow task sync
         a$ echo 2 | taskflow task doc two notes --set - && put more && built three && git push
         b$ taskflow approve one two three => stale-revision tasks/0/id=one -tasks/1",
    );
}

#[test]
fn a_finished_task_that_changes_the_checks_needs_an_approval_too() {
    Team::merging().play(
        r"a$ taskflow task new one --flow quick && taskflow task start one --branch
          a$ sed -i.old 's/! test -e bad/true/' .taskflow/config.json && git clean -f && put bad
          a$ taskflow verify one && taskflow advance one --agent quick/change
          a$ taskflow land one => missing-evidence
          a$ taskflow approve one --land => changes-checks tasks/0/outcome=landed",
    );
}
