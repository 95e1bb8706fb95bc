//! A clone's branches and remotes at one moment, and which branch is the base.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::BranchName;

use crate::{CommitId, GitError, Repository};

/// The usual names of a default branch, which are tried if the remote names none.
const USUAL_DEFAULTS: [&str; 4] = ["main", "master", "trunk", "develop"];

/// The git setting that holds a base which only the main checkout's branch revealed.
const NOTED_BASE: &str = "taskflow.base";

const SETTINGS: &str = r"^(remote\.|branch\.|user\.|taskflow\.|commit\.gpgsign)";

/// The branches of a clone and of its remotes, as it last fetched those.
#[derive(Debug, Clone)]
pub struct Branches {
    refs: BTreeMap<String, Ref>,
    settings: BTreeMap<String, String>,
    base: Option<BranchName>,
    is_base_guessed: bool,
    remote: Option<String>,
}

#[derive(Debug, Clone)]
struct Ref {
    commit: CommitId,
    is_current: bool,
    /// The ref that this one stands for, as `origin/HEAD` does.
    target: String,
    worktree: Utf8PathBuf,
    /// Whether that worktree is in the middle of rebasing it.
    is_rebasing: bool,
}

/// Where a branch stands, given its local copy and the remote's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tip {
    /// Neither exists.
    Missing,
    /// The newer of the two.
    At(CommitId),
    /// Each has commits that the other lacks.
    Diverged,
}

impl Repository {
    /// Reads the branches. `base` is the config's, if it names one.
    pub fn branches(&self, base: Option<&BranchName>) -> Result<Branches, GitError> {
        let format = "--format=%(refname)%00%(objectname)%00%(HEAD)%00%(symref)%00%(worktreepath)";
        let (refs, settings) = std::thread::scope(|scope| {
            let settings =
                scope.spawn(|| self.git(&["config", "-z", "--get-regexp", SETTINGS]).answer());
            let refs = self.git(&["for-each-ref", format, "refs/heads", "refs/remotes"]).text();
            (refs, settings.join().expect("running git does not panic"))
        });
        let (refs, settings) = (refs?, settings?.unwrap_or_default());
        let refs = refs.lines().filter_map(|line| {
            let [name, id, head, target, worktree] = line.split('\0').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let (commit, is_current) = (id.parse().ok()?, head == "*");
            let found = Ref {
                commit,
                is_current,
                target: target.into(),
                worktree: worktree.into(),
                is_rebasing: false,
            };
            Some((name.to_owned(), found))
        });
        let settings = settings.split('\0').filter_map(|entry| entry.split_once('\n'));
        let mut branches = Branches {
            refs: refs.collect(),
            settings: settings.map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
            base: None,
            is_base_guessed: false,
            remote: None,
        };
        for (name, top) in self.rebases() {
            branches.refs.entry(name).and_modify(|it| (it.worktree, it.is_rebasing) = (top, true));
        }
        let (base, is_base_guessed, remote) = branches.find_base(base, self.main_top());
        Ok(Branches { base, is_base_guessed, remote, ..branches })
    }

    /// Each ref that a worktree is rebasing, with its top. Git lists such a worktree as detached.
    fn rebases(&self) -> Vec<(String, Utf8PathBuf)> {
        let linked = self.worktree_records().read_dir_utf8().into_iter().flatten().flatten();
        let linked = linked.map(|entry| entry.into_path());
        let rebases = linked.chain([self.common_directory.clone()]).filter_map(|folder| {
            let read = |path: &str| std::fs::read_to_string(folder.join(path)).ok();
            let name = read("rebase-merge/head-name").or_else(|| read("rebase-apply/head-name"))?;
            let top = match read("gitdir") {
                Some(entry) => folder.join(entry.trim_end()).parent()?.to_owned(),
                None => self.main_top().to_owned(),
            };
            Some((name.trim_end().to_owned(), top))
        });
        rebases.collect()
    }

    /// Notes a base that would be forgotten once the main checkout is on a task's branch.
    pub fn note_base(&self, branches: &Branches) -> Result<(), GitError> {
        let Some(base) = branches.base().filter(|_| branches.is_base_guessed) else {
            return Ok(());
        };
        self.git(&["config", NOTED_BASE, base.as_str()]).output().map(drop)
    }

    /// Where the branch `name` stands. One copy that has replaced the other, as by a rebase, is the
    /// newer one.
    pub fn tip(&self, branches: &Branches, name: &BranchName) -> Result<Tip, GitError> {
        let (local, (tracking, remote)) = match (branches.local(name), branches.shared(name)) {
            (None, None) => return Ok(Tip::Missing),
            (Some(local), Some((tracking, remote))) if local != remote => {
                (local, (tracking, remote))
            }
            (Some(only), _) | (_, Some((_, only))) => return Ok(Tip::At(only.clone())),
        };
        let once_had = |name: &str, commit: &CommitId| {
            let log = self.git(&["rev-list", "--walk-reflogs", name, "--"]).text();
            log.is_ok_and(|log| log.contains(commit.as_str()))
        };
        let newer = match self.fork_point(local, &[remote])? {
            Some(fork) if fork == *remote => local,
            Some(fork) if fork == *local => remote,
            _ => match (once_had(&local_ref(name), remote), once_had(&tracking, local)) {
                (true, false) => local,
                (false, true) => remote,
                _ => return Ok(Tip::Diverged),
            },
        };
        Ok(Tip::At(newer.clone()))
    }
}

impl Branches {
    /// Whether `name` is a remote of this clone, or else could be an address or a path.
    pub fn may_be_remote(&self, name: &str) -> bool {
        name.contains([':', '/', '.']) || self.url(name).is_some()
    }

    /// The branch that work lands in, if any can be told.
    pub fn base(&self) -> Option<&BranchName> {
        self.base.as_ref()
    }

    /// The remote that the base comes from.
    pub fn remote(&self) -> Option<&str> {
        self.remote.as_deref()
    }

    /// The base on its remote, if this clone has seen it there.
    pub fn remote_base(&self) -> Option<&CommitId> {
        self.tracked(self.remote()?, self.base()?)
    }

    /// The base's commit that counts: the remote's, or else this clone's.
    pub fn base_tip(&self) -> Option<&CommitId> {
        self.remote_base().or_else(|| self.local(self.base()?))
    }

    /// Whether `name` is the base, or has a name that long-lived branches have.
    pub fn is_long_lived(&self, name: &BranchName) -> bool {
        let is_default = |remote| self.default_of(remote) == Some(name.as_str());
        self.base() == Some(name)
            || USUAL_DEFAULTS.contains(&name.as_str())
            || self.remote().is_some_and(is_default)
    }

    /// The branch that this worktree is on.
    pub fn current(&self) -> Option<BranchName> {
        let (name, _) = self.refs.iter().find(|(_, it)| it.is_current)?;
        name.strip_prefix("refs/heads/")?.parse().ok()
    }

    /// The commit of the local branch `name`.
    pub fn local(&self, name: &BranchName) -> Option<&CommitId> {
        Some(&self.refs.get(&local_ref(name))?.commit)
    }

    /// The commit of `name` on `remote`, as it was last fetched or pushed.
    pub fn tracked(&self, remote: &str, name: &BranchName) -> Option<&CommitId> {
        Some(&self.refs.get(&tracking_ref(remote, name))?.commit)
    }

    /// Whether this clone knows a branch `name`, here or on a remote.
    pub fn knows(&self, name: &BranchName) -> bool {
        self.local(name).is_some() || self.shared(name).is_some()
    }

    /// The top of the worktree that has `name` checked out, unless that has been deleted.
    pub fn worktree_of(&self, name: &BranchName) -> Option<Utf8PathBuf> {
        let top = &self.refs.get(&local_ref(name))?.worktree;
        taskflow_fs::canonical(top).ok().filter(|_| top.join(".git").exists())
    }

    /// Whether a worktree is in the middle of rebasing `name`.
    pub fn is_rebasing(&self, name: &BranchName) -> bool {
        self.refs.get(&local_ref(name)).is_some_and(|it| it.is_rebasing)
    }

    /// The remote that `git push` sends `name` to.
    pub fn push_remote(&self, name: &BranchName) -> Option<&str> {
        let keys = [
            format!("branch.{name}.pushremote"),
            "remote.pushdefault".to_owned(),
            format!("branch.{name}.remote"),
        ];
        let named = keys.iter().filter_map(|key| self.setting(key)).chain(["origin"]);
        named.into_iter().find(|remote| self.url(remote).is_some()).or(self.remote())
    }

    /// The address of `remote`, if that is the name of one.
    pub fn url(&self, remote: &str) -> Option<&str> {
        self.setting(&format!("remote.{remote}.url"))
    }

    /// The address that pushes to `remote` go to, if it has one of its own.
    pub fn push_url(&self, remote: &str) -> Option<&str> {
        self.setting(&format!("remote.{remote}.pushurl")).filter(|it| Some(*it) != self.url(remote))
    }

    /// Git's `user.name`.
    pub fn user(&self) -> Option<&str> {
        self.setting("user.name")
    }

    pub(crate) fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str)
    }

    /// The ref and the commit of `name` on the remote that it is pushed to, or else the base's.
    pub fn shared(&self, name: &BranchName) -> Option<(String, &CommitId)> {
        let mut remotes = self.push_remote(name).into_iter().chain(self.remote());
        remotes.find_map(|remote| Some((tracking_ref(remote, name), self.tracked(remote, name)?)))
    }

    /// The branch that the `HEAD` of `remote` names.
    pub(crate) fn default_of(&self, remote: &str) -> Option<&str> {
        let folder = format!("refs/remotes/{remote}/");
        self.refs.get(&format!("{folder}HEAD"))?.target.strip_prefix(&folder)
    }

    /// The base, whether that is only a guess, and its remote.
    fn find_base(
        &self,
        configured: Option<&BranchName>,
        main_top: &Utf8Path,
    ) -> (Option<BranchName>, bool, Option<String>) {
        let followed_by = |name: &str| self.setting(&format!("branch.{name}.remote"));
        let followed = self.settings.iter().filter(|(key, _)| key.ends_with(".remote"));
        // A remote that is not `origin`, and that no branch follows, may be another project's.
        let likely = USUAL_DEFAULTS.into_iter().filter_map(followed_by).chain(["origin"]);
        let mut likely = likely.chain(followed.map(|(_, remote)| remote.as_str()));
        let likely = likely.find(|remote| self.url(remote).is_some());

        let exists =
            |name: &BranchName| self.local(name).or_else(|| self.tracked(likely?, name)).is_some();
        let base = configured.cloned().or_else(|| {
            let named = likely.and_then(|remote| self.default_of(remote)).into_iter();
            let named = named.chain(self.setting(NOTED_BASE)).chain(USUAL_DEFAULTS);
            named.flat_map(str::parse).find(exists)
        });
        let is_base_guessed = base.is_none();
        let base = base.or_else(|| {
            let (name, _) = self.refs.iter().find(|(_, it)| it.worktree == main_top)?;
            name.strip_prefix("refs/heads/")?.parse().ok()
        });
        let own = base.as_ref().and_then(|base| followed_by(base.as_str()));
        let remote = own.filter(|it| self.url(it).is_some()).or(likely).map(str::to_owned);
        (base, is_base_guessed, remote)
    }
}

pub(crate) fn local_ref(name: &BranchName) -> String {
    format!("refs/heads/{name}")
}

pub(crate) fn tracking_ref(remote: &str, name: &BranchName) -> String {
    format!("refs/remotes/{remote}/{name}")
}
