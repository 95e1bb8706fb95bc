//! A running `taskflow ui`, and requests to it.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::workspace;

/// The arguments of a server that opens no browser and takes any free port.
pub(crate) const UI: [&str; 4] = ["ui", "--no-open", "--port", "0"];

/// The server, which is stopped when this is dropped.
pub(crate) struct Served {
    server: Child,
    pub(crate) host: String,
    token: String,
}

impl Served {
    pub(crate) fn start(ui: &mut Command) -> Result<Self> {
        let mut server = ui.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let stdout = server.stdout.take().context("the server has no stdout")?;
        let mut served = Self { server, host: String::new(), token: String::new() };
        let url = BufReader::new(stdout).lines().next().context("`ui` printed nothing")??;
        let address = url.trim_start_matches("http://").split_once("/#token=");
        let (host, token) = address.with_context(|| format!("`ui` printed {url}"))?;
        (served.host, served.token) = (host.to_owned(), token.to_owned());
        Ok(served)
    }

    /// The whole reply to a request that must succeed. One with a `body` is a POST.
    pub(crate) fn ask(&self, path: &str, body: &str) -> Result<String> {
        let (Self { host, token, .. }, length) = (self, body.len());
        let method = if body.is_empty() { "GET" } else { "POST" };
        let request = format!(
            "{method} {path} HTTP/1.0\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n\
             Origin: http://{host}\r\nContent-Type: application/json\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        );
        let mut stream = TcpStream::connect(host)?;
        stream.write_all(request.as_bytes())?;
        let reply = io::read_to_string(stream)?;
        ensure!(reply.starts_with("HTTP/1.0 200"), "{path} gave {reply}");
        Ok(reply)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // Not `Child::kill`, whose signal npm's launcher could not pass on.
        let kill = format!("kill {}", self.server.id());
        if workspace::run(Command::new("sh").args(["-c", &kill])).is_ok() {
            let _ = self.server.wait();
        }
    }
}
