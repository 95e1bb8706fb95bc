//! Landing by a pull request: the branch is pushed, and a person merges it on the host.

use taskflow_schema::{BranchName, CONFIG_PATH, Code, secrets};

use super::answer::LandingOutcome;
use super::candidates::{Candidate, unclear};
use super::run::Run;
use crate::command::Progress;
use crate::error::TaskError;
use crate::git_view::GitView;
use crate::tasks::Tasks;

impl Run<'_> {
    pub(super) fn propose(
        &mut self,
        tasks: &Tasks<'_>,
        git: GitView<'_>,
        task: &Candidate,
    ) -> Result<(), TaskError> {
        let (Candidate { id, branch, change, .. }, (base, _)) = (task, git.base()?);
        let remote = git.branches.push_remote(branch).ok_or_else(|| {
            let help = format!("Add one, or set `\"land\": \"merge\"` in `{CONFIG_PATH}`.");
            TaskError::declined(
                Code::NoRemote,
                "a pull request needs a remote, and there is none",
                help,
            )
        })?;
        let there = self.link.listing(remote).and_then(|listing| listing.branch(branch).cloned());
        self.link.require(remote, Code::Unreachable)?;
        if there.is_none() && task.is_proposed {
            let message = format!(
                "`{branch}` is gone from `{remote}`, and `{base}` lacks its change as it was pushed"
            );
            return Err(unclear(id, &message, "If it was deleted by mistake, push it again. "));
        }
        if there.as_ref() != Some(&change.commit) {
            self.shell.tell(&format!("Pushing `{branch}` to {remote}."));
            git.push(remote, branch, &change.commit)?;
        }
        let known = task
            .links
            .iter()
            .rfind(|url| ["/pull", "/merge_requests/"].iter().any(|it| url.contains(it)));
        let advice = match known
            .cloned()
            .or_else(|| new_request(git.branches.url(remote)?, branch, base))
        {
            Some(url) => format!("Merge `{branch}` into `{base}` at {url}"),
            None => format!(
                "Open a pull request from `{branch}` into `{base}` on the host of `{remote}`, and merge it there."
            ),
        };
        let advice = secrets::mask_remote(&advice);
        let found = self.record(tasks, id, Progress::Proposed { advice: advice.clone() })?;
        self.settle(&found, LandingOutcome::Proposed, Some(advice));
        Ok(())
    }
}

/// The page that opens a pull request, on the hosts whose addresses are known.
fn new_request(url: &str, branch: &BranchName, base: &BranchName) -> Option<String> {
    let address = url.split_once("://").map_or(url, |(_, rest)| rest);
    let address = address.rsplit_once('@').map_or(address, |(_, rest)| rest);
    let (host, path) = address.split_once([':', '/'])?;
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    let is_plain = |name: &BranchName| {
        name.as_str().chars().all(|c| c.is_ascii_alphanumeric() || "/-_.".contains(c))
    };
    match host {
        _ if !is_plain(branch) || !is_plain(base) => None,
        "github.com" => Some(format!("https://{host}/{path}/pull/new/{branch}")),
        "gitlab.com" => Some(format!(
            "https://{host}/{path}/-/merge_requests/new?merge_request%5Bsource_branch%5D={branch}"
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_known_host_gets_an_address_without_credentials() {
        let page =
            |url| super::new_request(url, &"task/a".parse().unwrap(), &"main".parse().unwrap());
        for url in [
            "git@github.com:us/it.git",
            "https://me:word@github.com/us/it",
            "ssh://git@github.com/us/it.git/",
        ] {
            assert_eq!(page(url).unwrap(), "https://github.com/us/it/pull/new/task/a");
        }
        assert_eq!(page("/srv/git/it.git"), None);
    }
}
