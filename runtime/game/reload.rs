//! New assets under a running game.

use std::sync::Arc;

use super::{Cart, Game};
use crate::source::Faults;

impl Game {
    /// Takes the assets of `cart`, which has the same scripts, and keeps all that Lua has generated. Gives the reasons
    /// of the skins that had to come off, or `None`, with nothing changed, if a clip from Lua no longer fits its model.
    pub fn reload(&mut self, cart: &Cart) -> Option<Faults> {
        let (mut library, mut world) = (cart.library.clone(), self.script.world_mut());
        for (path, running) in world.library.models.files() {
            for (name, origin) in &running.added_clips {
                let model = library.models.get(path).ok()?.with_clip(name, origin.clone()).ok()?;
                library.models.add_file(path, Some(Arc::new(model)));
            }
        }
        library.models.keep_generated(&world.library.models);
        library.skins.keep_generated(&world.library.skins);
        (world.library, self.cart) = (library, cart.clone());
        Some(world.redress_all())
    }
}
