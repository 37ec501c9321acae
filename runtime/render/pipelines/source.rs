//! A shader's text for a set of features.
//!
//! WGSL can't leave out an input, an output or a binding, so the files have lines `#if A && !B`, `#if A || B`, `#else`
//! and `#endif`. Each feature is also a constant, for use within an expression.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
        /// A vertex follows several joints.
        const WEIGHTED = 1;
        const MORPHED = 1 << 1;
        const TEXTURED = 1 << 2;
        /// The material has a normal map or the like.
        const MAPPED = 1 << 3;
        const CUTOUT = 1 << 4;
        /// A cutout's edge covers only some of a pixel's samples.
        const COVERAGE = 1 << 5;
        const LINEAR = 1 << 6;
        const BLENDED = 1 << 7;
        const BOTH_SIDES = 1 << 8;
        const LEAN = 1 << 9;
        /// Shading needs the place in the world.
        const PLACED = 1 << 10;
        /// What a mesh is drawn for, if not for its colour.
        const DEPTH = 1 << 11;
        const STIPPLED = 1 << 12;
        const SURFACES = 1 << 13;

        const PHYSICAL = 1 << 14;
        const TOON = 1 << 15;
        const LAMPS = 1 << 16;
        const SUN_SHADOWS = 1 << 17;
        const CASCADES = 1 << 18;
        /// The background has several colours.
        const SKY = 1 << 19;
        const SMOOTH = 1 << 20;
        /// There is bloom, and so a second target for what glows.
        const GLOW = 1 << 21;
        const PALETTE = 1 << 22;

        const CROWD = 1 << 23;
        /// The frame is between two ticks.
        const BETWEEN = 1 << 24;
        const SRGB_SURFACE = 1 << 25;
    }
}

impl Features {
    pub fn when(self, is_on: bool) -> Self {
        if is_on { self } else { Self::empty() }
    }

    fn holds(self, condition: &str) -> bool {
        let has = |name: &str| self.contains(Self::from_name(name).expect("a shader names only features"));
        let holds = |term: &str| term.strip_prefix('!').map_or_else(|| has(term), |name| !has(name));
        condition.split(" || ").any(|all| all.split(" && ").all(holds))
    }

    /// The files one after another, without what the features leave out.
    pub fn shader(self, files: &[&str]) -> String {
        let constant = |(name, feature)| format!("const {name} = {};\n", self.contains(feature));
        let mut text: String = Self::all().iter_names().map(constant).collect();
        let mut branches = Vec::new();
        for line in files.iter().flat_map(|file| file.lines()) {
            match line {
                "#else" => branches.last_mut().into_iter().for_each(|taken: &mut bool| *taken = !*taken),
                "#endif" => _ = branches.pop(),
                _ if line.starts_with("#if ") => branches.push(self.holds(&line["#if ".len()..])),
                _ if branches.iter().all(|&taken| taken) => text.extend([line, "\n"]),
                _ => {}
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn branches_nest_and_conditions_combine() {
        let file = "a\n#if SKY && !TOON\nb\n#if GLOW || LEAN\nc\n#else\nd\n#endif\n#else\ne\n#endif\nf";
        let kept =
            |features: Features| features.shader(&[file]).lines().filter(|line| line.len() == 1).collect::<String>();
        assert_eq!(
            [Features::SKY, Features::SKY | Features::LEAN, Features::SKY | Features::TOON].map(kept),
            ["abdf", "abcf", "aef"]
        );
    }
}
