//! The `vec3` and `quat` modules, and the places that take them. `arguments/` tries a vec3 on every function.

use serde_json::json;

use crate::support::{Cart, assert_near};

/// All on the first line, so that errors have the test's own line numbers.
fn cart(lua: &str) -> Cart {
    Cart::new(&format!(r#"local vec3, quat = require("vec3"), require("quat") {lua}"#))
}

#[track_caller]
fn assert_rows(lua: &str, want: &[&[f64]], tolerance: f64) {
    let rows = cart(lua).run(0).numbers();
    assert_eq!(rows.len(), want.len(), "{rows:?}");
    rows.iter().zip(want).for_each(|(got, want)| assert_near(got, want, tolerance));
}

const ARM: &str = r#"local function arm(fields)
      fields.bones = {{name = "a", position = {0, 0, 0}}, {name = "b", parent = "a", position = {0, 1, 0}},
        {name = "c", parent = "b", position = {0, 2, 0.1}}}
      fields.parts = {{shape = "box", size = {1, 1, 1}, bone = "a"}}
      mesh.model("arm", fields)
      return scene.spawn{model = "arm"}
    end"#;

#[test]
fn vectors_do_arithmetic() {
    let cases: &[(&str, &[f64])] = &[
        ("a + b", &[5., 2., -1.]),
        ("{1, 1, 1} - a", &[0., -1., -1.]),
        ("2 * a * b", &[8., 0., -12.]),
        ("-a / 2", &[-0.5, -1., -1.]),
        ("a:cross(b)", &[-6., 11., -8.]),
        ("b:normalized()", &[0.8, 0., -0.6]),
        ("vec3():normalized()", &[0., 0., 0.]),
        ("a:limited(1.5) + a:limited(4)", &[1.5, 3., 3.]),
        ("a:lerp(b, 0.5):flat()", &[2.5, 0., -0.5]),
        ("vec3():move_toward(b, 1)", &[0.8, 0., -0.6]),
        ("a:move_toward(b, 99) + a:move_toward(a, 0)", &[5., 2., -1.]),
        ("vec3.from_yaw(90) + vec3(2)", &[3., 2., 2.]),
        ("{a:length(), a:dot(b), a:distance{1, 5, 6}}", &[3., -2., 5.]),
        ("{vec3(1, 9, -1):yaw(), (vec3(0.0) * -1):yaw(), b:angle{0, 7, 0}}", &[135., 0., 90.]),
    ];
    let prints: String = cases.iter().map(|(lua, _)| format!("print(table.unpack({lua}))\n")).collect();
    let want: Vec<&[f64]> = cases.iter().map(|&(_, want)| want).collect();
    assert_rows(&format!("local a, b = vec3(1, 2, 2), vec3(4, 0, -3) {prints}"), &want, 1e-12);

    let lua =
        "local a = vec3(1, 2, 3) local b = vec3(a) print(a == b) b.y = 0.5 print(a == b, a.y, b .. ' ' .. quat())";
    assert_eq!(cart(lua).run(0).lines(), ["true", "false 2 vec3(1, 0.5, 3) quat(0, 0, 0, 1)"]);
}

#[test]
fn a_quat_turns_as_an_entity_with_the_same_angles_does() {
    let lua = r#"local parent, by_quat = scene.spawn{}, scene.spawn{}
        local point = vec3(1, -2, 3)
        local child, other = scene.spawn{parent = parent, position = point}, scene.spawn{parent = by_quat, position = point}
        local worst, worst_angle = 0, 0
        for i = 1, 300 do
          local angles = vec3(i % 10 == 0 and 90 or math.random(-400, 400), math.random(-400, 400), math.random(-400, 400))
          local q = quat.euler(angles)
          parent:set_rotation(angles)
          by_quat:set_rotation(q)
          local want = vec3(child:world_position())
          worst = math.max(worst, want:distance(q * point), want:distance{other:world_position()},
            point:distance(q:inverse() * want), (q * q * point):distance(q * want))
          worst_angle = math.max(worst_angle, q:angle(quat.euler(q:euler())))
        end
        print(worst, worst_angle)"#;
    assert_rows(lua, &[&[0., 0.]], 1e-4);
}

#[test]
fn quats_are_made_from_directions_and_blend_the_short_way() {
    let lua = r#"print((quat.axis_angle({0, 2, 0}, 90) * vec3(0, 0, 1)):unpack())
        print(quat.facing{1, 1, 0}:euler())
        print((quat.between({2, 0, 0}, {0, 3, 4}) * vec3(5, 0, 0)):unpack())
        print((quat.between({0, 0, 1}, {0, 0, -1}) * vec3(0, 1, 1)):unpack())
        local a, b = quat.euler(0, 160, 0), quat.euler(0, -160, 0)
        print(a:angle(b), select(2, a:slerp(b, 0.25):euler()))
        print(a:turn_toward(b, 30):angle(b), a:turn_toward(b, 99):angle(b), a:slerp(a, 0.5):angle(a))"#;
    let want: &[&[f64]] =
        &[&[1., 0., 0.], &[-45., 90., 0.], &[0., 3., 4.], &[0., 1., -1.], &[40., 170., 0.], &[10., 0., 0.]];
    assert_rows(lua, want, 1e-9);
}

#[test]
fn a_quat_goes_wherever_a_rotation_does() {
    let lua = format!(
        r#"{ARM} local quarter = quat.euler(0, 90, 0)
        print(scene.spawn{{rotation = quarter}}:rotation())
        local e = arm{{}}
        e:pose("a", quat.euler(90, 0, 0)) print(e:bone_position("b"))
        e:pose("a") e:reach("c", vec3(0, 1, 1), {{rotation = quarter}}) print(e:bone_rotation("c"))
        mesh.model("plank", {{parts = {{{{shape = "box", size = vec3(4, 1, 1), rotation = quarter, scale = 2}}}}}})
        print(table.unpack(mesh.info("plank").aabb[2]))
        -- Alone, the second key's angles would be 40, 180, 180.
        e = arm{{animations = {{bow = {{tracks = {{a = {{{{t = 0, rotation = quat.euler(40, 0, 0)}},
          {{t = 1, rotation = quat.euler(140, 0, 0), scale = 2}}}}}}}}}}}}
        e:play("bow", 0) e.anim_time = 0.5 print(e:bone_position("b"))"#
    );
    assert_rows(&lua, &[&[0., 90., 0.], &[0., 0., 1.], &[0., 90., 0.], &[1., 1., 4.], &[0., 0., 2.]], 1e-3);
}

#[test]
fn a_scale_may_be_one_number() {
    let lua = format!(
        r#"{ARM} local e = arm{{}}
        e:set_scale(3) print(e:scale())
        e:pose_scale("a", 2) print(e:bone_position("b"))"#
    );
    assert_rows(&lua, &[&[3., 3., 3.], &[0., 6., 0.]], 1e-5);
}

#[test]
fn vectors_are_saved_traced_and_found_by_scenarios() {
    let lua = r#"save.write("slot", {at = vec3(1, 2, 3), turn = quat.euler(0, 90, 0)})
        local saved = save.read("slot")
        trace("moved", {to = vec3(1, 2, 3)})
        scene.spawn{name = "e", position = saved.at, rotation = saved.turn, state = {home = vec3(saved.at) * 2}}"#;
    let expect = [("position.z", 3), ("rotation_deg.y", 90), ("state.home.y", 4)]
        .map(|(path, value)| json!({"tick": 0, "entity": "e", "path": path, "value": value}));
    let cart = cart(lua).with_json("s.json", json!({"veduta": "scenario/1", "ticks": 1, "expect": expect}));
    cart.console(&["scenario", "s.json"]).passes();
}

#[test]
fn mistakes_are_reported_at_the_carts_line() {
    for (lua, words) in [
        ("local v = vec3(1, 2)", "expected three numbers, found a number, a number and nil"),
        ("local v = vec3(1, 2, 3) + 1", "vec3 +: expected a vec3"),
        ("local v = vec3(1, 2, 3) * quat()", "found a list of 4"),
        ("vec3().w = 1", "no field \"w\""),
        ("local q = quat(0, 90, 0)", "use quat.euler"),
        ("scene.spawn{}:move(quat())", "argument 1 (x): expected three numbers or a vec3, found a list of 4"),
        ("scene.spawn{}:move{x = 1, y = 2, z = 3}", "found a table with named fields"),
        ("scene.spawn{}:set_rotation{0, 90, 0, 0}", "expected three angles or a quat"),
        ("scene.spawn{}:set_scale(1, 2)", "argument 3 (z)"),
        ("scene.spawn{position = quat()}", "position: expected a list of 3"),
    ] {
        cart(&format!("\n{lua}")).run(0).fails_with(&["main.lua:2", words]);
    }
}
