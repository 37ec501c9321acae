// Typed text, for `input.typing`. It follows `page.js` in the page's one script.
//
// Input methods, pasting and a phone's keyboard work only in a text field, so an unseen one has the focus while the game
// takes text. Phones say little about keys, so what was typed is told from how the field's value changes.

const field = element("textarea", HTMLTextAreaElement);
/** Something for Backspace to delete, at which a word ends. */
const PADDING = "\n";
/** More than the player takes in a tick, in UTF-16 units. */
const MOST_TYPED = 10_000;

/** What the player has not taken yet. */
let typed = "";
/** The field's value, as far as it has been added to `typed`. */
let reported = PADDING;
/** The last key to go down in the field. Only it repeats, so the key that opened the field doesn't fill it. */
let repeating = "";

function resetField() {
  reported = PADDING;
  field.value = PADDING;
}

/** @param {string} text */
function report(text) {
  typed = (typed + text).slice(0, MOST_TYPED);
}

function reportChanges() {
  const [before, after] = [reported, field.value.slice(0, MOST_TYPED)].map((text) => Array.from(text));
  let common = 0;
  while (common < before.length && before[common] === after[common]) common += 1;
  report("\b".repeat(before.length - common) + after.slice(common).join(""));
  reported = field.value;
  // Not every time, since setting the value upsets an input method that is between two syllables.
  if (reported === "" || reported.length > 500) resetField();
}

field.addEventListener("input", (event) => {
  if (!(event instanceof InputEvent && event.isComposing)) reportChanges();
});
field.addEventListener("paste", (event) => {
  // The field would take seconds to lay out a megabyte.
  event.preventDefault();
  report(event.clipboardData?.getData("text/plain") ?? "");
});
field.addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history")) event.preventDefault();
});
field.addEventListener("compositionstart", () => field.classList.add("composing"));
field.addEventListener("compositionend", () => {
  field.classList.remove("composing");
  reportChanges();
});

/**
 * Hands a key to the player, which listens to the canvas.
 * @param {KeyboardEvent} event
 */
function forward(event) {
  const { type, code, key, repeat } = event;
  if (!canvas.dispatchEvent(new KeyboardEvent(type, { code, key, repeat, cancelable: true }))) event.preventDefault();
}

field.addEventListener("keydown", (event) => {
  const isInputMethods = event.isComposing || event.keyCode === 229;
  if (isInputMethods) return;
  if (/^(Escape|Pause|F\d+)$/.test(event.code)) return forward(event);
  if (!event.repeat) repeating = event.code;
  if (event.code !== repeating || /^(Tab|Arrow.*|Home|End|Page.*)$/.test(event.key)) event.preventDefault();
  // The game's text grows and shrinks only at its end.
  field.setSelectionRange(field.value.length, field.value.length);
});
field.addEventListener("keyup", forward);

// To the player the canvas has the focus while the field does, or it would let go of every button and mute the pads.
addEventListener(
  "blur",
  (event) => {
    if (event.target === canvas && event.relatedTarget === field) event.stopPropagation();
  },
  { capture: true },
);
field.addEventListener("focus", () => canvas.dispatchEvent(new FocusEvent("focus")));
field.addEventListener("blur", (event) => {
  if (event.relatedTarget !== canvas) canvas.dispatchEvent(new FocusEvent("blur"));
});
canvas.addEventListener("mousedown", (event) => {
  if (keyboard.target === field) event.preventDefault();
});

Object.assign(page, {
  /** @param {boolean} wanted */
  wantText(wanted) {
    keyboard.target = wanted ? field : canvas;
    // A page in a frame must not take the focus from the one around it.
    if (document.hasFocus()) keyboard.target.focus({ preventScroll: true });
    resetField();
    typed = "";
    repeating = "";
  },

  takeText() {
    const text = typed;
    typed = "";
    return text;
  },
});
