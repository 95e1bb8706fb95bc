//! Plans a file that taskflow owns whole.

use taskflow_fs::File;
use taskflow_schema::{Diagnostic, ProjectPath};

use super::planner::{Context, Draft, Thing, check_size};
use super::ruling::{Case, Deed};
use super::{Action, Change};
use crate::content::Content;

impl Context<'_> {
    pub(super) fn plan_file(
        &self,
        path: &ProjectPath,
        thing: &Thing<'_>,
        file: Option<File>,
        draft: &mut Draft,
    ) -> Result<(), Diagnostic> {
        if let Some(Content::File(bytes)) = thing.want.map(|want| &want.content) {
            check_size(path, bytes.len())?;
        }
        let found = file.as_ref().map(|file| Content::File(file.shared_bytes()));
        let changes = draft.changes.len();
        let deed =
            self.rule(Case { path, file: file.as_ref(), thing, found, annotated: false }, draft)?;

        // A bit that the user added stays; only one that taskflow set is taken away again.
        let was_ours = thing.claims.any().is_some_and(|record| record.executable);
        let executable = thing.want.is_some_and(|want| want.executable)
            || (!was_ours && file.as_ref().is_some_and(File::is_executable));
        match (deed, file) {
            (Deed::Write(want), old) => {
                if let Content::File(bytes) = &want.content {
                    let new = old.as_ref().map_or_else(
                        || File::new(bytes.clone()),
                        |old| old.with_bytes(bytes.clone()),
                    );
                    draft.files.write(path.clone(), old, new.with_executable(executable));
                }
            }
            (Deed::Remove, Some(old)) => draft.removals.remove(path.clone(), old),
            (Deed::PutBack(saved), old) => draft.removals.write_durably(path.clone(), old, saved),
            (Deed::Nothing, Some(old)) => {
                let stale_mode = File::HAS_MODES
                    && old.is_executable() != executable
                    && self.originals.is_none();
                if let Some(want) = thing.want.filter(|_| stale_mode) {
                    if draft.changes.len() == changes {
                        let entry = Some("executable bit".to_owned());
                        draft.changes.push(Change {
                            owner: want.owner.clone(),
                            entry,
                            ..Change::new(Action::Update, want.path.clone())
                        });
                    }
                    draft.files.write(
                        path.clone(),
                        Some(old.clone()),
                        old.with_executable(executable),
                    );
                } else if draft.changes.len() > changes {
                    draft.files.expect(path.clone(), Some(old));
                }
            }
            (Deed::Remove | Deed::Nothing, None) => {}
        }
        Ok(())
    }
}
