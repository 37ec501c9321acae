//! Ragdolls of other skeletons, a bone's `"ragdoll"` field, and the sheet.

use std::path::PathBuf;

use serde_json::json;

use super::{finishes, play, with_person};
use crate::support::{Cart, files_under, repository};

#[test]
fn one_bone_is_one_body_of_the_size_that_is_fitted_or_written() {
    play(
        "floor()
        local function rests_at(ragdoll, parts)
          mesh.model('ball', {bones = {{name = 'only', ragdoll = ragdoll}}, parts = parts})
          local e = scene.spawn{model = 'ball', position = {0, 1, 0}} e:ragdoll{} wait(240)
          local y = at(e, 'only')[2] assert(e.asleep) e:despawn()
          return y
        end
        local sphere = {{shape = 'sphere', radius = 0.4, bone = 'only'}}
        near(rests_at(nil, sphere), 0.4, 0.04)
        near(rests_at(nil, {{shape = 'box', size = {0.6, 0.6, 0.6}, bone = 'only'}}), 0.3, 0.01)
        near(rests_at({radius = 0.1, from = {-1, 0, 0}, to = {1, 0, 0}}, sphere), 0.1, 0.01)",
    );
}

#[test]
fn a_bone_can_be_limited_fixed_or_set_free() {
    play(
        "person('stiff', function(_, bones)
          bones.shin_l.ragdoll, bones.shin_r.ragdoll, bones.hand_l.ragdoll = {bend_deg = {20, 30}}, false, true
        end)
        floor()
        local e = scene.spawn{model = 'stiff', position = {0, 1, 0}} e:ragdoll{}
        wait(240, function() near(knee(e, 'r'), 0, 0.01) end)
        near(knee(e, 'l'), 25, 7) near(at(e, 'hand_r', -0.1, 0, 0), at(e, 'forearm_r', -0.36, 0, 0), 1e-4)
        local tip, straight = at(e, 'hand_l', 0.1, 0, 0), at(e, 'forearm_l', 0.36, 0, 0)
        assert(apart(tip, straight) > 0.005)",
    );
}

#[test]
fn a_spear_that_is_a_part_of_a_hand_is_no_part_of_its_capsule() {
    play(
        "person('armed', function(model)
          table.insert(model.parts, {shape = 'box', size = {0.04, 0.04, 1.6}, position = {0.83, 1.46, 0}, bone = 'hand_l'})
        end)
        scene.gravity = {0, 0, 0}
        local e = scene.spawn{model = 'armed'} e:ragdoll{strength = 1}
        local function hits(x, z)
          local thrown, has_hit = ball(0.05, {position = {x, 1.7, z}}), false
          thrown:set_velocity(0, -2, 0)
          wait(15, function() has_hit = has_hit or #thrown:contacts() > 0 end)
          return has_hit
        end
        assert(not hits(0.83, 0.6) and hits(0.65, 0))",
    );
}

#[test]
fn a_foot_that_hangs_on_the_root_stays_on_its_leg() {
    play(
        "person('ik', function(model, bones)
          table.insert(model.bones, 1, {name = 'root'})
          bones.hips.parent, bones.foot_l.parent, bones.foot_r.parent = 'root', 'root', 'root'
        end)
        floor()
        local e = scene.spawn{model = 'ik'} e:ragdoll{} e:impulse(0, 100, 200, 0, 1.4, 0)
        local function is_joined() near(at(e, 'foot_l'), at(e, 'shin_l', 0, -0.4, 0), 1e-3) end
        wait(120, is_joined) e:ragdoll(false, 0.5) wait(40, is_joined)",
    );
}

#[test]
fn an_animal_of_many_bones_lies_down_and_gets_up_the_way_it_points() {
    play(
        "local bones, parts = {}, {}
        for i = 1, 60 do
          bones[i] = {name = 'b' .. i, parent = i > 1 and 'b' .. i - 1 or nil, position = {0, 0.1, 1.5 - 0.05 * i}}
          parts[i] = {shape = 'box', size = {0.3, 0.12, 0.05}, position = {0, 0.1, 1.475 - 0.05 * i}, bone = 'b' .. i}
        end
        mesh.model('snake', {bones = bones, parts = parts})
        floor() scene.spawn{hitbox = {{-3, 0, -0.3}, {3, 0.4, 0.3}}, rotation_deg = {0, 30, 0}, tags = {'solid'}}
        local e = scene.spawn{model = 'snake', position = {0, 0.5, 0}, rotation_deg = {0, 30, 0}} e:ragdoll{} wait(240)
        assert(at(e, 'b30')[2] > 0.4 and at(e, 'b1')[2] < 0.15 and at(e, 'b60')[2] < 0.15, 'it is not draped over the wall')
        assert(e:ragdoll(false) == 'front') near(select(2, e:rotation()), 30, 10)",
    );
}

#[test]
fn an_adapter_corrects_an_imported_bone() {
    let capture = "HIERARCHY\nROOT only\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n\
        End Site\n{\nOFFSET 1 0 0\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 0\n";
    let bones = json!([{"name": "only", "ragdoll": {"radius": 0.35, "to": [1, 0, 0]}}]);
    let cart = with_person(
        "floor() local e = scene.spawn{model = 'log', position = {0, 1, 0}} e:ragdoll{} wait(120)
        near(at(e, 'only')[2], 0.35, 0.01)",
    );
    let adapter = json!({"veduta": "model/1", "source": "stick.bvh", "bones": bones});
    finishes(&cart.with("stick.bvh", capture).with_json("log.json", adapter));
}

#[test]
fn the_built_in_characters_fall_and_come_to_rest() {
    let models = ["starter/models/fox", "hero/models/hero", "crew/models/miner", "maestro/models/robot"];
    for model in models.into_iter().chain(["fenlight/models/wren", "fenlight/models/moth", "toadstool/models/button"]) {
        let cart = with_person(
            "floor() local e = scene.spawn{model = 'it', position = {0, 1, 0}} e:ragdoll{} e:set_spin(90, 0, 40)
            wait(420) assert(e.asleep) near({e:position()}, {0, 0, 0}, 2.5) near(e.y, 0, 0.02)",
        );
        let folder = format!("carts/{}", model.split('/').next().unwrap());
        let is_material = |path: &PathBuf| path.parent().unwrap().ends_with("materials");
        for path in files_under(&folder, "json").into_iter().filter(is_material) {
            cart.write(&format!("materials/{}", path.file_name().unwrap().display()), std::fs::read(&path).unwrap());
        }
        finishes(&cart.with("it.json", std::fs::read(repository(&format!("carts/{model}.json"))).unwrap()));
    }
}

#[test]
fn the_sheet_shows_capsules_and_a_fall() {
    let cart = Cart::new("");
    cart.console(&["inspect", "model", "hero", "--cart", "hero", "--sheets", "ragdoll", "--out", "out"]).passes();
    let sheet = cart.read_picture("out/hero-ragdoll.png");
    let (width, height) = (sheet.width() / 3, sheet.height() / 3);
    // The rows of one cell that have a pixel of some kind.
    let rows = |column: u32, row: u32, is_it: fn([u8; 3]) -> bool| {
        let has = |y: &u32| (0..width).any(|x| is_it(sheet[(column * width + x, row * height + y)].0));
        (0..height).filter(has).collect::<Vec<_>>()
    };
    assert!(rows(0, 0, |pixel| pixel == [0xff, 0xa9, 0x4d]).len() > 100, "the left limbs' capsules");
    let is_tunic = |[red, green, blue]: [u8; 3]| green > 90 && red < green / 2 && blue > green / 2;
    assert!(rows(2, 2, is_tunic)[0] > rows(0, 1, is_tunic)[0] + 30, "the tunic ends lower than it starts");
}
