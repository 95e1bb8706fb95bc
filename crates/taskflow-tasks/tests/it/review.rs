//! The size of a task's change, under the real git.

use std::time::SystemTime;

use taskflow_fs::Root;
use taskflow_schema::Config;
use taskflow_tasks::review::ChangeSize;
use taskflow_tasks::{Advance, Command, NewTask, Place, Start, Tasks};

use crate::clones::{Clones, GitStep};

#[test]
fn a_change_is_sized_whole_and_since_the_last_decision() {
    let mut clones = Clones::new(true);
    let (top, now) = (clones.tree(0), SystemTime::UNIX_EPOCH);
    let (root, config) = (Root::open(&top).unwrap(), Config::default());
    let registry = crate::registry(&[(0, 1, 1, false), (1, 2, 2, true), (2, 0, 3, true)]);
    let tasks = Tasks::new(&root, &registry, &config);
    let sizes = || {
        let numbers = |size: ChangeSize| (size.files, size.added, size.removed);
        tasks.change_size("t").unwrap().map(|it| (numbers(it.whole), it.since.map(numbers)))
    };
    let mut commit = |files: &[(&str, &str)]| {
        files.iter().for_each(|(path, text)| fs_err::write(top.join(path), text).unwrap());
        clones.take(0, &GitStep::Commit);
    };
    let (mut new, mut start) = (NewTask::new("t"), Start::default());
    (new.flow, start.place) = (Some("f"), Place::Branch);
    tasks.create(&new, now).unwrap();
    assert_eq!(sizes(), None);
    tasks.apply(&Command::Start { id: Some("t"), agent: None, start }, now).unwrap();
    assert_eq!(sizes(), None);

    commit(&[("a b.txt", "1\n2\n3\n"), ("logo.png", "\0")]);
    assert_eq!(sizes(), Some(((2, 3, 0), None)));
    tasks.advance("t", &Advance::by("custom:a").to("one"), now).unwrap();
    tasks.reject("t", "No.", now).unwrap();
    assert_eq!(sizes(), Some(((2, 3, 0), Some((0, 0, 0)))));

    fs_err::rename(top.join("logo.png"), top.join("Logo 2.png")).unwrap();
    commit(&[("a b.txt", "1\ntwo\n3\n4\n")]);
    assert_eq!(sizes(), Some(((2, 4, 0), Some((2, 2, 1)))));
}
