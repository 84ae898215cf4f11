// Runs a benchmark scene as Jolt's cloth, and prints its time and its motion as JSON.
// `benches/compare.py` measures the motion, in the same way as it does wobble's.

import { availableParallelism } from "node:os";
// Only the builds with threads have SIMD.
import loadJolt from "jolt-physics/wasm-compat-multithread";
import { readCloth } from "./scene.js";

/**
 * @typedef {import("./scene.js").Cloth} Cloth
 * @typedef {InstanceType<typeof Jolt.JoltInterface>} World
 * @typedef {InstanceType<typeof Jolt.SoftBodyMotionProperties>} SoftBody
 */

const USAGE = "usage: node peer.js SCENE.toml FRAMES EVERY elastic|inextensible SUBSTEPS";
const FRAME_RATE = 60;
const GRAVITY = 9.81;
const LAYER = 0;
const THREADS = availableParallelism();

/** As in wobble: the diagonals' share of the threads' stiffness, and how far cotton's tethers give. */
const SHEAR = 0.01;
const TETHER_STRETCH = 1.03;

/** WebAssembly is compiled again once it runs hot, so the scene runs this long before the timing. */
const WARM_UP_FRAMES = 20;

const Jolt = await loadJolt();

/** @returns {World} */
function createWorld() {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(LAYER));
  const filter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = filter;
  settings.mMaxWorkerThreads = THREADS - 1;
  return new Jolt.JoltInterface(settings);
}

/**
 * @param {Cloth} cloth
 * @param {boolean} elastic Whether the threads and tethers give as wobble's do, or not at all.
 * @returns {InstanceType<typeof Jolt.SoftBodySharedSettings>}
 */
function weave(cloth, elastic) {
  const shared = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  cloth.points.forEach(([x, y, z], index) => {
    vertex.mPosition = new Jolt.Float3(x, y, z);
    vertex.mInvMass = cloth.pinned[index] ? 0 : cloth.points.length / cloth.mass;
    shared.mVertices.push_back(vertex);
  });
  for (const [a, b, c] of cloth.triangles) {
    shared.AddFace(new Jolt.SoftBodySharedSettingsFace(a, b, c, 0));
  }
  const attributes = new Jolt.SoftBodySharedSettingsVertexAttributes();
  attributes.mCompliance = elastic ? 1 / cloth.stiffness : 0;
  attributes.mShearCompliance = 1 / (SHEAR * cloth.stiffness);
  attributes.mLRAType = Jolt.SoftBodySharedSettings_ELRAType_EuclideanDistance;
  attributes.mLRAMaxDistanceMultiplier = elastic ? TETHER_STRETCH : 1;
  // Stretch does not measure bending, so Jolt is spared that work.
  shared.CreateConstraints(attributes, 1, Jolt.SoftBodySharedSettings_EBendType_None);
  shared.Optimize();
  return shared;
}

/**
 * @param {Cloth} cloth
 * @param {boolean} elastic
 * @param {number} substeps
 * @returns {InstanceType<typeof Jolt.SoftBodyCreationSettings>}
 */
function describeBody(cloth, elastic, substeps) {
  const origin = new Jolt.RVec3(0, 0, 0);
  const upright = new Jolt.Quat(0, 0, 0, 1);
  const settings = new Jolt.SoftBodyCreationSettings(weave(cloth, elastic), origin, upright, LAYER);
  settings.mNumIterations = substeps;
  settings.mAllowSleeping = false;
  // The body stays at the origin, so its vertices are in the world's frame.
  settings.mUpdatePosition = false;
  // The scene's damping ratio, for the swing of a plate that hangs from one edge.
  settings.mLinearDamping = 2 * cloth.dampingRatio * Math.sqrt((1.5 * GRAVITY) / cloth.side);
  return settings;
}

/**
 * @param {SoftBody} body
 * @returns {number[][]}
 */
function points(body) {
  return Array.from({ length: body.GetVertices().size() }, (_, index) => {
    const position = body.GetVertex(index).mPosition;
    return [position.GetX(), position.GetY(), position.GetZ()];
  });
}

/**
 * @param {World} world
 * @param {InstanceType<typeof Jolt.SoftBodyCreationSettings>} settings
 * @param {number} frames
 * @param {number} every Frames between samples of the motion.
 * @returns {{ ms_per_frame: number, samples: number[][][] }}
 */
function simulate(world, settings, frames, every) {
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  const body = bodies.CreateSoftBody(settings);
  bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
  const soft = Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
  const samples = [points(soft)];
  let elapsed = 0;
  for (let frame = 1; frame <= frames; frame++) {
    const start = performance.now();
    world.Step(1 / FRAME_RATE, 1);
    elapsed += performance.now() - start;
    if (frame % every === 0) samples.push(points(soft));
  }
  bodies.RemoveBody(body.GetID());
  return { ms_per_frame: elapsed / frames, samples };
}

/**
 * @param {string[]} words The command's arguments.
 * @returns {object}
 */
function run(words) {
  const [path, , , model] = words;
  const counts = [words[1], words[2], words[4]].map(Number);
  const countsAreWhole = counts.every((count) => Number.isInteger(count) && count > 0);
  if (words.length !== 5 || !countsAreWhole || !["elastic", "inextensible"].includes(model)) {
    throw new Error(USAGE);
  }
  const [frames, every, substeps] = counts;
  const cloth = readCloth(path);
  const world = createWorld();
  const settings = describeBody(cloth, model === "elastic", substeps);
  simulate(world, settings, WARM_UP_FRAMES, WARM_UP_FRAMES);
  const result = simulate(world, settings, frames, every);
  return { ...result, threads: THREADS, triangles: cloth.triangles };
}

// Jolt's workers would keep the process alive, so both ways out are explicit.
try {
  process.stdout.write(`${JSON.stringify(run(process.argv.slice(2)))}\n`, () => process.exit());
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}
