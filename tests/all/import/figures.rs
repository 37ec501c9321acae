//! Makes random humanoids as glTF files, which differ in all that retargeting must not care about.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Affine3A, Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::files::Gltf;

/// Each convention's names for the hips, three spine bones, the neck and the head, and then for a side's shoulder, arm,
/// leg and toes. `@` is "Left" or "Right", `^` is "L" or "R", and `~` is "l" or "r".
const NAMES: [&str; 8] = [
    "rig:Hips,rig:Spine,rig:Spine1,rig:Spine2,rig:Neck,rig:Head,rig:@Shoulder,rig:@Arm,rig:@ForeArm,rig:@Hand,\
     rig:@UpLeg,rig:@Leg,rig:@Foot,rig:@ToeBase",
    "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_UpperChest,J_Bip_C_Neck,J_Bip_C_Head,J_Bip_^_Shoulder,\
     J_Bip_^_UpperArm,J_Bip_^_LowerArm,J_Bip_^_Hand,J_Bip_^_UpperLeg,J_Bip_^_LowerLeg,J_Bip_^_Foot,J_Bip_^_ToeBase",
    "DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.006,DEF-shoulder.^,DEF-upper_arm.^,\
     DEF-forearm.^,DEF-hand.^,DEF-thigh.^,DEF-shin.^,DEF-foot.^,DEF-toe.^",
    "pelvis,spine_01,spine_02,spine_03,neck_01,head,clavicle_~,upperarm_~,lowerarm_~,hand_~,thigh_~,calf_~,foot_~,ball_~",
    "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Spine2,Bip01 Neck,Bip01 Head,Bip01 ^ Clavicle,Bip01 ^ UpperArm,\
     Bip01 ^ Forearm,Bip01 ^ Hand,Bip01 ^ Thigh,Bip01 ^ Calf,Bip01 ^ Foot,Bip01 ^ Toe0",
    "Hips,Spine1,Spine2,Chest,Neck,Head,@Shoulder,@Arm,@ForeArm,@Hand,@Thigh,@Shin,@Foot,@Toe",
    "Hips,Ab,Chest,Chest2,Neck,Head,@Collar,@Shoulder,@Elbow,@Wrist,@Hip,@Knee,@Ankle,@Toe",
    "root,spine05,spine03,spine01,neck01,head,clavicle.^,upperarm01.^,lowerarm01.^,wrist.^,upperleg01.^,lowerleg01.^,\
     foot.^,toe1-1.^",
];
const PLACES: [&str; 14] = [
    "hips",
    "spine",
    "spine2",
    "spine3",
    "neck",
    "head",
    "shoulder",
    "upper_arm",
    "lower_arm",
    "hand",
    "upper_leg",
    "lower_leg",
    "foot",
    "toes",
];

/// The times of the keys of the clip "move".
pub const KEYS: [f32; 3] = [0.0, 0.5, 1.0];

struct Joint {
    /// What it is for: a role, or something else.
    purpose: String,
    name: String,
    /// What carries it, and what it hangs on in the file.
    carrier: usize,
    parent: usize,
    /// From its carrier, in a T-pose.
    offset: Vec3,
    axes: Quat,
    /// Where the box that it moves ends, from the joint in a T-pose.
    flesh: Option<Vec3>,
}

pub struct Figure {
    joints: Vec<Joint>,
    pub leg: f32,
    pub ankle: f32,
    pub file: Gltf,
}

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * random.f32()
}

fn degrees(random: &mut Rng, axis: Vec3, least: f32, most: f32) -> Quat {
    Quat::from_axis_angle(axis, between(random, least, most).to_radians())
}

fn any_turn(random: &mut Rng) -> Quat {
    Quat::from_array([0; 4].map(|_| between(random, -1.0, 1.0))).normalize()
}

impl Figure {
    /// It rests standing on the floor with its feet flat. In "move" its trunk and head are upright and its feet flat,
    /// and at each key one of them is on the floor.
    pub fn random(random: &mut Rng) -> Self {
        let leg = [0.4, 0.9, 90.0][random.usize(..3)];
        let root = Joint {
            purpose: "top".into(),
            name: "Armature".into(),
            carrier: 0,
            parent: 0,
            offset: Vec3::ZERO,
            axes: any_turn(random),
            flesh: None,
        };
        let mut figure =
            Self { joints: vec![root], leg, ankle: leg * between(random, 0.07, 0.14), file: Gltf::new(json!([])) };
        figure.grow(random);
        figure.name_bones(random);
        let rest = figure.stand(&rest_turns(random), Vec3::ZERO);
        let keys = KEYS.map(|_| figure.stand(&moving_turns(random), leg * vec3(random.f32(), 0.0, random.f32())));
        figure.write([0.01, 1.0, 100.0][random.usize(..3)], &rest, &keys);
        figure
    }

    pub fn bone(&self, purpose: &str) -> Option<&str> {
        self.joints.iter().find(|joint| joint.purpose == purpose).map(|joint| joint.name.as_str())
    }

    /// A direction in the T-pose, in a bone's own axes.
    pub fn within(&self, purpose: &str, way: Vec3) -> Vec3 {
        self.joints.iter().find(|joint| joint.purpose == purpose).unwrap().axes.conjugate() * way
    }

    /// `offset` and `flesh` are in legs.
    fn add(&mut self, random: &mut Rng, purpose: &str, carrier: usize, offset: Vec3, flesh: Option<Vec3>) -> usize {
        let (offset, flesh) = (offset * self.leg, flesh.map(|end| end * self.leg));
        let (purpose, name) = (purpose.to_owned(), purpose.to_owned());
        self.joints.push(Joint { purpose, name, carrier, parent: carrier, offset, axes: any_turn(random), flesh });
        self.joints.len() - 1
    }

    fn grow(&mut self, random: &mut Rng) {
        let [has_collars, has_toes, has_fingers, has_neck, has_markers, has_props] = [0; 6].map(|_| random.bool());
        let [twists_along, twists_aside, has_pelvis_bones, has_targets, has_loose_feet] =
            [0; 5].map(|_| random.u8(..4) == 0);
        let (trunk, spines) = (between(random, 0.5, 0.9), random.usize(1..=3));
        let (thigh, arm, elbow) =
            (between(random, 0.45, 0.58), between(random, 0.55, 0.8), between(random, 0.48, 0.55));
        let hip = vec3(between(random, 0.09, 0.16), between(random, -0.08, 0.08), 0.0);
        let hips = self.add(random, "hips", 0, Vec3::ZERO, Some(Vec3::Y * 0.1));
        let step = Vec3::Y * trunk / (spines + 1) as f32;
        let chest =
            PLACES[1..=spines].iter().fold(hips, |below, place| self.add(random, place, below, step, Some(step)));
        let neck = has_neck.then(|| self.add(random, "neck", chest, step, Some(Vec3::Y * 0.05)));
        let head =
            self.add(random, "head", neck.unwrap_or(chest), neck.map_or(step, |_| Vec3::Y * 0.1), Some(Vec3::Y * 0.3));
        if has_markers {
            self.add(random, "HeadTop_End", head, Vec3::Y * 0.3, None);
        }
        for (side, sign) in [("l", 1.0), ("r", -1.0)] {
            let out = Vec3::X * sign;
            let mut add = |figure: &mut Self, place: &str, carrier, offset, flesh| {
                figure.add(random, &format!("{place}_{side}"), carrier, offset, flesh)
            };
            let armpit = step * 0.7 + out * (hip.x + 0.08);
            let collar = has_collars.then(|| add(self, "shoulder", chest, step * 0.7 + out * 0.03, Some(out * 0.1)));
            let arm_start = (collar.unwrap_or(chest), collar.map_or(armpit, |_| out * (hip.x + 0.05)));
            let hip = hip.with_x(hip.x * sign);
            let pelvis = has_pelvis_bones.then(|| add(self, "flank", hips, Vec3::ZERO, None));
            let limbs = [
                (["upper_arm", "lower_arm", "hand"], arm_start, [elbow, 1.0 - elbow].map(|share| out * arm * share)),
                (
                    ["upper_leg", "lower_leg", "foot"],
                    (pelvis.unwrap_or(hips), hip),
                    [thigh, 1.0 - thigh].map(|share| Vec3::NEG_Y * share),
                ),
            ];
            let [hand, foot] = limbs.map(|(places, (mut carrier, mut offset), spans)| {
                for (place, span) in places.into_iter().zip(spans) {
                    (carrier, offset) = (add(self, place, carrier, offset, Some(span)), span);
                    if twists_along || twists_aside {
                        let twist =
                            add(self, &format!("twist{}", self.joints.len()), carrier, span / 2.0, Some(span / 4.0));
                        (carrier, offset) = if twists_along { (twist, span / 2.0) } else { (carrier, span) };
                    }
                }
                let end = if places[2] == "hand" { out * 0.1 } else { vec3(0.0, -self.ankle / self.leg, 0.2) };
                add(self, places[2], carrier, offset, Some(end))
            });
            if has_toes {
                add(self, "toes", foot, vec3(0.0, -0.8 * self.ankle / self.leg, 0.16), None);
            }
            if has_loose_feet {
                self.joints[foot].parent = 0;
                add(self, "calf_end", self.joints[foot].carrier, self.joints[foot].offset / self.leg, None);
            }
            for (finger, start) in [("thumb", (0.03, 0.03)), ("index", (0.1, 0.02)), ("middle", (0.1, 0.0))] {
                let (mut carrier, mut offset) = (hand, out * start.0 + Vec3::Z * start.1);
                for joint in (1..=3).filter(|_| has_fingers) {
                    (carrier, offset) =
                        (add(self, &format!("{finger}_{joint}"), carrier, offset, Some(out * 0.02)), out * 0.03);
                }
            }
            if has_targets {
                add(self, "knee_pole", 0, vec3(hip.x, 0.5, 0.7), None);
                add(self, "ik_hand", 0, vec3(sign, 1.5, 0.0), None);
            }
            if has_props && side == "r" {
                add(self, "sword", hand, out * 0.08, Some(Vec3::Z * 0.9));
            }
        }
        if has_props {
            self.add(random, "helmet", head, Vec3::Y * -0.02, Some(Vec3::Y * 0.1));
            (0..3).fold(hips, |above, at| self.add(random, &format!("tail{at}"), above, vec3(0.0, -0.25, -0.1), None));
            (0..2).fold(chest, |above, at| self.add(random, &format!("cape{at}"), above, vec3(0.0, -0.2, -0.1), None));
        }
    }

    fn name_bones(&mut self, random: &mut Rng) {
        let Some(names) = NAMES.get(random.usize(..NAMES.len() + 4)) else {
            self.joints.iter_mut().enumerate().for_each(|(at, joint)| joint.name = format!("n{at}"));
            return;
        };
        for (place, name) in PLACES.into_iter().zip(names.split(',')) {
            for (ending, word) in [("", "-"), ("_l", "Left"), ("_r", "Right")] {
                let name = name.replace('@', word).replace('^', &word[..1]).replace('~', &word[..1].to_lowercase());
                let mut joints = self.joints.iter_mut();
                joints
                    .find(|joint| joint.purpose == format!("{place}{ending}"))
                    .into_iter()
                    .for_each(|it| it.name = name.clone());
            }
        }
    }

    /// Each joint's place and turn from the T-pose, with the lower foot on the floor.
    fn stand(&self, turns: &[(String, Quat)], shift: Vec3) -> Vec<(Vec3, Quat)> {
        let mut pose = vec![(Vec3::ZERO, Quat::IDENTITY)];
        for joint in &self.joints[1..] {
            let (place, turn) = pose[joint.carrier];
            let own = turns.iter().find(|(purpose, _)| *purpose == joint.purpose);
            pose.push((place + turn * joint.offset, own.map_or(turn, |(_, turn)| *turn)));
        }
        let feet = self.joints.iter().zip(&pose).filter(|(joint, _)| joint.purpose.starts_with("foot"));
        let lift = self.ankle - feet.map(|(_, (place, _))| place.y).fold(f32::MAX, f32::min);
        let on_body =
            self.joints.iter().zip(&mut pose).filter(|(joint, _)| joint.carrier > 0 || joint.purpose == "hips");
        on_body.for_each(|(_, (place, _))| *place += shift.with_y(lift));
        pose
    }

    /// `unit` is the scale of the top node.
    fn write(&mut self, unit: f32, rest: &[(Vec3, Quat)], keys: &[Vec<(Vec3, Quat)>]) {
        let joints = &self.joints;
        let matrix = |pose: &[(Vec3, Quat)], at: usize| {
            Affine3A::from_scale_rotation_translation(Vec3::splat(unit), pose[at].1 * joints[at].axes, pose[at].0)
        };
        let local = |pose: &[(Vec3, Quat)], at: usize| {
            let above = if at == 0 { Affine3A::IDENTITY } else { matrix(pose, joints[at].parent) };
            let (_, rotation, translation) = (above.inverse() * matrix(pose, at)).to_scale_rotation_translation();
            (translation.to_array(), rotation.normalize().to_array())
        };
        let node = |at: usize| {
            let children = (1..joints.len()).filter(|&child| joints[child].parent == at);
            let (translation, rotation) = local(rest, at);
            let mut node = json!({"name": joints[at].name, "translation": translation, "rotation": rotation});
            if children.clone().count() > 0 {
                node["children"] = children.collect();
            }
            node
        };
        let mut file = Gltf::new((0..joints.len()).map(node).collect());
        file.json["nodes"][0]["scale"] = json!([unit, unit, unit]);
        let mesh = file.add("nodes", json!({"name": "skin", "mesh": 0, "skin": 0}));
        file.json["scenes"][0]["nodes"] = json!([0, mesh]);

        let (mut corners, mut followed) = (Vec::new(), Vec::new());
        for (at, joint) in joints.iter().enumerate() {
            let Some(end) = joint.flesh else { continue };
            let width = if joint.purpose == "head" { 0.1 } else { 0.02 } * self.leg;
            let level =
                if end.x == 0.0 && end.z != 0.0 { [Vec3::X; 2] } else { end.normalize().any_orthonormal_pair().into() };
            for corner in level.into_iter().flat_map(|aside| [aside * width, -aside * width, end]) {
                corners.extend((rest[at].0 + rest[at].1 * corner).to_array());
                followed.extend([at as u8, 0, 0, 0]);
            }
        }
        let weights = file.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(followed.len() / 4));
        let attributes = json!({"attributes": {"JOINTS_0": file.bytes("VEC4", &followed), "WEIGHTS_0": weights}});
        file.mesh(&corners, attributes);
        let binds: Vec<f32> =
            (0..joints.len()).flat_map(|at| Mat4::from(matrix(rest, at).inverse()).to_cols_array()).collect();
        let skin =
            json!({"joints": Vec::from_iter(0..joints.len()), "inverseBindMatrices": file.floats("MAT4", &binds)});
        file.add("skins", skin);

        let (input, mut samplers, mut channels) = (file.floats("SCALAR", &KEYS), Vec::new(), Vec::<Value>::new());
        for at in 1..joints.len() {
            let (places, turns): (Vec<_>, Vec<_>) = keys.iter().map(|pose| local(pose, at)).unzip();
            for (path, kind, values) in
                [("translation", "VEC3", places.as_flattened()), ("rotation", "VEC4", turns.as_flattened())]
            {
                channels.push(json!({"sampler": samplers.len(), "target": {"node": at, "path": path}}));
                samplers.push(json!({"input": input, "output": file.floats(kind, values)}));
            }
        }
        file.add("animations", json!({"name": "move", "samplers": samplers, "channels": channels}));
        self.file = file;
    }

    /// Its file as a program whose Z is up would write it.
    pub fn with_z_up(&self) -> Gltf {
        let mut file = self.file.clone();
        let top = Quat::from_rotation_x(FRAC_PI_2) * self.joints[0].axes;
        file.json["nodes"][0]["rotation"] = json!(top.to_array());
        file
    }
}

/// From a T-pose to hanging arms, with bent elbows, legs apart or crouched, and a bow.
fn rest_turns(random: &mut Rng) -> Vec<(String, Quat)> {
    let lowered = degrees(random, Vec3::Y, -20.0, 0.0) * degrees(random, Vec3::Z, -85.0, 10.0);
    let bent = lowered * degrees(random, Vec3::Y, -45.0, 0.0);
    let (apart, crouch) = (degrees(random, Vec3::Z, 0.0, 15.0), degrees(random, Vec3::X, 0.0, 18.0));
    let left = [
        ("upper_arm", lowered),
        ("lower_arm", bent),
        ("upper_leg", apart * crouch.conjugate()),
        ("lower_leg", apart * crouch),
        ("foot", Quat::IDENTITY),
    ];
    let both = |(place, turn): (&str, Quat)| {
        [(format!("{place}_l"), turn), (format!("{place}_r"), Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w))]
    };
    let bow = if random.bool() { degrees(random, Vec3::X, 8.0, 25.0) } else { Quat::IDENTITY };
    left.into_iter().flat_map(both).chain([("spine".into(), bow)]).collect()
}

fn moving_turns(random: &mut Rng) -> Vec<(String, Quat)> {
    let facing = Quat::from_rotation_y(between(random, -0.2, 0.2) * TAU);
    let mut turns = vec![("hips".to_owned(), facing)];
    for side in ["l", "r"] {
        let arm = facing * degrees(random, Vec3::Y, -60.0, 60.0) * degrees(random, Vec3::Z, -70.0, 70.0);
        let thigh = facing * degrees(random, Vec3::Z, -15.0, 15.0) * degrees(random, Vec3::X, -60.0, 10.0);
        let (forearm, shin) =
            (arm * degrees(random, Vec3::Y, -70.0, 70.0), thigh * degrees(random, Vec3::X, 0.0, 70.0));
        let limbs =
            [("upper_arm", arm), ("lower_arm", forearm), ("upper_leg", thigh), ("lower_leg", shin), ("foot", facing)];
        turns.extend(limbs.map(|(place, turn)| (format!("{place}_{side}"), turn)));
    }
    turns
}
