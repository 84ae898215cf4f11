// Between three.js geometries and wobble's meshes.

import { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute, Vector3 } from "three";
import { InputError } from "./errors.js";
import type { Mesh } from "./records.js";

/** The floats of one entry of the vertex buffer, and where the normal starts among them. */
export const STRIDE = 8;
const NORMAL = 4;
/** A mesh is split until no edge is longer than this share of its size, so that it can be seen to bend. */
const LONGEST_EDGE = 0.1;
/** It is not split into more triangles than this. */
const MAX_SPLIT_TRIANGLES = 8000;
/** These are the engine's to give, or would be wrong once the mesh has moved. */
const NOT_CARRIED = new Set(["position", "normal", "tangent", "uv", "skinIndex", "skinWeight"]);

/** A geometry's numbers in plain arrays, whatever its own layout. */
export interface Plain {
  attributes: Map<string, { size: number; values: number[] }>;
  positions: number[];
  triangles: number[];
  /** The material of each vertex. */
  materials: number[];
}

export function plain(geometry: BufferGeometry): Plain {
  const attributes: Plain["attributes"] = new Map();
  for (const [name, attribute] of Object.entries(geometry.attributes)) {
    const size = attribute.itemSize;
    const at = (_: unknown, index: number) => attribute.getComponent(Math.floor(index / size), index % size);
    attributes.set(name, { size, values: Array.from({ length: attribute.count * size }, at) });
  }
  const positions = attributes.get("position")?.values;
  if (!positions) throw new InputError("this mesh's geometry has no positions; give it some");
  const count = positions.length / 3;
  const triangles = geometry.index ? Array.from(geometry.index.array) : Array.from({ length: count }, (_, it) => it);
  const materials = new Array(count).fill(0);
  for (const { start, count, materialIndex = 0 } of geometry.groups) {
    for (const vertex of triangles.slice(start, start + count)) materials[vertex] = materialIndex;
  }
  return { attributes, positions, triangles, materials };
}

/** Splits every triangle in four, as often as it takes. Splitting them all leaves no cracks. */
export function refine(mesh: Plain): void {
  const point = (vertex: number) => new Vector3().fromArray(mesh.positions, 3 * vertex);
  const low = point(0);
  const high = point(0);
  let longest = 0;
  mesh.triangles.forEach((vertex, corner) => {
    low.min(point(vertex));
    high.max(point(vertex));
    const next = mesh.triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    longest = Math.max(longest, point(vertex).distanceTo(point(next)));
  });
  const isCoarse = () => longest > LONGEST_EDGE * low.distanceTo(high);
  for (; isCoarse() && (4 * mesh.triangles.length) / 3 <= MAX_SPLIT_TRIANGLES; longest /= 2) split(mesh);
}

function split(mesh: Plain): void {
  const middles = new Map<string, number>();
  const middle = (a: number, b: number): number => {
    const edge = a < b ? `${a} ${b}` : `${b} ${a}`;
    const known = middles.get(edge);
    if (known !== undefined) return known;
    for (const { size, values } of mesh.attributes.values()) {
      for (let part = 0; part < size; part++) values.push((values[a * size + part] + values[b * size + part]) / 2);
    }
    middles.set(edge, mesh.materials.length);
    return mesh.materials.push(mesh.materials[a]) - 1;
  };
  const whole = mesh.triangles;
  mesh.triangles = [];
  for (let first = 0; first < whole.length; first += 3) {
    const [a, b, c] = whole.slice(first, first + 3);
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    mesh.triangles.push(a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca);
  }
}

/** As the `mesh` of a shape. */
export function meshKeys({ positions, triangles, attributes }: Plain) {
  const uvs = attributes.get("uv")?.values;
  return { positions: new Float32Array(positions), triangles: new Uint32Array(triangles), uvs: uvs && flipped(uvs) };
}

/** wobble's `v` runs down an image, and that of three.js runs up. */
function flipped(uvs: ArrayLike<number>): Float32Array {
  return Float32Array.from(uvs, (value, index) => (index % 2 === 0 ? value : 1 - value));
}

/** A geometry in world coordinates, laid out as the vertex buffer is. It keeps what else its `source` had. */
export function softGeometry(mesh: Mesh, source?: Plain): { geometry: BufferGeometry; vertices: InterleavedBuffer } {
  const vertices = new InterleavedBuffer(new Float32Array(STRIDE * mesh.sources.length), STRIDE);
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new InterleavedBufferAttribute(vertices, 3, 0));
  geometry.setAttribute("normal", new InterleavedBufferAttribute(vertices, 3, NORMAL));
  if (mesh.uvs.length > 0) geometry.setAttribute("uv", new BufferAttribute(flipped(mesh.uvs), 2));
  geometry.setIndex(new BufferAttribute(mesh.triangles, 1));
  if (source) {
    carryOver(source, mesh, geometry);
  } else {
    for (const [index, { start, end }] of mesh.materials.entries())
      geometry.addGroup(3 * start, 3 * (end - start), index);
  }
  return { geometry, vertices };
}

/** Colours, further UVs and materials. */
function carryOver(source: Plain, mesh: Mesh, geometry: BufferGeometry): void {
  const origins = originsOf(mesh, source.materials.length);
  for (const [name, { size, values }] of source.attributes) {
    if (NOT_CARRIED.has(name)) continue;
    const at = (_: unknown, index: number) => values[origins[Math.floor(index / size)] * size + (index % size)];
    geometry.setAttribute(name, new BufferAttribute(Float32Array.from({ length: origins.length * size }, at), size));
  }
  for (let first = 0; first < mesh.triangles.length; first += 3) {
    const material = source.materials[origins[mesh.triangles[first]]];
    const last = geometry.groups.at(-1);
    if (last?.materialIndex === material) last.count += 3;
    else geometry.addGroup(first, 3, material);
  }
}

/** For each vertex, one of the `given` ones. One that a tear has added takes a neighbour's, or else the first. */
function originsOf({ sources, triangles }: Mesh, given: number): Uint32Array {
  const origins = sources.slice();
  for (let first = 0; first < triangles.length; first += 3) {
    const corners = triangles.subarray(first, first + 3);
    const known = corners.find((vertex) => origins[vertex] < given);
    for (const vertex of corners) if (known !== undefined && origins[vertex] >= given) origins[vertex] = origins[known];
  }
  return origins.map((origin) => (origin < given ? origin : 0));
}

/** Writes the vertices that were read back. */
export function fill(vertices: InterleavedBuffer, { positions, normals }: Mesh): void {
  for (let index = 0; index < positions.length; index++) {
    const place = STRIDE * Math.floor(index / 3) + (index % 3);
    vertices.array[place] = positions[index];
    vertices.array[place + NORMAL] = normals[index];
  }
}
