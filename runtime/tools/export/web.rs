//! A game as a web page: a few files for a static host, or one file that also opens from the disk.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::players::read;

const TEMPLATE: &str = include_str!("../../platform/web/page/index.html");
const SCRIPT: &str = concat!(
    include_str!("../../platform/web/page/page.js"),
    include_str!("../../platform/web/page/typing.js"),
    include_str!("../../platform/web/page/online.js")
);
const WORKLET: &str = include_str!("../../platform/web/page/worklet.js");

const MODULE: &str = "player.bin";
const CART: &str = "game.cart";

pub struct Page<'a> {
    pub title: &'a str,
    /// Packed.
    pub cart: &'a [u8],
    /// Whether the developer's keys work.
    pub dev: bool,
    /// The notices that the page carries inside itself.
    pub licences: &'a str,
    pub served: Option<Served>,
}

/// What `console serve` adds, so that the page follows each save.
#[derive(serde::Serialize)]
pub struct Served {
    pub version: u64,
    /// Why the cart can't be played as it is now.
    pub fault: Option<String>,
}

impl<'a> Page<'a> {
    pub fn new(title: &'a str, cart: &'a [u8], dev: bool) -> Self {
        Self { title, cart, dev, licences: "", served: None }
    }
}

/// `index.html` and what it loads. `player` is the folder of the player for browsers.
pub fn files(player: &Path, page: &Page) -> Result<Vec<(&'static str, Vec<u8>)>, String> {
    let module = read(&player.join(MODULE))?;
    // With a checksum in each address, a browser never pairs a new page with a file from its cache.
    let address = |name: &str, bytes: &[u8]| format!("{name}?{:08x}", crc32fast::hash(bytes));
    let index = html(player, page, &module, address)?;
    Ok(vec![("index.html", index), (MODULE, module), (CART, page.cart.into())])
}

pub fn one_file(player: &Path, page: &Page) -> Result<Vec<u8>, String> {
    let address =
        |_: &str, bytes: &[u8]| format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes));
    html(player, page, &read(&player.join(MODULE))?, address)
}

fn html(player: &Path, page: &Page, module: &[u8], address: impl Fn(&str, &[u8]) -> String) -> Result<Vec<u8>, String> {
    let download = |name, bytes: &[u8]| json!({ "url": address(name, bytes), "bytes": bytes.len() });
    let game = json!({
        "player": download(MODULE, module),
        "cart": download(CART, page.cart),
        "worklet": WORKLET,
        "dev": page.dev,
        "served": page.served,
    });
    let script = format!("{}\n{SCRIPT}", String::from_utf8_lossy(&read(&player.join("player.js"))?));
    let values =
        [("title", text(page.title)), ("licences", text(page.licences)), ("game", data(&game)), ("script", script)];
    Ok(fill(TEMPLATE, &values).into_bytes())
}

/// Replaces each `{{name}}` in one pass, so that no value is taken for a name.
fn fill(template: &str, values: &[(&str, String)]) -> String {
    let value = |piece| values.iter().find(|(name, _)| *name == piece).map_or(piece, |(_, value)| value.as_str());
    template.split("{{").flat_map(|part| part.splitn(2, "}}")).map(value).collect()
}

fn text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// JSON that cannot end the script element that it stands in.
fn data(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_or_a_fault_stays_text() {
        let player = tempfile::tempdir().unwrap();
        [MODULE, "player.js"].iter().for_each(|name| std::fs::write(player.path().join(name), "x").unwrap());
        let served = Some(Served { version: 1, fault: Some("</script><!--".into()) });
        let page = Page { served, ..Page::new("</title>&amp; {{script}}", b"cart", false) };
        let html = String::from_utf8(one_file(player.path(), &page).unwrap()).unwrap();
        assert!(html.contains("<title>&lt;/title>&amp;amp; {{script}}</title>"));
        assert!(html.contains(r#""fault":"\u003c/script>\u003c!--""#));
        assert_eq!(html.matches("</script>").count(), 2);
    }
}
