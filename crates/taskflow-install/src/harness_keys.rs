//! A definition's `for`: keys in one harness's own format, which override what taskflow would
//! write.

use taskflow_schema::{Code, Command, Harness, HarnessKeys, McpServer, Object};
use taskflow_syntax::toml_text;

use crate::harness::Home;
use crate::harness::dialect::merge;
use crate::output::Output;
use crate::shared::{Shape, Slot};

impl Output<'_> {
    /// Returns `object`, overridden by the `keys` for the harness that is being written.
    pub(crate) fn merged(&self, mut object: Object, keys: &HarnessKeys) -> Object {
        if let Some(keys) = self.harness.and_then(|harness| keys.get(harness)) {
            merge(&mut object, keys);
        }
        object
    }

    /// Adds the `config` of `server` to the JSON object `list` in `file`, with the harness's own keys.
    pub(crate) fn server(&mut self, file: &str, list: &str, server: &McpServer, config: Object) {
        let config = self.merged(config, &server.harness_keys);
        self.entry(file, Slot::new(Shape::Member, &[list], &server.name), config.into());
    }

    /// Whether TOML can hold `object`. If not, reports an error at `pointer`.
    pub(crate) fn fits_toml(&mut self, object: &Object, pointer: &str) -> bool {
        let fits = object.values().all(toml_text::fits);
        if !fits {
            let help = "Remove each huge number, and each `null` in a list.";
            self.error(Code::InvalidValue, pointer, "has a value that TOML cannot hold", help);
        }
        fits
    }

    /// Writes `members` as a TOML file, or reports an error at `pointer` if TOML cannot hold them.
    pub(crate) fn toml_file(&mut self, path: &str, members: &Object, pointer: &str) {
        if self.fits_toml(members, pointer) {
            let members = members.iter().map(|(key, value)| (key.as_str(), value.clone()));
            self.file(path, toml_text::document(members));
        }
    }
}

/// Returns the keys under `for` that go into a prompt's file in `home`. Harnesses may share that
/// file, so a key is kept only if all of them have the same value. Warns of the other keys.
pub(crate) fn of_prompt(command: &Command, home: Home, out: &mut Output<'_>) -> Object {
    let (mut agreed, audience) = (Object::new(), out.audience);
    let given = command.harness_keys.iter().filter(|(harness, _)| audience.contains(*harness));
    for (harness, keys) in given {
        for (key, value) in keys {
            let differs = |other: &Harness| {
                command.harness_keys.get(*other).and_then(|keys| keys.get(key)) != Some(value)
            };
            let (cause, remedy) = match (home, audience.iter().find(differs)) {
                (Home::Block(file), _) => {
                    (format!("a rule in `{file}` has no keys"), "Remove the key".to_owned())
                }
                (_, Some(other)) => (
                    format!("{} reads the same file", other.title()),
                    format!("Give `{other}` the same key"),
                ),
                (_, None) => {
                    agreed.insert(key.clone(), value.clone());
                    continue;
                }
            };
            let loss = format!("`{key}` is left out, since {cause}");
            out.for_harness(harness).loss(&format!("command/for/{harness}/{key}"), &loss, &remedy);
        }
    }
    agreed
}
