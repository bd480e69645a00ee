#include "humanoid/words.h"

#include "rig/avatar.h"

#include <string.h>

enum { MOST_WORDS = 12, MOST_LETTERS = 24 };

/* Each word of a list has a space on both sides. */
static const struct {
    uint8_t part;
    const char *words;
} parts[] = {{SINEW_HUMAN_HIPS, " hips hip pelvis "},
             {SINEW_HUMAN_NECK, " neck lowerneck "},
             {SINEW_HUMAN_HEAD, " head "},
             {SINEW_HUMAN_JAW, " jaw jawroot lowerjaw "},
             {SINEW_HUMAN_EYE, " eye faceeye eyeball "},
             {SINEW_HUMAN_UPPER_LEG, " upperleg upleg legupper thigh thighbend femur "},
             {SINEW_HUMAN_LOWER_LEG, " lowerleg lowleg leglower knee calf shin tibia "},
             {SN_SOME_LEG, " leg "},
             {SINEW_HUMAN_FOOT, " foot ankle "},
             {SINEW_HUMAN_TOES, " toe toes toebase toesbase ball "},
             {SINEW_HUMAN_UPPER_ARM, " upperarm uparm armupper shldr shldrbend humerus "},
             {SINEW_HUMAN_LOWER_ARM, " lowerarm lowarm armlower forearm forearmbend elbow "},
             {SINEW_HUMAN_HAND, " hand wrist palm "}};

static const char *const fingers[] = {" thumb ", " index ", " middle mid ", " ring ",
                                      " little pinky pinkie "};

static const char helpers[] = " ik fk pole target ctrl control mch vis tweak end nub top tip twist "
                              "roll slot socket weapon helper null heel sec ";
static const char endings[] = " joint jnt bone bind bn def armature ";

static bool is_among(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at + 1, word));) {
        if (at[-1] == ' ' && at[length] == ' ') return true;
    }
    return false;
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

typedef struct phrase {
    char words[MOST_WORDS][MOST_LETTERS];
    uint32_t count;
    int8_t side;
} phrase;

/* Runs of letters, cut where their case changes, with no namespace and no word for a side. */
static phrase split(const char *name) {
    phrase p = {0};
    for (const char *at = name; *at; at++) {
        if (*at == ':' || *at == '|') name = at + 1;
    }
    for (const char *at = name; *at && p.count < MOST_WORDS;) {
        char *word = p.words[p.count];
        size_t length = 0;
        while (is_upper(*at) || is_lower(*at)) {
            if (length && is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1]))) break;
            if (length + 1 < MOST_LETTERS) word[length++] = sn_lower(*at);
            at++;
        }
        word[length] = 0;
        if (!length) {
            at++;
        } else if (is_among(" l left r right ", word)) {
            p.side = word[0] == 'l' ? 1 : -1;
        } else {
            p.count++;
        }
    }
    return p;
}

static uint8_t part_named(const char *word) {
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (is_among(parts[i].words, word)) return parts[i].part;
    }
    for (size_t i = 0; i < sizeof fingers / sizeof *fingers; i++) {
        if (is_among(fingers[i], word)) return (uint8_t)(SINEW_HUMAN_THUMB + 3 * i);
    }
    return SN_NO_PART;
}

/* The side may be run together with the rest, as in "lhand". */
static uint8_t part_with_side(const char *word, int8_t *side) {
    static const char *const sides[] = {"left", "right", "l", "r"};
    uint8_t part = part_named(word);
    for (int i = 0; part == SN_NO_PART && !*side && i < 4; i++) {
        size_t length = strlen(sides[i]);
        if (strncmp(word, sides[i], length) == 0) part = part_named(word + length);
        if (part != SN_NO_PART) *side = i % 2 ? -1 : 1;
    }
    return part;
}

sn_meaning sn_meaning_of(const char *name) {
    phrase p = split(name);
    sn_meaning meaning = {SN_NO_PART, p.side, 0};
    bool in_palm = false;
    for (uint32_t i = 0; i < p.count; i++) {
        if (is_among(helpers, p.words[i])) return (sn_meaning){SN_HELPER, p.side, 0};
        in_palm |= is_among(" metacarpal carpal ", p.words[i]);
    }
    for (uint32_t i = 0; i < p.count; i++) {
        uint8_t part = part_with_side(p.words[i], &meaning.side);
        if (part >= SINEW_HUMAN_THUMB && part <= SINEW_HUMAN_LITTLE &&
            !(in_palm && part != SINEW_HUMAN_THUMB))
            return (sn_meaning){part, meaning.side, 0};
    }
    while (p.count > 1 && is_among(endings, p.words[p.count - 1])) p.count--;
    for (uint32_t first = 0; meaning.part == SN_NO_PART && first < p.count; first++) {
        char joined[MOST_WORDS * MOST_LETTERS], *end = joined;
        for (uint32_t i = first; i < p.count; i++) {
            size_t length = strlen(p.words[i]);
            end = (char *)memcpy(end, p.words[i], length + 1) + length;
        }
        meaning.part = part_with_side(joined, &meaning.side);
        meaning.extra = (uint8_t)first;
    }
    return meaning;
}
