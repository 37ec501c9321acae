//! Rigid bodies, their contacts and joints, and gravity.

use glam::{DVec3, Vec3};
use serde_json::json;

use super::{Call, Item, Outcome, done};
use crate::assets::scene::body::BodySpec;
use crate::assets::scene::read_dvec3;
use crate::source::{Data, Faults, Node, as_written};
use crate::world::physics::{Contact, JointKind, JointSpec, Motor};
use crate::world::{EntityRef, World};

const XYZ_IN: &str = "(x: number, y: number, z: number)";
const XYZ_OUT: &str = "(): number, number, number";

pub const ITEMS: &[Item] = &[
    Item::field(
        "Entity.body",
        "BodyFields?",
        "Makes it a rigid body that falls, tumbles and sleeps. A change keeps its motion, and nil takes the body away.",
        body,
        set_body,
    ),
    Item::alias(
        "BodyFields",
        "{mass?: number, friction?: number, bounce?: number, drag?: number, rolling?: number, against?: string, sensor?: boolean}",
        "`mass` is in kilograms (1). It meets other bodies, characters and the solids with the tag `against` (`solid`).",
    ),
    Item::field(
        "scene.gravity",
        "number[]",
        "What pulls on bodies, in metres a second squared: `{0, -9.81, 0}` at first.",
        |call| call.reply(call.world.physics.gravity().to_array()),
        |call| {
            let gravity = call.read(read_dvec3)?;
            call.world.set_gravity(gravity)?;
            done()
        },
    ),
    Item::function("Entity:velocity", XYZ_OUT, "A body's velocity, in metres a second.", |call| {
        get(call, World::velocity)
    }),
    Item::function("Entity:set_velocity", XYZ_IN, "Sets a body's velocity.", |call| set(call, World::set_velocity)),
    Item::function(
        "Entity:spin",
        XYZ_OUT,
        "How fast a body turns about the world's axes, in degrees a second.",
        |call| get(call, World::spin),
    ),
    Item::function("Entity:set_spin", XYZ_IN, "Sets a body's spin.", |call| set(call, World::set_spin)),
    Item::function(
        "Entity:impulse",
        "(x: number, y: number, z: number, px?: number, py?: number, pz?: number)",
        "Strikes a body, in newton-seconds, at a point in the world or else at its centre.",
        |call| {
            let (entity, impulse) = (call.entity()?, call.dvec3()?);
            let point =
                if call.arguments.iter().take(3).all(|value| value.is_nil()) { None } else { Some(call.dvec3()?) };
            call.world.impulse(entity, impulse, point)?;
            done()
        },
    ),
    Item::read_only(
        "Entity.asleep",
        "boolean",
        "Whether it is a body that has come to rest, and costs no time.",
        |call| {
            let entity = call.entity()?;
            let is_asleep = call.world.is_asleep(entity).unwrap_or(false);
            call.reply(is_asleep)
        },
    ),
    Item::function(
        "Entity:contacts",
        "(): Contact[]",
        "What it began to touch in the last step of physics, in id order. One of the two is a body or a ragdoll.",
        contacts,
    ),
    Item::alias(
        "Contact",
        "{entity: Entity, point: number[], normal: number[], impulse: number}",
        "`normal` points away from `entity`, and `impulse` is in newton-seconds.",
    ),
    Item::function(
        "scene.join",
        "(a: Entity, b?: Entity, options?: JointOptions): Joint",
        "Joins a body to another, to any entity, or with no `b` to the world, as they stand now.",
        join,
    ),
    Item::alias(
        "JointOptions",
        "{type?: \"fixed\"|\"ball\"|\"hinge\"|\"slider\"|\"rope\", at?: number[], from?: number[], axis?: number[], \
         limits?: number[], motor?: number|MotorFields}",
        "`at`, `from` and `axis` are in the world. `limits` is `{least, most}`, in degrees or metres from where it is now.",
    ),
    Item::alias(
        "MotorFields",
        "{speed: number, force?: number}",
        "Degrees a second and newton-metres for a hinge; metres a second and newtons for a slider.",
    ),
    Item::function("Joint:remove", "()", "Lets go. Does nothing to a joint that has gone.", |call| {
        let joint = joint(call)?;
        call.world.remove_joint(joint);
        done()
    }),
    Item::read_only("Joint.alive", "boolean", "False once it is removed, or either entity is despawned.", |call| {
        let joint = joint(call)?;
        call.reply(call.world.has_joint(joint))
    }),
    Item::field(
        "Joint.motor",
        "number|MotorFields?",
        "What drives a hinge or a slider: a speed, or a speed and the most force. Nil lets it move freely.",
        motor,
        |call| {
            let (joint, motor) = (joint(call)?, call.optional(|call| call.read(read_motor))?);
            call.world.set_motor(joint, motor)?;
            done()
        },
    ),
];

fn get(call: &mut Call, read: fn(&mut World, EntityRef) -> Result<DVec3, String>) -> Outcome {
    let entity = call.entity()?;
    let vector = read(call.world, entity)?;
    call.reply_vec3(vector)
}

fn set(call: &mut Call, write: fn(&mut World, EntityRef, DVec3) -> Result<(), String>) -> Outcome {
    let (entity, vector) = (call.entity()?, call.dvec3()?);
    write(call.world, entity, vector)?;
    done()
}

fn body(call: &mut Call) -> Outcome {
    let entity = call.entity()?;
    let Some(body) = call.world.entities[entity].body() else { return call.reply(mlua::Value::Nil) };
    let fields = call.lua.create_table()?;
    for (key, value) in [
        ("mass", body.mass),
        ("friction", body.friction),
        ("bounce", body.bounce),
        ("drag", body.drag),
        ("rolling", body.rolling),
    ] {
        fields.raw_set(key, as_written(value))?;
    }
    fields.raw_set("against", body.against.as_str())?;
    fields.raw_set("sensor", body.sensor)?;
    call.reply(fields)
}

fn set_body(call: &mut Call) -> Outcome {
    let (entity, body) = (call.entity()?, call.optional(|call| call.read(BodySpec::read))?);
    call.check_tag(body.as_ref().map(|body| body.against.as_str()));
    call.world.set_body(entity, body)?;
    done()
}

fn contacts(call: &mut Call) -> Outcome {
    let (entity, list) = (call.entity()?, call.lua.create_table()?);
    for &Contact { other, point, normal, impulse, .. } in call.world.new_contacts(entity) {
        let contact = call.lua.create_table_with_capacity(0, 4)?;
        contact.raw_set("entity", call.entity_value(other)?)?;
        contact.raw_set("point", point.to_array())?;
        contact.raw_set("normal", normal.to_array())?;
        contact.raw_set("impulse", impulse)?;
        list.raw_push(contact)?;
    }
    call.reply(list)
}

fn join(call: &mut Call) -> Outcome {
    let (a, b) = (call.entity()?, call.optional(Call::entity)?);
    let fixed = JointSpec { kind: JointKind::Fixed, at: None, from: None, axis: Vec3::Y, limits: None, motor: None };
    let spec = call.optional(|call| call.read(read_joint))?.unwrap_or(fixed);
    if spec.kind == JointKind::Rope && b.is_none() && spec.at.is_none() {
        return Err("a rope to the world needs `at`, the point that it hangs from".to_owned().into());
    }
    let joint = call.world.join(a, b, &spec)?;
    call.reply_object("Joint", None, joint)
}

fn read_joint(node: Node) -> Option<JointSpec> {
    use JointKind::{Ball, Fixed, Hinge, Rope, Slider};
    let fields = node.object(&["type", "at", "from", "axis", "limits", "motor"])?;
    let kind = fields.get("type").map_or(Some(Fixed), |node| node.choice(JointKind::NAMES))?;
    let axis = |node: Node| {
        read_dvec3(node)?.try_normalize().or_else(|| node.fail("an axis needs a direction, such as {0, 1, 0}"))
    };
    Some(JointSpec {
        kind,
        at: fields.optional("at", read_dvec3),
        from: fields.optional("from", |node| match kind {
            Rope => read_dvec3(node),
            _ => node.fail("only a rope has two ends; use `at`"),
        }),
        axis: fields.optional("axis", axis).map_or(Vec3::Y, |axis| axis.as_vec3()),
        limits: fields.optional("limits", |node| {
            let most = if matches!(kind, Ball | Hinge) { 180.0 } else { 1e6 };
            match (kind, node.array("numbers, {least, most}", |node| node.within(-most..=most))?) {
                (Fixed, _) => node.fail("a fixed joint has no limits; give a `type`, such as \"hinge\""),
                (_, [a, b]) if a > b => node.fail(format!("the least comes first: write {{{b}, {a}}}")),
                (Rope, [a, b]) if a != 0.0 => node.fail(format!("a rope can go slack: write {{0, {}}}", b.abs())),
                (_, limits) => Some(limits),
            }
        }),
        motor: fields.optional("motor", |node| match kind {
            Hinge | Slider => read_motor(node),
            _ => node.fail("only a hinge or a slider has a motor"),
        }),
    })
}

fn read_motor(node: Node) -> Option<Motor> {
    let speed = |node: Node| node.within(-1e5..=1e5);
    if !matches!(node.data(), Data::Object(_) | Data::List(_)) {
        return Some(Motor { speed: speed(node)?, force: None });
    }
    let fields = node.object(&["speed", "force"])?;
    Some(Motor { speed: fields.required("speed", speed)?, force: fields.optional("force", Node::non_negative) })
}

fn joint(call: &mut Call) -> Result<u64, Faults> {
    Ok(call.object("Joint")?.key)
}

fn motor(call: &mut Call) -> Outcome {
    let joint = joint(call)?;
    call.reply_json(&match call.world.motor(joint) {
        Some(Motor { speed, force: Some(force) }) => json!({ "speed": as_written(speed), "force": as_written(force) }),
        motor => json!(motor.map(|motor| as_written(motor.speed))),
    })
}
