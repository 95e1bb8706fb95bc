//! The JSON Schemas as files, which `cargo xtask golden` writes. A program that only prints them
//! then needs no generator.

/// A format that has a schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SchemaKind {
    /// A `.json` file under `modules/`.
    Module,
    /// A `.json` file under `agents/`.
    Agent,
    /// A `.json` file under `flows/`.
    Flow,
    /// `config.json`.
    Config,
    /// A pack's `pack.json`.
    Pack,
}

impl SchemaKind {
    /// The JSON Schema (draft 7) of a whole file of this kind.
    pub fn json(self) -> serde_json::Value {
        let text = match self {
            Self::Module => include_str!("../schemas/module.json"),
            Self::Agent => include_str!("../schemas/agent.json"),
            Self::Flow => include_str!("../schemas/flow.json"),
            Self::Config => include_str!("../schemas/config.json"),
            Self::Pack => include_str!("../schemas/pack.json"),
        };
        serde_json::from_str(text).expect("a generated schema is JSON")
    }
}
