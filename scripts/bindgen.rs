//! `bindgen MODULE FOLDER`: the one step of wasm-bindgen's command that we need, without its many dependencies.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: bindgen MODULE FOLDER".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .input_path(module)
        .out_name("player")
        .no_modules(true)?
        .typescript(false)
        .demangle(false)
        .generate(folder)?)
}
