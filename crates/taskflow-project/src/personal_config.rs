//! A personal config, which says only what differs from the team's.

use taskflow_schema::{CONFIG_PATH, Code, Config, Diagnostic, Diagnostics, Source, Value};

/// The keys that a personal config cannot set, because they apply to the whole team or to its
/// tracked files.
const TEAM_ONLY_KEYS: [&str; 10] = [
    "packs",
    "enforceGates",
    "preapprove",
    "checks",
    "evidence",
    "taskRemote",
    "base",
    "land",
    "worktrees",
    "setup",
];

/// The keys that a personal config does not inherit, because they are about what the team installs.
const NOT_INHERITED: [&str; 4] = ["install", "accept", "enforceGates", "preapprove"];

/// The config in `source`, laid over the `team`'s. Objects such as `inputs` merge key by key.
pub(crate) fn read(source: &Source, team: &Config) -> Result<Config, Diagnostics> {
    Config::read(source)?;
    let (own, origin) = (source.json()?.into_object(), source.origin());
    let refused = TEAM_ONLY_KEYS.into_iter().filter(|key| own.contains_key(*key)).map(|key| {
        Diagnostic::error(Code::InvalidValue, format!("`{key}` cannot be set for one person"))
            .at(origin.locate_key(key))
            .help(format!("Set it in the team's `{CONFIG_PATH}`."))
    });
    Diagnostics::check(refused.collect())?;

    let mut merged = Value::of(team).into_object();
    merged.retain(|key, _| !NOT_INHERITED.contains(&key.as_str()));
    for (key, value) in own {
        match (merged.get_mut(&key), value) {
            (Some(Value::Object(teams)), Value::Object(own)) => teams.extend(own),
            (_, value) => _ = merged.insert(key, value),
        }
    }
    origin.read(&merged.into())
}
