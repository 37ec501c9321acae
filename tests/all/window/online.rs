//! Playing online from the window's menu.

use serde_json::json;

use super::display::{ACCENT, ALARM, Window};
use super::stage;
use crate::online::{Server, join};
use crate::support::Cart;

const GAME: &str = r##"
  print("players", engine.online_players)
  function game.update()
    for p = 1, 2 do
      if input.pressed("a", p) then print("press", p) end
      if input.pressed("b", p) then engine.menu() end
    end
    if engine.online_players > 0 and engine.tick % 10 == 0 then print("ticks") end
  end
  function game.view(player) hud.rect(0, 0, 8, 8, player == 1 and "#010203" or "#040506") end"##;

fn served() -> (Server, Cart) {
    let server = Server::start(&[]);
    let cart = stage(GAME).with_json("cart.json", json!({ "server": format!("ws://127.0.0.1:{}", server.port) }));
    (server, cart)
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn the_menu_makes_a_room_and_the_game_goes_on_under_it() {
    let (server, cart) = served();
    let window = Window::on(&cart, &["run"]);
    window.keys("Escape Up Up Up Return Down Right Right Right Up Return");
    window.until_it_says("1 of 2");
    let said = window.output();
    let room = said.lines().find_map(|line| line.split_once("others join with")?.1.rsplit('/').next()).unwrap();
    let guest = join(&cart, server.port, room, &["--ticks", "100000"]);
    window.until_it_says("ticks");
    window.until_color(0x010203, true);
    window.keys("z");
    guest.until_it_says("press 1");
    window.keys("x");
    window.until_color(ACCENT, true);
    window.until_it_keeps_saying("ticks\n");
    window.keys("Up Return");
    guest.until_it_says("player 1 has left");
    window.until_it_has_said("players 0", 2);
}

#[test]
#[ignore = "needs a display: ./dev test"]
fn a_typed_name_joins_a_room_and_a_lost_server_is_explained() {
    let (server, cart) = served();
    let first = join(&cart, server.port, "fox-den", &["--ticks", "100000"]);
    let window = Window::on(&cart, &["run", "--record", "out/play.json"]);
    window.keys("Escape Up Up Up Return Down Down Return");
    window.until_color(ACCENT, true);
    // Keys type only once the page that takes them is on show.
    window.until("the name to be taken", || {
        window.keys(&format!("{} F o x minus d e n Return", "BackSpace ".repeat(8)));
        crate::support::running::poll(std::time::Duration::from_secs(5), || {
            first.output().contains("ticks").then_some(())
        })
    });
    window.until_color(0x040506, true);
    window.keys("z");
    first.until_it_says("press 2");
    drop(server);
    window.until_color(ALARM, true);
    window.until_it_says("was lost");
    window.interrupt();
    assert_eq!(cart.read_json("out/play.json")["online_players"], 2);
    assert!(cart.read_json("out/play-take-1.json")["online_players"].is_null());
}
