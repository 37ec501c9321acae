"""Exported pages in Chromium, with real keys and touches. It needs the player for browsers: ./dev players web."""

import http.client
import json
import math
import os
import shutil
import subprocess
import tempfile
import traceback
import wave
from pathlib import Path
from urllib.parse import urlsplit

from browser import Tab, chromium, phone, run, static_host, write_cart
from PIL import Image, ImageChops
from tally import CONSOLE, REPOSITORY, expect, finish

RED = (255, 0, 0)
STAGE = {"veduta": "scene/1", "background": "#ff0000"}
TICKING = 'print("start") function game.update() print("tick", engine.tick) end'
PAD = """window.pad = {id: "pad", index: 0, connected: true, mapping: "standard", timestamp: 1, axes: [0, 0, 0, 0],
    buttons: Array.from({length: 17}, () => ({pressed: false, touched: false, value: 0}))};
  Object.setPrototypeOf(pad, Gamepad.prototype);
  navigator.getGamepads = () => [pad]"""
CHECKS = []


def check(function):
    CHECKS.append(function)
    return function


def export(name: str, lua: str, files: dict | None = None, manifest: dict | None = None, flags=()) -> str:
    """The address of a cart's page."""
    manifest = {"veduta": "cart/1", "id": name, **(manifest or {})}
    cart = write_cart(HOME / name, {"main.lua": lua, "cart.json": manifest, "main.json": STAGE, **(files or {})})
    run(CONSOLE, "export", cart, "--target", "web", "--out", HOME / "site" / name, *flags)
    return f"{HOST}/{name}/"


def ticks_in(tab: Tab, frames: int) -> int:
    tab.frames(3)
    tab.prints.clear()
    tab.frames(frames)
    return len(tab.prints)


@check
def scenarios_give_the_bits_that_they_do_natively():
    """Each plays in the build that its own page would get."""
    small, full = export("idle", "engine.quit()"), export("idle-full", "scene.spawn{body = {}} engine.quit()")
    with Tab(BROWSER, small) as small_tab, Tab(BROWSER, full) as full_tab:
        expect("ended" in small_tab.message() and "ended" in full_tab.message(), "a cart that quits says so")
        for folder in sorted((REPOSITORY / "scenarios").iterdir()):
            cart = shutil.copytree(REPOSITORY / "carts" / folder.name, HOME / f"same-{folder.name}")
            with open(cart / "main.lua", "a") as main:
                main.write((REPOSITORY / "tests/all/digest.lua").read_text())
            run(CONSOLE, "pack", cart, "--out", packed := HOME / f"{folder.name}.cart")
            run(CONSOLE, "export", cart, "--target", "web", "--out", site := HOME / "site" / cart.name)
            is_small = (site / "player.bin").read_bytes() == (HOME / "site/idle/player.bin").read_bytes()
            tab = small_tab if is_small else full_tab
            for scenario in sorted(folder.glob("*.json")):
                native = run(CONSOLE, "run", packed, "--headless", "--scenario", scenario).splitlines()
                expect(
                    "0x" in "".join(native) and tab.replay(packed, scenario.read_text())[0] == native,
                    f"the bits of {scenario}",
                )


@check
def imported_files_play_as_natively_and_only_their_page_has_the_importers():
    seeds, samples = REPOSITORY / "fuzz/seeds", REPOSITORY / "tests/samples"
    models = [file for kind in ("blockbench", "bvh", "fbx", "gltf", "obj", "vox") for file in (seeds / kind).iterdir()]
    sounds = [file for kind in ("flac", "mp3", "ogg") for file in samples.glob(f"*.{kind}")]
    lua = f"""for i, name in ipairs{{{", ".join(f'"{file.name}"' for file in models)}}} do
        local info = mesh.info(name)
        scene.spawn{{model = name, anim = (info.animations[1] or {{}}).name, position = {{i - 4, 0, 0}}}}
        print(name, info.triangles, ("%a"):format(info.volume))
      end
      local voices = {{}}
      for i, name in ipairs{{{", ".join(f'"{file.name}"' for file in sounds)}}} do voices[i] = sound.play(name) end
      function game.update() for _, voice in ipairs(voices) do print(voice.playing) end end
      function game.draw() hud.image(0, 0, "green.jpg") hud.image(16, 0, "blue.webp") end"""
    for name, colour in (("green.jpg", "#0f0"), ("blue.webp", "#00f")):
        Image.new("RGB", (16, 16), colour).save(HOME / name)
    files = {file.name: file for file in [*models, *sounds, HOME / "green.jpg", HOME / "blue.webp"]}
    address = export("imports", lua + (REPOSITORY / "tests/all/digest.lua").read_text(), files)
    packed = HOME / "site/imports/game.cart"
    (scenario := HOME / "imports.json").write_text(json.dumps({"veduta": "scenario/1", "ticks": 60}))
    native = run(CONSOLE, "run", packed, "--headless", "--scenario", scenario).splitlines()
    with Tab(BROWSER, address) as tab:
        picture = tab.started().picture()
        for at, colour in (((8, 8), (0, 255, 0)), ((40, 8), (0, 0, 255))):
            expect(math.dist(picture.getpixel(at), colour) < 8, f"the picture at {at} is {picture.getpixel(at)}")
        played = tab.replay(packed, scenario.read_text())[0]
        expect("0x" in native[-1] and played == native, f"imported files print {played}, and natively {native}")
    export("plain", TICKING, {"source.obj": seeds / "obj/tent.obj"})
    small, full = ((HOME / "site" / name / "player.bin").stat().st_size for name in ("plain", "imports"))
    expect(small < full, f"a cart that imports nothing gets a player of {small} bytes, and the full one has {full}")


@check
def text_in_a_font_measures_as_natively_and_is_drawn():
    font = next(
        path
        for home in ("/usr/share/fonts", "~/Library/Fonts")
        for path in Path(home).expanduser().rglob("DejaVuSans.ttf")
    )
    lua = """print("size", hud.measure("Nguyễn سلام AVATAR", {font = "sans", size = 300}))
      function game.draw() hud.text(0, 0, "█", "#00f", {font = "sans", size = 60}) end"""
    address = export("font", lua, {"sans.ttf": font})
    native = run(CONSOLE, "run", HOME / "font", "--headless", "--ticks", 0).split()[1:]
    with Tab(BROWSER, address) as tab:
        expect(tab.printed("size") == native, f"text measures {native} natively")
        expect(tab.started().picture().getpixel((30, 60)) == (0, 0, 255), "a glyph is drawn")


@check
def the_brawler_is_played_by_keys_from_its_title_to_a_punch():
    cart = shutil.copytree(REPOSITORY / "carts/brawler", HOME / "brawl")
    with open(cart / "main.lua", "a") as main:
        main.write("""
          local update, last = game.update, nil
          function game.update()
            update()
            local me = scene.find("p1")
            local now = me and me.state.is_player and me.state.mind ~= require("minds").still and me.anim_state
            if now and now ~= last then print(last and "move" or "fight", now) last = now end
            if input.pressed("a") or input.pressed("up") then print("heard") end
          end""")
    run(CONSOLE, "export", cart, "--target", "web", "--out", HOME / "site/brawl")
    with Tab(BROWSER, f"{HOST}/brawl/") as tab:
        tab.started()
        for key in ("z", "ArrowUp", "z"):
            tab.frames(3)
            tab.page.keyboard.press(key)
            tab.printed("heard")
        tab.printed("fight")
        tab.page.keyboard.press("x")
        expect(tab.printed("move") != ["idle"] and not tab.errors, f"the first move, with errors {tab.errors}")


@check
def every_built_in_cart_draws():
    for cart in sorted((REPOSITORY / "carts").iterdir()):
        run(CONSOLE, "export", cart, "--target", "web", "--out", HOME / "site" / f"built-in-{cart.name}")
        with Tab(BROWSER, f"{HOST}/built-in-{cart.name}/") as tab:
            tab.started().frames(3)
            colours = len(tab.picture().getcolors(1 << 24))
            expect(colours > 100 and not tab.errors, f"{cart.name} has {colours} colours, and says {tab.errors}")


@check
def lights_effects_and_crowds_look_as_natively():
    crowd = """scene.light, scene.background = "day", {"#4a86d8", "#9cc4ee", "#e4ecf0"}
      camera.set{position = {0, 4, 8}, target = {0, 0, -3}, fov = 45}
      scene.spawn{model = "ground"}
      for i = 0, 399 do
        local e = scene.spawn{model = "hero", anim = "walk", position = {i % 20 * 2 - 19, 0, 3 - i // 20 * 3}}
        e.anim_time, e.anim_speed = i * 0.618, 0
        if i == 9 then e.outline, e.flash = "#000000", "#ff000080" end
      end"""
    hero = REPOSITORY / "carts/hero"
    files = {
        "hero.json": hero / "models/hero.json",
        "tunic.json": hero / "materials/tunic.json",
        "ground.json": {"veduta": "model/1", "parts": [{"shape": "plane", "size": [200, 200], "material": "#86a070"}]},
    }
    pictures = {
        "physical": '{lighting = "physical", smooth = true, bloom = 1, vignette = 0.5}',
        "toon": '{lighting = "toon", palette = {"#202030", "#4a86d8", "#86a070", "#d04838", "#f0e0c0"}}',
    }
    for name, picture in pictures.items():
        address = export(name, f"scene.picture = {picture} {crowd}", files, {"resolution": [640, 480]})
        run(CONSOLE, "render", HOME / name, "--tick", 2, "--scale", 1, "--out", native := HOME / f"{name}.png")
        with Tab(BROWSER, address) as tab:
            tab.started().frames(3)
            gaps = ImageChops.difference(tab.picture(), Image.open(native).convert("RGB")).convert("L").histogram()
            # Drivers put their samples in different places, so edges may differ.
            share = sum(gaps[16:]) / sum(gaps)
            expect(share < 0.03 and not tab.errors, f"{share:.1%} of the {name} picture differs: {tab.errors}")


@check
def lua_is_the_same_as_natively():
    lua = """local set, sum = {}, 0
      for i = 1, 40 do set[{i}], set["k" .. i], set[i / 3] = i, i, i end
      for _, i in pairs(set) do sum = math.sin(sum * i) + math.exp(math.random()) ^ 1.3 + math.sqrt(i) % 0.7 end
      print(("%a %.17g %5.2e %q"):format(sum, sum, sum, sum), 0 / 0, 1e100, 2 ^ 63, tonumber("0x.1p4"), set)
      print(#{1, 2, nil, 4, nil}, ("lT"):packsize(), pcall(scene.find, 3))
      print(pcall(coroutine.wrap(function() local function f() return 1 + f() end f() end)))
      print(pcall(function() local t = setmetatable({}, {}) getmetatable(t).__index = function(_, k) return t[k] end return t.x end))
      print("done")"""
    address = export("language", lua)
    with Tab(BROWSER, address + "?seed=7") as tab:
        tab.until("the end", lambda: "done" in tab.prints)
        native = run(CONSOLE, "run", HOME / "language", "--headless", "--ticks", 0, "--seed", 7).splitlines()
        expect(tab.prints == native, f"Lua prints {tab.prints}, and natively {native}")
    with Tab(BROWSER, address + "?seed=x") as tab:
        expect("whole number" in tab.message(), "a bad seed is explained")


@check
def a_page_draws_takes_keys_and_keeps_saves():
    lua = """print("visits", (save.read("slot") or {n = 0}).n)
      function game.update() if input.pressed("a") then print("saved", save.write("slot", {n = 1})) end end"""
    title = "</title><script>boom</script> & {{game}}"
    address = export("saving", lua, manifest={"title": title})
    with Tab(BROWSER, address) as tab:
        expect(tab.printed("visits") == ["0"], "the first visit")
        expect(tab.started().page.title() == title, "the title stays text")
        picture = tab.picture()
        expect(all(picture.getpixel(at) == RED for at in [(1, 1), (320, 240), (638, 478)]), "the frame fills the page")
        tab.page.keyboard.press("KeyZ")
        expect(tab.printed("saved") == ["true"], "a key reaches the cart, which saves")
        tab.page.reload()
        expect(tab.printed("visits") == ["1"], "the save is there after a reload")
        expect(all(url.startswith((address, "data:")) for url in tab.requests), f"no other address: {tab.requests}")
        tab.page.goto(export("another", lua))
        expect(tab.printed("visits") == ["0"], "another game on the same site has its own saves")
        expect(tab.errors == [], f"no errors: {tab.errors}")


@check
def one_file_opens_from_the_disk_and_a_folder_says_why_not():
    export("single", TICKING)
    run(CONSOLE, "export", HOME / "single", "--out", HOME / "single.html")
    with Tab(BROWSER, (HOME / "single.html").as_uri()) as tab:
        expect(tab.started().picture().getpixel((320, 240)) == RED, "one file draws")
    with Tab(BROWSER, (HOME / "site/single/index.html").as_uri()) as tab:
        expect("web server" in tab.message(), "a folder opened from the disk explains itself")


@check
def keys_do_not_scroll_the_page_that_holds_the_iframe():
    inner = export("framed", 'function game.update() if input.released("down") then print("down") end end')
    outer = f'<iframe src="{inner}" width="400" height="300"></iframe><div style="height: 5000px"></div>'
    (HOME / "site/outer.html").write_text(outer)
    # Another name for the same server makes the two pages of different origins, as on a store's site.
    with Tab(BROWSER, HOST.replace("127.0.0.1", "localhost") + "/outer.html") as tab:
        tab.page.frame_locator("iframe").locator("#notice").wait_for(state="hidden")
        tab.page.mouse.click(200, 150)
        for key in ("Space", "PageDown", "ArrowDown"):
            tab.page.keyboard.press(key)
        tab.printed("down")
        tab.frames(20)
        expect(tab.page.evaluate("scrollY") == 0, "the outer page stays where it was")


@check
def refused_storage_is_told_to_the_cart():
    address = export("refused", 'print("read", save.read("slot")) print("write", save.write("slot", {1}))')
    denied = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError'); }})"
    with Tab(BROWSER, address, before=denied) as tab:
        result, why = tab.printed("write")
        expect(result == "nil" and "refuses" in why, f"save.write gives {result}, {why}")
        expect(tab.started().picture().getpixel((320, 240)) == RED, "the game goes on")
    fill = "for (let size = 1 << 23, n = 0; size; ) try { localStorage[n++] = 'x'.repeat(size); } catch { size >>= 1; }"
    with Tab(BROWSER, address, before=fill) as tab:
        expect("no more room" in tab.printed("write")[1], "full storage is named as such")


@check
def a_damaged_save_is_set_aside():
    key = 'marrow/id "damaged"/saves/slot'
    address = export("damaged", 'print("read", save.read("slot")) print("write", save.write("slot", {1}))')
    with Tab(BROWSER, address, before=f"localStorage[{json.dumps(key)}] = '{{oops'") as tab:
        expect("damaged" in tab.printed("read")[1] and tab.printed("write") == ["true"], "the cart is told")
        expect(tab.page.evaluate("(key) => localStorage[key + '/kept-1']", key) == "{oops", "its text is kept")


@check
def a_hidden_tab_pauses():
    # A browser with no screen never hides a tab, so the page is told that it has.
    show = """(state) => {
      Object.defineProperty(document, "visibilityState", {value: state, configurable: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with Tab(BROWSER, export("hidden", TICKING)) as tab:
        tab.started().page.evaluate(show, "hidden")
        expect(ticks_in(tab, 30) == 0, "no ticks while hidden")
        tab.page.evaluate(show, "visible")
        expect(ticks_in(tab, 30) > 0, "ticks again when shown")


@check
def a_lost_context_comes_back():
    lua = TICKING + ' function game.draw() hud.rect(0, 0, 40, 40, "#00ff00") end'
    with Tab(BROWSER, export("lost", lua)) as tab:
        tab.started().page.evaluate(
            "window.trouble = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context')"
        )
        for _ in range(4):
            tab.page.evaluate("trouble.loseContext()")
            tab.page.wait_for_selector("#notice", state="visible")
            expect(ticks_in(tab, 10) == 0, "the game waits for its graphics")
            tab.page.evaluate("trouble.restoreContext()")
            picture = tab.started().picture()
            expect([picture.getpixel(at) for at in [(320, 240), (9, 9)]] == [RED, (0, 255, 0)], "it draws again")
        expect(ticks_in(tab, 10) > 0 and "start" not in tab.prints, "the same game goes on")


@check
def an_endless_loop_is_a_fault_and_the_tab_lives():
    lua = """function game.update()
      if engine.tick == 5 then while true do pcall(string.find, ("a"):rep(3000), ".-.-.-.-b") end end end"""
    with Tab(BROWSER, export("endless", lua)) as tab:
        fault = tab.until("the fault", lambda: "".join(tab.errors))
        expect("main.lua:2" in fault and "time limit" in fault, f"the usual fault: {fault}")
        tab.frames(5)
        expect(tab.picture().getpixel((320, 240)) != RED, "the fault is on the screen")


@check
def sound_starts_with_the_first_gesture():
    listen = """const connect = AudioNode.prototype.connect;
      AudioNode.prototype.connect = function (to) {
        window.source = this;
        connect.call(this, (window.meter = new AnalyserNode(this.context, {fftSize: 8192})));
        return connect.call(this, to);
      }"""
    loudest = """() => {
      if (!window.meter) return 0;
      const bins = new Float32Array(meter.frequencyBinCount);
      meter.getFloatFrequencyData(bins);
      const peak = Math.max(...bins);
      return peak > -40 ? bins.indexOf(peak) * 48000 / 8192 : 0;
    }"""
    cart = write_cart(HOME / "sound", {})
    write_tone(cart / "tone.wav", 440)
    with Tab(BROWSER, export("sound", 'sound.music("tone")'), before=listen) as tab:
        tab.started().frames(10)
        expect(tab.page.evaluate("!window.meter"), "no sound before a gesture")
        tab.page.keyboard.press("KeyZ")
        tab.until("440 Hz", lambda: abs(tab.page.evaluate(loudest) - 440) < 12)
        expect(tab.page.evaluate("source instanceof AudioWorkletNode"), "it comes from a worklet")


def write_tone(file: Path, hertz: int):
    with wave.open(str(file), "wb") as out:
        out.setparams((1, 2, 48000, 0, "NONE", ""))
        samples = (round(12000 * math.sin(math.tau * hertz * i / 48000)) for i in range(48000))
        out.writeframes(b"".join(sample.to_bytes(2, "little", signed=True) for sample in samples))


@check
def the_pointer_locks_and_the_page_goes_fullscreen():
    lua = """input.capture(true)
      function game.update() local x = input.pointer_delta() if x > 0 then print("moved") end end"""
    with Tab(BROWSER, export("look", lua)) as tab:
        tab.started().page.mouse.click(300, 200)
        tab.page.wait_for_function("document.pointerLockElement")
        tab.frames(3)
        tab.prints.clear()
        tab.page.mouse.move(340, 200, steps=4)
        expect(tab.printed("moved") == [], "a captured mouse's motion reaches the cart")
        tab.page.keyboard.press("F11")
        expect(tab.page.wait_for_function("document.fullscreenElement"), "F11 fills the screen")


FIELD = """local text = ""
  function game.update()
    for _, button in ipairs{"a", "b", "dodge", "click"} do
      if input.pressed(button) then print(button, input.label(button)) end
    end
    if input.pressed("dodge") then input.typing(true) end
    text = text .. input.text():gsub("\\b", "<")
    if text:find("\\n") then print("typed", text:sub(1, -2)) text = "" input.typing(false) end
    if #text > 4000 then print("pasted", #text) text = "" end
  end"""
DODGE = {"buttons": {"dodge": {"keys": ["LeftShift"], "pad": ["south"], "label": "Roll"}}}


def until_typing(tab: Tab, is_on: bool = True):
    tab.page.wait_for_function(f"document.activeElement.localName === '{'textarea' if is_on else 'canvas'}'")


@check
def typing_takes_keys_input_methods_and_pasting_while_the_pointer_and_pads_go_on():
    with Tab(BROWSER, export("typing", FIELD, manifest=DODGE), before=PAD) as tab:
        keyboard = tab.started().page.keyboard
        keyboard.press("ShiftLeft")
        expect(tab.printed("dodge") == ["LeftShift"], "Shift is the cart's own button")
        until_typing(tab)
        for key in ("Backspace", "Backspace", "Z", "ArrowLeft", "Tab", "x", "Control+a", "Space", "Backspace"):
            keyboard.press(key)
        for unfinished in ("s", "さ", "さくら"):
            tab.devtools.send("Input.imeSetComposition", {"text": unfinished, "selectionStart": 1, "selectionEnd": 1})
        expect(tab.page.evaluate("getComputedStyle(field).opacity") == "1", "what is being composed is seen")
        tab.devtools.send("Input.insertText", {"text": "桜"})
        tab.page.mouse.click(300, 200)
        tab.printed("click")
        tab.page.evaluate("pad.buttons[1] = {pressed: true, touched: true, value: 1}")
        expect(tab.printed("b") == ["B"], "a pad goes on, and the label is the pad's")
        keyboard.press("Escape")
        until_typing(tab, False)
        keyboard.press("Escape")
        until_typing(tab)
        keyboard.insert_text("🙂")
        keyboard.press("Backspace")
        keyboard.press("Enter")
        expect((typed := tab.printed("typed")) == ["<<Zx <桜🙂<"], f"the text is {typed}")
        until_typing(tab, False)
        keyboard.press("KeyX")
        expect(tab.printed("b") == ["X"], "keys are buttons again")

        keyboard.press("ShiftLeft")
        until_typing(tab)
        tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
        tab.page.evaluate("navigator.clipboard.writeText('word '.repeat(200_000))")
        keyboard.press("Control+v")
        expect(tab.printed("pasted") == ["4096"], "a pasted megabyte is cut short")
        expect(tab.errors == [], f"no errors: {tab.errors}")


@check
def typing_on_a_phone_begins_from_a_labelled_touch_control():
    with Tab(BROWSER, export("phone-typing", FIELD, manifest=DODGE), phone(390, 800)) as tab:
        tab.started().frames(10)
        tab.page.touchscreen.tap(390 - 94, 800 - 60)
        expect(tab.printed("dodge") == ["ROLL"], "the button on a pad's south is where a is, under its own label")
        until_typing(tab)
        tab.page.touchscreen.tap(200, 200)
        expect(tab.printed("click") == ["Tap"], "a finger still points")
        until_typing(tab)
        # A phone's keyboard sends no keys, and corrects a word by replacing it.
        for edit in ('"insertText", false, "teh"', '"delete"', '"delete"', '"insertText", false, "he\\n"'):
            tab.page.evaluate(f"document.execCommand({edit})")
        expect((typed := tab.printed("typed")) == ["teh<<he"], f"the text is {typed}")


@check
def a_gamepad_plays():
    lua = 'function game.update() if input.pressed("a") then print("a", input.stick("left")) end end'
    with Tab(BROWSER, export("pad", lua), before=PAD) as tab:
        tab.started().frames(5)
        tab.page.evaluate("pad.axes[1] = -1; pad.buttons[0] = {pressed: true, touched: true, value: 1}")
        expect([float(axis) for axis in tab.printed("a")] == [0, 1], "its south button is a, and its stick is up")


@check
def two_thumbs_steer_and_press_on_a_phone():
    lua = """function game.update()
      local x, y = input.stick("left")
      if input.pressed("a") then print("a", math.floor(x + 0.5), math.floor(y + 0.5), input.down("up")) end
      if input.released("up") then print("let go") end
    end"""
    address = export("touched", lua)
    for width, height in [(390, 800), (844, 390)]:
        stick, a = (84, height - 112), (width - 94, height - 60)
        with Tab(BROWSER, address, {**phone(width, height), "device_scale_factor": 2}) as tab:
            tab.started().frames(10)
            tab.fingers("touchStart", stick)
            tab.fingers("touchMove", up := (stick[0], stick[1] - 70))
            tab.fingers("touchStart", up, a)
            expect(tab.printed("a") == ["0", "1", "true"], f"the stick is up when a is pressed, at {width} wide")
            tab.fingers("touchEnd")
            tab.printed("let go")
            tab.prints.clear()
            tab.page.touchscreen.tap(*a)
            expect(tab.printed("a") == ["0", "0", "false"], "a tap within one frame counts")


@check
def the_menu_holds_the_game_and_keeps_a_new_key():
    lua = 'function game.update() print("tick") if input.pressed("up") then print("up") end end'
    with Tab(BROWSER, export("menu", lua)) as tab:
        tab.started().page.keyboard.press("Escape")
        expect(ticks_in(tab, 10) == 0, "the game waits under the menu")
        # Controls, past the player and the device to Up, and its new key.
        for key in ("ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter", "KeyU", "Escape", "Escape"):
            tab.page.keyboard.press(key)
            tab.frames(3)
        tab.page.reload()
        tab.started().page.keyboard.press("KeyU")
        expect(tab.printed("up") == [], "the new key is kept")


@check
def developers_keys_work_only_with_dev_and_a_fault_offers_its_recording():
    lua = 'print("start") function game.update() if input.pressed("a") then print("a") end if input.pressed("b") then error("boom") end end'
    for flags, starts in [(["--dev"], 2), ([], 1)]:
        with Tab(BROWSER, export("faulty", lua, flags=flags)) as tab:
            tab.started().page.keyboard.press("F4")
            tab.page.keyboard.press("KeyZ")
            tab.until("the key", lambda tab=tab: "a" in tab.prints)
            expect(tab.prints.count("start") == starts, f"F4 with {flags}")
    with Tab(BROWSER, f"{HOST}/faulty/") as tab:
        tab.started().page.keyboard.press("KeyX")
        tab.until("the fault", lambda: tab.errors)
        tab.page.wait_for_timeout(1500)
        with tab.page.expect_download() as download:
            tab.page.keyboard.press("Enter")
        download.value.save_as(recording := HOME / "fault.json")
        again = [CONSOLE, "run", HOME / "faulty", "--headless", "--scenario", recording]
        expect("boom" in subprocess.run(again, capture_output=True, text=True, check=False).stderr, "it replays")


@check
def a_browser_that_cannot_is_told_why():
    address = export("unable", TICKING)
    with Tab(BROWSER, address, before="HTMLCanvasElement.prototype.getContext = () => null") as tab:
        expect("WebGL2" in tab.message(), "no WebGL2")
    (HOME / "site/unable/player.bin").unlink()
    with Tab(BROWSER, address) as tab:
        expect("player.bin" in tab.message(), "a file that was not uploaded")


@check
def serve_follows_each_save_and_serves_nothing_else():
    cart = write_cart(HOME / "served", {"main.lua": 'print("first")', "notes.txt": "private"})
    server = subprocess.Popen(
        [CONSOLE, "serve", cart, "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    try:
        address = server.stdout.readline().decode().strip()
        expect(urlsplit(address).hostname == "127.0.0.1", f"it listens on the loopback address: {address}")

        def status(path, method="GET", **headers):
            connection = http.client.HTTPConnection(urlsplit(address).netloc)
            connection.request(method, path, headers=headers)
            return connection.getresponse().status

        for path in ("/main.lua", "/notes.txt", "/../served/notes.txt", "//etc/passwd"):
            expect(status(path) == 404, f"{path} is not served")
        expect([status("/"), status("/", "PUT"), status("/", Host="example.com")] == [200, 405, 403], "refusals")
        with Tab(BROWSER, address) as tab:
            tab.printed("first")
            (cart / "main.lua").write_text("\nprint(")
            tab.page.get_by_text("main.lua:2").wait_for()
            (cart / "main.lua").write_text('print("second")')
            tab.printed("second")
    finally:
        server.terminate()
        expect(server.wait() == 130, "it ends when it is told to")


with tempfile.TemporaryDirectory() as _home, chromium() as BROWSER:
    HOME = Path(_home)
    with static_host(write_cart(HOME / "site", {})) as HOST:
        for _check in CHECKS:
            if os.environ.get("ONLY", "") in _check.__name__:
                try:
                    _check()
                except Exception:  # noqa: BLE001
                    expect(False, f"{_check.__name__}\n{traceback.format_exc()}")
finish()
