//! Real fonts, from the system's package of DejaVu.

/// `name` is such as `DejaVuSans-Bold`.
pub fn read(name: &str) -> Vec<u8> {
    let folders = ["/usr/share/fonts".into(), format!("{}/Library/Fonts", std::env::var("HOME").unwrap_or_default())];
    let find = |folder: &String| glob::glob(&format!("{folder}/**/{name}.ttf")).ok()?.flatten().next();
    let path = folders.iter().find_map(find);
    std::fs::read(path.unwrap_or_else(|| panic!("no {name}.ttf: install fonts-dejavu-core, as ./dev test does")))
        .unwrap()
}
