//! The programs that a run needs: the pinned clients, what they depend on, and taskflow itself.

use std::collections::BTreeMap;
use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;

use super::client::{Client, Need};
use crate::workspace::{self, cargo};

const NODE_MAJOR: u32 = 20;

pub(super) struct Tools {
    packages: Utf8PathBuf,
    /// What a client finds on its `PATH` beside the system's programs, by name.
    pub(super) programs: BTreeMap<&'static str, Utf8PathBuf>,
}

impl Tools {
    /// Builds taskflow and installs `clients`, once all that they need is known to be there.
    pub(super) fn prepare<'a>(clients: impl Iterator<Item = &'a Client>) -> Result<Self> {
        let clients: BTreeMap<_, _> = clients.map(|client| (client.name, client)).collect();
        let xtask = Utf8PathBuf::try_from(env::current_exe()?)?;
        let target = xtask.ancestors().nth(2).context("xtask is not in a target folder")?;
        let packages = target.join("clients");
        let mut programs =
            BTreeMap::from([("taskflow", target.join("debug/taskflow")), ("xtask", xtask)]);

        let mut missing = Vec::new();
        for client in clients.values() {
            match client.needs.map(locate) {
                Some(Ok((name, path))) => drop(programs.insert(name, path)),
                Some(Err(error)) => missing.push(format!("{} needs {error:#}", client.name)),
                None => {}
            }
        }
        ensure!(missing.is_empty(), "nothing was run:\n{}", missing.join("\n"));

        workspace::run(&mut cargo("build --quiet --locked --package taskflow-cli"))?;
        let tools = Self { packages, programs };
        clients.values().try_for_each(|client| tools.install(client))?;
        Ok(tools)
    }

    pub(super) fn executable(&self, client: &Client) -> Utf8PathBuf {
        let arch = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
        self.prefix(client).join("node_modules").join(client.executable.replace("ARCH", arch))
    }

    fn prefix(&self, client: &Client) -> Utf8PathBuf {
        self.packages.join(format!("{}-{}", client.name, client.version))
    }

    /// No install script runs, so none of a client's code runs outside its jail.
    fn install(&self, client: &Client) -> Result<()> {
        let (prefix, package) =
            (self.prefix(client), format!("{}@{}", client.package, client.version));
        // Written last, so that an install that was cut short is made again.
        let finished = prefix.join("installed");
        if finished.exists() {
            return Ok(());
        }
        eprintln!("Installing {package} in {prefix}");
        fs_err::create_dir_all(&prefix)?;
        let mut npm = Command::new(on_path("npm").context("installing a client needs npm")?);
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
        workspace::run(npm.arg("--prefix").arg(&prefix).arg(&package))?;
        let executable = self.executable(client);
        ensure!(executable.exists(), "{package} did not bring {executable}");
        Ok(fs_err::write(finished, package)?)
    }
}

fn locate(need: Need) -> Result<(&'static str, Utf8PathBuf)> {
    match need {
        Need::Ripgrep => Ok(("rg", on_path("rg").context("ripgrep")?)),
        Need::RecentNode => {
            Ok(("node", recent_node().with_context(|| format!("Node {NODE_MAJOR} or later"))?))
        }
    }
}

/// The binary itself, since a version manager's shim does not work in an empty environment.
fn recent_node() -> Result<Utf8PathBuf> {
    let script = "process.versions.node + ' ' + process.execPath";
    let output = Command::new(on_path("node")?).args(["--print", script]).output()?;
    let answer = String::from_utf8(output.stdout)?;
    let (version, path) = answer.trim().split_once(' ').context("`node` gave no version")?;
    let major: u32 = version.split('.').next().unwrap_or_default().parse()?;
    ensure!(major >= NODE_MAJOR, "{path} is {version}");
    Ok(path.into())
}

fn on_path(name: &str) -> Result<Utf8PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&folders).map(|folder| folder.join(name)).find(|p| p.is_file());
    Ok(found.with_context(|| format!("`{name}` is not on the PATH"))?.try_into()?)
}
