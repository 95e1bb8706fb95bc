//! Merges without a working tree, and what they tell: whether a change has landed, and whether a
//! newer commit is still the same change.

use std::fmt::Write;

use crate::change::{CODE, diff_of};
use crate::command::Git;
use crate::{Branches, Change, CommitId, DiffStyle, GitError, Repository};

/// Merges changes onto commits.
#[derive(Debug)]
pub struct Merger<'a> {
    repository: &'a Repository,
    /// Takes the objects that merges make, if those are not to be kept.
    scratch: Option<tempfile::TempDir>,
}

/// The hash of a tree.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct TreeId(pub(crate) String);

/// The result of one merge.
#[derive(Debug, Clone)]
pub struct Merged {
    /// Its files, with markers in those that conflict.
    pub tree: TreeId,
    /// The paths that conflict, or `None` if the merge is clean.
    pub conflicts: Option<Vec<String>>,
    /// Whether it is clean, and has the same code as the commit that it was merged onto.
    pub adds_nothing: bool,
}

/// Whether the base has a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Arrival {
    /// It never had it.
    Absent,
    /// It has had it since this commit.
    At(CommitId),
    /// It had it in this commit, and a later one took it out again.
    Reverted(CommitId),
}

impl Repository {
    /// For questions. It writes nothing in the repository, and so works where that is read-only.
    pub fn trial_merger(&self) -> Result<Merger<'_>, GitError> {
        Ok(Merger { repository: self, scratch: Some(tempfile::tempdir()?) })
    }

    /// For merges that become commits. The attributes of this worktree apply.
    pub fn merger(&self) -> Merger<'_> {
        Merger { repository: self, scratch: None }
    }
}

impl Merger<'_> {
    /// Applies `change` to `onto`.
    pub fn merge(&self, change: &Change, onto: &CommitId) -> Result<Merged, GitError> {
        let merged = self.merge_onto_each(change, std::slice::from_ref(onto))?.pop();
        merged.ok_or_else(|| GitError::UnknownRevision(onto.to_string()))
    }

    /// Whether `change` has reached the base, whose tip is `tip`, by a merge, a squash or a rebase.
    pub fn arrival(&self, change: &Change, tip: &CommitId) -> Result<Arrival, GitError> {
        let known = [&change.base, &change.fork].map(|commit| format!("^{commit}"));
        let list = ["rev-list", "--first-parent", "--reverse", "--ignore-missing", tip.as_str()];
        let since = self.git(&[&list[..], &[&known[0], &known[1]]].concat()).text()?;
        let mut since = since.lines().map(str::parse).collect::<Result<Vec<CommitId>, _>>()?;
        since.extend(since.is_empty().then(|| tip.clone()));

        let merges = self.merge_onto_each(change, &since)?;
        let is_gone = merges.last().is_some_and(|it| it.conflicts.is_none() && !it.adds_nothing);
        let first = match merges.iter().position(|merged| merged.adds_nothing) {
            None if !is_gone => {
                self.edited_merge(change, &since)?.filter(|at| merges[*at].conflicts.is_some())
            }
            first => first,
        };
        Ok(match first.map(|at| since.swap_remove(at)) {
            None => Arrival::Absent,
            Some(commit) if is_gone => Arrival::Reverted(commit),
            Some(commit) => Arrival::At(commit),
        })
    }

    /// The index of the commit among the base's `since` that merged `change`, unless it took nothing
    /// from it. Its lines may have been edited there, to settle a conflict or after a review.
    fn edited_merge(&self, change: &Change, since: &[CommitId]) -> Result<Option<usize>, GitError> {
        let Some(tip) = since.last() else { return Ok(None) };
        let later = self
            .git(&["rev-list", "--ancestry-path", &format!("{}..{tip}", change.commit)])
            .text()?;
        let Some(at) = since.iter().position(|commit| later.contains(commit.as_str())) else {
            return Ok(None);
        };
        let before = self.repository.commit_named(&format!("{}^", since[at]))?;
        let took_any =
            before.map(|before| self.repository.differ(&before, &since[at])).transpose()?;
        Ok(took_any.filter(|took_any| *took_any).map(|_| at))
    }

    /// For each of `commits`, whether `tip` may have its change. One run of git rules most out.
    pub fn may_have(&self, tip: &CommitId, commits: &[&CommitId]) -> Result<Vec<bool>, GitError> {
        let tree = self.tree_of(tip)?;
        let pairs: String = commits.iter().map(|commit| format!("{tip} {commit}\n")).collect();
        let merges = self.merge_pairs(&pairs, &mut std::iter::repeat(&tree))?;
        Ok(merges.iter().map(|merged| merged.conflicts.is_some() || merged.adds_nothing).collect())
    }

    /// Whether `now` is `before`, at most merged cleanly with a newer base or rebased on one.
    pub fn is_clean_update(&self, before: &Change, now: &Change) -> Result<bool, GitError> {
        let Merged { tree, conflicts, .. } = self.merge(before, &now.fork)?;
        let own = self.tree_of(&now.commit)?;
        Ok(conflicts.is_none() && self.same_code(&[(&tree, &own)])? == [true])
    }

    /// The diff of what `now` has beyond `before` and the base.
    pub fn diff_since(
        &self,
        before: &Change,
        now: &Change,
        style: DiffStyle,
    ) -> Result<String, GitError> {
        let tree = self.merge(before, &now.fork)?.tree;
        diff_of(&|args| self.git(args), &tree.0, &now.commit, style)
    }

    /// Makes the commit that lands `change` on `onto` as `tree`. No ref moves. A squash has one
    /// parent, and the author of the change's last commit.
    pub fn commit(
        &self,
        branches: &Branches,
        (tree, onto, change): (&TreeId, &CommitId, &Change),
        is_squash: bool,
        message: &str,
    ) -> Result<CommitId, GitError> {
        let mut args = Vec::new();
        // Without a name git makes no commit, and a machine that only lands often has none.
        for (key, fallback) in [("user.name", "user.name=taskflow"), ("user.email", "user.email=")]
        {
            args.extend(branches.setting(key).map_or(vec!["-c", fallback], |_| Vec::new()));
        }
        args.extend(["commit-tree", &tree.0, "-p", onto.as_str()]);
        args.extend(if is_squash { Vec::new() } else { vec!["-p", change.commit.as_str()] });
        let signs = branches.setting("commit.gpgsign").map(str::to_ascii_lowercase);
        args.extend(matches!(signs.as_deref(), Some("true" | "yes" | "on" | "1")).then_some("-S"));
        let mut commit = self.git(&args);
        if is_squash {
            let format = ["--no-commit-header", "--format=%an%n%ae", change.commit.as_str()];
            let author = self.git(&[&["rev-list", "-1"][..], &format].concat()).text()?;
            for (name, value) in ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"].iter().zip(author.lines())
            {
                commit = commit.env(name, value);
            }
        }
        commit.text_for(message)?.parse()
    }

    /// Git 2.39 cannot be told a merge's base. So each of `onto` is replaced by a commit with the
    /// same files whose parent is the change's fork.
    fn merge_onto_each(&self, change: &Change, onto: &[CommitId]) -> Result<Vec<Merged>, GitError> {
        const UNUSED_REF: &str = "refs/taskflow/trial";

        let (trees, mut script) = (self.trees_of(onto)?, String::new());
        for (TreeId(tree), mark) in trees.iter().zip(1..) {
            let _ = write!(
                script,
                "commit {UNUSED_REF}\nmark :{mark}\ncommitter taskflow <> 0 +0000\ndata 0\n\
                 from {}\nM 040000 {tree} \"\"\n\nget-mark :{mark}\n",
                change.fork
            );
        }
        // A `reset` with no commit makes git forget the ref that it would have moved.
        let stand_ins = self.git(&["fast-import", "--quiet"]);
        let stand_ins = stand_ins.text_for(&format!("{script}reset {UNUSED_REF}\n"))?;
        let pairs = stand_ins.lines().map(|commit| format!("{commit} {}\n", change.commit));
        self.merge_pairs(&pairs.collect::<String>(), &mut trees.iter())
    }

    /// Merges the two commits on each line of `pairs`. `onto` gives the tree of each first one.
    fn merge_pairs(
        &self,
        pairs: &str,
        onto: &mut dyn Iterator<Item = &TreeId>,
    ) -> Result<Vec<Merged>, GitError> {
        let options = ["--name-only", "--no-messages", "--allow-unrelated-histories"];
        let output = self.git(&[&["merge-tree", "--stdin"][..], &options].concat());
        let output = output.text_for(pairs)?;
        let (mut fields, mut merges) = (output.split('\0'), Vec::new());
        while let (Some(status), Some(tree)) = (fields.next(), fields.next()) {
            let paths = fields.by_ref().take_while(|path| !path.is_empty()).map(str::to_owned);
            let conflicts = Some(paths.collect()).filter(|_| status != "1");
            merges.push(Merged { tree: TreeId(tree.to_owned()), conflicts, adds_nothing: false });
        }
        let trees: Vec<_> = merges.iter().map(|merged| &merged.tree).zip(onto).collect();
        let is_same = self.same_code(&trees)?;
        for (merged, is_same) in merges.iter_mut().zip(is_same) {
            merged.adds_nothing = is_same && merged.conflicts.is_none();
        }
        Ok(merges)
    }

    /// For each pair of trees, whether they differ at most in task files.
    fn same_code(&self, pairs: &[(&TreeId, &TreeId)]) -> Result<Vec<bool>, GitError> {
        let input: String = pairs.iter().map(|(a, b)| format!("{} {}\n", a.0, b.0)).collect();
        let compare = self.git(&[&["diff-tree", "--stdin", "-r", "--"][..], &CODE].concat());
        let mut is_same = Vec::new();
        // Git repeats each pair, and then has a line that starts with a colon for each difference.
        for line in compare.text_for(&input)?.lines() {
            match is_same.last_mut() {
                Some(last) if line.starts_with(':') => *last = false,
                _ => is_same.push(true),
            }
        }
        Ok(is_same)
    }

    /// The tree of `commit`.
    pub fn tree_of(&self, commit: &CommitId) -> Result<TreeId, GitError> {
        let tree = self.trees_of(std::slice::from_ref(commit))?.pop();
        tree.ok_or_else(|| GitError::UnknownRevision(commit.to_string()))
    }

    fn trees_of(&self, commits: &[CommitId]) -> Result<Vec<TreeId>, GitError> {
        let names: String = commits.iter().map(|commit| format!("{commit}^{{tree}}\n")).collect();
        let trees = self.git(&["cat-file", "--batch-check=%(objectname)"]).text_for(&names)?;
        trees.lines().map(|line| Ok(TreeId(line.parse::<CommitId>()?.to_string()))).collect()
    }

    pub(crate) fn git(&self, args: &[&str]) -> Git {
        let git = self.repository.git(args);
        let Some(scratch) = &self.scratch else { return git };
        // In quotes, a path may hold the character that separates the paths of this list.
        let objects = self.repository.common_directory.join("objects");
        let objects =
            format!("\"{}\"", objects.as_str().replace('\\', "\\\\").replace('"', "\\\""));
        git.env("GIT_OBJECT_DIRECTORY", scratch.path())
            .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", objects)
    }
}
