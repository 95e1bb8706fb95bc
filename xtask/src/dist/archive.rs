//! The release archive. It is laid out like `/usr/local`, so that unpacking it there installs it.

use std::env::consts::{ARCH, OS};
use std::process::Command;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::contents::start_package;
use crate::help::{self, Help};
use crate::smoke;
use crate::workspace::{self, Binary, Scratch, VERSION, write_text};

/// Where each shell looks for completions, below `share/`.
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/taskflow"),
    ("fish", "fish/vendor_completions.d/taskflow.fish"),
    ("zsh", "zsh/site-functions/_taskflow"),
];

pub(super) fn pack(taskflow: &Binary, out: &Utf8Path) -> Result<Utf8PathBuf> {
    let (scratch, name) = (Scratch::new()?, format!("taskflow-{VERSION}-{OS}-{ARCH}"));
    let [bin, share] = ["bin", "share"].map(|folder| scratch.path.join(&name).join(folder));
    start_package(&share.join("doc/taskflow"))?;
    fs_err::create_dir(&bin)?;
    fs_err::copy(&taskflow.path, bin.join("taskflow"))?;
    for (shell, path) in COMPLETIONS {
        write_text(&share.join(path), &taskflow.output(out, &["completions", shell])?)?;
    }
    write_text(&share.join("man/man1/taskflow.1"), &man_page(&help::of(taskflow)?))?;
    let archive = out.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    workspace::run(tar.args(["-czf", archive.as_str(), &name]).current_dir(&scratch.path))?;
    Ok(archive)
}

pub(super) fn try_out(archive: &Utf8Path) -> Result<()> {
    let prefix = Scratch::new()?;
    let args = ["-xzf", archive.as_str(), "--strip-components=1"];
    workspace::run(Command::new("tar").args(args).current_dir(&prefix.path))?;
    smoke::run(&prefix.path.join("bin/taskflow"))
}

/// One page with the help of every command, each as it is laid out in a terminal.
fn man_page(helps: &[Help]) -> String {
    let mut page = format!(
        ".TH TASKFLOW 1 \"\" \"taskflow {VERSION}\"\n.SH NAME\n\
         taskflow \\- keep the prompts, skills and hooks of coding agents in one place\n"
    );
    for Help { name, text } in helps {
        let heading =
            if name.is_empty() { "DESCRIPTION".to_owned() } else { format!("taskflow {name}") };
        let text = text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
        // `\&` keeps a line that starts with a dot from being read as a request.
        let lines: String = text.lines().map(|line| format!("\\&{line}\n")).collect();
        page += &format!(".SH {heading}\n.nf\n{lines}.fi\n");
    }
    page
}
