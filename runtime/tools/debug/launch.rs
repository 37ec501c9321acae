//! The `launch` request: which cart to play, and how.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::protocol::{self, Request};
use crate::assets::spelling::lookalike;
use crate::game::Cart;
use crate::player::Plan;
use crate::recording::Playthrough;
use crate::source::Faults;
use crate::source::disk::{folder_of, real};
use crate::tools::scenario::Scenario;

const FIELDS: [&str; 7] = ["cart", "scenario", "headless", "ticks", "seed", "scene", "stopOnEntry"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Arguments {
    cart: Option<PathBuf>,
    scenario: Option<PathBuf>,
    pub headless: bool,
    ticks: Option<u64>,
    seed: Option<u64>,
    scene: Option<String>,
    pub stop_on_entry: bool,
    pub no_debug: bool,
}

pub struct Launch {
    pub arguments: Arguments,
    pub cart: Cart,
    /// The cart's, as the client spells it, if it is on the disk.
    pub folder: Option<PathBuf>,
    scenario: Option<Playthrough>,
}

impl Launch {
    pub fn read(request: &Request) -> Result<Self, String> {
        // A client adds fields of its own, so only one that is very like ours is a slip.
        let given = request.arguments.as_object().into_iter().flat_map(|fields| fields.keys());
        if let Some((slip, meant)) =
            given.filter(|key| !FIELDS.contains(&key.as_str())).find_map(|key| Some((key, lookalike(key, FIELDS)?)))
        {
            return Err(format!("a launch has no field {slip:?}; did you mean {meant:?}?"));
        }
        let arguments: Arguments = request.parse()?;
        let scenario = arguments.scenario.as_deref().map(Scenario::open).transpose();
        let scenario = scenario.map_err(|error| error.into_faults().to_string())?;
        let path = match (&arguments.cart, &scenario) {
            (None, Some(scenario)) => scenario.cart_path().map_err(|faults| faults.to_string())?,
            (named, _) => named.clone().unwrap_or(".".into()),
        };
        let mut warnings = Faults::default();
        let cart = Cart::open(&path, &mut warnings).map_err(|error| error.into_faults().to_string())?;
        show_faults(&warnings);
        let folder = cart.files.location().map(|folder| as_spelt(folder, &path));
        Ok(Self { arguments, cart, folder, scenario: scenario.map(|scenario| scenario.play) })
    }

    /// As for `console run`, but a headless game needs no end.
    pub fn plan(&mut self) -> Plan {
        let (Arguments { headless, ticks, seed, scene, .. }, scenario) = (&self.arguments, self.scenario.take());
        Plan {
            seed: seed.or(scenario.as_ref().map(|scenario| scenario.seed)),
            scene: scene.clone().or_else(|| scenario.as_ref()?.scene.clone()),
            ticks: ticks.or(scenario.as_ref().filter(|_| *headless).map(|scenario| scenario.ticks)),
            scenario,
            ..Plan::default()
        }
    }
}

fn as_spelt(folder: &Path, cart: &Path) -> PathBuf {
    let spelt = [cart, folder_of(cart)].into_iter().find(|spelt| spelt.is_absolute() && real(spelt) == folder);
    spelt.unwrap_or(folder).into()
}

pub fn show_faults(faults: &Faults) {
    faults.iter().for_each(|fault| protocol::output("stderr", &fault.render(false)));
}
