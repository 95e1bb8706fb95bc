//! Shows what an install of the project in the given folder would change, and then does it.

#![allow(clippy::print_stdout)]

use taskflow_project::Project;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("name a project's folder")?;
    let plan = Project::open(folder)?.plan()?;
    for change in plan.changes() {
        println!("{change}\n{}", change.diff().unwrap_or_default());
    }
    // This refuses a conflict, and any file that has changed since the plan was made.
    Ok(plan.apply()?)
}
