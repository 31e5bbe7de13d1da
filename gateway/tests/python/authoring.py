"""Mends a project through `turnwise mcp`, with the official client: authoring.py TURNWISE FOLDER."""

import asyncio
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

TURNWISE, FOLDER = sys.argv[1:]
PROJECT = """name: greeter
start: greet
flows:
  greet:
    start: hello
    nodes:
      hello: {say: Hello., next: NEXT}
      done: {end: {outcome: greeted}}
"""
SCENARIOS = "scenarios: [{name: it greets, steps: [{user: hi, expect: {says: [Good day.]}}]}]"


async def main():
    project = Path(FOLDER, "project.yaml")
    project.write_text(PROJECT.replace("NEXT", "nowhere"))
    Path(FOLDER, "greeter.test.yaml").write_text(SCENARIOS)
    async with Client(StdioServerParameters(command=TURNWISE, args=["mcp", FOLDER])) as client:

        async def expect(tool, fails, shows, **arguments):
            result = await client.call_tool(tool, arguments)
            assert bool(result.is_error) == fails and shows in result.content[0].text, result

        await expect("schema", False, "require_confirmation")
        await expect("check", True, "unknown-node")
        await expect("send_message", True, "unknown-node", text="hi")

        project.write_text(PROJECT.replace("NEXT", "done"))
        await expect("check", False, "")
        await expect("test", True, "0 passed, 1 failed")
        await expect("send_message", False, "Hello.", conversation="c", text="hi")

        project.write_text(project.read_text().replace("Hello.", "Good day."))
        await expect("test", False, "1 passed, 0 failed")
        await expect("send_message", False, "Good day.", conversation="c", text="hi")
        await expect("get_conversation", False, '"outcome":"greeted"', conversation="c")


asyncio.run(main())
