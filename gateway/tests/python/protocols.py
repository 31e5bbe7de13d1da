"""Orders a cake with the official MCP and A2A clients: protocols.py GATEWAY_URL."""

import asyncio
import sys
import uuid

import httpx
import httpx2
from a2a import types
from a2a.client import ClientConfig, create_client
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError
from google.protobuf.json_format import MessageToDict
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

GATEWAY = sys.argv[1]
HEADERS = {"Authorization": "Bearer the-secret"}


async def over_mcp(mode):
    http = httpx2.AsyncClient(headers=HEADERS)
    transport = streamable_http_client(f"{GATEWAY}/mcp", http_client=http)
    async with Client(transport, mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"send_message", "get_conversation"}

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            return result.structured_content

        menu = await call("send_message", text="hello")
        which = {"conversation": menu["conversation"]}
        await call("send_message", button=menu["messages"][0]["buttons"][0]["id"], **which)
        await call("send_message", text="Cheers", **which)
        seen = await call("get_conversation", **which)
        assert seen["execution"] == {"outcome": "ordered", "result": {"cake": "lemon"}}, seen
        assert len(seen["messages"]) == 6
        assert (await client.call_tool("get_conversation", {"conversation": "other"})).is_error


async def over_a2a():
    config = ClientConfig(httpx_client=httpx.AsyncClient(headers=HEADERS))
    client = await create_client(GATEWAY, config)

    async def write(text, **within):
        parts = [types.Part(text=text)]
        message = types.Message(
            message_id=str(uuid.uuid4()), role=types.Role.ROLE_USER, parts=parts, **within
        )
        [answer] = [a async for a in client.send_message(types.SendMessageRequest(message=message))]
        return answer.task

    async def raises(error, call):
        try:
            await call
        except error:
            return
        raise AssertionError(f"no {error.__name__}")

    task = await write("hello")
    assert task.status.state == types.TaskState.TASK_STATE_INPUT_REQUIRED, task
    await write("Lemon", task_id=task.id, context_id=task.context_id)
    done = await write("Cheers", task_id=task.id)
    assert done.status.state == types.TaskState.TASK_STATE_COMPLETED, done
    assert MessageToDict(done.artifacts[0].parts[0].data) == {"cake": "lemon"}
    assert await client.get_task(types.GetTaskRequest(id=task.id)) == done
    await raises(TaskNotCancelableError, client.cancel_task(types.CancelTaskRequest(id=task.id)))
    await raises(TaskNotFoundError, client.get_task(types.GetTaskRequest(id="other.0")))

    another = await write("hello", context_id=task.context_id)
    cancelled = await client.cancel_task(types.CancelTaskRequest(id=another.id))
    assert cancelled.status.state == types.TaskState.TASK_STATE_CANCELED, cancelled


asyncio.run(over_mcp("auto"))
asyncio.run(over_mcp("legacy"))
asyncio.run(over_a2a())
