//! A scripted model API on loopback, which saves each request that it gets.

mod dialect;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;

pub(super) use dialect::{Dialect, Reply};

/// Each jail has a network of its own, so the port is always free.
pub(super) const URL: &str = "http://127.0.0.1:8765";
pub(super) const KEY: &str = "fake-key-for-tests";

/// The words in a subagent's prompt by which the model knows that it is that subagent.
pub(super) const SUBAGENT_MARK: &str = "You are the scripted subagent.";

struct Model {
    dialect: Dialect,
    replies: Vec<Reply>,
    record: Utf8PathBuf,
    requests: usize,
}

/// Serves until the process ends.
pub(super) fn start(dialect: Dialect, replies: Vec<Reply>, record: &Utf8Path) -> Result<()> {
    let listener = TcpListener::bind(URL.trim_start_matches("http://"))?;
    let model = Model { dialect, replies, record: record.into(), requests: 0 };
    let model = Arc::new(Mutex::new(model));
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let model = Arc::clone(&model);
            // Clients open connections that they never use, so a broken one is no failure.
            thread::spawn(move || respond(&stream, &model));
        }
    });
    Ok(())
}

/// Where the request with this number, counted from 1, is saved.
pub(super) fn request_path(record: &Utf8Path, number: usize) -> Utf8PathBuf {
    record.join(format!("request-{number:02}.json"))
}

fn respond(mut stream: &TcpStream, model: &Mutex<Model>) -> Result<()> {
    let (target, body) = read_request(stream)?;
    let events = model.lock().unwrap_or_else(PoisonError::into_inner).answer(&target, &body)?;
    let status = if events.is_some() { "200 OK" } else { "404 Not Found" };
    let events = events.unwrap_or_default();
    let head = format!("content-type: text/event-stream\r\ncontent-length: {}", events.len());
    Ok(write!(stream, "HTTP/1.1 {status}\r\n{head}\r\nconnection: close\r\n\r\n{events}")?)
}

/// The request's path, without its query, and its body.
fn read_request(stream: &TcpStream) -> Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let first = lines.next().unwrap_or_default();
    let mut length = 0;
    for header in lines.take_while(|line| !line.is_empty()) {
        if let Some(value) = header.to_ascii_lowercase().strip_prefix("content-length:") {
            length = value.trim().parse()?;
        }
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    Ok((first.split([' ', '?']).nth(1).unwrap_or_default().to_owned(), body))
}

impl Model {
    fn answer(&mut self, path: &str, body: &[u8]) -> Result<Option<String>> {
        let (endpoint, events) = self.dialect.api();
        if !path.ends_with(endpoint) {
            return Ok(None);
        }
        let request: Value = serde_json::from_slice(body)?;
        self.requests += 1;
        fs_err::write(request_path(&self.record, self.requests), format!("{request:#}\n"))?;

        // A request without tools is an aside, such as for a title, and is not in the script.
        let is_a_turn = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
        let is_subagent = is_told_of_subagent(request);
        let next = self.replies.iter().position(|reply| reply.by_subagent == is_subagent);
        let reply = next.filter(|_| is_a_turn).map(|index| self.replies.remove(index));
        Ok(Some(events(reply.as_ref(), &format!("turn_{}", self.requests))))
    }
}

/// Whether the mark is in what the model is told. It may also have put it in a brief itself.
fn is_told_of_subagent(mut request: Value) -> bool {
    if let Some(messages) = request.get_mut("messages").and_then(Value::as_array_mut) {
        messages.retain(|message| message["role"] != "assistant");
    }
    request.to_string().contains(SUBAGENT_MARK)
}
