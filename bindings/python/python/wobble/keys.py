"""The keys of a scene, for type checkers and editors. generate_keys.py writes this file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal, Required, TypeAlias, TypedDict

from numpy.typing import NDArray

from ._native import Thing

Word: TypeAlias = str | os.PathLike[str] | Thing
"""Where text is a file's or a thing's name, a path or a handle will do."""


class World(TypedDict, total=False):
    """Gravity, air and the clock."""
    dimensions: int | None
    """3, or 2 for a flat scene, where vectors are `[x, y]` and a rotation is one angle."""
    gravity: Vector | None
    """Acceleration of free fall, m/s²."""
    frame_rate: float | None
    """Steps a second. It sets how often contacts are searched for and results are reported; the
    materials do not depend on it. Higher costs time."""
    substeps: Substeps | None
    """Solver steps within a frame. `'auto'` follows the stiffest body. Too few make a body softer
    than asked, with a warning; too many only cost time."""
    max_substeps: int | None
    """The ceiling on `substeps = 'auto'`. Raise it for stiff or finely cut bodies; frame time grows
    in proportion."""
    max_refinement: float | None
    """A hard hit or a heavy load makes the substeps shorter while it lasts, so that nothing passes
    through. A frame has at most this many times its usual substeps; 1 fixes its cost."""
    wind: Vector | None
    """Velocity of the air, m/s."""
    gusts: Gusts | None
    """Makes the wind vary in time. Default: a steady wind."""
    air_density: float | None
    """kg/m³, for drag, lift and buoyancy. 0 is a vacuum; 1000 moves like water."""
    velocity_decay: float | None
    """Every velocity decays at this rate, 1/s. It finds a state of rest quickly; above about 1,
    falling looks slow."""
    settle: float | None
    """Seconds simulated before time 0, so that the scene starts at rest. Each start waits for
    them."""
    sleep: bool | None
    """Bodies that have come to rest cost next to nothing until something disturbs them. `false`
    keeps them awake, for a motion of under a hundredth of the particles' spacing in a second."""
    bounds: Bounds | None
    """Invisible walls that keep the bodies in. Default: none."""


Vector: TypeAlias = "Sequence[float] | NDArray[Any]"


Substeps: TypeAlias = "Literal['auto'] | int"


class Gusts(TypedDict, total=False):
    """Seeded changes in the wind."""
    strength: float | None
    """Size of a gust as a share of the wind's speed. Above 1 the wind sometimes blows backwards."""
    period: float | None
    """Typical time from one gust to the next, s."""
    seed: int | None
    """The same seed gives the same gusts."""


class Bounds(TypedDict, total=False):
    """A box in the world."""
    min: Required[Vector]
    """The lowest corner, m."""
    max: Required[Vector]
    """The highest corner, m."""


class Camera(TypedDict, total=False):
    """The view, for the window and for `render` alike."""
    position: Vector | None
    """Where the camera stands, m. Default: far enough to frame the scene."""
    target: Vector | None
    """The point that it looks at, m. Default: the middle of the scene."""
    fov: float | None
    """Vertical field of view, degrees. Above about 70 the edges look stretched."""
    follow: Word | None
    """The name of a body or a character that the camera moves with. Default: it stands still."""
    height: float | None
    """Flat scenes only: the height in view, m. Default: enough to frame the scene."""


class Stage(TypedDict, total=False):
    """Background and light."""
    background: Color | None
    """The colour behind everything. Default: a light studio grey."""
    light_direction: Vector | None
    """The direction in which the main light travels; its length does not matter."""
    light_color: Color | None
    """The colour of the main light."""
    light_intensity: float | None
    """Brightness of the main light, as a multiple of the usual. Above about 3 colours wash out."""
    ambient: float | None
    """Brightness of the light from all round, as a multiple of the usual. High values hide
    shadows."""
    environment: Word | None
    """A panorama that lights the scene in place of the studio: a Radiance `.hdr` file, twice as
    wide as high, relative to the scene file. Its brightest part is the main light, and
    `light_direction` is not used. Default: none."""
    environment_rotation: float | None
    """Turns that panorama about the vertical, degrees."""
    grid: bool | None
    """Draws a grid on planes, for a sense of scale."""


Color: TypeAlias = "Word | Sequence[float] | NDArray[Any]"


class Body(TypedDict, total=False):
    """A thing in the world."""
    name: Word | None
    """Names it in output, tracks and `--set`. Default: `body1`, `body2`, and so on."""
    shape: Required[Shape]
    """One of the shapes."""
    parts: Sequence[Word] | None
    """The names of the groups or nodes to use from a mesh file, which `wobble check` lists. They
    stay where the file has them. Default: the whole file."""
    size: float | None
    """Centres the shape on its bounding box and scales its longest side to this, m. Default: the
    shape's own size and origin."""
    scale: Factors | None
    """Multiplies the shape's coordinates and keeps its origin; 0.001 reads millimetres. Not with
    `size`."""
    up: Up | None
    """The axis that points up in a mesh file."""
    position: Vector | None
    """Where the shape's origin goes, m."""
    rotation: Angles | None
    """Degrees about X, then Y, then Z; in a flat scene one angle, anticlockwise."""
    kind: Kind | None
    """How the shape is simulated. Default: `'cloth'` for a sheet or tube, `'network'` for points or
    a scaffold, `'rope'` and `'blob'` for those shapes, otherwise `'solid'`."""
    resolution: int | None
    """Cells along the longest side. Twice as many cost a solid about 16 times the time, and cloth 8
    times. Of a rigid body it sets how finely a detailed shape collides. Default: chosen from the
    kind and shape."""
    material: MaterialChoice | None
    """A preset's name, or a table of values. Default: `'gummy'`; `'cotton'` for cloth, `'latex'`
    for a balloon, `'jelly'` for a blob or with `jiggle`, and `'rubber'` for a rigid body, which
    takes only the density and look."""
    velocity: Vector | None
    """At the start, m/s."""
    spin: Angles | None
    """At the start, degrees a second about the centre of mass."""
    start_scale: Factors | None
    """Starts it squashed, or mirrored if negative, about its centre. The rest shape is
    unchanged."""
    pin: Sequence[Pin] | None
    """Parts that are held in place."""
    regions: Sequence[Region] | None
    """Named parts, whose position and orientation are reported. Each may have its own material and
    look."""
    seam: Sequence[Seam] | None
    """Cloth and balloons: edges that are sewn together."""
    self_contact: bool | None
    """`false` lets the body pass through itself, which is faster."""
    max_speed: float | None
    """No particle moves faster than this, m/s. Default: no limit."""
    diagonals: bool | None
    """Solids and scaffolds: `false` leaves only the springs along the axes, so that it shears and
    collapses."""
    collide_with: CollideWith | None
    """Solids: whether the visible surface or the lattice collides."""
    skin: Placement | None
    """Solids: a shape to show and collide in place of the body's own, placed in the body's frame.
    Default: the body's own shape."""
    link_distance: float | None
    """Networks made from a mesh: particles nearer than this are joined by springs, m. Their number
    grows with its cube. Default: chosen from the spacing of the particles."""
    masses: Masses | None
    """Points: kg, one number for each point alike or a list. Default: 1."""
    velocities: Vectors | None
    """Points: a starting velocity for each, m/s, added to `velocity`."""
    radius: float | None
    """Points and scaffolds: the radius of a particle, m. Default: chosen from their spacing."""
    springs: Sequence[Spring] | None
    """Points: the springs, which are all that acts inside the body."""
    repulsion: Repulsion | None
    """Networks: pushes apart particles that come close. Default: none."""
    labels: Word | None
    """Networks: letters drawn on the particles, one each, in order. Default: none."""
    hull: bool | None
    """Networks in a flat scene: draws the convex hull of the particles."""
    inflation: float | None
    """Balloons: the gas, as a multiple of the shape's own volume. Below 1 it goes limp; high values
    stretch it thin. It fills gradually, and at most doubles in 0.05 s. Default: 1, unless
    `pressure` or `blower` is given."""
    pressure: float | None
    """Balloons: a fixed pressure over the air's, Pa, in place of `inflation`. The skin holds about
    `stretch_stiffness` / diameter; above that it swells to three times its size, with a warning."""
    blower: Blower | None
    """Balloons: a fan that fills it, in place of `inflation`. Air leaves through the holes in the
    shape, except those that are pinned all round."""
    gas_density: float | None
    """Balloons: kg/m³; helium is 0.17. A gas lighter than the air lifts. Default: the air's."""
    firmness: float | None
    """Blobs: 0 is a liquid, 0.5 jelly and 1 rubber."""
    follow_cursor: bool | None
    """Blobs: it is drawn towards the cursor in the window."""
    mass: float | None
    """Rigid bodies: kg, in place of `material.density`. Default: its volume times that density."""
    restitution: float | None
    """Rigid bodies: the share of its speed that it keeps in a bounce off a collider or another
    rigid body. The larger of the two counts."""
    worn_by: Word | None
    """The name of the character that wears it. Place the body round that one's default pose; a part
    of its own file needs no place. Default: none."""
    max_distance: float | None
    """With `worn_by`: the furthest that a particle strays from its skinned place, m. 0 is plain
    skinning. Default: it grows with the distance from the pins."""
    max_distance_from: ColorChannel | None
    """With `max_distance`: the channel of the mesh's vertex colours that multiplies it. The colours
    are then not shown. Default: none."""
    follow_frequency: float | None
    """With `worn_by`: a spring draws each particle to its skinned place at this frequency, Hz.
    Default: 4 for a solid, otherwise 0."""
    jiggle: bool | None
    """Solids with `worn_by`: `true` makes it the character's flesh. It is not drawn and touches
    nothing, and the character's skin within it wobbles with it."""
    friction: float | None
    """Coulomb's coefficient; two surfaces combine as their geometric mean. 0 is ice; above 1,
    things tip over before they slide."""
    thickness: float | None
    """Thickness of the surface in contact, m. Too much makes things hover. Default: chosen from the
    resolution."""
    group: Word | None
    """The contact group that it is in. A scene can have 32."""
    touches: Sequence[Word] | None
    """The groups that it touches; two things touch when each allows the other's group. Default: all
    of them."""
    color: Color | None
    """Replaces a mesh's own colours, or tints a `texture`. Default: the mesh's, or else a different
    one for each body."""
    texture: Word | None
    """A PNG, JPEG, WebP, BMP or TGA file to wrap it in, relative to the scene file. It replaces a
    mesh's own colours. Default: none."""
    texture_repeat: TextureScale | None
    """How many times the texture repeats, or `[across, down]`. Not with `texture_size`. Default:
    once."""
    texture_size: TextureScale | None
    """The width of one copy of the texture, or `[width, height]`, m. Default: 1 on a plane;
    otherwise it is stretched to fit."""
    roughness: float | None
    """0 is glossy, 1 matt. Default: the preset's."""
    sheen: float | None
    """1 reflects as fabric does, in its own colour and at a slant; 0 as a coat of plastic. Default:
    1 for cotton, silk, denim, their woven forms, hemp and nylon, otherwise 0."""
    translucency: float | None
    """0 is opaque; 1 lets light through like clear jelly. Default: the preset's."""
    visible: bool | None
    """`false` hides it; it still collides."""
    outline: Color | None
    """Flat scenes: the colour of a line round it. Default: no line."""
    outline_width: float | None
    """Flat scenes: the width of that line, m. Default: chosen from the view."""
    fill: bool | None
    """Flat scenes: `false` leaves the inside empty."""
    spawn_at: float | None
    """The time at which it appears, s. Default: it is there from the start."""
    remove_at: float | None
    """The time at which it goes, with all that rides on it or holds it, s. Default: never."""
    repeat: Repeat | None
    """Makes copies of it, called `NAME_1`, `NAME_2`, and so on. Default: there is just the one."""


class BoxShape(TypedDict, total=False):
    """Full side lengths, m; centred on the origin."""
    box: Required[Vector]


class SphereShape(TypedDict, total=False):
    """Radius, m; centred on the origin. 3D only."""
    sphere: Required[float]


class SheetShape(TypedDict, total=False):
    """Side lengths `[x, z]`, m; horizontal and centred on the origin. 3D only."""
    sheet: Required[Sequence[float] | NDArray[Any]]


class StairsShape(TypedDict, total=False):
    """Descends along +x from x = 0, stands on y = 0 and is centred in z. 3D only."""
    stairs: Required[Stairs]


class CylinderShape(TypedDict, total=False):
    """Along y, centred on the origin. 3D only."""
    cylinder: Required[Column]


class CapsuleShape(TypedDict, total=False):
    """A cylinder with round ends, along y, centred on the origin. 3D only."""
    capsule: Required[Column]


class TubeShape(TypedDict, total=False):
    """A surface round the y axis, centred on the origin. 3D only."""
    tube: Required[Tube]


class MeshShape(TypedDict, total=False):
    """An OBJ, STL or glTF file, relative to the scene file, or a table of arrays. 3D only."""
    mesh: Required[MeshSource]


class PointsShape(TypedDict, total=False):
    """These particles, in this order, m. Bodies only."""
    points: Required[Vectors]


class RopeShape(TypedDict, total=False):
    """A line of particles that resists bending. Bodies only."""
    rope: Required[Rope]


class PolygonShape(TypedDict, total=False):
    """An outline in the xy plane, extruded along z."""
    polygon: Required[Polygon]


class RandomOutlineShape(TypedDict, total=False):
    """A seeded, rounded outline in the xy plane, extruded along z."""
    random_outline: Required[RandomOutline]


class TextShape(TypedDict, total=False):
    """A line of text in the xy plane, extruded along z."""
    text: Required[Text]


class CircleShape(TypedDict, total=False):
    """Radius, m; centred on the origin. Flat scenes only."""
    circle: Required[float]


class PolylineShape(TypedDict, total=False):
    """An open line through these points, m. Colliders and skins of flat scenes only."""
    polyline: Required[Outline]


class BlobShape(TypedDict, total=False):
    """A ring of particles that keeps its area. Bodies of flat scenes only."""
    blob: Required[Blob]


class ScaffoldShape(TypedDict, total=False):
    """Rows and columns of particles with diagonal springs. Bodies of flat scenes only."""
    scaffold: Required[Scaffold]


Shape: TypeAlias = "Literal['plane'] | BoxShape | SphereShape | SheetShape | StairsShape | CylinderShape | CapsuleShape | TubeShape | MeshShape | PointsShape | RopeShape | PolygonShape | RandomOutlineShape | TextShape | CircleShape | PolylineShape | BlobShape | ScaffoldShape"


class Stairs(TypedDict, total=False):
    """Step i, from 0, fills x from i·run to (i + 1)·run and y from 0 to (steps − i)·rise."""
    steps: int | None
    """The number of steps."""
    rise: float | None
    """Height of a step, m."""
    run: float | None
    """Depth of a step, m."""
    width: float | None
    """Size along z, m."""


class Column(TypedDict, total=False):
    """The size of a cylinder or a capsule."""
    radius: float | None
    """Radius, m."""
    height: float | None
    """Full length, m, a capsule's round ends included."""


class Tube(TypedDict, total=False):
    """The size and ends of a tube."""
    radius: float | None
    """Radius at the bottom, m."""
    height: float | None
    """Length, m."""
    top_radius: float | None
    """Radius at the top, m. Default: `radius`."""
    caps: Caps | None
    """Which ends are closed."""


Caps: TypeAlias = "Literal['none', 'bottom', 'top', 'both']"


MeshSource: TypeAlias = "Word | MeshData"


class MeshData(TypedDict, total=False):
    """A triangle mesh as arrays. It is repaired as a file's would be, and keeps its vertices'
    order."""
    positions: Required[Sequence[Vector] | NDArray[Any]]
    """The vertices, m."""
    triangles: Required[Sequence[Sequence[int] | NDArray[Any]] | NDArray[Any]]
    """Three vertices each, counted from 0."""
    uvs: Outline | None
    """Texture coordinates for each vertex, with (0, 0) at the top left of the image."""


Outline: TypeAlias = "Sequence[Sequence[float] | NDArray[Any]] | NDArray[Any]"


Vectors: TypeAlias = "Sequence[Vector] | NDArray[Any]"


class Rope(TypedDict, total=False):
    """The path and thickness of a rope."""
    length: float | None
    """Length of a straight rope along x, centred on the origin, m."""
    points: Vectors | None
    """Points that the rope passes through, m, in place of `length`."""
    radius: float | None
    """Radius, m. Stiffness in bending grows with its fourth power."""
    curved: bool | None
    """`true` makes its `points` its rest shape, as of a spring or a hook. Otherwise it would rather
    be straight."""


class Polygon(TypedDict, total=False):
    """An extruded polygon."""
    points: Required[Outline]
    """Three or more corners `[x, y]`, m, in either direction."""
    depth: float | None
    """Size along z, m. A flat scene has none."""


class RandomOutline(TypedDict, total=False):
    """A seeded outline."""
    radius: float | None
    """Mean radius, m."""
    points: int | None
    """The number of points on the outline."""
    irregularity: float | None
    """0 is a circle; near 1 the lobes are thin."""
    seed: int | None
    """The same seed gives the same outline."""
    depth: float | None
    """Size along z, m. A flat scene has none."""


class Text(TypedDict, total=False):
    """Extruded letters."""
    string: Required[Word]
    """What it says."""
    height: float | None
    """Height of a capital letter, m."""
    depth: float | None
    """Size along z, m. A flat scene has none."""
    font: Word | None
    """A TrueType or OpenType file, relative to the scene file. Default: a built-in font."""


class Blob(TypedDict, total=False):
    """A ring of particles."""
    radius: float | None
    """Radius, m."""
    points: int | None
    """The number of particles. More give a smoother outline and need more substeps."""


class Scaffold(TypedDict, total=False):
    """A grid of particles, centred on the origin."""
    rows: int | None
    """The number of rows of particles."""
    columns: int | None
    """The number of particles in a row."""
    size: Sequence[float] | NDArray[Any] | None
    """`[width, height]`, m."""
    layout: Layout | None
    """How the rows and columns are laid out."""
    stiffness: float | None
    """Of each spring, N/m. Higher needs more substeps."""
    damping: float | None
    """Of each spring, N·s/m. Too much makes it move as if in syrup."""
    mass: float | None
    """Of each particle, kg."""
    stiffness_variation: float | None
    """Each spring's stiffness differs at random by up to this share."""
    seed: int | None
    """The same seed gives the same stiffnesses."""


Layout: TypeAlias = "Literal['plain', 'graded', 'radial', 'spiral']"


Factors: TypeAlias = "float | Sequence[float] | NDArray[Any]"


Up: TypeAlias = "Literal['y', 'z']"


Angles: TypeAlias = "float | Sequence[float] | NDArray[Any]"


Kind: TypeAlias = "Literal['solid', 'cloth', 'balloon', 'network', 'rope', 'blob', 'rigid']"


MaterialChoice: TypeAlias = "Preset | MaterialTable"


Preset: TypeAlias = "Literal['jelly', 'gummy', 'rubber', 'foam', 'cotton', 'silk', 'denim', 'latex', 'woven_cotton', 'woven_silk', 'woven_denim', 'leather', 'paper', 'clay', 'ball', 'hemp', 'nylon', 'wire']"


class MaterialTable(TypedDict, total=False):
    """A preset with some of its values replaced. Each default is the preset's value."""
    preset: Preset | None
    """Gives the values that are left out, and the look. Default: that of the body's kind."""
    young: float | None
    """Young's modulus of a solid, network or rope, Pa. Substeps grow with its square root; past
    `max_substeps` the body comes out softer, with a warning."""
    poisson: float | None
    """Poisson's ratio: 0 does not bulge when squeezed, 0.5 would keep its volume exactly. Above
    0.47 it needs many more substeps."""
    density: float | None
    """kg/m³. A heavy body sags more; a light one needs more substeps."""
    stretch_stiffness: float | None
    """Of cloth or a balloon, N/m: force per width per strain. Substeps grow with its square
    root."""
    bend_stiffness: float | None
    """Of cloth or a balloon, N·m. Above about 0.01 it behaves like card."""
    area_density: float | None
    """Of cloth or a balloon, kg/m². Heavier cloth heeds the air less."""
    damping_ratio: float | None
    """Of the body's slowest wobble: 0 rings on, 1 returns without a wobble, more creeps back."""
    model: Model | None
    """How a solid, cloth, balloon or rope takes large strains."""
    shear_stiffness: float | None
    """Of cloth or a balloon, N/m. It makes it woven, with threads along its UVs, or else along x.
    They stiffen past 4% of stretch. A hundredth of `stretch_stiffness` drapes as fabric does."""
    yield_strain: float | None
    """Past this strain it keeps a dent, a bend or a crease. Most presets never yield."""
    tear_strain: float | None
    """Past this stretch it tears: 1 is twice its length. No preset tears."""
    strands: int | None
    """Of a rope. With more it bends that many times as easily, and stretches no more. Most presets
    have 1."""


Model: TypeAlias = "Literal['linear', 'neo_hookean']"


class Pin(TypedDict, total=False):
    """A part of a body that is held."""
    name: Word | None
    """Names it for probes and tracks (`'NAME.position'`). Default: none."""
    min: Vector | None
    """With `max`: the lowest corner of a box in the world at the start, m."""
    max: Vector | None
    """With `min`: the highest corner of that box, m."""
    indices: Sequence[int] | NDArray[Any] | None
    """Counted from 0: a mesh's vertices in the file's order, otherwise particles."""
    group: Word | None
    """The name of a group or object in the mesh file."""
    material: Word | None
    """The name of a material in the mesh file."""
    color: Color | None
    """Vertices that are painted this colour in the mesh file."""
    tolerance: float | None
    """How far each sRGB channel, from 0 to 1, may be from `color`. 1 picks everything."""
    region: Word | None
    """The name of one of the body's `regions`."""
    position: Vector | None
    """Moves the held part from where it starts, m."""
    rotation: Angles | None
    """Turns the held part about its centre, degrees."""
    bone: Word | None
    """Of a worn body: the one bone that carries the held part. Default: it follows the nearest
    skin."""


class Region(TypedDict, total=False):
    """A named part of a body."""
    name: Required[Word]
    """Unique within the body."""
    min: Vector | None
    """With `max`: the lowest corner of a box in the world at the start, m."""
    max: Vector | None
    """With `min`: the highest corner of that box, m."""
    indices: Sequence[int] | NDArray[Any] | None
    """Counted from 0: a mesh's vertices in the file's order, otherwise particles."""
    group: Word | None
    """The name of a group or object in the mesh file."""
    material: Word | None
    """The name of a material in the mesh file."""
    color: Color | None
    """Vertices that are painted this colour in the mesh file."""
    tolerance: float | None
    """How far each sRGB channel, from 0 to 1, may be from `color`. 1 picks everything."""
    region: Word | None
    """The name of one of the body's `regions`."""
    within: Placement | None
    """Picks what is inside a shape, which is placed in the world at the start. Default: none."""
    made_of: MaterialChoice | None
    """Its own material: a preset's name, or a table as for `material`. Without a `preset`, what is
    left out is the body's. Of regions that overlap, the later counts. Default: the body's."""
    look: RegionLook | None
    """How it is drawn. Default: as the preset of its `made_of`, or else as the body."""
    max_distance: float | None
    """Of a worn body: takes the place of its `max_distance` here, m. 0 pins. Default: the
    body's."""


class Placement(TypedDict, total=False):
    """A shape and its place. It is turned upright (`up`), sized, rotated and moved, in that
    order."""
    shape: Required[Shape]
    """One of the shapes."""
    parts: Sequence[Word] | None
    """The names of the groups or nodes to use from a mesh file, which `wobble check` lists. They
    stay where the file has them. Default: the whole file."""
    size: float | None
    """Centres the shape on its bounding box and scales its longest side to this, m. Default: the
    shape's own size and origin."""
    scale: Factors | None
    """Multiplies the shape's coordinates and keeps its origin; 0.001 reads millimetres. Not with
    `size`."""
    up: Up | None
    """The axis that points up in a mesh file."""
    position: Vector | None
    """Where the shape's origin goes, m."""
    rotation: Angles | None
    """Degrees about X, then Y, then Z; in a flat scene one angle, anticlockwise."""


class RegionLook(TypedDict, total=False):
    """How a region is drawn."""
    color: Color | None
    """Default: the body's."""
    roughness: float | None
    """0 is glossy, 1 matt. Default: that of the region's preset, or else the body's."""
    sheen: float | None
    """1 reflects as fabric does. Default: likewise."""
    translucency: float | None
    """0 is opaque; 1 lets light through like clear jelly. Default: likewise."""


class Seam(TypedDict, total=False):
    """Pulls two edges of a cloth or a balloon together. They need not be equally long."""
    min: Vector | None
    """With `max`: the lowest corner of a box in the world at the start, m."""
    max: Vector | None
    """With `min`: the highest corner of that box, m."""
    indices: Sequence[int] | NDArray[Any] | None
    """Counted from 0: a mesh's vertices in the file's order, otherwise particles."""
    group: Word | None
    """The name of a group or object in the mesh file."""
    material: Word | None
    """The name of a material in the mesh file."""
    color: Color | None
    """Vertices that are painted this colour in the mesh file."""
    tolerance: float | None
    """How far each sRGB channel, from 0 to 1, may be from `color`. 1 picks everything."""
    region: Word | None
    """The name of one of the body's `regions`."""
    sew_to: Required[Selector]
    """Picks the edge that it is sewn to, with the same keys."""


class Selector(TypedDict, total=False):
    """Picks a part of a body. Where several keys are given, it is the part that meets them all."""
    min: Vector | None
    """With `max`: the lowest corner of a box in the world at the start, m."""
    max: Vector | None
    """With `min`: the highest corner of that box, m."""
    indices: Sequence[int] | NDArray[Any] | None
    """Counted from 0: a mesh's vertices in the file's order, otherwise particles."""
    group: Word | None
    """The name of a group or object in the mesh file."""
    material: Word | None
    """The name of a material in the mesh file."""
    color: Color | None
    """Vertices that are painted this colour in the mesh file."""
    tolerance: float | None
    """How far each sRGB channel, from 0 to 1, may be from `color`. 1 picks everything."""
    region: Word | None
    """The name of one of the body's `regions`."""


CollideWith: TypeAlias = "Literal['skin', 'cage']"


Masses: TypeAlias = "float | Sequence[float] | NDArray[Any]"


class Spring(TypedDict, total=False):
    """A spring between two points: F = −k (l − l₀) − c v."""
    name: Word | None
    """Names it for probes and tracks (`'NAME.length'`). Default: none."""
    ends: Required[Sequence[int] | NDArray[Any]]
    """The two points, counted from 0."""
    stiffness: float | None
    """k, N/m. Substeps grow with its square root. Default: 100."""
    damping: float | None
    """c, N·s/m. Above 2 √(k m) it creeps back without a wobble. Default: 0."""
    damping_ratio: float | None
    """In place of `damping`: c as a share of critical damping, on the reduced mass of the ends."""
    strength: float | None
    """In place of `stiffness`: the unitless strength of p5.js and Matter.js."""
    drag: float | None
    """In place of `damping`: the unitless damping of p5.js and Matter.js."""
    length: float | None
    """l₀, m. Default: the distance between the ends at the start."""


class Repulsion(TypedDict, total=False):
    """A push between any two particles of a body that come close."""
    distance: float | None
    """The push starts at this distance, m. Above the particles' spacing it swells the body."""
    strength: float | None
    """Force per metre inside that distance, N/m. Higher needs more substeps."""


class Blower(TypedDict, total=False):
    """A fan whose flow falls as the pressure rises."""
    flow: float | None
    """Flow against no pressure, m³/s. 0 turns it off."""
    max_pressure: float | None
    """The pressure at which the flow stops, Pa. Too much stretches the fabric."""


ColorChannel: TypeAlias = "Literal['red', 'green', 'blue']"


TextureScale: TypeAlias = "float | Sequence[float] | NDArray[Any]"


class Repeat(TypedDict, total=False):
    """Copies in a grid, in a row, one after another, or all three."""
    grid: Sequence[int] | NDArray[Any] | None
    """The number of copies along each axis. Default: one."""
    spacing: Vector | None
    """From one copy of the grid to the next along each axis, m."""
    count: int | None
    """How many times the whole grid, or the one thing, is made."""
    step: Vector | None
    """Each time, it is this much further on, m."""
    every: float | None
    """Each time, `spawn_at` and `remove_at` are this much later, s."""
    scatter: Vector | None
    """Each copy is moved at random by up to this, either way along each axis, m."""
    tumble: Angles | None
    """Up to this is added at random to each copy's `rotation`, either way, degrees."""
    seed: int | None
    """The same seed gives the same scatter and tumble."""


class Collider(TypedDict, total=False):
    """A thing in the world."""
    name: Word | None
    """Names it in events, tracks and `--set`. Default: `floor` for a plane, `stairs` for stairs,
    otherwise `collider1`, `collider2`, and so on."""
    shape: Required[Shape]
    """One of the shapes."""
    parts: Sequence[Word] | None
    """The names of the groups or nodes to use from a mesh file, which `wobble check` lists. They
    stay where the file has them. Default: the whole file."""
    size: float | None
    """Centres the shape on its bounding box and scales its longest side to this, m. Default: the
    shape's own size and origin."""
    scale: Factors | None
    """Multiplies the shape's coordinates and keeps its origin; 0.001 reads millimetres. Not with
    `size`."""
    up: Up | None
    """The axis that points up in a mesh file."""
    position: Vector | None
    """Where the shape's origin goes, m."""
    rotation: Angles | None
    """Degrees about X, then Y, then Z; in a flat scene one angle, anticlockwise."""
    parent: Word | None
    """The name of another collider or of a character that it rides on; `position` and `rotation`
    are then in that one's frame. Default: none."""
    bone: Word | None
    """The bone of that character that it rides on. `position` then counts from the bone's joint,
    along the character's axes in its default pose. Default: none."""
    sensor: bool | None
    """`true` reports events and stops nothing."""
    restitution: float | None
    """The share of its speed that a rigid body keeps in a bounce off it. The larger of the two
    counts."""
    friction: float | None
    """Coulomb's coefficient; two surfaces combine as their geometric mean. 0 is ice; above 1,
    things tip over before they slide."""
    thickness: float | None
    """Thickness of the surface in contact, m. Too much makes things hover. Default: chosen from the
    resolution."""
    group: Word | None
    """The contact group that it is in. A scene can have 32."""
    touches: Sequence[Word] | None
    """The groups that it touches; two things touch when each allows the other's group. Default: all
    of them."""
    color: Color | None
    """Replaces a mesh's own colours, or tints a `texture`. Default: the mesh's, or else a different
    one for each body."""
    texture: Word | None
    """A PNG, JPEG, WebP, BMP or TGA file to wrap it in, relative to the scene file. It replaces a
    mesh's own colours. Default: none."""
    texture_repeat: TextureScale | None
    """How many times the texture repeats, or `[across, down]`. Not with `texture_size`. Default:
    once."""
    texture_size: TextureScale | None
    """The width of one copy of the texture, or `[width, height]`, m. Default: 1 on a plane;
    otherwise it is stretched to fit."""
    roughness: float | None
    """0 is glossy, 1 matt. Default: the preset's."""
    sheen: float | None
    """1 reflects as fabric does, in its own colour and at a slant; 0 as a coat of plastic. Default:
    1 for cotton, silk, denim, their woven forms, hemp and nylon, otherwise 0."""
    translucency: float | None
    """0 is opaque; 1 lets light through like clear jelly. Default: the preset's."""
    visible: bool | None
    """`false` hides it; it still collides."""
    outline: Color | None
    """Flat scenes: the colour of a line round it. Default: no line."""
    outline_width: float | None
    """Flat scenes: the width of that line, m. Default: chosen from the view."""
    fill: bool | None
    """Flat scenes: `false` leaves the inside empty."""
    spawn_at: float | None
    """The time at which it appears, s. Default: it is there from the start."""
    remove_at: float | None
    """The time at which it goes, with all that rides on it or holds it, s. Default: never."""
    repeat: Repeat | None
    """Makes copies of it, called `NAME_1`, `NAME_2`, and so on. Default: there is just the one."""


class Character(TypedDict, total=False):
    """A thing in the world."""
    name: Word | None
    """Names it in `worn_by`, events, tracks and `--set`. Default: `character1`, `character2`, and
    so on."""
    mesh: Required[Word]
    """A glTF file, relative to the scene file."""
    clip: ClipChoice | None
    """The name of the clip that it plays, or its number from 0; `wobble check` lists them. Default:
    it stands in its default pose."""
    speed: float | None
    """Multiplies the clip's pace. 0 holds one pose, and below that it plays backwards."""
    start: float | None
    """The time in the clip at which it starts, s."""
    loop: bool | None
    """`true` plays the clip again and again. Otherwise it holds its last pose."""
    stagger: float | None
    """With `repeat`: each copy starts this much later in the clip than the one before, s."""
    parts: Sequence[Word] | None
    """The names of the only parts or bones that are there. Default: the whole file."""
    hide: Sequence[Word] | None
    """The names of parts or bones that are neither seen nor felt."""
    size: float | None
    """Centres its default pose on its bounding box and scales the longest side to this, m. Default:
    the file's own size and origin."""
    scale: Factors | None
    """Multiplies the file's coordinates and keeps its origin; 0.01 reads centimetres. Not with
    `size`."""
    up: Up | None
    """The axis that points up in the file."""
    position: Vector | None
    """Where the file's origin goes, m."""
    rotation: Angles | None
    """Degrees about X, then Y, then Z."""
    collide_with: CharacterCollideWith | None
    """What stops bodies: its deforming surface, or capsules that are fitted to its bones, which
    cost less."""
    resolution: int | None
    """Edges along its longest side in the surface that collides, or that the capsules are fitted
    to."""
    max_felt_speed: float | None
    """What it wears feels its travel only up to this speed, m/s, and is carried along with the
    rest. Default: no limit."""
    max_felt_spin: float | None
    """The same for changes of its `rotation`, degrees a second. Default: no limit."""
    friction: float | None
    """Coulomb's coefficient; two surfaces combine as their geometric mean. 0 is ice; above 1,
    things tip over before they slide."""
    thickness: float | None
    """Thickness of the surface in contact, m. Too much makes things hover. Default: chosen from the
    resolution."""
    group: Word | None
    """The contact group that it is in. A scene can have 32."""
    touches: Sequence[Word] | None
    """The groups that it touches; two things touch when each allows the other's group. Default: all
    of them."""
    color: Color | None
    """Replaces a mesh's own colours, or tints a `texture`. Default: the mesh's, or else a different
    one for each body."""
    texture: Word | None
    """A PNG, JPEG, WebP, BMP or TGA file to wrap it in, relative to the scene file. It replaces a
    mesh's own colours. Default: none."""
    texture_repeat: TextureScale | None
    """How many times the texture repeats, or `[across, down]`. Not with `texture_size`. Default:
    once."""
    texture_size: TextureScale | None
    """The width of one copy of the texture, or `[width, height]`, m. Default: 1 on a plane;
    otherwise it is stretched to fit."""
    roughness: float | None
    """0 is glossy, 1 matt. Default: the preset's."""
    sheen: float | None
    """1 reflects as fabric does, in its own colour and at a slant; 0 as a coat of plastic. Default:
    1 for cotton, silk, denim, their woven forms, hemp and nylon, otherwise 0."""
    translucency: float | None
    """0 is opaque; 1 lets light through like clear jelly. Default: the preset's."""
    visible: bool | None
    """`false` hides it; it still collides."""
    outline: Color | None
    """Flat scenes: the colour of a line round it. Default: no line."""
    outline_width: float | None
    """Flat scenes: the width of that line, m. Default: chosen from the view."""
    fill: bool | None
    """Flat scenes: `false` leaves the inside empty."""
    spawn_at: float | None
    """The time at which it appears, s. Default: it is there from the start."""
    remove_at: float | None
    """The time at which it goes, with all that rides on it or holds it, s. Default: never."""
    repeat: Repeat | None
    """Makes copies of it, called `NAME_1`, `NAME_2`, and so on. Default: there is just the one."""


ClipChoice: TypeAlias = "Word | int"


CharacterCollideWith: TypeAlias = "Literal['surface', 'capsules']"


class Skin(TypedDict, total=False):
    """A massless mesh that rides on a body: a decoration, a deformable collider or a sensor. It is
    placed in the world as it is at the start."""
    name: Word | None
    """Names it in output and events. Default: `skin1`, `skin2`, and so on."""
    body: Required[Word]
    """The name of the body that carries it."""
    region: Word | None
    """The name of the region of that body which carries it. Default: the whole body."""
    shape: Required[Shape]
    """One of the shapes."""
    parts: Sequence[Word] | None
    """The names of the groups or nodes to use from a mesh file, which `wobble check` lists. They
    stay where the file has them. Default: the whole file."""
    size: float | None
    """Centres the shape on its bounding box and scales its longest side to this, m. Default: the
    shape's own size and origin."""
    scale: Factors | None
    """Multiplies the shape's coordinates and keeps its origin; 0.001 reads millimetres. Not with
    `size`."""
    up: Up | None
    """The axis that points up in a mesh file."""
    position: Vector | None
    """Where the shape's origin goes, m."""
    rotation: Angles | None
    """Degrees about X, then Y, then Z; in a flat scene one angle, anticlockwise."""
    bind: Bind | None
    """How its vertices follow the body: `'cells'` embeds each in the nearest cell, `{ indices =
    [...] }` names a particle for each, and `{ nearest = distance }` takes the nearest particle
    within that many metres."""
    collide: bool | None
    """`true` makes it collide, on behalf of its body."""
    self_contact: bool | None
    """`true` makes it collide with itself."""
    sensor: bool | None
    """`true` reports events and stops nothing."""
    friction: float | None
    """Coulomb's coefficient; two surfaces combine as their geometric mean. 0 is ice; above 1,
    things tip over before they slide."""
    thickness: float | None
    """Thickness of the surface in contact, m. Too much makes things hover. Default: chosen from the
    resolution."""
    group: Word | None
    """The contact group that it is in. A scene can have 32."""
    touches: Sequence[Word] | None
    """The groups that it touches; two things touch when each allows the other's group. Default: all
    of them."""
    color: Color | None
    """Replaces a mesh's own colours, or tints a `texture`. Default: the mesh's, or else a different
    one for each body."""
    texture: Word | None
    """A PNG, JPEG, WebP, BMP or TGA file to wrap it in, relative to the scene file. It replaces a
    mesh's own colours. Default: none."""
    texture_repeat: TextureScale | None
    """How many times the texture repeats, or `[across, down]`. Not with `texture_size`. Default:
    once."""
    texture_size: TextureScale | None
    """The width of one copy of the texture, or `[width, height]`, m. Default: 1 on a plane;
    otherwise it is stretched to fit."""
    roughness: float | None
    """0 is glossy, 1 matt. Default: the preset's."""
    sheen: float | None
    """1 reflects as fabric does, in its own colour and at a slant; 0 as a coat of plastic. Default:
    1 for cotton, silk, denim, their woven forms, hemp and nylon, otherwise 0."""
    translucency: float | None
    """0 is opaque; 1 lets light through like clear jelly. Default: the preset's."""
    visible: bool | None
    """`false` hides it; it still collides."""
    outline: Color | None
    """Flat scenes: the colour of a line round it. Default: no line."""
    outline_width: float | None
    """Flat scenes: the width of that line, m. Default: chosen from the view."""
    fill: bool | None
    """Flat scenes: `false` leaves the inside empty."""


class IndicesBind(TypedDict, total=False):
    """Each follows the particle that is listed for it."""
    indices: Required[Sequence[int] | NDArray[Any]]


class NearestBind(TypedDict, total=False):
    """Each follows the nearest particle, which must be within this many metres."""
    nearest: Required[float]


Bind: TypeAlias = "Literal['cells'] | IndicesBind | NearestBind"


class Attachment(TypedDict, total=False):
    """A joint, and when it takes hold."""
    name: Word | None
    """Names it for `--set`. Default: none."""
    body: Required[Word]
    """The name of the body that is held."""
    min: Vector | None
    """With `max`: the lowest corner of a box in the world at the start, m."""
    max: Vector | None
    """With `min`: the highest corner of that box, m."""
    indices: Sequence[int] | NDArray[Any] | None
    """Counted from 0: a mesh's vertices in the file's order, otherwise particles."""
    group: Word | None
    """The name of a group or object in the mesh file."""
    material: Word | None
    """The name of a material in the mesh file."""
    color: Color | None
    """Vertices that are painted this colour in the mesh file."""
    tolerance: float | None
    """How far each sRGB channel, from 0 to 1, may be from `color`. 1 picks everything."""
    region: Word | None
    """The name of one of the body's `regions`."""
    to: Required[To]
    """The name of another body, a collider or a character, or a point in the world, m."""
    sew_to: Selector | None
    """Makes it a seam: the edge of cloth that is picked is pulled to the one that this picks of
    `to`. Default: none."""
    bone: Word | None
    """The bone of that character that holds it. Default: none, so it follows only the character's
    travel."""
    stiffness: float | None
    """Of the whole joint, N/m. Default: rigid."""
    damping: float | None
    """Of a joint with a `stiffness`, N·s/m. Too much makes it creep."""
    release_at: float | None
    """The time at which it lets go, s. Default: never."""
    collide: bool | None
    """With a rigid body at either end: whether the two ends still collide. Default: `false` if the
    other is a rope or rigid too, otherwise `true`."""
    attach_at: float | None
    """The time at which it takes hold, s. The part is picked at the start, and is held where it is
    at this time."""


To: TypeAlias = "Word | Vector"


class Cut(TypedDict, total=False):
    """One stroke of a blade. The blade itself is not drawn, and pushes nothing."""
    at: float | None
    """s."""
    body: Word | None
    """The name of the one body that it cuts. Default: all that cross it."""
    corners: Required[Vectors]
    """Three or more, in order round a flat convex area in the world, m."""
    width: float | None
    """The gap that it leaves in a solid, m, up to a cell. No mass is lost."""


class Probe(TypedDict, total=False):
    """Records one particle, spring or pin of a body, or what touches it."""
    name: Word | None
    """Names its figures in the output. Default: `probe1`, `probe2`, and so on."""
    body: Required[Word]
    """The name of the body."""
    particle: int | None
    """Records the motion of this particle, counted from 0."""
    spring: IndexOrName | None
    """Records the length and force of one of the body's `springs`, by index or name."""
    pin: IndexOrName | None
    """Records the reaction of one of the body's pins, by index or name."""
    contact: Touching | None
    """Records the force with which the thing of this name pushes the body, and its torque about the
    centre of mass. `true` adds up all that touches it."""


IndexOrName: TypeAlias = "int | Word"


Touching: TypeAlias = "bool | Word"


class Animate(TypedDict, total=False):
    """Changes one value with time, through keys or as a wave."""
    target: Required[Word]
    """The path of the value, such as `'plate.position'` or `'world.wind'`."""
    times: Sequence[float] | NDArray[Any] | None
    """The times of the keys, s, rising. The value is held before the first and after the last."""
    values: Sequence[Numbers] | NDArray[Any] | None
    """The value at each of `times`, in the target's unit. Angles are not wrapped, so 0 to 720 is
    two turns."""
    loop: bool | None
    """`true` starts again from the first key on reaching the last."""
    ease: Ease | None
    """`'smooth'` slows to a stop at each key."""
    wave: Wave | None
    """A sine wave, in place of `times` and `values`."""


Numbers: TypeAlias = "float | Sequence[float] | NDArray[Any]"


Ease: TypeAlias = "Literal['linear', 'smooth']"


class Wave(TypedDict, total=False):
    """center + amplitude · sin(360° · t / period + phase)."""
    amplitude: Required[Numbers]
    """The greatest distance from `center`, in the target's unit."""
    period: float | None
    """The time of one cycle, s. Below a few frames, raise `world.frame_rate`."""
    phase: float | None
    """Degrees."""
    center: Numbers | None
    """The middle value. Default: the value that the scene gives the target."""


class Scene(TypedDict, total=False):
    """A wobble scene. Units are metres, kilograms, seconds and degrees; Y is up."""
    format: int | None
    """The version of the file format. A newer one than the program knows is refused."""
    world: World | None
    """Gravity, air and the clock."""
    camera: Camera | None
    """The view."""
    stage: Stage | None
    """Background and light."""
    body: Sequence[Body] | None
    """The bodies, soft and rigid."""
    collider: Sequence[Collider] | None
    """Obstacles, which bodies do not move. There is no floor unless one of these is a plane."""
    character: Sequence[Character] | None
    """Animated figures, which can wear bodies."""
    skin: Sequence[Skin] | None
    """Massless meshes that ride on bodies."""
    attachment: Sequence[Attachment] | None
    """Joints from bodies to other things."""
    cut: Sequence[Cut] | None
    """Strokes of a blade."""
    probe: Sequence[Probe] | None
    """Measurements."""
    animate: Sequence[Animate] | None
    """Values that change with time."""
