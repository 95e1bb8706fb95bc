//! Tasks stay private until they are shared, and then sync by themselves.

use super::Team;

#[test]
fn init_keeps_tasks_private_and_leaves_an_existing_project_as_it_is() {
    Team::merging().play(
        ".$ git init -q new && cd new && taskflow init && save && taskflow task new one
         new$ git status --porcelain | wc -l | xargs -> 0
         new$ taskflow advance one --agent taskmaster => -hints
         new$ taskflow init --sync origin | grep 'can read them' && grep taskRemote .taskflow/config.json
         new$ taskflow init --commit-tasks && taskflow init && ! test -e .taskflow/.gitignore
         new$ taskflow task new two && taskflow advance two --agent taskmaster | grep 'task gather two'",
    );
}

#[test]
fn clones_that_claim_at_once_never_get_the_same_task() {
    Team::syncing().play(
        "a$ for id in 1 2 3 4 5 6; do taskflow task new t$id; done
         .$ for it in a b a b a b; do taskflow -C $it task next --start | head -1 >> taken & done; wait
         .$ sort -u taken | wc -l | xargs -> 6",
    );
}

#[test]
fn a_pushed_claim_beats_one_that_was_made_offline() {
    Team::syncing().play(
        "a$ for id in one two three; do taskflow task new $id; done && taskflow -C ../b task sync
         a$ for id in one two three; do taskflow --offline task start $id --as early; done
         b$ for id in one two three; do taskflow task start $id --as pushed; done
         a$ taskflow task new four
         a$ taskflow task list --json | grep -A1 '\"claim\": {' | grep -c pushed -> 3",
    );
}

#[test]
fn a_remote_that_fails_costs_one_warning_and_is_then_left_alone() {
    Team::syncing().play(
        "a$ hook ~/ssh 'echo >> ~/tries; test \"$GIT_TERMINAL_PROMPT\" = 0 || touch ~/prompts; exit 1'
         a$ git config core.sshCommand ~/ssh && git config ssh.variant simple && git remote set-url origin host:it
         a$ taskflow task new one => unreachable -warnings/1
         a$ taskflow task new two => -warnings
         a$ taskflow task list && taskflow task note one Text && ! test -e ~/prompts
         a$ wc -l < ~/tries | xargs -> 1
         a$ git remote set-url origin ../remote && taskflow task start one
         b$ taskflow task start two => claim/here=true",
    );
}

#[test]
fn a_sync_runs_no_pre_push_hook_so_one_that_syncs_comes_to_an_end() {
    Team::syncing().play(
        "a$ hook .git/hooks/pre-push 'echo >> ~/pushes; taskflow task sync'
         a$ hook .git/hooks/post-checkout 'taskflow task list'
         a$ ready one && taskflow task note one Text && taskflow land one
         b$ taskflow task sync
         b$ taskflow task show one => status=merged",
    );
}

#[test]
fn a_sync_works_with_a_push_url_and_with_blanked_settings() {
    Team::syncing().play(
        "a$ git clone --bare ../remote ../mirror && git remote set-url origin ../mirror
         a$ hook ~/ssh 'shift; eval \"$@\"' && git config core.sshCommand ~/ssh && git config ssh.variant simple
         a$ git remote set-url --push origin host:$HOME/remote && taskflow task new one
         a$ taskflow --offline task new two
         a$ GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.sshCommand GIT_CONFIG_VALUE_0= taskflow task sync => sent=1
         b$ taskflow task sync => received=2",
    );
}

#[test]
fn a_task_that_is_removed_before_it_was_shared_stays_at_home() {
    Team::syncing().play(
        "a$ taskflow task new shared && taskflow --offline task new private
         a$ taskflow task remove private && taskflow task remove shared && taskflow task sync
         remote$ git ls-tree -r --name-only refs/taskflow/tasks | cut -d/ -f2 | xargs -> shared shared",
    );
}

#[test]
fn a_purged_document_leaves_every_clone_and_the_remote() {
    Team::syncing().play(
        "a$ taskflow task new one && echo HUSH > .taskflow/tasks/one/spec.md && echo Kept | taskflow task doc one plan --set -
         a$ taskflow task set one open && taskflow -C ../b task sync && taskflow -C ../b task gather one
         a! taskflow task purge one spec => for-people
         a$ taskflow task purge one spec => docs/0=plan -docs/1 -warnings
         b$ taskflow task start one => -docs/1 -warnings
         .$ ! grep -r HUSH a/.taskflow a/.git/taskflow b/.taskflow b/.git/taskflow
         remote$ ! git log -p refs/taskflow/tasks | grep HUSH",
    );
}

#[test]
fn a_clone_at_the_same_path_and_name_does_not_own_anothers_claim() {
    Team::syncing().play(
        "a$ taskflow task new one && taskflow task start one --branch
         .$ mv a gone && mv b a
         a$ taskflow task start one --branch => claimed",
    );
}

#[test]
fn the_branch_of_the_claim_that_holds_is_the_tasks() {
    Team::syncing().play(
        "a$ for id in 1 2 3 4; do taskflow task new t$id; done
         b$ for id in 1 2 3 4; do taskflow task start t$id --branch=pushed-$id; done
         a$ for id in 1 2 3 4; do taskflow --offline task start t$id --branch; done && taskflow task sync
         a$ taskflow task list --json | grep -c '^      \"branch\": \"pushed' -> 4",
    );
}

#[test]
fn hooks_that_change_tasks_stop_no_sync_and_no_landing() {
    Team::syncing().play(
        "a$ ready one && hook .git/hooks/reference-transaction 'taskflow task sync'
         a$ taskflow task new two && rm .git/hooks/reference-transaction
         a$ hook .git/hooks/pre-push 'taskflow task note two Pushed; taskflow task sync'
         a$ taskflow land one => runs=1 tasks/0/status=merged",
    );
}
