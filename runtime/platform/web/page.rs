//! What `page/page.js` and the browser do for the player.

use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;
use web_sys::js_sys::Error;

#[wasm_bindgen(js_namespace = marrowPage)]
extern "C" {
    pub fn canvas() -> HtmlCanvasElement;
    pub fn path() -> String;
    /// The tab is in view, and has its graphics context.
    #[wasm_bindgen(js_name = isShown)]
    pub fn is_shown() -> bool;
    #[wasm_bindgen(js_name = contextsRestored)]
    pub fn contexts_restored() -> u32;
    #[wasm_bindgen(js_name = frameShown)]
    pub fn frame_shown();
    /// `failure` is empty if the game just ended.
    pub fn ended(failure: &str);
    #[wasm_bindgen(js_name = hasTouchScreen)]
    pub fn has_touch_screen() -> bool;
    pub fn insets() -> Vec<f64>;
    #[wasm_bindgen(js_name = isPointerLocked)]
    pub fn is_pointer_locked() -> bool;
    #[wasm_bindgen(js_name = wantPointer)]
    pub fn want_pointer(wanted: bool);
    #[wasm_bindgen(js_name = wantText)]
    pub fn want_text(wanted: bool);
    /// What has been typed since the last call.
    #[wasm_bindgen(js_name = takeText)]
    pub fn take_text() -> String;
    #[wasm_bindgen(js_name = isFullscreen)]
    pub fn is_fullscreen() -> bool;
    #[wasm_bindgen(js_name = toggleFullscreen)]
    pub fn toggle_fullscreen();
    #[wasm_bindgen(js_name = playSound)]
    pub fn play_sound(samples: &[f32]);
    #[wasm_bindgen(catch)]
    pub fn load(key: &str) -> Result<Option<String>, Error>;
    #[wasm_bindgen(catch)]
    pub fn store(key: &str, text: Option<&str>) -> Result<(), Error>;
    #[wasm_bindgen(catch)]
    pub fn keys() -> Result<Vec<String>, Error>;
    pub fn download(name: &str, bytes: &[u8]);
    pub fn connect(address: &str);
    pub fn send(message: &[u8]);
    /// A message's bytes or text, `true` for the opening, `false` for the end, or `undefined`.
    pub fn receive() -> JsValue;
    pub fn disconnect();
    #[wasm_bindgen(js_name = showLink)]
    pub fn show_link(room: Option<&str>, players: Option<u8>);
}

#[wasm_bindgen(js_namespace = console)]
extern "C" {
    pub fn log(line: &str);
    pub fn info(line: &str);
    pub fn warn(line: &str);
    pub fn error(line: &str);
}

#[wasm_bindgen(js_namespace = Math)]
extern "C" {
    pub fn random() -> f64;
}
