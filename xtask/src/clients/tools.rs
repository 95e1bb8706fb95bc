//! The programs that a run needs: the pinned clients, what they depend on, and taskflow itself.

use std::collections::BTreeMap;
use std::env;

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;

use super::client::{Client, Need};
use crate::npm;
use crate::workspace::{self, Binary};

pub(super) struct Tools {
    /// What a client finds on its `PATH` beside the system's programs, by name.
    pub(super) programs: BTreeMap<&'static str, Utf8PathBuf>,
}

impl Tools {
    /// Builds taskflow and installs `clients`, once all that they need is known to be there.
    pub(super) fn prepare<'a>(clients: impl Iterator<Item = &'a Client>) -> Result<Self> {
        let clients: BTreeMap<_, _> = clients.map(|client| (client.name, client)).collect();
        let mut programs = BTreeMap::from([("xtask", env::current_exe()?.try_into()?)]);

        let mut missing = Vec::new();
        for client in clients.values() {
            match client.needs.map(locate) {
                Some(Ok((name, path))) => drop(programs.insert(name, path)),
                Some(Err(error)) => missing.push(format!("{} needs {error:#}", client.name)),
                None => {}
            }
        }
        ensure!(missing.is_empty(), "nothing was run:\n{}", missing.join("\n"));

        programs.insert("taskflow", Binary::debug()?.path);
        let tools = Self { programs };
        clients.values().try_for_each(|client| tools.install(client))?;
        Ok(tools)
    }

    pub(super) fn executable(&self, client: &Client) -> Utf8PathBuf {
        let arch = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
        prefix(client).join("node_modules").join(client.executable.replace("ARCH", arch))
    }

    /// No install script runs, so none of a client's code runs outside its jail.
    fn install(&self, client: &Client) -> Result<()> {
        let package = format!("{}@{}", client.package, client.version);
        npm::install(&prefix(client), &package)?;
        let executable = self.executable(client);
        ensure!(executable.exists(), "{package} did not bring {executable}");
        Ok(())
    }
}

fn prefix(client: &Client) -> Utf8PathBuf {
    workspace::target().join(format!("clients/{}-{}", client.name, client.version))
}

fn locate(need: Need) -> Result<(&'static str, Utf8PathBuf)> {
    Ok(match need {
        Need::Ripgrep => ("rg", on_path("rg").context("ripgrep")?),
        Need::RecentNode => ("node", npm::recent_node().context("a recent Node")?),
    })
}

fn on_path(name: &str) -> Result<Utf8PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&folders).map(|folder| folder.join(name)).find(|p| p.is_file());
    Ok(found.with_context(|| format!("`{name}` is not on the PATH"))?.try_into()?)
}
