//! Plans a file that taskflow owns whole.

use taskflow_fs::File;
use taskflow_schema::{Code, Diagnostic, ProjectPath, Subcommand, hint};

use super::context::{Context, Draft, check_size};
use super::decision::{Effect, Observed};
use super::target::Managed;
use super::{Action, Change};
use crate::content::Content;
use crate::digest::Digest;
use crate::line_ends::script_with_lf;
use crate::want::Want;

impl Context<'_> {
    pub(super) fn plan_file(
        &self,
        path: &ProjectPath,
        managed: &Managed<'_>,
        file: Option<File>,
        digest: Option<Digest>,
        draft: &mut Draft,
    ) -> Result<(), Diagnostic> {
        if let Some(Content::File(bytes)) = managed.want.map(|want| &want.content) {
            check_size(path, bytes.len())?;
        }
        if file.is_none()
            && managed.want.is_none()
            && let Some(original) = self.decide_set_aside(managed, draft)
        {
            original
                .into_iter()
                .for_each(|file| draft.files.write_durably(path.clone(), None, file));
            return Ok(());
        }
        let found = file.as_ref().map(|file| Content::File(file.shared_bytes()));
        let changes = draft.changes.len();
        let observed =
            Observed { path, file: file.as_ref(), managed, found, digest, annotated: false };
        let effect = self.decide(observed, draft)?;

        // A bit that the user added stays; only one that taskflow set is taken away again.
        let was_ours = managed.records.any().is_some_and(|record| record.executable);
        let executable = managed.want.is_some_and(|want| want.executable)
            || (!was_ours && file.as_ref().is_some_and(File::is_executable));
        match (effect, file) {
            (Effect::Write(want), old) => {
                if let Content::File(bytes) = &want.content {
                    let bytes = script_with_lf(want, bytes).map_or(bytes.clone(), Into::into);
                    let new = match &old {
                        Some(old) => old.with_bytes(bytes),
                        None => File::new(bytes),
                    };
                    draft.files.write(path.clone(), old, new.with_executable(executable));
                }
            }
            (Effect::Remove, Some(old)) => draft.removals.remove(path.clone(), old),
            (Effect::PutBack(_, saved), old) => {
                draft.removals.write_durably(path.clone(), old, saved)
            }
            (Effect::Nothing, Some(old)) => {
                let want = managed.want.filter(|_| self.originals.is_none());
                let with_lf = want.and_then(|want| script_with_lf(want, old.bytes()));
                let stale_mode = File::HAS_MODES && old.is_executable() != executable;
                if let Some(want) = want.filter(|_| stale_mode || with_lf.is_some()) {
                    if draft.changes.len() == changes {
                        let what = if with_lf.is_some() { "line ends" } else { "executable bit" };
                        draft.changes.push(Change {
                            owner: want.owner.clone(),
                            entry: Some(what.to_owned()),
                            ..Change::new(Action::Update, want.path.clone())
                        });
                    }
                    draft.problems.extend(with_lf.is_some().then(|| crlf_warning(want)));
                    let new = with_lf.map_or(old.clone(), |bytes| old.with_bytes(bytes));
                    draft.files.write(path.clone(), Some(old), new.with_executable(executable));
                } else if draft.changes.len() > changes {
                    draft.files.expect(path.clone(), Some(old));
                }
            }
            (Effect::Remove | Effect::Nothing, None) => {}
        }
        Ok(())
    }
}

fn crlf_warning(want: &Want) -> Diagnostic {
    let message =
        format!("`{}` was found with CRLF line ends, with which a script cannot run", want.path);
    let advice = " writes it with LF. Commit the `.gitattributes` beside it too, which keeps git from \
                  converting it again.";
    let help = hint![Subcommand::Install, advice];
    let mut warning = Diagnostic::warning(Code::CrlfScript, message).help(help);
    warning.id.clone_from(&want.owner);
    warning
}
