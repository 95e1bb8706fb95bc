//! Whether a harness's process is still there.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Process {
    id: i32,
    /// A container or a sandbox that shares the clone has process ids of its own.
    namespace: Option<String>,
}

impl Process {
    pub(crate) fn with_id(id: u32) -> Option<Self> {
        // Process 1 adopts a hook whose harness has gone.
        Some(Self { id: id.try_into().ok().filter(|id| *id > 1)?, namespace: namespace() })
    }

    /// Whether it has surely ended.
    pub(crate) fn is_gone(&self) -> bool {
        !exists(self.id) && self.namespace == namespace()
    }
}

fn namespace() -> Option<String> {
    std::fs::read_link("/proc/self/ns/pid").ok()?.into_os_string().into_string().ok()
}

#[cfg(unix)]
fn exists(id: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(id.max(0)).is_none_or(|id| test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn exists(_: i32) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_process_of_this_namespace_can_be_gone() {
        let mut child = std::process::Command::new("true").spawn().unwrap();
        child.wait().unwrap();
        let ended = Process::with_id(child.id()).unwrap();
        assert!(ended.is_gone());
        assert!(!Process { namespace: Some("another".into()), ..ended }.is_gone());
        assert!(!Process::with_id(std::process::id()).unwrap().is_gone());
    }
}
