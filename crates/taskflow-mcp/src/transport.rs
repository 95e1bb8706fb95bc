//! Messages as lines of JSON on stdio.
//!
//! The SDK's own transport skips a malformed line without an answer. This one answers it, and
//! hands over tool calls one at a time, so that they take effect in the order in which they came.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorCode, GetExtensions, ProtocolVersion, RequestId,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::transport::Transport;
use serde::Serialize;
use serde_json::json;
use taskflow_schema::{Source, Value};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader, Stdin};
use tokio::sync::Notify;

/// Room for the largest document, with every character escaped.
const MAX_LINE_BYTES: usize = 32 << 20;

/// A tool call's arguments with their keys in the caller's order, which the SDK does not keep.
#[derive(Clone, Default)]
pub(crate) struct Arguments(pub(crate) Value);

pub(crate) struct LineTransport {
    input: BufReader<Stdin>,
    /// What has been read of the next line. It outlives a `receive` that is cancelled.
    line: Vec<u8>,
    /// Whether the line is over the limit, so that the rest of it is dropped.
    is_too_long: bool,
    /// Whether the protocol's version is the one that has batches.
    takes_batches: bool,
    batch: Option<Batch>,
    /// The request that has not been answered yet: a tool call, or any within a batch.
    pending: Option<RequestId>,
    answered: Arc<Notify>,
}

/// Messages that came on one line, and whose answers go on one line.
struct Batch {
    unread: VecDeque<Vec<u8>>,
    answers: Vec<serde_json::Value>,
}

impl LineTransport {
    pub(crate) fn on_stdio() -> Self {
        Self {
            input: BufReader::new(tokio::io::stdin()),
            line: Vec::new(),
            is_too_long: false,
            takes_batches: false,
            batch: None,
            pending: None,
            answered: Arc::default(),
        }
    }

    /// The next message of the present batch, or else the next line.
    async fn next_message(&mut self) -> Option<Result<Vec<u8>, Malformed>> {
        loop {
            if let Some(message) = self.batch.as_mut().and_then(|batch| batch.unread.pop_front()) {
                return Some(Ok(message));
            }
            if let Some(batch) = self.batch.take().filter(|batch| !batch.answers.is_empty()) {
                write_line(&batch.answers).ok()?;
            }
            let line = self.next_line().await?;
            self.batch = line.as_deref().ok().filter(|_| self.takes_batches).and_then(Batch::on);
            if self.batch.is_none() {
                return Some(line);
            }
        }
    }

    fn answer(&mut self, answer: &impl Serialize) -> io::Result<()> {
        let Some(batch) = &mut self.batch else { return write_line(answer) };
        batch.answers.push(serde_json::to_value(answer)?);
        Ok(())
    }

    /// The next line, or `None` once stdin is closed.
    async fn next_line(&mut self) -> Option<Result<Vec<u8>, Malformed>> {
        loop {
            let room = (MAX_LINE_BYTES - self.line.len()) as u64;
            let read = (&mut self.input).take(room).read_until(b'\n', &mut self.line).await.ok()?;
            if self.line.len() == MAX_LINE_BYTES && !self.line.ends_with(b"\n") {
                (self.is_too_long, self.line) = (true, Vec::new());
                continue;
            }
            let line = std::mem::take(&mut self.line);
            if std::mem::take(&mut self.is_too_long) {
                let cause =
                    format!("the message is over the limit of {} MiB", MAX_LINE_BYTES >> 20);
                return Some(Err(Malformed { code: ErrorCode::INVALID_REQUEST, cause, id: None }));
            }
            return (read > 0 || !line.is_empty()).then_some(Ok(line));
        }
    }
}

impl Batch {
    fn on(line: &[u8]) -> Option<Self> {
        let source =
            Source::decode("", line).ok().filter(|it| it.text().trim_start().starts_with('['))?;
        let messages = source.json().ok()?;
        let messages = messages.as_array().filter(|messages| !messages.is_empty())?;
        let unread = messages.iter().map(|message| message.to_string().into_bytes()).collect();
        Some(Self { unread, answers: Vec::new() })
    }
}

impl Transport<RoleServer> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let id = match &message {
            ServerJsonRpcMessage::Response(response) => Some(&response.id),
            ServerJsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let ServerJsonRpcMessage::Response(response) = &message
            && let ServerResult::InitializeResult(agreed) = &response.result
        {
            self.takes_batches = agreed.protocol_version == ProtocolVersion::V_2025_03_26;
        }
        if self.pending.take_if(|pending| Some(&*pending) == id).is_some() {
            self.answered.notify_one();
        }
        std::future::ready(self.answer(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.pending.is_some() {
            self.answered.notified().await;
        }
        loop {
            match self.next_message().await?.and_then(|line| parse(&line)) {
                Ok(None) => {}
                Ok(Some(message)) => {
                    if let ClientJsonRpcMessage::Request(request) = &message
                        && (self.batch.is_some()
                            || matches!(request.request, ClientRequest::CallToolRequest(_)))
                    {
                        self.pending = Some(request.id.clone());
                    }
                    return Some(message);
                }
                Err(Malformed { code, cause, id }) => {
                    let error = json!({"code": code, "message": cause});
                    self.answer(&json!({"jsonrpc": "2.0", "id": id, "error": error})).ok()?;
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Malformed {
    code: ErrorCode,
    cause: String,
    id: Option<RequestId>,
}

/// Parses the message on `line`. Returns `None` for a blank line, and for a response, because this
/// server sends no requests.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Malformed> {
    let not_json = |cause: String| Malformed {
        code: ErrorCode::PARSE_ERROR,
        cause: format!("the line is not JSON: {cause}"),
        id: None,
    };
    let source = Source::decode("", line).map_err(|error| not_json(error.message))?;
    if source.text().trim().is_empty() {
        return Ok(None);
    }
    let json: serde_json::Value =
        serde_json::from_str(source.text()).map_err(|error| not_json(error.to_string()))?;
    let id = json.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    let invalid = |code, cause: &str| Malformed { code, cause: cause.to_owned(), id: id.clone() };
    let (has_id, is_tool_call) = (json.get("id").is_some(), json["method"] == "tools/call");
    let not_a_request =
        "send one JSON-RPC 2.0 request on each line, with `jsonrpc`, `id` and `method`";
    match serde_json::from_value(json) {
        Ok(ClientJsonRpcMessage::Request(mut request)) if is_tool_call => {
            if !matches!(request.request, ClientRequest::CallToolRequest(_)) {
                return Err(invalid(
                    ErrorCode::INVALID_PARAMS,
                    "`params` needs a tool's `name`, and an object as `arguments`",
                ));
            }
            let ordered = source
                .json()
                .map_err(|error| invalid(ErrorCode::INVALID_PARAMS, &error.message))?;
            let arguments =
                ordered.get("params").and_then(|params| params.get("arguments")).cloned();
            request.request.extensions_mut().insert(Arguments(arguments.unwrap_or_default()));
            Ok(Some(ClientJsonRpcMessage::Request(request)))
        }
        Ok(ClientJsonRpcMessage::Request(request))
            if matches!(request.request, ClientRequest::CustomRequest(_)) =>
        {
            let cause = "there is no such method, or its `params` are wrong: call `tools/list` to see what this server does";
            Err(invalid(ErrorCode::METHOD_NOT_FOUND, cause))
        }
        Ok(message @ ClientJsonRpcMessage::Request(_)) => Ok(Some(message)),
        Ok(message @ ClientJsonRpcMessage::Notification(_)) if !has_id => Ok(Some(message)),
        Ok(ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)) => Ok(None),
        Ok(ClientJsonRpcMessage::Notification(_)) | Err(_) => {
            Err(invalid(ErrorCode::INVALID_REQUEST, not_a_request))
        }
    }
}

fn write_line(message: &impl Serialize) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all((serde_json::to_string(message)? + "\n").as_bytes())?;
    stdout.flush()
}
