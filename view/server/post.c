#include "post.h"

#include <math.h>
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
    sos_monitor monitor;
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
    post->monitor = (sos_monitor)SOS_MONITOR_INITIALIZER;
    return post;
}

void sv_post_destroy(sv_post *post) {
    if (!post) return;
    sv_page sender;
    for (json_t *command; (command = sv_post_take_command(post, &sender));) json_decref(command);
    for (int i = 0; i < SV_TOPICS; i++) sv_message_release(post->latest[i]);
    for (int i = 0; i < KEPT_MESHES; i++) sinew_mesh_release(post->offers[i].mesh);
    sos_monitor_destroy(&post->monitor);
    free(post);
}

static mailbox *mailbox_of(sv_post *post, sv_page page) {
    for (mailbox *box = post->mailboxes; box < post->mailboxes + SV_MOST_PAGES; box++) {
        if (box->page == page) return box;
    }
    return NULL;
}

static void unlock_and_wake(sv_post *post) {
    sos_unlock(&post->monitor);
    sos_wake(&post->monitor);
}

void sv_post_publish(sv_post *post, sv_news *news) {
    sv_message *old[SV_TOPICS] = {0};
    sos_lock(&post->monitor);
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
    sos_lock(&post->monitor);
    offer old = post->offers[id % KEPT_MESHES];
    post->offers[id % KEPT_MESHES] = (offer){sinew_mesh_retain(mesh), id};
    sos_unlock(&post->monitor);
    sinew_mesh_release(old.mesh);
}

sinew_mesh *sv_post_find_mesh(sv_post *post, uint32_t id) {
    sos_lock(&post->monitor);
    offer found = post->offers[id % KEPT_MESHES];
    sinew_mesh *mesh = found.mesh && found.id == id ? sinew_mesh_retain(found.mesh) : NULL;
    sos_unlock(&post->monitor);
    return mesh;
}

bool sv_post_wants_frame(sv_post *post) {
    bool wanted = false;
    sos_lock(&post->monitor);
    for (int i = 0; i < SV_MOST_PAGES; i++) wanted |= post->mailboxes[i].credit > 0;
    sos_unlock(&post->monitor);
    return wanted;
}

bool sv_post_add_command(sv_post *post, sv_page page, json_t *command) {
    sos_lock(&post->monitor);
    bool fits = post->command_count < MOST_COMMANDS;
    if (fits) {
        post->commands[(post->first_command + post->command_count++) % MOST_COMMANDS] =
            (waiting_command){command, page};
    }
    sos_unlock(&post->monitor);
    if (!fits) json_decref(command);
    return fits;
}

json_t *sv_post_take_command(sv_post *post, sv_page *sender) {
    waiting_command oldest = {0};
    sos_lock(&post->monitor);
    if (post->command_count) {
        oldest = post->commands[post->first_command];
        post->first_command = (post->first_command + 1) % MOST_COMMANDS;
        post->command_count--;
    }
    sos_unlock(&post->monitor);
    *sender = oldest.sender;
    return oldest.command;
}

void sv_post_reply(sv_post *post, sv_page page, sv_message *message) {
    if (!message) return;
    sos_lock(&post->monitor);
    mailbox *box = mailbox_of(post, page);
    bool fits = box && box->reply_count < SV_MOST_REPLIES;
    if (fits) box->replies[box->reply_count++] = message;
    unlock_and_wake(post);
    if (!fits) sv_message_release(message);
}

bool sv_post_close(sv_post *post) {
    bool empty = true;
    sos_lock(&post->monitor);
    post->closed = true;
    for (int i = 0; i < SV_MOST_PAGES; i++) empty &= !post->mailboxes[i].page;
    unlock_and_wake(post);
    return empty;
}

sv_page sv_post_join(sv_post *post) {
    sos_lock(&post->monitor);
    mailbox *box = mailbox_of(post, 0);
    sv_page page = box ? ++post->last_page : 0;
    if (box) *box = (mailbox){page, .credit = MOST_CREDIT};
    sos_unlock(&post->monitor);
    return page;
}

void sv_post_leave(sv_post *post, sv_page page) {
    sos_lock(&post->monitor);
    mailbox *box = mailbox_of(post, page), old = *box;
    *box = (mailbox){0};
    unlock_and_wake(post);
    while (old.reply_count) sv_message_release(old.replies[--old.reply_count]);
}

void sv_post_ask_for_frame(sv_post *post, sv_page page) {
    sos_lock(&post->monitor);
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
    sos_lock(&post->monitor);
    while ((box = post->closed ? NULL : mailbox_of(post, page)) && !gather(post, box, delivery))
        sos_wait(&post->monitor, INFINITY);
    sos_unlock(&post->monitor);
    return box != NULL;
}
