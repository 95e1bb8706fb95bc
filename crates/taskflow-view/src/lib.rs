//! Shows a project: each flow as a [`Diagram`], and everything on one self-contained [`Page`].
//! The same definitions and tasks give the same bytes.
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
mod picture;
mod svg;

pub use diagram::Diagram;
pub use page::{Card, Page};

/// The parts of the page that a server sends one by one. They may change in any version.
pub mod live {
    pub use crate::page::{
        Asset, Branch, Definitions, Documents, HiddenIds, Preview, Report, TaskList, live_shell,
        masked,
    };
}
