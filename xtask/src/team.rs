//! Plays a whole day of the team in `crates/taskflow-cli/tests/team/`.

use anyhow::Result;

use crate::workspace::{self, cargo};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Decides what each agent, the person and the host do, and when a command is killed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many tasks the day has
    #[arg(long, default_value_t = 200)]
    tasks: usize,
}

pub(crate) fn run(Args { seed, tasks }: &Args) -> Result<()> {
    let mut test = cargo("test --locked --workspace --test team -- --nocapture");
    workspace::run(
        test.env("TASKFLOW_TEAM_SEED", seed.to_string())
            .env("TASKFLOW_TEAM_TASKS", tasks.to_string()),
    )
}
