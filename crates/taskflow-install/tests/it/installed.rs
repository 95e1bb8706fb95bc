//! Definitions, installed in a scratch folder.

use serde_json::Value;
use taskflow_compose::IncludedFiles;
use taskflow_fs::Root;
use taskflow_install::{Plan, Policy, Wanted};
use taskflow_resolve::Registry;
use taskflow_schema::{Config, DefinitionKind, Definitions, Diagnostic, Harness, HarnessSet};

pub(crate) struct Installed {
    folder: tempfile::TempDir,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Installed {
    /// Installs one module or agent, or a list of modules. One without a `kind` is an agent.
    #[track_caller]
    pub(crate) fn new(harnesses: &[Harness], definitions: Value) -> Self {
        Self::try_new(harnesses, definitions).unwrap()
    }

    /// The error is the messages of the refusal.
    pub(crate) fn try_new(harnesses: &[Harness], mut definitions: Value) -> Result<Self, String> {
        let is_agent = definitions.is_object() && definitions.get("kind").is_none();
        let all = match &mut definitions {
            Value::Array(all) => &mut all[..],
            one => std::slice::from_mut(one),
        };
        for (definition, name) in all.iter_mut().zip('a'..) {
            (definition["id"], definition["title"]) = (format!("custom:{name}").into(), "T".into());
        }
        let kind = if is_agent { DefinitionKind::Agent } else { DefinitionKind::Module };
        let mut read = Definitions::default();
        read.read_file(kind, "all.json", format!("{definitions:#}").as_bytes());
        let registry = Registry::builder().project(read).build().map_err(|all| all.to_string())?;

        let mut config = Config::default();
        config.harnesses = harnesses.iter().copied().collect::<HarnessSet>();
        config.install.push(if is_agent { "agent:custom:a" } else { "module:*" }.parse().unwrap());
        let wanted = Wanted::new(&registry, &config, &IncludedFiles::new())
            .map_err(|all| all.to_string())?;
        let folder = tempfile::tempdir().unwrap();
        let root = Root::open(folder.path().to_str().unwrap()).unwrap();
        Plan::new(&root, &wanted, Policy::Force).unwrap().apply().unwrap();
        Ok(Self { folder, warnings: wanted.warnings().to_vec() })
    }

    /// The file's text, which is empty if there is none.
    pub(crate) fn text(&self, path: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(path)).unwrap_or_default()
    }

    /// A JSON or TOML file, which is `null` if there is none.
    #[track_caller]
    pub(crate) fn value(&self, path: &str) -> Value {
        match self.text(path) {
            text if text.is_empty() => Value::Null,
            text if path.ends_with(".toml") => {
                let document: toml_edit::DocumentMut = text.parse().unwrap();
                from_toml(&document.as_table().clone().into_inline_table().into())
            }
            text => serde_json::from_str(&text).unwrap(),
        }
    }

    /// Whether one warning has all of `parts`.
    pub(crate) fn warns(&self, parts: &[&str]) -> bool {
        self.warnings.iter().any(|warning| parts.iter().all(|part| warning.message.contains(part)))
    }
}

fn from_toml(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Array(items) => items.iter().map(from_toml).collect(),
        Toml::InlineTable(table) => table.iter().map(|(key, one)| (key, from_toml(one))).collect(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Float(_) | Toml::Datetime(_) => panic!("no test writes {value:?}"),
    }
}
