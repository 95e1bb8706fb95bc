//! Shows that the packages, and a clone of the repository, each hold all that the binary needs.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use crate::workspace::{self, Binary, Scratch, cargo, write_text};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const IN_EVERY_PACKAGE: [&str; 3] = ["LICENSE-MIT", "LICENSE-APACHE", "README.md"];

/// Works on the last commit, and builds in a folder of its own.
pub(crate) fn run() -> Result<()> {
    let scratch = Scratch::new()?;
    let build = workspace::target().join("packaging");
    workspace::run(
        cargo("package --workspace --exclude xtask --locked --no-verify")
            .env("CARGO_TARGET_DIR", &build),
    )?;

    let mut patches = "[patch.crates-io]\n".to_owned();
    for entry in workspace::root().join("crates").read_dir_utf8()? {
        let name = entry?.file_name().to_owned();
        let archive = build.join(format!("package/{name}-{VERSION}.crate"));
        workspace::run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&scratch.path))?;
        let folder = format!("{name}-{VERSION}");
        for file in IN_EVERY_PACKAGE {
            ensure!(scratch.path.join(&folder).join(file).is_file(), "{name} lacks {file}");
        }
        patches += &format!("{name} = {{ path = \"{folder}\" }}\n");
    }
    write_text(&scratch.path.join(".cargo/config.toml"), &patches)?;

    let install = |source: &str| {
        let mut install = cargo(&format!("install --debug --force --root . {source}"));
        workspace::run(install.current_dir(&scratch.path).env("CARGO_TARGET_DIR", &build))?;
        works(&scratch.path.join("bin/taskflow"))
    };
    install(&format!("--path taskflow-cli-{VERSION}"))?;
    fs_err::remove_dir_all(scratch.path.join(".cargo"))?;
    fs_err::create_dir(scratch.path.join("clone"))?;
    workspace::run(
        Command::new("git")
            .args(["clone", "--quiet"])
            .arg(workspace::root())
            .arg(scratch.path.join("clone")),
    )?;
    install(&format!("--locked --git file://{}/clone taskflow-cli", scratch.path))
}

/// The binary finds no other program on its `PATH`, and so no Node.
fn works(binary: &Utf8Path) -> Result<()> {
    let (taskflow, project) = (Binary::at(binary), Scratch::new()?);
    let command = |line: &str| {
        let mut command = taskflow.command(&project.path, &line.split(' ').collect::<Vec<_>>());
        command.env("PATH", "");
        command
    };
    for line in ["init", "new flow ship", "check --strict", "view"] {
        workspace::output(&mut command(line))?;
    }
    let mut server = command("ui --no-open --port 0").stdout(Stdio::piped()).spawn()?;
    let served = server.stdout.take().context("the server has no stdout").and_then(serves_the_page);
    server.kill()?;
    server.wait()?;
    served
}

fn serves_the_page(stdout: ChildStdout) -> Result<()> {
    let url = BufReader::new(stdout).lines().next().context("`ui` printed nothing")??;
    let address = url.trim_start_matches("http://").split_once("/#token=");
    let (host, token) = address.with_context(|| format!("`ui` printed {url}"))?;
    let get = |path: &str| -> Result<String> {
        let mut stream = TcpStream::connect(host)?;
        write!(
            stream,
            "GET {path} HTTP/1.0\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n\r\n"
        )?;
        let reply = io::read_to_string(stream)?;
        ensure!(reply.starts_with("HTTP/1.0 200"), "{path} gave {reply}");
        Ok(reply)
    };
    ensure!(get("/api/definitions")?.contains("custom:ship"), "the page lacks the project's flow");
    let shell = get("/")?;
    let assets: Vec<_> = shell.split('"').filter(|it| it.starts_with("/assets/")).collect();
    ensure!(!assets.is_empty(), "the page loads no script");
    assets.into_iter().try_for_each(|path| get(path).map(drop))
}
