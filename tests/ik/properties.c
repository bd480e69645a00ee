/* Solvers on random chains: under a scaled and perhaps mirrored base, in random poses. */
#include "studio.h"

enum { MOST = 14, FIRST = 1, ROUNDS = 1500 };

typedef struct chain {
    rng r;
    sinew_mesh *mesh;
    sinew_pose *pose;
    int end;
    double lengths[MOST], total, longest; /* Of the bone that ends at each joint. */
} chain;

static void pose_randomly(chain *c, float radians) {
    for (int i = 0; i <= c->end; i++) {
        sinew_transform local = sinew_mesh_get_bone(c->mesh, MESH_BONE(i)).reference;
        local.rotation = sinew_quat_multiply(local.rotation, rng_turn(&c->r, radians));
        expect_ok(sinew_pose_set_local(c->pose, MESH_BONE(i), local, &last_error));
    }
}

/* A degenerate one has bones of no length or no scale, or is dead straight. */
static chain chain_of(uint64_t seed, int bones, bool degenerate) {
    static const char *const names[MOST] = {"0", "1", "2", "3", "4", "5", "6",
                                            "7", "8", "9", "a", "b", "c", "d"};
    chain c = {{seed}, .end = FIRST + bones};
    sinew_bone list[MOST];
    float unit = seed % 3 ? 1 : 0.01f;
    bool straight = seed % 7 == 0;
    for (int i = 0; i <= c.end; i++) {
        list[i] =
            (sinew_bone){names[i], i - 1,
                         .reference = {rng_vec3(&c.r, 0.4f / unit), rng_turn(&c.r, 3), {1, 1, 1}}};
        sinew_transform *own = &list[i].reference;
        if (i == 0) *own = (sinew_transform){rng_vec3(&c.r, 2), own->rotation, {unit, unit, unit}};
        if (straight && i > FIRST)
            *own = (sinew_transform){{0, 0.3f / unit, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        if (rng_below(&c.r, 6) == 0) (&own->scale.x)[rng_below(&c.r, 3)] *= -1;
        if (degenerate && rng_below(&c.r, 3) == 0) own->translation = (sinew_vec3){0, 0, 0};
        if (degenerate && rng_below(&c.r, 8) == 0) own->scale.y = 0;
    }
    expect_ok(
        sinew_mesh_create(&(sinew_mesh_desc){.bones = list, .bone_count = (uint32_t)c.end + 1},
                          &c.mesh, &last_error));
    expect_ok(sinew_pose_create(c.mesh, &c.pose, &last_error));
    if (!straight) pose_randomly(&c, 3);
    for (int i = FIRST + 1; i <= c.end; i++) {
        c.total += c.lengths[i] = apart(place_in(c.pose, i), place_in(c.pose, i - 1));
        c.longest = fmax(c.longest, c.lengths[i]);
    }
    return c;
}

static void close_chain(const chain *c) {
    sinew_pose_destroy(c->pose);
    sinew_mesh_release(c->mesh);
}

/* Often at the very ends of its range, or along or against the line that it lies on. */
static sinew_vec3 reachable(chain *c) {
    static const double shares[] = {0, 1e-4, 0.9999, 1};
    sinew_vec3 root = place_in(c->pose, FIRST), way = rng_vec3(&c->r, 1);
    uint32_t dice = rng_below(&c->r, 8);
    if (dice < 2)
        way = plus(plus(way, way, -1 + 1e-4 * rng_below(&c->r, 30)),
                   minus(place_in(c->pose, c->end), root), dice ? 1 : -1);
    dice = rng_below(&c->r, 10);
    double nearest = fmax(0, 2 * c->longest - c->total),
           share = dice < 4 ? shares[dice] : rng_between(&c->r, 0, 1);
    return plus(root, way, (nearest + share * (c->total - nearest)) / sqrt(dot(way, way)));
}

static void expect_lengths_kept(const chain *c) {
    for (int i = FIRST + 1; i <= c->end; i++)
        expect_near(apart(place_in(c->pose, i), place_in(c->pose, i - 1)), c->lengths[i], 2e-5);
}

static void two_bones_reach_all_that_they_can(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4 * ROUNDS; seed++) {
        chain c = chain_of(seed, 2, false);
        sinew_two_bone_desc desc = {
            {.end = {c.end}}, reachable(&c), rng_vec3(&c.r, 3), .has_pole = seed % 2};
        if (seed % 5 == 0) desc.limb.hinge = rng_vec3(&c.r, 1);
        sinew_vec3 root = place_in(c.pose, FIRST), line = minus(desc.target, root);
        expect_ok(sinew_pose_two_bone_ik(c.pose, &desc, 1, &last_error));
        expect_at(place_in(c.pose, c.end), desc.target, 1e-4);
        expect_lengths_kept(&c);
        sinew_vec3 knee = minus(place_in(c.pose, FIRST + 1), root), pole = minus(desc.pole, root);
        knee = plus(knee, line, -dot(knee, line) / dot(line, line));
        pole = plus(pole, line, -dot(pole, line) / dot(line, line));
        if (desc.has_pole && dot(line, line) > 1e-3 && dot(knee, knee) > 1e-4)
            expect_near(degrees_between(knee, pole), 0, 0.1);
        close_chain(&c);
    }
}

static void a_chain_reaches_all_that_it_can_in_any_number_of_iterations(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        chain c = chain_of(seed, 1 + (int)(seed % 11), false);
        sinew_fabrik_desc desc = {
            {FIRST}, {c.end}, reachable(&c), .iterations = (uint32_t)(seed % 4)};
        expect_ok(sinew_pose_fabrik(c.pose, &desc, 1, &last_error));
        expect_at(place_in(c.pose, c.end), desc.target, 2e-4);
        expect_lengths_kept(&c);

        sinew_vec3 root = place_in(c.pose, FIRST);
        desc.target = plus(root, (sinew_vec3){0.6f, 0, 0.8f}, 1.5 * c.total);
        expect_ok(sinew_pose_fabrik(c.pose, &desc, 1, &last_error));
        expect_at(place_in(c.pose, c.end), plus(root, (sinew_vec3){0.6f, 0, 0.8f}, c.total), 2e-4);
        close_chain(&c);
    }
}

/* From the way that the bone would point if its joint were at rest. */
static double swing_of(const chain *c, int joint) {
    sinew_matrix parent = matrix_of(c->pose, joint - 1),
                 rest = sinew_matrix_from_transform(
                     sinew_mesh_get_bone(c->mesh, MESH_BONE(joint)).reference);
    rest = sinew_matrix_multiply(&parent, &rest);
    return degrees_between(
        sinew_matrix_direction(&rest,
                               sinew_pose_get_local(c->pose, MESH_BONE(joint + 1)).translation),
        minus(place_in(c->pose, joint + 1), place_in(c->pose, joint)));
}

static void cones_always_hold_and_only_they_keep_a_chain_from_its_target(void **state) {
    (void)state;
    int reached = 0;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        chain c = chain_of(seed, 3 + (int)(seed % 6), false);
        pose_randomly(&c, 0.6f);
        sinew_transform base = sinew_pose_get_local(c.pose, MESH_BONE(0));
        sinew_joint_limit limits[MOST];
        for (int i = FIRST; i < c.end; i++)
            limits[i - FIRST] = (sinew_joint_limit){{i}, .cone = 0.7f};
        sinew_fabrik_desc desc = {{FIRST},
                                  {c.end},
                                  place_in(c.pose, c.end),
                                  .limits = limits,
                                  .limit_count = (uint32_t)(c.end - FIRST)};
        pose_randomly(&c, seed % 2 ? 0 : 2);
        expect_ok(sinew_pose_set_local(c.pose, MESH_BONE(0), base, &last_error));
        expect_ok(sinew_pose_fabrik(c.pose, &desc, 1, &last_error));
        double widest = 0;
        for (int i = FIRST; i < c.end; i++) widest = fmax(widest, swing_of(&c, i));
        assert_true(widest < 0.7 / DEGREES + 0.05);
        if (widest < 0.7 / DEGREES - 0.05) expect_at(place_in(c.pose, c.end), desc.target, 1e-3);
        reached += apart(place_in(c.pose, c.end), desc.target) < 1e-3;
        expect_lengths_kept(&c);
        close_chain(&c);
    }
    /* Every target has a solution, though a local method need not find it. */
    print_message("%d of %d reached\n", reached, ROUNDS);
    assert_true(reached > ROUNDS * 9 / 10);
}

static void a_look_ends_on_its_target(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        chain c = chain_of(seed, 1 + (int)(seed % 5), false);
        sinew_look_joint joints[MOST];
        for (int i = FIRST; i <= c.end; i++)
            joints[i - FIRST] = (sinew_look_joint){{i}, .share = rng_between(&c.r, 0.1f, 2)};
        sinew_look_at_desc desc = {joints, (uint32_t)(c.end - FIRST + 1), rng_vec3(&c.r, 9),
                                   .forward = rng_vec3(&c.r, 1)};
        expect_ok(sinew_pose_look_at(c.pose, &desc, 1, &last_error));
        expect_near(
            degrees_between(carried_by(c.mesh, c.end, matrix_of(c.pose, c.end), desc.forward),
                            minus(desc.target, place_in(c.pose, c.end))),
            0, 0.05);
        expect_lengths_kept(&c);
        close_chain(&c);
    }
}

static sinew_vec3 awkward(chain *c) {
    static const float sizes[] = {0, 1e-30f, 1e-12f, 1e9f, 1e19f, 3e38f};
    uint32_t dice = rng_below(&c->r, 12);
    if (dice >= COUNT(sizes)) return place_in(c->pose, (int)rng_below(&c->r, (uint32_t)c->end + 1));
    return plus((sinew_vec3){0, 0, 0}, rng_vec3(&c->r, 1), sizes[dice]);
}

static void expect_sound(const chain *c) {
    for (int i = 0; i <= c->end; i++) {
        sinew_transform t = sinew_pose_get_local(c->pose, MESH_BONE(i));
        sinew_vec3 axis = {t.rotation.x, t.rotation.y, t.rotation.z};
        expect_near(dot(axis, axis) + t.rotation.w * t.rotation.w, 1, 1e-4);
        assert_true(isfinite(dot(t.translation, t.scale)));
    }
}

static void degenerate_input_gives_a_sound_pose(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2 * ROUNDS; seed++) {
        chain c = chain_of(seed, 2 + (int)(seed % 4), true);
        float weight = seed % 4 ? 1 : 0.5f;
        sinew_two_bone_desc limb = {{.end = {c.end}, .hinge = awkward(&c)},
                                    awkward(&c),
                                    awkward(&c),
                                    rng_turn(&c.r, 3),
                                    (float)(seed % 3) / 2,
                                    (float)(seed % 2),
                                    .has_pole = seed % 5};
        expect_ok(sinew_pose_two_bone_ik(c.pose, &limb, weight, &last_error));
        expect_sound(&c);
        sinew_joint_limit limits[] = {
            {{FIRST}, .cone = (float)(seed % 3)},
            {{FIRST + 1}, .hinge = awkward(&c), .max = (float)(seed % 2)}};
        sinew_fabrik_desc whole = {
            {FIRST}, {c.end}, awkward(&c), .limits = limits, .limit_count = (uint32_t)(seed % 3)};
        expect_ok(sinew_pose_fabrik(c.pose, &whole, weight, &last_error));
        expect_sound(&c);
        sinew_look_joint joints[] = {{.bone = {FIRST}}, {.bone = {c.end}}};
        sinew_look_at_desc look = {joints,
                                   2,
                                   awkward(&c),
                                   awkward(&c),
                                   awkward(&c),
                                   awkward(&c),
                                   .max_yaw = (float)(seed % 2)};
        expect_ok(sinew_pose_look_at(c.pose, &look, weight, &last_error));
        expect_sound(&c);
        sinew_twist_desc twist = {{c.end},
                                  &(sinew_twist_bone){{FIRST}, .share = 1},
                                  1,
                                  .axis = plus(awkward(&c), (sinew_vec3){1, 0, 0}, 1e-3)};
        expect_ok(sinew_pose_spread_twist(c.pose, &twist, weight, &last_error));
        expect_sound(&c);
        close_chain(&c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_bones_reach_all_that_they_can),
        cmocka_unit_test(a_chain_reaches_all_that_it_can_in_any_number_of_iterations),
        cmocka_unit_test(cones_always_hold_and_only_they_keep_a_chain_from_its_target),
        cmocka_unit_test(a_look_ends_on_its_target),
        cmocka_unit_test(degenerate_input_gives_a_sound_pose)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
