//! Prompts that stand in a harness's config, in whole or in part.

use indexmap::IndexMap;
use taskflow_schema::{Object, ProjectPath, Value};

use crate::Obstacle;
use crate::candidate::Place;
use crate::layout::InlinePrompts;
use crate::scan::Scan;

/// The entries that configs have for each name. A later one overrides an earlier one.
pub(crate) type Entries = IndexMap<String, Vec<(Place, Object)>>;

impl Scan<'_> {
    pub(crate) fn inline_entries(&mut self, inline: &InlinePrompts) -> Entries {
        let mut entries = Entries::new();
        for path in inline.paths.iter().map(|path| ProjectPath::literal(path)) {
            for (name, value) in self.members(&path, inline.key) {
                let place = (path.clone(), Some(format!("{}.{name}", inline.key)));
                match value {
                    Value::Object(keys) => entries.entry(name).or_default().push((place, keys)),
                    _ => {
                        self.leave_at(&place, Obstacle::Unreadable, "it is not an object with keys")
                    }
                }
            }
        }
        entries
    }

    /// The file that is read together with the entries called `name`, if there is one.
    pub(crate) fn file_of_entry(
        &self,
        base: &ProjectPath,
        inline: &InlinePrompts,
        name: &str,
    ) -> Option<ProjectPath> {
        let paths =
            inline.folders.iter().flat_map(|folder| base.join(format!("{folder}/{name}.md")));
        paths.into_iter().find(|path| self.root.has(path.as_str()))
    }
}
