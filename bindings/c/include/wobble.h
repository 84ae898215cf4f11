// wobble: jelly, cloth and balloons on any GPU. Generated from bindings/c/src; do not edit.
//
// - Units are metres, kilograms, seconds and degrees. Y is up, the axes are right-handed, and text is UTF-8.
// - A struct with a field called `opaque` is a handle. Copy it freely. One that is all zeros is never valid.
// - A pointer may be null only where its comment says so, or where its count is 0.
// - An answer that comes as a pointer belongs to the simulation. It lasts until the same function is called on that
//   again, or that is destroyed. Later versions may add fields at the end of such structs.
// - Any thread may make any call. Calls on one simulation take turns.

#ifndef WOBBLE_H
#define WOBBLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Goes up whenever a function or a field is added. Nothing is ever taken away or changed.
#define WOBBLE_API_VERSION 1

// A flag of `wobble_simulation_create`: measures the forces between things from the start.
#define WOBBLE_MEASURE_FORCES 1

// Another: compiles the shaders for every kind of body at the start, so that adding one never waits for that.
#define WOBBLE_EVERY_FEATURE 2

// For `wobble_watch`: nothing.
#define WOBBLE_DETAIL_NONE 0

// The figures of each body, without the particles and vertices.
#define WOBBLE_DETAIL_SUMMARY 1

// Everything.
#define WOBBLE_DETAIL_FULL 2

// How a call went. After any but `WOBBLE_OK`, `wobble_last_error` has the cause and a remedy, and nothing has been
// written to the call's outputs. Later versions may add errors.
typedef enum {
    WOBBLE_OK = 0,
    // A scene, a mesh or a value is wrong, or a thing is no longer in its simulation.
    WOBBLE_ERROR_INPUT = 1,
    // No GPU or software driver can run the shaders.
    WOBBLE_ERROR_NO_ADAPTER = 2,
    // The device failed or was lost. Destroy its simulations; a new one opens it afresh.
    WOBBLE_ERROR_DEVICE = 3,
    // A pointer is null.
    WOBBLE_ERROR_NULL = 4,
    // A handle has been destroyed, or was never given out.
    WOBBLE_ERROR_HANDLE = 5,
    // The library is older than the header.
    WOBBLE_ERROR_VERSION = 6,
    // A fault in wobble. The handle that it happened to can only be destroyed.
    WOBBLE_ERROR_INTERNAL = 7,
} WobbleStatus;

// Later versions may add kinds.
typedef enum {
    // They touch, and did not in the frame before.
    WOBBLE_EVENT_BEGIN = 0,
    // They have parted, or one has been removed.
    WOBBLE_EVENT_END = 1,
    // A crack has opened or grown, under a strain.
    WOBBLE_EVENT_TEAR = 2,
    // The same by a blade.
    WOBBLE_EVENT_CUT = 3,
} WobbleEventKind;

// The description of a world.
typedef struct {
    uint64_t opaque;
} WobbleScene;

// A mesh as arrays, which are copied. In the JSON that goes with it, `"mesh": NAME` stands for it.
typedef struct {
    const char *name;
    // Three for each vertex, m.
    const float *positions;
    // Two for each vertex, with (0, 0) at the top left of the image; or null.
    const float *uvs;
    size_t vertex_count;
    // Three vertices for each triangle, counted from 0.
    const uint32_t *triangles;
    size_t triangle_count;
} WobbleMeshData;

// A world that runs on the GPU.
typedef struct {
    uint64_t opaque;
} WobbleSimulation;

// A saved moment of a simulation.
typedef struct {
    uint64_t opaque;
} WobbleCheckpoint;

// A body of a simulation. Like a collider, a skin and an attachment, it needs no destroying.
typedef struct {
    WobbleSimulation simulation;
    uint64_t opaque;
} WobbleBody;

// A collider or a character.
typedef struct {
    WobbleSimulation simulation;
    uint64_t opaque;
} WobbleCollider;

// A mesh that rides on a body: a decoration, a deformable collider or a sensor.
typedef struct {
    WobbleSimulation simulation;
    uint64_t opaque;
} WobbleSkin;

// A joint from a body to something else.
typedef struct {
    WobbleSimulation simulation;
    uint64_t opaque;
} WobbleAttachment;

// A body that has been cooked ahead of time.
typedef struct {
    uint64_t opaque;
} WobblePrefab;

// In a flat scene z is 0, and a spin or a torque has only z.
typedef struct {
    double x;
    double y;
    double z;
} WobbleVec3;

// A rotation. None is {0, 0, 0, 1}.
typedef struct {
    double x;
    double y;
    double z;
    double w;
} WobbleQuat;

// A place and a turn.
typedef struct {
    WobbleVec3 position;
    WobbleQuat orientation;
} WobblePose;

// Where a ray met a body.
typedef struct {
    WobbleBody body;
    WobbleVec3 point;
    // From the ray's origin, m.
    double distance;
    // The body's nearest.
    uint32_t particle;
} WobbleHit;

// 32 bytes, ready for a vertex buffer.
typedef struct {
    // In the world, m.
    float position[3];
    // 0.1 is stretched by 10%.
    float strain;
    float normal[3];
    float unused;
} WobbleVertex;

// The triangles that have one material of a mesh file. Those that have none come under "".
typedef struct {
    const char *material;
    size_t first_triangle;
    size_t triangle_count;
} WobbleSubmesh;

// The surface of a body, a skin or a character. Its vertices are split at UV seams and hard edges.
typedef struct {
    const char *name;
    bool visible;
    size_t vertex_count;
    const WobbleVertex *vertices;
    // Two for each vertex, with (0, 0) at the top left of the image; or null.
    const float *uvs;
    // For each vertex, its index as it was given, and in a snapshot.
    const uint32_t *sources;
    size_t triangle_count;
    // Three vertices each, anticlockwise seen from outside.
    const uint32_t *triangles;
    size_t submesh_count;
    const WobbleSubmesh *const *submeshes;
} WobbleMesh;

typedef struct {
    size_t count;
    const WobbleMesh *const *items;
} WobbleMeshes;

// What a body is made of. It changes when the body comes apart.
typedef struct {
    size_t particle_count;
    const float *masses;
    size_t spring_count;
    // The two particles at the ends of each.
    const uint32_t *springs;
} WobbleStructure;

typedef struct {
    size_t count;
    const char *const *items;
} WobbleTexts;

// Where a simulation stands.
typedef struct {
    // Seconds since the start.
    double time;
    uint64_t frame;
    // The length of a frame, s.
    double frame_time;
    // In the last frame.
    uint32_t substeps;
    // Goes up when meshes come, go or tear. Until then their indices and UVs hold.
    uint64_t mesh_version;
    // The names of the bodies that went non-finite and were stopped. `wobble_teleport` mends one.
    const WobbleTexts *frozen;
} WobbleInfo;

typedef struct {
    double time;
    WobbleEventKind kind;
    // Their names. A body that comes apart is named twice.
    const char *between[2];
} WobbleEvent;

typedef struct {
    size_t count;
    const WobbleEvent *const *items;
} WobbleEvents;

typedef struct {
    // What would put it where it is. That need not be its centre of mass.
    WobblePose pose;
    // Degrees a second, about the world's axes.
    WobbleVec3 spin;
} WobbleRigidState;

// A named part of a body: its middle, and how it has turned.
typedef struct {
    const char *name;
    WobblePose pose;
} WobbleRegionState;

typedef struct {
    WobbleBody body;
    const char *name;
    double mass;
    // The centre of mass, and its velocity.
    WobbleVec3 center;
    WobbleVec3 velocity;
    // Inside its visible surface.
    double volume;
    // In a flat scene, what it covers; otherwise 0.
    double area;
    double kinetic_energy;
    double elastic_energy;
    double gravitational_energy;
    // The corners of the box round it.
    WobbleVec3 min;
    WobbleVec3 max;
    // How many connected pieces it is in.
    size_t pieces;
    // Null unless it is rigid.
    const WobbleRigidState *rigid;
    size_t region_count;
    const WobbleRegionState *const *regions;
    size_t particle_count;
    const WobbleVec3 *particles;
    const WobbleVec3 *velocities;
    // Of its visible mesh, in the order in which they were given, and then any that tears have added.
    size_t vertex_count;
    const WobbleVec3 *vertices;
} WobbleBodyState;

// A skin, which may be a deformable collider, or a character.
typedef struct {
    const char *name;
    size_t vertex_count;
    const WobbleVec3 *vertices;
} WobbleSkinState;

typedef struct {
    const char *name;
    // Its figures, and their names, such as "fx".
    size_t count;
    const char *const *keys;
    const double *values;
} WobbleProbeState;

// What one thing does to another that it touches, as the mean over a frame.
typedef struct {
    const char *between[2];
    // On the first. The second gets the opposite.
    WobbleVec3 force;
    // On the first, about `point`.
    WobbleVec3 torque;
    // The centre of pressure.
    WobbleVec3 point;
} WobbleContactForce;

// Everything measured at one moment, in world coordinates.
typedef struct {
    double time;
    // The scene's in its order, then the others as they were added.
    size_t body_count;
    const WobbleBodyState *const *bodies;
    size_t skin_count;
    const WobbleSkinState *const *skins;
    size_t character_count;
    const WobbleSkinState *const *characters;
    size_t probe_count;
    const WobbleProbeState *const *probes;
    // None unless forces are measured.
    size_t contact_count;
    const WobbleContactForce *const *contacts;
} WobbleSnapshot;

// One bone of a character.
typedef struct {
    const char *name;
    // The nearest bone above it, by its place in the list, or -1.
    int32_t parent;
    // From its own coordinates to the file's, in the default pose, column by column.
    float rest[16];
} WobbleBone;

typedef struct {
    size_t count;
    const WobbleBone *const *items;
} WobbleBones;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Call it first, with `WOBBLE_API_VERSION`. It fails if the library lacks something that the header has.
WobbleStatus wobble_check_version(uint32_t api_version);

// The library's release, such as "0.1.0".
const char *wobble_version(void);

// The message of this thread's last error, or "" if it has had none. It lasts until the next.
const char *wobble_last_error(void);

// Reads a scene file. A mesh file gives a scene that throws it down a staircase.
WobbleStatus wobble_scene_load(const char *path, WobbleScene *scene);

// Reads a scene from TOML. The paths in it start from the working directory.
WobbleStatus wobble_scene_parse(const char *toml, WobbleScene *scene);

// One of the built-in scenes, such as "staircase".
WobbleStatus wobble_scene_example(const char *name, WobbleScene *scene);

// Builds a scene from a JSON object with a scene file's keys. "{}" is an empty world.
WobbleStatus wobble_scene_build(const char *json, const WobbleMeshData *meshes, size_t mesh_count, WobbleScene *scene);

// Replaces or adds the JSON value at a path such as "cube.material.young" or "body.1".
WobbleStatus wobble_scene_set(WobbleScene scene,
                              const char *path,
                              const char *json,
                              const WobbleMeshData *meshes,
                              size_t mesh_count);

// Simulations that were started from it go on.
WobbleStatus wobble_scene_destroy(WobbleScene scene);

// Starts a scene on the best adapter, and returns once the shaders are compiled. `flags` is 0, or a sum of the two.
// All simulations share one device, which stays open with its shaders until the program ends.
WobbleStatus wobble_simulation_create(WobbleScene scene, uint32_t flags, WobbleSimulation *simulation);

// Frees it, with all the answers that it has given. Its checkpoints have to be destroyed too.
WobbleStatus wobble_simulation_destroy(WobbleSimulation simulation);

// Advances, and waits for the last frame. With 0 frames it only waits.
WobbleStatus wobble_step(WobbleSimulation simulation, uint32_t frames);

// Advances by one frame, and waits only if three are unfinished or something can tear. Events, forces and
// `wobble_latest` are then as many frames old as the GPU is behind.
WobbleStatus wobble_submit_step(WobbleSimulation simulation);

// Goes back to time 0, without the things that were added. Values that were set stay.
WobbleStatus wobble_reset(WobbleSimulation simulation);

// Keeps a copy of everything, on the GPU.
WobbleStatus wobble_save(WobbleSimulation simulation, WobbleCheckpoint *checkpoint);

// Goes to a checkpoint that this simulation saved. The same calls then give the same bits.
WobbleStatus wobble_restore(WobbleSimulation simulation, WobbleCheckpoint checkpoint);

// Frees the copy.
WobbleStatus wobble_checkpoint_destroy(WobbleCheckpoint checkpoint);

// Adds a body from a JSON object with the keys of a [[body]]. It takes part from the next frame on.
WobbleStatus wobble_add_body(WobbleSimulation simulation,
                             const char *json,
                             const WobbleMeshData *meshes,
                             size_t mesh_count,
                             WobbleBody *body);

// The same for a [[collider]].
WobbleStatus wobble_add_collider(WobbleSimulation simulation,
                                 const char *json,
                                 const WobbleMeshData *meshes,
                                 size_t mesh_count,
                                 WobbleCollider *collider);

// The same for a [[character]], which is a collider too.
WobbleStatus wobble_add_character(WobbleSimulation simulation,
                                  const char *json,
                                  const WobbleMeshData *meshes,
                                  size_t mesh_count,
                                  WobbleCollider *character);

// The same for a [[skin]]. Place it round its body as that was added.
WobbleStatus wobble_add_skin(WobbleSimulation simulation,
                             const char *json,
                             const WobbleMeshData *meshes,
                             size_t mesh_count,
                             WobbleSkin *skin);

// The same for an [[attachment]], which holds its part where that is now.
WobbleStatus wobble_add_attachment(WobbleSimulation simulation,
                                   const char *json,
                                   const WobbleMeshData *meshes,
                                   size_t mesh_count,
                                   WobbleAttachment *attachment);

// Cooks a [[body]] for simulations with the dimensions of this one, which can go on stepping on another thread.
// Paths start from the working directory.
WobbleStatus wobble_prefab_create(WobbleSimulation simulation,
                                  const char *json,
                                  const WobbleMeshData *meshes,
                                  size_t mesh_count,
                                  WobblePrefab *prefab);

// Its copies stay.
WobbleStatus wobble_prefab_destroy(WobblePrefab prefab);

// Adds a copy of a prefab, with nothing to cook.
WobbleStatus wobble_add_copy(WobbleSimulation simulation, WobblePrefab prefab, WobblePose pose, WobbleBody *body);

// The body with this name. It is an error if that is not in the world.
WobbleStatus wobble_find_body(WobbleSimulation simulation, const char *name, WobbleBody *body);

// The collider or character with this name. It is an error if that is not in the world.
WobbleStatus wobble_find_collider(WobbleSimulation simulation, const char *name, WobbleCollider *collider);

// The skin with this name. It is an error if that is not in the world.
WobbleStatus wobble_find_skin(WobbleSimulation simulation, const char *name, WobbleSkin *skin);

// The attachment with this name. It is an error if that is not in the world.
WobbleStatus wobble_find_attachment(WobbleSimulation simulation, const char *name, WobbleAttachment *attachment);

// What events, forces and descriptions call it. The text lasts until the next name is asked for.
WobbleStatus wobble_body_name(WobbleBody body, const char **name);

// What events, forces and descriptions call it. The text lasts until the next name is asked for.
WobbleStatus wobble_collider_name(WobbleCollider collider, const char **name);

// What events, forces and descriptions call it. The text lasts until the next name is asked for.
WobbleStatus wobble_skin_name(WobbleSkin skin, const char **name);

// Removes a body, with its skins and attachments.
WobbleStatus wobble_remove_body(WobbleBody body);

// Removes a collider or a character, with all that rides on it or is attached to it.
WobbleStatus wobble_remove_collider(WobbleCollider collider);

// Removes a skin.
WobbleStatus wobble_remove_skin(WobbleSkin skin);

// Lets go.
WobbleStatus wobble_remove_attachment(WobbleAttachment attachment);

// Changes a number that a track could, such as "cube.material.young".
WobbleStatus wobble_set(WobbleSimulation simulation, const char *path, double value);

// The same for a vector, such as "world.wind".
WobbleStatus wobble_set_vector(WobbleSimulation simulation, const char *path, WobbleVec3 value);

// Measures the forces between things from the next frame on, or stops doing so.
WobbleStatus wobble_measure_forces(WobbleSimulation simulation, bool is_wanted);

// Where a collider is, with its tracks and parents applied.
WobbleStatus wobble_collider_pose(WobbleCollider collider, WobblePose *pose);

// Moves a collider there steadily during the next frame. The pose is relative to its parent.
WobbleStatus wobble_move_collider(WobbleCollider collider, WobblePose pose);

// Puts it there at once, hitting nothing on the way.
WobbleStatus wobble_teleport_collider(WobbleCollider collider, WobblePose pose);

// Moves one of a body's pins, counted from 0. The pose is relative to where that started.
WobbleStatus wobble_move_pin(WobbleBody body, size_t pin, WobblePose pose);

// Puts a body there at once, still and in its rest shape.
WobbleStatus wobble_teleport(WobbleBody body, WobblePose pose);

// Replaces all of a body's motion with a velocity, m/s, and a spin, degrees a second.
WobbleStatus wobble_set_velocity(WobbleBody body, WobbleVec3 velocity, WobbleVec3 spin);

// Gives a body an impulse, N s, at its centre of mass.
WobbleStatus wobble_push(WobbleBody body, WobbleVec3 impulse);

// The same at a point in the world.
WobbleStatus wobble_push_at(WobbleBody body, WobbleVec3 impulse, WobbleVec3 point);

// Waits for the first body along a ray. `*hit` is null if there is none.
WobbleStatus wobble_cast_ray(WobbleSimulation simulation,
                             WobbleVec3 origin,
                             WobbleVec3 direction,
                             const WobbleHit **hit);

// The same, and takes hold of the body there. The two share the memory of their answer.
WobbleStatus wobble_grab(WobbleSimulation simulation, WobbleVec3 origin, WobbleVec3 direction, const WobbleHit **hit);

// Pulls what was grabbed towards a point.
WobbleStatus wobble_drag_to(WobbleSimulation simulation, WobbleVec3 point);

// Lets go of what was grabbed.
WobbleStatus wobble_release(WobbleSimulation simulation);

// Tells the blobs that have `follow_cursor` where to go, or that there is no cursor.
WobbleStatus wobble_set_cursor(WobbleSimulation simulation, bool is_there, WobbleVec3 point);

// Cuts all bodies with a blade: a JSON object with the `corners` and `width` of a [[cut]]. Events say which it met.
WobbleStatus wobble_cut(WobbleSimulation simulation, const char *json);

// The same for one body.
WobbleStatus wobble_cut_body(WobbleBody body, const char *json);

// Waits for the meshes as they are now: the bodies', then the skins', then the characters'.
WobbleStatus wobble_read_meshes(WobbleSimulation simulation, const WobbleMeshes **meshes);

// A body's masses and springs.
WobbleStatus wobble_structure(WobbleBody body, const WobbleStructure **structure);

// The clock, and what else is known with no wait.
WobbleStatus wobble_info(WobbleSimulation simulation, const WobbleInfo **info);

// The events since the last call, oldest first.
WobbleStatus wobble_take_events(WobbleSimulation simulation, const WobbleEvents **events);

// The warnings since the last call, each with its remedy. Log them.
WobbleStatus wobble_take_warnings(WobbleSimulation simulation, const WobbleTexts **warnings);

// The mean force of a frame's contacts on the body, skin or collider with this name, N, and their torque about a
// point, N m.
WobbleStatus wobble_force_on(WobbleSimulation simulation,
                             const char *name,
                             WobbleVec3 about,
                             WobbleVec3 *force,
                             WobbleVec3 *torque);

// Waits for the GPU, and measures the world.
WobbleStatus wobble_read(WobbleSimulation simulation, uint32_t detail, const WobbleSnapshot **snapshot);

// Keeps `wobble_latest` fresh with this much detail.
WobbleStatus wobble_watch(WobbleSimulation simulation, uint32_t detail);

// The newest watched state that has come back, with no wait. `*snapshot` is null until one has.
WobbleStatus wobble_latest(WobbleSimulation simulation, const WobbleSnapshot **snapshot);

// A character's bones.
WobbleStatus wobble_bones(WobbleCollider character, const WobbleBones **bones);

// Poses a character in place of its clip, with 16 numbers for each bone, as its `rest` has.
WobbleStatus wobble_set_bones(WobbleCollider character, const float *matrices, size_t bone_count);

// Gives a weight to a character's morph target.
WobbleStatus wobble_set_morph(WobbleCollider character, const char *name, float weight);

// Puts all that a character wears back at its skinned place, as after a respawn.
WobbleStatus wobble_reset_character(WobbleCollider character);

// Adds a copy of a character, and of all that it wears, with nothing to cook.
WobbleStatus wobble_copy_character(WobbleCollider character, WobblePose pose, WobbleCollider *copy);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WOBBLE_H */
