//! The calls that the real clients are given too.

use taskflow_policy::{Cause, Effect};

use crate::{rules, verdict};

const TABLE: &str = include_str!("calls.txt");

#[test]
fn each_call_is_read_and_gets_its_verdict() {
    let rules = rules(TABLE);
    let rows = TABLE.lines().filter_map(|line| line.split_once(' '));
    let rows: Vec<_> = rows.filter(|(kind, _)| ["both", "judge", "runs"].contains(kind)).collect();
    assert!(rows.len() >= 150);
    let wrong = rows.iter().filter_map(|(kind, call)| {
        let found = verdict(&rules, &call.replace('⏎', "\n").parse().unwrap());
        let is_read = !found.as_ref().is_some_and(|it| matches!(it.cause, Cause::Unread(_)));
        let is_right =
            found.as_ref().map(|it| it.effect) == (*kind != "runs").then_some(Effect::Deny);
        (!is_read || !is_right).then(|| format!("{kind} {call}: {found:?}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}
