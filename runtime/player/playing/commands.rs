//! What the console's own keys do to a game, and what they lay over it.

use super::{Playing, timeline};
use crate::platform;
use crate::platform::bindings::Command;
use crate::player::frontend::Frontend;
use crate::player::outputs::new_output;
use crate::player::run::Run;
use crate::player::ui::Canvas;
use crate::player::{Failure, notices, overlays};

impl Playing<'_> {
    pub(super) fn obey(&mut self, front: &mut Frontend, command: Command) -> Result<(), Failure> {
        match command {
            Command::Help => {
                let pages = overlays::key_pages(front.canvas().size, front.controls.settings()).len();
                self.on.help_page = if self.on.help { self.on.help_page + 1 } else { 0 };
                self.on.help = self.on.help_page < pages;
            }
            Command::Timings => self.on.timings ^= true,
            Command::Bones => self.on.bones ^= true,
            Command::Pause => self.on.paused ^= true,
            Command::SlowMotion => self.on.slow ^= true,
            Command::Fullscreen => front.window.system.toggle_fullscreen(),
            Command::Leave if self.on.help => self.on.help = false,
            Command::Leave if self.replay_goal().is_some() => {
                self.on.paused = true;
                self.run.iter_mut().for_each(Run::stop_replay);
            }
            Command::Rewind => self.begin_rewind(front),
            Command::Leave => self.devices.is_mouse_freed = true,
            Command::Step => {
                self.on.paused = true;
                self.run.iter_mut().filter(|_| self.load_faults.is_none()).for_each(|run| run.step(front));
            }
            Command::Restart => self.restart(front)?,
            Command::SaveScenario | Command::SaveGif | Command::Screenshot => self.save(front, command),
        }
        Ok(())
    }

    pub(super) fn save(&mut self, front: &mut Frontend, command: Command) {
        let (frame, Some(run)) = (self.picture(), &self.run) else { return };
        let path = |extension| new_output(&run.session.game.cart.files, extension);
        match command {
            Command::SaveScenario if !platform::HAS_FILES => {
                let Some((name, text)) = self.recording() else { return };
                match platform::storage::offer_file(&name, text.as_bytes()) {
                    Ok(news) => front.tell(&news),
                    Err(why) => front.warn(&why.into()),
                }
            }
            _ if !platform::HAS_FILES => front.tell("pictures are saved by the desktop's player only"),
            Command::SaveScenario => {
                let path = path("json");
                front.tell_saved(&path, run.session.save_recording(&path));
            }
            Command::Screenshot => front.screenshot(&frame, &path("png")),
            _ => front.begin_gif(&run.recent.or(&frame), path("gif")),
        }
    }

    pub(super) fn draw_overlays(&self, front: &Frontend, canvas: &mut Canvas) {
        if let Some(faults) = self.fault() {
            notices::fault_screen(canvas, faults, &self.advice(front));
        } else if let Some(run) = &self.run {
            // The key turns over whatever the cart has asked for.
            if self.on.timings != run.session.game.world().shows_timings {
                run.timings.draw(canvas, &run.session.game);
            }
            if let Some(inspector) = self.inspector.as_ref().filter(|_| self.inspects()) {
                inspector.draw(canvas, &run.session.game.world());
            }
            let tick = run.session.tick_number();
            let states = [
                self.on.paused.then(|| format!("paused at tick {tick}")),
                (self.timeline.is_busy() && !self.on.paused).then(|| format!("rewinding, tick {tick}")),
                self.on.slow.then(|| "slow motion".into()),
                run.session.is_replaying().then(|| "▶ scenario".into()),
                front.is_making_gif().then(|| "making a GIF".into()),
            ];
            let states: Vec<String> = states.into_iter().flatten().collect();
            if !states.is_empty() {
                notices::badge(canvas, &states.join(", "));
            }
        }
        match (&self.run, self.replay_goal()) {
            (Some(run), Some(goal)) => timeline::draw_replay(canvas, run.session.tick_number(), goal, front),
            (Some(run), None) if self.shows_timeline() && (self.fault().is_none() || self.timeline.is_busy()) => {
                timeline::draw(canvas, run, front);
            }
            _ => {}
        }
        notices::composition(canvas, front.window.system.composing());
        if self.on.help {
            overlays::keys(canvas, front.controls.settings(), self.on.help_page);
        }
    }

    fn advice(&self, front: &Frontend) -> String {
        let [restart, record, rewind] =
            [Command::Restart, Command::SaveScenario, Command::Rewind].map(|it| front.keys_for(it));
        let how = match self.live.as_ref().is_some_and(|live| live.can_change()) {
            true => "Mend the file and save it, and the game goes on.".to_owned(),
            false => format!("{restart} starts again."),
        };
        if self.load_faults.is_some() || !self.run.as_ref().is_some_and(|run| run.session.has_history()) {
            how
        } else {
            format!("{how} {rewind} rewinds, and {record} saves the way here as a scenario.")
        }
    }
}
