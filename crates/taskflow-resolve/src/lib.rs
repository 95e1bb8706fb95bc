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
mod cycles;
mod faults;
mod locks;
mod lookup;
mod packs;
mod parts;
mod references;
mod registry;
mod routes;
mod selection;
mod statuses;
mod templates;

pub use analysis::Finding;
pub use browse::{Details, Summary};
pub use builder::{Pack, RegistryBuilder};
pub use bundles::Trail;
pub use lookup::LookupError;
pub use packs::Arrival;
pub use parts::{Part, Reason};
pub use registry::{Entry, Layer, Registry};
pub use routes::{Declaration, Link, LinkEnd, Move, Next, Route, Routes, Turn};
pub use selection::Selection;

pub use browse::revision;
