//! Serves the live page of one or more projects to this machine. It is a shell like the CLI: a request comes in, a
//! library is called, and JSON goes out. What passes between the page and the server is not an API,
//! and may change in any release.
//!
//! ```no_run
//! let server = taskflow_server::Server::bind(&["my-project".into()], None)?;
//! println!("{}", server.url());
//! server.run(std::time::SystemTime::now)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod guard;
mod landings;
mod projects;
mod public_address;
mod reply;
mod routes;
mod state;
mod syncing;
mod watch;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use camino::Utf8PathBuf;
use taskflow_project::Error;
use taskflow_project::fs::FsError;
use taskflow_project::schema::{Code, Diagnostic};

use crate::guard::Guard;
use crate::projects::Projects;
pub use crate::public_address::PublicAddress;
use crate::watch::Follower;

/// Below the ports that systems hand out by themselves.
const USUAL_PORTS: Range<u16> = 20_000..30_000;

/// Each thread that has loaded a large project keeps much of that memory.
const WORKERS: usize = 3;

/// A server that has its port, and will follow the projects' files.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    projects: Projects,
    followers: Vec<Follower>,
}

impl Server {
    /// Takes `port` on loopback for the projects in `folders`. 0 means any free one. A project that
    /// is broken or missing is shown as such.
    ///
    /// `None` means the same one each time if that is free, since a browser keeps drafts by port.
    pub fn bind(folders: &[Utf8PathBuf], port: Option<u16>) -> Result<Self, Error> {
        let projects = Projects::open(folders);
        let key = projects.0.first().map_or("", |first| &first.key);
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => listen(port).map_err(|error| unusable(port, &error))?,
            None => listen(usual_port(key)).or_else(|_| listen(0)).map_err(FsError::from)?,
        };
        let guard = listener.local_addr().and_then(|address| Guard::new(address.port()));
        let followers = projects.lives().cloned().map(Follower::new);
        let followers = followers.collect::<Result<_, _>>().map_err(FsError::from)?;
        Ok(Self { listener, guard: guard.map_err(FsError::from)?, projects, followers })
    }

    /// Also accepts what the user's own proxy or tunnel brings from `address`. Gives the page's
    /// address there, whose token can only read, answer and decide.
    pub fn admit_from(&mut self, address: PublicAddress) -> Result<String, Error> {
        Ok(self.guard.admit_from(address).map_err(FsError::from)?)
    }

    /// With `true`, the server never reaches a remote. By default it syncs as the commands do, and
    /// also every half minute.
    #[must_use]
    pub fn offline(self, is_offline: bool) -> Self {
        self.projects.lives().for_each(|live| live.set_offline(is_offline));
        self
    }

    /// The page's address. Whoever on this machine knows it can change the projects.
    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Serves until the process ends. `now` gives the time of each task event.
    pub fn run(self, now: fn() -> SystemTime) -> io::Result<()> {
        let Self { listener, guard, projects, followers } = self;
        for follower in followers {
            std::thread::spawn(move || follower.run());
        }
        // One remote that hangs must not hold up the others.
        for live in projects.lives().map(Arc::clone) {
            std::thread::spawn(move || syncing::keep_in_step(&live, now));
        }
        listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(WORKERS).build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            axum::serve(listener, routes::router(Arc::new(projects), guard, now)).await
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
