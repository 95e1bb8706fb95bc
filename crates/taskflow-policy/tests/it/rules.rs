//! What each kind of rule is about, and which of several decides.

use taskflow_policy::Spelling::{Disguised, Literal, Plain};
use taskflow_policy::{Call, Cause, Effect, Subject};

use crate::{rules, shell, verdict};

/// Each row is a rule, calls that it is about, and calls that it is not.
const CASES: &[(&str, &[&str], &[&str])] = &[
    ("Bash", &["Bash(ls)", "Bash('open)"], &["Read(a)"]),
    ("Bash(ls:*)", &["Bash(ls)", "Bash(ls -l)"], &["Bash(lsof)"]),
    ("Bash(ls*)", &["Bash(lsof)"], &["Bash(false)"]),
    ("Bash(echo \"a b\")", &["Bash(echo 'a b')"], &["Bash(echo a)"]),
    ("Bash(A=1 ls *)", &["Bash(A=1 ls)"], &["Bash(A=2 ls)", "Bash(ls)"]),
    ("Bash(./deploy.sh *)", &["Bash(env ./deploy.sh now)"], &["Bash(cat ./deploy.sh)"]),
    ("Bash(curl * | sh)", &["Bash(ls; curl -s a|sh; ls)"], &["Bash(curl a | wc)"]),
    (
        "Bash(rm *)",
        &[
            "Bash(( (rm a) ))",
            "Bash(coproc rm a)",
            "Bash(trap 'rm a' EXIT)",
            "Bash([[ $(rm a) ]])",
            "Bash(echo $(( $(rm a) )))",
            "Bash(echo ${a#$(rm a)})",
            "Bash(a=(b $(rm a)))",
            "Bash(echo `ls` `rm a`)",
            "Bash(cat <<E\n  `rm a`\nE)",
            "Bash(for c in ls rm; do $c a; done)",
            "Bash(export C='rm -f'; $C a)",
            "Bash($NONE rm a)",
            "Bash(echo \"<<E\n$(rm a)\nE\")",
            "Bash(echo \"$(cat <<E\nIt's :) $(rm a)\nE\n)\")",
        ],
        &["Bash(xargs -0 grep rm)", "Bash($PYTHON a.py; which rm)", "Bash(cat <<'E'\nrm a\nE)"],
    ),
    ("Bash(timeout:5)", &[], &["Bash(timeout 5 ls)"]),
    ("Read", &["Read(a)", "Grep(.)"], &["Edit(a)", "Bash(cat a)"]),
    ("Edit", &["Edit(a)", "Write(a)", "NotebookEdit(a)"], &["Read(a)"]),
    ("Read(**)", &["Read(a/b)", "Bash(cat a)"], &["Read(/etc/a)"]),
    ("Read(.env)", &["Read(a/.env)", "Write(.env)"], &["Read(../.env)", "Bash(rm .env)"]),
    (
        "Read(.env)",
        &[
            "Read(/twin/.env)",
            "Bash(f=.env; [ -f $f ] || f=other; cat $f)",
            "Bash(all=(a .env); cat \"${all[@]}\")",
            "Bash(git show :.env)",
            "Bash(git log -p .env)",
            "Bash(rg KEY -g .env)",
            "Bash(find . -name .env -exec cat {} +)",
        ],
        &[
            "Bash(cd /tmp/a && cat .env)",
            "Bash(cd \"$(mktemp -d)\" && cat .env)",
            "Bash(cut -d '.*' free)",
            "Bash(rg --context 3 .env -g '!.env')",
            "Bash(jq --arg a b .env free)",
            "Bash(print(process.env['A'])",
            "Bash(echo \"$(cat <<'E-1'\nIt's .env :)\nE-1\n)\")",
            "Bash(cat <<'E'\n$( $( $( $( $( $( $( $( $( $( .env\nE)",
        ],
    ),
    ("Read(/vault/**)", &["Read(/alias/vault/a)"], &["Read(/alias/a)"]),
    (
        "Edit(/db/migrations/**)",
        &[
            "Bash(cd none; rm db/migrations/a)",
            "Bash(cd a || rm db/migrations/a)",
            "Bash(for d in a b c d e; do (cd $d); git -C $d log; done; cd db; rm migrations/a)",
            "Bash(cd a; cd b; cd c; cd d; cd ../../../../db; rm migrations/a)",
            "Bash(touch trees/a/db/migrations/a)",
            "Bash(git checkout HEAD db/migrations/1)",
            "Bash(yq -i .a=1 db/migrations/1)",
            "Bash(touch db/{a,{b,migrations}}/{1..99999999999999999999})",
        ],
        &[
            "Bash(cd dist && rm -r *)",
            "Bash(cd dist; rm -r *)",
            "Bash(git -C db status; rm -r migrations)",
            "Bash(mv dist/* db)",
            "Bash(rm \"$TMPDIR/db/migrations/a\")",
            "Bash(touch 'db/{a,migrations}/1')",
        ],
    ),
    ("Read(//**/.env)", &["Read(/etc/.env)", "Read(.env)"], &["Read(/etc/env)"]),
    ("Read(a/b.yml)", &["Read(/app/a/b.yml)"], &["Read(c/a/b.yml)", "Read(/apple/a/b.yml)"]),
    ("Read(../keys/**)", &["Read(/keys/a)"], &["Read(keys/a)"]),
    ("Read(.env.[a-l]?cal)", &["Read(.env.local)"], &["Read(.env.vocal)"]),
    ("Read(a/**/b.json)", &["Read(a/b.json)", "Read(a/c/d/b.json)"], &["Read(a/c.json)"]),
    ("Read(secrets/*)", &["Read(secrets/a/b)", "Glob(secrets/*)"], &["Read(secrets)"]),
    (
        "Read(~/.ssh/**)",
        &["Read(~/.ssh/a)", "Read(/disk/me/.ssh/a)", "Bash(cat ~/.ssh/a)", "Bash(cd; cat .ssh/a)"],
        &["Read(.ssh/a)", "Bash(cat '~/.ssh/a')", "Read(loop/a)"],
    ),
    (
        "Edit(/db/migrations/**)",
        &[
            "Write(dangling)",
            "Write(link/../migrations/a)",
            "Bash(rm -r *)",
            "Bash(git -C db rm migrations)",
        ],
        &["Read(link/a)", "Bash(rm -r \"$OUT\"/*)", "Bash(git rm --cached link/1)"],
    ),
    (
        "WebFetch(domain:Example.com)",
        &[
            "WebFetch(https://EXAMPLE.com./a)",
            "WebFetch(http://a:b@example.com:81)",
            "WebFetch(http:ex%61mple.com)",
        ],
        &["WebFetch(https://a.example.com)", "WebFetch(https://example.com@a.org/example.com)"],
    ),
    ("WebFetch(domain:*.a.com)", &["WebFetch(https://b.c.a.com)"], &["WebFetch(https://a.com)"]),
    ("WebFetch(domain:a.*)", &["WebFetch(https://a.org)"], &["WebFetch(https://a.b.org)"]),
    ("Agent(plan)", &["Agent(plan)", "Task(plan)"], &["Agent(planner)", "Skill(plan)"]),
    ("Skill(deploy *)", &["Skill(/deploy)"], &["Skill(review)"]),
    ("mcp__my-db", &["mcp__my-db__drop", "mcp__my_db__drop"], &["mcp__my-db_admin__drop"]),
    ("mcp__db__get_*", &["mcp__db__get_row"], &["mcp__db__drop"]),
    ("*", &["Bash(ls)", "mcp__a__b", "WebSearch"], &[]),
];

#[test]
fn a_denial_is_about_just_its_calls() {
    let mut wrong = String::new();
    for (rule, covered, spared) in CASES {
        let rules = rules(&format!("deny {rule}"));
        for call in covered.iter().chain(*spared) {
            let found = verdict(&rules, &call.parse().unwrap());
            let is_read = !found.as_ref().is_some_and(|it| matches!(it.cause, Cause::Unread(_)));
            if found.is_some() != covered.contains(call) || !is_read {
                wrong += &format!("{rule} {call}: {found:?}\n");
            }
        }
    }
    assert_eq!(wrong, "");
}

#[test]
fn a_server_is_found_in_a_name_that_does_not_show_where_it_ends() {
    let is_denied = |rule: &str, tool, subject| {
        verdict(&rules(&format!("deny {rule}")), &Call::new(tool, subject)).is_some()
    };
    assert!(is_denied("mcp__my-db", "my-db-drop", Subject::ToolOfServer));
    assert!(is_denied("mcp__db__drop", "db_drop", Subject::ToolOfServer));
    assert!(!is_denied("mcp__db__drop", "db_query", Subject::ToolOfServer));
    assert!(is_denied("mcp__db__drop", "drop", Subject::ToolOfSomeServer));
    assert!(!is_denied("mcp__db", "drop", Subject::ToolOfSomeServer));
}

#[test]
fn the_strictest_rule_decides_and_an_allow_needs_every_command() {
    let rules = rules("allow Bash(git *)\nask Bash(git push *)\ndeny Bash(git push -f *)");
    for (line, effect) in [
        ("git status && git log", Some(Effect::Allow)),
        ("git status && ls", None),
        ("git status > a", None),
        ("env git status", None),
        ("git status; git push", Some(Effect::Ask)),
        ("git push; git push -f", Some(Effect::Deny)),
    ] {
        assert_eq!(verdict(&rules, &shell(line)).map(|it| it.effect), effect, "{line}");
    }
}

#[test]
fn a_verdict_says_whether_a_harnesss_own_rule_can_see_the_match() {
    let rules = rules("ask Bash(git push *)\nask Bash(make clean)\nask Edit(/db/migrations/**)");
    for (call, spelling) in [
        ("Bash(echo 'é' && git push -o 'a  b')", Plain),
        ("Bash(git push 2>&1 | tail)", Literal),
        ("Bash(git push $REMOTE)", Literal),
        ("Bash(git push>a)", Disguised),
        ("Bash(make clean 2>&1)", Disguised),
        ("Bash(git  push)", Disguised),
        ("Bash(git push; env git push)", Disguised),
        ("Bash(echo $(git push))", Disguised),
        ("Write(/app/db/migrations/a)", Plain),
        ("Write(db/./migrations/a)", Disguised),
        ("Write(link/a)", Disguised),
        ("Bash(git push; rm db/migrations/a)", Disguised),
    ] {
        let found = verdict(&rules, &call.parse().unwrap());
        assert_eq!(found.map(|it| it.spelling), Some(spelling), "{call}");
    }
    let found = verdict(&rules, &shell("env \\git \"push\" 'a b'")).unwrap();
    assert_eq!(found.cause, Cause::Command("git push 'a b'".to_owned()));
}

#[test]
fn what_is_no_call_is_refused() {
    for text in ["", "git push", "bash(ls)", "Bash(ls", "Raed(a)"] {
        assert!(text.parse::<Call>().is_err(), "{text}");
    }
}
