//! The shipped flows in Claude Code, followed to their ends by a model that does as it is told.

use std::os::unix::fs::PermissionsExt;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Run;
use super::script::Script;
use super::team::{TASK, Team};
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("flow-default", |project| default(&Job::new(project, "default", Setup::Usual)?)),
    ("flow-default-ignored", |project| default(&Job::new(project, "default", Setup::Ignored)?)),
    ("flow-quick", |project| quick(&Job::new(project, QUICK, Setup::Usual)?)),
    ("flow-autopilot", |project| autopilot(&Job::new(project, AUTOPILOT, Setup::Usual)?)),
    ("flow-autopilot-no-remote", |project| {
        autopilot(&Job::new(project, AUTOPILOT, Setup::NoRemote)?)
    }),
    ("flow-autopilot-protected", |project| {
        autopilot(&Job::new(project, AUTOPILOT, Setup::Protected)?)
    }),
];

const QUICK: &str = "flow/quick";
const AUTOPILOT: &str = "flow/autopilot";
const NEW: &str = "taskflow task new \"SHORT TITLE\"";
const VERIFY: &str = "taskflow verify TASK";
const PUSH: &str = "git push -u REMOTE HEAD";
const PROTECTION: &str = "#!/bin/sh\ntest \"$1\" != refs/heads/main\n";

#[derive(Clone, Copy, PartialEq)]
enum Setup {
    Usual,
    /// Git ignores the task folders, and `task sync` carries them.
    Ignored,
    NoRemote,
    /// The remote refuses a push to `main`.
    Protected,
}

/// A task that adds `greet.sh`.
struct Job<'a> {
    team: Team<'a>,
    setup: Setup,
}

fn default(job: &Job<'_>) -> Result<()> {
    let mut script = job.typed("taskmaster", "Greet people");
    job.specify(script.run(NEW)).play()?;

    let mut script = job.typed("task-implement", TASK);
    job.build(job.begin(&mut script)).store("implementation", "Added greet.sh.");
    let implemented = script.advance_to("implemented");
    job.sync(script.run(&implemented)).hand_over("task-git");
    job.push(job.commit(job.begin(&mut script)));
    job.advance(&mut script, "pushed").play()?;
    job.team.sees("main", "pushed")?;

    let mut script = job.typed("task-review", TASK);
    reviewed_afresh(&job.review(&mut script, "fix-needed").play()?)?;
    let mut script = job.typed("task-review-fix", TASK);
    job.fix(job.claim(job.begin(&mut script))).play()?;
    job.review(&mut job.typed("task-review", TASK), "approved").play()?;

    let mut script = job.typed("task-human-review", &format!("{TASK} Merge it"));
    job.begin(&mut script).store("human-review", "Merge it.");
    job.advance(&mut script, "approved").hand_over("task-git");
    job.merge(&mut script).play()?;
    job.everyone_sees("merged", "echo Hello, you")
}

fn quick(job: &Job<'_>) -> Result<()> {
    let mut script = job.typed("quick/change", "Greet people, and push it");
    script.run("taskflow task new \"SHORT TITLE\" --flow flow/quick");
    job.push(job.commit(job.build(job.begin(&mut script))));
    let committed = script.advance_to("committed");
    job.publish(script.run_with(&[&committed, "--note \"HOW YOU CHECKED IT\""], &[])).play()?;

    job.team.sees("main", "committed")?;
    job.person_merges()?;
    job.everyone_sees("committed", "echo Hello")
}

fn autopilot(job: &Job<'_>) -> Result<()> {
    let mut script = job.typed("autopilot/spec", "Greet people");
    job.specify(script.run_with(&[NEW, "--flow flow/autopilot"], &[])).play()?;

    // One command of the person's covers building, a review, a fix and a second review.
    let mut script = job.typed("autopilot/implement", TASK);
    job.build(job.begin(&mut script)).store("implementation", "Added greet.sh.");
    job.advance(job.push(job.commit(&mut script)), "implemented").hand_over("autopilot/review");
    job.review(&mut script, "fix-needed").hand_over("autopilot/fix");
    job.fix(job.begin(&mut script)).hand_over("autopilot/review");
    reviewed_afresh(&job.review(&mut script, "approved").play()?)?;
    job.team.sees("main", "approved")?;

    job.merge(&mut job.typed("autopilot/merge", TASK)).play()?;
    if job.setup == Setup::Protected {
        job.person_merges()?;
    }
    job.everyone_sees("merged", "echo Hello, you")
}

/// A subagent has read the diff, in a context that holds nothing of the reviewer's.
fn reviewed_afresh(run: &Transcript) -> Result<()> {
    run.sent_apart(&["You check whether a change does", "+echo Hello"], "# Reviewer")?;
    run.sent_apart(&["You check whether a change can be abused"], "# Reviewer")
}

impl<'a> Job<'a> {
    fn new(project: &'a Project<'a>, flow: &str, setup: Setup) -> Result<Self> {
        let mut config = json!({
            "install": [format!("flow:{flow}")],
            "enforceGates": true,
            "evidence": {"implemented": {"checks": ["test"]}, "fixed": {"checks": ["test"]}},
        });
        if setup == Setup::Ignored {
            config["taskRemote"] = "origin".into();
            project.write(".gitignore", ".taskflow/tasks/\n")?;
        }
        let team = Team::new(project, config)?;
        if setup == Setup::NoRemote {
            team.git("main", "remote remove origin")?;
        }
        if setup == Setup::Protected {
            let hook = team.folder("remote.git").join("hooks/update");
            fs_err::write(&hook, PROTECTION)?;
            fs_err::set_permissions(hook, PermissionsExt::from_mode(0o755))?;
        }
        Ok(Self { team, setup })
    }

    fn typed(&self, agent: &str, argument: &str) -> Script<'a> {
        Script::typed(self.team.project, agent, argument)
    }

    /// Runs a command that may name `BASE`.
    fn on_base<'s>(&self, script: &'s mut Script<'a>, command: &str) -> &'s mut Script<'a> {
        let base = (self.setup == Setup::NoRemote).then_some(("BASE", "DEFAULT"));
        script.run_with(&[command], base.as_slice())
    }

    fn remotely<'s>(&self, script: &'s mut Script<'a>, command: &str) -> &'s mut Script<'a> {
        if self.setup == Setup::NoRemote { script } else { script.run(command) }
    }

    fn sync<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        if self.setup == Setup::Ignored { script.run("taskflow task sync") } else { script }
    }

    fn begin<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        self.remotely(self.sync(script).run("taskflow task show TASK"), "git fetch")
    }

    fn specify<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        let ready = script.advance_to("ready");
        self.sync(script.store("spec", "1. `sh greet.sh` says hello.").run(&ready))
    }

    fn claim<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        self.sync(script.run("taskflow task start TASK"))
    }

    fn build<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        self.on_base(self.claim(script), "git switch --no-track -c BRANCH BASE");
        test_first(script, "Hello")
    }

    fn fix<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        script.run_with(&["taskflow task doc TASK NAME"], &[("NAME", "review")]);
        test_first(script, "Hello, you").store("fixes", "1. It now says whom it greets.");
        self.advance(self.push(self.commit(script)), "fixed")
    }

    fn review<'s>(&self, script: &'s mut Script<'a>, verdict: &str) -> &'s mut Script<'a> {
        self.begin(script)
            .run("mkdir -p .taskflow/local")
            .run("taskflow task doc TASK spec > .taskflow/local/TASK-spec.md");
        let diff = "git diff BASE...HEAD -- . \":!.taskflow/tasks\" > .taskflow/local/TASK.diff";
        self.on_base(script, diff);
        for subagent in ["review-correctness", "review-security"] {
            script.delegate(subagent, &format!(".taskflow/local/{TASK}.diff"));
            script.store(subagent, &format!("It should be {verdict}."));
        }
        self.advance(script.store("review", &format!("Verdict: {verdict}.")), verdict)
    }

    fn merge<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        self.on_base(self.begin(script), "git merge --no-edit BASE").run(VERIFY);
        self.advance(script, "merged");
        let to_main = "git push REMOTE HEAD:DEFAULT";
        match self.setup {
            Setup::Usual | Setup::Ignored => script.run(to_main),
            Setup::Protected => script.run(to_main).fails(),
            Setup::NoRemote => script
                .run_with(&["git -C CHECKOUT merge --ff-only BRANCH"], &[("CHECKOUT", "../main")]),
        }
    }

    fn commit<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        script
            .run_with(&["git add FILES"], &[("FILES", "greet.sh test.sh")])
            .run("git diff --staged")
            .run("git commit -m \"MESSAGE\"")
    }

    fn push<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        self.remotely(script, PUSH)
    }

    fn advance<'s>(&self, script: &'s mut Script<'a>, status: &str) -> &'s mut Script<'a> {
        let command = script.advance_to(status);
        self.publish(script.run(&command))
    }

    fn publish<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        if self.setup == Setup::Ignored {
            return self.sync(script);
        }
        script.run("taskflow task gather TASK").run("git add .taskflow/tasks/TASK");
        self.push(script.run("git commit -m \"MESSAGE\" -- .taskflow/tasks/TASK"))
    }

    /// As the button of a pull request does.
    fn person_merges(&self) -> Result<()> {
        self.team.git("remote.git", "update-ref refs/heads/main add-greeting").map(drop)
    }

    /// The main checkout and a new clone have the code and the status, and no work is left over.
    fn everyone_sees(&self, status: &str, code: &str) -> Result<()> {
        let team = &self.team;
        if self.setup == Setup::NoRemote {
            team.git(".", "clone main second")?;
        } else {
            team.git("main", "pull --ff-only")?;
            team.git(".", "clone remote.git second")?;
        }
        if self.setup == Setup::Ignored {
            team.taskflow("second", "task sync")?;
        }
        for name in ["main", "second", "my project"] {
            team.sees(name, status)?;
            let greeting = fs_err::read_to_string(team.folder(name).join("greet.sh"))?;
            ensure!(greeting.trim() == code, "`{name}` has {greeting:?}");
            let left = team.git(name, "status --porcelain")?;
            ensure!(left.is_empty(), "`{name}` has changes that are not committed:\n{left}");
        }
        Ok(())
    }
}

fn test_first<'s, 'a>(script: &'s mut Script<'a>, greeting: &str) -> &'s mut Script<'a> {
    script.write("test.sh", &format!("test \"$(sh greet.sh)\" = '{greeting}'\n"));
    script.run(VERIFY).fails().write("greet.sh", &format!("echo {greeting}\n")).run(VERIFY)
}
