// What src/main.rs does, from C.

#include <inttypes.h>
#include <stdio.h>

#include "../c/tests/check.h"

static void print_bits(double number) {
    const union {
        double number;
        uint64_t bits;
    } both = {number};
    printf("%016" PRIx64 "\n", both.bits);
}

int main(void) {
    WobbleScene scene;
    WobbleSimulation simulation;
    OK(wobble_scene_load("scene.toml", &scene));
    OK(wobble_simulation_create(scene, 0, &simulation));
    WobbleBody body;
    const char *keys = JSON({"shape": {"mesh": "corner"}, "material": {"young": 31415.926535897932},
                             "resolution": 4, "position": [0.1, 0.5, -0.05]});
    OK(wobble_add_body(simulation, keys, &CORNER, 1, &body));

    OK(wobble_step(simulation, 20));
    OK(wobble_push(body, (WobbleVec3){0.7, 0.1, 0}));
    OK(wobble_step(simulation, 20));
    const WobbleSnapshot *snapshot = NULL;
    OK(wobble_read(simulation, WOBBLE_DETAIL_FULL, &snapshot));
    for (size_t i = 0; i < snapshot->body_count; i++) {
        const WobbleBodyState *state = snapshot->bodies[i];
        for (size_t j = 0; j < state->particle_count; j++) {
            print_bits(state->particles[j].x);
            print_bits(state->particles[j].y);
            print_bits(state->particles[j].z);
        }
    }
    OK(wobble_simulation_destroy(simulation));
    OK(wobble_scene_destroy(scene));
    return 0;
}
