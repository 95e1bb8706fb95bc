use taskflow_backlog::Backlog;
use taskflow_schema::Source;

use crate::lines;

/// Each file is its path, its frontmatter and its body. Line ends and order must not matter.
#[track_caller]
fn check(files: &[(&str, &str, &str)], expected: &[&str]) {
    for line_end in ["\n", "\r\n"] {
        let source = |(path, keys, body): &(&str, &str, &str)| {
            Source::new(*path, format!("---\n{keys}\n---\n{body}").replace('\n', line_end))
        };
        let mut sources: Vec<_> = files.iter().map(source).collect();
        assert_eq!(lines(Backlog::of_folder(&sources)), expected);
        sources.reverse();
        assert_eq!(lines(Backlog::of_folder(&sources)), expected);
    }
}

#[test]
fn a_folder_keeps_its_open_work() {
    let body = "\n## Why\n<!-- SECTION:DESCRIPTION:BEGIN -->\nText\n<!-- mine -->\n\
                <!-- SECTION:DESCRIPTION:END -->\n\n## Comments\n\n<!-- COMMENTS:BEGIN -->\nhi\n\
                <!-- COMMENTS:END -->\n";
    check(
        &[
            (
                "tasks/t-10.md",
                "id: T-010\ntitle: 2048\nstatus: In Progress\ndependencies: [2, t-3, T-04]",
                "",
            ),
            ("tasks/t-2.md", "id: t-2\ntitle: A\nassignee: [@ada, @bo]\npriority: High", body),
            ("tasks/t-2.1.md", "id: t-2.01\ntitle: B\nstatus: To Do\nparent_task_id: T-002", ""),
            ("tasks/t-3.md", "id: t-3\ntitle: C\nstatus: DONE", ""),
            ("completed/t-4.md", "id: t-4\ntitle: D", ""),
            ("archive/tasks/t-10.md", "id: t-10\ntitle: Its id was reused", ""),
            ("drafts/draft-1.md", "id: DRAFT-1\ntitle: E\nlabels: [web]", ""),
            ("tasks/README.md", "", ""),
        ],
        &[
            r#"backlog.md:draft-1 "E" +web +draft"#,
            r###"backlog.md:t-2 "A" p1 @ada "## Why\nText\n<!-- mine -->""###,
            r#"backlog.md:t-2.1 "B" in=1"#,
            r#"backlog.md:t-10 "2048" after=1"#,
            "tasks/t-3.md:2 left out 3 finished rows",
            "tasks/README.md:1 left out 1 record other than tasks",
            "tasks/t-2.md:2 left out the comments of 1 row",
            "tasks/t-10.md:4 left out the status of 1 row",
            "tasks/t-2.md:4 left out further assignees of 1 row",
        ],
    );
}

#[test]
fn an_error_names_its_file() {
    check(
        &[("tasks/a.md", "title: A", "")],
        &["tasks/a.md:1:1 missing-key: `id` is missing or empty"],
    );
    check(
        &[("tasks/a.md", "id: t-1\ntitle: A\nparent_task_id: t-9", "")],
        &["tasks/a.md:4:17 unknown-task: the parent `t-9` is not in the backlog"],
    );
    check(
        &[("tasks/a.md", "id: t-1\ntitle: A", ""), ("tasks/b.md", "id: T-01\ntitle: B", "")],
        &["tasks/b.md:2:5 duplicate-id: `t-1` is given twice, first at tasks/a.md:2:5"],
    );
}
