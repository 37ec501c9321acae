//! The end of a message about a wrong name: the nearest right one, or all of them.

/// Up to this many valid names are listed in full.
const FEW: usize = 16;
/// Comparing costs the product of two lengths, and nobody mistypes a name this long.
const LONGEST: usize = 100;
/// What other engines call a thing, and its name here.
const SYNONYMS: [(&str, &str); 10] = [
    ("angular_velocity", "spin"),
    ("bounciness", "bounce"),
    ("color", "albedo"),
    ("color", "material"),
    ("damping", "drag"),
    ("destroy", "despawn"),
    ("linear_damping", "drag"),
    ("restitution", "bounce"),
    ("sleeping", "asleep"),
    ("translate", "move"),
];

/// The valid name that `wrong` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(wrong: &str, valid: impl IntoIterator<Item = S>) -> Option<S> {
    if wrong.len() > LONGEST {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let scored = valid.into_iter().filter(|name| name.as_ref().len() <= LONGEST).filter_map(|name| {
        let lower = name.as_ref().to_lowercase();
        let distance = strsim::osa_distance(&wrong, &lower);
        let shares_start =
            wrong.len().min(lower.len()) >= 3 && (lower.starts_with(&wrong) || wrong.starts_with(&lower));
        let is_slip = distance <= wrong.chars().count().max(3) / 3 && distance < lower.len();
        let is_synonym = SYNONYMS.contains(&(wrong.as_str(), lower.as_str()))
            || matches!(wrong.strip_suffix(lower.as_str()), Some("get_" | "apply_" | "is_"));
        (is_slip || shares_start || is_synonym).then_some((if is_synonym { 0 } else { distance }, name))
    });
    scored.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, name)| name)
}

/// `; did you mean "walk"? (one of: idle, walk)`, to follow a message such as `no clip "wlak"`.
pub fn suggest<S: AsRef<str>>(wrong: &str, valid: impl IntoIterator<Item = S>) -> String {
    let valid: Vec<S> = valid.into_iter().collect();
    let names: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
    let list = one_of(names.iter().copied());
    match (nearest(wrong, &names), names.len()) {
        (_, 0) => "; there are none".into(),
        (Some(near), 2..=FEW) => format!("; did you mean {near:?}? ({list})"),
        (Some(near), _) => format!("; did you mean {near:?}?"),
        (None, _) => format!("; use {list}"),
    }
}

pub fn one_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let (more, list) = (names.len().saturating_sub(FEW), names.take(FEW).collect::<Vec<_>>().join(", "));
    if more == 0 { format!("one of: {list}") } else { format!("one of: {list}, and {more} more") }
}
