// The part of wobble's scene format that this peer takes: one pinned sheet of cotton. Any other
// key is an error, so that two programs cannot silently be given different work.

import { readFileSync } from "node:fs";
import { parse } from "smol-toml";

/**
 * @typedef {{ min: number[], max: number[] }} Pin
 * @typedef {object} Body
 * @property {{ sheet: number[] }} shape
 * @property {number} resolution
 * @property {{ preset: string, area_density: number }} material
 * @property {boolean} self_contact
 * @property {Pin[]} pin
 * @typedef {{ world: { air_density: number }, body: Body[] }} Scene
 *
 * @typedef {object} Cloth
 * @property {number[][]} points
 * @property {number[][]} triangles
 * @property {boolean[]} pinned
 * @property {number} side In metres.
 * @property {number} mass In kilograms.
 * @property {number} stiffness Of a thread between two particles, N/m.
 * @property {number} dampingRatio
 */

/** The values of wobble's preset. */
const COTTON = { stiffness: 2000, dampingRatio: 0.1 };

/**
 * @param {object} table
 * @param {string[]} keys
 */
function expectKeys(table, keys) {
  const found = Object.keys(table).filter((key) => key !== "name");
  if (found.length !== keys.length || !keys.every((key) => found.includes(key))) {
    throw new Error(`give exactly ${keys.join(", ")}, in place of ${found.join(", ")}`);
  }
}

/**
 * @param {string} path
 * @returns {Body}
 */
function readBody(path) {
  const scene = /** @type {Scene} */ (/** @type {unknown} */ (parse(readFileSync(path, "utf8"))));
  expectKeys(scene, ["world", "body"]);
  const [body] = scene.body;
  expectKeys(scene.world, ["air_density"]);
  expectKeys(body, ["shape", "resolution", "material", "self_contact", "pin"]);
  expectKeys(body.shape, ["sheet"]);
  expectKeys(body.material, ["preset", "area_density"]);
  for (const pin of body.pin) expectKeys(pin, ["min", "max"]);
  const [width, length] = body.shape.sheet;
  if (scene.body.length !== 1 || width !== length || body.material.preset !== "cotton") {
    throw new Error("give one square sheet of cotton");
  }
  if (scene.world.air_density !== 0 || body.self_contact) {
    throw new Error("set air_density = 0 and self_contact = false");
  }
  return body;
}

/**
 * @param {string} path
 * @returns {Cloth}
 */
export function readCloth(path) {
  const body = readBody(path);
  const [side] = body.shape.sheet;
  const cells = body.resolution;
  const points = [];
  const triangles = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const here = points.length;
      const below = here + cells + 1;
      points.push([(column / cells - 0.5) * side, 0, (row / cells - 0.5) * side]);
      if (row < cells && column < cells) {
        triangles.push([here, below, below + 1], [here, below + 1, here + 1]);
      }
    }
  }
  const pinned = points.map((point) =>
    body.pin.some((pin) => point.every((at, axis) => pin.min[axis] <= at && at <= pin.max[axis])),
  );
  const mass = body.material.area_density * side * side;
  return { points, triangles, pinned, side, mass, ...COTTON };
}
