//! What editors need to complete names, mark typos and debug in a cart.

mod schemas;

use std::path::Path;

use serde_json::{Value, json};

use crate::script::reference;
use crate::source::built_in;
use crate::source::disk::{is_within, real, write_whole};

/// The console's own folder in a cart. All in it is written afresh each time.
const HOME: &str = ".marrow";

/// Paths inside the cart.
#[derive(Debug, Default)]
pub struct Report {
    pub written: Vec<&'static str>,
    /// The user's own settings that don't lead to the console's folder yet, each with what to add.
    pub kept: Vec<(String, String)>,
}

fn own_files() -> impl Iterator<Item = (String, Vec<u8>)> {
    let schemas = schemas::all().map(|(name, schema)| (format!("schemas/{name}"), format!("{schema}\n").into()));
    let modules = built_in::folder("lua").filter(|(path, _)| !path.starts_with("types/"));
    let modules = modules.map(|(path, source)| (format!("lua/{path}"), source.to_vec()));
    schemas.chain(modules).chain([("lua/marrow.lua".into(), reference::definitions().into())])
}

/// A file of the user's that has this word leads to the console already.
const MARK: &str = "marrow";

/// Neovim runs it with `:set exrc`, and nvim-dap finds the configurations in `.vscode/launch.json`.
const NEOVIM: &str = r#"local has_dap, dap = pcall(require, "dap")
if has_dap then dap.adapters.marrow = {type = "executable", command = "console", args = {"debug"}} end
"#;

/// Visual Studio Code starts only the debuggers that an extension declares, and offers to install a workspace's own.
fn extension() -> Value {
    let field = |kind: &str, about: &str| json!({ "type": kind, "description": about });
    let properties = json!({
        "cart": field("string", "A folder, a .lua or .cart file, or a built-in cart's name."),
        "scenario": field("string", "A scenario whose scene, seed, saves and inputs are played."),
        "headless": field("boolean", "Play with no window, as fast as it goes."),
        "ticks": field("integer", "The tick after which to stop."),
        "seed": field("integer", "For math.random."),
        "scene": field("string", "The scene to start in."),
        "stopOnEntry": field("boolean", "Stop at the first line."),
    });
    let debugger = json!({
        "type": MARK, "label": "Marrow", "languages": ["lua"], "runtime": "console", "runtimeArgs": ["debug"],
        "configurationAttributes": { "launch": { "properties": properties } },
    });
    json!({
        "name": "marrow-debug", "displayName": "Marrow debugger", "publisher": MARK, "version": "1.0.0",
        "engines": { "vscode": "^1.89.0" },
        "contributes": { "breakpoints": [{ "language": "lua" }], "debuggers": [debugger] },
    })
}

/// The user's files: the names that each may have, the first being the one to write, and its text.
fn settings() -> [(&'static [&'static str], String); 5] {
    let lua = json!({
        "runtime.version": "Lua 5.4",
        "runtime.path": ["?.lua", "?/init.lua"],
        "runtime.pathStrict": true,
        "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
        "workspace.library": [format!("{HOME}/lua")],
        "workspace.ignoreDir": [HOME, "out"],
        "workspace.checkThirdParty": false,
    });
    let schema = |files: &[&str], name| json!({ "fileMatch": files, "url": format!("./{HOME}/schemas/{name}") });
    let any_file = schema(&["*.json", &format!("!{HOME}/**")], schemas::ANY_FILE);
    let editor = json!({ "json.schemas": [schema(&["cart.json"], "cart.schema.json"), any_file] });
    let play = json!({ "type": MARK, "request": "launch", "name": "Play", "cart": "${workspaceFolder}" });
    let replay = json!({ "type": MARK, "request": "launch", "name": "The open scenario", "scenario": "${file}", "headless": true });
    let launch = json!({ "version": "0.2.0", "configurations": [play, replay] });
    [
        (&[".luarc.json", ".luarc.jsonc"], format!("{lua:#}\n")),
        (&[".vscode/settings.json"], format!("{editor:#}\n")),
        (&[".vscode/launch.json"], format!("{launch:#}\n")),
        (&[".vscode/extensions/marrow-debug/package.json"], format!("{:#}\n", extension())),
        (&[".nvim.lua"], NEOVIM.into()),
    ]
}

/// Brings a cart's folder up to date with this console, and leaves settings that are already there as they are.
pub fn write(folder: &Path) -> Result<Report, String> {
    let put = |path: &str, bytes: &[u8]| match folder.join(path) {
        file if !is_within(&file, folder) => {
            Err(format!("cannot write {}: a link leads outside the cart", file.display()))
        }
        file if path.starts_with(HOME) && !real(&file).starts_with(real(folder).join(HOME)) => {
            Err(format!("cannot write {}: a link leads out of {HOME}, to files of yours; remove it", file.display()))
        }
        file if std::fs::read(&file).is_ok_and(|old| old == bytes) => Ok(()),
        file => write_whole(&file, bytes),
    };
    own_files().try_for_each(|(path, bytes)| put(&format!("{HOME}/{path}"), &bytes))?;
    let mut report = Report { written: vec![HOME], kept: Vec::new() };
    for (names, text) in settings() {
        match names.iter().find(|name| folder.join(name).symlink_metadata().is_ok()) {
            Some(name) if std::fs::read_to_string(folder.join(name)).is_ok_and(|own| own.contains(MARK)) => {}
            Some(&name) => report.kept.push((name.into(), text)),
            None => put(names[0], text.as_bytes()).map(|()| report.written.push(names[0]))?,
        }
    }
    Ok(report)
}
