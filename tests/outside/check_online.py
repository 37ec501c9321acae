"""Pages in Chromium and desktops in one room, through a proxy that delays and speaks TLS. It needs ./dev players web."""

import asyncio
import contextlib
import json
import os
import random
import shutil
import ssl
import subprocess
import tempfile
import threading
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from browser import PATIENCE, Tab, chromium, run, static_host, write_cart
from tally import CONSOLE, REPOSITORY, expect, finish

# The brawler, with what it has in common on every machine printed each second, until someone has won.
WATCH = """
local update, match = game.update, require("match")
function game.update()
  update()
  local words = {"state", engine.tick, match.banner.text}
  for _, e in ipairs(match.fighters) do
    words[#words + 1] = ("%s %a %a %a %a %d"):format(e.anim, e.x, e.y, e.z, e.state.damage, e.state.score)
  end
  local has_winner = match.banner.text:find("wins")
  if engine.tick % 60 == 0 or has_winner then print(table.unpack(words)) end
  for player = 3, 4 do
    if input.pressed("kick", player) then print("kick", player, engine.tick) end
  end
  if has_winner then engine.quit() end
end"""
HIDE = "Object.defineProperty(document, 'visibilityState', {value: 'hidden'}); requestAnimationFrame = () => 0"


@contextlib.contextmanager
def started(*arguments, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([CONSOLE, *map(str, arguments)], env={**os.environ, **environment}, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def tls_proxy(port: int, certificate: Path, key: Path) -> int:
    """The port of a proxy on the loopback address, which holds everything back for 40 ms."""

    async def carry(reader, writer):
        loop = asyncio.get_running_loop()
        with contextlib.suppress(OSError):
            while chunk := await reader.read(1 << 14):
                loop.call_later(0.04, lambda chunk=chunk: writer.is_closing() or writer.write(chunk))
        loop.call_later(0.05, writer.close)

    async def attend(reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, to_server), carry(from_server, writer))

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(asyncio.start_server(attend, "127.0.0.1", 0, ssl=context), loop).result()
    return server.sockets[0].getsockname()[1]


def fighting(file: Path, towards: str) -> Path:
    """A scenario that gets ready, and then goes for the middle of the ring with blows and jumps."""
    chance = random.Random(towards)
    inputs = [{"tick": tick, "press": [it], "release": [it]} for tick, it in ((5, "a"), (10, "up"), (15, "a"))]
    for tick in range(60, 30_000, 12):
        way = chance.choice([towards, towards, "left", "right", "up", "down"])
        blow = chance.choice(["punch", "punch", "kick"])
        inputs += [{"tick": tick, "press": [way, blow], "release": [blow]}, {"tick": tick + 11, "release": [way]}]
    play = {"ticks": 30_060, "saves": {"profile": {"options": {"goal": 1}}}, "inputs": inputs}
    file.write_text(json.dumps({"veduta": "scenario/1", **play, "invariants": ["finite_positions"]}))
    return file


def two_pages_and_two_desktops_finish_a_brawl_alike():
    cart = shutil.copytree(REPOSITORY / "carts/brawler", HOME / "brawler")
    (cart / "main.lua").write_text((cart / "main.lua").read_text() + WATCH)
    certificate, key = HOME / "certificate.pem", HOME / "key.pem"
    run(*"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost".split(),
        *("-addext", "basicConstraints=CA:FALSE", "-out", certificate, "-keyout", key))  # fmt: skip
    with contextlib.ExitStack() as stack:
        page = stack.enter_context(started("serve", cart, "--port", 0)).stdout.readline().strip()
        room = f"wss://localhost:{tls_proxy(urlsplit(page).port, certificate, key)}/ring"
        join = ("run", cart, "--headless", "--online", room, "--players", 4)
        with started(*join, "--ticks", 1) as doubter:
            expect("certificate" in doubter.stderr.read(), "a certificate that nobody vouches for is refused")
        desktops = []
        for towards in ("right", "left"):
            scenario = fighting(HOME / f"{towards}.json", towards)
            desktops.append(stack.enter_context(started(*join, "--scenario", scenario, SSL_CERT_FILE=str(certificate))))
            next(line for line in desktops[-1].stderr if "waiting for players" in line)
        tabs = []
        for _ in range(2):
            tabs.append(stack.enter_context(Tab(BROWSER, f"{page}?room=ring")).started())
            # It plays on out of view, which also spares this machine's processor the drawing.
            tabs[-1].page.evaluate(HIDE)
        for number, tab in enumerate(tabs, 3):
            tab.until("the lobby", lambda tab=tab: any("Pick a fighter" in line for line in tab.prints))
            tab.page.focus("canvas")
            for key in ("ArrowUp", "Space", "KeyC"):
                seen = len(tab.prints)
                tab.page.keyboard.press(key)
                tab.until("a second", lambda tab=tab, seen=seen: len(tab.prints) > seen + 1)
            expect(any(line.startswith(f"kick\t{number}") for line in tab.prints), f"a page is player {number}")
        outputs = [desktop.communicate(timeout=5 * PATIENCE) for desktop in desktops]
        lines = outputs[0][0].splitlines()
        expect(
            "wins!" in lines[-1] and len(lines[-1].split("\t")) == 7,
            f"four fight to the end: {lines[-1:]} {outputs[0][1]}",
        )
        expect(outputs[1][0].splitlines() == lines, "the desktops agree")
        for tab in tabs:
            tab.until("the end", lambda tab=tab: lines[-1] in tab.prints)
            expect(tab.prints[: len(lines)] == lines, f"a page agrees with them: {tab.errors}")


def every_built_in_cart_has_the_same_checksums_in_a_page():
    for cart in sorted((REPOSITORY / "carts").iterdir()):
        with started("serve", cart, "--port", 0) as server:
            link = f"{server.stdout.readline().strip()}?room=pair"
            with (
                started("run", cart, "--headless", "--ticks", 90, "--online", link) as desktop,
                Tab(BROWSER, link) as tab,
            ):
                tab.started().page.evaluate(HIDE)
                said = desktop.communicate(timeout=PATIENCE)[1]
                expect(desktop.returncode == 0 and "dropped" not in said and not tab.errors, f"{cart.name}: {said}")


def an_exported_page_makes_a_room_and_its_link_leads_there():
    lua = """print("begun", engine.online_players, (save.read("it") or {}).runs)
      if engine.online_players == 0 then save.write("it", {runs = 1}) end
      function game.player_left(player) print("left", player) end"""
    with started("serve", "--rooms-only", "--port", 0) as server, static_host(write_cart(HOME / "site", {})) as host:
        manifest = {"id": "linked", "server": server.stdout.readline().strip()}
        run(CONSOLE, "export", write_cart(HOME / "linked", {"main.lua": lua, "cart.json": manifest}),
            *("--target", "web", "--out", HOME / "site/linked"))  # fmt: skip
        with Tab(BROWSER, f"{host}/linked/") as first:
            first.printed("begun")
            for key in ("Escape", "ArrowUp", "ArrowUp", "ArrowUp", "Enter", "Enter"):
                first.started().page.keyboard.press(key)
            first.page.click("#share button")
            link = first.page.input_value("#share input")
            expect(first.page.inner_text("#share button") == "Copied", "the link is copied")
            expect(len(parse_qs(urlsplit(link).query)["room"][0]) == 19, f"the room's name is long: {link}")
            expect(first.page.url == link, "a reload would find the room again")
            with Tab(BROWSER, link) as second:
                expect(
                    [tab.printed("begun") for tab in (first, second)] == [["2", "1"]] * 2, "both have the first's save"
                )
                expect(first.page.is_hidden("#share"), "the link goes once the room is full")
                for key in ("Escape", "ArrowUp", "Enter"):
                    second.started().page.keyboard.press(key)
                expect(second.printed("begun")[0] == "0" and "room" not in second.page.url, "a leaver plays offline")
            expect(first.printed("left") == ["2"], "and is announced to the other")
        with Tab(BROWSER, f"{host}/linked/?room=ws://127.0.0.1:1/x") as led_astray:
            expect("a room's name" in led_astray.message(), "a link cannot name a server")


with tempfile.TemporaryDirectory() as _home, chromium() as BROWSER:
    HOME = Path(_home)
    an_exported_page_makes_a_room_and_its_link_leads_there()
    every_built_in_cart_has_the_same_checksums_in_a_page()
    two_pages_and_two_desktops_finish_a_brawl_alike()
finish()
