//! Shows a project: each flow as a [`Diagram`], and everything on one self-contained [`Page`].
//! Both are pure functions of a registry, so the same definitions give the same bytes.
//!
//! ```
//! use taskflow_resolve::Registry;
//! use taskflow_view::Diagram;
//!
//! let registry = Registry::builder().build()?;
//! let diagram = Diagram::new(&registry, registry.find_routes("default")?);
//! assert!(diagram.to_mermaid().starts_with("flowchart TD"));
//! assert!(diagram.to_svg().contains("task-review"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagram;
mod layout;
mod markup;
mod notations;
mod page;
mod svg;

pub use diagram::Diagram;
pub use page::{Card, Page};
