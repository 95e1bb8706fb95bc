//! Tells, without reading a folder, whether its entries may have changed.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A clock that counts whole seconds may count two at a time. Any other ticks far sooner than this.
const COARSE_TICK: Duration = Duration::from_secs(2);
const FINE_TICK: Duration = Duration::from_millis(50);

/// What changes when a folder gains, loses or replaces an entry, or is itself replaced.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Stamp {
    identity: u64,
    changed: Duration,
}

impl Stamp {
    /// Whether every change after `now` gives another stamp. One within the same tick would not.
    pub fn is_final(self, now: SystemTime) -> bool {
        let tick = if self.changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        now.duration_since(UNIX_EPOCH).is_ok_and(|now| self.changed.saturating_add(tick) < now)
    }
}

/// Gives the stamps of the folders below one.
#[derive(Debug)]
pub struct Stamps(#[cfg(unix)] Option<std::fs::File>, #[cfg(not(unix))] camino::Utf8PathBuf);

#[cfg(unix)]
impl Stamps {
    pub(crate) fn below(folder: &camino::Utf8Path) -> Self {
        Self(std::fs::File::open(folder).ok())
    }

    /// That of the folder at `path`, if there is one. No program can set the time that it holds.
    #[allow(clippy::useless_conversion, reason = "the fields' types differ between systems")]
    pub fn of(&self, path: &str) -> Option<Stamp> {
        let found =
            rustix::fs::statat(self.0.as_ref()?, path, rustix::fs::AtFlags::empty()).ok()?;
        let (seconds, nanos) = (found.st_ctime.try_into(), found.st_ctime_nsec.try_into());
        let changed = Duration::new(seconds.ok()?, nanos.ok()?);
        Some(Stamp { identity: found.st_ino.into(), changed })
    }
}

#[cfg(not(unix))]
impl Stamps {
    pub(crate) fn below(folder: &camino::Utf8Path) -> Self {
        Self(folder.to_owned())
    }

    /// That of the folder at `path`, if there is one.
    pub fn of(&self, path: &str) -> Option<Stamp> {
        let found = self.0.join(path).metadata().ok()?;
        let [created, changed] =
            [found.created(), found.modified()].map(|it| it.ok()?.duration_since(UNIX_EPOCH).ok());
        Some(Stamp { identity: created?.subsec_nanos().into(), changed: changed? })
    }
}
