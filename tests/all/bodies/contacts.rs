use super::play;
use crate::support::Cart;

#[test]
fn a_landing_is_reported_once_to_both_with_its_momentum() {
    for height in [0.2, 1.0, 30.0] {
        play(&format!(
            "local ground, e, count = floor(), crate{{position = {{2, {height} + 0.5, 3}}, body = {{mass = 3}}}}, 0
            wait(240, function()
              for _, contact in ipairs(e:contacts()) do
                count = count + 1
                assert(contact.entity == ground and ground:contacts()[1].entity == e)
                near(contact.point, {{2, 0, 3}}, 0.1) near(contact.normal, {{0, 1, 0}}, 1e-3)
                near(ground:contacts()[1].normal, {{0, -1, 0}}, 1e-3)
                near(contact.impulse / 3, math.sqrt(2 * G * {height}), 0.3 + {height} / 30)
              end
            end)
            near(count, 1, 0)"
        ));
    }
}

#[test]
fn a_body_that_shrinks_on_the_floor_does_not_land_again() {
    play(
        "floor() local e = crate{position = {0, 0, 0}, hitbox = {{-1, 0, -1}, {1, 1, 1}}} wait(10)
        wait(50, function(i) assert(#e:contacts() == 0) e:set_scale(1 - i / 60, 1 - i / 60, 1 - i / 60) end)",
    );
}

#[test]
fn a_near_miss_is_no_contact() {
    play("scene.gravity = {0, 0, 0} floor{hitbox = CUBE} local e = crate{position = {-2, 1.01, 0}} e:set_velocity(2, 0, 0)
        wait(120, function() assert(#e:contacts() == 0) end)");
}

#[test]
fn a_sensor_stays_pushes_nothing_and_reports_bodies_and_characters() {
    play(
        r#"local zone, seen = crate{body = {sensor = true}}, {}
        local stone, shot = crate{position = {0, 3, 0}}, ball(0.05, {position = {-5, 0, 0}})
        local walker = scene.spawn{hitbox = CUBE, position = {0, 0, -10}, tags = {"character"}}
        shot:set_velocity(400, 0, 0)
        wait(240, function()
          walker:move(0, 0, 0.05)
          for _, contact in ipairs(zone:contacts()) do seen[#seen + 1] = contact.entity.id assert(contact.impulse == 0) end
        end)
        near(seen, {shot.id, stone.id, walker.id}, 0) near(#seen, 3, 0)
        near({zone:position()}, {0, 0, 0}, 0) near(stone.y, 3 - 8 * G, 0.1)"#,
    );
}

#[test]
fn the_game_and_the_kinds_each_see_a_contact_once_across_a_freeze() {
    let lua = r#"scene.spawn{hitbox = {{-9, -1, -9}, {9, 0, 9}}, tags = {"solid"}}
        kinds.stone = {update = function(e) if #e:contacts() > 0 then print("kind") end end}
        local e = scene.spawn{kind = "stone", hitbox = {{0, 1, 0}, {1, 2, 1}}, body = {}}
        function game.update() if #e:contacts() > 0 then print("game") end end
        function game.late_update() if #e:contacts() > 0 then engine.freeze(0.2) end end"#;
    assert_eq!(Cart::new(lua).run(90).lines(), ["game", "kind"]);
}
