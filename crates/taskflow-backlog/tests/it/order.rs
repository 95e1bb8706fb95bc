use taskflow_backlog::Reference;

use crate::{check, read};

#[test]
fn rows_keep_their_order_unless_a_tie_moves_them() {
    check(&[(
        r#"[{"title": "a"}, {"title": "b", "parent": "d"}, {"title": "c"}, {"title": "d", "after": "a"}]"#,
        &[r#"plan:a "a""#, r#"plan:d "d" after=0"#, r#"plan:b "b" in=1"#, r#"plan:c "c""#],
    )]);
}

#[test]
fn every_kind_of_cycle_is_named() {
    for (rows, path) in [
        (r#"{"title": "a", "after": "a"}"#, "a -> a"),
        (r#"{"title": "a", "parent": "a"}"#, "a -> a"),
        (r#"{"title": "a", "after": "b"}, {"title": "b", "after": "a"}"#, "a -> b -> a"),
        (r#"{"title": "a", "parent": "b"}, {"title": "b", "parent": "a"}"#, "a -> b -> a"),
        (r#"{"title": "a", "parent": "p", "after": "p"}, {"title": "p"}"#, "a -> p -> a"),
        (r#"{"title": "p", "after": "a"}, {"title": "a", "parent": "p"}"#, "p -> a -> p"),
        (
            r#"{"title": "a", "parent": "p", "after": "x"}, {"title": "x", "after": "p"}, {"title": "p"}"#,
            "a -> x -> p -> a",
        ),
        (
            r#"{"title": "p", "after": "x"}, {"title": "x", "after": "a"}, {"title": "a", "parent": "p"}"#,
            "p -> x -> a -> p",
        ),
    ] {
        let errors = read(&format!("[{rows}]")).unwrap_err();
        assert_eq!(errors[0].message, format!("tasks would wait for each other: {path}"));
        assert!(errors[0].location.is_some());
    }
}

#[test]
fn a_long_chain_needs_no_stack() {
    const ROWS: usize = 5000;
    for tie in ["after", "parent"] {
        let chain = |length| {
            let row = |n| format!(r#"{{"title": "t{n}", "{tie}": "t{}"}}"#, (n + 1) % length);
            read(&format!("[{}]", (0..ROWS).map(row).collect::<Vec<_>>().join(",")))
        };
        let items = chain(ROWS + 1).unwrap().items;
        assert_eq!(items.len(), ROWS);
        for (index, item) in items.iter().enumerate().skip(1) {
            assert_eq!(
                item.parent.as_ref().or(item.after.first()),
                Some(&Reference::Item(index - 1))
            );
        }
        assert!(chain(ROWS).unwrap_err()[0].message.ends_with("t9 -> (4990 more) -> t0"));
    }
}
