//! Shows the commands of the config as they run: its `checks` and its `setup`.

use std::io::{self, Write};

use taskflow_project::schema::secrets;
use taskflow_project::shell::capturing;
use taskflow_project::tasks::{Job, Ran, Shell};

use crate::render::{BOLD, paint, plain};
use crate::ui::Ui;

/// Shows progress and output on stderr, unless the answer is JSON.
impl Shell for &Ui {
    fn run(&mut self, Job { name, command, folder, .. }: Job<'_>) -> io::Result<Ran> {
        self.aside(&(paint(BOLD, format_args!("{name}: {}", secrets::mask(command))) + "\n"));
        capturing(command, folder, &mut |bytes| {
            let _ = (!self.is_json()).then(|| io::stderr().write_all(bytes));
        })
    }

    fn tell(&mut self, progress: &str) {
        self.aside(&(plain(progress) + "\n"));
    }
}
