//! `console bench --profile`: where a cart's Lua spends its time, by sampling its calls.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::json;

use crate::assets::stamp;
use crate::game::Cart;
use crate::recording::Playthrough;
use crate::script::debug::Paused;
use crate::source::Faults;

/// Of time spent in Lua and in what it calls.
const INTERVAL: Duration = Duration::from_micros(50);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Function {
    pub name: String,
    /// These two are missing for one of the console's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// In milliseconds.
#[derive(Debug, Serialize)]
pub struct Cost {
    #[serde(flatten)]
    pub function: Function,
    /// In its own lines, and with all that it calls.
    pub own: f64,
    pub total: f64,
}

#[derive(Default)]
pub struct Profile {
    functions: Vec<Function>,
    /// By source, first line, and the caller's name for it, since one line may define several.
    indices: BTreeMap<(String, usize, Option<String>), usize>,
    /// The time in each list of calls, outermost first.
    stacks: BTreeMap<Vec<usize>, Duration>,
    last_look: Option<Instant>,
    unsampled: Duration,
}

impl Profile {
    /// Of the ticks after loading, and how many those were.
    pub fn of(cart: &Cart, play: &Playthrough) -> Result<(Self, usize), Faults> {
        let (mut game, profile) = (play.prepare(cart, Box::new(|_| true))?, Rc::new(RefCell::new(Self::default())));
        let own = profile.clone();
        game.script.on_progress(move |paused, is_entering| own.borrow_mut().look(paused, is_entering));
        game.load()?;
        profile.take();
        let mut ticks = 0;
        while (ticks as u64) < play.ticks && !game.has_quit() {
            play.tick(&mut game)?;
            ticks += 1;
        }
        Ok((profile.take(), ticks))
    }

    fn look(&mut self, paused: Paused, is_entering: bool) {
        let now = Instant::now();
        self.unsampled +=
            self.last_look.replace(now).filter(|_| !is_entering).map_or(Duration::ZERO, |last| now - last);
        if self.unsampled < INTERVAL || is_entering {
            return;
        }
        let mut stack = Vec::new();
        for frame in paused.frames().iter().rev() {
            let is_lua = !frame.source.is_empty();
            let key = (frame.source.clone(), frame.first_line, frame.name.clone());
            stack.push(*self.indices.entry(key).or_insert_with(|| {
                let (file, line) = is_lua.then(|| (frame.source.clone(), frame.first_line.max(1))).unzip();
                let function = Function { name: frame.title(), file, line };
                self.functions.iter().position(|known| *known == function).unwrap_or_else(|| {
                    self.functions.push(function);
                    self.functions.len() - 1
                })
            }));
        }
        let time = std::mem::take(&mut self.unsampled);
        if !stack.is_empty() {
            *self.stacks.entry(stack).or_default() += time;
        }
        // Sampling is not the cart's time.
        self.last_look = Some(Instant::now());
    }

    /// For each of `ticks`, and the costliest first.
    pub fn costs(&self, ticks: usize) -> Vec<Cost> {
        let cost = |function: &Function| Cost { function: function.clone(), own: 0.0, total: 0.0 };
        let mut costs: Vec<_> = self.functions.iter().map(cost).collect();
        for (stack, time) in &self.stacks {
            let time = time.as_secs_f64() * 1e3 / ticks.max(1) as f64;
            stack.last().into_iter().for_each(|&innermost| costs[innermost].own += time);
            // A function that calls itself counts once.
            stack.iter().collect::<BTreeSet<_>>().into_iter().for_each(|&function| costs[function].total += time);
        }
        costs.retain(|cost| cost.total > 0.0);
        costs.sort_by(|a, b| b.own.total_cmp(&a.own));
        costs
    }

    /// In speedscope's own format.
    pub fn to_speedscope(&self, name: &str) -> Vec<u8> {
        let weights: Vec<f64> = self.stacks.values().map(|time| time.as_secs_f64() * 1e3).collect();
        let document = json!({
            "$schema": "https://www.speedscope.app/file-format-schema.json",
            "name": name,
            "shared": { "frames": self.functions },
            "profiles": [{
                "type": "sampled",
                "name": name,
                "unit": "milliseconds",
                "startValue": 0,
                "endValue": weights.iter().sum::<f64>(),
                "samples": self.stacks.keys().collect::<Vec<_>>(),
                "weights": weights,
            }],
            "exporter": "",
        });
        // The note that lets a later run replace the file goes into the last string.
        let mut bytes = document.to_string().into_bytes();
        let end = bytes.split_off(bytes.len() - 2);
        stamp::append(&mut bytes, end.len());
        [bytes, end].concat()
    }
}
