//! Tells, without reading a folder, whether its entries may have changed.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use camino::Utf8Path;

/// A clock that counts whole seconds may count two at a time. Any other ticks far sooner than this.
const COARSE_TICK: Duration = Duration::from_secs(2);
const FINE_TICK: Duration = Duration::from_millis(50);

/// What changes when a file is written, when a folder gains, loses or replaces an entry, and when
/// either is itself replaced.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Stamp {
    identity: u64,
    changed: Duration,
}

/// Gives the stamps of what lies below one folder.
#[derive(Debug)]
pub struct Stamps {
    #[cfg(unix)]
    folder: Option<std::fs::File>,
    #[cfg(not(unix))]
    folder: camino::Utf8PathBuf,
    now: Duration,
}

impl Stamps {
    #[expect(
        clippy::disallowed_methods,
        reason = "a stamp is compared with the system's own clock"
    )]
    pub(crate) fn below(folder: &Utf8Path) -> Self {
        Self {
            #[cfg(unix)]
            folder: std::fs::File::open(folder).ok(),
            #[cfg(not(unix))]
            folder: folder.to_owned(),
            now: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default(),
        }
    }

    /// That of the entry at `path`. One that has just changed has none, since another change within
    /// the same tick of the clock would not show.
    pub fn of(&self, path: &str) -> Option<Stamp> {
        self.read(path).filter(|Stamp { changed, .. }| {
            let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
            changed.saturating_add(tick) < self.now
        })
    }

    /// Unlike the time of modification, no program can set the one that this takes.
    #[cfg(unix)]
    #[allow(clippy::useless_conversion, reason = "the fields' types differ between systems")]
    fn read(&self, path: &str) -> Option<Stamp> {
        let found =
            rustix::fs::statat(self.folder.as_ref()?, path, rustix::fs::AtFlags::empty()).ok()?;
        let (seconds, nanos) = (found.st_ctime.try_into(), found.st_ctime_nsec.try_into());
        let changed = Duration::new(seconds.ok()?, nanos.ok()?);
        Some(Stamp { identity: found.st_ino.into(), changed })
    }

    #[cfg(not(unix))]
    fn read(&self, path: &str) -> Option<Stamp> {
        let found = self.folder.join(path).metadata().ok()?;
        let [created, changed] =
            [found.created(), found.modified()].map(|it| it.ok()?.duration_since(UNIX_EPOCH).ok());
        Some(Stamp { identity: created?.subsec_nanos().into(), changed: changed? })
    }
}
