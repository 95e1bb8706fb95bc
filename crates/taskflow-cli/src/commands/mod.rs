//! One file for each command, with its arguments, its help and its `run`.

use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(Debug, clap::Subcommand)]
        pub(crate) enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
                match self {
                    $(Self::$variant(args) => args.run(context),)*
                }
            }
        }
    };
}

mod advance;
mod approve;
mod check;
mod completions;
mod compose;
mod doctor;
mod edit;
mod eject;
mod explain;
mod explain_call;
mod export;
mod factor;
mod gate;
mod graph;
mod import;
mod init;
mod inputs;
mod install;
mod land;
mod list;
mod mcp;
mod new;
pub(crate) mod overview;
mod pack;
mod reject;
mod remove;
mod rename;
mod schema;
mod sessions;
mod show;
mod task;
mod ui;
mod uninstall;
mod verify;
mod view;

commands! {
    Init => init,
    Install => install,
    Uninstall => uninstall,
    Check => check,
    Doctor => doctor,
    Compose => compose,
    List => list,
    Show => show,
    Explain => explain,
    Graph => graph,
    Ui => ui,
    View => view,
    New => new,
    Edit => edit,
    Rename => rename,
    Remove => remove,
    Factor => factor,
    Eject => eject,
    Inputs => inputs,
    Task => task,
    Advance => advance,
    Verify => verify,
    Approve => approve,
    Reject => reject,
    Land => land,
    Sessions => sessions,
    Gate => gate,
    Mcp => mcp,
    Import => import,
    Pack => pack,
    Export => export,
    Schema => schema,
    Completions => completions,
}

impl Command {
    pub(crate) fn gate() -> Self {
        Self::Gate(gate::Args {})
    }
}

fn as_strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
