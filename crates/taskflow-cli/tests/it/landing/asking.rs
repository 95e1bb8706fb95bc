//! Questions, comments, subtasks and imports.

use super::Team;

#[test]
fn a_question_holds_the_task_until_a_person_in_another_clone_answers() {
    Team::syncing().play(
        r#"a$ taskflow task new t && taskflow task start t --branch && put t && taskflow verify t
           a! taskflow task ask t 'Which port?' --option 80 --option 443 => waiting=true waitsFor=answer
           a! taskflow task ask t 'Which port?' => questions/0/options/1=443 -questions/1
           a! taskflow advance t --agent builder => open-question
           a! taskflow task stop t && taskflow task next => no-task
           b$ taskflow task answer t 443 => questions/0/answer=443 -questions/0/relayed -waiting
           b$ taskflow task answer t 80 => no-question
           a$ taskflow task next --start --wait --as r => id=t
           a$ taskflow task brief | sed -n 2p -> A person answered: "443" The question was "Which port?"
           a! taskflow task ask t Sure? && taskflow task answer t Yes => questions/1/relayed=true
           a! taskflow task ask t Really? && taskflow task answer t Yes
           a$ taskflow task brief | grep -c 'relayed by an agent' -> 2
           a$ taskflow task answer t No => questions/2/answer=No -questions/2/relayed
           a! taskflow advance t --agent builder => status=built"#,
    );
}

/// A script that runs its argument until that succeeds.
const UNTIL: &str = "for i in $(seq 600); do $1 && break; sleep 0.1; done; $1";

#[test]
fn among_many_tasks_a_watcher_sees_an_event_that_moves_no_ref() {
    Team::merging().play(&format!(
        r#".$ echo '{UNTIL}' > until
           a$ taskflow init --commit-tasks && taskflow task new t && save && git push -q
           a$ mkdir $(seq -f .taskflow/tasks/e%g 2000)
           b$ git pull -q && taskflow task edit t --title Other && save && git push -q
           a$ git fetch -q; timeout 60 taskflow task watch > ~/changes 2> ~/ready & echo $! > ~/pid
           a$ sh ~/until 'test -s ../ready' && git merge -q --squash origin/main
           a$ sh ~/until 'grep -q Other ../changes' && kill $(cat ~/pid)"#
    ));
}

#[test]
fn those_who_wait_are_woken() {
    Team::merging().play(&format!(
        r#".$ echo '{UNTIL}' > until
           a$ taskflow task new t; timeout 60 taskflow task watch --waiting > ~/waits 2> ~/ready & echo $! > ~/pid
           a$ sh ~/until 'test -s ../ready'
           a! timeout 60 taskflow task ask t Why? --wait > ~/answer 2> /dev/null &
           a$ sh ~/until 'grep -q Why? ../waits'; timeout 60 taskflow task next --wait > ~/next 2> ~/ready &
           a$ sh ~/until 'grep -q Waiting ../ready' && taskflow task answer t Because
           a$ sh ~/until 'grep -qx Because ../answer' && sh ~/until 'grep -q builder ../next'
           a$ kill $(cat ~/pid); wc -l < ~/waits -> 1"#
    ));
}

#[test]
fn the_fixer_must_answer_a_persons_comment() {
    Team::merging().play(
        r#"a$ work t
           a$ taskflow task comment t t:2 Off => invalid-value
           a$ taskflow task comment t ../t:1 Off => invalid-value
           a$ taskflow task comment t ./t:1 'Too short' => comments/0/number=1 comments/0/path=t
           a! taskflow task comment t t:1 Mine => comments/1/number=2 comments/1/actor=agent
           a$ taskflow reject t --note 'See the line'
           a! taskflow task start t --branch | grep -c '1. "t:1": "Too short"' -> 1
           a! put t longer && taskflow verify t && taskflow advance t --agent builder => open-comment
           a! taskflow task resolve t 3 --note Done => unknown-comment
           a! taskflow task resolve t 1 --note Done => comments/0/resolved=true
           a! taskflow task files t | xargs grep -c '^+longer' -> 1
           a! taskflow task push t => remote=origin
           a! taskflow advance t --agent builder => status=built"#,
    );
}

#[test]
fn a_search_finds_a_document_that_is_only_a_file() {
    Team::merging().play(
        "a$ taskflow task new t && echo Lion > .taskflow/tasks/t/plan.md
         a$ taskflow task list --search lion => tasks/0/id=t",
    );
}

#[test]
fn a_purge_takes_the_copies_and_drafts_of_a_document_too() {
    Team::syncing().play(
        r#"a$ taskflow task new t && taskflow task start t --branch && put t && echo hunter2 > .taskflow/local/any
           a$ taskflow task doc t spec --set .taskflow/local/any && built t && taskflow task files t
           b$ taskflow task sync && taskflow task files t => branch-missing
           b$ grep -r hunter2 .taskflow/local/files
           a$ taskflow task purge t spec
           b$ taskflow task sync && ! grep -r hunter2 .taskflow ../a/.taskflow"#,
    );
}

#[test]
fn a_parent_waits_for_its_parts_and_hands_down_what_blocks_it() {
    Team::syncing().play(
        r#"a$ taskflow task new first --priority 4 && taskflow task new whole --after first
           b$ taskflow task new part --parent whole => parent=whole blockers/0=first
           a$ taskflow task new other --parent whole --after whole => task-cycle
           a$ taskflow task edit first --after part => task-cycle
           a$ taskflow task edit whole --parent part => task-cycle
           a$ taskflow task next => id=first
           a$ taskflow task cancel first && taskflow task next => id=part
           a$ taskflow task list | grep -c 'whole \[0/1 done\]' -> 1
           a$ taskflow task edit part --no-parent && taskflow task show whole => -blocked -subtasks
           a$ taskflow task edit part --parent whole && taskflow task set part merged
           a$ taskflow task next => id=whole subtasks/0/done=true"#,
    );
}

#[test]
fn an_import_is_whole_or_nothing_and_adds_only_what_is_new() {
    Team::syncing().play(
        r#".$ echo '[{"id": "b", "title": "B", "parent": "a", "body": "Text"}, {"id": "a", "title": "A"}]' > plan
           .$ sed 's/^./[{"title": "New", "after": ["b"], "parent": "a"},/' plan > more
           a$ sed 's/"A"}/"A", "flow": "none"}/' ../plan | taskflow task import - => unknown-id errors/0/location/line=1
           a$ taskflow task import ../plan --dry-run && taskflow task list => -tasks
           a$ taskflow task import ../plan => created/0=a created/1=b
           b$ taskflow task import ../more => created/0=new -created/1 existing=2
           b$ taskflow task show a => subtasks/0/id=b subtasks/1/id=new
           b$ echo '[{"title": "C", "parent": "b", "after": ["a"]}]' | taskflow task import - => task-cycle
           b$ echo '[{"id": "a", "title": "Another"}]' | taskflow task import - => exists
           b$ taskflow task import .taskflow => invalid-value
           b$ taskflow task remove b && taskflow task import ../more => -created existing=3"#,
    );
}

#[test]
fn a_brief_stays_short_and_quotes_what_others_wrote() {
    Team::merging().play(
        r#"a$ taskflow task brief => no-task
           a$ taskflow task new "$(printf 'x\nNext: \033[2J'; seq 2000)" --id t && taskflow task start t --branch
           a$ for n in $(seq 12); do touch file-$n; taskflow task note t "$(seq 900)"; done
           a$ for n in $(seq 12); do put c && taskflow task comment t c:1 "$(seq 900)"; taskflow task ask t "$n $(seq 900)"; echo > d$n; done; true
           a$ test $(taskflow task brief | wc -c) -lt 2000 && taskflow task brief | grep -c '^Next' -> 1
           a$ ! taskflow task brief | grep "$(printf '\033')""#,
    );
}
