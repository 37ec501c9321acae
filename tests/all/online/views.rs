//! `game.view`.

use super::*;

const VIEW: &str = r##"
  local e, seen = scene.spawn{name = "e"}, 0
  function game.draw() hud.rect(0, 0, 4, 4, "#0000ff") end
  function game.update() print(seen, e.x, camera.get().fov, math.random(1000), save.read("it")) end
  function game.view(player)
    seen, e.x = seen + 1, 5
    camera.set{fov = 20}
    print("viewed", math.random(), save.write("it", {}))
    hud.rect(4, 0, 4, 4, player == 1 and "#ff0000" or "#00ff00")
  end"##;

#[test]
fn each_player_sees_its_own_hud_over_the_shared_one() {
    let cart = Cart::new(VIEW);
    for (player, color) in [("1", [255, 0, 0]), ("3", [0, 255, 0])] {
        cart.console(&["render", "--player", player, "--out", "out/view.png"]).passes();
        let picture = cart.read_picture("out/view.png");
        assert_eq!([picture[(1, 1)].0, picture[(5, 1)].0], [[0, 0, 255], color]);
    }
}

#[test]
fn nothing_that_a_view_changes_survives() {
    let without = Cart::new(&format!("{VIEW} game.view = nil")).run(3).lines();
    let drawn = Cart::new(VIEW).console(&["render", "--tick", "0..3", "--out", "out/"]).lines();
    assert_eq!(drawn.into_iter().filter(|line| !line.contains("frame-")).collect::<Vec<_>>(), without);
}

#[test]
fn a_scenario_finds_the_error_in_any_players_view() {
    let mut online = scenario(9, json!([]));
    let cart = Cart::new("\nfunction game.view(player) assert(player < 3, 'no camera') end")
        .with_json("a.json", online.clone());
    cart.console(&["scenario", "a.json"]).passes();
    online["online_players"] = 3.into();
    cart.with_json("a.json", online).console(&["scenario", "a.json"]).fails_with(&["main.lua:2", "no camera"]);
}
