//! Runs a client with an empty environment, in namespaces whose only network is loopback.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::model::{self, Dialect, Reply};

pub(super) const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";
const LOOPBACK_UP: [&str; 5] = ["ip", "link", "set", "lo", "up"];
const TIME_LIMIT: &str = "120s";

/// One run of a client.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) executable: Utf8PathBuf,
    pub(super) args: Vec<String>,
    pub(super) folder: Utf8PathBuf,
    /// The client's whole environment.
    pub(super) variables: Vec<(String, String)>,
    pub(super) dialect: Dialect,
    pub(super) replies: Vec<Reply>,
    pub(super) exchange: Option<Exchange>,
}

/// What to say to a client that serves on stdin, and would drop its answer if that were closed.
#[derive(Serialize, Deserialize)]
pub(super) struct Exchange {
    pub(super) input: String,
    /// Text in the line that ends the answer.
    pub(super) until: String,
}

/// Fails, with the reason, where a client could not be isolated.
pub(super) fn probe() -> Result<()> {
    const NEEDS: &str = "nothing was run, because a client cannot be isolated here: that needs \
        Linux, root, `unshare` (util-linux) and `ip` (iproute2)";
    succeed(unshare().args(LOOPBACK_UP)).context(NEEDS)
}

/// Runs `job`, and leaves its output and the model's requests in `record`.
pub(super) fn run(job: &Job, record: &Utf8Path) -> Result<()> {
    fs_err::write(record.join("job.json"), serde_json::to_vec_pretty(&(network()?, job))?)?;
    succeed(unshare().arg(std::env::current_exe()?).arg("jailer").arg(record))
}

/// The first process in the jail. When it ends, the kernel ends all the others.
pub(super) fn supervise(record: &Utf8Path) -> Result<()> {
    let (outside, job): (PathBuf, Job) =
        serde_json::from_slice(&fs_err::read(record.join("job.json"))?)?;
    ensure!(network()? != outside, "the jail has no network namespace of its own");
    succeed(Command::new(LOOPBACK_UP[0]).args(&LOOPBACK_UP[1..]))?;
    model::start(job.dialect, job.replies, record)?;

    let log = |name: &str| fs_err::File::create(record.join(name)).map(fs_err::File::into_file);
    let mut command = Command::new("timeout");
    command.args(["--kill-after=5s", TIME_LIMIT]).arg(&job.executable).args(&job.args);
    command.current_dir(&job.folder).env_clear().envs(job.variables).stderr(log("stderr")?);
    match job.exchange {
        Some(exchange) => converse(&mut command, &exchange, &mut log("stdout")?),
        None => {
            let status = command.stdin(Stdio::null()).stdout(log("stdout")?).status()?;
            let stderr = fs_err::read_to_string(record.join("stderr"))?;
            ensure!(status.code() != Some(124), "the client was stopped after {TIME_LIMIT}");
            ensure!(status.success(), "the client failed with {status}: {}", stderr.trim());
            Ok(())
        }
    }
}

fn converse(command: &mut Command, exchange: &Exchange, log: &mut impl Write) -> Result<()> {
    let mut client = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    client.stdin.as_mut().context("stdin is piped")?.write_all(exchange.input.as_bytes())?;
    for line in BufReader::new(client.stdout.take().context("stdout is piped")?).lines() {
        let line = line?;
        writeln!(log, "{line}")?;
        if line.contains(&exchange.until) {
            return Ok(());
        }
    }
    bail!("the client ended with {} before it answered", client.wait()?)
}

fn unshare() -> Command {
    let mut command = Command::new("unshare");
    command.env_clear().env("PATH", SYSTEM_PATH);
    command.args(["--net", "--pid", "--fork", "--mount-proc", "--kill-child"]);
    command
}

fn network() -> Result<PathBuf> {
    Ok(fs_err::read_link("/proc/self/ns/net")?)
}

fn succeed(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("could not start `{program}`"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}
