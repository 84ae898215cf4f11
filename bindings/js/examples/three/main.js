// Three ordinary meshes turn soft and tumble down a staircase. Drag one to throw it, and drag elsewhere to orbit.
// With ?webgl in the address, the same runs on three.js's WebGL renderer.

import { WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import * as THREE from "three/webgpu";
import { device } from "wobble-physics";
import { SoftWorld } from "wobble-physics/three";

const renderer = new URLSearchParams(location.search).has("webgl")
  ? new WebGLRenderer({ antialias: true })
  : new THREE.WebGPURenderer({ antialias: true, device: await device() });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const scene = new THREE.Scene();
scene.background = new THREE.Color("#e2e7ef");
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(3, 8, 5);
sun.castShadow = true;
sun.shadow.mapSize.set(1024, 1024);
sun.shadow.normalBias = 0.03;
scene.add(sun, new THREE.HemisphereLight("white", "#8d93a5", 1.6));

const camera = new THREE.PerspectiveCamera(35);
camera.position.set(6.3, 2.9, 4.6);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(1.5, 0.8, -0.2);
controls.update();

/**
 * @param {THREE.BufferGeometry} geometry
 * @param {string} color
 * @param {[number, number, number]} position
 */
function place(geometry, color, position) {
  const material = new THREE.MeshStandardMaterial({ color, roughness: 0.4, side: THREE.DoubleSide });
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}

// A world starts with a floor of its own, so this one is only to be seen.
const world = await SoftWorld.start(renderer);
place(new THREE.CircleGeometry(40).rotateX(-Math.PI / 2), "#dfe3ea", [0, 0, 0]);
for (let step = 0; step < 5; step++) {
  const height = 0.26 * (5 - step);
  const stair = place(new THREE.BoxGeometry(0.36, height, 3.8), "#c9ced8", [0.36 * step - 0.18, height / 2, 0]);
  await world.addCollider(stair, { friction: 0.2 });
}

const cube = place(new THREE.BoxGeometry(0.55, 0.55, 0.55), "#35c759", [0.1, 1.8, -1.2]);
cube.rotation.z = -0.4;
await world.addBody(cube, { material: { preset: "jelly", young: 22e3 }, velocity: [0.9, 0, 0], friction: 0.3 });

const ring = place(new THREE.TorusGeometry(0.3, 0.13, 16, 40), "#f0303a", [0.1, 1.9, 1.15]);
await world.addBody(ring, { material: "gummy", velocity: [0.9, 0, 0] });

const cloth = place(new THREE.PlaneGeometry(1.5, 1.1).rotateX(-Math.PI / 2), "#2f7fe6", [0.6, 1.6, 0]);
cloth.rotation.z = -0.55;
await world.addBody(cloth, { kind: "cloth", material: "cotton", friction: 1.5, self_contact: false });

const pointer = new THREE.Raycaster();
/** @type {THREE.Plane | undefined} The hand moves across the view, at the depth where it took hold. */
let handPlane;

/** @param {PointerEvent} event */
function rayOf({ clientX, clientY }) {
  pointer.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  return pointer.ray;
}

addEventListener("pointerdown", async (event) => {
  const { origin, direction } = rayOf(event);
  const plane = new THREE.Plane(camera.getWorldDirection(new THREE.Vector3()));
  handPlane = plane;
  const hit = await world.simulation.grab(origin, direction);
  // The button may be up again by now.
  if (!hit || handPlane !== plane) return;
  plane.setFromNormalAndCoplanarPoint(plane.normal, new THREE.Vector3().fromArray(hit.point));
  controls.enabled = false;
});
addEventListener("pointermove", (event) => {
  const hand = handPlane && !controls.enabled && rayOf(event).intersectPlane(handPlane, new THREE.Vector3());
  if (hand) world.simulation.dragTo(hand);
});
addEventListener("pointerup", () => {
  handPlane = undefined;
  controls.enabled = true;
  world.simulation.release();
});

function fit() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", fit);
fit();

renderer.setAnimationLoop(() => {
  world.update();
  renderer.render(scene, camera);
});
