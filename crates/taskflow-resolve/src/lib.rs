//! Turns definitions into a checked [`Registry`]: the built-in catalog, packs and a project's own,
//! with overrides and locks applied, bundles ready to expand, and each flow's moves and handovers.
//!
//! ```
//! use taskflow_resolve::Registry;
//!
//! let registry = Registry::builder().build()?;
//! let routes = registry.routes("default").expect("the default flow is built in");
//! let review = routes.route("task-review").expect("it has a reviewer");
//! let statuses: Vec<_> = review.moves.iter().map(|step| step.to.as_str()).collect();
//! assert_eq!(statuses, ["approved", "fix-needed"]);
//! # Ok::<(), taskflow_schema::Diagnostics>(())
//! ```

mod analysis;
mod browse;
mod builder;
mod bundles;
mod catalog;
mod entry;
mod faults;
mod graph;
mod locks;
mod lookup;
mod packs;
mod parts;
mod references;
mod registry;
mod routes;
mod selection;
mod stack;
mod statuses;
mod templates;
mod trail;

pub use analysis::Finding;
pub use browse::{Details, Summary, revision};
pub use builder::{Pack, RegistryBuilder};
pub use entry::{Entry, Layer};
pub use lookup::LookupError;
pub use packs::Arrival;
pub use parts::Part;
pub use registry::Registry;
pub use routes::{Declaration, Link, LinkEnd, Move, Next, Route, Routes, Turn};
pub use selection::Selection;
pub use templates::map_template_texts;
pub use trail::{Reason, Trail};
