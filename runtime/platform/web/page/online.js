// The connection to a room, and the link to it. It follows `page.js` in the page's one script.

const share = element("#share", HTMLFormElement);
const link = element("#share input", HTMLInputElement);
const copy = element("#share button", HTMLButtonElement);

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

/**
 * Gives the page's address these fields of a link in place of those that it has, so that a reload finds the room again.
 * @param {Record<string, string>} fields
 */
function showInAddress(fields) {
  const address = new URL(location.href);
  for (const key of ["room", "players", "served"]) address.searchParams.delete(key);
  for (const [key, value] of Object.entries(fields)) address.searchParams.set(key, value);
  try {
    history.replaceState(null, "", address);
  } catch {
    // A sandboxed frame keeps its address.
  }
  return address.href;
}

Object.assign(page, {
  /** @param {string} address */
  connect(address) {
    /** @type {typeof received} */
    const queue = [];
    received = queue;
    try {
      room.socket = new WebSocket(address);
    } catch (why) {
      queue.push(`the browser refuses this page the server: ${why instanceof Error ? why.message : why}`);
      return;
    }
    const { socket } = room;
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
    if (room.socket?.readyState === WebSocket.OPEN) room.socket.send(message);
  },

  receive: () => received.shift(),

  disconnect() {
    room.socket?.close();
    room.socket = undefined;
    showInAddress({});
    timer?.terminate();
    if (share.contains(document.activeElement)) keyboard.target.focus();
    share.hidden = true;
  },

  /**
   * @param {string} [name]
   * @param {number} [players]
   */
  showLink(name, players) {
    if (share.contains(document.activeElement)) keyboard.target.focus();
    share.hidden = name === undefined;
    if (name === undefined) return;
    link.value = showInAddress({ room: name, players: String(players), ...(game.served && { served: "1" }) });
    copy.textContent = "Copy link";
  },
});
