//! How a task gets its branch and its worktree.

use super::Team;

#[test]
fn two_tasks_of_one_runner_get_a_branch_each_so_rejected_code_stays_off_the_base() {
    Team::merging().play(
        "a$ taskflow task new one && taskflow task new two
         a! taskflow task next --start --branch => branch=task/one
         a! put one && built one
         a! taskflow task next --start --branch => branch=task/two
         a! put two && built two
         a$ taskflow reject one --note No && taskflow approve two --land
         a$ on_base -> two",
    );
}

#[test]
fn the_present_branch_is_taken_only_if_it_is_unused() {
    Team::merging().play(
        "a$ for id in one two three four; do taskflow task new $id; done
         a$ git switch -c mine && taskflow task start one --branch => branch=mine
         a$ taskflow task start two --branch => branch=task/two
         a$ git switch -c old main && put old && taskflow task start three --branch => unowned-commits
         a$ taskflow task show three => -claim -branch
         a$ taskflow task start three --branch=old => branch=old
         a$ taskflow task start four --branch=old => branch-taken
         a$ taskflow task start four --branch=main => branch-taken
         a$ taskflow task start four --branch=--orphan => invalid-value
         a$ taskflow task edit four --branch nowhere => branch-missing
         a$ git switch --detach && put loose && taskflow task start four --branch => unowned-commits
         a$ git switch -c develop main && taskflow task start four --branch => branch=task/four",
    );
}

#[test]
fn no_uncommitted_file_is_lost_or_carried_into_another_task() {
    Team::merging().play(
        "a$ taskflow task new one && taskflow task new two && echo mine > stray
         a$ taskflow task start one --branch && echo work > new
         a$ taskflow task start two --branch => uncommitted
         a$ git add new && git commit -m Work && taskflow task start two --branch => branch=task/two
         a$ git switch main && echo other > new && taskflow task start one --branch => uncommitted
         a$ cat new stray | xargs -> other mine",
    );
}

#[test]
fn a_worktree_is_made_once_set_up_and_found_again() {
    Team::new(r#", "setup": "echo >> ~/setups""#).play(
        "a$ taskflow task new one && taskflow task start one --worktree => -claim/here branch=task/one
         a$ taskflow task start one --worktree => claimed
         a$ taskflow task start one --branch => claimed
         a.worktrees/one! taskflow task start one --branch => claim/here=true -history/3
         a.worktrees/one$ put one && taskflow task stop one
         a$ taskflow task start one --branch => branch-taken
         a$ taskflow task next --start --branch => no-task
         a$ taskflow task next --start --worktree && wc -l < ~/setups | xargs test 1 =
         a$ rm -r ../a.worktrees/one && taskflow task start one --worktree && test -e ../a.worktrees/one/one",
    );
}

#[test]
fn a_branch_that_has_diverged_or_is_gone_is_named_and_stops_no_other_task() {
    Team::syncing().play(
        "a$ work one && taskflow reject one --note No
         b$ taskflow task start one --branch && put there && git push origin HEAD && taskflow task stop one
         a$ git switch task/one && put here && git switch main
         a$ taskflow task start one --branch => branch-diverged
         a$ taskflow task list --waiting => tasks/0/waitsFor=branch tasks/0/warnings/0/code=branch-diverged
         a$ taskflow task next => no-task
         a$ taskflow task next --start => no-task
         a$ taskflow task new two && taskflow task next --start --branch => id=two branch-diverged
         b$ taskflow task show one => waiting=false
         a$ git push origin :task/one && git branch -D task/one
         a$ taskflow task diff one => branch-missing
         a$ taskflow task show one => waitsFor=branch branch-missing",
    );
}

#[test]
fn abandoned_work_on_a_branch_that_was_rewritten_waits_for_a_person() {
    Team::syncing().play(
        "a$ work one && taskflow reject one --note No && git switch main
         a$ taskflow task start one --worktree --as r
         a.worktrees/one$ tell s PreToolUse && echo draft > draft && tell s SessionEnd
         b$ git fetch && git switch task/one && git commit --amend -m Again && git push --force origin HEAD
         a$ taskflow task next --start --worktree --as r => branch-diverged
         a$ taskflow task list --waiting => tasks/0/waitsFor=branch tasks/0/claim/abandoned=true
         a$ taskflow task show one --json | grep -o 'git -C [^`]*' | sh
         a$ taskflow task next --start --worktree --as r => id=one waiting=false uncommitted/0=draft",
    );
}

#[test]
fn an_approved_task_whose_branch_has_diverged_waits_for_a_person() {
    Team::merging().play(
        "a$ ready one
         b$ git fetch && git switch task/one && put there && git push
         a$ git switch task/one && put here && git switch main && git fetch
         a$ taskflow task list --waiting => tasks/0/waitsFor=branch
         a$ taskflow land --all => branch-diverged",
    );
}

#[test]
fn a_branch_that_is_yet_to_be_fetched_needs_no_person() {
    Team::syncing().play(
        "a$ work one && taskflow reject one --note No
         b$ taskflow task sync && git update-ref -d refs/remotes/origin/task/one && git gc --quiet --prune=now
         b$ taskflow task show one => waiting=false
         b$ taskflow task next --start --branch => id=one",
    );
}

#[test]
fn a_task_that_git_cannot_check_out_is_passed_over() {
    Team::merging().play(
        "a$ taskflow task new one --priority 0 && taskflow task new two && git branch task/one/old
         a$ taskflow task next --start --worktree --as r => id=two git
         a$ taskflow task show one => -claim -tries
         a$ taskflow task next --start --worktree --as other => git
         a$ git branch -D task/one/old && taskflow task next --start --worktree --as other => id=one",
    );
}

#[test]
fn a_waiting_runner_tries_a_failing_checkout_once_and_takes_a_later_task() {
    Team::merging().play(
        "a$ taskflow task new one --priority 0 && git branch task/one/old
         a$ (for _ in $(seq 300); do taskflow task show one --json | grep -q stopped && break; sleep 0.1; done; sleep 0.5; taskflow task new two) > /dev/null 2>&1 &
         a$ taskflow task next --start --wait --worktree --as r => id=two git
         a$ taskflow task show one --json | grep -c stopped -> 1",
    );
}

#[test]
fn a_task_whose_branch_lacks_the_project_is_passed_over() {
    Team::merging().play(
        "a$ taskflow task new one --priority 0 && taskflow task new two && taskflow task start one --worktree
         a.worktrees/one$ taskflow task stop one && git rm -q .taskflow/config.json && git commit -qm Drop
         a$ git worktree remove --force ../a.worktrees/one
         a$ taskflow task next --start --worktree => id=two no-base",
    );
}

#[test]
fn checkouts_that_all_fail_end_the_runner_before_it_has_claimed_every_task() {
    Team::merging().play(
        "a$ for n in 1 2 3 4 5 6; do taskflow task new t$n; done && touch ../a.worktrees
         a$ taskflow task next --start --wait --worktree => git
         a$ taskflow task show t6 => -history/1",
    );
}

#[test]
fn the_base_stays_known_where_only_the_main_checkout_told_it() {
    Team::merging().play(
        "a$ git remote remove origin && git branch -m main dev && taskflow task new one
         a$ taskflow task start one --branch=work && put one && built one
         a$ taskflow approve one --land => base=dev tasks/0/outcome=landed",
    );
}

#[test]
fn a_task_waits_until_the_change_of_the_one_before_has_landed() {
    Team::merging().play(
        "a$ taskflow task new one --flow quick && taskflow task new two --after one
         a$ taskflow task start one --branch && put one && taskflow verify one
         a! taskflow advance one --agent quick/change => terminal=true
         a$ taskflow task next => no-task
         a! taskflow land one => for-people
         a$ taskflow land one => tasks/0/outcome=landed tasks/0/status=committed
         a$ taskflow task next --start --branch && test -e one",
    );
}

#[test]
fn an_old_git_gets_a_plain_message() {
    Team::merging().play(
        r#"a$ mkdir ~/old && hook ~/old/git "case \"\$*\" in *version) echo git version 2.34.1;; *) exec $(command -v git) \"\$@\";; esac"
           a$ taskflow task new one && PATH=~/old:$PATH taskflow task start one --branch => old-git
           a$ PATH=~/old:$PATH taskflow land --all => old-git
           a$ PATH=~/old:$PATH taskflow task start one"#,
    );
}

#[test]
fn a_worktree_keeps_its_branch_during_a_rebase() {
    Team::merging().play(
        "a$ taskflow task new one && taskflow task start one --worktree && put file base
         a.worktrees/one$ put file mine && ! git rebase main && taskflow task start one --worktree
         a$ ls ../a.worktrees -> one",
    );
}

#[test]
fn a_file_stays_the_tasks_own_through_a_switch_by_hand() {
    Team::merging().play(
        "a$ taskflow task new one && taskflow task new two && taskflow task start one --branch
         a$ put one && touch needed && git switch main && taskflow task start two --branch => uncommitted
         a$ taskflow task start one --branch && taskflow verify one
         a! taskflow advance one --agent builder => missing-evidence",
    );
}
