// What a simulation reports, in world coordinates. The arrays are copies, which it never changes.
//
// In a flat scene a vector has two numbers, and a spin or a torque has one. A typed array has its rows end to end.

import type { Thing } from "./handles.js";

/** A place and a turn. */
export interface Pose {
  position: number[];
  /** A quaternion: x, y, z, w. */
  orientation: number[];
}

/** One body at one moment. */
export interface BodyState {
  id: Thing;
  name: string;
  /** kg. */
  mass: number;
  /** The centre of mass, m. */
  center: number[];
  /** Of the centre of mass, m/s. */
  velocity: number[];
  /** Inside its visible surface, m³. */
  volume: number;
  /** In a flat scene, what it covers, m². */
  area?: number;
  /** J. */
  kineticEnergy: number;
  /** Stored in its material, J. A balloon's gas is not counted. */
  elasticEnergy: number;
  /** Relative to the world's origin, J. */
  gravitationalEnergy: number;
  /** The corners of the box round it. */
  bounds: { min: number[]; max: number[] };
  /** How many connected pieces it is in. */
  pieces: number;
  /** Of a rigid body: the `position` and `rotation` that would put it where it is. */
  pose?: Pose;
  /** Of a rigid body, degrees a second about the world's axes. */
  spin?: number[];
  /** The middle of each named region, and how that has turned. */
  regions: Record<string, Pose>;
  /** A vector for each particle, m. A blob's go round its outline. */
  particles: Float64Array;
  /** Of the particles, m/s. */
  velocities: Float64Array;
  /** Of its visible mesh, in the order in which they were given, then any that tears added. */
  vertices: Float64Array;
}

/** A skin, which may be a deformable collider, or a character. */
export interface SkinState {
  name: string;
  /** In the order in which they were given, m. */
  vertices: Float64Array;
}

/** A force, N, and its torque about a point, N·m. */
export interface Load {
  force: number[];
  torque: number[];
}

/** What the first of two things feels from the second, as the mean over a frame. The second gets the opposite. */
export interface ContactForce extends Load {
  between: [string, string];
  /** The centre of pressure, m, which the torque is about. */
  point: number[];
}

/** Everything measured at one moment. */
export interface Snapshot {
  time: number;
  /** Those that are in the world: the scene's in its order, then the others as they were added. */
  bodies: BodyState[];
  skins: SkinState[];
  characters: SkinState[];
  /** The figures of each probe, by its name. */
  probes: Record<string, Record<string, number>>;
  /** For each two things that touched in the last frame, if forces are measured. */
  contacts?: ContactForce[];
  /** The body with this name. */
  body(body: Thing | string): BodyState;
  /** The skin or character with this name. */
  skin(skin: Thing | string): SkinState;
}

/** Two things met or parted, or a body came apart, which is then named twice. */
export interface SimulationEvent {
  time: number;
  kind: "begin" | "end" | "tear" | "cut";
  between: [string, string];
}

/** Where a ray met a body. */
export interface Hit {
  body: Thing;
  point: number[];
  distance: number;
  /** The body's nearest. */
  particle: number;
}

/** One bone of a character. */
export interface Bone {
  name: string;
  /** By its place in the list. */
  parent?: number;
  /** From its own coordinates to the file's: 16 numbers, column by column, as three.js has them. */
  rest: Float32Array;
}

/** A surface to draw, always in 3D. Its vertices are split at UV seams and hard edges. */
export interface Mesh {
  name: string;
  /** Its place in the `vertexBuffer`, counted in vertices. */
  firstVertex: number;
  positions: Float32Array;
  normals: Float32Array;
  /** 0.1 is stretched by 10%. */
  strains: Float32Array;
  /** With (0, 0) at the top left of the image; or empty. */
  uvs: Float32Array;
  /** Anticlockwise seen from outside. */
  triangles: Uint32Array;
  /** For each vertex, its row in a snapshot's `vertices`. */
  sources: Uint32Array;
  /** Each material of its file, with the start and the end of its triangles. */
  materials: { name: string; start: number; end: number }[];
  visible: boolean;
}

/** What a body is made of. It changes when the body comes apart. */
export interface Structure {
  /** Of each particle, kg. */
  masses: Float32Array;
  /** For each, the two particles at its ends. */
  springs: Uint32Array;
}
