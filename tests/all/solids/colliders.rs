//! Spheres, capsules and hulls, as each query sees them, and `scene.sweep`.

use serde_json::json;

use crate::support::{Cart, assert_near};

const STAGE: &str = r#"scene.spawn{hitbox = {{-50, -1, -50}, {50, 0, 50}}, tags = {"floor", "solid"}}
    local function solid(collider, hitbox, x, y, z)
      return scene.spawn{collider = collider, hitbox = hitbox, position = {x, y, z}, tags = {"solid"}}
    end
    local CUBE = {{-1, -1, -1}, {1, 1, 1}}
    local function walker(x, y, z) return scene.spawn{hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}, position = {x, y, z}} end
    local function show(_, ...) print(... or -1, select(2, ...)) end
"#;

fn printed(lua: &str) -> Vec<f64> {
    // Two posts, 2 m and 1 m high, whose hull is a roof that falls from x = 0 to x = 4.
    let post = |x: f64, high: f64| json!({"shape": "box", "size": [1, high, 2], "position": [x, high / 2.0, 0]});
    let posts = json!({"veduta": "model/1", "parts": [post(-0.5, 2.0), post(3.5, 1.0)]});
    Cart::new(&format!("{STAGE}{lua}")).with_json("posts.json", posts).run(0).numbers().concat()
}

#[test]
fn a_sphere_is_the_largest_in_its_scaled_box() {
    let lua = r#"local ball = solid("sphere", CUBE, 0, 5, 0)
        show(scene.raycast(0.6, 10, 0, 0, -1, 0))
        ball:set_scale(5, -2, 3) ball:set_rotation(10, 20, 30)
        show(scene.raycast(9, 5, 0, -1, 0, 0))
        show(scene.raycast(0, 5, 0, 0, -1, 0))
        print(#scene.overlap_capsule(1.8, 7.4, 0, 1.8, 7.4, 9, 0.99), #scene.overlap_capsule(1.8, 7.4, 0, 1.8, 7.4, 9, 1.01))"#;
    let want = [4.2, 0.6, 0.8, 0.0, 7.0, 1.0, 0.0, 0.0, 5.0, 0.0, 1.0, 0.0, 0.0, 1.0];
    assert_near(&printed(lua), &want, 1e-5);
}

#[test]
fn a_capsule_lies_along_its_boxs_longest_side_and_turns_with_it() {
    let lua = r#"local log = solid("capsule", {{-2, -0.5, -0.5}, {2, 0.5, 0.5}}, 0, 5, 0)
        show(scene.raycast(1.8, 10, 0, 0, -1, 0))
        log:set_rotation(0, 0, 90)
        show(scene.raycast(0, 10, 0, 0, -1, 0))"#;
    assert_near(&printed(lua), &[4.6, 0.6, 0.8, 0.0, 3.0, 0.0, 1.0, 0.0], 1e-5);
}

#[test]
fn a_hull_spans_the_gaps_of_its_model() {
    let lua = r#"scene.spawn{model = "posts", collider = "hull", tags = {"solid"}}
        show(scene.raycast(2, 10, 0, 0, -1, 0))
        print((select(2, scene.raycast(2, 0.5, 0, 0, 1, 0))) or -1, #scene.overlap_capsule(2, 1, 0, 2, 1, 0, 0))
        local e = walker(2, 0, 4)
        e:slide(0, 0, -9, "solid")
        print(e.z, #nav.path(2, 4, 2, -4) > 2 and 1 or 0)"#;
    let slope = 17f64.sqrt();
    assert_near(&printed(lua), &[8.5, 1.0 / slope, 4.0 / slope, 0.0, -1.0, 1.0, 1.3, 1.0], 1e-4);
}

#[test]
fn a_walker_is_stopped_by_a_sphere_stands_on_it_and_slips_off_its_side() {
    let lua = r#"solid("sphere", CUBE, 0, 1, 0)
        local e = walker(-5, 0, 0)
        for _ = 1, 100 do e:slide(0.05, -0.01, 0, "solid") end
        print(e:position())
        for _, x in ipairs{0, 1.2} do
          e = walker(x, 4, 0)
          e:slide(0, -9, 0, "solid")
          print(e:position())
        end
        e = walker(0.2, 0, 0)
        e:slide(0, 0, 0, "solid")
        print(e:position())"#;
    assert_near(&printed(lua), &[-1.3, 0.0, 0.0, 0.0, 2.0, 0.0, 1.3, 0.0, 0.0, 1.3, 0.0, 0.0], 0.03);
}

#[test]
fn a_walker_steps_over_a_thin_log_and_not_over_a_thick_one() {
    let lua = r#"solid("capsule", {{-0.12, 0, -3}, {0.12, 0.24, 3}}, 1, 0, 0)
        solid("capsule", {{-0.3, 0, -3}, {0.3, 0.6, 3}}, 3, 0, 0)
        local e = walker(0, 0, 0)
        for _ = 1, 100 do e:slide(0.05, -0.01, 0, "solid") end
        print(e:position())"#;
    assert_near(&printed(lua), &[2.4, 0.0, 0.0], 1e-3);
}

#[test]
fn a_path_goes_round_a_sphere_closer_than_round_its_box() {
    let lua = r#"solid("sphere", CUBE, 0, 1, 0)
        local path, length = nav.path(-3, -3, 3, 3), 0
        for i = 2, #path do length = length + math.sqrt((path[i][1] - path[i - 1][1])^2 + (path[i][2] - path[i - 1][2])^2) end
        print(length)"#;
    // Two tangents and the arc between them, round a circle of 1.3 m.
    let exact = 2.0 * (18.0 - 1.69f64).sqrt() + 2.6 * (1.3 / 18f64.sqrt()).asin();
    assert_near(&printed(lua), &[exact + 0.02], 0.02);
}

#[test]
fn a_sweep_meets_faces_edges_and_round_solids() {
    let lua = r#"local e = solid("box", CUBE, 5, 5, 0)
        show(scene.sweep(0, 5, 0, 2, 0, 0, 0.5))
        show(scene.sweep(0, 6.3, 0, 1, 0, 0, 0.5))
        assert(not scene.sweep(0, 6.5, 0, 1, 0, 0, 0.5) and not scene.sweep(0, 5, 0, 1, 0, 0, 0.5, {max = 3.4}))
        assert(not scene.sweep(0, 5, 0, 1, 0, 0, 0.5, {ignore = e}) and not scene.sweep(0, 5, 0, 1, 0, 0, 0.5, {tag = "floor"}))
        e.collider = "sphere"
        show(scene.sweep(0, 5.9, 0, 1, 0, 0, 0.5))"#;
    assert_near(&printed(lua), &[3.5, -1.0, 0.0, 0.0, 3.6, -0.8, 0.6, 0.0, 3.8, -0.8, 0.6, 0.0], 1e-5);
}

#[test]
fn a_ball_that_starts_in_the_floor_goes_along_it_but_no_deeper() {
    let lua = r#"solid("box", CUBE, 5, 1, 0)
        show(scene.sweep(-9, 0.4, 0.3, 1, 0, 0, 0.5))
        show(scene.sweep(0, 0.4, 0, 1, -1, 0, 0.5))
        assert(not scene.sweep(0, 0.4, 0, 0, 1, 0, 0.5))"#;
    assert_near(&printed(lua), &[12.5, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0], 1e-5);
}
