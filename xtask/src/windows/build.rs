//! Builds `taskflow.exe` with MinGW.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::workspace::{self, cargo};

const TARGET: &str = "x86_64-pc-windows-gnu";

pub(super) fn executable() -> Result<Utf8PathBuf> {
    let sysroot = workspace::output(Command::new("rustc").args(["--print", "sysroot"]))?;
    let (rustlib, out) =
        (Utf8Path::new(sysroot.trim()).join("lib/rustlib"), workspace::target().join(TARGET));
    let mut build = cargo(&format!("build --locked --package taskflow-cli --target {TARGET}"));
    if !rustlib.join(TARGET).exists() {
        let startup = out.join("startup");
        build_startup_objects(&rustlib.join("src/rust/library"), &startup)?;
        build.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
        build.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS", format!("-L {startup}"));
    }
    workspace::run(&mut build)?;

    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.args(["-shared", "-o"]).arg(out.join("debug/bcryptprimitives.dll"));
    workspace::run(gcc.arg(workspace::root().join("xtask/src/windows/random.c")).arg("-ladvapi32"))
        .context("install Debian's gcc-mingw-w64-x86-64")?;
    Ok(out.join("debug/taskflow.exe"))
}

/// rustup ships these two with the target, and `-Zbuild-std` does not build them.
fn build_startup_objects(library: &Utf8Path, out: &Utf8Path) -> Result<()> {
    ensure!(library.exists(), "run `rustup target add {TARGET}`, or put rust-src into {library}");
    fs_err::create_dir_all(out)?;
    for name in ["rsbegin", "rsend"] {
        let mut rustc = Command::new("rustc");
        rustc.args(["--target", TARGET, "--emit=obj", "--cap-lints=allow", "-o"]);
        rustc.arg(out.join(format!("{name}.o"))).arg(library.join(format!("rtstartup/{name}.rs")));
        workspace::run(rustc.env("RUSTC_BOOTSTRAP", "1"))?;
    }
    Ok(())
}
