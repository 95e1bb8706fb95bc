//! A test for your own repository's `tests/` folder. It fails when its agent files have drifted.

#![allow(clippy::disallowed_methods)]

#[test]
fn agent_files_are_current() -> Result<(), taskflow_project::Error> {
    let start = std::env::var("PROJECT_ROOT").unwrap_or(env!("CARGO_MANIFEST_DIR").to_owned());
    let root = taskflow_project::Project::find_root(start)?;
    let check = taskflow_project::Project::open(root)?.check()?;
    assert!(check.is_clean(), "run `taskflow install`:\n{check}");
    Ok(())
}

fn main() {}
