//! Tries a packaged `taskflow` in a new folder, as its first user would.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use crate::workspace::{self, Binary, Scratch};

/// `path` is the whole `PATH`, so the binary finds no Rust, and no Node unless that is there.
pub(crate) fn run(binary: &Utf8Path, path: &str) -> Result<()> {
    let (taskflow, project) = (Binary::at(binary), Scratch::new()?);
    let command = |line: &str| {
        let mut command = taskflow.command(&project.path, &line.split(' ').collect::<Vec<_>>());
        command.env_clear().env("PATH", path);
        command
    };
    for line in ["init", "new flow ship", "check --strict", "view"] {
        workspace::output(&mut command(line))?;
    }
    let refusal = command("task next").output()?.status;
    ensure!(refusal.code() == Some(1), "`task next` without tasks ended with {refusal}");

    let mut ui = command("ui --no-open --port 0");
    let mut server = ui.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let host = server.stdout.take().context("the server has no stdout").and_then(fetch_page);
    // Not `Child::kill`, whose signal npm's launcher could not pass on.
    workspace::run(Command::new("sh").args(["-c", &format!("kill {}", server.id())]))?;
    server.wait()?;
    ensure!(TcpStream::connect(host?).is_err(), "the server has outlived {binary}");
    println!("{binary} runs `init`, `check` and `ui`.");
    Ok(())
}

/// Fetches all that the page loads from the server that prints to `stdout`, and gives its host.
pub(crate) fn fetch_page(stdout: ChildStdout) -> Result<String> {
    let url = BufReader::new(stdout).lines().next().context("`ui` printed nothing")??;
    let address = url.trim_start_matches("http://").split_once("/#token=");
    let (host, token) = address.with_context(|| format!("`ui` printed {url}"))?;
    let get = |path: &str| -> Result<String> {
        let mut stream = TcpStream::connect(host)?;
        let headers = format!("Host: {host}\r\nAuthorization: Bearer {token}");
        stream.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n\r\n").as_bytes())?;
        let reply = io::read_to_string(stream)?;
        ensure!(reply.starts_with("HTTP/1.0 200"), "{path} gave {reply}");
        Ok(reply)
    };
    ensure!(get("/api/definitions")?.contains("custom:ship"), "the page lacks the project's flow");
    let shell = get("/")?;
    let assets: Vec<_> = shell.split('"').filter(|it| it.starts_with("/assets/")).collect();
    ensure!(!assets.is_empty(), "the page loads no script");
    assets.into_iter().try_for_each(|path| get(path).map(drop))?;
    Ok(host.to_owned())
}
