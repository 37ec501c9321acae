// What `page.js` is given: by the export, and by the script that wasm-bindgen writes for the player.

interface Download {
  url: string;
  bytes: number;
}

interface Game {
  /** The player's module, gzipped. */
  player: Download;
  cart: Download;
  /** The source of the audio worklet. */
  worklet: string;
  /** Whether the developer's keys work. */
  dev: boolean;
  /** From `console serve`: how often the cart has been saved, and why it can't be played, if so. */
  served?: { version: number; fault: string | null };
}

declare const wasm_bindgen: {
  (options: { module_or_path: Response }): Promise<unknown>;
  play(cart: Uint8Array, dev: boolean, seed?: string, server?: string, room?: string, players?: string): void;
  wake(): void;
};
