//! Degenerate cases get an error or a sane result.

use serde_json::json;

use super::{play, scripted};
use crate::support::Cart;

#[test]
fn a_mistake_is_an_error_that_says_what_to_do() {
    let cases = [
        ("crate{body = {mass = 0}}", "body.mass"),
        ("crate{body = {mass = 1e30}}", "body.mass"),
        ("crate{body = {mass = 0 / 0}}", "body.mass"),
        ("crate{body = {bounce = 2}}", "body.bounce"),
        ("crate{body = {fricton = 1}}", "\"friction\""),
        ("crate():set_velocity(0 / 0, 0, 0)", "argument 1 (x)"),
        ("crate():impulse(1, 0, 0, 2)", "argument 5 (py)"),
        ("floor():impulse(1, 0, 0)", "has no body; give it `body = {}`"),
        ("scene.gravity = {0, -1e20, 0}", "at most 10000"),
        ("scene.gravity = -9.81", "scene.gravity"),
        ("local e = crate() e:despawn() scene.join(crate(), e)", "has been despawned"),
        ("local e = crate() scene.join(e, e)", "cannot be joined to itself"),
        ("scene.join(floor(), floor())", "has no body"),
        ("scene.join(crate(), nil, {type = 'hing'})", "\"hinge\""),
        ("scene.join(crate(), nil, {type = 'hinge', axis = {0, 0, 0}})", "needs a direction"),
        ("scene.join(crate(), nil, {type = 'hinge', limits = {9, -9}})", "write {-9, 9}"),
        ("scene.join(crate(), nil, {type = 'ball', motor = 9})", "only a hinge or a slider"),
        ("scene.join(crate(), nil, {type = 'rope'})", "needs `at`"),
        ("for i = 1, 40 do crate{body = {against = 't' .. i}} end", "29 different tags"),
    ];
    for (script, words) in cases {
        scripted(script).run(1).fails_with(&["main.lua", words]);
    }
}

#[test]
fn a_misspelt_tag_for_a_body_to_meet_gets_a_warning() {
    let scene = |tag: &str, body| json!({"veduta": "scene/1", "entities": [{"tags": [tag]}, {"body": body}]});
    let check = |lua: &str, scene| {
        let ran = Cart::new(lua).with_json("main.json", scene).console(&["check"]).passes();
        ran.stdout + &ran.stderr
    };
    assert!(check("", scene("ground", json!({"against": "gruond"}))).contains("did you mean \"ground\""));
    assert!(check("", scene("soild", json!({}))).contains("did you mean \"solid\""));
    let lua = "scene.spawn{body = {against = 'gruond'}}";
    assert!(check(lua, scene("ground", json!({"against": "ground"}))).contains("main.lua:1"));
    assert!(!check("", scene("ground", json!({"against": "ground"}))).contains("MISSPELT"));
}

#[test]
fn what_starts_inside_a_wall_or_another_body_comes_out_gently() {
    play(
        "floor() floor{hitbox = {{-1, 0, -9}, {1, 9, 9}}}
        local all = {crate{position = {0.2, 2, 0}}, crate{position = {20, -0.3, 0}}}
        for i = 1, 10 do all[#all + 1] = crate{position = {10, 0.5, 0}} end
        wait(400, function()
          for _, e in ipairs(all) do near({e:velocity()}, {0, 0, 0}, 10) end
        end)
        for _, e in ipairs(all) do assert(e.y > 0.45 and e.x > 1.45 and e.x < 21) end",
    );
}

#[test]
fn the_heaviest_on_the_lightest_does_not_explode() {
    play("floor() local light, heavy = crate{position = {0, 0.5, 0}, body = {mass = 0.001}}, crate{position = {0.1, 3, 0}, body = {mass = 1e6}}
        wait(240, function() near({heavy:velocity()}, {0, 0, 0}, 8) near({light:velocity()}, {0, 0, 0}, 30) end)
        assert(heavy.y > 0.45)");
}

#[test]
fn a_body_with_no_size_or_no_thickness_rests_on_the_floor() {
    play(
        r#"floor() mesh.model("card", {parts = {{shape = "plane", size = {1, 1}}}})
        local all = {}
        for i, fields in ipairs{{}, {hitbox = box(0, 0, 0)}, {hitbox = CUBE, scale = 0}, {model = "card"},
          {model = "card", collider = "hull"}, {model = "card", collider = "mesh"}, {model = "card", collider = "capsule"}} do
          all[i] = spawn(fields, {position = {3 * i, 2, 0}, body = {}})
        end
        wait(120) for _, e in ipairs(all) do near(e.y, 0, 0.011) end"#,
    );
}

#[test]
fn wild_numbers_leave_every_body_finite() {
    play(
        r#"mesh.model("rock", {parts = {{shape = "sphere", radius = 0.5, segments = 5, rings = 3}}})
        local wild, all = {0, 1e-30, -1e-6, 0.5, 1, -2, 1e4, -1e12, 3e38}, {floor()}
        local function any(list) return list[math.random(#list)] end
        local function xyz() return any(wild), any(wild), any(wild) end
        local acts = {
          function(e) e:set_position(xyz()) end, function(e) e:set_position(math.random(), 1, 0) end,
          function(e) e:set_scale(xyz()) end, function(e) e:set_scale(1, 1, 1) end, function(e) e:set_rotation(xyz()) end,
          function(e) e:set_velocity(xyz()) end, function(e) e:set_spin(xyz()) end,
          function(e) local x, y, z = xyz() e:impulse(x, y, z, xyz()) end,
          function(e) e.collider = any{"box", "sphere", "capsule", "hull", "mesh"} end,
          function(e) e.body = any{false, {}, {mass = 0.001, bounce = 1}, {mass = 1e6}, {sensor = true}} or nil end,
          function(e) e.parent = any{false, false, any(all)} or nil end, function(e) e:despawn() end,
          function(e) scene.join(e, any{false, any(all)} or nil, {type = any{"fixed", "ball", "hinge", "slider", "rope"}, at = {xyz()}}) end,
          function() engine.time_scale = any{0, 1e-9, 0.01, 1, 1, 1, 5} end,
        }
        wait(1500, function()
          local i = math.random(2, 12)
          if not (all[i] and all[i].alive) then all[math.min(i, #all + 1)] = scene.spawn{model = "rock", body = {}, tags = {"solid"}} end
          pcall(any(acts), all[math.random(2, #all)])
          for _, e in ipairs(all) do
            if e.alive and e.body then near({e:velocity()}, {0, 0, 0}, 1e5) near({e:position()}, {0, 0, 0}, 4e38) end
          end
        end)"#,
    );
}
