"""An MCP server on the official SDK, which lists one tool a page.

With no argument it speaks over stdio. With a port it serves HTTP on loopback, and prints the port.
"""

import json
import os
import socket
import sys

import anyio
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
TOOLS = [
    types.Tool(name="open_ticket", description="Opens a ticket.", input_schema=SCHEMA),
    types.Tool(name="act", description="Does what the text says.", input_schema=SCHEMA),
    types.Tool(name="crm.delete", description="Deletes a customer.", input_schema=SCHEMA),
]
tickets = []


async def list_tools(_context, params):
    page = int(params.cursor) if params and params.cursor else 0
    following = str(page + 1) if page + 1 < len(TOOLS) else None
    return types.ListToolsResult(tools=[TOOLS[page]], next_cursor=following)


def said(text, **more):
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], **more)


async def call_tool(context, params):
    text = params.arguments["text"]
    if params.name == "open_ticket":
        tickets.append(text)
        return said("Opened.", structured_content={"ticket": len(tickets)})
    match text:
        case "fail":
            return said(f"bad token {os.environ.get('TOKEN')}", is_error=True)
        case "hang":
            await anyio.sleep_forever()
        case "die":
            os._exit(1)
        case "environment":
            return said(json.dumps(sorted(os.environ)))
        case "tenant":
            return said(context.request.headers["x-tenant"])
        case "key":
            return said(context.meta["turnwise/idempotencyKey"])
    return said(text)


server = Server("tickets", on_list_tools=list_tools, on_call_tool=call_tool)


async def serve_stdio():
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


if len(sys.argv) == 1:
    anyio.run(serve_stdio)
else:
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    print(listener.getsockname()[1], flush=True)
    config = uvicorn.Config(server.streamable_http_app(), log_level="warning")
    uvicorn.Server(config).run(sockets=[listener])
