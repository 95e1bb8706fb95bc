//! The server's answers to the protocol's requests.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use taskflow_schema::{Value, quoted_list};

use crate::tools::{Context, TOOLS, Tool};
use crate::transport::Arguments;

const INSTRUCTIONS: &str = "taskflow keeps this project's agent prompts, flows and tasks. Call \
    `guide` before you write a definition. An error with the code `for-people` is final: pass its \
    `help` on to the user.";

pub(crate) struct Server(pub(crate) Context);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("taskflow", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(Tool::listing).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = TOOLS.iter().find(|tool| tool.name == call.name).ok_or_else(|| {
            let names = quoted_list(TOOLS.iter().map(|tool| tool.name), "or");
            ErrorData::invalid_params(
                format!("there is no tool `{}`: use {names}", call.name.escape_debug()),
                None,
            )
        })?;
        let Arguments(arguments) = context.extensions.get().cloned().unwrap_or_default();
        // A model may send `null` for what it means to leave out.
        let arguments = Value::object(
            arguments.into_object().iter().map(|(key, value)| (key.as_str(), value.clone())),
        );
        // The transport reads nothing more until this call is answered, so even a panic must give
        // an answer.
        let answer =
            catch_unwind(AssertUnwindSafe(|| (tool.run)(&self.0, &arguments))).map_err(|_| {
                ErrorData::internal_error("taskflow failed: please report this call", None)
            })?;
        Ok(match answer {
            Ok(Value::String(text)) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Ok(value) => CallToolResult::success(vec![ContentBlock::text(value.to_string())]),
            Err(error) => {
                CallToolResult::error(vec![ContentBlock::text(Value::of(&error).to_string())])
            }
        }
        .into())
    }
}
