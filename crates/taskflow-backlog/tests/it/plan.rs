use crate::{check, read};

#[test]
fn a_plan_keeps_every_field() {
    check(&[
        ("[]", &[]),
        (
            r#"{"tasks": [{"id": "a", "title": " One\ntwo ", "body": "x\r\ny\n", "flow": "quick",
              "priority": 0, "owner": "ada", "labels": ["l", "l"], "links": ["https://x.test/1"],
              "parent": "epic", "after": ["old", "old"]}]}"#,
            &[
                r#"plan:a "One two" id=a flow=quick p0 @ada +l https://x.test/1 in=epic after=old "x\ny""#,
            ],
        ),
        (
            r#"[{"title": "B", "after": ["add-a-cache", "ADD a cache"]}, {"title": "Add a cache"}]"#,
            &[r#"plan:Add a cache "Add a cache""#, r#"plan:B "B" after=0"#],
        ),
    ]);
}

#[test]
fn a_bad_row_is_an_error_at_its_place() {
    check(&[
        ("[7]", &["in:1:2 invalid-value: the row is not an object"]),
        ("[{}]", &["in:1:2 missing-key: `title` is missing or empty"]),
        (r#"{"tasks": {}}"#, &["in:1:11 invalid-value: `tasks` must be a list"]),
        (
            r#"[{"title": "A", "id": "A b"}]"#,
            &["in:1:23 invalid-value: `A b` is not a valid task id"],
        ),
        (
            r#"[{"title": "A", "priority": 5}]"#,
            &["in:1:29 invalid-value: `priority` must be a number from 0 to 4"],
        ),
        (r#"[{"title": "A", "links": ["x"]}]"#, &["in:1:27 invalid-value: `links` must be URLs"]),
        (
            r#"[{"title": "A", "url": "x", "after": []}]"#,
            &["in:1:17 unknown-key: unknown key `url`"],
        ),
        (
            r#"[{"title": "A"}, {"title": "a"}]"#,
            &["in:1:18 duplicate-id: `a` is given twice, first at in:1:2"],
        ),
        (
            r#"[{"title": "C!"}, {"title": "C?"}, {"title": "D", "after": "c"}]"#,
            &["in:1:60 ambiguous-task: `c` fits several titles"],
        ),
    ]);
}

#[test]
fn a_misspelt_key_gets_a_suggestion() {
    for (text, key) in [(r#"[{"titel": "A"}]"#, "title"), (r#"{"Tasks": []}"#, "tasks")] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.ends_with(&format!("Did you mean `{key}`?")), "{error}");
    }
}
