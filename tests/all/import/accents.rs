//! A name means the same whether its accents are stored composed, or apart from their letters as macOS stores them.

use serde_json::json;

use super::files::{arm, capture};
use crate::support::{Cart, assert_near};

const COMPOSED: &str = "épée";
const APART: &str = "e\u{301}pe\u{301}e";

/// As it is stored in a file or its name, and as it is typed to mean that.
const SPELLINGS: [(&str, &str); 3] = [(APART, COMPOSED), (COMPOSED, APART), (APART, APART)];

#[test]
fn files_are_found_in_a_folder_and_in_a_packed_cart() {
    for (stored, typed) in SPELLINGS {
        let main = format!(
            "print(require('{typed}.{typed}'), cart.data('{typed}/{typed}')[1], mesh.info('adapted').triangles)
            local e = scene.spawn{{model = '{typed}'}}
            mesh.animation('{stored}', 'still', {{length = 1}})
            e.anim = 'still'
            print(e.anim, e.model == '{typed}')"
        );
        let cart = Cart::new(&main)
            .with(&format!("{stored}/{stored}.lua"), "return 'module'")
            .with(&format!("{stored}/{stored}.json"), "[7]")
            .with(&format!("{stored}.bin"), arm().data)
            .with_json(&format!("{stored}.gltf"), arm().naming(&format!("{}.bin", typed.replace('é', "%C3%A9"))))
            .with_json("adapted.json", json!({"veduta": "model/1", "source": format!("{typed}.gltf")}));
        assert_eq!(cart.run(0).lines(), ["module 7 1", "still true"]);
        cart.console(&["pack", "--out", "out/a.cart"]).passes();
        let packed = cart.console(&["run", "out/a.cart", "--headless", "--ticks", "0"]);
        assert_eq!(packed.lines(), ["module 7 1", "still true"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn two_files_that_differ_only_so_are_each_found_by_their_own_spelling() {
    let cart = Cart::new(&format!("print(cart.data('{COMPOSED}'), cart.data('{APART}'))"));
    let cart = cart.with(&format!("{COMPOSED}.json"), "1").with(&format!("{APART}.json"), "2");
    assert_eq!(cart.run(0).lines(), ["1 2"]);
}

#[test]
fn imported_bones_clips_and_parts_answer_to_either() {
    for (stored, typed) in SPELLINGS {
        let mut file = arm();
        file.json["nodes"][3]["name"] = stored.into();
        file.json["nodes"][4]["name"] = format!("{stored} part").into();
        file.json["animations"][0]["name"] = stored.into();
        let main = format!(
            "e = scene.spawn{{model = 'm'}}
            function game.update()
              e.anim = '{typed}'
              if engine.tick < 31 then return end
              print(e:bone_position('{typed}'))
              assert(e.anim == '{COMPOSED}' and #e:parts() == 1)
              mesh.skin('bare', {{hide = {{'{typed} part'}}}})
              e:add_skin('bare')
              assert(#e:parts() == 0)
            end"
        );
        // Half a second into the clip, which was not started over, the elbow has turned 45°.
        let side = std::f64::consts::FRAC_1_SQRT_2;
        assert_near(&file.cart().with("main.lua", main).run(31).numbers()[0], &[-side, 2.0 + side, 0.0], 1e-3);
    }
}

#[test]
fn a_captures_clip_has_the_name_that_one_would_type() {
    let main = format!("print(scene.spawn{{model = '{COMPOSED}', anim = '{COMPOSED}'}}.anim)");
    let cart = Cart::new(&main).with(&format!("{APART}.bvh"), capture(&["0 2 0 0 0 0 0 0 0"]));
    assert_eq!(cart.run(0).lines(), [COMPOSED]);
}

#[test]
fn wrapped_lines_have_one_character_for_each_letter() {
    let main = format!("print(table.unpack(hud.wrap('{APART} {APART}', {{width = 24}})))");
    assert_eq!(Cart::new(&main).run(0).lines(), [format!("{COMPOSED} {COMPOSED}")]);
}
