// The audio worklet: plays the ticks' samples as `../../native/speakers/queue.rs` does, on the browser's sound thread.

const FRAMES_PER_MS = 48;
/** Sound starts this late, so that a late tick leaves no gap. */
const CUSHION = 50 * FRAMES_PER_MS;
/** Sound that has fallen further behind the picture than this is skipped. */
const MOST_LAG = 150 * FRAMES_PER_MS;
/** What is left of the last level after each frame of a gap: a sudden drop to silence would click. */
const FADE = 0.99;

class Speakers extends AudioWorkletProcessor {
  /** @type {Float32Array[]} left and right in turn */
  ticks = [];
  /** Samples of the first tick that have been played. */
  played = 0;
  queued = 0;
  /** Frames of the cushion that have passed since sound arrived after a gap. */
  waited = 0;
  left = 0;
  right = 0;

  constructor() {
    super();
    this.port.onmessage = (/** @type {MessageEvent<Float32Array>} */ { data }) => {
      if (this.queued > MOST_LAG) {
        while (this.queued > CUSHION) this.take();
      }
      if (data.length > 0) this.ticks.push(data);
      this.queued += data.length / 2;
    };
  }

  take() {
    const [tick] = this.ticks;
    this.left = tick[this.played++];
    this.right = tick[this.played++];
    this.queued -= 1;
    if (this.played === tick.length) {
      this.ticks.shift();
      this.played = 0;
    }
  }

  /**
   * @param {Float32Array[][]} _
   * @param {Float32Array[][]} outputs
   */
  process(_, [[left, right]]) {
    for (let i = 0; i < left.length; i++) {
      this.waited = this.queued === 0 ? 0 : this.waited + 1;
      if (this.waited > CUSHION) {
        this.take();
      } else {
        this.left *= FADE;
        this.right *= FADE;
      }
      left[i] = this.left;
      right[i] = this.right;
    }
    return true;
  }
}

registerProcessor("speakers", Speakers);
