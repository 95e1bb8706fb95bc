//! A task's documents, such as a spec or a review. Each version is an event.

use std::collections::HashSet;

use taskflow_schema::{Code, Diagnostic, DocName, InvalidText, Subcommand, hint, limits};

use super::case::{Case, Facts};
use super::decision::{Decision, NewEvent};
use crate::error::TaskError;
use crate::event::{Document, Payload, Purging, with_lf};

/// Stores `text` as the document `name`. An unstored file of that document is stored first, or else
/// the next move would store it as the newer version.
pub(super) fn store(facts: &Facts, name: &str, text: &str) -> Result<Decision, TaskError> {
    let name = document_name(name)?;
    let (text, mut decision) = (checked_text(&name, text)?, Decision::default());
    let mut texts = HashSet::from([&text]);
    let loose = facts.loose.iter().filter(|(other, text)| *other == name && texts.insert(text));
    loose.for_each(|(name, text)| decision.store(name, text));
    decision.store(&name, &text);
    Ok(decision)
}

/// Names each stored version of the document `name` as one to delete.
pub(super) fn purge(Case { id, history, .. }: Case<'_>, name: &str) -> Result<Decision, TaskError> {
    let name = document_name(name)?;
    let versions = history.documents().filter(|(_, document)| document.name == name);
    let versions: Vec<_> = versions.map(|(event, _)| event.trace()).collect();
    if versions.is_empty() {
        let show = Subcommand::Task.with(format!("show {id}"));
        return Err(Diagnostic::error(
            Code::UnknownDoc,
            format!("task `{id}` has stored no document `{name}`"),
        )
        .help(hint!["Run ", show, " to see its documents."])
        .into());
    }
    Ok(NewEvent::new(Payload::Purged(Purging { name, versions }), None).into())
}

impl Decision {
    /// A decision that starts by storing the files that lie in the task's folder.
    pub(super) fn storing_loose(facts: &Facts) -> Self {
        let mut decision = Self::default();
        facts.loose.iter().for_each(|(name, text)| decision.store(name, text));
        decision
    }

    /// Stores the description of a task, as its document `body`.
    pub(super) fn store_body(&mut self, text: Option<&str>) -> Result<(), Diagnostic> {
        if let Some(text) = text {
            let name = document_name(Document::BODY)?;
            self.store(&name, &checked_text(&name, text)?);
        }
        Ok(())
    }

    pub(super) fn store(&mut self, name: &DocName, text: &str) {
        let payload = Payload::Documented(Document::new(name.clone(), text));
        self.events.push(NewEvent { payload, text: Some(text.to_owned()), ..NewEvent::default() });
    }
}

/// `text` as the document `name` would store it.
pub(crate) fn checked_text(name: &DocName, text: &str) -> Result<String, Diagnostic> {
    let text = with_lf(text).into_owned();
    if text.len() as u64 > limits::DEFINITION_BYTES {
        let limit = limits::DEFINITION_BYTES >> 20;
        let message = format!("the document `{name}` is over the limit of {limit} MiB");
        return Err(Diagnostic::error(Code::Limit, message).help("Shorten it, or split it in two."));
    }
    // An empty review must not count as evidence.
    if text.trim().is_empty() {
        let message = format!("the document `{name}` is empty");
        return Err(Diagnostic::error(Code::InvalidValue, message).help("Write its text first."));
    }
    Ok(text)
}

/// Parses a document's name. It also accepts the name of its file, such as `SPEC.md`.
pub(crate) fn document_name(name: &str) -> Result<DocName, Diagnostic> {
    let lower = name.to_ascii_lowercase();
    lower.strip_suffix(".md").unwrap_or(&lower).parse().map_err(|error: InvalidText| {
        Diagnostic::error(Code::InvalidValue, error.to_string())
            .help("Use a name such as `spec` or `review-security`.")
    })
}
