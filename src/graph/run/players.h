/* Players only register during the walk, and all advance after it. */
#ifndef SN_GRAPH_RUN_PLAYERS_H
#define SN_GRAPH_RUN_PLAYERS_H

#include "graph/run/update.h"

/* As sinew_update_play, for built-in nodes, which need no checking. */

void sn_play_several(sinew_update *u, const sinew_playing *playing);

void sn_advance_players(sinew_update *u);

sinew_player_info sn_describe_player(const sn_instance *instance, const sinew_player *player);

/* A node's heaviest player. `frame` may be NULL for both. */
float sn_weight_of_node(const sinew_update *u, const sinew_node *node, const uint8_t *frame);
sinew_player_info sn_describe_players(const sinew_update *u, const sinew_node *node,
                                      const uint8_t *frame);

/* Wraps or clamps a time. */
double sn_place_in(const sn_take *take, double time, bool loop);

void sn_seek_players(const sinew_update *u, const sinew_node *node, const uint8_t *frame,
                     double time);

#endif
