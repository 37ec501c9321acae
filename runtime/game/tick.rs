//! The steps of a tick, in order.

use super::Game;
use crate::source::Faults;
use crate::world::input::Player;

/// What kind of work a tick turns to next, for whoever times it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    World,
    Animation,
    Script,
}

impl Game {
    pub fn tick(&mut self) -> Result<(), Faults> {
        self.tick_in_stages(&mut |_| {})
    }

    pub fn tick_in_stages(&mut self, begin: &mut dyn FnMut(Stage)) -> Result<(), Faults> {
        begin(Stage::World);
        self.world_mut().mix_this_tick();
        self.world_mut().clock.advance();
        // 1. Input is latched, or kept for the end of a hit-stop.
        let is_frozen = self.world().clock.is_frozen();
        match is_frozen {
            true => self.world_mut().input.hold(),
            false => self.world_mut().input.latch(),
        }
        self.world_mut().age_effects();
        self.world_mut().gizmos.clear();

        // 2. Animation clocks and fades advance.
        begin(Stage::Animation);
        self.world_mut().advance_animation();

        // 3 and 4. The game updates, then each kind.
        begin(Stage::Script);
        self.script.publish_time()?;
        for player in Player::ALL.into_iter().filter(|&player| self.world().input.player(player).has_left()) {
            self.script.call_game("player_left", player.number())?;
        }
        self.script.update_game()?;
        self.world_mut().begin_kind_events();
        self.script.update_kinds()?;
        self.world_mut().end_kind_contacts();
        self.world_mut().end_kind_events();
        self.finish_tick(begin)
    }

    /// Steps 5 and 6, which tick 0 has too.
    pub(super) fn finish_tick(&self, begin: &mut dyn FnMut(Stage)) -> Result<(), Faults> {
        // 5. The scene changes, the despawned go, bodies move, skeletons are posed and riders follow.
        begin(Stage::World);
        self.change_scene()?;
        self.world_mut().remove_despawned();
        self.script.release_departed()?;
        self.world_mut().step_physics();
        self.world_mut().carry_characters();
        begin(Stage::Animation);
        self.world_mut().settle_animation();

        // 6. The camera follows, and the HUD is recorded.
        begin(Stage::Script);
        self.script.call_game("late_update", None::<&str>)?;
        begin(Stage::World);
        self.world_mut().emit_effects();
        self.world_mut().settle_camera();
        begin(Stage::Script);
        self.record_hud()?;
        self.world_mut().warn_of_unnamed_files();
        Ok(())
    }

    fn record_hud(&self) -> Result<(), Faults> {
        self.world_mut().hud.clear();
        self.world_mut().is_drawing = true;
        let outcome = self.script.draw();
        let mut world = self.world_mut();
        (world.is_drawing, world.has_view) = (false, outcome == Ok(true));
        outcome.map(drop)
    }

    fn change_scene(&self) -> Result<(), Faults> {
        let Some(name) = self.world_mut().scene.next.take() else { return Ok(()) };
        let (scene, entities) = self.enter_scene(Some(&name))?;
        self.script.init_kinds(&scene, &entities)?;
        self.script.call_game("scene_loaded", name)
    }
}
