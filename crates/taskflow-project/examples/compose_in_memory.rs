//! Builds definitions in code and composes an agent, with no disk.

#![allow(clippy::print_stdout)]

use taskflow_project::compose::{Options, compose};
use taskflow_project::resolve::Registry;
use taskflow_project::schema::{Agent, Module, Section};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let style = Section::new("Keep sentences short.").with_heading("## Style");
    let modules = ["custom:style".parse()?, "minimal-diff".parse()?];
    let registry = Registry::builder()
        .define(Module::new("custom:style".parse()?, "House style", style))
        .define(Agent::new("custom:writer".parse()?, "Writer", modules))
        .build()?;

    let role = compose(&registry, registry.find_agent("writer")?, &Options::default())?;
    for (block, text) in role.blocks() {
        println!("[{}]\n{text}\n", block.sources[0].definition);
    }
    Ok(())
}
