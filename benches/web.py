"""The web export's size, its time to the first frame, and its ticks beside a desktop's: web.py CONSOLE."""

import gzip
import json
import shutil
import sys
import tempfile
import time
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests/outside"))

from browser import Tab, chromium, run, static_host, write_cart

ROUNDS = 5
# A skeleton is posed only when something asks for a bone.
POSED = """local all = {}
for i = 1, 1000 do
  all[i] = scene.spawn{model = "hero", anim = "walk", position = {i, 0, 0}}
  all[i].anim_time = i / 1000
end
function game.late_update()
  for i = 1, #all do all[i]:bone_position("head") end
end"""


def ticks(console: str, tab: Tab, cart: Path, scenario: dict, home: Path) -> tuple[float, float]:
    """Microseconds for a tick in the page and natively, less the time to load."""
    run(console, "pack", cart, "--out", packed := home / "bench.cart")
    best = []
    for played in ({**scenario, "ticks": 0, "inputs": []}, scenario):
        (file := home / "bench.json").write_text(json.dumps(played))
        rounds = []
        for _ in range(ROUNDS):
            began = time.perf_counter()
            # One core, as the page has.
            run("taskset", "--cpu-list", 0, console, "run", packed, "--headless", "--scenario", file)
            native = time.perf_counter() - began
            rounds.append((tab.replay(packed, file.read_text())[1], native))
        best.append([min(times) for times in zip(*rounds)])
    return tuple((whole - load) * 1e6 / scenario["ticks"] for load, whole in zip(*best))


def main(console: str, home: Path):
    run(console, "export", "starter", "--target", "web", "--out", home / "starter.zip")
    with zipfile.ZipFile(home / "starter.zip") as archive:
        size = sum(len(gzip.compress(archive.read(name))) for name in archive.namelist())
        archive.extractall(home / "starter")
    print(f"The starter, gzipped: {size / 1e6:.2f} MB")
    importing = write_cart(home / "importing", {"main.lua": "", "leg.bvh": REPOSITORY / "fuzz/seeds/bvh/leg.bvh"})
    run(console, "export", importing, "--target", "web", "--out", home / "full")
    more = (home / "full/player.bin").stat().st_size - (home / "starter/player.bin").stat().st_size
    print(f"The importers add: {more / 1e6:.2f} MB")

    run(console, "export", write_cart(home / "quit", {"main.lua": "engine.quit()"}), "--out", home / "quit.html")
    playthrough = json.loads((REPOSITORY / "scenarios/fenlight/playthrough.json").read_text())
    heroes = shutil.copytree(REPOSITORY / "carts/hero", home / "heroes", ignore=shutil.ignore_patterns("main.json"))
    cases = [
        ("fenlight's playthrough", REPOSITORY / "carts/fenlight", {**playthrough, "expect": []}),
        ("1,000 posed heroes", write_cart(heroes, {"main.lua": POSED}), {"veduta": "scenario/1", "ticks": 1000}),
    ]
    with chromium() as browser, static_host(home) as host:
        starts = []
        for _ in range(ROUNDS):
            with Tab(browser, f"{host}/starter/") as tab:
                starts.append(tab.started().page.evaluate("performance.getEntriesByName('first frame')[0].startTime"))
        print(f"Its first frame, with nothing cached: {min(starts) / 1000:.2f} to {max(starts) / 1000:.2f} s")
        print("\n| µs for a tick | Chromium | native | ratio |\n|---|--:|--:|--:|")
        with Tab(browser, f"{host}/quit.html") as tab:
            tab.message()
            for name, cart, scenario in cases:
                page, native = ticks(console, tab, cart, scenario, home)
                print(f"| {name} | {page:.0f} | {native:.0f} | {page / native:.2f} |")


if len(sys.argv) != 2:
    sys.exit(f"usage: {sys.argv[0]} CONSOLE")
with tempfile.TemporaryDirectory() as folder:
    main(str(Path(sys.argv[1]).resolve()), Path(folder))
