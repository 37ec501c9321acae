use super::cart;

#[test]
fn bad_input_is_an_error_at_the_carts_line() {
    let cases = [
        ("locomotion.new()", "expected an entity, not nil"),
        ("locomotion.new(scene.spawn{})", "has no model"),
        ("locomotion.new(e, 1.2)", "must be a table"),
        ("locomotion.new(e, {sped = 1})", "unknown option \"sped\""),
        ("locomotion.new(e, {speed = 0})", "above 0"),
        ("e:despawn() walker:update() walker:go(1, 1)", "despawned"),
        ("e:set_scale(1, 0, 1) walker:go(1, 1)", "scale must be above 0"),
        ("walker.go(1, 2)", "with a colon"),
        ("walker:go(1)", "z must be a number"),
        ("walker:go(0 / 0, 1)", "not NaN"),
        ("walker:go(1, 1, math.huge)", "yaw must be a number"),
        ("walker.steer(1, 2)", "with a colon"),
        ("walker:steer(1)", "vz must be a number of metres a second"),
        ("walker:steer(0 / 0, 1)", "not NaN"),
        ("walker:steer(0, -1e6)", "within 1000 of 0"),
        ("e:despawn() walker:steer(0, 0)", "despawned"),
        ("figure('m', 0.9, nil, {loco_run = {length = 1}}) walker:steer(0, 1)", "\"loco_run\" needs the curves"),
        ("walker:follow(nil)", "nav.path gives nil"),
        ("walker:follow({{0, 0}, {1}})", "path[2] must be a pair"),
        ("walker.speed = 'fast' walker:update()", "speed must be a number"),
        ("mesh.model('m', {parts = {{shape = 'box', size = {1, 1, 1}}}}) walker:go(1, 1)", "0 \"feet\""),
        ("figure('m', 0.9, nil, {loco_walk = {length = 1}}) walker:go(1, 1)", "\"loco_walk\" needs the curves"),
    ];
    for (mistake, words) in cases {
        let main = format!("figure('m', 0.9) e = scene.spawn{{model = 'm'}} walker = locomotion.new(e)\n{mistake}\n");
        cart(&main).run(0).fails_with(&["main.lua:3", words]);
    }
}
