//! Runs the page's own tools, which are those of `package.json`.

use std::process::Command;

use anyhow::Result;

use crate::workspace::{self, Binary};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The browsers to test in
    #[arg(long, value_delimiter = ',', default_values = ["chromium", "firefox"])]
    browsers: Vec<String>,
    /// Take the README's picture of the page, and test nothing
    #[arg(long)]
    picture: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let taskflow = Binary::debug()?;
    if args.picture {
        return workspace::run(script(&taskflow, "picture")?.arg("docs/page.png"));
    }
    install_tools()?;
    for check in ["lint", "types", "unit"] {
        workspace::run(&mut npm(&["run", check]))?;
    }
    args.browsers.iter().try_for_each(|browser| {
        let mut tests = npm(&["test"]);
        workspace::run(tests.env("TASKFLOW", &taskflow.path).env("TASKFLOW_BROWSER", browser))
    })
}

/// One of `browser-tests/scripts/`, with the packages that it needs.
pub(crate) fn script(taskflow: &Binary, name: &str) -> Result<Command> {
    install_tools()?;
    let mut node = Command::new("node");
    node.arg(format!("browser-tests/scripts/{name}.js")).env("TASKFLOW", &taskflow.path);
    node.current_dir(workspace::root());
    Ok(node)
}

fn install_tools() -> Result<()> {
    workspace::output(&mut npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"])).map(drop)
}

fn npm(args: &[&str]) -> Command {
    let mut npm = Command::new("npm");
    npm.args(args).current_dir(workspace::root());
    npm
}
