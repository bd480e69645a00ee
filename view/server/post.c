#include "post.h"

#include <pthread.h>
#include <stdlib.h>

/* Two frames under way hide the round trip, and more would only add delay. */
enum { MOST_CREDIT = 2, MOST_COMMANDS = 1024, KEPT_MESHES = 4 };

typedef struct mailbox {
    sv_page page;
    uint64_t seen[SV_TOPICS];
    uint32_t credit, reply_count;
    sv_message *replies[SV_MOST_REPLIES];
} mailbox;

typedef struct waiting_command {
    json_t *command;
    sv_page sender;
} waiting_command;

typedef struct offer {
    sinew_mesh *mesh;
    uint32_t id;
} offer;

struct sv_post {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    sv_message *latest[SV_TOPICS];
    uint64_t editions[SV_TOPICS];
    mailbox mailboxes[SV_MOST_PAGES];
    sv_page last_page;
    waiting_command commands[MOST_COMMANDS];
    uint32_t first_command, command_count;
    offer offers[KEPT_MESHES];
    bool closed;
};

sv_post *sv_post_create(void) {
    sv_post *post = calloc(1, sizeof *post);
    if (!post) return NULL;
    pthread_mutex_init(&post->lock, NULL);
    pthread_cond_init(&post->changed, NULL);
    return post;
}

void sv_post_destroy(sv_post *post) {
    if (!post) return;
    sv_page sender;
    for (json_t *command; (command = sv_post_take_command(post, &sender));) json_decref(command);
    for (int i = 0; i < SV_TOPICS; i++) sv_message_release(post->latest[i]);
    for (int i = 0; i < KEPT_MESHES; i++) sinew_mesh_release(post->offers[i].mesh);
    pthread_cond_destroy(&post->changed);
    pthread_mutex_destroy(&post->lock);
    free(post);
}

static mailbox *mailbox_of(sv_post *post, sv_page page) {
    for (mailbox *box = post->mailboxes; box < post->mailboxes + SV_MOST_PAGES; box++) {
        if (box->page == page) return box;
    }
    return NULL;
}

static void unlock_and_wake(sv_post *post) {
    pthread_mutex_unlock(&post->lock);
    pthread_cond_broadcast(&post->changed);
}

void sv_post_publish(sv_post *post, sv_news *news) {
    sv_message *old[SV_TOPICS] = {0};
    pthread_mutex_lock(&post->lock);
    for (int i = 0; i < SV_TOPICS; i++) {
        if (!news->messages[i] && !(i == SV_FRAME && news->frame_is_stale)) continue;
        old[i] = post->latest[i];
        post->latest[i] = news->messages[i];
        post->editions[i]++;
    }
    unlock_and_wake(post);
    for (int i = 0; i < SV_TOPICS; i++) sv_message_release(old[i]);
}

void sv_post_offer_mesh(sv_post *post, uint32_t id, const sinew_mesh *mesh) {
    pthread_mutex_lock(&post->lock);
    offer old = post->offers[id % KEPT_MESHES];
    post->offers[id % KEPT_MESHES] = (offer){sinew_mesh_retain(mesh), id};
    pthread_mutex_unlock(&post->lock);
    sinew_mesh_release(old.mesh);
}

sinew_mesh *sv_post_find_mesh(sv_post *post, uint32_t id) {
    pthread_mutex_lock(&post->lock);
    offer found = post->offers[id % KEPT_MESHES];
    sinew_mesh *mesh = found.mesh && found.id == id ? sinew_mesh_retain(found.mesh) : NULL;
    pthread_mutex_unlock(&post->lock);
    return mesh;
}

bool sv_post_wants_frame(sv_post *post) {
    bool wanted = false;
    pthread_mutex_lock(&post->lock);
    for (int i = 0; i < SV_MOST_PAGES; i++) wanted |= post->mailboxes[i].credit > 0;
    pthread_mutex_unlock(&post->lock);
    return wanted;
}

bool sv_post_add_command(sv_post *post, sv_page page, json_t *command) {
    pthread_mutex_lock(&post->lock);
    bool fits = post->command_count < MOST_COMMANDS;
    if (fits) {
        post->commands[(post->first_command + post->command_count++) % MOST_COMMANDS] =
            (waiting_command){command, page};
    }
    pthread_mutex_unlock(&post->lock);
    if (!fits) json_decref(command);
    return fits;
}

json_t *sv_post_take_command(sv_post *post, sv_page *sender) {
    waiting_command oldest = {0};
    pthread_mutex_lock(&post->lock);
    if (post->command_count) {
        oldest = post->commands[post->first_command];
        post->first_command = (post->first_command + 1) % MOST_COMMANDS;
        post->command_count--;
    }
    pthread_mutex_unlock(&post->lock);
    *sender = oldest.sender;
    return oldest.command;
}

void sv_post_reply(sv_post *post, sv_page page, sv_message *message) {
    if (!message) return;
    pthread_mutex_lock(&post->lock);
    mailbox *box = mailbox_of(post, page);
    bool fits = box && box->reply_count < SV_MOST_REPLIES;
    if (fits) box->replies[box->reply_count++] = message;
    unlock_and_wake(post);
    if (!fits) sv_message_release(message);
}

bool sv_post_close(sv_post *post) {
    bool empty = true;
    pthread_mutex_lock(&post->lock);
    post->closed = true;
    for (int i = 0; i < SV_MOST_PAGES; i++) empty &= !post->mailboxes[i].page;
    unlock_and_wake(post);
    return empty;
}

sv_page sv_post_join(sv_post *post) {
    pthread_mutex_lock(&post->lock);
    mailbox *box = mailbox_of(post, 0);
    sv_page page = box ? ++post->last_page : 0;
    if (box) *box = (mailbox){page, .credit = MOST_CREDIT};
    pthread_mutex_unlock(&post->lock);
    return page;
}

void sv_post_leave(sv_post *post, sv_page page) {
    pthread_mutex_lock(&post->lock);
    mailbox *box = mailbox_of(post, page), old = *box;
    *box = (mailbox){0};
    unlock_and_wake(post);
    while (old.reply_count) sv_message_release(old.replies[--old.reply_count]);
}

void sv_post_ask_for_frame(sv_post *post, sv_page page) {
    pthread_mutex_lock(&post->lock);
    mailbox *box = mailbox_of(post, page);
    if (box->credit < MOST_CREDIT) box->credit++;
    unlock_and_wake(post);
}

static sv_message *take_if_new(sv_post *post, mailbox *box, int topic) {
    if (box->seen[topic] == post->editions[topic]) return NULL;
    box->seen[topic] = post->editions[topic];
    return sv_message_retain(post->latest[topic]);
}

static bool gather(sv_post *post, mailbox *box, sv_delivery *delivery) {
    for (int topic = 0; topic < SV_FRAME; topic++) {
        sv_message *text = take_if_new(post, box, topic);
        if (text) delivery->texts[delivery->text_count++] = text;
    }
    for (uint32_t i = 0; i < box->reply_count; i++)
        delivery->texts[delivery->text_count++] = box->replies[i];
    box->reply_count = 0;
    if (box->credit) delivery->frame = take_if_new(post, box, SV_FRAME);
    if (delivery->frame) box->credit--;
    return delivery->text_count || delivery->frame;
}

bool sv_post_collect(sv_post *post, sv_page page, sv_delivery *delivery) {
    *delivery = (sv_delivery){0};
    mailbox *box;
    pthread_mutex_lock(&post->lock);
    while ((box = post->closed ? NULL : mailbox_of(post, page)) && !gather(post, box, delivery))
        pthread_cond_wait(&post->changed, &post->lock);
    pthread_mutex_unlock(&post->lock);
    return box != NULL;
}
