// What the tests in C share.

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wobble.h>

#define JSON(...) #__VA_ARGS__

static inline void expect(bool holds, const char *what, int line) {
    if (!holds) {
        (void)fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, what, wobble_last_error());
        exit(EXIT_FAILURE);
    }
}

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define OK(...) expect((__VA_ARGS__) == WOBBLE_OK, #__VA_ARGS__, __LINE__)
// The call fails with this status, and with these words in its message.
#define FAILS(status, words, ...) expect(fails((__VA_ARGS__), status, words), #__VA_ARGS__, __LINE__)

static inline bool fails(WobbleStatus status, WobbleStatus expected, const char *words) {
    return status == expected && strstr(wobble_last_error(), words) != NULL;
}

// The corner of a cube, with edges of 0.2 m along the axes.
static const float CORNER_POSITIONS[] = {0, 0, 0, 0.2F, 0, 0, 0, 0.2F, 0, 0, 0, 0.2F};
static const uint32_t CORNER_TRIANGLES[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
static const WobbleMeshData CORNER = {"corner", CORNER_POSITIONS, NULL, 4, CORNER_TRIANGLES, 4};

#endif
