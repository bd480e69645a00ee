/* The GLSL of renderer.c. Each stage is COMMON and then its own text. */
#ifndef GAME_SHADERS_H
#define GAME_SHADERS_H

#define GLSL(...) #__VA_ARGS__

/* clang-format off */
static const char COMMON[] = "#version 330 core\n" GLSL(
    uniform mat4 to_view;   /* From the world to the eye, which looks along +Z with +X to its left. */
    uniform mat4 to_shadow; /* From the world to the shadow map's cube. */
    uniform vec2 focal;
    uniform vec3 sun;
    const vec3 HAZE = vec3(0.72, 0.8, 0.88);

    vec4 project(vec3 world) {
        const float NEAR = 0.1;
        vec3 v = (to_view * vec4(world, 1.0)).xyz;
        return vec4(-focal.x * v.x, focal.y * v.y, v.z - 2.0 * NEAR, v.z);
    }
);

/* Each figure has `stride` texels: its colour and flash, its morph weights, its place, and then its
 * skin matrices. A sinew_matrix is three rows, so a row vector goes on its left. */
static const char FIGURE_VERTEX[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in uvec4 joints;
    layout(location = 3) in vec4 weights;
    layout(location = 4) in mat4x3 morph_offsets;
    uniform samplerBuffer figures;
    uniform int stride, first_joint;
    uniform vec3 base_colour;
    uniform bool dyed, from_sun;
    out vec3 world, facing;
    out vec4 paint;

    mat3x4 matrix_at(int texel) {
        return mat3x4(texelFetch(figures, texel), texelFetch(figures, texel + 1),
                      texelFetch(figures, texel + 2));
    }

    void main() {
        int at = gl_InstanceID * stride;
        mat3x4 skin = mat3x4(0.0);
        for (int i = 0; i < 4; i++)
            skin += weights[i] * matrix_at(at + 5 + 3 * (first_joint + int(joints[i])));
        vec3 morphed = position + morph_offsets * texelFetch(figures, at + 1);
        mat3x4 place = matrix_at(at + 2);
        world = vec4(vec4(morphed, 1.0) * skin, 1.0) * place;
        facing = vec4(vec4(normal, 0.0) * skin, 0.0) * place;
        paint = texelFetch(figures, at);
        if (!dyed) paint.rgb = base_colour;
        gl_Position = from_sun ? to_shadow * vec4(world, 1.0) : project(world);
    }
);

static const char GROUND_VERTEX[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    uniform vec3 base_colour;
    uniform bool from_sun;
    out vec3 world, facing;
    out vec4 paint;

    void main() {
        world = position;
        facing = normal;
        paint = vec4(base_colour, 0.0);
        gl_Position = from_sun ? to_shadow * vec4(world, 1.0) : project(world);
    }
);

static const char LIT_FRAGMENT[] = GLSL(
    uniform sampler2DShadow shadow_map;
    uniform bool tiled;
    in vec3 world, facing;
    in vec4 paint;
    out vec4 pixel;

    float sunlight(vec3 n) {
        vec3 s = (to_shadow * vec4(world + 0.04 * n, 1.0)).xyz;
        float lit = 0.0;
        for (int i = 0; i < 4; i++) {
            vec2 nudge = (vec2(i % 2, i / 2) - 0.5) / vec2(textureSize(shadow_map, 0));
            lit += 0.25 * texture(shadow_map, 0.5 * s + 0.5 + vec3(nudge, -0.0003));
        }
        return mix(lit, 1.0, smoothstep(0.8, 1.0, max(abs(s.x), abs(s.y))));
    }

    /* Squares of a metre, which blur where they get smaller than a pixel. */
    float tiles() {
        vec2 wave = abs(fract(0.5 * world.xz) - 0.5) - 0.25;
        vec2 side = clamp(4.0 * wave / max(4.0 * fwidth(world.xz), 1e-4), -1.0, 1.0);
        return 1.0 + 0.09 * side.x * side.y;
    }

    void main() {
        vec3 n = normalize(facing);
        vec3 light = mix(vec3(0.26, 0.24, 0.21), vec3(0.42, 0.48, 0.6), 0.5 + 0.5 * n.y) +
                     vec3(0.95, 0.85, 0.68) * max(dot(n, sun), 0.0) * sunlight(n);
        vec3 colour = paint.rgb * light * (tiled ? tiles() : 1.0);
        colour *= 1.0 + 1.5 * paint.a;
        float away = length((to_view * vec4(world, 1.0)).xyz) / 48.0;
        pixel = vec4(pow(mix(HAZE, colour, exp(-away * away)), vec3(1.0 / 2.2)), 1.0);
    }
);

static const char DEPTH_FRAGMENT[] = GLSL(
    void main() {}
);

/* One triangle over the whole window. */
static const char SKY_VERTEX[] = GLSL(
    out vec3 ray;

    void main() {
        vec2 corner = 4.0 * vec2(gl_VertexID % 2, gl_VertexID / 2) - 1.0;
        ray = vec3(-corner.x / focal.x, corner.y / focal.y, 1.0) * mat3(to_view);
        gl_Position = vec4(corner, 1.0, 1.0);
    }
);

static const char SKY_FRAGMENT[] = GLSL(
    in vec3 ray;
    out vec4 pixel;

    void main() {
        vec3 colour = mix(HAZE, vec3(0.2, 0.42, 0.82), smoothstep(0.0, 0.4, normalize(ray).y));
        pixel = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
    }
);
/* clang-format on */

#endif
