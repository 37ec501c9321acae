//! Lints on a state machine.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{MOST_ALIKE, Subject, Written};
use crate::anim::machine::{Machine, On, State, Transition};
use crate::anim::{Clip, Ending};
use crate::assets::spelling::lookalike;
use crate::source::{Fault, is_same_name, suggest};

/// Each state with its number, and where it is written.
fn states<'a>(subject: &'a Subject, machine: &'a Machine) -> impl Iterator<Item = (usize, &'a State, Written<'a>)> {
    let written = subject.written().nearest("machine").nearest("states").entries();
    machine.states.iter().zip(written).enumerate().map(|(index, (state, (_, written)))| (index, state, written))
}

/// The transitions that get their turn in a state.
fn tried(machine: &Machine, state: usize) -> impl Iterator<Item = &Transition> {
    let mut is_open = true;
    machine
        .transitions_from(state)
        .take_while(move |transition| std::mem::replace(&mut is_open, !transition.is_unconditional()))
}

pub fn unreachable(subject: &Subject) -> Vec<Fault> {
    let Some(machine) = subject.model.machine.as_deref() else { return Vec::new() };
    let jumps = subject.mentions.given_to("anim_state");
    let is_root = |&state: &usize| state == machine.start || jumps.may_be(&machine.states[state].name);
    let mut pending: Vec<usize> = (0..machine.states.len()).filter(is_root).collect();
    let mut reached = BTreeSet::from_iter(pending.iter().copied());
    while let Some(state) = pending.pop() {
        pending
            .extend(tried(machine, state).map(|transition| transition.target).filter(|&target| reached.insert(target)));
    }
    let fault = |(_, state, written): (usize, &State, Written)| {
        let (name, start) = (&state.name, &machine.states[machine.start].name);
        let mend = "add a transition to it that gets its turn, or write it to e.anim_state";
        written.fault(format!("the state {name:?} cannot be reached from {start:?}; {mend}"))
    };
    states(subject, machine).filter(|(index, ..)| !reached.contains(index)).take(MOST_ALIKE).map(fault).collect()
}

pub fn dead_ends(subject: &Subject) -> Vec<Fault> {
    let Some(machine) = subject.model.machine.as_deref().filter(|machine| machine.states.len() > 1) else {
        return Vec::new();
    };
    let is_stuck = |(index, state, _): &(usize, &State, Written)| {
        !state.is_final && tried(machine, *index).all(|transition| transition.target == *index)
    };
    let fault = |(_, state, written): (usize, &State, Written)| {
        let mend = "give it a \"to\", or \"final\": true if it is meant to last";
        written.fault(format!("the state {:?} cannot be left; {mend}", state.name))
    };
    states(subject, machine).filter(is_stuck).take(MOST_ALIKE).map(fault).collect()
}

fn events_of_skins<'a>(subject: &'a Subject) -> BTreeSet<&'a str> {
    let clips = subject.library.skins.all().filter_map(|skin| Written::root(&skin.origin).field("animations"));
    let events = clips.flat_map(Written::entries).filter_map(|(_, clip)| clip.field("events")).flat_map(Written::items);
    events.filter_map(|event| event.field("name")?.text()).collect()
}

/// Events, windows and ends that never come. A layer's clip may bring an event, and so may a skin's or a script's.
pub fn unknown_events(subject: &Subject) -> Vec<Fault> {
    let Some(machine) = subject.model.machine.as_deref() else { return Vec::new() };
    let (rig, mentions) = (&subject.figure.rig, subject.mentions);
    let events = || rig.clips().iter().flat_map(|clip| &clip.events);
    let (triggers, in_skins) = (mentions.given_to("trigger"), events_of_skins(subject));
    let in_scripts = mentions.generates_clips().then(|| mentions.given_to("name"));
    let may_be_added =
        |name: &str| in_skins.contains(name) || in_scripts.as_ref().is_some_and(|given| given.may_be(name));

    let signal = |name: &str| {
        let is_event = events().any(|event| is_same_name(&event.name, name));
        if is_event || triggers.may_be(name) || may_be_added(name) {
            return None;
        }
        let known = events().map(|event| &*event.name).chain(["end"]).chain(triggers.names());
        let nothing = format!("no clip has an event {name:?}, and no script triggers it");
        match lookalike(name, known) {
            Some(meant) => Some(format!("{nothing}; did you mean {meant:?}?")),
            // With no trigger in any script, the cart has yet to be written.
            None => triggers.is_used().then(|| format!("{nothing}; call e:trigger({name:?}), or add the event")),
        }
    };
    let window = |name: &str| {
        let windows: BTreeSet<&str> =
            events().filter(|event| event.until.is_some()).map(|event| &*event.name).collect();
        if windows.contains(name) || may_be_added(name) {
            return None;
        }
        Some(match events().any(|event| *event.name == *name) {
            true => format!("no event {name:?} has an \"until\", so it is no window; add one, or use \"on\""),
            false => format!("no clip has an event {name:?} with an \"until\"{}", suggest(name, windows)),
        })
    };
    let end = |state: &State| {
        let clip: &Clip = rig.clip(&state.anim)?;
        let message =
            format!("the clip {:?} loops here, so it has no \"end\"; give the state \"loop\": false", clip.name);
        (state.ending(clip) == Ending::Loop).then_some(message)
    };

    let of_states =
        states(subject, machine).map(|(_, own, written)| (Some(own), &own.transitions, written.nearest("to")));
    let of_any = (None, &machine.any, subject.written().nearest("machine").nearest("any"));
    let mut faults = Vec::new();
    for (state, transitions, written) in of_states.chain([of_any]) {
        for (transition, written) in transitions.iter().zip(written.items()) {
            if faults.len() >= MOST_ALIKE {
                return faults;
            }
            let on = match transition.on {
                On::Nothing => None,
                On::End => state.and_then(end),
                On::Signal(index) => signal(&machine.signals[index]),
            };
            faults.extend(on.map(|message| written.nearest("on").fault(message)));
            faults.extend(
                transition.during.as_deref().and_then(window).map(|message| written.nearest("during").fault(message)),
            );
        }
    }
    faults
}

/// A name that a script triggers, and that one of the character's own clips raises too while a transition waits for it.
pub fn triggers_that_are_events(subject: &Subject) -> Vec<Fault> {
    let Some(machine) = subject.model.machine.as_deref() else { return Vec::new() };
    let (rig, triggers) = (&subject.figure.rig, subject.mentions.given_to("trigger"));
    let has_layers = subject.mentions.given_to("add_layer").is_used();
    let clash = |name: &str| {
        let on = On::Signal(machine.signal(name)?);
        let fires = |clip: &Clip| clip.with_members().flat_map(|it| &it.events).any(|it| is_same_name(&it.name, name));
        let waiting = states(subject, machine).filter(|(index, ..)| tried(machine, *index).any(|way| way.on == on));
        let (firing, silent): (Vec<&Arc<Clip>>, Vec<_>) =
            waiting.filter_map(|(_, state, _)| rig.clip(&state.anim)).partition(|clip| fires(clip));
        // If only the clips that fire it wait for it, the event is meant, and the trigger is another model's.
        silent.first()?;
        let is_layer = |clip: &Clip| has_layers && machine.states.iter().all(|state| state.anim != clip.name);
        let clip = firing.first().copied().or_else(|| rig.clips().iter().find(|clip| fires(clip) && is_layer(clip)))?;

        let any = machine.any.iter().zip(subject.written().nearest("machine").nearest("any").items());
        let own = states(subject, machine).flat_map(|(_, it, at)| it.transitions.iter().zip(at.nearest("to").items()));
        let (_, written) = any.chain(own).find(|(way, _)| way.on == on)?;
        Some(written.nearest("on").fault(format!(
            "a script triggers {name:?}, but the clip {:?} has an event of that name, so playing it counts as the \
             trigger; rename the trigger or the event",
            clip.name
        )))
    };
    triggers.names().filter_map(clash).collect()
}
