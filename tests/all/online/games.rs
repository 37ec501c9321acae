//! What the players of one room see.

use super::*;

const PRESSES: &str = r#"
  input.typing(true, 2)
  function game.player_left(player) print("left", player) end
  function game.update()
    for p = 1, engine.online_players do
      if input.pressed("a", p) then print("press", p, engine.tick, input.label("a", p)) sound.play("blip") end
      if input.released("a", p) then print("release", p) end
      if input.text(p) ~= "" then print("text", p, engine.tick, input.text(p)) end
    end
  end"#;

fn presses() -> Cart {
    Cart::new(PRESSES)
        .with_json("blip.json", json!({ "veduta": "sound/1", "wave": "square", "note": "A4", "length": 0.1 }))
}

#[test]
fn three_players_on_a_bad_network_see_each_input_once_and_in_its_own_tick() {
    let tap = |tick: u32| json!({ "tick": tick, "press": ["a"], "release": ["a"] });
    let cart = presses()
        .with_json("1.json", scenario(90, json!([tap(1), tap(70), { "tick": 5, "player": 3, "press": ["a"] }])))
        .with_json("2.json", scenario(90, json!([tap(30), { "tick": 40, "text": "é\n" }])))
        .with_json("3.json", scenario(90, json!([{ "tick": 0, "labels": { "a": "Cross" } }, tap(90)])));
    let server = Server::start(&[]);
    let proxy = Proxy::to(server.port, BAD_WEATHER);
    let players = [1, 2, 3].map(|number| {
        let [inputs, record, wav] =
            [format!("{number}.json"), format!("out/{number}.json"), format!("out/{number}.wav")];
        join(&cart, proxy.port, "den", &["--players", "3", "--scenario", &inputs, "--record", &record, "--wav", &wav])
    });
    let expected = [
        "press 1 1 Z",
        "release 1",
        "press 2 30 Z",
        "release 2",
        "text 2 40 é",
        "",
        "press 1 70 Z",
        "release 1",
        "press 3 90 Cross",
        "release 3",
    ];
    players.into_iter().for_each(|player| assert_eq!(player.ended().lines(), expected));
    assert_eq!(
        cart.console(&["run", "--headless", "--scenario", "out/3.json", "--wav", "out/alone.wav"]).lines(),
        expected
    );
    assert!((1..=3).all(|number| cart.read(&format!("out/{number}.wav")) == cart.read("out/alone.wav")));
    cart.console(&["scenario", "out/2.json"]).passes();
}

#[test]
fn the_first_to_join_gives_the_seed_and_the_saves_and_only_its_are_written() {
    let cart = Cart::new(
        r#"local kept = save.read("slot") print(kept.runs, save.read("guest"), math.random(1 << 40))
        function game.update() if engine.tick == 10 then save.write("slot", {runs = kept.runs + 1}) end end"#,
    );
    let save = |runs: u32| format!(r#"{{"format": "save/1", "data": {{"runs": {runs}}}}}"#);
    for (file, runs) in [("out/a/slot.json", 5), ("out/b/slot.json", 70), ("out/b/guest.json", 1)] {
        cart.write(file, save(runs));
    }
    let alone = cart.console(&["run", "--headless", "--ticks", "0", "--seed", "7", "--save-dir", "out/a"]).lines();
    assert!(alone[0].starts_with("5 nil "));
    let server = Server::start(&[]);
    let players = [("7", "out/a"), ("8", "out/b")].map(|(seed, folder)| {
        join(&cart, server.port, "den", &["--ticks", "20", "--seed", seed, "--save-dir", folder])
    });
    players.into_iter().for_each(|player| assert_eq!(player.ended().lines(), alone));
    assert_eq!(["a", "b"].map(|it| cart.read_json(&format!("out/{it}/slot.json"))["data"]["runs"].clone()), [6, 70]);
}

#[test]
fn a_player_who_is_cut_off_lets_go_and_the_others_play_on() {
    let cart = presses().with_json("hold.json", scenario(100_000, json!([{ "tick": 2, "press": ["a"] }])));
    let server = Server::start(&[]);
    let proxy = Proxy::to(server.port, BAD_WEATHER);
    let stays = join(&cart, server.port, "den", &["--ticks", "100000", "--record", "out/stays.json"]);
    let goes = join(&cart, proxy.port, "den", &["--scenario", "hold.json"]);
    stays.until_it_says("press 2");
    proxy.cut();
    goes.ended().exits(2).says(&["connection to ws://127.0.0.1", "was lost"]);
    stays.until_it_says("release 2");
    let ran = stays.interrupt().says(&["player 2 has left: the connection was lost"]);
    assert_eq!(ran.stdout, "press 2 2 Z\nleft 2\nrelease 2\n");
    let replayed = cart.console(&["run", "--headless", "--scenario", "out/stays.json"]);
    assert_eq!(replayed.lines(), ["press 2 2 Z", "left 2", "release 2"]);
}

#[test]
fn a_player_who_freezes_is_waited_for_and_then_dropped_and_told_why() {
    let cart = Cart::new("function game.update() print('tick') end function game.player_left(p) engine.quit() end");
    let server = Server::start(&[]);
    let [stays, freezes] = [(); 2].map(|()| join(&cart, server.port, "den", &["--ticks", "100000"]));
    stays.until_it_has_said("tick\n", 5);
    freezes.signal("STOP");
    stays.ended().passes().says(&["player 2 was dropped for going silent"]);
    freezes.signal("CONT");
    freezes.ended().exits(2).says(&["you were dropped for going silent"]);
}

#[test]
fn after_a_desync_both_say_so_and_keep_a_recording() {
    // Pictures are no part of what makes a cart the same.
    let [one, other] =
        [(); 2].map(|()| Cart::new("local e = scene.spawn{} if cart.has('texture', 'mod') then e.x = 1 end"));
    image::RgbImage::new(1, 1).save(other.path.join("mod.png")).unwrap();
    let server = Server::start(&[]);
    let players = [&one, &other].map(|cart| (cart, join(cart, server.port, "den", &["--ticks", "100000"])));
    for (number, (cart, player)) in (1..).zip(players) {
        let file = format!("out/cart-desync-player{number}-1.json");
        player.ended().fails_with(&["out of step", "by tick 15", "an entity's place", &file]);
        cart.console(&["scenario", &file]).passes();
    }
}

#[test]
fn a_packed_cart_plays_with_its_folder_and_another_cart_is_refused_by_name() {
    let named = |title: &str| Cart::new("print('hello')").with_json("cart.json", json!({ "title": title, "id": "it" }));
    let (cart, server) = (named("Tag").with("notes.txt", "x"), Server::start(&[]));
    cart.console(&["pack", "--out", "out/tag.cart"]).passes();
    let first = join(&cart, server.port, "den", &["--ticks", "5"]);
    refused(&named("Chess\u{1b}[2J"), server.port, &[]).says(&["plays the cart \"Tag\"", "yours is \"Chess[2J\""]);
    refused(&cart, server.port, &["--players", "3"]).says(&["for 2 players, not 3"]);
    let second = join(&cart, server.port, "DEN", &["out/tag.cart", "--ticks", "5"]);
    [first, second].into_iter().for_each(|player| assert_eq!(player.ended().lines(), ["hello"]));
}

#[test]
fn an_address_with_no_room_makes_one_and_a_name_alone_goes_to_the_carts_server() {
    let server = Server::start(&[]);
    let address = format!("ws://127.0.0.1:{}", server.port);
    let cart = Cart::new("print(engine.online_players)").with_json("cart.json", json!({ "server": address }));
    let first = join(&cart, server.port, "", &["--ticks", "1"]);
    let said = first.output();
    let name = said.split_once(&format!("--online {address}/")).unwrap().1.lines().next().unwrap();
    assert_eq!(name.len(), 19);
    assert_eq!(cart.console(&["run", "--headless", "--ticks", "1", "--online", name]).lines(), ["2"]);
    assert_eq!(cart.run(0).lines(), ["0"]);
}

#[test]
fn mistakes_in_the_call_say_how_to_mend_them() {
    let cart = Cart::new("");
    let run = |flags: &[&str]| cart.console(&[&["run", "--headless", "--ticks", "1"], flags].concat()).exits(2);
    run(&["--online", "127.0.0.1:8000"]).says(&["write it like ws://"]);
    run(&["--online", "ws://127.0.0.1:1/a b"]).says(&["a room's name is"]);
    run(&["--online", "ws://127.0.0.1:1/a", "--players", "5"]).says(&["2, 3 or 4"]);
    run(&["--players", "2"]).says(&["goes with --online"]);
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    refused(&cart, closed, &[]).says(&["cannot reach ws://127.0.0.1", "console serve"]);
    Cart::new("print(")
        .console(&["run", "--headless", "--ticks=1", "--online=ws://127.0.0.1:1"])
        .fails_with(&["main.lua:1"]);
    cart.with_json("cart.json", json!({ "server": "example.com" })).run(0).fails_with(&["cart.json:2", "wss://"]);
}

#[test]
fn a_recording_in_the_first_format_still_plays() {
    let sample = std::fs::read(crate::support::repository("tests/samples/online-recording-1.json")).unwrap();
    let ran = presses().with("old.json", sample).console(&["run", "--headless", "--scenario", "old.json"]);
    assert_eq!(ran.lines(), ["press 3 2 Z", "text 2 5 hi", "left 3", "release 3"]);
}
