//! A Backlog.md folder: one Markdown file for each task, with its fields in the frontmatter.

use taskflow_schema::{Diagnostic, Markdown, Source, Value, slug};

use crate::field::{Field, Site};
use crate::report::{Loss, Report};
use crate::row::{self, Absent, Row, Standing, Tie};

const DRAFT: &str = "draft";

/// Statuses are free text. These are compared as slugs without hyphens.
const FINISHED: [&str; 7] =
    ["done", "complete", "completed", "closed", "cancelled", "canceled", "wontdo"];
const NOT_STARTED: [&str; 6] = ["", "todo", "backlog", "open", "new", DRAFT];

const LOST_FIELDS: [(&str, &str); 5] = [
    ("milestone", "the milestone"),
    ("due_date", "the due date"),
    ("project", "the project"),
    ("modified_files", "the modified files"),
    ("onStatusChange", "the status command"),
];

pub(crate) fn read(sources: &[Source], report: &mut Report) -> Vec<Row> {
    let mut sources: Vec<_> = sources.iter().collect();
    sources.sort_by_cached_key(|source| (number_in_name(source), source.file().to_owned()));
    let mut rows: Vec<_> = sources
        .iter()
        .filter_map(|source| report.row(|report| read_file(source, report)))
        .collect();

    // A bare number stands for a task, with whichever prefix this project gives them.
    let mut prefixes = rows.iter().filter_map(|row| Some(row.key.rsplit_once('-')?.0));
    let prefix = prefixes.find(|prefix| *prefix != DRAFT).unwrap_or("task").to_owned();
    for row in &mut rows {
        let mentioned = row.mentions.iter_mut().map(|mention| &mut mention.key);
        for key in mentioned.chain([&mut row.key]).filter(|key| is_number(key)) {
            *key = format!("{prefix}-{key}");
        }
        row.item.origin = format!("backlog.md:{}", row.key);
    }
    rows
}

fn read_file(source: &Source, report: &mut Report) -> Result<Option<Row>, Diagnostic> {
    let path = source.file().to_lowercase();
    let folders: Vec<_> = path.rsplit('/').take(3).collect();
    if folders.first() == Some(&"readme.md") {
        report.lose(Loss::NotWork, &Site::of(source, 0));
        return Ok(None);
    }
    let is_archived = matches!(folders[..], [_, "completed", ..] | [_, _, "archive"]);
    let (Markdown { frontmatter, body }, source) = parse(source)?;
    let frontmatter = Value::Object(frontmatter);
    let task = Field::new(&frontmatter, Site::of(&source, 0));

    let id = task.get("id");
    let help = "Give it one in the frontmatter, as in `id: task-7`, or move the file away.";
    let key = normal_id(&id.required_text(help)?);
    let status = slug(&task.get("status").text()?.unwrap_or_default()).replace('-', "");
    let standing = match status.as_str() {
        _ if is_archived => Standing::Archived,
        status if FINISHED.contains(&status) => Standing::Finished,
        _ => Standing::Open,
    };
    let mut row = Row::new("backlog.md", key, &id.site, standing);
    if standing != Standing::Open {
        return Ok(Some(row));
    }
    if !NOT_STARTED.contains(&status.as_str()) {
        report.lose(Loss::Status, &task.get("status").site);
    }

    let draft = Value::from(DRAFT);
    let mut labels = task.get("labels").list()?;
    labels.push(task.get("type"));
    if status == DRAFT || folders.get(1) == Some(&"drafts") {
        labels.push(Field::new(&draft, task.site.clone()));
    }
    let links = [task.get("references").list()?, task.get("documentation").list()?].concat();
    let owner = row::owner(&task.get("assignee").list()?, report)?;

    row.item.title = row::title(&task, "Give it one in the frontmatter.")?;
    row.item.body = plain_body(&body, &id.site, report);
    row.item.priority = priority(&task.get("priority"), report)?;
    row.item.owner =
        owner.map(|name| name.trim_start_matches('@').to_owned()).filter(|name| !name.is_empty());
    row.item.labels = row::labels(&labels, report)?;
    row.item.links = row::links(&links, report)?;
    report.lose_fields(&task, &LOST_FIELDS);

    let after = task.get("dependencies").list()?.into_iter().map(|it| (Tie::Predecessor, it));
    for (tie, field) in after.chain([(Tie::Parent, task.get("parent_task_id"))]) {
        if let Some(id) = field.text()? {
            row.mention(tie, &normal_id(&id), &field, Absent::Mistake);
        }
    }
    Ok(Some(row))
}

/// Backlog.md takes `assignee: @ada`, which is not YAML. A space for the `@` keeps every column.
/// Returns the text that was parsed too, since places can be found only in valid YAML.
fn parse(source: &Source) -> Result<(Markdown, Source), Diagnostic> {
    let with_text = |source: Source| Ok((Markdown::parse(&source)?, source));
    with_text(source.clone()).or_else(|error| {
        let Some((yaml, body)) = Markdown::split(source.text()) else { return Err(error) };
        let mut names_people = false;
        let lines = yaml.split_inclusive('\n').map(|line| {
            if line.starts_with(char::is_alphabetic) {
                names_people = line.starts_with("assignee:") || line.starts_with("reporter:");
            }
            if !names_people {
                return line.to_owned();
            }
            line.replace(" @", "  ").replace("[@", "[ ").replace(",@", ", ")
        });
        let text = format!("---\n{}---\n{body}", lines.collect::<String>());
        with_text(Source::new(source.file(), text))
    })
}

/// One spelling for `TASK-007.01` and `task-7.1`.
fn normal_id(id: &str) -> String {
    let id = id.to_lowercase();
    let (prefix, number) = id.split_at(id.rfind('-').map_or(0, |hyphen| hyphen + 1));
    if !is_number(number) {
        return id;
    }
    let parts = number.split('.').map(|part| match part.trim_start_matches('0') {
        "" => "0",
        digits => digits,
    });
    format!("{prefix}{}", parts.collect::<Vec<_>>().join("."))
}

fn is_number(text: &str) -> bool {
    text.split('.').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

/// `[2, 1]` for `task-2.1 - Title.md`, so that the order is by age on every file system.
fn number_in_name(source: &Source) -> Vec<u64> {
    let name = source.file().rsplit('/').next().unwrap_or_default();
    let from_digit = name.trim_start_matches(|c: char| !c.is_ascii_digit());
    let number = from_digit.split(|c: char| !c.is_ascii_digit() && c != '.').next();
    number.unwrap_or_default().split('.').map_while(|part| part.parse().ok()).collect()
}

fn priority(field: &Field<'_>, report: &mut Report) -> Result<Option<u8>, Diagnostic> {
    Ok(field.text()?.and_then(|word| match word.to_lowercase().as_str() {
        "critical" | "urgent" => Some(0),
        "high" => Some(1),
        "medium" => Some(2),
        "low" => Some(3),
        _ => {
            report.lose(Loss::Priority, &field.site);
            None
        }
    }))
}

/// The body without the HTML comments that mark its sections, and without its discussion.
fn plain_body(body: &str, site: &Site, report: &mut Report) -> Option<String> {
    let mut kept: Vec<&str> = Vec::new();
    let mut comments_start = None;
    for line in body.lines() {
        match marker(line) {
            Some(("COMMENTS", "BEGIN")) => comments_start = Some(kept.len()),
            Some(("COMMENTS", _)) => {
                let Some(start) = comments_start.take() else { continue };
                if kept.split_off(start).iter().any(|line| !line.trim().is_empty()) {
                    report.lose(Loss::Field("the comments"), site);
                }
                while kept.pop_if(|line| matches!(line.trim(), "" | "## Comments")).is_some() {}
            }
            Some(_) => {}
            None => kept.push(line),
        }
    }
    row::body(&kept.join("\n"))
}

/// The name and the end of a line such as `<!-- SECTION:PLAN:BEGIN -->`.
fn marker(line: &str) -> Option<(&str, &str)> {
    let inside = line.trim_end().strip_prefix("<!--")?.strip_suffix("-->")?.trim();
    inside.rsplit_once(':').filter(|(name, end)| {
        matches!(*end, "BEGIN" | "END")
            && (name.starts_with("SECTION:") || ["AC", "DOD", "COMMENT", "COMMENTS"].contains(name))
    })
}
