use crate::support::Cart;

#[test]
fn the_settings_lead_to_files_that_exist_and_the_cart_is_unharmed() {
    let cart = Cart::new("");
    assert_eq!(
        cart.console(&["setup"]).lines()[..3],
        ["wrote .marrow", "wrote .luarc.json", "wrote .vscode/settings.json"]
    );
    let debugger = &cart.read_json(".vscode/extensions/marrow-debug/package.json")["contributes"]["debuggers"][0];
    assert_eq!(cart.read_json(".vscode/launch.json")["configurations"][0]["type"], debugger["type"]);
    cart.console(&[debugger["runtimeArgs"][0].as_str().unwrap(), "--help"]).passes();
    let library = cart.read_json(".luarc.json")["workspace.library"][0].as_str().unwrap().to_owned();
    assert!(String::from_utf8(cart.read(&format!("{library}/marrow.lua"))).unwrap().contains("function scene.spawn("));
    for schema in cart.read_json(".vscode/settings.json")["json.schemas"].as_array().unwrap() {
        assert!(cart.read_json(schema["url"].as_str().unwrap())["properties"].is_object());
    }
    cart.console(&["check", "--strict"]).passes();
}

#[test]
fn a_users_own_settings_stay_and_stale_definitions_do_not() {
    let cart = Cart::new("").with(".luarc.jsonc", "// mine\n{}").with(".marrow/lua/marrow.lua", "old");
    cart.console(&["setup"]).passes().says(&["kept your .luarc.jsonc", "workspace.library"]);
    assert_eq!(cart.read(".luarc.jsonc"), b"// mine\n{}");
    assert!(!cart.path.join(".luarc.json").exists() && cart.read(".marrow/lua/marrow.lua") != b"old");
    assert!(!cart.console(&["setup"]).passes().stdout.contains(".vscode"));
    cart.console(&["setup", ".."]).exits(2).says(&["main.lua"]);
}
