//! `taskflow land`.

use super::Team;

#[test]
fn a_batch_is_checked_once_and_the_base_gains_nothing_but_the_work() {
    for (mode, commits) in [("merge", 7), ("squash", 4)] {
        Team::new(&format!(r#", "land": "{mode}""#)).play(&format!(
            "a$ ready one && ready two two two '--after one' && ready three && work unapproved
             a! taskflow land two => blocked
             a! taskflow land --all => runs=1 tasks/0/id=one tasks/1/id=two tasks/2/status=merged -tasks/3
             a$ on_base -> one three two
             a$ git rev-list --count origin/main -> {commits}
             a$ git ls-tree -r origin/main | grep -c tasks/ | xargs -> 0
             a! taskflow land one => runs=0 tasks/0/outcome=found"
        ));
    }
}

#[test]
fn a_red_batch_is_bisected_and_the_rest_lands() {
    Team::merging().play(
        "a$ ready x && ready y && ready after after after '--after y' && ready last
         a$ taskflow land --all => landing-failed blocked
         a$ on_base -> last x
         a$ taskflow task show y => status=open next/0/agent=custom:builder docs/0=landing
         a$ taskflow task show after => status=built canLand=true",
    );
}

#[test]
fn a_conflict_sends_the_task_back_with_its_files() {
    Team::merging().play(
        "a$ ready one file 1 && ready two file 2
         a$ taskflow land one two => landing-failed tasks/0/outcome=landed tasks/1/status=open
         a$ taskflow task doc two landing | tail -1 -> file",
    );
}

#[test]
fn no_task_is_blamed_for_a_red_base_or_a_failed_setup() {
    Team::new(r#", "land": "merge", "setup": "! test -e ~/broken""#).play(
        "a$ ready one && touch ~/broken
         a$ taskflow land one => setup-failed
         b$ rm ~/broken && put bad && git push
         a$ taskflow land one => red-base
         a$ taskflow task show one => status=built canLand=true",
    );
}

#[test]
fn a_lost_race_starts_again_and_a_protected_base_records_nothing() {
    Team::merging().play(
        "a$ ready one && ready two
         b$ put other && hook ../a/.git/hooks/pre-push 'rm $0; unset GIT_DIR; git -C ../b push -q'
         a$ taskflow land one => runs=2 tasks/0/outcome=landed
         a$ hook ../remote/hooks/update 'test $1 != refs/heads/main'
         a$ taskflow land two => push-refused
         a$ taskflow task show two => status=built -landed
         a$ on_base -> one other",
    );
}

#[test]
fn a_rejection_while_the_checks_run_stops_the_landing() {
    Team::new(r#", "land": "merge", "taskRemote": "origin", "setup": "taskflow -C ~/b reject one --note No""#).play(
        "a$ ready one
         a$ taskflow land one => not-landable
         a$ test -z \"$(on_base)\"",
    );
}

#[test]
fn after_a_kill_between_the_push_and_the_record_nothing_lands_twice() {
    Team::merging().play(
        "a$ ready one && hook ../remote/hooks/post-receive 'rm $0; kill -9 $(cat ~/pid)'
         a$ ! sh -c 'echo $$ > ~/pid; exec taskflow land one'
         a$ taskflow land one => runs=0 tasks/0/status=merged
         a$ git fetch -q && git rev-list --count origin/main -> 3",
    );
}

#[test]
fn with_no_remote_the_base_moves_forward_and_keeps_uncommitted_work() {
    Team::new("").play(
        "a$ git remote remove origin && ready one && ready two && echo mine | tee draft > two
         a$ taskflow land one => tasks/0/outcome=landed
         a$ taskflow land two => uncommitted
         a$ cat one draft two | xargs -> one mine mine
         a$ rm two && git switch -c elsewhere && taskflow land two && git cat-file -e main:two",
    );
}

#[test]
fn a_pull_request_is_pushed_and_the_merge_on_the_host_is_the_yes() {
    Team::new(r#", "taskRemote": "origin""#).play(
        "a$ ready one && git push origin :task/one
         a! taskflow land one => tasks/0/outcome=proposed
         a$ taskflow task show one => awaitsHost=true waiting=true status=built
         a$ taskflow task next => no-task
         a! taskflow advance one --agent lander => missing-evidence
         b$ git fetch && git merge --squash origin/task/one && save && git push origin main :task/one
         a$ git fetch && taskflow --offline task next --start || true
         b$ taskflow task sync && taskflow -C ../a task sync && taskflow task sync
         b$ taskflow task show one => status=merged -warnings -waiting",
    );
}

#[test]
fn a_change_that_came_some_other_way_is_recorded_as_that() {
    Team::syncing().play(
        "a$ taskflow task new one && taskflow task start one --branch && put one && git push origin HEAD:main
         a$ taskflow task new idle && taskflow task start idle --branch
         b$ git pull && put other && git push
         a$ git pull origin main && taskflow task sync
         a$ taskflow task show one => status=merged history/3/noticed=true history/4/unapproved=true
         a$ taskflow task show idle => status=open -landed",
    );
}

#[test]
fn a_change_that_was_reverted_is_neither_merged_nor_landed_again() {
    Team::merging().play(
        "a$ ready one
         b$ git fetch && git merge --squash origin/task/one && save && git revert --no-edit HEAD && git push
         a$ taskflow land one => reverted
         a$ taskflow task show one => status=built",
    );
}

#[test]
fn the_rules_are_those_of_the_base() {
    Team::merging().play(
        r#"a$ taskflow task new one && taskflow task start one --branch
           a! sed -i.old 's/, "approval": true//; s/gated/auto/' .taskflow/flows/f.json
           a! sed -i.old 's/! test -e bad/true/' .taskflow/config.json && git clean -f && put bad && built one
           a! taskflow land one => missing-evidence
           a$ git switch -q main && taskflow approve one => changes-checks
           b$ git rm -rq .taskflow && save && git push
           a$ taskflow land one => no-base"#,
    );
}

#[test]
fn a_branch_that_holds_another_tasks_commits_lands_only_after_it() {
    Team::merging().play(
        "a$ work one && taskflow task new two && taskflow task start two --branch
         a$ git merge task/one && put two && built two && taskflow approve two
         a$ taskflow land two => branch-taken
         a$ taskflow approve one && taskflow land one two && on_base | grep -q 'one two'",
    );
}

#[test]
fn a_worktree_goes_with_its_landing_unless_work_would_be_lost() {
    Team::new(r#", "land": "merge", "setup": "mkdir -p cache && touch cache/made""#).play(
        r"a$ printf 'cache\n*.log\n' > .gitignore && save && git push
          a$ for id in one two three; do taskflow task new $id && taskflow task start $id --worktree; done
          a.worktrees$ for id in one two three; do (cd $id && put $id && built $id); done
          a.worktrees$ touch two/draft three/cache/notes
          a$ taskflow approve one two three --land => uncommitted worktree-kept tasks/2/outcome=landed
          a$ ls ../a.worktrees | xargs -> three two",
    );
}

#[test]
fn a_shallow_clone_and_a_remote_that_is_gone_get_a_plain_message() {
    Team::syncing().play(
        "a$ ready one && git clone --depth 1 file://$HOME/remote ../c
         c$ taskflow land one => shallow-clone
         a$ taskflow --offline land one => unreachable
         a$ mv ../remote ../gone && taskflow land one => unreachable",
    );
}

#[test]
fn a_stacked_task_lands_only_what_it_adds() {
    for mode in ["merge", "squash"] {
        for landing in ["taskflow land one two", "taskflow land one && taskflow land two"] {
            Team::new(&format!(r#", "land": "{mode}""#)).play(&format!(
                "a$ work one && git switch task/one && put rejected && put scratch && git switch -c next
                 a$ taskflow task new two && taskflow task start two --branch=next
                 a$ git rm scratch && echo more >> one && save && built two && taskflow approve two
                 a$ taskflow reject one --note No && taskflow task start one --branch && git rm rejected
                 a$ save && built one && taskflow approve one && {landing}
                 a$ echo $(on_base) $(git show origin/main:one) -> one one more"
            ));
        }
    }
}

#[test]
fn a_commit_that_its_own_task_has_dropped_does_not_land_with_another() {
    Team::merging().play(
        "a$ work one rejected && git switch -c next task/one && taskflow task new two
         a$ taskflow task start two --branch=next && put two && built two && taskflow approve two
         a$ taskflow reject one --note No && taskflow task start one --branch && git mv rejected one
         a$ git commit --amend -m Again && built one && taskflow approve one
         a$ taskflow land --all => branch-taken tasks/0/id=one -tasks/1
         a$ git rebase --onto origin/main next~ next && taskflow approve two --land
         a$ on_base -> one two",
    );
}

#[test]
fn a_branch_that_was_merged_and_reverted_must_take_up_the_revert() {
    Team::merging().play(
        "a$ work one
         b$ git fetch && git merge --no-ff --no-edit origin/task/one && git revert --no-edit -m 1 HEAD && git push
         a$ taskflow reject one --note Again && taskflow task start one --branch && put fix && taskflow verify one
         a! taskflow advance one --agent builder => reverted
         a$ git merge --no-edit origin/main && put one && built one && taskflow approve one --land
         a$ on_base -> fix one",
    );
}

#[test]
fn a_task_that_a_person_has_reopened_does_not_land_again_by_itself() {
    Team::merging().play(
        "a$ ready one && taskflow land one && git switch task/one && put late
         a$ taskflow task show one => status=merged unowned-commits
         a$ taskflow task set one open
         a! taskflow land one => not-landable
         a$ taskflow task start one --branch => branch=task/one-2 -landed",
    );
}

#[test]
fn commits_that_only_this_clones_base_has_are_not_taken_along() {
    for team in [Team::merging(), Team::new("")] {
        team.play(
            "a$ put private && ready one
             a$ taskflow land one => no-base
             a$ git push origin main && taskflow land one",
        );
    }
}

#[test]
fn a_pull_request_that_was_edited_and_squashed_is_left_to_a_person() {
    Team::new("").play(
        "a$ ready one && taskflow land one
         b$ put one edited && git push origin main :task/one
         a$ taskflow land one => not-landable
         a$ ! git -C ../remote rev-parse --verify task/one",
    );
}
