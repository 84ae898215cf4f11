// Bakes the scenes here, then has the Khronos validator read the files and three.js play them.
// WOBBLE names the program; the default is the debug build.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Mesh, Points, SkinnedMesh, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @typedef {import("three/addons/loaders/GLTFLoader.js").GLTF} GLTF */
/** @typedef {{ name: string, vertices: number[][], particles: number[][] }} Body */

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const SCENE = here("scene.toml");
const CHANGING = here("changing.toml");
const SLICED = here("sliced.toml");
const HERO = here("hero.toml");

/** @param {string[]} words */
function wobble(...words) {
  const program = process.env.WOBBLE ?? here("../../target/debug/wobble");
  return execFileSync(program, words, { encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
}

/**
 * Bakes one second, which must be free of the validator's errors and warnings, and loads it.
 * @param {string} scene
 * @param {string[]} options
 * @returns {Promise<GLTF>}
 */
async function bake(scene, ...options) {
  const folder = mkdtempSync(join(tmpdir(), "wobble-"));
  try {
    const path = join(folder, "clip.glb");
    wobble("bake", scene, "-o", path, "--seconds", "1", ...options);
    const bytes = new Uint8Array(readFileSync(path));
    const { issues } = await validator.validateBytes(bytes);
    assert.deepEqual(
      issues.messages.filter((message) => message.severity < 2),
      [],
    );
    // Node cannot decode pictures; the validator has checked them.
    const blankTextures = { name: "blank textures", loadTexture: async () => new Texture() };
    return await new GLTFLoader().register(() => blankTextures).parseAsync(bytes.buffer, "");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Where three.js draws the vertices of a named node at a time in the clip.
 * @param {GLTF} gltf
 * @param {string} name
 * @param {number} seconds
 */
function drawn(gltf, name, seconds) {
  const mixer = new AnimationMixer(gltf.scene);
  const action = mixer.clipAction(gltf.animations[0]).setLoop(LoopOnce, 1).play();
  action.clampWhenFinished = true;
  mixer.update(seconds);
  gltf.scene.updateMatrixWorld();
  /** @type {Vector3[]} */
  const vertices = [];
  gltf.scene.traverse((part) => {
    if (!(part instanceof Mesh || part instanceof Points)) return;
    // A node of several materials becomes a group, whose meshes have no names of their own.
    if ((part.userData.name ?? part.parent?.userData.name) !== name) return;
    // Only a Mesh can apply its morph targets on the CPU.
    const mesh = part instanceof Mesh ? part : new Mesh(part.geometry);
    mesh.morphTargetInfluences = part.morphTargetInfluences;
    for (let index = 0; index < part.geometry.attributes.position.count; index++) {
      const local = mesh.getVertexPosition(index, new Vector3());
      vertices.push(part.localToWorld(local));
    }
  });
  mixer.stopAllAction();
  assert.ok(vertices.length > 0, `${name} has no vertices`);
  return vertices;
}

/**
 * @param {string} scene
 * @param {number} simulated seconds
 * @returns {{ bodies: Body[], characters: Body[] }}
 */
function stateAt(scene, simulated) {
  const lines = wobble(
    "run",
    scene,
    "--seconds",
    `${simulated}`,
    "--json",
    "--full",
    "--every",
    "999",
  );
  return JSON.parse(lines.trim().split("\n").at(-1) ?? "");
}

/**
 * Asserts that every vertex of a named node is near one of the points.
 * @param {GLTF} gltf
 * @param {string} name
 * @param {number} seconds
 * @param {number[][]} points
 * @param {number} tolerance metres
 */
function assertAmong(gltf, name, seconds, points, tolerance) {
  const expected = points.map((point) => new Vector3().fromArray(point));
  for (const vertex of drawn(gltf, name, seconds)) {
    const isNear = expected.some((point) => point.distanceTo(vertex) < tolerance);
    assert.ok(isNear, `a vertex of ${name} is over ${tolerance} m off`);
  }
}

/**
 * Asserts that the clip at one time shows every body as the simulation has it at another.
 * @param {GLTF} gltf
 * @param {string} scene
 * @param {number} inClip
 * @param {number} simulated
 * @param {number} tolerance metres
 */
function assertMatchesRun(gltf, scene, inClip, simulated, tolerance) {
  for (const body of stateAt(scene, simulated).bodies) {
    const points = body.vertices.length > 0 ? body.vertices : body.particles;
    assertAmong(gltf, body.name, inClip, points, tolerance);
  }
}

test("three.js plays what the simulation did, and moves the colliders", async () => {
  const gltf = await bake(SCENE, "--colliders", "--clip", 'a "drop"');
  assert.equal(gltf.animations[0].name, 'a "drop"');
  assert.equal(gltf.animations[0].duration, 1);
  assertMatchesRun(gltf, SCENE, 0.5, 0.5, 1e-4);
  const turnedCorner = new Vector3(1.05, 1.2, -1.9);
  assert.ok(drawn(gltf, "paddle", 0.5).some((vertex) => vertex.distanceTo(turnedCorner) < 1e-4));
});

test("a later start and another frame rate show the same motion", async () => {
  assertMatchesRun(await bake(SCENE, "--start", "0.25", "--fps", "24"), SCENE, 0.5, 0.75, 1e-4);
});

test("a clip fitted to few targets stays close", async () => {
  const gltf = await bake(SCENE, "--fps", "60", "--targets", "16");
  gltf.scene.traverse((part) => {
    if (part instanceof Mesh) assert.ok(part.geometry.morphAttributes.normal.length <= 16);
  });
  assertMatchesRun(gltf, SCENE, 0.5, 0.5, 0.01);
});

test("bones alone carry a clip, and a tolerance is kept with either means", async () => {
  for (const means of [[], ["--bones", "40"]]) {
    const gltf = await bake(SCENE, "--tolerance", "5", ...means);
    gltf.scene.traverse((part) => {
      if (!(part instanceof Mesh)) return;
      assert.ok((part.morphTargetInfluences?.length ?? 0) <= (means.length > 0 ? 0 : 30));
    });
    assertMatchesRun(gltf, SCENE, 0.5, 0.5, 5e-3);
  }
});

test("a character keeps its skeleton, and gets its cloak and its jiggle", async () => {
  const { bodies, characters } = stateAt(HERO, 0.5);
  for (const options of [[], ["--bones", "96", "--tolerance", "5"]]) {
    const gltf = await bake(HERO, ...options);
    const [body] = gltf.scene.getObjectByName("Body")?.children ?? [];
    assert.ok(body instanceof SkinnedMesh && body.skeleton.getBoneByName("shin_left"));
    const tolerance = options.length > 0 ? 5e-3 : 1e-4;
    assertAmong(gltf, "Body", 0.5, characters[0].vertices, tolerance);
    assertAmong(gltf, "Face", 0.5, characters[0].vertices, 1e-4);
    assertAmong(gltf, "cloak", 0.5, bodies[0].vertices, tolerance);
  }
});

test("a loop ends where it starts", async () => {
  const gltf = await bake(SCENE, "--loop", "--in-place", "--body", "gem");
  const [first, middle, last] = [0, 0.5, 1].map((seconds) => drawn(gltf, "gem", seconds));
  assert.ok(first.every((vertex, index) => vertex.distanceTo(last[index]) < 1e-5));
  assert.ok(first.some((vertex, index) => vertex.distanceTo(middle[index]) > 0.05));
});

test("so does that of a character on bones, which runs on the spot", async () => {
  const gltf = await bake(HERO, "--loop", "--in-place", "--bones", "8");
  for (const name of ["Body", "cloak"]) {
    const [first, middle, last] = [0, 0.5, 1].map((seconds) => drawn(gltf, name, seconds));
    assert.ok(first.every((vertex, index) => vertex.distanceTo(last[index]) < 1e-4));
    assert.ok(middle.every((vertex) => Math.hypot(vertex.x, vertex.z) < 0.6));
  }
});

/**
 * The frames of a second at 30 a second in which a node has any size.
 * @param {GLTF} gltf
 * @param {string} name
 */
function shownFrames(gltf, name) {
  return Array.from({ length: 31 }, (_, frame) => frame).filter((frame) => {
    const vertices = drawn(gltf, name, frame / 30);
    return vertices.some((vertex) => vertex.distanceTo(vertices[0]) > 0);
  });
}

test("things appear and vanish on the very frame, and are right in between", async () => {
  for (const options of [[], ["--targets", "6"]]) {
    const gltf = await bake(CHANGING, "--colliders", ...options);
    assert.deepEqual(shownFrames(gltf, "drop_2"), [9, 10, 11, 12, 13, 14, 15, 16, 17]);
    assert.deepEqual(shownFrames(gltf, "gate"), [6, 7, 8, 9, 10, 11]);
    assertMatchesRun(gltf, CHANGING, 0.5, 0.5, 1e-3);
  }
});

test("a clip keeps its length when all that happens is a coming and a going", async () => {
  const gltf = await bake(CHANGING, "--body", "gate");
  assert.equal(gltf.animations[0].duration, 1);
});

test("a loop brings back what it started with", async () => {
  const gltf = await bake(CHANGING, "--start", "0.3", "--loop=0.2");
  assert.deepEqual(shownFrames(gltf, "drop_1"), [0, 1, 2, 27, 28, 29, 30]);
});

test("a body that is cut gives way to a new mesh on the very frame", async () => {
  const gltf = await bake(SLICED);
  const names = ["block", "block stage 2", "block stage 3"];
  const spans = names
    .map((name) => shownFrames(gltf, name))
    .map((frames) => [frames[0], frames.at(-1)]);
  assert.deepEqual(spans, [
    [0, 8],
    [9, 17],
    [18, 30],
  ]);
});
