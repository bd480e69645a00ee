/* Guesses from their names what a model's clips are for. */
#ifndef SINEW_CLI_GRAPH_ROLES_H
#define SINEW_CLI_GRAPH_ROLES_H

#include <stdbool.h>

typedef enum cli_role {
    CLI_ROLE_IDLE,
    CLI_ROLE_WALK,
    CLI_ROLE_RUN,
    CLI_ROLE_AIR, /* With it, a jump has three parts. */
    CLI_ROLE_TAKE_OFF,
    CLI_ROLE_LAND,
    CLI_ROLE_JUMP, /* A whole one. */
    CLI_ROLE_OTHER
} cli_role;

/* A name as lower-case ASCII words with "_" between, such as "hit_react" for "Rig|HitReact". It is
 * empty if the name has no such letters or digits. */
typedef struct cli_words {
    char text[48];
} cli_words;

cli_words cli_words_of(const char *name);

/* Lower is better, and negative means that the clip does not suit the role. */
int cli_role_cost(cli_role role, const cli_words *words);

/* Whether the name says that it repeats, as "Dance_Loop" and "Blocking" do; that it is a way of
 * getting about, as "Strafe_Left"; or that it is an end, as "Death". */
bool cli_sounds_like_gait(const cli_words *words);
bool cli_sounds_looping(const cli_words *words);
bool cli_sounds_final(const cli_words *words);

#endif
