"""A crowd's processor time for a frame in Chromium, beside the same crowd in three.js: main.py CONSOLE."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tests/outside"))

import walker
from browser import Tab, chromium, run, static_host, write_cart

SIDE = 50
WARM_UP, FRAMES, ROUNDS = 12, 20, 2
MAIN = f"""local side = {SIDE}
camera.set{{position = {{0, 1.5 * side, 1.9 * side}}, target = {{0, 0, 0}}, fov = 40, far = 6 * side}}
for i = 0, side * side - 1 do
  local place = {{(i % side - side / 2) * 1.5, 0, (i // side - side / 2) * 1.5}}
  local e = scene.spawn{{model = "walker", anim = "idle", position = place}}
  e.anim_time = i * 0.618034
  if i % 3 == 0 then e:play("walk", 60) end
end
function game.update() print("frame", engine.tick) end"""
# However slowly a software driver draws, each frame is then one tick, and lies between two.
STEADY_CLOCK = """let now = 0;
performance.now = () => now;
(function beat() { now += 1000 / 60; requestAnimationFrame(beat); })();"""


def milliseconds(browser, address: str) -> float:
    """For a frame, of the time that the page's thread was on a processor."""
    with Tab(browser, address, before=STEADY_CLOCK) as tab:
        tab.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def after(frames: int) -> tuple[int, float]:
            for _ in range(frames):
                tab.printed("frame")
            metrics = {it["name"]: it["value"] for it in tab.devtools.send("Performance.getMetrics")["metrics"]}
            passed = frames + len(tab.prints)
            tab.prints.clear()
            return passed, metrics["TaskDuration"]

        (_, began), (frames, ended) = after(WARM_UP), after(FRAMES)
        assert len(tab.picture().getcolors(1 << 24)) > 3 and not tab.errors, f"{address} drew nothing: {tab.errors}"
        return (ended - began) * 1e3 / frames


def main(console: str, home: Path):
    (home / "walker.gltf").write_text(json.dumps(walker.gltf()))
    cart = write_cart(home / "crowd", {"main.lua": MAIN, "walker.gltf": home / "walker.gltf"})
    run(console, "export", cart, "--out", home / "marrow.html")
    shutil.copy(HERE / "three.html", home)
    shutil.copy(HERE.parent / "posing/package.json", home)
    run("npm", "install", "--silent", "--no-audit", "--prefix", home)
    with chromium() as browser, static_host(home) as host:
        pages = [f"{host}/marrow.html", f"{host}/three.html?{SIDE}"]
        ours, theirs = map(min, zip(*([milliseconds(browser, page) for page in pages] for _ in range(ROUNDS))))
    print(
        f"ms for a frame of {SIDE * SIDE}: Marrow {ours:.2f}, three.js {theirs:.1f}, which is {theirs / ours:.0f} times"
    )


if len(sys.argv) != 2:
    sys.exit(f"usage: {sys.argv[0]} CONSOLE")
with tempfile.TemporaryDirectory() as folder:
    main(str(Path(sys.argv[1]).resolve()), Path(folder))
