// The connection to a room, and the link to it. It follows `page.js` in the page's one script.

const share = element("#share", HTMLFormElement);
const link = element("#share input", HTMLInputElement);
const copy = element("#share button", HTMLButtonElement);

/** @type {WebSocket | undefined} */
let socket;
/** @type {(Uint8Array | string | boolean)[]} messages, after `true` for the opening and before `false` for the end */
let received = [];
/** @type {Worker | undefined} */
let timer;

share.addEventListener("submit", (event) => {
  event.preventDefault();
  // `navigator.clipboard` is missing on a plain http:// address, and refused in a store's frame.
  link.select();
  copy.textContent = document.execCommand("copy") ? "Copied" : "Select and copy";
});

Object.assign(page, {
  /** @param {string} address */
  connect(address) {
    /** @type {typeof received} */
    const queue = [];
    received = queue;
    try {
      socket = new WebSocket(address);
    } catch (why) {
      queue.push(`the browser refuses this page the server: ${why instanceof Error ? why.message : why}`);
      return;
    }
    socket.binaryType = "arraybuffer";
    socket.onopen = () => queue.push(true);
    socket.onclose = () => queue.push(false);
    socket.onmessage = ({ data }) => queue.push(typeof data === "string" ? data : new Uint8Array(data));
    // The others must not wait for a tab that is out of view. It gets no frames and few timers, but its workers do.
    timer = new Worker("data:text/javascript,setInterval(() => postMessage(0), 8)");
    timer.onmessage = () => hasEnded || wasm_bindgen.wake();
  },

  /** @param {Uint8Array<ArrayBuffer>} message */
  send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(message);
  },

  receive: () => received.shift(),

  disconnect() {
    socket?.close();
    timer?.terminate();
    if (share.contains(document.activeElement)) keyboard.target.focus();
    share.hidden = true;
  },

  /**
   * @param {string} [room]
   * @param {number} [players]
   */
  showLink(room, players) {
    if (share.contains(document.activeElement)) keyboard.target.focus();
    share.hidden = room === undefined;
    if (room === undefined) return;
    const address = new URL(location.href);
    address.search = new URLSearchParams({ room, players: String(players) }).toString();
    address.hash = "";
    link.value = address.href;
    copy.textContent = "Copy link";
  },
});
