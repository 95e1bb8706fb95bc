//! A plan in JSON. It is written for taskflow, so what a task cannot hold is an error, not a loss.

use indexmap::IndexSet;
use taskflow_schema::{Code, Diagnostic, TaskId, did_you_mean, quoted_list, slug};

use crate::field::{Field, shown};
use crate::report::Report;
use crate::row::{self, Absent, Row, Standing, Tie};

const KEYS: [&str; 10] =
    ["id", "title", "body", "flow", "priority", "owner", "labels", "links", "parent", "after"];

/// The keys that tell a plan with a stray `url` from a list of GitHub issues.
pub(crate) const MARKS: [&str; 5] = ["flow", "priority", "owner", "links", "after"];

pub(crate) fn read(root: &Field<'_>, report: &mut Report) -> Vec<Row> {
    check_keys(root, &["tasks"], report);
    let tasks = if root.value.as_array().is_some() { root.clone() } else { root.get("tasks") };
    if tasks.value.as_array().is_none() {
        report.push(tasks.wrong("a list", "Write it as `[...]`."));
        return Vec::new();
    }
    let fields = tasks.list().unwrap_or_default();
    fields.iter().filter_map(|task| report.row(|report| read_task(task, report))).collect()
}

fn read_task(task: &Field<'_>, report: &mut Report) -> Result<Option<Row>, Diagnostic> {
    task.expect_row()?;
    if !check_keys(task, &KEYS, report) {
        return Ok(None);
    }
    let title = row::title(task, "Say in a few words what the task is about.")?;
    let id = id(&task.get("id"))?;
    let key = id.as_ref().map_or_else(|| title.clone(), TaskId::to_string);
    let mut row = Row::new("plan", key, &task.site, Standing::Open);
    row.alias = id.is_none().then(|| slug(&title));

    let name = |field: &Field<'_>| {
        checked(field, row::is_name, "one line of at most 100 characters", "Shorten it.")
    };
    let link = |field: &Field<'_>| {
        checked(field, row::is_url, "URLs", "Write it in full, as in `https://example.com/pull/7`.")
    };
    row.item.id = id;
    row.item.title = title;
    row.item.body = task.get("body").raw_text()?.as_deref().and_then(row::body);
    row.item.flow = task.get("flow").text()?;
    row.item.priority = row::priority(&task.get("priority"))?;
    row.item.owner = name(&task.get("owner"))?;
    row.item.labels = each(&task.get("labels"), name)?;
    row.item.links = each(&task.get("links"), link)?;

    let after = task.get("after").list()?.into_iter().map(|field| (Tie::Predecessor, field));
    for (tie, field) in after.chain([(Tie::Parent, task.get("parent"))]) {
        if let Some(name) = field.text()? {
            row.mention(tie, &name, &field, Absent::Task(name.clone()));
        }
    }
    Ok(Some(row))
}

fn id(field: &Field<'_>) -> Result<Option<TaskId>, Diagnostic> {
    let Some(text) = field.text()? else { return Ok(None) };
    text.parse().map(Some).map_err(|_| {
        let message = format!("`{}` is not a valid task id", shown(&text));
        let help =
            "Use up to 100 lower-case letters, digits and hyphens, not starting with a hyphen.";
        field.site.error(Code::InvalidValue, message, help)
    })
}

/// Reports each key of `object` that is not among `known`. Returns whether there was none.
fn check_keys(object: &Field<'_>, known: &[&str], report: &mut Report) -> bool {
    let keys = object.value.as_object().into_iter().flat_map(|members| members.keys());
    let mut unknown = keys.filter(|key| !known.contains(&key.as_str())).peekable();
    let is_clean = unknown.peek().is_none();
    for key in unknown {
        let otherwise = match key.as_str() {
            "state" | "assignees" => "If `gh` wrote this, add `url` to its `--json` fields.".into(),
            _ => format!("Use {}.", quoted_list(known, "or")),
        };
        let error = Diagnostic::error(Code::UnknownKey, format!("unknown key `{}`", shown(key)));
        let place = object.site.child(key).key_location();
        report.push(error.at(place).help(did_you_mean(key, known, otherwise)));
    }
    is_clean
}

fn checked(
    field: &Field<'_>,
    check: fn(&str) -> bool,
    expected: &str,
    help: &str,
) -> Result<Option<String>, Diagnostic> {
    match field.text()? {
        Some(text) if !check(&text) => Err(field.wrong(expected, help)),
        text => Ok(text),
    }
}

fn each(
    list: &Field<'_>,
    read: impl Fn(&Field<'_>) -> Result<Option<String>, Diagnostic>,
) -> Result<Vec<String>, Diagnostic> {
    let texts: IndexSet<_> = list.list()?.iter().map(read).collect::<Result<_, _>>()?;
    Ok(texts.into_iter().flatten().collect())
}
