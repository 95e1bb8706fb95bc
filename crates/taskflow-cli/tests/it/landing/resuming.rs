//! Sessions, abandoned claims, and the runner that takes them up again.

use super::Team;

#[test]
fn a_session_is_seen_with_its_task_and_gets_the_brief() {
    Team::merging().play(
        r#"a$ tell s SessionStart | wc -c -> 0
           a$ taskflow task new t && taskflow task start t --branch && touch draft
           a$ taskflow task start t --branch => uncommitted/0=draft
           a$ tell s SessionStart | grep -c 'Uncommitted files there: ..draft' -> 1
           a$ tell s PreToolUse && taskflow sessions => sessions/0/task=t sessions/0/state=working sessions/0/tool=Bash
           a$ tell s PermissionRequest && taskflow sessions => sessions/0/state=waiting
           a$ ! grep -r hunter2 .git/taskflow .taskflow
           a$ taskflow task next => no-task
           a$ tell s SessionEnd && taskflow task next => id=t claim/abandoned=true
           a$ for f in .git/taskflow/.sessions/*; do echo '{' > $f; done && taskflow task show t => -claim/abandoned
           a$ taskflow sessions => -sessions"#,
    );
    Team::new(r#", "sessions": false"#)
        .play("a$ tell s PreToolUse && ! test -e .git/taskflow/.sessions");
}

#[test]
fn work_that_was_left_goes_on_in_its_worktree_for_three_tries() {
    Team::syncing().play(
        r#"a$ taskflow task new t && taskflow task next --start --worktree --as r
           a.worktrees/t$ touch draft && TASKFLOW_HARNESS_PID=$(sh -c 'echo $$') tell 1 PreToolUse
           b$ taskflow task next --start --as r => no-task
           a$ taskflow task next --start --worktree --as other => tries=1 uncommitted/0=draft claim/name=other
           a.worktrees/t$ tell 2 SessionStart && tell 2 SessionEnd
           a$ taskflow task next --start --worktree --as other => tries=1
           a.worktrees/t$ tell 3 PreToolUse
           a$ taskflow task next --start --worktree --as r => no-task
           a$ taskflow task next --start --worktree --as other => tries=2
           a.worktrees/t$ tell 4 PreToolUse && tell 4 SessionEnd
           a$ taskflow task list --waiting => tasks/0/waitsFor=advice
           a$ taskflow task next --start --worktree --as r => no-task
           b$ taskflow task sync && taskflow task list --waiting => tasks/0/tries=3 -tasks/0/claim
           b$ taskflow task answer t 'Try less' => -waiting -tries
           a$ taskflow task next --start --worktree --as r => id=t uncommitted/0=draft"#,
    );
}

#[test]
fn a_claim_is_abandoned_with_its_worktree_and_a_runner_holds_one_task() {
    Team::merging().play(
        r#"a$ taskflow task new t && taskflow task start t --worktree && rm -rf ../a.worktrees/t
           a$ taskflow task next --start --worktree --as r && test -d ../a.worktrees/t
           a$ taskflow task new urgent --priority 0 && taskflow task next --start --as r => id=urgent
           a$ taskflow task show t => -claim
           a$ git worktree add -q --detach ../c && tell s PreToolUse && tell s SessionEnd
           c$ taskflow task next --start --branch => no-task
           c$ taskflow task next --start => id=urgent -claim/here"#,
    );
}

#[test]
fn a_session_keeps_the_claim_that_it_made_for_another_worktree() {
    Team::merging().play(
        r#"a$ taskflow task new t && tell s PreToolUse
           a! taskflow task start t --worktree
           a.worktrees/t$ tell visitor PreToolUse && tell visitor SessionEnd
           a$ taskflow task next => no-task
           a$ tell s SessionEnd && taskflow task next => id=t
           a$ tell gemini BeforeTool && GEMINI_CLI=1 taskflow task start t --worktree
           a$ taskflow sessions => sessions/0/id=gemini sessions/0/task=t"#,
    );
}

#[test]
fn work_that_only_this_clone_has_keeps_its_claim() {
    Team::syncing().play(
        r#"a$ taskflow task new t && taskflow task next --start --worktree --as r
           a.worktrees/t! put t && taskflow task ask t Which?
           a$ taskflow task next --start --worktree --as r => no-task
           b$ taskflow task answer t This && taskflow task next --start => no-task
           a$ taskflow task next --start --worktree --as r => id=t -tries
           a.worktrees/t$ git switch -qc other && touch draft && tell s PreToolUse
           a$ taskflow task next --start --worktree --as r => uncommitted/0=draft
           a$ taskflow task brief t | grep -c 'has left its branch' -> 1
           a$ taskflow task next --start --wait --worktree --as r 2>&1 | grep -c 'Waiting 2 s' -> 1
           a$ taskflow task show t | grep -c 'claimed by r' -> 4"#,
    );
}
