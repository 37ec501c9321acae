// The yardstick in three.js: node three.mjs BONES CLIPS CHARACTERS TICKS
// Prints the median nanoseconds for one character and tick. The rigs are those of rigs.rs.
import { AnimationClip, AnimationMixer, Bone, Euler, MathUtils, Quaternion, QuaternionKeyframeTrack } from "three";

const [bones, clips, characters, ticks] = process.argv.slice(2).map(Number);
const upTo = (count) => [...Array(count).keys()];
const parent = (bone) => (bones === 7 ? [0, 0, 1, 1, 1, 0, 0][bone] : bone % 7 === 1 ? 0 : bone - 1);

function track(bone, clip) {
  const stretches = bones === 7 ? 2 : 30;
  const times = upTo(stretches + 1).map((index) => index / stretches);
  const values = times.flatMap((time) => {
    const phase = 2 * Math.PI * time + bone + 2 * clip + 0.5;
    const angles = [30 * Math.sin(phase), 20 * Math.cos(phase), 10 * Math.sin(phase + 1)].map(MathUtils.degToRad);
    return new Quaternion().setFromEuler(new Euler(...angles, "YXZ")).toArray();
  });
  return new QuaternionKeyframeTrack(`b${bone}.quaternion`, times, values);
}

const keyedBones = upTo(bones).filter((bone) => bones !== 7 || bone >= 3);
const loops = upTo(clips).map((clip) => new AnimationClip(`clip${clip}`, 1, keyedBones.map((bone) => track(bone, clip))));

const crowd = upTo(characters).map((character) => {
  const skeleton = upTo(bones).map(() => new Bone());
  skeleton.forEach((bone, index) => {
    bone.name = `b${index}`;
    bone.position.set(0.05, 0.1, 0);
    if (index > 0) skeleton[parent(index)].add(bone);
  });
  const mixer = new AnimationMixer(skeleton[0]);
  loops.forEach((loop, clip) => {
    mixer.clipAction(loop).setEffectiveWeight(1 / clips).play().time = ((character + 1) * [0.618034, 0.754878][clip]) % 1;
  });
  return { mixer, root: skeleton[0] };
});

const samples = upTo(ticks).map(() => {
  const start = process.hrtime.bigint();
  for (const { mixer, root } of crowd) {
    mixer.update(1 / 60);
    root.updateMatrixWorld();
  }
  return Number(process.hrtime.bigint() - start) / characters;
});
console.log(samples.sort((a, b) => a - b)[ticks >> 1]);
