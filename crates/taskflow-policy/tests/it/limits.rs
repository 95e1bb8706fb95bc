//! A line that cannot be read counts as matching, where a rule may concern it.

use taskflow_policy::{Cause, Flaw};

use crate::{rules, shell, verdict};

#[test]
fn an_unread_line_is_refused_only_if_it_has_a_rules_words() {
    let rules = rules("deny Bash(git tag *)\ndeny Read(.env)");
    let nested =
        |open: &str, close: &str, depth| [open.repeat(depth), close.repeat(depth)].join("@");
    for (frame, flaw) in [
        ("echo 'open; @".to_owned(), Flaw::Syntax),
        ("if @".to_owned(), Flaw::Syntax),
        ("echo 99999999999>a; @".to_owned(), Flaw::Syntax),
        (format!("{}@", "true; ".repeat(30_000)), Flaw::TooLong),
        (nested("( ", " )", 10_000), Flaw::TooDeep),
        (nested("echo \"$(", ")\"", 9), Flaw::TooDeep),
        (format!("{}@", "env ".repeat(20)), Flaw::TooDeep),
        (format!("{}@", "cd a; cat b; ".repeat(1_000)), Flaw::Intricate),
        (format!("a=b;{}@", "a=$a$a;".repeat(40)), Flaw::Intricate),
        (format!("echo {}; @", "{a,b}".repeat(40)), Flaw::Intricate),
        (
            nested("for a in 1 2 3 4 5 6 7 8; do ", "; done", 9).replace('@', ":") + "; @",
            Flaw::Intricate,
        ),
    ] {
        let cause = |line| verdict(&rules, &shell(&frame.replace('@', line))).map(|it| it.cause);
        assert_eq!(cause("git t\\ag"), Some(Cause::Unread(flaw)), "{frame:.60}");
        assert_eq!(cause("cat .ENV"), Some(Cause::Unread(flaw)), "{frame:.60}");
        assert_eq!(cause("git status"), None, "{frame:.60}");
    }
}

#[test]
fn nesting_that_only_the_parser_sees_does_not_overflow_its_stack() {
    let rules = rules("deny Bash(git tag *)");
    for (open, close) in [("if ", ";then :;fi"), ("( ')';", ")"), ("coproc ", "")] {
        let line = [open.repeat(2_000), close.repeat(2_000)].join("git tag");
        assert!(verdict(&rules, &shell(&line)).is_some(), "{open}");
    }
}

#[test]
fn a_long_line_within_the_limit_is_read_to_its_end() {
    let json = format!("{}1,2{}", "{\"a\":".repeat(50), "}".repeat(50));
    let line = format!("{}echo {json}; git tag", "echo a 'b c';\n".repeat(2_000));
    let found = verdict(&rules("deny Bash(git tag *)"), &shell(&line));
    assert_eq!(found.unwrap().cause, Cause::Command("git tag".to_owned()));
}
