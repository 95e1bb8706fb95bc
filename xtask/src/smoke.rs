//! Tries a packaged `taskflow` in a new folder, as its first user would.

use std::net::TcpStream;
use std::process::Command;

use anyhow::{Result, ensure};
use camino::Utf8Path;

use crate::served::{Served, UI};
use crate::workspace::{self, Scratch};

const SET_UP: &str = r#"
git init -q -b main && git config user.name test && git config user.email test@example.com
taskflow init --check 'test -e work.txt' --flow default --flow quick
taskflow new flow ship
taskflow check --strict
taskflow view
taskflow task next || test $? = 1
"#;

const LANDING: &str = r#"
git add -A && git commit -qm Start
taskflow task new Work --flow quick
taskflow task start work --branch
echo Done > work.txt && git add -A && git commit -qm Work
taskflow verify work
taskflow advance work --agent quick/change
taskflow approve work --land
test "$(git show main:work.txt)" = Done
"#;

/// The `PATH` holds the folder of `binary`, git and `sh`: no Rust, and no Node unless it is there.
pub(crate) fn run(binary: &Utf8Path) -> Result<()> {
    let (tools, scratch) = (Scratch::new()?, Scratch::new()?);
    let link = r#"ln -s "$(command -v git)" "$(command -v sh)" ."#;
    workspace::run(Command::new("sh").args(["-c", link]).current_dir(&tools.path))?;
    let project = scratch.path.join("project");
    fs_err::create_dir(&project)?;
    let command = |program: &Utf8Path| {
        let path = format!("{}:{}", binary.parent().unwrap_or(binary), tools.path);
        let mut command = Command::new(program);
        command.env_clear().env("PATH", path).current_dir(&project);
        command
    };
    for script in [SET_UP, LANDING] {
        workspace::output(command(&tools.path.join("sh")).args(["-exc", script]))?;
    }
    let host = fetch_page(command(binary).args(UI))?;
    ensure!(TcpStream::connect(host).is_err(), "the server has outlived {binary}");
    println!("{binary} runs `init`, `check`, `ui` and a landing.");
    Ok(())
}

/// Starts the server `ui`, fetches all that the page loads, stops it, and gives the host that it had.
pub(crate) fn fetch_page(ui: &mut Command) -> Result<String> {
    let served = Served::start(ui)?;
    let get = |path: &str| served.ask(path, "");
    ensure!(get("/api/definitions")?.contains("custom:ship"), "the page lacks the project's flow");
    let shell = get("/")?;
    let assets: Vec<_> = shell.split('"').filter(|it| it.starts_with("/assets/")).collect();
    ensure!(!assets.is_empty(), "the page loads no script");
    assets.into_iter().try_for_each(|path| get(path).map(drop))?;
    Ok(served.host.clone())
}
