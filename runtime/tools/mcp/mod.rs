//! The Model Context Protocol server.
//!
//! Each call runs this same program as a child, so nothing that a cart does or prints can reach the stream.

mod calls;
mod child;
mod fence;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::source::suggest;
use calls::{COMMANDS, Command};

const INSTRUCTIONS: &str = "Marrow is a fantasy console for animated 3D characters. A cart is a folder with a main.lua \
    and JSON assets. After each edit, run check; look at a model with inspect and its sheets, at the game with render, \
    and test it with scenario. To find a bug, ask when a condition first holds, and read an entity at that tick. \
    Paths count from the folder in which the server started, and cannot leave it.";

#[derive(Default)]
struct Server {
    /// Calls hold this weakly, and end their child once it is gone.
    lifeline: Arc<()>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("marrow", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(COMMANDS.iter().map(Command::tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(command) = COMMANDS.iter().find(|command| command.name == request.name) else {
            let hint = suggest(&request.name, COMMANDS.iter().map(|command| command.name));
            return Err(ErrorData::invalid_params(format!("unknown tool {:?}{hint}", request.name), None));
        };
        let lifeline = Arc::downgrade(&self.lifeline);
        let is_unwanted = move || context.ct.is_cancelled() || lifeline.strong_count() == 0;
        let call = move || command.call(&request.arguments.unwrap_or_default(), &is_unwanted);
        let result = tokio::task::spawn_blocking(call).await.unwrap_or_else(|error| Err(error.to_string()));
        Ok(result.unwrap_or_else(|message| CallToolResult::error(vec![ContentBlock::text(message)])).into())
    }
}

/// Answers on standard input and output until the client hangs up.
pub fn serve() -> Result<(), String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(|error| format!("cannot start the server: {error}"))?;
    let outcome = runtime.block_on(async {
        match Server::default().serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(format!("the client did not start a session: {error}")),
        }
    });
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}
