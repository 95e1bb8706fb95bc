//! Keeps the tasks in step with other clones, and with the base branch, while the page is served.

use std::time::{Duration, SystemTime};

use crate::state::Live;

const EVERY: Duration = Duration::from_secs(30);

/// The first screen goes first. Projects that all read their tasks at once would also need much memory.
const HEAD_START: Duration = Duration::from_secs(3);

/// What it records reaches the page through the watcher, like any other command's events.
pub(crate) fn keep_in_step(live: &Live, now: fn() -> SystemTime) {
    let mut seen = None;
    std::thread::sleep(HEAD_START);
    loop {
        // The page itself says why a project does not load.
        if let (Ok(workspace), Ok(pending)) = (live.workspace(), live.pending()) {
            let has_remote = workspace.config().task_remote.is_some() || pending.awaits_host();
            // Without a remote, only a change in this clone can have landed anything.
            if seen.replace(live.task_counter()) != seen || has_remote {
                let outcome = workspace.tasks().offline(live.is_offline()).refresh(now());
                let warning = outcome.unwrap_or_else(|error| error.diagnostics().pop());
                live.warn_of_remote(warning.map(|warning| warning.into_warning()));
            }
        }
        std::thread::sleep(EVERY);
    }
}
