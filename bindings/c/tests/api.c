// Uses the library as a program would, and as one with mistakes would.

#include <math.h>

#include "check.h"

static const WobbleVec3 ZERO = {0, 0, 0};

static WobblePose at(double x, double y, double z) { return (WobblePose){{x, y, z}, {0, 0, 0, 1}}; }

static bool near(double value, double expected, double tolerance) { return fabs(value - expected) <= tolerance; }

static const WobbleSnapshot *read_all(WobbleSimulation simulation) {
    const WobbleSnapshot *snapshot = NULL;
    OK(wobble_read(simulation, WOBBLE_DETAIL_FULL, &snapshot));
    return snapshot;
}

static WobbleBody add_cube(WobbleSimulation simulation) {
    WobbleBody cube;
    const char *keys = JSON({"name": "cube", "shape": {"box": [0.2, 0.2, 0.2]}, "resolution": 3,
                             "position": [0, 0.11, 0], "material": {"density": 1000}, "kind": null});
    OK(wobble_add_body(simulation, keys, NULL, 0, &cube));
    return cube;
}

static void mistakes_are_errors(WobbleSimulation simulation) {
    WobbleScene scene;
    WobbleBody body;
    FAILS(WOBBLE_ERROR_VERSION, "came with the header", wobble_check_version(WOBBLE_API_VERSION + 1));
    FAILS(WOBBLE_ERROR_NULL, "`path`", wobble_scene_load(NULL, &scene));
    FAILS(WOBBLE_ERROR_NULL, "`scene`", wobble_scene_example("staircase", NULL));
    FAILS(WOBBLE_ERROR_NULL, "`snapshot`", wobble_read(simulation, WOBBLE_DETAIL_FULL, NULL));
    FAILS(WOBBLE_ERROR_NULL, "`meshes`", wobble_add_body(simulation, "{}", NULL, 1, &body));
    FAILS(WOBBLE_ERROR_NULL, "`body`", wobble_add_body(simulation, JSON({"shape": {"sphere": 1}}), NULL, 0, NULL));
    FAILS(WOBBLE_ERROR_INPUT, "UTF-8", wobble_scene_parse("\xff", &scene));
    FAILS(WOBBLE_ERROR_INPUT, "scene:1", wobble_scene_parse("[[body]", &scene));
    FAILS(WOBBLE_ERROR_INPUT, "not valid JSON", wobble_add_body(simulation, "shape = 1", NULL, 0, &body));
    FAILS(WOBBLE_ERROR_INPUT, "did you mean `shape`", wobble_add_body(simulation, JSON({"shap": 1}), NULL, 0, &body));
    FAILS(WOBBLE_ERROR_INPUT, "is not used",
          wobble_add_body(simulation, JSON({"shape": {"sphere": 1}}), &CORNER, 1, &body));
    WobbleMeshData short_of_vertices = CORNER;
    short_of_vertices.vertex_count = 3;
    FAILS(WOBBLE_ERROR_INPUT, "triangle",
          wobble_add_body(simulation, JSON({"shape": {"mesh": "corner"}}), &short_of_vertices, 1, &body));
    EXPECT(read_all(simulation)->body_count == 0);
    body = add_cube(simulation);
    FAILS(WOBBLE_ERROR_INPUT, "no rotation", wobble_teleport(body, (WobblePose){ZERO, {0, 0, 0, 0}}));
    FAILS(WOBBLE_ERROR_INPUT, "finite", wobble_push(body, (WobbleVec3){NAN, 0, 0}));
}

static void stale_handles_are_errors(WobbleSimulation simulation) {
    WobbleScene scene;
    WobbleSimulation other;
    WobbleCheckpoint state;
    FAILS(WOBBLE_ERROR_HANDLE, "never created", wobble_step((WobbleSimulation){0}, 1));
    OK(wobble_scene_build("{}", NULL, 0, &scene));
    FAILS(WOBBLE_ERROR_HANDLE, "simulation", wobble_step((WobbleSimulation){scene.opaque}, 1));
    OK(wobble_simulation_create(scene, WOBBLE_EVERY_FEATURE + WOBBLE_MEASURE_FORCES, &other));
    OK(wobble_scene_destroy(scene));
    FAILS(WOBBLE_ERROR_HANDLE, "destroyed", wobble_scene_destroy(scene));

    const WobbleBody orphan = add_cube(other);
    OK(wobble_save(other, &state));
    OK(wobble_simulation_destroy(other));
    FAILS(WOBBLE_ERROR_HANDLE, "destroyed", wobble_push(orphan, ZERO));
    FAILS(WOBBLE_ERROR_INPUT, "another simulation", wobble_restore(simulation, state));
    OK(wobble_checkpoint_destroy(state));
    FAILS(WOBBLE_ERROR_HANDLE, "destroyed", wobble_restore(simulation, state));

    const WobbleBody first = add_cube(simulation);
    OK(wobble_remove_body(first));
    add_cube(simulation);
    FAILS(WOBBLE_ERROR_INPUT, "removed", wobble_push(first, ZERO));
}

static void a_cube_lands_and_presses_with_its_weight(WobbleSimulation simulation) {
    const WobbleBody cube = add_cube(simulation);
    OK(wobble_watch(simulation, WOBBLE_DETAIL_SUMMARY));
    OK(wobble_step(simulation, 60));
    const WobbleEvents *events = NULL;
    OK(wobble_take_events(simulation, &events));
    EXPECT(events->count > 0 && events->items[0]->kind == WOBBLE_EVENT_BEGIN);
    EXPECT(strcmp(events->items[0]->between[1], "floor") == 0);
    WobbleVec3 force;
    WobbleVec3 torque;
    OK(wobble_force_on(simulation, "cube", ZERO, &force, &torque));
    EXPECT(near(force.y, 8 * 9.81, 4));
    const WobbleSnapshot *snapshot = read_all(simulation);
    EXPECT(snapshot->contact_count == 1 && snapshot->contacts[0]->force.y == force.y);
    EXPECT(snapshot->bodies[0]->body.opaque == cube.opaque && snapshot->bodies[0]->rigid == NULL);
    const WobbleSnapshot *latest = NULL;
    OK(wobble_latest(simulation, &latest));
    EXPECT(latest != NULL && near(latest->bodies[0]->center.y, snapshot->bodies[0]->center.y, 1e-3));
    OK(wobble_watch(simulation, WOBBLE_DETAIL_NONE));

    const WobbleStructure *structure = NULL;
    const WobbleHit *hit = NULL;
    OK(wobble_structure(cube, &structure));
    EXPECT(structure->particle_count == snapshot->bodies[0]->particle_count && structure->spring_count > 0);
    OK(wobble_cast_ray(simulation, (WobbleVec3){0, 1, 0}, (WobbleVec3){0, -1, 0}, &hit));
    EXPECT(hit != NULL && near(hit->distance, 0.8, 0.02));
    OK(wobble_cast_ray(simulation, (WobbleVec3){0, 1, 0}, (WobbleVec3){0, 1, 0}, &hit));
    EXPECT(hit == NULL);
}

static void a_restore_repeats_a_push(WobbleSimulation simulation) {
    const WobbleBody cube = add_cube(simulation);
    WobbleCheckpoint state;
    OK(wobble_save(simulation, &state));
    double ends[2];
    for (int run = 0; run < 2; run++) {
        OK(wobble_restore(simulation, state));
        OK(wobble_push(cube, (WobbleVec3){8, 24, 0}));
        OK(wobble_step(simulation, 12));
        ends[run] = read_all(simulation)->bodies[0]->center.x;
    }
    EXPECT(near(ends[0], 0.2, 0.01) && ends[0] == ends[1]);
    OK(wobble_checkpoint_destroy(state));
}

static void arrays_make_a_cage_and_a_deformable_collider(WobbleSimulation simulation) {
    WobbleBody body;
    WobbleSkin skin;
    WobbleCollider hand;
    WobbleAttachment grip;
    const char *caged =
        JSON({"name": "caged", "shape": {"mesh": "corner"}, "resolution": 3, "position": [0, 1, 0],
              "skin": {"shape": {"sphere": 0.03}, "position": [0.04, 0.04, 0.04]}});
    const char *shell = JSON({"body": "caged", "shape": {"mesh": "corner"}, "position": [0, 1, 0], "collide": true});
    OK(wobble_add_body(simulation, caged, &CORNER, 1, &body));
    OK(wobble_add_skin(simulation, shell, &CORNER, 1, &skin));
    OK(wobble_add_collider(simulation, JSON({"name": "hand", "shape": {"sphere": 0.01},
                                             "position": [0, 2, 0]}), NULL, 0,
                                             &hand));
    OK(wobble_add_attachment(simulation, JSON({"body": "caged", "to": "hand"}), NULL, 0, &grip));
    for (int frame = 1; frame <= 20; frame++) {
        OK(wobble_move_collider(hand, at(0.01 * frame, 2, 0)));
        OK(wobble_submit_step(simulation));
    }
    const WobbleSkinState *carried = read_all(simulation)->skins[0];
    EXPECT(carried->vertex_count == 4 && near(carried->vertices[1].x, 0.4, 0.005));

    const WobbleMeshes *meshes = NULL;
    const char *name = NULL;
    OK(wobble_read_meshes(simulation, &meshes));
    OK(wobble_skin_name(skin, &name));
    const WobbleMesh *drawn = meshes->items[1];
    EXPECT(meshes->count == 2 && strcmp(drawn->name, name) == 0 && drawn->triangle_count == 4);
    for (size_t i = 0; i < drawn->vertex_count; i++) {
        const float *normal = drawn->vertices[i].normal;
        EXPECT(near(drawn->vertices[i].position[0], carried->vertices[drawn->sources[i]].x, 1e-5));
        EXPECT(near(hypotf(hypotf(normal[0], normal[1]), normal[2]), 1, 1e-4));
    }
    OK(wobble_remove_attachment(grip));
    OK(wobble_remove_skin(skin));
    OK(wobble_remove_collider(hand));
    FAILS(WOBBLE_ERROR_INPUT, "no collider", wobble_find_collider(simulation, "hand", &hand));
    EXPECT(read_all(simulation)->skin_count == 0);
}

static void a_copy_of_a_prefab_is_cut_in_two(WobbleSimulation simulation) {
    WobblePrefab prefab;
    WobbleBody rope;
    OK(wobble_prefab_create(simulation, JSON({"shape": {"rope": {"length": 1}}}), NULL, 0, &prefab));
    OK(wobble_add_copy(simulation, prefab, at(0, 2, 0), &rope));
    OK(wobble_prefab_destroy(prefab));
    OK(wobble_cut_body(rope, JSON({"corners": [[0.01, 3, -1], [0.01, 3, 1], [0.01, 1, 0]]})));
    EXPECT(read_all(simulation)->bodies[0]->pieces == 2);
}

int main(void) {
    void (*const tests[])(WobbleSimulation) = {
        mistakes_are_errors,
        stale_handles_are_errors,
        a_cube_lands_and_presses_with_its_weight,
        a_restore_repeats_a_push,
        arrays_make_a_cage_and_a_deformable_collider,
        a_copy_of_a_prefab_is_cut_in_two,
    };
    WobbleScene scene;
    WobbleSimulation simulation;
    OK(wobble_check_version(WOBBLE_API_VERSION));
    OK(wobble_scene_build(JSON({"collider": [{"shape": "plane"}]}), NULL, 0, &scene));
    OK(wobble_simulation_create(scene, WOBBLE_EVERY_FEATURE + WOBBLE_MEASURE_FORCES, &simulation));
    for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
        tests[i](simulation);
        OK(wobble_reset(simulation));
    }
    OK(wobble_simulation_destroy(simulation));
    OK(wobble_scene_destroy(scene));
    return 0;
}
