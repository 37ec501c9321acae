//! A game as a macOS application bundle.

use super::Entry;
use crate::assets::manifest::Manifest;
use crate::platform::native::ICON;
use crate::source::executable::{BUNDLE_CART, BUNDLE_OPTIONS, Options};

/// The bundle's files, with its property list first.
pub fn entries(player: Vec<u8>, manifest: &Manifest, cart: &[u8], options: Options) -> Vec<Entry> {
    vec![
        Entry::new("Contents/Info.plist", property_list(manifest).into()),
        Entry { is_program: true, ..Entry::new("Contents/MacOS/game", player) },
        Entry::new("Contents/Resources/game.icns", icon()),
        Entry::new(BUNDLE_CART, cart.into()),
        Entry::new(BUNDLE_OPTIONS, serde_json::json!(options).to_string().into()),
    ]
}

fn property_list(manifest: &Manifest) -> String {
    let is_text = |character: &char| !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}');
    let title: String = manifest.title.chars().filter(is_text).collect();
    let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // An identifier has only letters, digits, hyphens and dots.
    let id_part =
        |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.into() } else { format!("-{:x}-", u32::from(c)) };
    let id: String = manifest.id.chars().map(id_part).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>CFBundleName</key><string>{title}</string>
  <key>CFBundleDisplayName</key><string>{title}</string>
  <key>CFBundleIdentifier</key><string>marrow.game.{id}</string>
  <key>CFBundleExecutable</key><string>game</string>
  <key>CFBundleIconFile</key><string>game.icns</string>
  <key>CFBundlePackageType</key><string>APPL</string>
  <key>CFBundleInfoDictionaryVersion</key><string>6.0</string>
  <key>CFBundleVersion</key><string>1</string>
  <key>CFBundleShortVersionString</key><string>1.0</string>
  <key>LSApplicationCategoryType</key><string>public.app-category.games</string>
  <key>NSHighResolutionCapable</key><true/>
</dict>
</plist>
"#
    )
}

/// An ICNS file with one PNG of 256 pixels a side. Each length counts its own header.
fn icon() -> Vec<u8> {
    let length = |headers: usize| ((ICON.len() + 8 * headers) as u32).to_be_bytes();
    [b"icns", &length(2)[..], b"ic08", &length(1), ICON].concat()
}
