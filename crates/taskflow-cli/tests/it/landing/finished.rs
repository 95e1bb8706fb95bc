//! Work that is finished before it has landed, as in `flow/quick`.

use super::Team;

#[test]
fn finished_work_that_has_not_landed_can_be_sent_back() {
    Team::merging().play(
        r#"a$ taskflow task new t --flow quick && taskflow task start t --branch && put t
           a$ taskflow verify t && taskflow advance t --agent quick/change && taskflow task comment t t:1 Why?
           a$ taskflow reject t --note No => status=open next/0/agent=quick/change
           a$ taskflow task resolve t 1 --note So && taskflow advance t --agent quick/change
           a$ taskflow task comment t t:1 Still? && put late && taskflow land t => changed open-comment worktree-kept
           a$ taskflow reject t --note No => no-gate"#,
    );
}

#[test]
fn finished_work_waits_in_the_overview_until_a_person_approves_and_lands_it() {
    Team::merging().play(
        r#"a$ taskflow task new t --flow quick && taskflow task start t --branch && put t
           a$ taskflow verify t && taskflow advance t --agent quick/change
           a$ taskflow | grep -c 'taskflow approve t --land' -> 1
           a$ taskflow task list --waiting => tasks/0/waitsFor=decision
           a! taskflow land t => for-people
           a$ taskflow approve t && put late
           a$ taskflow land t => missing-evidence
           a$ taskflow task show t => stale-approval waiting=true
           a$ taskflow approve t && taskflow task show t => canLand=true -waiting
           a! taskflow land --all
           a$ on_base | grep -cw t -> 1
           a$ taskflow | grep -c '^No task is open' -> 1
           a$ taskflow approve t => no-gate"#,
    );
}

#[test]
fn finished_work_goes_to_the_host_only_with_its_checks_passed() {
    Team::new("").play(
        r#"a$ taskflow task new t --flow quick && taskflow task start t --branch && put t
           a$ taskflow verify t && taskflow advance t --agent quick/change && put bad
           a$ taskflow land t => missing-evidence
           a$ taskflow verify t => checks/0/check=test -passed
           a$ git rm -q bad && put more && taskflow verify t && taskflow approve t --land
           a$ taskflow task show t => waitsFor=merge
           a$ put later && taskflow task show t => waitsFor=decision stale-approval
           a$ taskflow verify t && taskflow approve t && taskflow land --all => tasks/0/outcome=proposed"#,
    );
}

#[test]
fn finished_work_that_cannot_land_says_why_and_has_a_way_on() {
    Team::merging().play(
        r#"a$ taskflow task new t --flow quick && taskflow task start t --branch && put x
           a$ taskflow verify t && taskflow advance t --agent quick/change
           b$ put y && git push -q
           a$ taskflow approve t --land => landing-failed
           a$ taskflow task next => id=t status=open
           a$ git mv x z && save && taskflow verify t && taskflow advance t --agent quick/change
           a$ git switch -q main && git branch -m task/t gone && taskflow approve t => branch-missing
           a$ git branch -m gone task/t && taskflow task start t --branch && taskflow approve t --land
           a$ taskflow task show t => -claim -waiting"#,
    );
}

#[test]
fn a_persons_land_does_not_approve_what_its_own_fetch_brings() {
    Team::syncing().play(
        "a$ finish t && taskflow task push t && git switch main
         b$ git fetch && git switch task/t && put unseen && git push
         a$ taskflow land t => stale-revision
         a$ test -z \"$(on_base)\"
         a$ taskflow land t => changed tasks/0/outcome=landed
         a$ on_base -> t unseen
         b$ git switch main && finish u && taskflow task push u
         a$ taskflow land u => stale-revision",
    );
}

#[test]
fn a_yes_to_more_changes_is_no_yes_to_a_landing() {
    Team::merging().play(
        "a$ taskflow task new t --flow default && taskflow task start t --branch && put t
         a$ taskflow task set t pushed && taskflow verify t && taskflow task push t
         a$ taskflow advance t --agent task-review --to approved && taskflow approve t --agent task-human-review
         a$ taskflow advance t --agent task-human-review --to done && put late
         a$ taskflow approve t --agent task-request-changes | grep -c commit || true -> 0
         a$ taskflow approve t => -canLand
         a! taskflow land t => for-people
         a$ taskflow land t => changed tasks/0/outcome=landed",
    );
}

#[test]
fn a_status_set_by_a_person_has_a_way_back() {
    Team::merging().play(
        "a$ taskflow task new t --flow quick && taskflow task start t --branch && put bad
         a$ taskflow task set t committed && taskflow reject t --note No => status=open
         a$ taskflow task set t committed && taskflow approve t --land => landing-failed
         a$ taskflow task next => id=t status=open",
    );
}

#[test]
fn a_squash_that_was_edited_on_the_host_is_settled_by_setting_the_status() {
    Team::new("").play(
        "a$ finish t && taskflow task new u --after t && taskflow task set t committed => waitsFor=decision
         a$ taskflow approve t --land && git switch main
         a$ taskflow task set t committed => waitsFor=decision
         a$ taskflow land t
         b$ put t edited && git push && git push origin :task/t
         a$ taskflow land t => not-landable
         a$ taskflow task set t committed => not-landable -waiting -canLand
         a$ taskflow task next => id=u",
    );
}

#[test]
fn a_branch_that_the_host_has_updated_still_awaits_its_merge() {
    Team::new("").play(
        "a$ finish t && taskflow land t
         b$ put other && git push && git fetch && git switch task/t && git merge --no-edit main && git push
         a$ git fetch && taskflow task show t => waitsFor=merge
         a$ taskflow verify t 2>&1 | grep -o 'git merge [^`]*' | sh && taskflow verify t => passed=true
         b$ put more && git push
         a$ git fetch && taskflow task show t => waitsFor=decision",
    );
}

#[test]
fn an_approval_for_an_agent_is_none_of_finished_work() {
    Team::merging().play("a$ finish t && taskflow approve t --agent quick/change => no-gate");
}
