//! A scripted agent, which takes the next task, or lands what is ready.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::Value;

use crate::world::{World, write};

pub(crate) struct Agent<'a> {
    world: &'a World,
    name: String,
    home: PathBuf,
    /// Whether it works in its own worktree, or in one for each task.
    flag: &'static str,
    rng: Rng,
}

impl<'a> Agent<'a> {
    pub(crate) fn new(world: &'a World, number: usize, rng: Rng) -> Self {
        let (name, clone) = (format!("agent-{number}"), number % world.clones.len());
        let home = world.clones[clone].with_file_name(&name);
        world.git_ok(&world.clones[clone], &format!("worktree add --detach ../{name}"));
        let flag = if number % 4 == 3 { "--worktree" } else { "--branch" };
        Self { world, name, home, flag, rng }
    }

    pub(crate) fn act(&mut self) {
        let Some(task) = self.next() else { return self.land() };
        let (id, folder) =
            (task["id"].as_str().unwrap(), Path::new(task["worktree"].as_str().unwrap()));
        let (branch, session) = (task["branch"].as_str().unwrap(), self.rng.u64(..));
        self.world.hook(folder, session, "PreToolUse");
        if self.world.is_rough() && self.rng.usize(..8) == 0 {
            self.world.count("dead agents");
            // It leaves its claim, and in a worktree of the task's own a draft too.
            if self.flag == "--worktree" && folder != self.home {
                write(&folder.join("work").join(id), &format!("{id} draft\n"));
            }
            return self.world.hook(folder, session, "SessionEnd");
        }
        let asks = self.world.is_rough() && self.rng.usize(..8) == 0;
        if asks {
            self.run(folder, &format!("task ask {id} Which?"));
        }
        let is_built = !asks && self.build(folder, id, branch).is_some();
        if !is_built {
            self.run(folder, &format!("task stop {id}"));
        }
        // All that counts is pushed by now, and a stale copy would only be in the way later.
        if !is_built || self.flag == "--branch" {
            for line in [
                "reset --hard",
                "clean -fd",
                "switch --detach origin/main",
                &format!("branch -D {branch}"),
            ] {
                self.world.git(folder, line);
            }
        }
        self.world.hook(&self.home, session, "SessionEnd");
        if self.rng.usize(..4) == 0 {
            self.land();
        }
    }

    fn next(&mut self) -> Option<Value> {
        let line = format!("task next --agent builder --start --as {} {}", self.name, self.flag);
        Some(self.run(&self.home.clone(), &line)).filter(|task| task["worktree"].is_string())
    }

    fn build(&mut self, folder: &Path, id: &str, branch: &str) -> Option<()> {
        let (world, is_rough) = (self.world, self.world.is_rough());
        let git = |line: &str| world.git(folder, line);
        git(&format!("reset --hard origin/{branch}"));
        git("merge --no-edit -X theirs origin/main")?;
        let own = format!("{id} {}\n", self.rng.u32(..));
        let word = if is_rough && self.rng.usize(..6) == 0 {
            format!("word {}\n", self.rng.u8(..3))
        } else {
            own.clone()
        };
        write(&folder.join("work").join(id), &word);
        if is_rough && self.rng.usize(..6) == 0 {
            write(&folder.join("shared.txt"), &own);
        }
        git("add -A").and(git("commit --allow-empty -m Work")).and(git("push origin HEAD"))?;
        (self.run(folder, &format!("verify {id}"))["passed"] == true).then_some(())?;
        (self.run(folder, &format!("advance {id} --agent builder"))["status"] == "built")
            .then_some(())
    }

    fn land(&mut self) {
        let answer = self.run(&self.home.clone(), "land --all");
        for task in answer["tasks"].as_array().into_iter().flatten() {
            self.world.count(&format!("tasks `{}` by `land`", task["outcome"].as_str().unwrap()));
        }
    }

    fn run(&mut self, folder: &Path, line: &str) -> Value {
        // `land` removes the worktree of a task that has landed meanwhile.
        let folder = if folder.exists() { folder } else { &self.home };
        self.world.taskflow(folder, line, Some(&mut self.rng))
    }
}
