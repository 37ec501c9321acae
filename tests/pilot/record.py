"""Rewrites the inputs of scenarios/fenlight/playthrough.json after a change to the game: record.py CONSOLE.

pilot.lua plays a copy of the cart along ROUTE. The ticks of the expectations are yours to move, so the tick
of each milestone is printed.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
TICKS_AT_MOST, INPUTS_ON_A_LINE = 40_000, 4
# Every beacon and chest, and one moth: the other side paths would only make the test longer.
ROUTE = {
    "reedmere": "start strand bend hut bend knoll eyot knoll ford weir gate".split(),
    "wood": "start fork roots heronry roots west meet east meet gate".split(),
    "barrows": "start steps low tomb low saddle high porch crown".split(),
}


def play(console: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        cart = shutil.copytree(HERE / "../../carts/fenlight", Path(folder) / "cart")
        shutil.copy(HERE / "pilot.lua", cart)
        (cart / "route.json").write_text(json.dumps(ROUTE))
        with open(cart / "main.lua", "a") as main:
            main.write('require("pilot")\n')
        command = [console, "run", cart, "--headless", "--ticks", str(TICKS_AT_MOST)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


if len(sys.argv) != 2:
    sys.exit(f"usage: {sys.argv[0]} CONSOLE")

inputs, milestone = {}, None
for line in play(sys.argv[1]):
    tick, what, name = line.split()
    if what in ("press", "release"):
        inputs.setdefault(tick, {"tick": int(tick)}).setdefault(what, []).append(name)
    else:
        milestone = name
        print(line)
if milestone != "ending":
    sys.exit("the pilot did not reach the ending, so playthrough.json is unchanged")

entries = [json.dumps(entry, separators=(",", ":")) for entry in inputs.values()]
rows = [", ".join(entries[i : i + INPUTS_ON_A_LINE]) for i in range(0, len(entries), INPUTS_ON_A_LINE)]
scenario = HERE / "../../scenarios/fenlight/playthrough.json"
head = re.split(r'(?m)^  "inputs":', scenario.read_text())[0]
scenario.write_text(head + '  "inputs": [\n    ' + ",\n    ".join(rows) + "\n  ]\n}\n")
