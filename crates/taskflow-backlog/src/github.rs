//! The output of `gh issue list --json FIELDS`, with whichever fields were asked for.

use std::collections::HashMap;

use taskflow_schema::{Code, Diagnostic, Value};

use crate::field::Field;
use crate::report::{Loss, Report};
use crate::row::{self, Absent, Row, Standing, Tie};

/// `gh` stops here without `--limit`, and its JSON does not say so.
const DEFAULT_LIMIT: usize = 30;

const FIELDS_HELP: &str = "Export again, with `title` and `url` among the `--json` fields.";

const LOST_FIELDS: [(&str, &str); 5] = [
    ("comments", "the comments"),
    ("milestone", "the milestone"),
    ("projectItems", "the projects"),
    ("projectCards", "the projects"),
    ("isPinned", "the pin"),
];

const TIES: [(&str, Tie); 3] =
    [("subIssues", Tie::Child), ("blockedBy", Tie::Predecessor), ("blocking", Tie::Successor)];

/// The title of each issue that has no `url`, by its number.
type Titles = HashMap<String, Value>;

pub(crate) fn read(root: &Field<'_>, report: &mut Report) -> Vec<Row> {
    let issues = root.list().unwrap_or_default();
    if issues.len() == DEFAULT_LIMIT {
        let message =
            format!("the list has {DEFAULT_LIMIT} issues, which is where `gh` stops by default");
        let help = "If there are more, export again with `--limit 5000`.";
        report.push(root.site.error(Code::Limit, message, help).into_warning().without_excerpt());
    }
    let numbered = issues.iter().filter(|issue| !issue.get("url").is_set());
    let titles = numbered
        .map(|issue| (issue.get("number").value.to_text(), issue.get("title").value.clone()))
        .collect();
    let rows = issues.iter().map(|issue| report.row(|report| read_issue(issue, &titles, report)));
    rows.flatten().collect()
}

fn read_issue(
    issue: &Field<'_>,
    titles: &Titles,
    report: &mut Report,
) -> Result<Option<Row>, Diagnostic> {
    issue.expect_row()?;
    let key = key(issue, titles)?;
    if is_closed(issue)? {
        return Ok(Some(Row::new("github", key, &issue.site, Standing::Finished)));
    }
    let mut row = Row::new("github", key, &issue.site, Standing::Open);
    let mut labels = each_member(&issue.get("labels"), "name")?;
    labels.push(issue.get("issueType").get("name"));
    let mut links = vec![issue.get("url")];
    links.extend(each_member(&issue.get("closedByPullRequestsReferences"), "url")?);

    row.item.title = row::title(issue, FIELDS_HELP)?;
    row.item.body = issue.get("body").raw_text()?.as_deref().and_then(row::body);
    row.item.owner = row::owner(&each_member(&issue.get("assignees"), "login")?, report)?;
    row.item.labels = row::labels(&labels, report)?;
    row.item.links = row::links(&links, report)?;
    report.lose_fields(issue, &LOST_FIELDS);

    let mut others = vec![(Tie::Parent, issue.get("parent"))];
    for (name, tie) in TIES {
        others.extend(nodes(&issue.get(name), report)?.into_iter().map(|other| (tie, other)));
    }
    for (tie, other) in others.iter().filter(|(_, other)| other.is_set()) {
        let if_absent = if is_closed(other)? { Absent::Finished } else { Absent::Outside };
        row.mention(*tie, &self::key(other, titles)?, other, if_absent);
    }
    Ok(Some(row))
}

/// The URL, or the number in a list without URLs. There the title has to agree as well, since a
/// tie may lead to the same number in another repository.
fn key(issue: &Field<'_>, titles: &Titles) -> Result<String, Diagnostic> {
    let number = issue.get("number");
    let is_listed = |number: &String| titles.get(number) == Some(issue.get("title").value);
    match (number.text()?.filter(is_listed), issue.get("url").text()?) {
        (Some(number), _) => Ok(number),
        (None, Some(url)) => Ok(url.to_lowercase()),
        (None, None) => number.required_text(FIELDS_HELP),
    }
}

fn is_closed(issue: &Field<'_>) -> Result<bool, Diagnostic> {
    let (state, closed) = (issue.get("state"), issue.get("closed"));
    match state.text()?.map(|state| state.to_lowercase()).as_deref() {
        Some("open") => Ok(false),
        Some("closed" | "merged") => Ok(true),
        Some(_) => Err(state.wrong("`OPEN` or `CLOSED`", "Correct it, or export again.")),
        None if *closed.value != Value::Null => Ok(closed.is_set()),
        None => Ok(issue.get("closedAt").is_set()),
    }
}

/// The `key` of each object in `list`. Bare text, as `--jq` may leave it, stands for itself.
fn each_member<'a>(list: &Field<'a>, key: &'a str) -> Result<Vec<Field<'a>>, Diagnostic> {
    let inner = |it: Field<'a>| if it.value.as_object().is_some() { it.get(key) } else { it };
    Ok(list.list()?.into_iter().map(inner).collect())
}

/// The issues of `{"nodes": [...], "totalCount": N}`, of which `gh` fetches only the first page.
fn nodes<'a>(list: &Field<'a>, report: &mut Report) -> Result<Vec<Field<'a>>, Diagnostic> {
    if list.value.as_object().is_none() {
        return list.list();
    }
    let nodes = list.get("nodes").list()?;
    if matches!(list.get("totalCount").value, Value::Integer(total) if *total > nodes.len() as i128)
    {
        report.lose(Loss::CutShort, &list.site);
    }
    Ok(nodes)
}
