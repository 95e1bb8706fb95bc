//! Import, packs and plugin export, tested through the library on a real disk.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

mod export;
mod frontmatter;
mod hooks;
mod import;
mod insight_flow;
mod left_alone;
#[allow(dead_code, reason = "each test binary uses a part of it")]
#[path = "../safety/levels.rs"]
mod levels;
mod originals;
mod other_harnesses;
mod other_hooks;
mod packs;
mod round_trips;
#[allow(dead_code, reason = "each test binary uses a part of it")]
#[path = "../safety/scratch.rs"]
mod scratch;
mod set_up;
mod switched_off;
