//! A file's content and mode, in memory.

use std::sync::Arc;

/// A file's content and mode. Clones share the content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    bytes: Arc<[u8]>,
    executable: bool,
    /// The exact Unix mode, if the file has been on a disk. A new file's follows the umask.
    mode: Option<u32>,
}

impl File {
    /// Whether this system has executable bits.
    pub const HAS_MODES: bool = cfg!(unix);

    /// A new file that is not executable.
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { bytes: bytes.into(), executable: false, mode: None }
    }

    /// The same mode, with other content.
    #[must_use]
    pub fn with_bytes(&self, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { bytes: bytes.into(), ..*self }
    }

    /// The same file, which whoever can read it can or cannot run.
    #[must_use]
    pub fn with_executable(self, executable: bool) -> Self {
        if executable == self.executable {
            return self;
        }
        let changed = |mode| if executable { mode | (mode & 0o444) >> 2 } else { mode & !0o111 };
        Self { executable, mode: self.mode.map(changed), ..self }
    }

    /// The same content, in a file that only its owner can read.
    #[must_use]
    pub fn private(self) -> Self {
        Self { executable: false, mode: Self::HAS_MODES.then_some(0o600), ..self }
    }

    /// The content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content, without copying it.
    pub fn shared_bytes(&self) -> Arc<[u8]> {
        self.bytes.clone()
    }

    /// Whether its owner can run it.
    pub fn is_executable(&self) -> bool {
        self.executable
    }

    #[cfg(unix)]
    pub(crate) fn found(bytes: Vec<u8>, metadata: &std::fs::Metadata) -> Self {
        let mode = std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777;
        Self { bytes: bytes.into(), executable: mode & 0o100 != 0, mode: Some(mode) }
    }

    #[cfg(not(unix))]
    pub(crate) fn found(bytes: Vec<u8>, _: &std::fs::Metadata) -> Self {
        Self::new(bytes)
    }

    /// Creates an empty file with this one's mode, and never through a link.
    pub(crate) fn create_empty(&self, path: &camino::Utf8Path) -> std::io::Result<fs_err::File> {
        let mut options = fs_err::OpenOptions::new();
        options.write(true).create_new(true);
        #[cfg(unix)]
        {
            use fs_err::os::unix::fs::OpenOptionsExt;
            options.mode(self.mode.unwrap_or(if self.executable { 0o777 } else { 0o666 }));
        }
        let file = options.open(path)?;
        #[cfg(unix)]
        if let Some(mode) = self.mode {
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))?;
        }
        Ok(file)
    }
}
