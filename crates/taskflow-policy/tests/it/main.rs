//! The judge, on a disk that exists only here.

#![allow(clippy::unwrap_used)]

mod limits;
mod respelling;
mod rules;
mod table;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_policy::{Call, Disk, Effect, Place, Rule, Subject, Verdict, judge};

const FILES: [&str; 6] = [
    "/app/.env",
    "/app/free",
    "/app/a.pem",
    "/app/secrets/key",
    "/app/db/migrations/1",
    "/app/link",
];
const LINKS: [(&str, &str); 7] = [
    ("/alias", "app"),
    ("/app/vault", "/elsewhere"),
    ("/app/link", "db/migrations"),
    ("/app/envlink", "/app/.env"),
    ("/app/dangling", "link/none"),
    ("/app/loop", "loop"),
    ("/home/me", "/disk/me"),
];

struct Imagined;

impl Disk for Imagined {
    fn link(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        LINKS.iter().find(|(link, _)| path == *link).map(|(_, target)| target.into())
    }

    fn names(&self, folder: &Utf8Path) -> Vec<String> {
        let below = FILES.iter().filter_map(|file| Utf8Path::new(file).strip_prefix(folder).ok());
        below.filter_map(|path| Some(path.iter().next()?.to_owned())).collect()
    }

    fn other_roots(&self, _: &Utf8Path) -> Vec<Utf8PathBuf> {
        vec!["/app/trees/a".into(), "/twin".into()]
    }
}

/// The rules in the lines of `text` that start with an effect.
fn rules(text: &str) -> Vec<Rule> {
    let rules = text.lines().filter_map(|line| {
        let (key, rule) = line.trim().split_once(' ')?;
        let effect = Effect::ALL.into_iter().find(|effect| effect.key() == key)?;
        Some(Rule::new(effect, rule.parse().unwrap()))
    });
    rules.collect()
}

fn verdict(rules: &[Rule], call: &Call) -> Option<Verdict> {
    let (root, home) = ("/app".into(), Some("/home/me".into()));
    judge(rules, call, &Place { root, folder: root, home, disk: &Imagined })
}

fn shell(line: &str) -> Call {
    Call::new("Bash", Subject::Command(line.to_owned()))
}
