//! Files that hold no event, and writers that are killed.

use super::{each, project};

#[test]
fn a_bad_file_is_named_and_hides_no_other_event_or_task() {
    let origin = project();
    origin.ok("task new a");
    origin.ok("task note a Remark");
    origin.ok("task new b");
    origin.ok("install");
    origin.commit();
    let (note, foreign) = (origin.event_files("a").remove(1), origin.event_files("b").remove(0));
    let text = origin.read(&note);
    let beside = |name: &str| format!(".taskflow/tasks/a/events/{name}");
    for (path, content, cause) in [
        (note.clone(), text.replace("Remark", "Edited"), "edited or cut short"),
        (note.clone(), text[..text.len() / 2].to_owned(), "edited or cut short"),
        (note.clone(), String::new(), "edited or cut short"),
        (note.clone(), "\0".repeat(text.len()), "edited or cut short"),
        (note.clone(), format!("<<<<<<< HEAD\n{text}=======\n>>>>>>> x\n"), "conflict markers"),
        (note.clone(), " ".repeat(5 << 20), "cannot be read"),
        (foreign.replace("/b/", "/a/"), origin.read(&foreign), "`.taskflow/tasks/b/events/`"),
        (beside("notes.txt"), "Text".to_owned(), "name is not an event's"),
        (format!("{note}.orig"), text.clone(), "name is not an event's"),
    ] {
        let clone = origin.clone_repository();
        clone.write(&path, &content);
        for (line, code) in
            [("task list", 0), ("task show a", 0), ("check", 0), ("check --strict", 1)]
        {
            let run = clone.run(line);
            let is_named = run.stderr.contains(&path) && run.stderr.contains(cause);
            assert!(run.code == code && is_named, "{line}, {path}\n{run}");
        }
        assert_eq!(each(&clone.json("task list")["tasks"], "id"), ["a", "b"]);
        assert_eq!(clone.story("b"), "draft: created");
        clone.ok("advance a --agent taskmaster");
    }
}

#[test]
fn the_clones_copy_stands_in_for_a_damaged_file_and_the_other_way_round() {
    let main = project();
    let work = main.new_worktree("work");
    work.ok("task new a");
    let path = work.event_files("a").remove(0);
    let text = work.read(&path);
    work.write(&path, "");
    assert_eq!(work.story("a"), "draft: created [damaged-event]");

    work.write(&path, &text);
    main.write(&path.replace(".taskflow/tasks", ".git/taskflow/top"), "");
    assert_eq!(main.story("a"), "draft: created [damaged-event]");
    main.ok("task note a Remark");
    main.drop_worktree(&work);
    assert_eq!(main.story("a"), "draft: created noted");
}

#[test]
fn check_warns_of_conflict_markers_in_a_task_of_the_first_release() {
    let project = project();
    project.ok("install");
    project.write(".taskflow/tasks/a/task.json", "{\n<<<<<<< HEAD\n=======\n>>>>>>> x\n}\n");
    let run = project.run("check --strict");
    assert!(run.code == 1 && run.stderr.contains(".taskflow/tasks/a/task.json"), "{run}");
    assert!(run.stderr.contains("conflict"), "{run}");
}

#[cfg(unix)]
#[test]
fn a_kill_loses_no_event_that_was_recorded() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;

    const KILLS: usize = 3;

    let main = project();
    let work = main.new_worktree("work");
    work.ok("task new a");
    // A long note keeps each write going for long enough to be caught.
    let line = format!("task note a {}", "x".repeat(50_000));
    let staged = [work.path(".taskflow/local/staged"), main.path(".git/taskflow/top/.staged")];
    let (mut landed, mut events) = ([0; 3], 1);
    // The three points: in the write to the working tree, just after it, and in that of the copy.
    for point in (0..3).cycle().take(300) {
        if landed[point] >= KILLS {
            continue;
        }
        let is_time = || match point {
            1 => work.event_files("a").len() > events,
            _ => staged[point / 2].exists(),
        };
        let mut child = work.command(&line).stdout(Stdio::null()).spawn().unwrap();
        while !is_time() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        let was_killed = child.wait().unwrap().signal() == Some(9);
        landed[point] += usize::from(was_killed);

        let written = work.event_files("a").len();
        assert!(written == events + 1 || (was_killed && written == events));
        assert_eq!(main.story("a"), format!("draft: created{}", " noted".repeat(written - 1)));
        work.ok("task note a Again");
        assert!(staged.iter().all(|path| !path.exists()));
        events = written + 1;
    }
    assert_eq!(landed, [KILLS; 3]);
    main.drop_worktree(&work);
    assert_eq!(main.story("a"), format!("draft: created{}", " noted".repeat(events - 1)));
}
