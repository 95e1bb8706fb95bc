//! Records of files that a plan must not touch, whatever they hold now.

use std::collections::BTreeSet;

use taskflow_fs::Root;
use taskflow_schema::{Code, Diagnostic};

use super::context::{Context, Draft};
use super::{Action, Change};
use crate::Placement;
use crate::manifest::{Holder, Manifest, Record};

impl Context<'_> {
    /// Returns the records of `manifest` that the plan may act on. For the others, `draft` either
    /// stops managing the file or keeps the record unchanged.
    pub(super) fn within_reach<'m>(
        &self,
        root: &Root,
        manifest: &'m Manifest,
        draft: &mut Draft,
    ) -> Vec<&'m Record> {
        let real = |record: &Record| self.reader.real(&record.path).ok();
        let records = manifest.owns.iter();
        match &self.wanted.placement {
            Placement::Team => records.collect(),
            // A personal file that git now tracks is the team's: git overwrites an ignored file
            // when a commit brings one of that name.
            Placement::Personal(personal) => {
                let (tracked, own): (Vec<_>, _) = records.partition(|record| {
                    real(record).is_some_and(|path| personal.is_tracked(&path))
                });
                let released =
                    tracked.iter().map(|record| Change::of_record(Action::Release, record));
                draft.changes.extend(released);
                own
            }
            // A user may have two folders for one harness, and install into each in turn. The
            // records of the folder that is not in use are kept.
            Placement::Global(user) => {
                let (own, elsewhere): (_, Vec<_>) = records.partition(|record| {
                    !root.is_beyond(&record.path) || user.folder_of(&record.path).is_some()
                });
                draft.problems.extend(elsewhere_warning(&elsewhere));
                let mut files = BTreeSet::new();
                files.extend(elsewhere.iter().filter_map(|record| real(record)));
                let holders = manifest.made.iter().filter(|made| made.kind != Holder::Folder);
                let holders = holders.filter(|made| files.contains(&made.path));
                draft.manifest.made.extend(holders.cloned());
                draft.manifest.owns.extend(elsewhere.into_iter().cloned());
                draft.held.extend(files);
                own
            }
        }
    }
}

fn elsewhere_warning(records: &[&Record]) -> Option<Diagnostic> {
    let (first, others) = records.split_first()?;
    let more =
        if others.is_empty() { String::new() } else { format!(", with {} more,", others.len()) };
    let message = format!(
        "`{}`{more} was installed into a folder that no harness uses now, and is left as it is",
        first.path
    );
    let help = "To update or remove it, run the command again with the variables that were set \
                then, such as `CLAUDE_CONFIG_DIR`.";
    Some(Diagnostic::warning(Code::OtherFolder, message).help(help))
}
