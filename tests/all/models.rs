//! Parts, hard surfaces, and models made from Lua.

use std::f64::consts::TAU;

use serde_json::{Value, json};

use crate::support::json::{each, numbers, with};
use crate::support::rigs::*;
use crate::support::{Cart, assert_near};

fn of_part(part: Value) -> Value {
    report(model(json!([part]), json!({})))
}

#[test]
fn each_closed_shape_has_its_triangles_and_volume_whatever_the_sign_of_its_scale() {
    let hexagon = 3.0 * (TAU / 6.0).sin();
    let ell = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]];
    let backwards: Vec<_> = ell.iter().rev().collect();
    let shapes = [
        (json!({"shape": "box", "size": [1, 2, 3]}), 12, 6.0),
        (json!({"shape": "cylinder", "radius": 1, "height": 2, "segments": 6}), 24, 2.0 * hexagon),
        (json!({"shape": "sphere", "radius": 1, "segments": 4, "rings": 2}), 8, 4.0 / 3.0),
        (json!({"shape": "lathe", "profile": [[0, 0], [1, 0], [0, 3]], "segments": 6}), 12, hexagon),
        (json!({"shape": "lathe", "profile": [[0, 3], [1, 0], [0, 0]], "segments": 6}), 12, hexagon),
        (
            json!({"shape": "lathe", "profile": [[1, 0], [1, 1], [2, 1], [2, 0], [1, 0]], "segments": 6}),
            48,
            3.0 * hexagon,
        ),
        (json!({"shape": "extrude", "profile": ell, "depth": 2}), 20, 6.0),
        (json!({"shape": "extrude", "profile": backwards, "depth": 2}), 20, 6.0),
        (pyramid(json!({})), 6, 4.0),
    ];
    for (shape, triangles, volume) in shapes {
        let moved =
            with(shape.clone(), json!({"scale": [-2, 1, 1], "rotation_deg": [10, 20, 30], "position": [3, 0, 1]}));
        let parts = json!([shape, moved, {"shape": "mirror", "axis": "z", "of": 1}]);
        let report = report(model(parts, json!({})));
        assert_eq!((&report["triangles"], &report["watertight"]), (&json!(3 * triangles), &json!(true)), "{shape}");
        assert_near(&numbers(&each(&report["parts"], "volume")), &[volume, 2.0 * volume, 2.0 * volume], 1e-4);
    }
}

#[test]
fn a_pivot_moves_the_parts_and_the_joints() {
    for (pivot, bottom, joint) in
        [("origin", 4.0, [3.0, 6.0]), ("center", -1.0, [0.0, 1.0]), ("bottom-center", 0.0, [0.0, 2.0])]
    {
        let parts = json!([cube(2.0, json!({"position": [3, 5, 0], "bone": "b"}))]);
        let report = report(model(parts, json!({"pivot": pivot, "bones": [{"name": "b", "position": [3, 6, 0]}]})));
        assert_near(&numbers(&report["aabb"][0])[1..2], &[bottom], 1e-6);
        assert_near(&numbers(&report["bones"][0]["position"])[..2], &joint, 1e-6);
    }
}

#[test]
fn a_crease_tightens_with_its_weight_and_a_bevel_follows_it() {
    let top = |weight: f64| json!([[2, 3], [3, 7], [7, 6], [6, 2]].map(|edge| json!({"edge": edge, "weight": weight})));
    let drum = |weight: f64| cube(2.0, json!({"subdivide": 3, "creases": top(weight)}));
    let volumes = [0.0, 0.3, 0.6, 0.9, 1.0].map(|weight| numbers(&of_part(drum(weight))["volume"])[0]);
    assert!(volumes.windows(2).all(|pair| pair[0] + 0.01 < pair[1]), "{volumes:?}");

    let cut = of_part(with(drum(1.0), json!({"bevel": {"width": 0.02, "edges": top(1.0)}})));
    // The rim's four edges have become 32, and each of them a quad.
    assert_eq!((&cut["triangles"], &cut["watertight"]), (&json!(768 + 64), &json!(true)));
    assert!(numbers(&cut["volume"])[0] < volumes[4]);
}

#[test]
fn open_borders_and_full_creases_keep_their_shape() {
    assert_near(&numbers(&of_part(pyramid(json!({"subdivide": 2, "creases": "all"})))["volume"]), &[4.0], 1e-5);
    let sheet = of_part(pyramid(json!({"faces": [[0, 1, 2, 3]], "subdivide": 2})));
    assert_near(&numbers(&sheet["aabb"]), &[-1.0, 0.0, -1.0, 1.0, 0.0, 1.0], 1e-6);
}

#[test]
fn a_sharp_edge_splits_shading_that_would_be_smooth() {
    let step_at_the_ridge = |more: Value| {
        let vertices = json!([[-1, -1, 0], [0, -1, 0.2], [0, 1, 0.2], [-1, 1, 0], [1, -1, 0], [1, 1, 0]]);
        let roof = with(json!({"shape": "mesh", "vertices": vertices, "faces": [[0, 1, 2, 3], [1, 4, 5, 2]]}), more);
        let light = "scene.light.color, scene.light.ambient, scene.light.direction = 0xffffff, 0, {-1, 0, -1}";
        let cart = cart_of(model(json!([roof]), json!({}))).with("main.lua", light);
        let frame = flat_on(cart, json!([{"model": "m"}])).render(0);
        f64::from(seen(&frame, 0.01, 0.0) & 0xff) - f64::from(seen(&frame, -0.01, 0.0) & 0xff)
    };
    // The normals are (±0.2, 0, 1) / √1.04, and the light comes from (1, 0, 1) / √2.
    let steps = [json!({}), json!({"sharp": [[1, 2]]})].map(step_at_the_ridge);
    assert_near(&steps, &[0.0, 255.0 * 0.4 / 2.08f64.sqrt()], 2.0);
}

#[test]
fn weights_are_normalised_and_bend_a_subdivided_mesh() {
    let weights = json!([{"low": 1}, {"low": 1}, {"low": 1}, {"low": 1}, {"low": 2, "high": 6}]);
    let part = pyramid(json!({"weights": weights, "subdivide": 2, "creases": "all"}));
    let lift = json!({"tracks": {"high": [{"t": 0, "position": [0, 4, 0]}]}});
    let rig = json!({"bones": [{"name": "low"}, {"name": "high"}], "animations": {"lift": lift}});
    let report = inspect(&cart_of(model(json!([part]), rig)), &["--json", "--anim", "lift"]).json();
    assert_near(&numbers(&report["pose"]["aabb"]), &[-1.0, 0.0, -1.0, 1.0, 3.0 + 0.75 * 4.0, 1.0], 1e-5);
}

#[test]
fn what_cannot_be_built_is_refused_where_it_is_written() {
    let fin = json!([[0, 1, 2], [1, 0, 3], [0, 1, 4]]);
    let cases = [
        (pyramid(json!({"faces": fin, "subdivide": 1})), ["parts[0].subdivide", "[0, 1]"]),
        (pyramid(json!({"faces": fin, "bevel": {"width": 0.1}})), ["parts[0].bevel", "three or more"]),
        (pyramid(json!({"faces": [[0, 1, 4], [4, 2, 1]], "bevel": {"width": 0.1}})), ["parts[0].bevel", "[1, 4]"]),
        (pyramid(json!({"creases": [{"edge": [0, 2]}]})), ["parts[0].creases[0].edge", "go to [1, 3, 4]"]),
        (pyramid(json!({"sharp": [[0, 9]]})), ["parts[0].sharp[0][1]", "the last is 4"]),
        (pyramid(json!({"faces": [[0, 2, 1, 3]]})), ["parts[0].faces[0]", "crosses itself"]),
        (pyramid(json!({"uvs": [[0, 0]]})), ["parts[0].uvs", "16 pairs"]),
        (pyramid(json!({"uvs": "planar"})), ["parts[0].uvs", "goes in \"uv\""]),
        (pyramid(json!({"uv": [[0, 0]]})), ["parts[0].uv", "mesh part's \"uvs\""]),
        (pyramid(json!({"uv": 2})), ["parts[0].uv", "(one of: box, planar, cylindrical, spherical), found 2"]),
        (pyramid(json!({"subdivide": 1, "creases": true})), ["parts[0].creases", "\"all\" or a list"]),
        (pyramid(json!({"weights": [{"tail": 1}]})), ["parts[0].weights[0].tail", "no bone"]),
        (cube(1.0, json!({"subdivide": 5})), ["parts[0].subdivide", "0 to 4"]),
        (cube(1.0, json!({"variant": "sad"})), ["parts[0].variant", "\"name\""]),
        (json!({"shape": "sphere", "radius": 1, "subdivide": 1}), ["parts[0].subdivide", "only box"]),
        (json!({"shape": "mirror", "axis": "x", "of": 0}), ["parts[0].of", "earlier part"]),
    ];
    for (part, words) in cases {
        inspect(&cart_of(model(json!([part]), json!({}))), &[]).fails_with(&["m.json:"]).says(&words);
    }
}

#[test]
fn the_triangle_limit_is_met_by_counting() {
    // Built, these would be 650 million triangles; the 16th part of 65,024 passes a million.
    let balls = "local parts = {}
        for i = 1, 10000 do parts[i] = {shape = 'sphere', radius = 1, segments = 256, rings = 128} end
        mesh.model('m', {parts = parts})";
    Cart::new(balls).run(0).fails_with(&["main.lua:3", "parts[15]", "1000000"]);
    for hard in ["subdivide = 4", "bevel = {width = 0.001, segments = 32, angle_deg = 0}"] {
        let wheel = format!(
            "local rim = {{}}
            for i = 1, 3000 do rim[i] = {{math.cos(i * math.pi / 1500), math.sin(i * math.pi / 1500)}} end
            mesh.model('m', {{parts = {{{{shape = 'extrude', profile = rim, depth = 1, {hard}}}}}}})"
        );
        Cart::new(&wheel).run(0).fails_with(&["main.lua:3", "parts[0]", "1000000"]);
    }
}

const BUILD: &str = "local function build(name, bone, height, color)
      local part = {shape = 'box', size = {1, 1, 1}, bone = bone, material = color}
      mesh.model(name, {bones = {{name = bone, position = {0, height, 0}}}, parts = {part},
                        animations = {[bone] = {length = 9, tracks = {}}}})
    end\n";

#[test]
fn a_replaced_model_keeps_what_still_applies() {
    let script = "build('m', 'a', 1)
        local e = scene.spawn{model = 'm', anim = 'a'}
        local rider = scene.spawn{parent = e, bone = 'a', position = {0, 1, 0}}
        e.anim_time = 2
        e:pose('a', 0, 0, 180)
        local function show() print(e.model, e.anim, e.anim_time, rider.bone, ('%.1f'):format(select(2, rider:world_position()))) end
        build('m', 'a', 5) show()
        build('m', 'b', 5) show()";
    assert_eq!(Cart::new(&format!("{BUILD}{script}")).run(1).lines(), ["m a 2.0 a 4.0", "m nil 0.0 nil 1.0"]);
}

#[test]
fn a_removed_model_draws_nothing_until_it_is_made_again() {
    let script = "build('m', 'a', 0, '#f00') scene.spawn{model = 'm'}
        function game.update() if engine.tick == 1 then mesh.remove('m') else build('m', 'a', 0, '#0f0') end end";
    let cart = flat_on(Cart::new(&format!("{BUILD}{script}")), json!([]));
    assert_eq!([0, 1, 2].map(|tick| seen(&cart.render(tick), 0.0, 0.0)), [0xff0000, 0, 0x00ff00]);
}

#[test]
fn levels_of_detail_follow_the_distance_and_their_stand_in() {
    let near = model(
        json!([cube(1.0, json!({"material": "#f00"}))]),
        json!({"lod": [{"distance": 12, "model": "far"}], "draw_distance": 20}),
    );
    let cart = cart_of(near).with_json("far.json", model(json!([cube(1.0, json!({"material": "#0f0"}))]), json!({})));
    let entities = [(-2, 0), (0, -5), (2, -15)].map(|(x, z)| json!({"model": "m", "position": [x, 0, z]}));
    let cart = flat_on(
        cart.with("main.lua", format!("{BUILD} function game.update() build('far', 'a', 0, '#00f') end")),
        json!(entities),
    );
    let rows = [0, 1].map(|tick| cart.render(tick)).map(|frame| [-2.0, 0.0, 2.0].map(|x| seen(&frame, x, 0.0)));
    assert_eq!(rows, [[0xff0000, 0x00ff00, 0], [0xff0000, 0x0000ff, 0]]);
}

#[test]
fn an_added_clip_reaches_entities_by_any_name_of_the_file() {
    let script = "local e = scene.spawn{model = 'm.json'}
        mesh.animation('m', 'up', {tracks = {arm = {{t = 0, position = {0, 2, 0}}}}})
        e.anim = 'up'
        print((select(2, e:bone_position('arm'))), #mesh.info('m').animations, mesh.info('m').triangles)";
    assert_eq!(cart_of(arm(json!({}))).with("main.lua", script).run(0).numbers(), [[3.0, 1.0, 12.0]]);
}

#[test]
fn a_bad_call_names_its_line_and_changes_nothing() {
    let calls = [
        ("mesh.model('m', {parts = {}})", "at least one part"),
        ("mesh.model('m', 3)", "a table"),
        ("mesh.model('', {})", "a name"),
        ("mesh.model('m', {veduta = 'skin/1', parts = {{shape = 'box', size = {1, 1, 1}}}})", "model/1"),
        ("mesh.animation('m', 'a', {tracks = {leg = {}}})", "leg"),
        ("mesh.remove('n')", "no model"),
        ("mesh.info('n')", "no model"),
        ("e.model = 'n'", "no model"),
    ];
    for (call, words) in calls {
        let script = format!(
            "local e = scene.spawn{{model = 'm'}}\nprint(pcall(function() {call} end))\nprint(e.model, e:bone_position('arm'))"
        );
        cart_of(arm(json!({}))).with("main.lua", script).run(0).passes().says(&[
            "false\tmain.lua:2",
            words,
            "m\t0.0\t1.0\t0.0",
        ]);
    }
}

#[test]
fn a_model_with_any_one_value_spoilt_is_built_or_refused_and_never_a_crash() {
    let weights = json!([{"a": 1}, {"a": 1}, {"b": 1}, {"b": 1}, {"a": 1, "b": 1}]);
    let bevel = json!({"width": 0.1, "segments": 2, "edges": [{"edge": [0, 4], "weight": 0.5}]});
    let parts = json!([
        pyramid(json!({"weights": weights, "subdivide": 1, "creases": [{"edge": [0, 1], "weight": 0.5}], "bevel": bevel})),
        {"shape": "lathe", "profile": [[0, 0], [1, 1]], "segments": 3, "bone": "a", "name": "n", "scale": [1, 1, 1]},
        {"shape": "extrude", "profile": [[0, 0], [1, 0], [0, 1]], "depth": 1, "bevel": {"width": 0.1}, "sharp": [[0, 1]]},
        {"shape": "mirror", "axis": "x", "of": 0},
    ]);
    let bones = json!([{"name": "a"}, {"name": "b", "parent": "a", "position": [0, 1, 0]}]);
    let sample = json!({"parts": parts, "bones": bones, "pivot": "center", "symmetry": "x", "lod": [{"distance": 5}]});
    let script = "local sample, outcomes = cart.data('sample'), {[true] = 0, [false] = 0}
        local function spoil(owner)
          for key, value in pairs(owner) do
            for _, bad in ipairs{0, -1, 1e-30, 1e9, 'b', {}} do
              owner[key] = bad
              local built = pcall(mesh.model, 'm', sample)
              assert(not built or math.abs(mesh.info('m').volume) < math.huge)
              outcomes[built] = outcomes[built] + 1
            end
            owner[key] = value
            if type(value) == 'table' then coroutine.yield() spoil(value) end
          end
        end
        game.update = coroutine.wrap(function() spoil(sample) print(outcomes[true], outcomes[false]) engine.quit() end)";
    let outcomes = Cart::new(script).with_json("sample.json", sample).run(1000).numbers().concat();
    assert!(outcomes[0] > 100.0 && outcomes[1] > 100.0, "{outcomes:?}");
}

#[test]
fn a_bare_value_in_place_of_fields_is_told_their_names() {
    let cart = Cart::new("mesh.model('m', {parts = {{shape = 'box', size = {1, 1, 1}, bevel = 0.1}}})");
    cart.run(0).fails_with(&["parts[0].bevel", "width, segments"]);
}
