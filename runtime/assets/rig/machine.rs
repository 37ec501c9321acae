//! A model's `machine`.

use serde_json::Value as Json;

use super::keys::read_fade;
use super::names::find_clip;
use crate::anim::machine::{Expression, Machine, On, State, SyntaxError, Transition};
use crate::anim::{Clip, Name, Rig};
use crate::source::types::*;
use crate::source::{Data, Fields, Node, composed, fields, schema, suggest};

/// Names are found by walking lists, and a character may try every transition of a list in a tick.
const MOST_STATES: usize = 1024;
const MOST_TRANSITIONS: usize = 256;
const MOST_SIGNALS: usize = 1024;

fields! {
    pub struct MachineFields {
        /// The state that an entity begins in.
        start: Located<'a, &'a str> = name().located(), required;
        /// Seconds from one state's clip to the next. Default: the entity's anim_fade.
        fade: f64 = fade();
        /// By name.
        states: Node<'a> = raw(|| schema::map(StateFields::schema())), required;
        /// Transitions from every state, tried before its own.
        any: Node<'a> = raw(transitions_schema);
    }

    struct StateFields {
        /// The clip that it plays.
        anim: Located<'a, &'a str> = name().located(), required;
        /// In place of the clip's own ending. Default: a state that waits for "end" plays its clip once.
        r#loop: bool = flag();
        /// Sets anim_blend: a parameter or an expression, or two for a plane.
        blend: Node<'a> = raw(|| schema::either([schema::name(), schema::exactly(2, schema::name())]));
        /// Transitions. The first that holds is taken.
        to: Node<'a> = raw(transitions_schema);
        /// No transition leaves it, not even those of "any".
        r#final: bool = flag(), default false;
    }

    struct TransitionFields {
        /// Where it leads.
        state: Located<'a, &'a str> = name().located(), required;
        /// A trigger, a clip's event, or "end".
        on: Located<'a, &'a str> = name().located();
        /// A condition on the parameters, such as "speed > 0.1 and not swimming".
        r#if: Located<'a, &'a str> = name().located();
        /// A clip's window that must be open.
        during: &'a str = name();
        /// Seconds, in place of the machine's fade.
        fade: f64 = fade();
    }
}

fn fade<'a>() -> impl Type<'a, f64> {
    custom(read_fade, schema::non_negative)
}

fn transitions_schema() -> Json {
    schema::between(0, MOST_TRANSITIONS, TransitionFields::schema())
}

pub fn no_state<'a>(name: &str, states: impl Iterator<Item = &'a Name>) -> String {
    format!("the machine has no state {name:?}{}", suggest(name, states))
}

pub fn read_machine(node: Node, rig: &Rig) -> Option<Machine> {
    let fields = MachineFields::read(node)?;
    let written = fields.states()?.map()?;
    if !(1..=MOST_STATES).contains(&written.entries().len()) {
        return written.node.fail(format!("a machine has from 1 to {MOST_STATES} states"));
    }
    let names = written.entries().map(|(name, _)| composed(name).into()).collect();
    let mut reader = MachineReader { rig, names, parameters: Vec::new(), signals: Vec::new() };
    let (start, fade) = (fields.start().and_then(|start| reader.state_named(start)), fields.fade());
    let states: Vec<_> = written.entries().enumerate().map(|(index, (_, node))| reader.state(index, node)).collect();
    let any = reader.transitions(fields.any());
    Some(Machine {
        states: states.into_iter().collect::<Option<_>>()?,
        start: start?,
        fade,
        any: any?,
        parameters: reader.parameters,
        signals: reader.signals,
    })
}

struct MachineReader<'a> {
    rig: &'a Rig,
    /// Of the states.
    names: Vec<Name>,
    parameters: Vec<Name>,
    signals: Vec<Name>,
}

impl MachineReader<'_> {
    fn state_named(&self, (name, node): Located<&str>) -> Option<usize> {
        let wanted = composed(name);
        self.names.iter().position(|own| **own == *wanted).or_else(|| node.fail(no_state(name, self.names.iter())))
    }

    fn state(&mut self, index: usize, node: Node) -> Option<State> {
        let (fields, name, rig) = (StateFields::read(node)?, self.names[index].clone(), self.rig);
        if name.is_empty() {
            node.error("a state needs a name");
        }
        let clip = fields.anim().and_then(|(name, node)| node.accept(find_clip(rig, name)));
        let blend = fields.blend().map_or(Some(Vec::new()), |node| self.blend(node, clip.map(|clip| &**clip)));
        let (loops, is_final, transitions) = (fields.r#loop(), fields.r#final(), self.transitions(fields.to()));
        if let Some(to) = fields.to.filter(|to| is_final && !to.value.items().is_empty()) {
            to.error("no transition leaves a \"final\" state; keep one of them");
        }
        Some(State { name, anim: clip?.name.clone(), loops, blend: blend?, is_final, transitions: transitions? })
    }

    fn blend(&mut self, node: Node, clip: Option<&Clip>) -> Option<Vec<Expression>> {
        let mut axis = |node: Node| self.expression((node.name()?, node));
        let axes: Vec<Expression> = match node.data() {
            Data::List(_) => node.array::<_, 2>("parameters", axis)?.into(),
            _ => vec![axis(node)?],
        };
        let name = &clip?.name;
        match (clip?.blend.as_ref().map(|blend| blend.planar), axes.len()) {
            (Some(true), 1) => {
                node.error(format!("{name:?} blends in a plane; give two parameters, as in [\"x\", \"y\"]"))
            }
            (Some(false), 2) => node.error(format!("{name:?} blends on a line; give one parameter")),
            // A layer, or a clip that a skin puts in its place, may still be a blend.
            _ => {}
        }
        Some(axes)
    }

    fn transitions(&mut self, list: Option<Node>) -> Option<Vec<Transition>> {
        let Some(list) = list else { return Some(Vec::new()) };
        if list.items()?.len() > MOST_TRANSITIONS {
            return list.expected(&format!("a list of up to {MOST_TRANSITIONS} transitions"));
        }
        list.list(|node| {
            let fields = TransitionFields::read(node)?;
            let target = fields.state().and_then(|state| self.state_named(state));
            let on = fields.on().and_then(|on| self.on(on)).unwrap_or(On::Nothing);
            let condition = fields.r#if().and_then(|(text, node)| Some((self.expression((text, node))?, text.into())));
            let (during, fade) = (fields.during().map(Into::into), fields.fade());
            Some(Transition { target: target?, on, during, condition, fade })
        })
    }

    fn on(&mut self, (name, node): Located<&str>) -> Option<On> {
        let name = composed(name);
        match self.signals.iter().position(|known| **known == *name) {
            Some(signal) => Some(On::Signal(signal)),
            None if name == "end" => Some(On::End),
            None if self.signals.len() == MOST_SIGNALS => {
                node.fail(format!("this is past the limit of {MOST_SIGNALS} triggers and events in a machine"))
            }
            None => {
                self.signals.push(name.into());
                Some(On::Signal(self.signals.len() - 1))
            }
        }
    }

    fn expression(&mut self, (text, node): Located<&str>) -> Option<Expression> {
        let report = |SyntaxError { offset, message }| node.error_within(offset, &message);
        Expression::parse(text, &mut self.parameters).map_err(report).ok()
    }
}
