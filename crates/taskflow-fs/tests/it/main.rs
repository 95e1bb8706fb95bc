//! What a transaction and a reader promise, apart from any plan.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

use std::io;
use std::sync::Arc;

use camino::Utf8Path;
use taskflow_fs::{Disk, File, FsError, Lock, RealDisk, Root, Transaction};
use taskflow_schema::ProjectPath;

fn scratch() -> (tempfile::TempDir, Root) {
    let folder = tempfile::tempdir().unwrap();
    let root = Root::open(Utf8Path::from_path(folder.path()).unwrap()).unwrap();
    (folder, root)
}

fn path(text: &'static str) -> ProjectPath {
    ProjectPath::literal(text)
}

fn writing(name: &'static str, before: Option<File>, text: &str) -> Transaction {
    let mut transaction = Transaction::default();
    transaction.write(path(name), before, File::new(text.as_bytes()));
    transaction
}

/// A disk on which each folder is a device of its own.
#[derive(Debug)]
struct Mounts;

impl Disk for Mounts {
    fn create_file(&self, path: &Utf8Path, file: &File, durable: bool) -> io::Result<()> {
        RealDisk.create_file(path, file, durable)
    }

    fn rename(&self, from: &Utf8Path, to: &Utf8Path) -> io::Result<()> {
        if from.parent() != to.parent() {
            return Err(io::ErrorKind::CrossesDevices.into());
        }
        RealDisk.rename(from, to)
    }

    fn remove_file(&self, path: &Utf8Path) -> io::Result<()> {
        RealDisk.remove_file(path)
    }

    fn create_folder(&self, path: &Utf8Path) -> io::Result<()> {
        RealDisk.create_folder(path)
    }

    fn remove_folder(&self, path: &Utf8Path) -> io::Result<()> {
        RealDisk.remove_folder(path)
    }
}

#[test]
fn a_file_on_another_device_is_staged_beside_itself() {
    let (_folder, root) = scratch();
    let root = root.with_disk(Arc::new(Mounts));
    Lock::of(&root).commit(&writing("a/b", None, "text")).unwrap();
    let names = |folder| root.reader().list(&path(folder)).unwrap().len();
    assert_eq!(root.reader().read(&path("a/b")).unwrap().unwrap().bytes(), b"text");
    assert_eq!((names("a"), names(".taskflow/local")), (1, 2));
}

#[test]
fn one_stale_step_stops_all_of_them() {
    let (_folder, root) = scratch();
    let mut transaction = writing("first", None, "new");
    transaction.append(writing("second", None, "new"));
    fs_err::write(root.path().join("second"), "theirs").unwrap();
    assert!(matches!(Lock::of(&root).commit(&transaction), Err(FsError::Changed { .. })));
    assert!(!root.path().join("first").exists());
}

#[test]
fn writers_take_turns_and_each_reads_afresh() {
    let (_folder, root) = scratch();
    let append = || {
        let old = root.reader().read(&path("log"))?;
        let text = "x".repeat(old.as_ref().map_or(0, |old| old.bytes().len()) + 1);
        Ok::<_, FsError>((writing("log", old, &text), ()))
    };
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..10).for_each(|_| Lock::of(&root).write(append).unwrap()));
        }
    });
    assert_eq!(root.reader().read(&path("log")).unwrap().unwrap().bytes().len(), 80);
}

#[cfg(unix)]
#[test]
fn a_link_that_appears_after_the_plan_is_not_written_through() {
    let ((_folder, root), (_other, outside)) = (scratch(), scratch());
    let transaction = writing("a/b", None, "text");
    std::os::unix::fs::symlink(outside.path(), root.path().join("a")).unwrap();
    assert!(matches!(Lock::of(&root).commit(&transaction), Err(FsError::Escapes { .. })));
    assert!(!outside.path().join("b").exists());
}

#[cfg(unix)]
#[test]
fn a_walk_names_loops_and_dangling_links_and_goes_on() {
    let (_folder, root) = scratch();
    Lock::of(&root).commit(&writing("a/file", None, "text")).unwrap();
    std::os::unix::fs::symlink(".", root.path().join("a/loop")).unwrap();
    std::os::unix::fs::symlink("absent", root.path().join("a/nowhere")).unwrap();
    let listed = root.reader().walk(&path("a")).unwrap();
    let found: Vec<_> = listed.into_iter().map(|listed| listed.found).collect();
    assert!(matches!(
        found[..],
        [Ok(_), Err(FsError::LinkLoop { .. }), Err(FsError::Dangling { .. })]
    ));
}
