//! Backlogs go in as text, and come out as one line for each item, warning or error.

mod backlog_md;
mod beads;
mod github;
mod input;
mod order;
mod plan;

use taskflow_backlog::{Backlog, Item, Reference};
use taskflow_schema::{Diagnostic, Diagnostics, Source};

fn read(text: &str) -> Result<Backlog, Diagnostics> {
    Backlog::of_file(&Source::new("in", text))
}

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        assert_eq!(lines(read(text)), *expected, "{text}");
    }
}

fn lines(result: Result<Backlog, Diagnostics>) -> Vec<String> {
    match result {
        Ok(Backlog { items, warnings }) => {
            items.iter().map(item).chain(warnings.iter().map(problem)).collect()
        }
        Err(errors) => errors.iter().map(problem).collect(),
    }
}

fn item(item: &Item) -> String {
    let name = |reference: &Reference| match reference {
        Reference::Item(index) => index.to_string(),
        Reference::Task(name) => name.clone(),
    };
    let mut words = vec![format!("{} {:?}", item.origin, item.title)];
    words.extend(item.id.iter().map(|id| format!("id={id}")));
    words.extend(item.flow.iter().map(|flow| format!("flow={flow}")));
    words.extend(item.priority.iter().map(|priority| format!("p{priority}")));
    words.extend(item.owner.iter().map(|owner| format!("@{owner}")));
    words.extend(item.labels.iter().map(|label| format!("+{label}")));
    words.extend(item.links.iter().cloned());
    words.extend(item.parent.iter().map(|parent| format!("in={}", name(parent))));
    words.extend(item.after.iter().map(|other| format!("after={}", name(other))));
    words.extend(item.body.iter().map(|body| format!("{body:?}")));
    words.join(" ")
}

/// Every problem has a place and a next step.
fn problem(problem: &Diagnostic) -> String {
    assert!(problem.help.is_some(), "{problem}");
    let place = problem.location.as_ref().expect("a problem has a place");
    match problem.is_error() {
        true => format!("{place} {}: {}", problem.code, problem.message),
        false => format!("{}:{} {}", place.file, place.line, problem.message),
    }
}
