//! The tools. Every client sends their listing with each request to its model, so it stays short,
//! and `guide` gives the rest on demand.

mod brief;
mod definitions;
mod installing;
mod tasks;
mod tool;

pub(crate) use self::tool::{Context, Tool};

pub(crate) const TOOLS: [Tool; 8] = [
    definitions::GUIDE,
    definitions::LIST,
    definitions::SHOW,
    definitions::EDIT,
    installing::CHECK,
    installing::INSTALL,
    tasks::READ,
    tasks::CHANGE,
];
