"""Exported carts in Chromium: what the checks of the page and its benchmark share."""

import base64
import contextlib
import functools
import http.server
import io
import json
import shutil
import subprocess
import threading
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

# Long, since only a check that fails waits this long, and the machine may be very busy.
PATIENCE = 90
DESKTOP = {"viewport": {"width": 640, "height": 480}}


def phone(width: int, height: int) -> dict:
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


@contextlib.contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        with contextlib.closing(browser):
            yield browser


class _QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def static_host(folder: Path):
    """The address of a server that knows nothing of games."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()


def write_cart(folder: Path, files: dict) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if isinstance(content, Path):
            (folder / name).write_bytes(content.read_bytes())
        else:
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def run(*command) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Tab:
    """A page, and what it has written to the browser's console."""

    def __init__(self, browser, address: str, device: dict = DESKTOP, before: str = ""):
        self.context = browser.new_context(**device)
        self.page = self.context.new_page()
        self.prints, self.errors, self.requests = [], [], []
        self.page.on("console", self._hear)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.add_init_script(before)
        self.devtools = self.context.new_cdp_session(self.page)
        self.page.goto(address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def _hear(self, message):
        if message.type in ("log", "error"):
            (self.prints if message.type == "log" else self.errors).append(message.text)

    def until(self, what: str, sign):
        began = time.monotonic()
        while not (found := sign()):
            if time.monotonic() - began > PATIENCE:
                raise AssertionError(f"waited in vain for {what}: {self.prints[-5:]} {self.errors[-5:]}")
            self.page.wait_for_timeout(20)
        return found

    def printed(self, word: str) -> list[str]:
        """Waits for a line that starts with the word, and forgets all up to it. Gives its other words."""
        line = self.until(word, lambda: next((it for it in self.prints if it.split("\t")[0] == word), None))
        del self.prints[: self.prints.index(line) + 1]
        return line.split("\t")[1:]

    def started(self):
        self.page.wait_for_selector("#notice", state="hidden")
        return self

    def frames(self, count: int):
        """Lets the browser draw that many."""
        self.page.evaluate("async (n) => { while (n--) await new Promise(requestAnimationFrame); }", count)

    def message(self) -> str:
        return self.until("a message", lambda: self.page.inner_text("#message"))

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def fingers(self, kind: str, *points):
        """`touchStart` and `touchMove` take every finger that is down, and `touchEnd` with none lifts them all."""
        touches = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def replay(self, cart: Path, scenario: str) -> tuple[list[str], float]:
        """What a packed cart prints as it plays a scenario with no window, and the seconds that takes."""
        lines, seconds = self.page.evaluate(
            """([cart, scenario]) => {
              const bytes = Uint8Array.from(atob(cart), (letter) => letter.charCodeAt(0));
              const [lines, log, began] = [[], console.log, performance.now()];
              console.log = (line) => lines.push(line);
              if (!wasm_bindgen.replay(bytes, scenario)) lines.push("the cart failed");
              console.log = log;
              return [lines, (performance.now() - began) / 1000];
            }""",
            [base64.b64encode(cart.read_bytes()).decode(), scenario],
        )
        return lines, seconds
