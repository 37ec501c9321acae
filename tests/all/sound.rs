//! Sound, heard through `--wav`.

use crate::support::{Cart, repository};

const RATE: usize = 48_000;

/// A mono WAV file. `format` is 1 for integers and 3 for floats.
fn wav(format: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    let (size, rate) = (data.len() as u32, RATE as u32);
    let mut file = [*b"RIFF", (36 + size).to_le_bytes(), *b"WAVE", *b"fmt ", 16u32.to_le_bytes()].concat();
    file.extend([format, 1].map(u16::to_le_bytes).concat());
    file.extend([rate, rate * u32::from(bits / 8)].map(u32::to_le_bytes).concat());
    file.extend([bits / 8, bits].map(u16::to_le_bytes).concat());
    [&file[..], b"data", &size.to_le_bytes(), data].concat()
}

fn wav16(samples: &[i16]) -> Vec<u8> {
    wav(1, 16, &samples.iter().flat_map(|sample| sample.to_le_bytes()).collect::<Vec<_>>())
}

fn ogg() -> Vec<u8> {
    std::fs::read(repository("tests/samples/half-second-440.ogg")).unwrap()
}

/// The left and the right channel.
pub fn listen(cart: &Cart, ticks: u32) -> [Vec<i16>; 2] {
    cart.console(&["run", "--headless", "--ticks", &ticks.to_string(), "--wav", "out/heard.wav"]).passes();
    let file = cart.read("out/heard.wav");
    let data = &file[44..][..u32::from_le_bytes(file[40..44].try_into().unwrap()) as usize];
    [0, 2].map(|side| data.chunks(4).map(|frame| i16::from_le_bytes([frame[side], frame[side + 1]])).collect())
}

fn heard(samples: &[i16]) -> Vec<(usize, i16)> {
    samples.iter().copied().enumerate().filter(|&(_, sample)| sample != 0).collect()
}

#[track_caller]
fn assert_hertz(samples: &[i16], want: f64) {
    let cycles = samples.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count() as f64;
    let want_cycles = want * samples.len() as f64 / RATE as f64;
    assert!((cycles - want_cycles).abs() <= 1.0, "{cycles} cycles, not {want_cycles}");
}

#[test]
fn a_sound_starts_at_its_ticks_sample_plus_its_delay() {
    let lua = r#"sound.play("click")
        function game.update()
          if engine.tick == 3 then sound.play("click", {delay = 123 / 48000, volume = 0.5, pan = -1}) end
        end"#;
    let [left, right] = listen(&Cart::new(lua).with("click.WAV", wav16(&[8000, -4000])), 10);
    assert_eq!(heard(&left), [(0, 8000), (1, -4000), (3 * 800 + 123, 4000), (3 * 800 + 124, -2000)]);
    assert_eq!(heard(&right), [(0, 8000), (1, -4000)]);
}

#[test]
fn every_depth_of_wav_is_read() {
    let half = [(1, 8, &[0xc0][..]), (1, 24, &[0, 0, 0x40]), (1, 32, &[0, 0, 0, 0x40]), (3, 32, &0.5f32.to_le_bytes())];
    for (format, bits, sample) in half {
        let cart = Cart::new("sound.play('half')").with("half.wav", wav(format, bits, &sample.repeat(2)));
        assert_eq!(heard(&listen(&cart, 1)[0]), [(0, 16384), (1, 16384)], "format {format}, {bits} bits");
    }
}

#[test]
fn an_ogg_keeps_its_pitch_and_length_at_another_rate() {
    let [left, _] = listen(&Cart::new("sound.play('tone')").with("tone.ogg", ogg()), 60);
    assert_hertz(&left[RATE / 10..RATE * 4 / 10], 440.0);
    assert!(heard(&left).last().unwrap().0.abs_diff(RATE / 2) < 10);
}

#[test]
fn notes_have_their_pitch_on_every_instrument() {
    let lua = r#"sound.note(57, 0.4, {wave = "sine"})
        sound.note(81, 0.4, {sound = "flute", delay = 0.5})
        sound.note(72, 0.2, {sound = "tone", delay = 1})"#;
    let flute = r#"{"veduta": "sound/1", "wave": "sine", "note": "C3"}"#;
    let [left, _] = listen(&Cart::new(lua).with("flute.json", flute).with("tone.ogg", ogg()), 80);
    for (start, hertz) in [(0, 220.0), (RATE / 2, 880.0), (RATE, 880.0)] {
        assert_hertz(&left[start + 1000..start + 9000], hertz);
    }
}

#[test]
fn a_voice_is_changed_paused_and_stopped() {
    let lua = r#"local hum = sound.play("level", {loop = true})
        local steps = {function() hum:set{volume = 0.25} end, function() sound.pause(true) end,
          function() sound.pause(false) end, function() hum:stop() assert(not hum.playing) end}
        function game.update() if steps[engine.tick] then assert(hum.playing) steps[engine.tick]() end end"#;
    let [left, _] = listen(&Cart::new(lua).with("level.wav", wav16(&[8000; 100])), 6);
    assert_eq!([0, 1, 2, 3, 4].map(|tick| left[tick * 800 + 700]), [8000, 2000, 0, 2000, 0]);
}

#[test]
fn music_fades_across_outlasts_a_scene_and_counts_as_one_start() {
    let lua = r#"sound.music("high")
        function game.update()
          if engine.tick == 10 then scene.load("main") end
          if engine.tick >= 30 then sound.music("low", 0.5) end
        end"#;
    let scenario = r#"{"veduta": "scenario/1", "ticks": 70,
        "expect": [{"tick": 70, "trace": "sound", "count_min": 2, "count_max": 2}]}"#;
    let cart = Cart::new(lua).with("main.json", r#"{"veduta": "scene/1"}"#).with("starts.json", scenario);
    let cart = cart.with("high.wav", wav16(&[8000; 100])).with("low.wav", wav16(&[2000; 100]));
    let [left, _] = listen(&cart, 70);
    assert_eq!([20, 45, 65].map(|tick| left[tick * 800]), [8000, 5000, 2000]);
    cart.console(&["scenario"]).passes();
}

#[test]
fn a_damaged_sound_is_named() {
    let (wave, ogg) = (wav16(&[1000; 5000]), ogg());
    let mut scratched = ogg.clone();
    let end = scratched.len();
    scratched[end - 200..end - 100].fill(0);
    for (file, bytes) in [
        ("empty.wav", &[][..]),
        ("text.wav", b"not a sound"),
        ("header.wav", &wave[..30]),
        ("cut.wav", &wave[..4000]),
        ("header.ogg", &ogg[..100]),
        ("cut.ogg", &ogg[..end - 100]),
        ("scratched.ogg", &scratched),
    ] {
        Cart::new("").with(file, bytes).run(0).fails_with(&[file]);
    }
}

#[test]
fn wrong_calls_are_named_with_the_carts_line() {
    for (call, word) in [
        ("sound.play('tome')", "\"tone\""),
        ("sound.play('tone', {pitch = 0})", "pitch"),
        ("sound.note(69, 1, {wave = 'sin'})", "sine"),
        ("sound.play('tone').stop()", "colon"),
    ] {
        Cart::new(call).with("tone.ogg", ogg()).run(0).fails_with(&["main.lua:1", word]);
    }
}

/// The level of each side at the end of each tick, of a steady sound whose own level is 16,000. The camera looks along -Z.
fn levels(lua: &str, ticks: u32) -> Vec<[i16; 2]> {
    let lua = format!("camera.set{{position = {{0, 0, 0}}, target = {{0, 0, -1}}}} {lua}");
    let [left, right] = listen(&Cart::new(&lua).with("hum.wav", wav16(&[16000; RATE])), ticks);
    let rounded = |sample: i16| (sample + 5) / 10 * 10;
    (0..=ticks as usize).map(|tick| [&left, &right].map(|side| rounded(side[tick * 800 + 799]))).collect()
}

#[test]
fn a_sound_in_space_follows_its_entity_and_the_camera() {
    let lua = r#"local e = scene.spawn{position = {0, 0, -5}}
        local voice = sound.play("hum", {at = e, range = 10})
        local steps = {
          function() e:set_position(5, 0, 0) end,
          function() e:set_position(-3, 0, -4) end,
          function() camera.set{target = {0, 0, 1}} end,
          function() e:despawn() end,
          function() voice:set{at = {0, 10, 0}} end,
          function() voice:set{range = 40} end,
        }
        function game.update() steps[engine.tick]() end"#;
    // A quarter at half the range. Three fifths to one side leaves two fifths on the other.
    assert_eq!(
        levels(lua, 6),
        [[4000, 4000], [0, 4000], [4000, 1600], [1600, 4000], [1600, 4000], [0, 0], [9000, 9000]]
    );
}

#[test]
fn loops_out_of_range_take_no_voice_and_end_with_their_entity() {
    let lua = r#"local fires, voices = {}, {}
        for i = 1, 100 do
          fires[i] = scene.spawn{position = {0, 0, -100 * i}}
          voices[i] = sound.play("hum", {at = fires[i], loop = true})
        end
        function game.update()
          if engine.tick == 2 then camera.set{position = {0, 0, -75}, target = {0, 0, -99}} end
          if engine.tick == 3 then fires[1]:despawn() fires[2]:despawn() end
          if engine.tick == 12 then assert(not voices[1].playing and not voices[2].playing and voices[3].playing) end
        end"#;
    let heard = levels(lua, 12);
    assert_eq!([heard[1], heard[2], heard[12]], [[0, 0], [4000, 4000], [0, 0]]);
}

#[test]
fn sounds_in_space_are_heard_from_the_camera_of_game_view() {
    let lua = r#"local x, voices = 500, {}
        for i = 1, 100 do voices[i] = sound.play("hum", {at = {100 * i, 0, -5}, range = 10, loop = true}) end
        function game.update()
          x = ({550, 9000, 9050})[engine.tick]
          for _, voice in ipairs(voices) do assert(voice.playing) end
        end
        function game.view() camera.set{position = {x, 0, 0}, target = {x, 0, -1}} end"#;
    assert_eq!(levels(lua, 3), [[4000, 4000], [0, 0], [4000, 4000], [0, 0]]);
}

#[test]
fn music_and_effects_each_have_a_volume() {
    let lua = r#"sound.volume("effects", 0.5)
        sound.music("hum"):set{pan = -1}
        sound.play("hum", {pan = 1, volume = 0.5})
        function game.update()
          if engine.tick == 1 then sound.volume("music", sound.volume("music") / 4) end
          if engine.tick == 2 then sound.volume("effects", 0) end
        end"#;
    assert_eq!(levels(lua, 2), [[16000, 4000], [4000, 4000], [4000, 0]]);
    Cart::new("sound.note(60, 1, {range = 5})").run(0).fails_with(&["main.lua:1", "needs an `at`"]);
}
