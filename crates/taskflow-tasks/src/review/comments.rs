//! Follows each comment's line from the commit that it was made on to the one that is reviewed.

use std::collections::BTreeMap;

use serde::Serialize;
use taskflow_git::{Change, CommitId, Repository};
use taskflow_schema::edits::{DiffOp, DiffTag, edits};
use taskflow_schema::secrets::{Comparison, FileKind};

use super::text::{decode, spelled_out};
use crate::state::Comment;

const MAX_QUOTE_BYTES: usize = 500;

/// A comment, and what has become of its line.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlacedComment {
    /// The comment.
    pub comment: Comment,
    /// Its file now, which may have been renamed.
    pub path: String,
    /// Its line now, if that can be told. A removed line has its number in the base.
    pub line: Option<usize>,
    /// Whether its line has been changed or deleted since.
    pub is_outdated: bool,
    /// The line as it was, with secrets masked.
    pub quote: Option<String>,
}

/// What has become of a file since some commit.
struct Trail {
    path: String,
    comparison: Comparison,
    edits: Vec<DiffOp>,
}

pub(super) fn place(
    repository: &Repository,
    change: Option<&Change>,
    comments: Vec<Comment>,
    kind_of: &dyn Fn(&str) -> FileKind,
) -> Vec<PlacedComment> {
    let mut trails = BTreeMap::new();
    let placed = comments.into_iter().map(|comment| {
        let Comment { commit, path, line, removed, .. } = &comment;
        let trail = trails.entry((commit.clone(), path.clone(), *removed)).or_insert_with(|| {
            let now = change.map(|it| if *removed { &it.fork } else { &it.commit });
            Trail::of(repository, &commit.as_ref()?.parse().ok()?, now, path, kind_of)
        });
        let (trail, at) = (trail.as_ref(), (*line as usize).saturating_sub(1));
        let line = trail.and_then(|trail| line_now(&trail.edits, at)).map(|at| at + 1);
        let quote = trail.map(|trail| {
            let quote = trail.comparison.shown_line(Some(at), None);
            spelled_out(quote[..quote.floor_char_boundary(MAX_QUOTE_BYTES)].trim_end())
        });
        let path = trail.map_or(path, |trail| &trail.path).clone();
        PlacedComment {
            path,
            line,
            is_outdated: commit.is_some() && line.is_none(),
            quote,
            comment,
        }
    });
    placed.collect()
}

impl Trail {
    /// `None` if this clone lacks the commit `then`.
    fn of(
        repository: &Repository,
        then: &CommitId,
        now: Option<&CommitId>,
        path: &str,
        kind_of: &dyn Fn(&str) -> FileKind,
    ) -> Option<Self> {
        let old = repository.blob_at(then, path)?;
        let read = |path: String| Some((repository.blob_at(now?, &path)?, path));
        let renamed = || {
            let mut files = repository.span(then, now?).files().ok()?.into_iter();
            let file =
                files.find(|it| it.old.as_ref().is_some_and(|old| old.path == path.as_bytes()));
            read(decode(&file?.new?.path))
        };
        let (new, new_path) =
            read(path.into()).or_else(renamed).unwrap_or((Vec::new(), path.into()));
        let [old, new] = [old, new].map(|bytes| kind_of(path).read(&decode(&bytes)));
        let comparison = Comparison::new(old, new);
        let [old, new] = comparison.real_lines();
        Some(Self { path: new_path, edits: edits(&old, &new), comparison })
    }
}

/// Where the line with the index `at` is after `edits`, unless they touch it.
fn line_now(edits: &[DiffOp], at: usize) -> Option<usize> {
    let (tag, old, new) = edits.iter().find(|it| it.old_range().contains(&at))?.as_tag_tuple();
    (tag == DiffTag::Equal).then(|| new.start + at - old.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_followed_until_it_is_changed() {
        let edits = edits(&["a", "b", "c", "d"], &["new", "a", "B", "c"]);
        let lines = [0, 1, 2, 3, 4].map(|at| line_now(&edits, at));
        assert_eq!(lines, [Some(1), None, Some(3), None, None]);
    }
}
