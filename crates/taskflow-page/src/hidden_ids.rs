//! Stand-ins for the ids of tasks that spell a secret.

use serde::Serialize;
use taskflow_project::install::Digest;
use taskflow_project::tasks::TaskReport;
use taskflow_schema::secrets;

use crate::Masked;

/// Each id that must not be shown, with what is shown in its place.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HiddenIds(Vec<(String, String)>);

impl HiddenIds {
    pub(crate) fn among(reports: &[TaskReport]) -> Self {
        let pairs = reports.iter().filter_map(|report| {
            let id = report.task.id.as_str();
            let start = id.get(..report.secret_in_id?)?;
            let digest = Digest::of_file(id.as_bytes()).short();
            Some((id.to_owned(), format!("{start}hidden-{digest:.6}")))
        });
        let mut pairs: Vec<_> = pairs.collect();
        // One id may be the start of another.
        pairs.sort_by_key(|(id, _)| std::cmp::Reverse(id.len()));
        Self(pairs)
    }

    /// The id of the task that the page knows as `shown`.
    pub fn real<'a>(&'a self, shown: &'a str) -> &'a str {
        self.0.iter().find(|(_, stand_in)| stand_in == shown).map_or(shown, |(id, _)| id)
    }

    /// `value` without secrets and without these ids, in any of its texts.
    pub fn shown<T: Serialize>(&self, value: &T) -> Masked<T> {
        Masked::by(value, &mut |text| self.shown_text(text))
    }

    /// `text` without secrets and without these ids.
    pub(crate) fn shown_text(&self, text: &str) -> String {
        self.replace_in(secrets::mask(text))
    }

    pub(crate) fn replace_in(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (id, stand_in)| text.replace(id, stand_in))
    }
}
