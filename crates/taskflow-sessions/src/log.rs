//! The files of the log: one for each session, to which hooks append without a lock.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use sha2::{Digest, Sha256};
use taskflow_git::{Folder, Repository};
use taskflow_schema::{Level, Source};

use crate::entry::{Activity, Entry, Sighting};
use crate::session::{Session, State};

/// A session's file is cut down once it has grown to this size.
const MAX_BYTES: u64 = 16 << 10;

/// How many sessions stay, beside the last one of each worktree.
const KEPT: usize = 100;

/// The sessions of one clone, which all its worktrees share and git never sees.
#[derive(Debug, Clone)]
pub struct Log {
    folder: Folder,
    project: Utf8PathBuf,
    /// The top of the worktree that it is seen from.
    top: Utf8PathBuf,
}

impl Log {
    /// The log for the project at `root`, an absolute path without links.
    pub fn of(root: &Utf8Path) -> Self {
        let (folder, top) = match Repository::around(root) {
            Some(clone) => (clone.shared_folder(".sessions"), clone.top().to_owned()),
            None => (Folder::new(root.join(".taskflow/local/sessions")), root.to_owned()),
        };
        Self { folder, project: root.to_owned(), top }
    }

    /// Its folder, which may not exist yet.
    pub fn folder(&self) -> &Utf8Path {
        self.folder.path()
    }

    /// Whether it is kept. A config that says no, or that cannot be read, turns it off.
    pub fn is_on(&self) -> bool {
        [Level::Team, Level::Personal].iter().all(|level| {
            let Ok(bytes) = fs::read(self.project.join(level.config())) else { return true };
            let config = Source::decode("", &bytes).ok().and_then(|source| source.json().ok());
            config.is_some_and(|config| config.get("sessions") != Some(&false.into()))
        })
    }

    /// Adds what was `seen`, if the log is on.
    pub fn record(&self, seen: Sighting<'_>, now: SystemTime) -> io::Result<()> {
        if seen.session.is_empty() || !self.is_on() {
            return Ok(());
        }
        let entry = Entry::of(seen, &self.top, now);
        self.append(&entry)?;
        if entry.activity != Activity::Replaced || entry.process.is_none() {
            return Ok(());
        }
        let mut earlier = self.read();
        earlier.retain(|it| it.process == entry.process && it.id != entry.id);
        earlier.into_iter().try_for_each(|Session { id, .. }| {
            self.append(&Entry { id, activity: Activity::Ended, ..entry.clone() })
        })
    }

    /// Every session, the most recent first. What is damaged is left out.
    pub fn read(&self) -> Vec<Session> {
        if !self.folder.exists() || !self.is_on() {
            return Vec::new();
        }
        let names = self.folder.names("");
        let mut sessions: Vec<_> = names.iter().filter_map(|name| self.session(name)).collect();
        sessions.sort_by_key(|session| Reverse(session.active));
        sessions
    }

    fn session(&self, name: &str) -> Option<Session> {
        let session = Session::of(Entry::all_in(&self.bytes(name)?))?;
        (file_name(&session.id) == name).then_some(session)
    }

    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        self.folder.read(&name.parse().ok()?, 16 * MAX_BYTES).ok()?
    }

    fn append(&self, entry: &Entry) -> io::Result<()> {
        let name = file_name(&entry.id);
        let path = self.folder().join(&name);
        match path.symlink_metadata() {
            Ok(found) if found.is_file() && found.len() < MAX_BYTES => {}
            // It is replaced rather than opened, in case it is a link.
            Ok(_) => {
                let old = self.bytes(&name).unwrap_or_default();
                let call = Entry::all_in(&old).find(Entry::is_tool);
                let kept = call.into_iter().chain(Entry::all_in(&old).next());
                let staged = path.with_extension(std::process::id().to_string());
                let lines: String = kept.map(|entry| entry.line()).collect();
                File::create_new(&staged)?.write_all(lines.as_bytes())?;
                fs::rename(staged, &path)?;
            }
            Err(_) => {
                fs::create_dir_all(self.folder())?;
                self.make_room();
            }
        }
        File::options().append(true).create(true).open(path)?.write_all(entry.line().as_bytes())
    }

    /// The last session of a worktree stays, since it says whether a claim there is abandoned.
    fn make_room(&self) {
        let names = self.folder.names("");
        if names.len() < 2 * KEPT {
            return;
        }
        let (mut sessions, mut worktrees) = (self.read(), BTreeSet::new());
        sessions.sort_by_key(|session| session.state == State::Ended);
        let kept = sessions.iter().enumerate().filter(|(rank, Session { worktree, .. })| {
            worktrees.insert(worktree) && worktree.exists() || *rank < KEPT
        });
        let kept: BTreeSet<_> = kept.map(|(_, session)| file_name(&session.id)).collect();
        for name in names.iter().filter(|name| !kept.contains(*name)) {
            // Another hook may be making room too.
            let _ = fs::remove_file(self.folder().join(name));
        }
    }
}

fn file_name(session: &str) -> String {
    Sha256::digest(session)[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use taskflow_schema::Harness;

    use super::*;
    use Activity::{Ended, Idle, Replaced, Started, Waiting, Working};

    fn log() -> (tempfile::TempDir, Log) {
        let folder = tempfile::tempdir().unwrap();
        let log = Log::of(Utf8Path::from_path(folder.path()).unwrap());
        (folder, log)
    }

    fn see(log: &Log, session: &str, activity: &Activity, minutes_ago: u64) {
        let process = Some(std::process::id());
        let seen = Sighting { harness: Harness::Codex, session, activity, process };
        log.record(seen, SystemTime::now() - Duration::from_secs(60 * minutes_ago)).unwrap();
    }

    fn read() -> Activity {
        Activity::Tool { name: "Read".into(), file: Some("a.rs".into()) }
    }

    #[test]
    fn the_last_sighting_gives_the_state() {
        for (activities, minutes_ago, expected) in [
            (vec![Started], 0, Some((State::Idle, false, false))),
            (vec![Started, Working], 59, Some((State::Working, false, false))),
            (vec![read()], 61, Some((State::Idle, true, true))),
            (vec![read(), Waiting], 0, Some((State::Waiting, true, false))),
            (vec![read(), Idle, Ended], 0, Some((State::Ended, true, true))),
            (vec![read(), Ended, Started], 0, Some((State::Idle, true, false))),
            (vec![Ended], 0, None),
        ] {
            let (_folder, log) = log();
            activities.iter().for_each(|activity| see(&log, "s", activity, minutes_ago));
            let found = log.read().pop();
            let found = found.map(|it| (it.state, it.tool.is_some(), it.is_over(it.active)));
            assert_eq!(found, expected, "{activities:?}");
        }
    }

    #[test]
    fn a_session_ends_the_one_that_it_replaces() {
        let (_folder, log) = log();
        see(&log, "old", &read(), 1);
        see(&log, "new", &Replaced, 0);
        let states = Vec::from_iter(log.read().into_iter().map(|it| (it.id, it.state)));
        assert_eq!(states, [("new".into(), State::Idle), ("old".into(), State::Ended)]);
    }

    #[test]
    fn the_log_is_bounded_and_keeps_the_last_tool() {
        let (_folder, log) = log();
        see(&log, "long", &read(), 0);
        (0..300).for_each(|_| see(&log, "long", &Working, 0));
        assert!(log.bytes(&file_name("long")).unwrap().len() as u64 <= MAX_BYTES + 1000);
        assert_eq!(log.read()[0].file.as_deref(), Some("a.rs"));
        (0..2 * KEPT).for_each(|number| see(&log, &number.to_string(), &Started, 0));
        assert_eq!(log.folder.names("").len(), KEPT + 1);
    }

    #[test]
    fn damage_is_dropped_and_the_config_turns_it_off() {
        let (folder, log) = log();
        see(&log, "s", &read(), 0);
        fs_err::write(log.folder().join(file_name("s")), b"\xff{\"id\": ").unwrap();
        assert_eq!(log.read(), []);
        see(&log, "s", &Working, 0);
        assert_eq!(log.read()[0].state, State::Working);

        let config = folder.path().join(Level::Team.config());
        fs_err::write(config, "\u{feff}{\"sessions\": false}\r\n").unwrap();
        see(&log, "other", &Working, 0);
        assert_eq!((log.read().len(), log.folder.names("").len()), (0, 1));
    }
}
