use crate::check;

pub(crate) const EXPORT: &str = r#"{"_type":"memory","key":"k","value":"v"}
{"id":"s-e.1","title":"Form","description":"D","notes":"N","status":"in_progress","priority":0,"issue_type":"task","assignee":"ada","owner":"bo@x.test","dependencies":[{"depends_on_id":"S-E","type":"parent-child"},{"depends_on_id":"s-e","type":"blocks"},{"depends_on_id":"s-o","type":"blocks"}]}

{"id":"s-e","title":"Epic","status":"blocked","issue_type":"epic","labels":["pay"],"external_ref":"gh-9","comments":[{"text":"hi"}],"dependencies":[{"depends_on_id":"s-e.1","type":"blocks"},{"depends_on_id":"s-o","type":"parent-child"},{"depends_on_id":"s-x","type":"related"},{"depends_on_id":"external:a:b","type":"blocks"}]}
{"id":"s-o","title":"Old","status":"Closed","comments":[{"text":"bye"}]}
{"id":"s-t","status":"tombstone"}
"#;

#[test]
fn an_export_keeps_its_open_work() {
    check(&[
        (
            EXPORT,
            &[
                r#"beads:s-e "Epic" +pay +epic"#,
                r#"beads:s-e.1 "Form" p0 @ada in=0 "D\n\n## Notes\n\nN""#,
                "in:5 left out 2 finished rows",
                "in:1 left out 1 record other than tasks",
                "in:4 left out the comments of 1 row",
                "in:2 left out the status of 2 rows",
                "in:4 left out references other than URLs of 1 row",
                "in:4 left out dependencies of other types of 1 row",
                "in:4 left out dependencies outside the export of 1 row",
                "in:2 left out the dependency on a parent of 1 row",
                "in:4 left out the dependency on a child of 1 row",
            ],
        ),
        (r#"[{"id": "s-1", "title": "A", "issue_type": "bug"}]"#, &[r#"beads:s-1 "A" +bug"#]),
    ]);
}

#[test]
fn an_error_names_its_line() {
    for (second, error) in [
        (
            r#"{"id":"S-1","title":"B"}"#,
            "in:2:1 duplicate-id: `s-1` is given twice, first at in:1:1",
        ),
        (r#"{"title":"B"}"#, "in:2:1 missing-key: `id` is missing or empty"),
        ("<<<<<<< HEAD", "in:2:1 merge-conflict: the file has an unresolved merge conflict"),
        (
            r#"{"id":"s-2","title":"B","dependencies":[{"depends_on_id":"s-9"}]}"#,
            "in:2:58 unknown-task: the dependency `s-9` is not in the backlog",
        ),
    ] {
        let first = r#"{"id":"s-1","title":"A","status":"open"}"#;
        check(&[(&format!("{first}\n{second}\n"), &[error])]);
    }
}
