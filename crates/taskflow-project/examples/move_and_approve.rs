//! Opens a task in the project in the given folder, moves it to a gate, and approves it there.

#![allow(clippy::print_stdout, clippy::disallowed_methods)]

use std::time::SystemTime;

use taskflow_project::Project;
use taskflow_project::tasks::{Advance, NewTask};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::open(std::env::args().nth(1).ok_or("name a project's folder")?)?;
    let tasks = project.tasks();

    let id = tasks.create(&NewTask::new("Cache the prices"), SystemTime::now())?.task.id;
    tasks.store_doc(id.as_str(), "spec", "Keep each price for a minute.\n", SystemTime::now())?;
    let moved = tasks.advance(id.as_str(), &Advance::by("taskmaster"), SystemTime::now())?;
    println!("{id} is {}, and waits for a person: {}", moved.task.status, moved.waiting);

    let approved = tasks.approve(id.as_str(), None, SystemTime::now())?;
    for next in approved.next.iter().filter(|next| !next.awaits_gate) {
        println!("Approved. Next: {}", next.command.as_deref().unwrap_or(next.agent.as_str()));
    }
    Ok(())
}
