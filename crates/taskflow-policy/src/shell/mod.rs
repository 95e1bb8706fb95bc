//! Reads a line of shell for the commands that it runs and the files that it names.

mod arguments;
mod braces;
mod documents;
mod files;
mod scope;
mod script;
mod walk;
mod words;
mod wrappers;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use camino::Utf8Path;

pub(crate) use self::files::patched_files;
pub use self::script::Flaw;
pub(crate) use self::script::{Access, FileUse, Script, squeezed, unquoted};
use self::script::{MAX_BRACKETS, MAX_BYTES, MAX_SUBSTITUTIONS};
use self::walk::Walk;

/// The parser backtracks, so that some short lines would outlast the harness's patience with a hook,
/// and the call would then run.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The parser recurses. Only what is used of its stack is ever mapped.
const STACK_PER_BYTE: usize = 4 << 10;
const LEAST_STACK: usize = 4 << 20;

impl Script {
    /// Reads `line`. The parser has a thread of its own, so that no input takes the caller down.
    pub(crate) fn read(line: &str, home: Option<&Utf8Path>) -> Self {
        if line.len() > MAX_BYTES {
            return Self::unread(Flaw::TooLong, line);
        }
        if is_too_deep(documents::hidden(line).as_deref().unwrap_or(line)) {
            return Self::unread(Flaw::TooDeep, line);
        }
        let (text, home) = (line.to_owned(), home.map(ToString::to_string));
        let (sender, receiver) = mpsc::channel();
        let parser = thread::Builder::new().stack_size(LEAST_STACK + line.len() * STACK_PER_BYTE);
        // If it cannot start, or panics, the sender is dropped and the wait ends.
        let _ = parser.spawn(move || sender.send(Walk::script(&text, home)));
        receiver.recv_timeout(TIME_LIMIT).unwrap_or_else(|_| Self::unread(Flaw::Intricate, line))
    }
}

/// Counts brackets without regard to quotes, since it must not parse. What it misses meets the
/// limit of time.
fn is_too_deep(line: &str) -> bool {
    let (mut open, mut substitutions, mut previous) = (Vec::new(), 0, 0);
    line.bytes().any(|byte| {
        match byte {
            b'(' | b'{' | b'[' => {
                open.push(previous == b'$');
                substitutions += usize::from(previous == b'$');
            }
            b')' | b'}' | b']' => substitutions -= usize::from(open.pop() == Some(true)),
            _ => {}
        }
        previous = byte;
        open.len() > MAX_BRACKETS || substitutions > MAX_SUBSTITUTIONS
    })
}
