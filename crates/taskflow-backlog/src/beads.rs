//! A beads export: one JSON record on each line, or the list that `bd list --json` prints.

use taskflow_schema::{Diagnostic, Source};

use crate::field::{Field, Site};
use crate::report::{Loss, Report};
use crate::row::{self, Absent, Row, Standing, Tie};

/// The keys that tell a record of beads from a stray row of a plan.
pub(crate) const MARKS: [&str; 6] =
    ["_type", "_schema", "issue_type", "status", "created_at", "dependencies"];

const ROW_HELP: &str = "Correct the row, or run `bd export` again.";

/// The types of issue in which beads keeps its own state.
const NOT_WORK: [&str; 5] = ["message", "event", "agent", "role", "rig"];

const SECTIONS: [(&str, &str); 4] = [
    ("description", ""),
    ("design", "## Design\n\n"),
    ("acceptance_criteria", "## Acceptance criteria\n\n"),
    ("notes", "## Notes\n\n"),
];

const LOST_FIELDS: [(&str, &str); 8] = [
    ("comments", "the comments"),
    ("comment_count", "the comments"),
    ("estimated_minutes", "the estimate"),
    ("due_at", "the due date"),
    ("defer_until", "the deferral"),
    ("spec_id", "the spec id"),
    ("await_type", "the gate's condition"),
    ("metadata", "the metadata"),
];

pub(crate) fn read_lines(source: &Source, report: &mut Report) -> Vec<Row> {
    let lines = source.text().lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let rows = lines.filter_map(|(lines_above, line)| {
        let line = Source::new(source.file(), line);
        let site = Site::of(&line, lines_above);
        report.row(|report| match line.json() {
            Ok(value) => read_record(&Field::new(&value, site), report),
            Err(mut error) => {
                let place = error.location.take().map(|place| site.in_file(*place));
                Err(error.at(place))
            }
        })
    });
    rows.collect()
}

pub(crate) fn read_list(root: &Field<'_>, report: &mut Report) -> Vec<Row> {
    let records = root.list().unwrap_or_default();
    records.iter().filter_map(|record| report.row(|report| read_record(record, report))).collect()
}

fn read_record(record: &Field<'_>, report: &mut Report) -> Result<Option<Row>, Diagnostic> {
    record.expect_row()?;
    let word = |key| record.get(key).text().map(|text| text.unwrap_or_default().to_lowercase());
    if record.get("_schema").is_set() && !record.get("id").is_set() {
        return Ok(None);
    }
    if !matches!(word("_type")?.as_str(), "" | "issue") {
        report.lose(Loss::NotWork, &record.site);
        return Ok(None);
    }
    let id = record.get("id").required_text(ROW_HELP)?.to_lowercase();
    let (status, kind) = (word("status")?, word("issue_type")?);
    let is_marked = ["ephemeral", "is_template", "pinned"].iter().any(|it| record.get(it).is_set());
    let standing = match status.as_str() {
        "closed" | "tombstone" => Standing::Finished,
        _ if is_marked || status == "pinned" || NOT_WORK.contains(&&*kind) => Standing::NotWork,
        _ => Standing::Open,
    };
    let mut row = Row::new("beads", id, &record.site, standing);
    if standing != Standing::Open {
        return Ok(Some(row));
    }
    if !matches!(status.as_str(), "" | "open") {
        report.lose(Loss::Status, &record.get("status").site);
    }
    let mut labels = record.get("labels").list()?;
    labels.extend((kind != "task").then(|| record.get("issue_type")));

    row.item.title = row::title(record, ROW_HELP)?;
    row.item.body = body(record)?;
    row.item.priority = row::priority(&record.get("priority"))?;
    // What beads calls `owner` is the author's address, not who does the work.
    row.item.owner = row::owner(&[record.get("assignee")], report)?;
    row.item.labels = row::labels(&labels, report)?;
    row.item.links = row::links(&[record.get("external_ref")], report)?;
    report.lose_fields(record, &LOST_FIELDS);
    for dependency in record.get("dependencies").list()? {
        read_dependency(&dependency, &mut row, report)?;
    }
    Ok(Some(row))
}

fn body(record: &Field<'_>) -> Result<Option<String>, Diagnostic> {
    let mut sections = Vec::new();
    for (key, heading) in SECTIONS {
        let text = record.get(key).raw_text()?.as_deref().and_then(row::body);
        sections.extend(text.map(|text| format!("{heading}{text}")));
    }
    Ok(row::body(&sections.join("\n\n")))
}

fn read_dependency(
    dependency: &Field<'_>,
    row: &mut Row,
    report: &mut Report,
) -> Result<(), Diagnostic> {
    let target = dependency.get("depends_on_id");
    let id = target.required_text(ROW_HELP)?.to_lowercase();
    let tie = match dependency.get("type").text()?.map(|kind| kind.to_lowercase()).as_deref() {
        None | Some("blocks") => Tie::Predecessor,
        Some("parent-child") => Tie::Parent,
        Some(_) => {
            report.lose(Loss::OtherDependency, &dependency.site);
            return Ok(());
        }
    };
    // Another prefix, or `external:`, names another project. An export leaves wisps out.
    let is_outside = id.split('-').next() != row.key.split('-').next() || id.contains("-wisp-");
    row.mention(tie, &id, &target, if is_outside { Absent::Outside } else { Absent::Mistake });
    Ok(())
}
