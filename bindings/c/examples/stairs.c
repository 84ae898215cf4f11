// Drops a mesh down a staircase, and says what it meets and where it ends up.
//
//     stairs MESH

#include <stdio.h>
#include <stdlib.h>

#include <wobble.h>

enum { FRAMES = 120 };

// JSON with no backslashes before its quotes.
#define JSON(...) #__VA_ARGS__

static void check(WobbleStatus status) {
    if (status != WOBBLE_OK) {
        (void)fprintf(stderr, "error: %s\n", wobble_last_error());
        exit(EXIT_FAILURE);
    }
}

static void print_news(WobbleSimulation simulation) {
    const WobbleEvents *events = NULL;
    check(wobble_take_events(simulation, &events));
    for (size_t i = 0; i < events->count; i++) {
        const WobbleEvent *event = events->items[i];
        if (event->kind == WOBBLE_EVENT_BEGIN) {
            printf("%.2f s: %s meets %s\n", event->time, event->between[0], event->between[1]);
        }
    }
    const WobbleTexts *warnings = NULL;
    check(wobble_take_warnings(simulation, &warnings));
    for (size_t i = 0; i < warnings->count; i++) {
        (void)fprintf(stderr, "warning: %s\n", warnings->items[i]);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fprintf(stderr, "give the path of an OBJ, STL or glTF file\n");
        return EXIT_FAILURE;
    }
    check(wobble_check_version(WOBBLE_API_VERSION));

    // A mesh loads as a scene that throws it down a staircase, and calls it "mesh".
    WobbleScene scene;
    WobbleSimulation simulation;
    check(wobble_scene_load(argv[1], &scene));
    check(wobble_scene_set(scene, "mesh.resolution", "8", NULL, 0));
    check(wobble_simulation_create(scene, 0, &simulation));
    check(wobble_scene_destroy(scene));

    WobbleCollider goal;
    const char *keys = JSON({"name": "goal", "shape": {"box": [0.1, 3, 3]}, "position": [1.5, 1.5, 0], "sensor": true});
    check(wobble_add_collider(simulation, keys, NULL, 0, &goal));

    for (int frame = 0; frame < FRAMES; frame++) {
        check(wobble_step(simulation, 1));
        print_news(simulation);
    }

    const WobbleSnapshot *snapshot = NULL;
    const WobbleMeshes *meshes = NULL;
    check(wobble_read(simulation, WOBBLE_DETAIL_SUMMARY, &snapshot));
    check(wobble_read_meshes(simulation, &meshes));
    const WobbleVec3 center = snapshot->bodies[0]->center;
    printf("it ends at (%.2f, %.2f, %.2f), with %zu triangles to draw\n", center.x, center.y, center.z,
           meshes->items[0]->triangle_count);

    check(wobble_simulation_destroy(simulation));
    return EXIT_SUCCESS;
}
