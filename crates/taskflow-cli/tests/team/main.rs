//! A seeded day of a team: three clones, eight scripted agents, a person, and all that goes wrong.
//! Afterwards git alone must show that the record is true of the code.
//!
//! `cargo test` plays a short day, and `cargo xtask team` a whole one. The seed fixes each actor's
//! choices. Who wins a race is up to the machine.

#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::disallowed_methods, clippy::print_stdout)]

mod agent;
mod audit;
mod others;
mod world;

use fastrand::Rng;

use crate::agent::Agent;
use crate::world::World;

const AGENTS: usize = 8;

/// The hours with no fault, in which all that is left must get done.
const EVENING: usize = 25;

#[test]
fn a_day_of_a_team_leaves_a_true_record() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (seed, tasks) = (setting("TASKFLOW_TEAM_SEED", 1), setting("TASKFLOW_TEAM_TASKS", 10));
    let (mut rng, tasks) = (Rng::with_seed(seed), tasks as usize);
    let world = &World::new(rng.bool());
    others::open_tasks(world, tasks, &mut rng);
    let mut agents: Vec<_> = (0..AGENTS).map(|it| Agent::new(world, it, rng.fork())).collect();

    let hours = 3 + tasks / 4;
    for hour in 0..hours + EVENING {
        let is_rough = hour < hours;
        world.begin_hour(is_rough, !is_rough || hour == 0 || rng.usize(..8) > 0);
        let [mut person, mut meddler] = [rng.fork(), rng.fork()];
        std::thread::scope(|scope| {
            agents.iter_mut().for_each(|agent| _ = scope.spawn(|| agent.act()));
            scope.spawn(|| others::decide(world, &mut person));
            scope.spawn(|| others::meddle(world, &mut meddler));
        });
        others::repair_branches(world);
        audit::merged_tasks_are_on_the_base(world, hour % world.clones.len());
        if !is_rough && world.list(0, "--open").is_empty() {
            break;
        }
    }
    world.sync_all();
    println!("Seed {seed}, {tasks} tasks: {}.", world.summary());
    audit::what_landed_was_approved(world);
    audit::each_landing_was_green(world);
    audit::no_task_had_two_claims(world);
    for clone in 0..world.clones.len() {
        audit::merged_tasks_are_on_the_base(world, clone);
        audit::all_is_finished_or_waits(world, clone, tasks);
    }
}
