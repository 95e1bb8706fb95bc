//! Runs a command of the config, such as a check, in the system's shell.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Command, Stdio};

use camino::Utf8Path;
use taskflow_tasks::Ran;

/// How much of a command's output is kept. It is the end, where test runners sum up.
const MAX_OUTPUT_BYTES: usize = 1 << 20;

/// Says whether `line` succeeded. Its output goes to our own streams.
pub fn shown(line: &str, folder: &Utf8Path) -> io::Result<bool> {
    Ok(shell(line).current_dir(folder).stdin(Stdio::null()).status()?.success())
}

/// Runs `line`, and hands both of its streams to `echo` as they come.
pub fn capturing(line: &str, folder: &Utf8Path, echo: &mut dyn FnMut(&[u8])) -> io::Result<Ran> {
    let (mut command, (mut reader, writer)) = (shell(line), io::pipe()?);
    command.current_dir(folder).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn()?;
    // The command holds our end of the pipe, which would keep it from ending.
    drop(command);
    let (mut bytes, mut dropped, mut chunk) = (VecDeque::<u8>::new(), 0, [0; 1 << 16]);
    while let length @ 1.. = reader.read(&mut chunk)? {
        echo(&chunk[..length]);
        bytes.extend(&chunk[..length]);
        dropped += bytes.drain(..bytes.len().saturating_sub(MAX_OUTPUT_BYTES)).len();
    }
    let lead = if dropped > 0 {
        format!("[The first {dropped} bytes are left out.]\n")
    } else {
        String::new()
    };
    let output = lead + &String::from_utf8_lossy(bytes.make_contiguous());
    Ok(Ran { passed: child.wait()?.success(), output })
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

/// `cmd` does not read the quoting that `arg` would add. With `/S` it drops only the outer quotes.
#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    command
}
