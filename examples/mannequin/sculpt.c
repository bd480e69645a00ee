#include "sculpt.h"

enum { MAX_VERTICES = 4096, MAX_INDICES = 6 * MAX_VERTICES };

const char *const morph_names[MORPH_COUNT] = {"smile", "blink", "frown"};

typedef struct piece {
    uint32_t vertex_count, index_count;
    sinew_vec3 positions[MAX_VERTICES];
    sinew_vec3 normals[MAX_VERTICES];
    float uvs[2 * MAX_VERTICES];
    uint16_t joints[INFLUENCES * MAX_VERTICES];
    float weights[INFLUENCES * MAX_VERTICES];
    sinew_vec3 morph_offsets[MORPH_COUNT][MAX_VERTICES];
    uint32_t indices[MAX_INDICES];
    sinew_morph_target targets[MORPH_COUNT];
} piece;

struct sculpture {
    piece pieces[MATERIAL_COUNT];
    bool overflowed;
};

sculpture *sculpture_create(void) {
    return sinew_allocate(NULL, 1, sizeof(sculpture));
}

static sinew_vec3 position_at(const patch *grid, float u, float v) {
    return grid->point(grid->shape, u, v).position;
}

static sinew_vec3 normal_at(const patch *grid, float u, float v) {
    float du = 0.25f / (float)grid->columns, dv = 0.25f / (float)grid->rows;
    /* A patch may close to a point at either end, where it has no width to measure. */
    v = clamp(v, dv, 1 - dv);
    sinew_vec3 right = subtract(position_at(grid, u + du, v), position_at(grid, u - du, v));
    sinew_vec3 up = subtract(position_at(grid, u, v + dv), position_at(grid, u, v - dv));
    return unit(cross(right, up));
}

static sinew_vec3 on_side(sinew_vec3 v, int side) {
    return side == RIGHT ? mirror(v) : v;
}

static void add_vertex(piece *to, const patch *grid, int side, float u, float v) {
    patch_point point = grid->point(grid->shape, u, v);
    uint32_t vertex = to->vertex_count++;
    to->positions[vertex] = on_side(point.position, side);
    to->normals[vertex] = on_side(normal_at(grid, u, v), side);
    to->uvs[2 * vertex] = u;
    to->uvs[2 * vertex + 1] = 1 - v;
    for (uint32_t i = 0; i < INFLUENCES; i++) {
        to->joints[INFLUENCES * vertex + i] = (uint16_t)bone_on_side(point.bones[i], side);
        to->weights[INFLUENCES * vertex + i] = i == 0 ? 1 - point.blend : point.blend;
    }
    for (int morph = 0; morph < MORPH_COUNT; morph++)
        to->morph_offsets[morph][vertex] = on_side(point.morph_offsets[morph], side);
}

static void add_triangle(piece *to, int side, uint32_t a, uint32_t b, uint32_t c) {
    const sinew_vec3 *p = to->positions;
    if (length(cross(subtract(p[b], p[a]), subtract(p[c], p[a]))) == 0) return;
    /* A mirror image winds the other way. */
    to->indices[to->index_count++] = a;
    to->indices[to->index_count++] = side == LEFT ? b : c;
    to->indices[to->index_count++] = side == LEFT ? c : b;
}

static void add_grid(piece *to, const patch *grid, int side) {
    for (uint32_t row = 0; row <= grid->rows; row++) {
        for (uint32_t column = 0; column <= grid->columns; column++) {
            uint32_t here = to->vertex_count, below = here - grid->columns - 1;
            add_vertex(to, grid, side, (float)column / (float)grid->columns,
                       (float)row / (float)grid->rows);
            if (row == 0 || column == 0) continue;
            add_triangle(to, side, below - 1, below, here);
            add_triangle(to, side, below - 1, here, here - 1);
        }
    }
}

void sculpture_add(sculpture *work, patch grid) {
    piece *to = &work->pieces[grid.material];
    for (int side = LEFT; side <= (grid.paired ? RIGHT : LEFT); side++) {
        if (to->vertex_count + (grid.rows + 1) * (grid.columns + 1) > MAX_VERTICES)
            work->overflowed = true;
        else
            add_grid(to, &grid, side);
    }
}

/* A target lists only the run of vertices that its morph moves. */
static uint32_t find_targets(piece *from) {
    uint32_t count = 0;
    for (uint32_t morph = 0; morph < MORPH_COUNT; morph++) {
        const sinew_vec3 *offsets = from->morph_offsets[morph];
        uint32_t first = 0, end = from->vertex_count;
        while (first < end && length(offsets[first]) == 0) first++;
        while (first < end && length(offsets[end - 1]) == 0) end--;
        if (first == end) continue;
        from->targets[count++] = (sinew_morph_target){.morph = morph,
                                                      .first_vertex = first,
                                                      .vertex_count = end - first,
                                                      .positions = offsets + first};
    }
    return count;
}

sinew_result sculpture_surfaces(sculpture *work, sinew_surface *surfaces, sinew_error *error) {
    if (work->overflowed)
        return sinew_error_set(error, SINEW_ERROR_LIMIT,
                               "mannequin: a material has more than %d vertices", MAX_VERTICES);
    for (uint32_t material = 0; material < MATERIAL_COUNT; material++) {
        piece *from = &work->pieces[material];
        surfaces[material] = (sinew_surface){.name = "Mannequin",
                                             .material = material,
                                             .vertex_count = from->vertex_count,
                                             .index_count = from->index_count,
                                             .positions = from->positions,
                                             .normals = from->normals,
                                             .uvs = from->uvs,
                                             .indices = from->indices,
                                             .joints = from->joints,
                                             .weights = from->weights,
                                             .influence_count = INFLUENCES,
                                             .morph_target_count = find_targets(from),
                                             .morph_targets = from->targets};
    }
    return SINEW_OK;
}
