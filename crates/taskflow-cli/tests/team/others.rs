//! The person, and all that happens on the host without taskflow.

use std::path::Path;

use fastrand::Rng;
use serde_json::Value;

use crate::world::{Approved, World, write};

pub(crate) fn open_tasks(world: &World, count: usize, rng: &mut Rng) {
    for number in 0..count {
        // Every fifth task is the parent of the next two.
        let other = rng.usize(..=number) / 5 * 5 + 3;
        let after = match number % 5 {
            1 | 2 => Some(format!("--parent t{}", number / 5 * 5)),
            _ => (other < number && rng.usize(..4) == 0).then(|| format!("--after t{other}")),
        };
        let line = format!(
            "task new t{number} --offline --priority {} {}",
            rng.u8(..5),
            after.unwrap_or_default()
        );
        world.taskflow(&world.clones[0], &line, None);
    }
    world.sync_all();
}

/// The person answers, approves or rejects what waits, and settles what has diverged.
pub(crate) fn decide(world: &World, rng: &mut Rng) {
    let desk = &world.clones[0];
    let run = |line: String| world.taskflow(desk, &line, None);
    run("task sync".to_owned());
    for task in world.list(0, "--waiting") {
        let id = task["id"].as_str().unwrap();
        if task["waitsFor"] == "branch" {
            // That is for `repair_branches`.
        } else if task["warnings"].as_array().unwrap().iter().any(|it| it["code"] == "diverged") {
            run(format!(
                "task set {id} {}",
                if task["landed"].is_null() { "open" } else { "merged" }
            ));
            world.count("tasks settled");
        } else if let Some(what @ ("answer" | "advice")) = task["waitsFor"].as_str() {
            run(format!("task answer {id} This"));
            world.count(&format!("tasks given their {what}"));
        } else if world.is_rough() && rng.usize(..7) == 0 {
            run(format!("reject {id} --note No"));
            world.count("rejections");
        } else {
            let answer = run(format!("approve {id}"));
            if let Some(commit) = approved_commit(&answer) {
                let range = format!("{}...{commit}", base_before(world, id));
                let (changed_lines, own_files) =
                    (world.changed_lines(desk, &range), world.own_files(desk, id, commit));
                world.approved.lock().unwrap().push(Approved {
                    task: id.to_owned(),
                    changed_lines,
                    own_files,
                });
                world.count("approvals");
            } else if answer["errors"][0]["code"] != "stale-revision" && !world.is_rough() {
                run(format!("reject {id} --note Again"));
            }
        }
    }
}

/// In each clone, the person takes the remote's copy of a branch that no agent can work on.
pub(crate) fn repair_branches(world: &World) {
    for (number, clone) in world.clones.iter().enumerate() {
        for task in world.list(number, "--waiting").iter().filter(|it| it["waitsFor"] == "branch") {
            let branch = task["branch"].as_str().unwrap();
            let done = match task["worktree"].as_str().map(Path::new) {
                Some(worktree) => world.git(worktree, &format!("reset --hard origin/{branch}")),
                None => world.git(clone, &format!("branch --force {branch} origin/{branch}")),
            };
            done.inspect(|_| world.count("branches repaired"));
        }
    }
}

fn approved_commit(answer: &Value) -> Option<&str> {
    let last = answer["history"]
        .as_array()?
        .iter()
        .rfind(|it| it["event"] == "approved" || it["to"].is_string())?;
    last["change"].as_str().filter(|_| last["event"] == "approved")
}

/// The newest commit of the base that lacks the task, which may have landed since its approval.
fn base_before(world: &World, id: &str) -> String {
    let git = |line: &str| world.git_ok(&world.clones[0], line).trim().to_owned();
    let tip = git("rev-parse origin/main");
    match git(&format!("rev-list --first-parent {tip} -- work/{id}")).lines().last() {
        Some(first) => format!("{first}^"),
        None => tip,
    }
}

/// Adds a late commit to a branch, rebases one, or squashes one into the base.
pub(crate) fn meddle(world: &World, rng: &mut Rng) {
    let git = |line: &str| world.git(&world.host, line);
    let built = if world.is_rough() { world.list(1, "--status built") } else { Vec::new() };
    for task in rng.choose_multiple(built, 3) {
        let (id, branch) = (task["id"].as_str().unwrap(), task["branch"].as_str().unwrap());
        let start =
            |at: &str| git("fetch").and(git(&format!("checkout --force --detach origin/{at}")));
        let done = match rng.usize(..3) {
            0 => start(branch).and_then(|_| {
                write(&world.host.join(format!("late/{id}")), &format!("{}\n", rng.u32(..)));
                git("add -A").and(git("commit -m Late"))?;
                git(&format!("push origin HEAD:{branch}")).and(Some("late commits"))
            }),
            1 => start(branch).and_then(|_| {
                git("rebase origin/main").or_else(|| git("rebase --abort").and(None))?;
                git(&format!("push --force-with-lease origin HEAD:{branch}")).and(Some("rebases"))
            }),
            _ => start("main").and_then(|_| {
                git(&format!("merge --squash origin/{branch}"))?;
                git("commit -m Squash").filter(|_| world.is_green(&world.host, "HEAD"))?;
                git("push origin HEAD:main").and(Some("squashes on the host"))
            }),
        };
        done.inspect(|what| world.count(what));
    }
}
