use crate::{check, lines, read};

pub(crate) const ISSUES: &str = r#"[
{"number": 4, "title": "Docs", "url": "https://h.test/r/4", "state": "OPEN", "body": "a\r\nb",
 "labels": [{"name": "web"}, {"name": "a\tb"}], "issueType": {"name": "Bug"},
 "assignees": [{"login": "ada"}, {"login": "bo"}], "milestone": {"title": "v1"}, "comments": [],
 "blockedBy": {"totalCount": 9, "nodes": [{"url": "https://h.test/r/3"},
   {"url": "https://h.test/r/8", "state": "CLOSED"},
   {"url": "https://h.test/other/1", "state": "OPEN"}]}},
{"number": 3, "title": "Old", "url": "https://h.test/r/3", "state": "CLOSED"},
{"number": 2, "title": "Form", "url": "https://h.test/r/2", "parent": null,
 "blocking": {"nodes": [{"url": "https://h.test/r/4"}]}},
{"number": 1, "title": "Epic", "url": "https://h.test/r/1", "parent": {"url": "https://h.test/r/7"},
 "subIssues": {"nodes": [{"url": "https://h.test/r/2"}]}}
]"#;

#[test]
fn issues_are_read_with_any_fields() {
    check(&[
        (
            ISSUES,
            &[
                r#"github:https://h.test/r/1 "Epic" https://h.test/r/1"#,
                r#"github:https://h.test/r/2 "Form" https://h.test/r/2 in=0"#,
                r#"github:https://h.test/r/4 "Docs" @ada +web +Bug https://h.test/r/4 after=1 "a\nb""#,
                "in:8 left out 1 finished row",
                "in:4 left out the milestone of 1 row",
                "in:4 left out further assignees of 1 row",
                "in:3 left out unusable labels of 1 row",
                "in:11 left out ties to a parent or child outside the export of 1 row",
                "in:7 left out dependencies outside the export of 1 row",
                "in:5 left out ties past the end of a shortened list of 1 row",
            ],
        ),
        (
            r#"[{"number": 1, "title": "A"}, {"number": 2, "title": "B",
              "parent": {"number": 1, "title": "A", "url": "https://h.test/r/1"},
              "blockedBy": {"nodes": [{"number": 1, "title": "Z", "url": "https://h.test/z/1"}]}}]"#,
            &[
                r#"github:1 "A""#,
                r#"github:2 "B" in=0"#,
                "in:3 left out dependencies outside the export of 1 row",
            ],
        ),
        (r#"[{"number": 1, "title": "A", "closed": true}]"#, &["in:1 left out 1 finished row"]),
        (r#"[{"number": 1}]"#, &["in:1:2 missing-key: `title` is missing or empty"]),
    ]);
}

#[test]
fn a_list_as_long_as_the_default_limit_warns() {
    let issues: Vec<_> = (1..=30).map(|n| format!(r#"{{"number": {n}, "title": "A"}}"#)).collect();
    let lines = lines(read(&format!("[{}]", issues.join(","))));
    assert_eq!(lines[30..], ["in:1 the list has 30 issues, which is where `gh` stops by default"]);
}
