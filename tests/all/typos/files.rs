use crate::support::Cart;

#[test]
fn a_file_that_the_console_does_not_read_is_named_with_the_formats_that_it_does() {
    for (lua, file, formats) in [
        ("sound.play('theme')", "music/theme.aiff", ".wav, .ogg, .mp3 or .flac"),
        ("sound.music('theme.ogg')", "theme.m4a", ".wav, .ogg"),
        ("function game.draw() hud.image(0, 0, 'art/logo') end", "art/logo.PSD", ".png, .jpg"),
        ("scene.spawn{model = 'fox'}", "fox.blend", ".gltf, .glb, .bvh"),
        ("mesh.model('vixen', {source = 'fox.dae'})", "fox.dae", ".gltf, .glb, .bvh"),
        ("cart.data('levels')", "levels.csv", ".json"),
        ("scene.load('cave')", "cave.tmx", "a \"scene/1\" .json file"),
    ] {
        let ran = Cart::new(lua).with(file, "?").run(0);
        let ran = ran.fails_with(&[&format!("does not read {file}: convert it to {formats}")]);
        assert!(!ran.stderr.contains("there are none"), "{}", ran.stderr);
    }
    let material = r#"{"veduta": "material/1", "texture": "bark"}"#;
    let cart = Cart::new("").with("bark.tiff", "?").with("wood.json", material);
    cart.console(&["check"]).fails_with(&["wood.json:1:", "does not read bark.tiff"]);
}

#[test]
fn a_misspelt_format_field_is_pointed_out() {
    let cart = Cart::new("").with("beep.json", r#"{"vedtua": "sound/1"}"#);
    cart.console(&["check", "--strict"]).fails_with(&["beep.json:1:2", "did you mean \"veduta\""]);
    cart.with("beep.json", r#"{"exports": "sound/1"}"#).console(&["check", "--strict"]).passes();
}

#[test]
fn a_cutoff_with_no_cutout_is_pointed_out() {
    let cart = Cart::new("").with("leaf.json", r#"{"veduta": "material/1", "cutoff": 0.3}"#);
    cart.always_warns(&["FIELD_UNUSED", "leaf.json:1:"]);
    cart.with("leaf.json", r#"{"veduta": "material/1", "cutoff": 0.3, "alpha": "cutout"}"#).never_warns();
}
