//! Who may use the server. It can write hooks, so whoever may use it can run code.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use taskflow_project::install::Digest;
use taskflow_project::schema::{Code, Subcommand, hint};

use crate::public_address::PublicAddress;
use crate::reply::refusal;

pub(crate) const MAX_BODY_BYTES: usize = 8 << 20;

const HEADERS: [(&str, &str); 8] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
    // Otherwise a proxy may hold the events back.
    ("x-accel-buffering", "no"),
];

/// What the holder of a token may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rights {
    All,
    /// Read, answer and decide.
    Decide,
}

pub(crate) struct Guard {
    port: u16,
    token: String,
    /// The address of the user's proxy, with its own token.
    public: Option<(PublicAddress, String)>,
}

impl Guard {
    pub(crate) fn new(port: u16) -> io::Result<Self> {
        Ok(Self { port, token: new_token()?, public: None })
    }

    /// The token follows the `#`, since a browser sends that part to nobody.
    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.token)
    }

    pub(crate) fn admit_from(&mut self, address: PublicAddress) -> io::Result<String> {
        let (address, token) = self.public.insert((address, new_token()?));
        Ok(format!("{}/#token={token}", address.origin()))
    }

    fn is_own_host(&self, host: &str) -> bool {
        // A browser leaves out the port that HTTP has by default.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }

    /// Another site may point its own name at this machine, or post to it from afar.
    fn is_local(&self, headers: &HeaderMap) -> bool {
        let host = text(headers, header::HOST).unwrap_or_default();
        self.is_own_host(host) && comes_from(headers, &format!("http://{host}"))
    }

    /// A proxy may keep the host's name, or put this server's in its place.
    fn is_public(&self, headers: &HeaderMap) -> bool {
        let host = text(headers, header::HOST).unwrap_or_default();
        self.public.as_ref().is_some_and(|(address, _)| {
            (host.eq_ignore_ascii_case(&address.host) || self.is_own_host(host))
                && comes_from(headers, &address.origin())
        })
    }

    fn rights(&self, headers: &HeaderMap) -> Option<Rights> {
        let given = text(headers, header::AUTHORIZATION)?.strip_prefix("Bearer ")?;
        // The comparison is of digests, so that its duration says nothing of the token.
        let is =
            |token: &str| Digest::of_file(given.as_bytes()) == Digest::of_file(token.as_bytes());
        if is(&self.token) && self.is_local(headers) {
            return Some(Rights::All);
        }
        self.public.as_ref().filter(|(_, token)| is(token)).map(|_| Rights::Decide)
    }
}

fn new_token() -> io::Result<String> {
    let mut random = [0; 24];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(random.map(|byte| format!("{byte:02x}")).concat())
}

fn comes_from(headers: &HeaderMap, origin: &str) -> bool {
    headers.get_all(header::ORIGIN).iter().all(|from| from == origin)
}

impl std::fmt::Debug for Guard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Guard").field("port", &self.port).finish_non_exhaustive()
    }
}

/// Refuses a request that is foreign or too large, and gives every answer its security headers.
pub(crate) async fn admit(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let length =
        text(request.headers(), header::CONTENT_LENGTH).and_then(|it| it.parse::<u64>().ok());
    let mut response = if !guard.is_local(request.headers()) && !guard.is_public(request.headers())
    {
        let help = hint!["Open the address that ", Subcommand::Ui, " printed."];
        let message = "the request is not from the page";
        refusal(StatusCode::FORBIDDEN, Code::ForeignRequest, message, help)
    } else if length.is_some_and(|length| length > MAX_BODY_BYTES as u64) {
        let message = format!("the request is over the limit of {} MiB", MAX_BODY_BYTES >> 20);
        let help = "Shorten the text, or split it in two.";
        refusal(StatusCode::PAYLOAD_TOO_LARGE, Code::Limit, &message, help.into())
    } else {
        next.run(request).await
    };
    let headers = HEADERS
        .map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

/// Refuses a request for data that lacks a token, and gives any other its [`Rights`].
pub(crate) async fn require_token(
    State(guard): State<Arc<Guard>>,
    mut request: Request,
    next: Next,
) -> Response {
    if let Some(rights) = guard.rights(request.headers()) {
        request.extensions_mut().insert(rights);
        return next.run(request).await;
    }
    let help =
        hint!["Open the address that ", Subcommand::Ui, " printed. It is new at each start."];
    let message = "the page does not have this server's token";
    refusal(StatusCode::UNAUTHORIZED, Code::NoToken, message, help)
}

/// The answer to a request that needs more than [`Rights::Decide`].
pub(crate) fn not_from_afar() -> Response {
    let message = "this address can only read tasks, answer questions and decide";
    let help = hint!["Use the page on the machine where ", Subcommand::Ui, " runs."];
    refusal(StatusCode::FORBIDDEN, Code::ForeignRequest, message, help)
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
