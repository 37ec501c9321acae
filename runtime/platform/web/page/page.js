// Loads the player and the cart, and does for the player what only a page can. `../page.rs` is the other side.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function element(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {Game} */
const game = JSON.parse(element("#game", HTMLScriptElement).text);
const canvas = element("canvas", HTMLCanvasElement);
const notice = element("#notice", HTMLElement);
const progress = element("progress", HTMLProgressElement);
const again = element("#notice button", HTMLButtonElement);
again.addEventListener("click", () => location.reload());

let hasEnded = false;
/** @type {{ socket?: WebSocket }} set by `online.js` while the game is in a room */
const room = {};
/** @type {{ target: HTMLElement }} what takes the keys: the canvas, or the field of `typing.js` */
const keyboard = { target: canvas };

/**
 * Covers the game with a message.
 * @param {string} message
 * @param {string} [button] the label of a button that reloads the page
 */
function tell(message, button) {
  const paragraph = element("#message", HTMLElement);
  paragraph.textContent = message;
  paragraph.classList.toggle("code", message.includes("\n"));
  again.textContent = button ?? "";
  again.hidden = !button;
  progress.hidden = true;
  notice.hidden = false;
}

/**
 * The first reason stays on show.
 * @param {string} message
 * @param {string} [button]
 */
function end(message, button) {
  if (hasEnded) return;
  hasEnded = true;
  document.exitPointerLock?.();
  tell(message, button);
  again.focus();
}

// Sound. A browser allows it only after a gesture.

/** @type {AudioContext | undefined} */
let audio;
/** @type {MessagePort | undefined} */
let speakers;

async function startSound() {
  if (audio) return audio.resume();
  audio = new AudioContext({ sampleRate: 48000, latencyHint: "interactive" });
  await audio.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(game.worklet)}`);
  const node = new AudioWorkletNode(audio, "speakers", { numberOfInputs: 0, outputChannelCount: [2] });
  node.connect(audio.destination);
  speakers = node.port;
}

// The pointer. A browser frees it on Escape, and takes it again only after a gesture.

let wantsPointer = false;

async function lockPointer() {
  if (wantsPointer && document.pointerLockElement !== canvas) await canvas.requestPointerLock?.();
}

/** For requests that a browser is free to refuse. */
function ignore() {}

for (const gesture of ["keydown", "pointerdown", "pointerup"]) {
  addEventListener(gesture, ({ target }) => {
    if (hasEnded) return;
    if (!(target instanceof Element && target.closest("#share"))) keyboard.target.focus({ preventScroll: true });
    startSound().catch((why) => console.warn(`there is no sound: ${why}`));
  });
}
canvas.addEventListener("click", () => lockPointer().catch(ignore));

// The game has the keys that would scroll or leave the page, and the browser keeps its shortcuts.
canvas.addEventListener("keydown", (event) => {
  const isBrowsers = event.ctrlKey || event.metaKey || event.altKey || (/^F\d+$/.test(event.code) && !game.dev);
  if (!isBrowsers || event.code === "F11") event.preventDefault();
});
for (const kind of ["contextmenu", "wheel", "touchstart"]) {
  canvas.addEventListener(kind, (event) => event.preventDefault(), { passive: false });
}

// Graphics. A phone takes the context from a tab that is in the background.

let contextsRestored = 0;
let isContextLost = false;

canvas.addEventListener("webglcontextlost", (event) => {
  // This asks for it back.
  event.preventDefault();
  isContextLost = true;
  if (!hasEnded) tell("The game is waiting for the browser to give its graphics back.", "Reload");
});
canvas.addEventListener("webglcontextrestored", () => {
  isContextLost = false;
  contextsRestored += 1;
});

/** What the player calls. */
const page = {
  canvas: () => canvas,
  path: () => location.pathname.replace(/index\.html$/, ""),
  isShown: () => document.visibilityState === "visible" && !isContextLost,
  contextsRestored: () => contextsRestored,
  hasTouchScreen: () => matchMedia("(pointer: coarse)").matches,
  isPointerLocked: () => document.pointerLockElement === canvas,

  frameShown() {
    if (hasEnded || notice.hidden) return;
    notice.hidden = true;
    keyboard.target.focus();
    performance.mark("first frame");
  },

  /** @param {string} failure */
  ended(failure) {
    end(failure || "The game has ended.", "Play again");
  },

  /** The device's pixels that a notch or a home bar may cover: left, top, right and bottom. */
  insets() {
    const style = getComputedStyle(element("#safe-area", HTMLElement));
    const sides = [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom];
    return Float64Array.from(sides, (side) => Number.parseFloat(side) * devicePixelRatio);
  },

  /** @param {boolean} wanted */
  wantPointer(wanted) {
    if (wanted === wantsPointer) return;
    wantsPointer = wanted;
    if (wanted) lockPointer().catch(ignore);
    else document.exitPointerLock?.();
  },

  isFullscreen: () => Boolean(document.fullscreenElement),

  toggleFullscreen() {
    const change = document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen?.();
    change?.catch(ignore);
  },

  /** @param {Float32Array} samples left and right in turn, in the player's own memory */
  playSound(samples) {
    if (audio?.state !== "running") return;
    const copy = samples.slice();
    speakers?.postMessage(copy, [copy.buffer]);
  },

  // These throw where the browser refuses storage, or has no more room.
  /** @param {string} key */
  load: (key) => localStorage.getItem(key),
  /**
   * @param {string} key
   * @param {string} [text]
   */
  store: (key, text) => (text === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, text)),
  keys: () => Object.keys(localStorage),

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  download(name, bytes) {
    const link = Object.assign(document.createElement("a"), { download: name });
    link.href = URL.createObjectURL(new Blob([bytes]));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
};
Object.assign(globalThis, { marrowPage: page });

/** What this browser lacks, if anything. */
function missingFeature() {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  // A module whose one function returns a vector.
  const vectors = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
  if (!WebAssembly.validate(Uint8Array.from(vectors))) return "WebAssembly's SIMD";
  if (!("Tag" in WebAssembly)) return "WebAssembly's exceptions";
  if (typeof DecompressionStream !== "function") return "DecompressionStream";
  const trial = document.createElement("canvas").getContext("webgl2");
  trial?.getExtension("WEBGL_lose_context")?.loseContext();
  return trial ? null : "WebGL2";
}

/**
 * A file's bytes as they arrive, which moves the progress bar.
 * @param {Download} file
 */
async function download(file) {
  const { ok, status, body } = await fetch(file.url);
  if (!ok || !body) throw new Error(`${file.url} could not be fetched (status ${status})`);
  /** @type {Transformer<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>} */
  const counter = {
    transform(chunk, stream) {
      progress.value += chunk.length;
      stream.enqueue(chunk);
    },
  };
  return body.pipeThrough(new TransformStream(counter));
}

async function loadPlayer() {
  const module = (await download(game.player)).pipeThrough(new DecompressionStream("gzip"));
  await wasm_bindgen({ module_or_path: new Response(module, { headers: { "Content-Type": "application/wasm" } }) });
}

async function loadCart() {
  return new Uint8Array(await new Response(await download(game.cart)).arrayBuffer());
}

async function start() {
  if (game.served?.fault) return end(game.served.fault);
  const missing = missingFeature();
  if (missing) {
    const advice = "Turn on hardware acceleration, or try a recent Chrome, Edge, Firefox or Safari.";
    return end(`This game needs ${missing}, which this browser lacks or has turned off. ${advice}`);
  }
  if (location.protocol === "file:" && !game.cart.url.startsWith("data:")) {
    return end("This page needs a web server. To open a game from the disk, export it as one .html file.");
  }
  progress.max = game.player.bytes + game.cart.bytes;
  const [cart] = await Promise.all([loadCart(), loadPlayer()]);
  const query = new URLSearchParams(location.search);
  const [seed, name, players] = ["seed", "room", "players"].map((key) => query.get(key) ?? undefined);
  // `console serve` has its rooms beside its page.
  const server = game.served ? new URL(".", location.href).href.replace(/^http(.*)\/$/, "ws$1") : undefined;
  wasm_bindgen.play(cart, game.dev, seed, server, name, players);
}

/** @param {number} version */
async function followSaves(version) {
  // While `console serve` is stopped there is no answer, and the game plays on.
  const now = await fetch("version").then((reply) => reply.json(), ignore);
  // An online game is played to its end first.
  if (now !== undefined && now !== version && !room.socket) location.reload();
  else setTimeout(followSaves, now === undefined ? 2000 : 250, version);
}

addEventListener("error", (event) => {
  if (event.error instanceof WebAssembly.RuntimeError) end(`The game has stopped: ${event.message}`, "Play again");
});
start().catch((why) => end(`The game could not be loaded: ${why.message ?? why}`, "Try again"));
if (game.served) followSaves(game.served.version);
