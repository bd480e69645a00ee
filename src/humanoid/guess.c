/* Finds a rig's human bones. Names give the limbs and the head where they can, and the shape of the
 * hierarchy gives the rest. */
#include "base/motion_maths.h"
#include "base/text.h"
#include "humanoid/humanoid.h"
#include "humanoid/tree.h"
#include "humanoid/words.h"

#include <string.h>

typedef struct clue {
    sn_meaning meaning;
    sinew_vec3 place;
    float reach; /* The longest way down from its parent, helpers left out. */
    int32_t parent, main_child;
    uint32_t children;
    bool skins;
} clue;

typedef struct guess {
    sn_branch *tree;
    clue *bones; /* One for each branch. */
    int32_t count;
    int32_t found[SINEW_HUMAN_BONES];
    sinew_vec3 left;
} guess;

static sinew_result gather_clues(guess *g, const sinew_mesh *mesh, sn_arena *scratch,
                                 sinew_error *error) {
    sinew_matrix *model;
    bool *skins;
    TRY(sn_find_tree(mesh, scratch, &g->tree, &g->count, error));
    ALLOCATE(model, scratch, mesh->bones.count, error);
    ALLOCATE(skins, scratch, mesh->bones.count, error);
    ALLOCATE(g->bones, scratch, mesh->bones.count, error);
    sn_bones_to_model(mesh->bones.items, mesh->bones.count, model);
    const sn_geometry *geometry = mesh->geometry;
    for (uint32_t skin = 0; skin < geometry->skin_count; skin++) {
        for (uint32_t i = 0; i < geometry->skins[skin].joint_count; i++)
            skins[geometry->skins[skin].bones[i].index] |=
                !sn_box_is_empty(&geometry->extents[skin][i].box);
    }
    for (int32_t i = 0; i < g->count; i++) {
        int32_t bone = g->tree[i].bone;
        g->bones[i] = (clue){sn_meaning_of(mesh->bones.items[bone].name),
                             sinew_matrix_translation(&model[bone]), .parent = g->tree[i].parent,
                             .main_child = SINEW_NONE, .skins = skins[bone]};
    }
    for (int32_t i = g->count - 1; i > 0; i--) {
        clue *own = &g->bones[i], *parent = &g->bones[own->parent];
        if (own->meaning.part == SN_HELPER && own->main_child == SINEW_NONE) continue;
        own->reach = (float)sn_distance(own->place, parent->place) +
                     (own->main_child == SINEW_NONE ? 0 : g->bones[own->main_child].reach);
        if (!parent->children++ || own->reach >= g->bones[parent->main_child].reach)
            parent->main_child = i;
    }
    return SINEW_OK;
}

static bool is_under(const guess *g, int32_t bone, int32_t top) {
    if (top == SINEW_NONE) return false;
    while (bone > top) bone = g->bones[bone].parent;
    return bone == top;
}

static int32_t common_ancestor(const guess *g, int32_t a, int32_t b) {
    if (a == SINEW_NONE || b == SINEW_NONE) return SINEW_NONE;
    while (a != b) *(a > b ? &a : &b) = g->bones[a > b ? a : b].parent;
    return a;
}

/* The child of `top` on the way to `bone`; SINEW_NONE unless that is strictly below it. */
static int32_t step_towards(const guess *g, int32_t top, int32_t bone) {
    while (bone > top && g->bones[bone].parent != top) bone = g->bones[bone].parent;
    return top != SINEW_NONE && bone > top ? bone : SINEW_NONE;
}

static double distance(const guess *g, int32_t a, int32_t b) {
    return sn_distance(g->bones[a].place, g->bones[b].place);
}

static sinew_vec3 way(const guess *g, int32_t from, int32_t to) {
    return sn_subtract(g->bones[to].place, g->bones[from].place);
}

/* The plainest name wins, and then a bone that moves the skin, and then the topmost. */
static int32_t find_named(const guess *g, uint8_t part, int side, int32_t top) {
    int32_t best = SINEW_NONE, best_cost = INT32_MAX;
    for (int32_t i = top + 1; i < g->count; i++) {
        const clue *own = &g->bones[i];
        int32_t cost = 2 * own->meaning.extra + !own->skins;
        if (own->meaning.part != part || own->meaning.side != side || cost >= best_cost ||
            (top != SINEW_NONE && !is_under(g, i, top)) ||
            (is_under(g, i, best) && cost + 1 >= best_cost))
            continue;
        best = i;
        best_cost = cost;
    }
    return best;
}

static int32_t next_down(const guess *g, int32_t bone) {
    do {
        bone = bone == SINEW_NONE ? bone : g->bones[bone].main_child;
    } while (bone != SINEW_NONE && g->bones[bone].meaning.part == SN_HELPER);
    return bone;
}

static int32_t next_up(const guess *g, int32_t bone) {
    do {
        bone = bone == SINEW_NONE ? bone : g->bones[bone].parent;
    } while (bone != SINEW_NONE && g->bones[bone].meaning.part == SN_HELPER);
    return bone;
}

/* From the names of sides, or else by sinew's convention. */
static sinew_vec3 find_left(const guess *g) {
    sinew_vec3 sums[2] = {{0, 0, 0}, {0, 0, 0}};
    double counts[2] = {0, 0};
    for (const clue *own = g->bones; own < g->bones + g->count; own++) {
        if (!own->meaning.side) continue;
        sums[own->meaning.side < 0] = sn_add(sums[own->meaning.side < 0], own->place);
        counts[own->meaning.side < 0]++;
    }
    if (counts[0] == 0 || counts[1] == 0) return (sinew_vec3){1, 0, 0};
    sinew_vec3 left =
        sn_subtract(sn_scale(sums[0], 1 / counts[0]), sn_scale(sums[1], 1 / counts[1]));
    return fabsf(left.z) > fabsf(left.x) ? (sinew_vec3){0, 0, left.z < 0 ? -1.0f : 1.0f}
                                         : (sinew_vec3){left.x < 0 ? -1.0f : 1.0f, 0, 0};
}

static bool is_deep(const guess *g, int32_t bone) {
    for (int i = 0; i < 3; i++) bone = next_up(g, bone);
    return bone != SINEW_NONE;
}

/* The bone that lies furthest out on one side: downwards for a leg, and for an arm sideways, among
 * those that are not in the legs. */
static int32_t find_tip(const guess *g, bool leg, int side) {
    int32_t best = SINEW_NONE;
    double best_score = 0;
    for (int32_t i = 0; i < g->count; i++) {
        const clue *own = &g->bones[i];
        double out = side * sn_dot(own->place, g->left),
               score = leg ? 0.25 * out - own->place.y : out;
        if (own->main_child != SINEW_NONE || own->meaning.part == SN_HELPER ||
            (best != SINEW_NONE && score <= best_score) || !is_deep(g, i) ||
            is_under(g, i, g->found[SINEW_HUMAN_UPPER_LEG]) ||
            is_under(g, i, g->found[SINEW_HUMAN_UPPER_LEG + SINEW_HUMAN_RIGHT]))
            continue;
        best = i;
        best_score = score;
    }
    return best;
}

/* A limb's two halves are the two longest neighbours between the body and its tip. */
static void measure_limb(const guess *g, int32_t tip, int32_t body, bool tip_is_end,
                         int32_t *limb) {
    double best = 0;
    for (int32_t end = tip; body != SINEW_NONE; end = next_up(g, end)) {
        int32_t lower = next_up(g, end), upper = next_up(g, lower);
        if (upper <= body) return;
        double length = sn_min(distance(g, upper, lower), distance(g, lower, end));
        if (length <= best) continue;
        best = length;
        limb[0] = upper;
        limb[1] = lower;
        limb[2] = tip_is_end ? tip : end;
    }
}

static void find_limbs(guess *g, uint8_t first) {
    int32_t tips[2];
    for (int i = 0, side = 1; i < 2; i++, side = -1) {
        int32_t *limb = &g->found[first + i * SINEW_HUMAN_RIGHT];
        limb[0] = find_named(g, first, side, SINEW_NONE);
        limb[1] = find_named(g, first + 1, side, limb[0]);
        if (limb[1] == SINEW_NONE && limb[0] != SINEW_NONE && first == SINEW_HUMAN_UPPER_LEG)
            limb[1] = find_named(g, SN_SOME_LEG, side, limb[0]);
        if (limb[1] == SINEW_NONE) limb[1] = next_down(g, limb[0]);
        if (limb[0] == SINEW_NONE) limb[0] = next_up(g, limb[1]);
        limb[2] = find_named(g, first + 2, side, limb[1]);
        if (limb[2] == SINEW_NONE) limb[2] = find_named(g, first + 2, side, SINEW_NONE);
        if (limb[2] == SINEW_NONE) limb[2] = next_down(g, limb[1]);
        tips[i] =
            limb[2] != SINEW_NONE ? limb[2] : find_tip(g, first == SINEW_HUMAN_UPPER_LEG, side);
    }
    for (int i = 0; i < 2; i++) {
        int32_t *limb = &g->found[first + i * SINEW_HUMAN_RIGHT];
        if (limb[0] == SINEW_NONE)
            measure_limb(g, tips[i], common_ancestor(g, tips[0], tips[1]), limb[2] != SINEW_NONE,
                         limb);
    }
}

static int32_t joining(const guess *g, sinew_human_bone left) {
    return common_ancestor(g, g->found[left], g->found[left + SINEW_HUMAN_RIGHT]);
}

/* From the tops of the legs to those of the arms; Y if any is missing. */
static sinew_vec3 find_up(const guess *g) {
    sinew_vec3 up = {0, 0, 0};
    for (const int32_t *found = g->found; found <= g->found + SINEW_HUMAN_RIGHT;
         found += SINEW_HUMAN_RIGHT) {
        if (found[SINEW_HUMAN_UPPER_LEG] == SINEW_NONE ||
            found[SINEW_HUMAN_UPPER_ARM] == SINEW_NONE)
            return (sinew_vec3){0, 1, 0};
        up = sn_add(up, way(g, found[SINEW_HUMAN_UPPER_LEG], found[SINEW_HUMAN_UPPER_ARM]));
    }
    return sn_unit(up);
}

/* Up from the shoulders, as far as the first fork or the last bone. */
static int32_t find_head(const guess *g) {
    int32_t chest = joining(g, SINEW_HUMAN_UPPER_ARM),
            head = find_named(g, SINEW_HUMAN_HEAD, 0, SINEW_NONE);
    if (head != SINEW_NONE || chest == SINEW_NONE) return head;
    int32_t top = chest, left = step_towards(g, chest, g->found[SINEW_HUMAN_UPPER_ARM]),
            right = step_towards(g, chest, g->found[SINEW_HUMAN_UPPER_ARM + SINEW_HUMAN_RIGHT]);
    sinew_vec3 up = find_up(g);
    for (int32_t i = chest + 1; i < g->count; i++) {
        if (sn_dot(way(g, top, i), up) > 0 && g->bones[i].meaning.part != SN_HELPER &&
            is_under(g, i, chest) && !is_under(g, i, left) && !is_under(g, i, right))
            top = i;
    }
    head = step_towards(g, chest, top);
    while (head != SINEW_NONE && head != top && g->bones[head].children < 2)
        head = step_towards(g, head, top);
    return head;
}

/* Where the legs meet the spine, unless that is a root on the ground, or just below a pelvis. */
static int32_t find_hips(const guess *g) {
    int32_t leg = g->found[SINEW_HUMAN_UPPER_LEG], knee = g->found[SINEW_HUMAN_LOWER_LEG],
            named = find_named(g, SINEW_HUMAN_HIPS, 0, SINEW_NONE),
            fork = common_ancestor(g, joining(g, SINEW_HUMAN_UPPER_LEG),
                                   joining(g, SINEW_HUMAN_UPPER_ARM));
    if (fork == SINEW_NONE || knee == SINEW_NONE) return named;
    double near = 1.5 * distance(g, leg, knee) +
                  distance(g, leg, g->found[SINEW_HUMAN_UPPER_LEG + SINEW_HUMAN_RIGHT]) / 2;
    if (is_under(g, fork, named) && distance(g, named, leg) < near) return named;
    if (distance(g, fork, leg) < near) return fork;
    return named != SINEW_NONE ? named : step_towards(g, fork, joining(g, SINEW_HUMAN_UPPER_ARM));
}

static void find_trunk(guess *g) {
    int32_t *found = g->found, head = found[SINEW_HUMAN_HEAD] = find_head(g);
    int32_t hips = found[SINEW_HUMAN_HIPS] = find_hips(g);
    int32_t chest = common_ancestor(g, joining(g, SINEW_HUMAN_UPPER_ARM), head);
    if (chest == SINEW_NONE) chest = next_up(g, head);
    while (chest > 0 && (chest == head || g->bones[chest].meaning.part == SINEW_HUMAN_NECK))
        chest = g->bones[chest].parent;
    int32_t spine = found[SINEW_HUMAN_SPINE] = step_towards(g, hips, chest), length = 0;
    for (int32_t at = chest; spine != SINEW_NONE && at != spine; at = g->bones[at].parent) length++;
    if (length > 1) found[SINEW_HUMAN_UPPER_CHEST] = chest;
    if (length > 0) found[SINEW_HUMAN_CHEST] = chest;
    for (int32_t i = 0; i < length / 2; i++)
        found[SINEW_HUMAN_CHEST] = g->bones[found[SINEW_HUMAN_CHEST]].parent;
    int32_t neck = step_towards(g, chest, head);
    if (neck != head) found[SINEW_HUMAN_NECK] = neck;
    if (head != SINEW_NONE) found[SINEW_HUMAN_JAW] = find_named(g, SINEW_HUMAN_JAW, 0, head);
}

/* A lone bone is a marker in motion capture rather than a finger. */
static void find_finger(const guess *g, int finger, int32_t hand, int32_t *bones) {
    int32_t chain[3], count = 0;
    for (int32_t i = hand + 1; i < g->count && count < 3; i++) {
        if (g->bones[i].meaning.part == finger && is_under(g, i, count ? chain[count - 1] : hand))
            chain[count++] = i;
    }
    for (int32_t i = 0; count > 1 && i < count; i++) bones[i] = chain[i];
}

enum { FINGERS = 5 };

/* The first bones of the unbranched chains under a hand. Gives how many there are. */
static int list_digits(const guess *g, int32_t hand, int32_t *digits) {
    int count = 0;
    for (int32_t i = hand + 1; i < g->count; i++) {
        const clue *own = &g->bones[i];
        if (!is_under(g, i, hand) || (own->parent != hand && g->bones[own->parent].children < 2) ||
            own->meaning.part == SN_HELPER || own->children != 1)
            continue;
        int32_t end = i;
        while (g->bones[end].children == 1) end = g->bones[end].main_child;
        if (g->bones[end].children == 0 && count++ < FINGERS) digits[count - 1] = i;
    }
    return count;
}

/* For fingers with no telling names. The thumb's second joint is the nearest to the wrist, and the
 * others follow across the palm, with the little finger last if there are at least three. */
static void measure_fingers(const guess *g, int32_t hand, int32_t *fingers) {
    int32_t digits[FINGERS], thumb = 0;
    int count = list_digits(g, hand, digits);
    if (count < 3 || count > FINGERS) return;
    int32_t chains[FINGERS][4];
    double nearest = INFINITY;
    sinew_vec3 out = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        int32_t *chain = chains[i];
        for (int k = 0; k < 4; k++) chain[k] = k ? next_down(g, chain[k - 1]) : digits[i];
        if (chain[1] == SINEW_NONE) return;
        /* A fourth bone is in the palm if it starts near the wrist, and else a fingertip. */
        if (chain[3] != SINEW_NONE &&
            distance(g, hand, chain[0]) < distance(g, chain[0], chain[1]) &&
            distance(g, chain[0], chain[1]) > 1.4 * distance(g, chain[1], chain[2]))
            memmove(chain, chain + 1, 3 * sizeof *chain);
        double reach = is_under(g, fingers[0], digits[i]) ? 0 : distance(g, hand, chain[1]);
        out = sn_add(out, way(g, hand, chain[1]));
        if (reach < nearest) thumb = i;
        nearest = sn_min(nearest, reach);
    }
    sinew_vec3 aside = way(g, hand, chains[thumb][1]);
    out = sn_unit(sn_subtract(out, aside));
    aside = sn_subtract(aside, sn_scale(out, sn_dot(aside, out)));
    for (int i = 0; i < count; i++) {
        size_t rank = i != thumb;
        for (int k = 0; i != thumb && k < count; k++) {
            double lead = sn_dot(way(g, chains[i][0], chains[k][0]), aside);
            rank += k != thumb && (lead > 0 || (lead == 0 && k < i));
        }
        if (count == FINGERS - 1 && rank == FINGERS - 2) rank++;
        if (fingers[3 * rank] == SINEW_NONE)
            memcpy(fingers + 3 * rank, chains[i], 3 * sizeof *fingers);
    }
}

/* What hangs from a foot is no toe if it goes back up the leg. */
static int32_t find_toes(const guess *g, int32_t knee, int32_t foot, int side) {
    if (knee == SINEW_NONE || foot == SINEW_NONE) return SINEW_NONE;
    int32_t named = find_named(g, SINEW_HUMAN_TOES, side, foot), next = next_down(g, foot);
    if (named != SINEW_NONE || next == SINEW_NONE) return named;
    return sn_dot(sn_unit(way(g, foot, next)), sn_unit(way(g, foot, knee))) < 0.5 ? next : named;
}

static void find_extremities(guess *g, int side) {
    int32_t *found = g->found + (side < 0 ? SINEW_HUMAN_RIGHT : 0), hand = found[SINEW_HUMAN_HAND];
    int32_t shoulder =
        step_towards(g, joining(g, SINEW_HUMAN_UPPER_ARM), found[SINEW_HUMAN_UPPER_ARM]);
    if (shoulder != found[SINEW_HUMAN_UPPER_ARM]) found[SINEW_HUMAN_SHOULDER] = shoulder;
    found[SINEW_HUMAN_TOES] =
        find_toes(g, found[SINEW_HUMAN_LOWER_LEG], found[SINEW_HUMAN_FOOT], side);
    if (g->found[SINEW_HUMAN_HEAD] != SINEW_NONE)
        found[SINEW_HUMAN_EYE] = find_named(g, SINEW_HUMAN_EYE, side, g->found[SINEW_HUMAN_HEAD]);
    if (hand == SINEW_NONE) return;
    bool named = false;
    for (int finger = SINEW_HUMAN_THUMB; finger <= SINEW_HUMAN_LITTLE; finger += 3) {
        find_finger(g, finger, hand, &found[finger]);
        named |= finger != SINEW_HUMAN_THUMB && found[finger] != SINEW_NONE;
    }
    if (!named) measure_fingers(g, hand, &found[SINEW_HUMAN_THUMB]);
}

/* An animal's legs are named as a person's are, but stand across its spine. */
static bool is_upright(const guess *g) {
    const int32_t *found = g->found;
    if (joining(g, SINEW_HUMAN_UPPER_ARM) == SINEW_NONE) return true;
    sinew_vec3 up = find_up(g);
    for (const int32_t *leg = found + SINEW_HUMAN_UPPER_LEG; leg < found + SINEW_HUMAN_BONES;
         leg += SINEW_HUMAN_RIGHT) {
        if (leg[0] == SINEW_NONE || leg[1] == SINEW_NONE || leg[2] == SINEW_NONE) continue;
        if (sn_dot(up, sn_unit(way(g, leg[0], leg[2]))) > -0.7) return false;
    }
    return true;
}

static sinew_result guess_bones(const sinew_mesh *mesh, sn_arena *scratch, sinew_mesh_bone *bones,
                                sinew_error *error) {
    guess g = {0};
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) bones[i].index = g.found[i] = SINEW_NONE;
    TRY(gather_clues(&g, mesh, scratch, error));
    g.left = find_left(&g);
    find_limbs(&g, SINEW_HUMAN_UPPER_LEG);
    find_limbs(&g, SINEW_HUMAN_UPPER_ARM);
    find_trunk(&g);
    find_extremities(&g, 1);
    find_extremities(&g, -1);
    bool upright = is_upright(&g);
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
        int left = i >= SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT ? i - SINEW_HUMAN_RIGHT : i;
        bool usable = upright || left < SINEW_HUMAN_UPPER_LEG || left > SINEW_HUMAN_TOES;
        int32_t bone = g.found[i] == SINEW_NONE ? SINEW_NONE : g.tree[g.found[i]].bone;
        for (int k = 0; k < i; k++) usable &= bones[k].index != bone;
        if (usable) bones[i].index = bone;
    }
    return sn_require_human_bones(bones, upright ? "" : " (its legs do not continue its spine)",
                                  error);
}

sinew_result sn_require_human_bones(const sinew_mesh_bone *bones, const char *why,
                                    sinew_error *error) {
    char list[sizeof error->message];
    sn_text text = sn_text_in(list, sizeof list);
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (bones[i].index == SINEW_NONE && sinew_human_bone_is_required(i))
            sn_write(&text, "%s%s", text.length ? ", " : "", sinew_human_bone_name(i));
    }
    if (!text.length) return SINEW_OK;
    return FAIL(error, MISMATCH, "it is no humanoid%s: no bone was found for %s", why, list);
}

sinew_result sinew_mesh_guess_human_bones(const sinew_mesh *mesh, sinew_mesh_bone *bones,
                                          sinew_error *error) {
    REQUIRE(mesh, error);
    REQUIRE(bones, error);
    sn_work work = sn_work_begin(sn_asset_allocator(mesh));
    return sn_work_end(&work, guess_bones(mesh, &work.scratch, bones, error));
}
