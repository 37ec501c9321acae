//! A humanoid whose file rests in a frame of a jump, while its mesh was bound standing.

use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::files::Gltf;
use super::report;
use crate::support::{Cart, assert_near};

/// Its ankles were bound 0.1 above the floor, and its head at 1.5.
fn jumper() -> Cart {
    let mut joints = vec![("root".to_owned(), 0, Vec3::ZERO, 0.0), ("hips".into(), 0, Vec3::Y, 30.0)];
    joints.extend([("spine".into(), 1, Vec3::Y * 1.2, 20.0), ("head".into(), 2, Vec3::Y * 1.5, -15.0)]);
    for (side, x, lift) in [("l", 0.1, -60.0), ("r", -0.1, -110.0)] {
        let at = joints.len();
        let leg = [("thigh", 1, 1.0, lift), ("shin", at, 0.55, 100.0), ("foot", at + 1, 0.1, 30.0)];
        joints.extend(leg.map(|(name, parent, y, pitch)| (format!("{name}_{side}"), parent, vec3(x, y, 0.0), pitch)));
    }
    let mut nodes: Vec<Value> = Vec::new();
    for (at, (name, parent, place, pitch)) in joints.iter().enumerate() {
        let offset = *place - joints[*parent].2 + if at == 1 { vec3(0.0, 0.3, 0.2) } else { Vec3::ZERO };
        let rotation = Quat::from_rotation_x(f32::to_radians(*pitch)).to_array();
        let children: Vec<usize> = (1..joints.len()).filter(|&child| joints[child].1 == at).collect();
        nodes.push(json!({"name": name, "translation": offset.to_array(), "rotation": rotation, "children": children}));
    }
    let mut file = Gltf::new(nodes.into());
    let mesh = file.add("nodes", json!({"name": "skin", "mesh": 0, "skin": 0}));
    file.json["scenes"][0]["nodes"] = json!([0, mesh]);
    let triangle = [vec3(0.03, -0.1, 0.0), vec3(-0.03, -0.1, 0.1), Vec3::ZERO];
    let corners: Vec<f32> =
        joints[1..].iter().flat_map(|joint| triangle.map(|it| (joint.2 + it).to_array())).flatten().collect();
    let followed: Vec<u8> = (1..joints.len() as u8).flat_map(|at| [at, 0, 0, 0].repeat(3)).collect();
    let weights = file.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(followed.len() / 4));
    let attributes = json!({"attributes": {"JOINTS_0": file.bytes("VEC4", &followed), "WEIGHTS_0": weights}});
    file.mesh(&corners, attributes);
    let binds: Vec<f32> = joints.iter().flat_map(|joint| Mat4::from_translation(-joint.2).to_cols_array()).collect();
    let skin = json!({"joints": Vec::from_iter(0..joints.len()), "inverseBindMatrices": file.floats("MAT4", &binds)});
    file.add("skins", skin);
    Cart::new("").with("m.glb", file.glb())
}

#[test]
fn its_soles_are_under_its_feet_and_its_report_stands_it_up() {
    let found = report(&jumper(), "m");
    let numbers = |list: &Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    // At rest the left foot is pitched by 30 - 60 + 100 + 30 degrees.
    let sole = Quat::from_rotation_x(100f32.to_radians()) * Vec3::NEG_Y * 0.1;
    assert_near(&numbers(&found["feet"][0]["sole"]), &sole.as_dvec3().to_array(), 1e-3);
    assert_near(&numbers(&found["bones"][3]["standing"]["position"]), &[0., 1.5, 0.], 1e-3);
    assert_near(&numbers(&found["bones"][3]["standing"]["rotation_deg"]), &[-35., 0., 0.], 0.1);
}

#[test]
fn it_is_sent_and_steered_upright_with_a_sole_on_the_floor() {
    let main = "local e = scene.spawn{model = 'm'}
        local walker = require('locomotion').new(e)
        walker:go(-1, 2)
        function game.update()
          if engine.tick > 300 then walker:steer(1, 0) end
          walker:update()
          local _, left = e:bone_position('foot_l', 0, -0.1, 0)
          local _, right = e:bone_position('foot_r', 0, -0.1, 0)
          local _, toe = e:bone_position('foot_l', 0, -0.1, 0.1)
          local x, y, z = e:bone_position('head')
          assert(toe > -0.02, toe)
          if engine.tick > 20 then print(math.min(left, right), x - e.x, y, z - e.z, e.x, e.z) end
        end";
    let rows = jumper().with("main.lua", main).run(480).numbers();
    for row in &rows {
        assert!((-0.005..0.04).contains(&row[0]), "the lower sole: {row:?}");
        assert_near(&row[1..4], &[0., 1.47, 0.], 0.12);
    }
    assert_near(&rows[rows.len() - 1][4..], &[1.9, 2.], 0.2);
}
