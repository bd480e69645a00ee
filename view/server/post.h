/* The one place where the world's thread and the server's meet. Its lock is held only to move
 * pointers, so neither waits for the other's work. Each topic keeps just its latest message, and so
 * a slow page skips ahead and nothing piles up. */
#ifndef SINEW_VIEW_SERVER_POST_H
#define SINEW_VIEW_SERVER_POST_H

#include "message.h"

/* In the order in which they are sent. */
typedef enum sv_topic { SV_STATUS, SV_SCENE, SV_GRAPH, SV_TIMELINE, SV_FRAME, SV_TOPICS } sv_topic;

enum { SV_MOST_PAGES = 12, SV_MOST_REPLIES = 16 };

typedef struct sv_post sv_post;

/* Numbers a connection. 0 is none, and a number is never used again. */
typedef uint64_t sv_page;

sv_post *sv_post_create(void);
void sv_post_destroy(sv_post *post);

/* For the world's thread. */

typedef struct sv_news {
    sv_message *messages[SV_TOPICS]; /* NULL: no change. */
    bool frame_is_stale;             /* The last one must not be sent any more. */
} sv_news;

/* It takes over the messages. */
void sv_post_publish(sv_post *post, sv_news *news);
/* Lets pages fetch its geometry and images under that id, until several more have been offered. */
void sv_post_offer_mesh(sv_post *post, uint32_t id, const sinew_mesh *mesh);
bool sv_post_wants_frame(sv_post *post);
/* The oldest, for the caller to release; NULL if there is none. */
json_t *sv_post_take_command(sv_post *post, sv_page *sender);
/* It takes over the message, and drops it if the page is gone or is not reading. */
void sv_post_reply(sv_post *post, sv_page page, sv_message *message);

/* Ends every page's deliveries. True once they have all left. */
bool sv_post_close(sv_post *post);

/* For the server's threads. */

/* 0 if there are too many. */
sv_page sv_post_join(sv_post *post);
void sv_post_leave(sv_post *post, sv_page page);
void sv_post_ask_for_frame(sv_post *post, sv_page page);
/* It takes over the command. False if too many are waiting. */
bool sv_post_add_command(sv_post *post, sv_page page, json_t *command);
/* For the caller to release; NULL if it is not on offer. */
sinew_mesh *sv_post_find_mesh(sv_post *post, uint32_t id);

typedef struct sv_delivery {
    sv_message *texts[SV_FRAME + SV_MOST_REPLIES], *frame;
    uint32_t text_count;
} sv_delivery;

/* Waits until there is something to send, which the caller releases. False once the page has left,
 * or the post has closed. */
bool sv_post_collect(sv_post *post, sv_page page, sv_delivery *delivery);

#endif
