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
    ("flow-default-merge", |project| default(&Job::new(project, "default", Setup::Merge)?)),
    ("flow-default-pull-request", |project| default(&Job::new(project, "default", Setup::Host)?)),
    ("flow-quick-merge", |project| quick(&Job::new(project, QUICK, Setup::Merge)?)),
    ("flow-quick-pull-request", |project| quick(&Job::new(project, QUICK, Setup::Host)?)),
    ("flow-autopilot-merge", |project| autopilot(&Job::new(project, AUTOPILOT, Setup::Merge)?)),
    ("flow-autopilot-pull-request", |project| {
        autopilot(&Job::new(project, AUTOPILOT, Setup::Host)?)
    }),
    ("flow-autopilot-no-remote", |project| {
        autopilot(&Job::new(project, AUTOPILOT, Setup::NoRemote)?)
    }),
];

const QUICK: &str = "flow/quick";
const AUTOPILOT: &str = "flow/autopilot";
const NEW: &str = "taskflow task new \"SHORT TITLE\"";
const VERIFY: &str = "taskflow verify TASK";
const LAND: &str = "taskflow land TASK";
const PROTECTION: &str = "#!/bin/sh\ntest \"$1\" != refs/heads/main\n";

#[derive(Clone, Copy, PartialEq)]
enum Setup {
    /// `land` merges and pushes.
    Merge,
    /// The remote refuses a push to `main`, and a person merges there.
    Host,
    NoRemote,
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
    test_first(job.begin(&mut script), "Hello").store("implementation", "Added greet.sh.");
    job.advance(&mut script, "implemented").hand_over("task-git");
    job.push(job.commit(job.begin(&mut script)));
    job.advance(&mut script, "pushed").play()?;
    job.team.sees("main", "pushed")?;

    let mut script = job.typed("task-review", TASK);
    reviewed_afresh(&job.review(&mut script, "fix-needed").play()?)?;
    let mut script = job.typed("task-review-fix", TASK);
    job.fix(job.begin(&mut script)).play()?;
    job.review(&mut job.typed("task-review", TASK), "approved").play()?;

    let mut script = job.typed("task-human-review", &format!("{TASK} Merge it"));
    script.run("taskflow task diff TASK").store("human-review", "Merge it.");
    job.advance(&mut script, "approved").hand_over("task-git");
    job.land(&mut script, "task-git")?;
    job.everyone_sees("merged", "echo Hello, you")
}

fn quick(job: &Job<'_>) -> Result<()> {
    let mut script = job.typed("quick/change", "Greet people");
    script.run("taskflow task new \"SHORT TITLE\" --flow flow/quick");
    job.commit(test_first(job.begin(&mut script), "Hello"));
    let committed = script.advance_to("committed");
    script
        .run_with(&[&committed, "--note \"HOW YOU CHECKED IT\""], &[])
        .run(LAND)
        .fails()
        .play()?;

    job.team.taskflow("main", &format!("land {TASK}"))?;
    job.everyone_sees("committed", "echo Hello")
}

fn autopilot(job: &Job<'_>) -> Result<()> {
    let mut script = job.typed("autopilot/spec", "Greet people");
    job.specify(script.run_with(&[NEW, "--flow flow/autopilot"], &[])).play()?;

    // One command of the person's covers building, a review, a fix and a second review.
    let mut script = job.typed("autopilot/implement", TASK);
    test_first(job.begin(&mut script), "Hello").store("implementation", "Added greet.sh.");
    job.advance(job.push(job.commit(&mut script)), "implemented").hand_over("autopilot/review");
    job.review(&mut script, "fix-needed").hand_over("autopilot/fix");
    job.fix(job.begin(&mut script)).hand_over("autopilot/review");
    reviewed_afresh(&job.review(&mut script, "approved").play()?)?;
    job.team.sees("main", "approved")?;

    job.land(&mut job.typed("autopilot/merge", TASK), "autopilot/merge")?;
    job.everyone_sees("merged", "echo Hello, you")
}

/// A subagent has read the diff, in a context that holds nothing of the reviewer's.
fn reviewed_afresh(run: &Transcript) -> Result<()> {
    run.sent_apart(&["You check whether a change does", "+echo Hello"], "# Reviewer")?;
    run.sent_apart(&["You check whether a change can be abused"], "# Reviewer")
}

impl<'a> Job<'a> {
    fn new(project: &'a Project<'a>, flow: &str, setup: Setup) -> Result<Self> {
        let mut config = json!({"install": [format!("flow:{flow}")]});
        if setup != Setup::NoRemote {
            config["taskRemote"] = "origin".into();
        }
        if setup == Setup::Merge {
            config["land"] = "merge".into();
        }
        let team = Team::new(project, config)?;
        if setup == Setup::NoRemote {
            team.git("main", "remote remove origin")?;
        }
        if setup == Setup::Host {
            let hook = team.folder("remote.git").join("hooks/update");
            fs_err::write(&hook, PROTECTION)?;
            fs_err::set_permissions(hook, PermissionsExt::from_mode(0o755))?;
        }
        Ok(Self { team, setup })
    }

    fn typed(&self, agent: &str, argument: &str) -> Script<'a> {
        Script::typed(self.team.project, agent, argument)
    }

    fn begin<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        script.run("taskflow task brief TASK").run("taskflow task start TASK --branch")
    }

    fn specify<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        self.advance(script.store("spec", "1. `sh greet.sh` says hello."), "ready")
    }

    fn fix<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        script.run_with(&["taskflow task doc TASK NAME"], &[("NAME", "review")]);
        test_first(script, "Hello, you").store("fixes", "1. It now says whom it greets.");
        self.advance(self.push(self.commit(script)), "fixed")
    }

    fn review<'s>(&self, script: &'s mut Script<'a>, verdict: &str) -> &'s mut Script<'a> {
        self.begin(script).run("taskflow task files TASK");
        for subagent in ["review-correctness", "review-security"] {
            script.delegate(subagent, &format!(".taskflow/local/files/{TASK}/change.diff"));
            script.store(subagent, &format!("It should be {verdict}."));
        }
        self.advance(script.store("review", &format!("Verdict: {verdict}.")), verdict)
    }

    /// A typed command has opened the gate. Only on the host is that enough.
    fn land(&self, script: &mut Script<'a>, agent: &str) -> Result<()> {
        if self.setup == Setup::Host {
            return script.run(LAND).play().map(drop);
        }
        script.run(LAND).fails().play()?.sent("no person has approved its commit")?;
        self.team.taskflow("main", &format!("approve {TASK}"))?;
        self.typed(agent, TASK).run(LAND).play().map(drop)
    }

    fn commit<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        script
            .run_with(&["git add FILES"], &[("FILES", "greet.sh test.sh")])
            .run("git commit -m \"MESSAGE\"")
    }

    fn push<'s>(&self, script: &'s mut Script<'a>) -> &'s mut Script<'a> {
        script.run("taskflow task push TASK")
    }

    fn advance<'s>(&self, script: &'s mut Script<'a>, status: &str) -> &'s mut Script<'a> {
        let command = script.advance_to(status);
        script.run(&command)
    }

    /// The base has the code and nothing of taskflow's, and every clone knows that it has landed.
    fn everyone_sees(&self, status: &str, code: &str) -> Result<()> {
        let (team, mut names) = (&self.team, vec!["main", "my project"]);
        if self.setup == Setup::Host {
            // As the button of a pull request does.
            team.git("remote.git", &format!("update-ref refs/heads/main task/{TASK}"))?;
        }
        if self.setup != Setup::NoRemote {
            team.git(".", "clone remote.git second")?;
            team.taskflow("main", "task sync")?;
            team.taskflow("second", "task sync")?;
            team.git("main", "pull --ff-only")?;
            names.push("second");
        }
        for name in names {
            ensure!(team.sees(name, status)?["landed"].is_string(), "`{name}` knows of no landing");
            let greeting = fs_err::read_to_string(team.folder(name).join("greet.sh"))?;
            ensure!(greeting.trim() == code, "`{name}` has {greeting:?}");
            let left = team.git(name, "status --porcelain")?;
            ensure!(left.is_empty(), "`{name}` has changes that are not committed:\n{left}");
        }
        // The first commit has no parent, and each later one is work or its merge.
        let log =
            team.git("main", "log --min-parents=1 --max-parents=1 --format=%s --name-only")?;
        let is_work = |line| ["", "Work on the greeting", "greet.sh", "test.sh"].contains(&line);
        ensure!(log.lines().all(is_work), "the base has gained more than the work:\n{log}");
        Ok(())
    }
}

fn test_first<'s, 'a>(script: &'s mut Script<'a>, greeting: &str) -> &'s mut Script<'a> {
    script.write("test.sh", &format!("test \"$(sh greet.sh)\" = '{greeting}'\n"));
    script.run(VERIFY).fails().write("greet.sh", &format!("echo {greeting}\n")).run(VERIFY)
}
