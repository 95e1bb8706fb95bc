//! `install --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::sandbox::Sandbox;

/// Only a watcher that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watcher {
    child: Child,
    stderr: Receiver<String>,
}

impl Watcher {
    fn start(project: &Sandbox, line: &str) -> Self {
        let mut child =
            project.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, stderr)) =
            (BufReader::new(child.stderr.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, stderr }
    }

    /// The diagnostics of the next run.
    fn next_run(&self) -> String {
        let lines = std::iter::repeat_with(|| self.stderr.recv_timeout(PATIENCE).unwrap());
        lines.take_while(|line| !line.starts_with("Watching")).collect()
    }

    /// A run that is slower than this goes unnoticed here, so the test cannot fail by chance.
    fn is_asleep(&self) -> bool {
        self.stderr.recv_timeout(Duration::from_millis(400)).is_err()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_follows_edits_survives_a_broken_one_and_never_wakes_itself() {
    let project = Sandbox::with_config("\"includes\": \"inline\"");
    let agent =
        |keys: &str| project.write(".taskflow/agents/a.md", &format!("---\n{keys}\n---\nHello\n"));
    let installed = || project.read(".claude/commands/a.md");
    agent("modules: [custom:notes]");
    project.write(".taskflow/modules/notes.md", "---\nkind: include\nref: NOTES.md\n---\n");
    project.write("NOTES.md", "First\n");

    let watcher = Watcher::start(&project, "install a --watch");
    assert_eq!(watcher.next_run(), "");
    assert!(installed().contains("First") && watcher.is_asleep());

    agent("modules: [custom:ntoes]");
    assert!(watcher.next_run().contains("Did you mean `custom:notes`?"));
    agent("modules: [custom:notes]\ndescription: Mended");
    assert_eq!(watcher.next_run(), "");
    assert!(installed().contains("Mended"));

    project.write("NOTES.md", "Second\n");
    assert_eq!(watcher.next_run(), "");
    assert!(installed().contains("Second") && watcher.is_asleep());
}
