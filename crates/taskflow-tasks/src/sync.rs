//! Brings a whole clone in step with its remotes: events, branches, and what has landed.

use std::time::SystemTime;

use serde::Serialize;
use taskflow_schema::{Code, Diagnostic, Subcommand, TaskId, hint, secrets};

use crate::error::TaskError;
use crate::facts::in_git;
use crate::link::{Link, Purpose};
use crate::store::{Among, Store};
use crate::tasks::Tasks;
use crate::work::sandboxed;

/// What a sync exchanged.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Synced {
    /// The remote, with any credential masked.
    pub remote: String,
    /// How many events came from it.
    pub received: usize,
    /// How many went to it.
    pub sent: usize,
    /// The tasks whose changes were found in the base branch, and are now recorded as landed.
    pub landed: Vec<TaskId>,
    /// The files, here or there, that hold no event and were left where they are.
    pub warnings: Vec<Diagnostic>,
}

/// How much a sync looks at, beyond what has changed since the last one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    News,
    /// It fetches the base, even if no task has a branch.
    Base,
    /// It compares every task.
    AllTasks,
}

impl<'a> Tasks<'a> {
    /// Takes the events that `remote` has, and gives it those that it lacks. `None` means the
    /// config's `taskRemote`. It also fetches the base and the tasks' branches, and records what has
    /// landed. No local branch, index or file of code changes.
    pub fn sync(&self, remote: Option<&str>) -> Result<Synced, TaskError> {
        self.actor.may_use_network("sync")?;
        let name = remote.or(self.rules.config.task_remote.as_deref());
        let name =
            name.filter(|name| !name.is_empty() && !name.starts_with('-')).ok_or_else(|| {
                Diagnostic::error(Code::NoRemote, "there is no remote to sync tasks with").help(
                    hint![
                        "Name one, as in ",
                        Subcommand::Task.with("sync origin"),
                        ", or set `\"taskRemote\": \"origin\"` in the config."
                    ],
                )
            })?;
        let outside = self.store();
        if in_git(&outside)?.repository.is_read_only() {
            let named = remote.map(|it| {
                shlex::try_quote(&secrets::mask_remote(it)).unwrap_or_default().into_owned()
            });
            return Err(sandboxed(
                Subcommand::Task.with(format!("sync {}", named.unwrap_or_default()).trim_end()),
            ));
        }
        let mut link = self.link_to(Some(name), &outside, Purpose::Asked);
        let landed = self.get_in_step(&outside, &mut link, Reach::AllTasks)?;
        link.require(name, Code::Sync)?;
        let warnings =
            link.damage.drain(..).collect::<Vec<_>>().into_iter().chain(link.warning()).collect();
        Ok(Synced {
            remote: secrets::mask_remote(name),
            received: link.received,
            sent: link.sent,
            landed,
            warnings,
        })
    }

    /// What a live view does now and then: syncs if the config has a `taskRemote`, and records what
    /// has landed. With neither that nor a task that awaits the host, it stays off the network.
    /// Gives a warning if a remote has failed.
    pub fn refresh(&self, now: SystemTime) -> Result<Option<Diagnostic>, TaskError> {
        let outside = self.store();
        let awaits_host =
            || outside.histories(Among::Busy).iter().any(|history| history.proposed().is_some());
        let is_online = self.rules.config.task_remote.is_some() || awaits_host();
        let purpose = if is_online { Purpose::Automatic(now) } else { Purpose::Offline };
        let mut link = self.link(&outside, purpose);
        self.get_in_step(&outside, &mut link, Reach::News)?;
        Ok(link.warning())
    }

    /// Gives the tasks that it finds to have landed.
    pub(crate) fn get_in_step(
        &self,
        outside: &Store<'_>,
        link: &mut Link<'_>,
        reach: Reach,
    ) -> Result<Vec<TaskId>, TaskError> {
        let (_clone_lock, mut store) = (outside.lock_clone(), self.store_under_lock());
        link.forget();
        link.receive(None, reach == Reach::AllTasks)?;
        let mut histories = store.afresh().assuming(link.take_marks()).histories(Among::Busy);
        histories.retain(|history| history.branch().is_some() && !history.is_cancelled());
        let branches: Vec<_> = histories.iter().filter_map(|it| Some(&it.branch()?.name)).collect();
        let is_wanted = !branches.is_empty() || reach == Reach::Base;
        if is_wanted && link.fetch(&store, &branches)? {
            store = self.store_under_lock();
        }
        let landed = self.notice(&store, link, &histories)?;
        link.flush()?;
        Ok(landed)
    }
}
