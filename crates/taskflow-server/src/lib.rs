//! Serves a project's live page to this machine. It is a shell like the CLI: a request comes in, a
//! library is called, and JSON goes out. What passes between the page and the server is not an API,
//! and may change in any release.
//!
//! ```no_run
//! let server = taskflow_server::Server::bind("my-project", None)?;
//! println!("{}", server.url());
//! server.run(std::time::SystemTime::now)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod guard;
mod landings;
mod reply;
mod routes;
mod state;
mod syncing;
mod watch;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use camino::Utf8Path;
use taskflow_project::Error;
use taskflow_project::fs::{FsError, Root};
use taskflow_project::schema::{Code, Diagnostic};

use crate::guard::Guard;
use crate::state::Live;
use crate::watch::Follower;

/// Below the ports that systems hand out by themselves.
const USUAL_PORTS: Range<u16> = 20_000..30_000;

/// Each thread that has loaded a large project keeps much of that memory.
const WORKERS: usize = 3;

/// The threads that one request may use.
const THREADS: NonZeroUsize = NonZeroUsize::new(2).expect("2 is not zero");

/// A server that has its port, and will follow the project's files.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    live: Arc<Live>,
    follower: Follower,
}

impl Server {
    /// Takes `port` on loopback for the project in `root`. 0 means any free one.
    ///
    /// `None` means the same one each time if that is free, since a browser keeps drafts by port.
    pub fn bind(root: impl AsRef<Utf8Path>, port: Option<u16>) -> Result<Self, Error> {
        let live = Arc::new(Live::new(Root::open(root)?.with_threads(THREADS)));
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => listen(port).map_err(|error| unusable(port, &error))?,
            None => listen(usual_port(live.key())).or_else(|_| listen(0)).map_err(FsError::from)?,
        };
        let guard = listener.local_addr().and_then(|address| Guard::new(address.port()));
        let follower = Follower::new(Arc::clone(&live)).map_err(FsError::from)?;
        Ok(Self { listener, guard: guard.map_err(FsError::from)?, live, follower })
    }

    /// With `true`, the server never reaches a remote. By default it syncs as the commands do, and
    /// also every half minute.
    #[must_use]
    pub fn offline(self, is_offline: bool) -> Self {
        self.live.set_offline(is_offline);
        self
    }

    /// The page's address. Whoever on this machine knows it can change the project.
    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Serves until the process ends. `now` gives the time of each task event.
    pub fn run(self, now: fn() -> SystemTime) -> io::Result<()> {
        let Self { listener, guard, live, follower } = self;
        std::thread::spawn(move || follower.run());
        let synced = Arc::clone(&live);
        std::thread::spawn(move || syncing::keep_in_step(&synced, now));
        listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(WORKERS).build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            axum::serve(listener, routes::router(live, guard, now)).await
        })
    }
}

fn usual_port(key: &str) -> u16 {
    let number = key.get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
    USUAL_PORTS.start + number.unwrap_or(0) % (USUAL_PORTS.end - USUAL_PORTS.start)
}

fn unusable(port: u16, error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        io::ErrorKind::AddrInUse => format!("port {port} is taken by another program"),
        _ => format!("port {port} cannot be used: {error}"),
    };
    Diagnostic::error(Code::PortUnavailable, message)
        .help("Choose another with `--port`, or leave that out to get a free one.")
}
