//! Times whole processes, and reads their peak memory.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::workspace::{Scratch, as_a_person};

/// Runs `command` to its successful end.
fn succeed(command: &mut Command) -> Result<()> {
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let output = command.output().with_context(|| format!("could not start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// The times of one command's runs. They are shown as their median.
#[derive(Default)]
pub(super) struct Times(Vec<f64>);

impl Times {
    pub(super) fn take(&mut self, command: &mut Command) -> Result<()> {
        self.time(|| succeed(command))
    }

    pub(super) fn time<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = work();
        self.0.push(start.elapsed().as_secs_f64() * 1000.0);
        self.0.sort_by(f64::total_cmp);
        result
    }

    /// How many times as long as `other` it takes.
    pub(super) fn over(&self, other: &Self) -> f64 {
        self.median() / other.median()
    }

    /// In milliseconds.
    pub(super) fn median(&self) -> f64 {
        self.0.get(self.0.len() / 2).copied().unwrap_or(f64::NAN)
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.get(self.0.len() / 2).map_or(Ok(()), |median| write!(f, "{median:.1} ms"))
    }
}

/// The largest resident set of `command`, in megabytes.
pub(super) fn peak_megabytes(command: &Command) -> Result<f64> {
    let scratch = Scratch::new()?;
    let report = scratch.path.join("kibibytes");
    let mut timed = Command::new("time");
    as_a_person(&mut timed)
        .args(["-f", "%M", "-o", report.as_str()])
        .arg(command.get_program())
        .args(command.get_args());
    timed.current_dir(command.get_current_dir().context("the command has no folder")?);
    succeed(&mut timed).context("peak memory is read with GNU `time`")?;
    Ok(fs_err::read_to_string(report)?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
