use std::io::Cursor;

use super::*;
use crate::assets::sound::{Synth, Wave};
use crate::source::Document;

const RATE: usize = SAMPLE_RATE as usize;

fn synth(json: &str) -> Arc<Sound> {
    Arc::new(Document::parse("s.json", json.as_bytes()).unwrap().read(Sound::read).unwrap())
}

fn sine(seconds: f64) -> Arc<Sound> {
    Arc::new(Sound::Synth(Synth::beep(Wave::Sine, 69.0, seconds)))
}

fn recording(frames: &[Stereo]) -> Arc<Sound> {
    let mut file = Cursor::new(Vec::new());
    WavWriter::new(&mut file).unwrap().write(frames).unwrap();
    Arc::new(Sound::decode(file.get_ref()).unwrap())
}

/// The left channel of some ticks at 60 Hz, with `act` called in each.
fn listen(ticks: u64, mut act: impl FnMut(&mut Mixer, u64)) -> Vec<f32> {
    let mut mixer = Mixer::default();
    mixer.listen();
    for tick in 0..ticks {
        act(&mut mixer, tick);
        mixer.advance_to(tick + 1, 60.0);
    }
    mixer.take_samples().into_iter().map(|[left, _]| left).collect()
}

fn play(sound: &Arc<Sound>, settings: Settings, ticks: u64) -> Vec<f32> {
    listen(ticks, |mixer, tick| _ = (tick == 0).then(|| mixer.play(sound.clone(), settings)))
}

fn hertz(samples: &[f32]) -> f64 {
    let rises: Vec<usize> = (1..samples.len()).filter(|&i| samples[i - 1] < 0.0 && samples[i] >= 0.0).collect();
    (RATE * (rises.len() - 1)) as f64 / (rises[rises.len() - 1] - rises[0]) as f64
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

#[test]
fn a_recording_comes_out_unchanged_at_its_exact_sample() {
    let frames = [0.5, -0.25, 0.125].map(|sample| [sample; 2]);
    let heard = play(&recording(&frames), Settings { delay: 1234.0 / 48000.0, ..Settings::default() }, 3);
    assert_eq!(heard[1233..1238], [0.0, 0.5, -0.25, 0.125, 0.0]);
    assert_eq!(heard.iter().filter(|&&sample| sample != 0.0).count(), 3);
    let looped = play(&recording(&frames), Settings { looped: true, volume: 0.5, ..Settings::default() }, 2);
    assert!(looped.chunks_exact(3).all(|pass| pass == [0.25, -0.125, 0.0625]));
}

#[test]
fn every_wave_has_its_pitch_times_the_ratio() {
    for wave in [Wave::Sine, Wave::Triangle, Wave::Square, Wave::Saw] {
        let sound = Arc::new(Sound::Synth(Synth::beep(wave, 57.0, 1.0)));
        let heard = play(&sound, Settings { pitch: 1.5, ..Settings::default() }, 30);
        assert!((hertz(&heard[1000..]) - 330.0).abs() < 0.1, "{wave:?}");
    }
}

#[test]
fn a_tune_plays_its_steps_and_loops_on_the_beat() {
    let tune = synth(r#"{"wave": "sine", "length": 0.25, "gate": 0.8, "notes": ["A4 - |", ". A5"]}"#);
    let heard = play(&tune, Settings { looped: true, ..Settings::default() }, 120);
    let quarter = |index: usize| &heard[index * RATE / 4..][..RATE / 5];
    assert_eq!([0, 1, 3].map(|index| hertz(quarter(index)).round()), [440.0, 440.0, 880.0]);
    assert_eq!(peak(quarter(2)), 0.0);
    assert_eq!(heard[..RATE], heard[RATE..]);
}

#[test]
fn slides_filters_and_echoes_do_what_they_say() {
    let hear =
        |fields: &str| play(&synth(&format!(r#"{{"wave": "sine", "volume": 1, {fields}}}"#)), Settings::default(), 60);
    assert!((hertz(&hear(r#""length": 0.1, "release": 1, "slide": -12"#)[RATE / 5..]) - 220.0).abs() < 0.1);
    for filter in ["lowpass", "highpass"] {
        let at_the_cutoff = peak(&hear(&format!(r#""length": 1, "{filter}": 440"#))[RATE / 2..]);
        assert!((at_the_cutoff - 0.5f32.sqrt()).abs() < 0.001);
    }
    let echoed = hear(r#""length": 0.1, "echo": {"delay": 0.25, "feedback": 0.5}"#);
    assert_eq!([1, 2].map(|repeat| peak(&echoed[repeat * RATE / 4..]) / peak(&echoed)), [0.5, 0.25]);
}

#[test]
fn no_change_clicks() {
    let heard = listen(40, |mixer, tick| match tick {
        0 => _ = mixer.play(sine(9.0), Settings::default()),
        4 => mixer.voice(VoiceId(1)).unwrap().set(Some(0.1), None, None),
        8 => mixer.voice(VoiceId(1)).unwrap().set(Some(1.0), Some(0.7), Some(0.5)),
        13 | 17 => mixer.pause(tick == 13),
        22 => mixer.voice(VoiceId(1)).unwrap().stop(0.0),
        _ => {}
    });
    let steepest_of_the_sine = 0.3 * std::f32::consts::TAU * 440.0 / 48000.0;
    assert!(heard.windows(2).all(|pair| (pair[1] - pair[0]).abs() < steepest_of_the_sine * 1.1));
    assert_eq!(
        [14..17, 18..22, 23..40].map(|ticks| peak(&heard[ticks.start * 800..ticks.end * 800]) > 0.0),
        [false, true, false]
    );
}

#[test]
fn voices_end_on_the_same_tick_whether_or_not_anyone_listens() {
    let history = |is_heard: bool| {
        let (mut rng, mut mixer, mut history) = (fastrand::Rng::with_seed(4), Mixer::default(), Vec::new());
        if is_heard {
            mixer.listen();
        }
        for tick in 1..100 {
            let (delay, cut) = (rng.f64() * 0.1, rng.bool().then(|| rng.f64() * 0.1));
            mixer.play(sine(rng.f64() * 0.1), Settings { pitch: 0.5 + rng.f64(), delay, cut, ..Settings::default() });
            mixer.pause(rng.u8(..6) == 0);
            mixer.advance_to(tick, 47.0);
            history.push(mixer.voices.iter().map(|voice| voice.id).collect::<Vec<_>>());
        }
        history
    };
    assert_eq!(history(true), history(false));
}

#[test]
fn a_flood_of_sounds_spares_music_and_loops_and_never_clips() {
    let mut mixer = Mixer::default();
    mixer.listen();
    assert!(mixer.set_music(Some(("tune", sine(1.0))), 0.0) && !mixer.set_music(Some(("tune", sine(1.0))), 0.0));
    let hum = mixer.play(sine(1.0), Settings { looped: true, ..Settings::default() });
    let flood: Vec<_> = (0..200).map(|_| mixer.play(sine(1.0), Settings::default())).collect();
    mixer.advance_to(2, 60.0);
    let survivors: Vec<_> = mixer.voices.iter().map(|voice| voice.id).collect();
    assert_eq!(survivors, [&[mixer.music().unwrap(), hum], &flood[138..]].concat());
    let heard = mixer.take_samples();
    // A sine is within 1% of its peak for 9% of the time, and a clipped one for most of it.
    assert!(
        heard[800..].iter().filter(|[left, _]| left.abs() > 0.99).count() < 100 && peak(heard.as_flattened()) <= 1.0
    );
}
