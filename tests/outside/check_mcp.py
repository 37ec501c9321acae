"""The protocol's own Python SDK talks to `console mcp`."""

import asyncio
import base64
import json
import os
import struct
import tempfile
from pathlib import Path

from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters
from tally import CONSOLE, expect, finish

CUBE = {"veduta": "model/1", "parts": [{"shape": "box", "size": [1, 2, 3]}]}
FILES = {
    "work/good/main.lua": 'print("noise") scene.spawn{name = "cube", model = "cube"}',
    "work/good/cube.json": json.dumps(CUBE),
    "work/good/wrong.json": json.dumps(
        {
            "veduta": "scenario/1",
            "ticks": 2,
            "expect": [{"tick": 2, "entity": "cube", "path": "position.x", "value": 5}],
        }
    ),
    "work/stuck/main.lua": "while true do end",
    "work/faulty/main.lua": "\nlocal = 1",
    "outside/main.lua": "",
}


def text(result):
    return "\n".join(block.text for block in result.content if block.type == "text")


def sizes(result):
    """The width and height of each PNG."""
    pictures = [base64.b64decode(block.data) for block in result.content if block.type == "image"]
    return [struct.unpack(">II", picture[16:24]) for picture in pictures if picture.startswith(b"\x89PNG")]


async def talk(client):
    tools = (await client.list_tools()).tools
    expect(
        {tool.name for tool in tools} == {"check", "inspect", "render", "entity", "when", "scenario"},
        "the list of tools",
    )
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)

    stuck = asyncio.create_task(client.call_tool("render", {"cart": "stuck"}))

    result = await client.call_tool("inspect", {"cart": "good", "model": "cube", "sheets": ["turntable"]})
    expect(json.loads(result.content[0].text)["volume"] == 6 and len(sizes(result)) == 1, f"inspect: {text(result)}")
    result = await client.call_tool("render", {"cart": "good", "tick": 2, "size": "64x48", "scale": 2})
    expect(sizes(result) == [(128, 96)] and "noise" in text(result), f"render: {text(result)}")
    result = await client.call_tool("scenario", {"path": "good"})
    expect(result.is_error and json.loads(result.content[0].text)["failed"] == 1, f"scenario: {text(result)}")
    result = await client.call_tool("entity", {"cart": "good", "entity": "cube", "tick": 2})
    expect(json.loads(result.content[0].text)["model"] == "cube", f"entity: {text(result)}")
    result = await client.call_tool("when", {"cart": "good", "condition": "engine.tick * 2 > 13"})
    expect(json.loads(result.content[0].text)["tick"] == 7, f"when: {text(result)}")
    result = await client.call_tool("check", {"cart": "faulty"})
    expect(result.is_error and json.loads(text(result))["errors"][0]["line"] == 2, f"check: {text(result)}")
    result = await client.call_tool("check", {"cart": "../outside"})
    expect(result.is_error and "outside the folder" in text(result), f"a cart outside: {text(result)}")

    result = await stuck
    expect(result.is_error and "time limit" in text(result), f"a cart that never returns: {text(result)}")
    expect(not (await client.call_tool("check", {"cart": "good"})).is_error, "a call after all those")


async def main():
    with tempfile.TemporaryDirectory() as home:
        for name, content in FILES.items():
            Path(home, name).parent.mkdir(parents=True, exist_ok=True)
            Path(home, name).write_text(content)
        server = StdioServerParameters(command=CONSOLE, args=["mcp"], cwd=Path(home, "work"), env=dict(os.environ))
        async with Client(server) as client:
            await asyncio.wait_for(talk(client), 180)


asyncio.run(main())
finish()
