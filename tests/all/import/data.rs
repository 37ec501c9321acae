//! A cart's own JSON files.

use crate::support::Cart;

#[test]
fn data_arrives_as_fresh_tables_with_its_types() {
    let main = "local d = cart.data('d')
        print(d.list[1], d.list[2], d.list[3], #d.list, d.deep[1].veduta, #d.deep[2], d['a\\nb'], d.big, d.gone)
        d.list[1] = 9
        print(cart.data('d').list[1], cart.data('lone'))";
    let data = r#"{"list": [1, null, 3.0], /* ours */ "deep": [{"veduta": true}, [],], "a\nb": "\u00e9", "big": 1e20, "gone": null}"#;
    let cart = Cart::new(main).with("d.json", data).with("lone.json", "\"word\"");
    assert_eq!(cart.run(0).lines(), ["1 nil 3.0 3 true 0 é 1e+20 nil", "1 word"]);
}

#[test]
fn all_faults_of_a_data_file_come_at_once() {
    let cart = Cart::new("").with("d.json", "{\"a\": [0, {\"b\": 1, \"b\": 2}],\n\"c\": -1e999}");
    cart.run(0).fails_with(&["d.json:1:20: a[1].b: duplicate key", "d.json:2:6: c: expected a finite number"]);
}

#[test]
fn an_asset_may_say_what_it_is_last() {
    let model = r#"{"parts": [{"shape": "box", "size": [1, 1, 1]}], "veduta": "model/1"}"#;
    assert_eq!(Cart::new("print(mesh.info('m').triangles)").with("m.json", model).run(0).lines(), ["12"]);
}

#[test]
fn data_too_large_for_lua_loads_and_fails_only_where_it_is_asked_for() {
    // Empty tables take 56 bytes each, which is more than is left of Lua's 512 MiB.
    let main = "local held = {} for i = 1, 500 do held[i] = ('x'):rep(1 << 10):rep(1 << 10) end print('loaded')
        cart.data('d')";
    let cart = Cart::new(main).with("d.json", format!("[{}]", "[],".repeat(300_000)));
    assert_eq!(cart.run(0).fails_with(&["main.lua:2", "512 MiB"]).stdout, "loaded\n");
}

#[test]
fn an_asset_of_too_many_values_is_refused() {
    let cart =
        Cart::new("").with("m.json", format!(r#"{{"veduta": "model/1", "parts": [{}]}}"#, "0,".repeat(25_000_000)));
    cart.run(0).fails_with(&["m.json", "limit of 25000000"]);
}
