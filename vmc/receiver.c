/* The thread alone touches the decoders. Others read copies, which it publishes under the lock. */
#include "platform.h"

#include <sinew/vmc_udp.h>

#include <math.h>

/* Datagrams from one socket before the others get their turn. */
enum { TURN = 32, MOST_QUEUED = 1 << 16 };

typedef struct kept_frame {
    sinew_capture capture;
    sinew_vmc_arrival arrival;
    double completed;
} kept_frame;

typedef struct port {
    sinew_vmc_receiver *receiver;
    uint16_t number;
    sinew_vmc_decoder *decoder;
    sinew_vmc_arrival arrival;
    svmc_peer sender;
    double clock; /* The decoder's. */
    uint32_t lost[SVMC_PORT_SOCKETS];

    /* Under the lock. */
    kept_frame latest;
    sinew_vmc_port_status status;
} port;

struct sinew_vmc_receiver {
    sinew_vmc_receiver_desc desc;
    sinew_allocator allocator;
    sos_thread thread;
    sos_monitor monitor;
    svmc_watcher watcher;
    bool running;
    double start;
    svmc_socket sockets[SVMC_PORT_SOCKETS * SINEW_VMC_MAX_PORTS];
    svmc_datagram datagram;

    /* Under the lock. */
    kept_frame *queue;
    uint32_t first, queued;

    uint32_t port_count;
    port ports[];
};

static double now_of(const sinew_vmc_receiver *r) {
    return sos_seconds() - r->start;
}

static void publish_status(port *p) {
    p->status.decoder = *sinew_vmc_decoder_status(p->decoder);
    p->status.last = p->arrival;
    p->status.lost_packets = (uint64_t)p->lost[0] + p->lost[1];
}

static const kept_frame *dequeue(sinew_vmc_receiver *r) {
    const kept_frame *oldest = &r->queue[r->first];
    r->first = (r->first + 1) % r->desc.queue_size;
    r->queued--;
    return oldest;
}

static void enqueue(sinew_vmc_receiver *r, const kept_frame *frame) {
    if (r->queued == r->desc.queue_size) r->ports[dequeue(r)->arrival.index].status.lost_frames++;
    kept_frame *place = &r->queue[(r->first + r->queued++) % r->desc.queue_size];
    svmc_copy_capture(&place->capture, &frame->capture);
    place->arrival = frame->arrival;
    place->completed = frame->completed;
    sos_wake(&r->monitor);
}

static void on_frame(const sinew_capture *capture, double time, void *user) {
    port *p = user;
    sinew_vmc_receiver *r = p->receiver;
    sinew_vmc_arrival arrival = p->arrival;
    arrival.time = time;
    sos_lock(&r->monitor);
    svmc_copy_capture(&p->latest.capture, capture);
    p->latest.arrival = arrival;
    p->latest.completed = p->clock - capture->age;
    publish_status(p);
    if (r->queue) enqueue(r, &p->latest);
    sos_unlock(&r->monitor);
    if (r->desc.on_frame) r->desc.on_frame(capture, &arrival, r->desc.user);
}

static void on_message(const sinew_vmc_message *message, void *user) {
    const port *p = user;
    p->receiver->desc.on_message(message, &p->arrival, p->receiver->desc.user);
}

static void on_osc(const sinew_osc_message *message, void *user) {
    const port *p = user;
    p->receiver->desc.on_osc(message, &p->arrival, p->receiver->desc.user);
}

static void take_datagram(port *p, const svmc_datagram *datagram) {
    sinew_vmc_receiver *r = p->receiver;
    p->arrival.time = p->clock = fmax(p->clock, datagram->time - r->start);
    if (memcmp(p->sender.address, datagram->sender.address, sizeof p->sender.address) != 0) {
        p->sender = datagram->sender;
        svmc_spell_peer(&p->sender, p->arrival.sender, sizeof p->arrival.sender);
    }
    if (r->desc.on_packet)
        r->desc.on_packet(datagram->bytes, datagram->size, &p->arrival, r->desc.user);
    sinew_vmc_decoder_feed(p->decoder, datagram->bytes, datagram->size, p->clock, NULL);
}

/* False if nothing had come. */
static bool read_port(port *p, const bool *ready) {
    sinew_vmc_receiver *r = p->receiver;
    bool any = false;
    for (uint32_t side = 0; side < SVMC_PORT_SOCKETS; side++) {
        uint32_t at = p->arrival.index * SVMC_PORT_SOCKETS + side;
        for (int i = 0; ready[at] && i < TURN && svmc_receive(r->sockets[at], &r->datagram); i++) {
            p->lost[side] = r->datagram.lost;
            take_datagram(p, &r->datagram);
            any = true;
        }
    }
    if (!any) return false;
    sos_lock(&r->monitor);
    publish_status(p);
    sos_unlock(&r->monitor);
    return true;
}

/* Seconds until a decoder must be told of silence, or -1. */
static double time_to_silence(const sinew_vmc_receiver *r, double now) {
    double least = INFINITY;
    for (const port *p = r->ports; p < r->ports + r->port_count; p++) {
        double silence = sinew_vmc_decoder_status(p->decoder)->silence;
        if (silence < SINEW_VMC_SILENCE)
            least = fmin(least, fmax(p->arrival.time + SINEW_VMC_SILENCE - now, 0));
    }
    return isinf(least) ? -1 : least;
}

/* A port was silent only up to the moment before it was found empty. Going by any later time, a
 * stall of this thread could cut a frame in two. */
static void run(void *user) {
    sinew_vmc_receiver *r = user;
    bool ready[LENGTH_OF(r->sockets)];
    for (;;) {
        double before = now_of(r);
        if (!svmc_watch(&r->watcher, r->sockets, r->port_count * SVMC_PORT_SOCKETS,
                        time_to_silence(r, before), ready))
            return;
        for (port *p = r->ports; p < r->ports + r->port_count; p++) {
            if (read_port(p, ready)) continue;
            p->clock = fmax(p->clock, before);
            sinew_vmc_decoder_advance(p->decoder, p->clock);
        }
    }
}

static sinew_result open_port(sinew_vmc_receiver *r, uint32_t index, sinew_error *error) {
    port *p = &r->ports[index];
    p->receiver = r;
    p->arrival.index = index;
    p->number = r->desc.port_count ? r->desc.ports[index] : SINEW_VMC_PORT;
    for (uint32_t i = 0; i < index; i++) {
        if (p->number && r->desc.ports[i] == p->number)
            return FAIL(error, INVALID_ARGUMENT, "port %u is given twice", p->number);
    }
    sinew_vmc_decoder_desc decoder = {.on_frame = on_frame,
                                      .on_message = r->desc.on_message ? on_message : NULL,
                                      .on_osc = r->desc.on_osc ? on_osc : NULL,
                                      .user = p,
                                      .allocator = &r->allocator};
    TRY(sinew_vmc_decoder_create(&decoder, &p->decoder, error));
    publish_status(p);
    return svmc_listen(r->desc.address, &p->number, &r->sockets[index * SVMC_PORT_SOCKETS], error);
}

static sinew_result start_thread(sinew_vmc_receiver *r, sinew_error *error) {
    r->monitor = (sos_monitor)SOS_MONITOR_INITIALIZER;
    int problem = svmc_watcher_open(&r->watcher);
    if (!problem) {
        problem = sos_thread_start(&r->thread, run, r);
        if (problem) svmc_watcher_close(&r->watcher);
    }
    if (problem)
        return FAIL(error, IO, "cannot start the receiver's thread: %s", sos_explain(problem).text);
    r->running = true;
    return SINEW_OK;
}

static void stop_thread(sinew_vmc_receiver *r) {
    svmc_watcher_end(&r->watcher);
    sos_thread_join(&r->thread);
    svmc_watcher_close(&r->watcher);
    sos_monitor_destroy(&r->monitor);
}

static sinew_result open_receiver(sinew_vmc_receiver *r, sinew_error *error) {
    for (size_t i = 0; i < LENGTH_OF(r->sockets); i++) r->sockets[i] = SVMC_NO_SOCKET;
    if (r->desc.queue_size) {
        r->queue = sinew_allocate(&r->allocator, r->desc.queue_size, sizeof *r->queue);
        if (!r->queue) return FAIL_MEMORY(error);
    }
    r->start = sos_seconds();
    for (uint32_t i = 0; i < r->port_count; i++) TRY(open_port(r, i, error));
    return start_thread(r, error);
}

sinew_result sinew_vmc_receiver_create(const sinew_vmc_receiver_desc *desc,
                                       sinew_vmc_receiver **out, sinew_error *error) {
    static const sinew_vmc_receiver_desc defaults;
    REQUIRE(out, error);
    *out = NULL;
    if (!desc) desc = &defaults;
    REQUIRE_DESC(desc, error);
    if (desc->port_count) REQUIRE(desc->ports, error);
    if (desc->port_count > SINEW_VMC_MAX_PORTS || desc->queue_size > MOST_QUEUED)
        return FAIL(error, LIMIT, "a receiver has at most %d ports, and queues at most %d frames",
                    SINEW_VMC_MAX_PORTS, MOST_QUEUED);
    uint32_t count = desc->port_count ? desc->port_count : 1;
    sinew_vmc_receiver *r = sinew_allocate(desc->allocator, 1, sizeof *r + count * sizeof(port));
    if (!r) return FAIL_MEMORY(error);
    r->desc = *desc;
    r->allocator = svmc_allocator(desc->allocator);
    r->port_count = count;

    /* A callback may run at once, and look for the receiver where the caller keeps it. */
    *out = r;
    sinew_result result = open_receiver(r, error);
    if (!result) return SINEW_OK;
    sinew_vmc_receiver_destroy(r);
    *out = NULL;
    return result;
}

void sinew_vmc_receiver_destroy(sinew_vmc_receiver *receiver) {
    sinew_vmc_receiver *r = receiver;
    if (!r) return;
    if (r->running) stop_thread(r);
    for (size_t i = 0; i < LENGTH_OF(r->sockets); i++) svmc_close(r->sockets[i]);
    for (uint32_t i = 0; i < r->port_count; i++) sinew_vmc_decoder_destroy(r->ports[i].decoder);
    sinew_free(&r->allocator, r->queue);
    svmc_free(r->allocator, r);
}

uint16_t sinew_vmc_receiver_port(const sinew_vmc_receiver *receiver, uint32_t index) {
    return receiver && index < receiver->port_count ? receiver->ports[index].number : 0;
}

static void hand_over(const sinew_vmc_receiver *r, const kept_frame *frame,
                      sinew_capture *capture) {
    svmc_copy_capture(capture, &frame->capture);
    if (capture->frame) capture->age = fmax(now_of(r) - frame->completed, 0);
}

bool sinew_vmc_receiver_latest(sinew_vmc_receiver *receiver, uint32_t index,
                               sinew_capture *capture) {
    if (!sinew_vmc_receiver_port(receiver, index)) {
        memset(capture, 0, sizeof *capture);
        return false;
    }
    sos_lock(&receiver->monitor);
    hand_over(receiver, &receiver->ports[index].latest, capture);
    sos_unlock(&receiver->monitor);
    return capture->frame != 0;
}

sinew_result sinew_vmc_receiver_feed(sinew_vmc_receiver *receiver, uint32_t index,
                                     sinew_character character, const char *source,
                                     sinew_error *error) {
    REQUIRE(receiver, error);
    if (index >= receiver->port_count)
        return FAIL(error, INVALID_ARGUMENT,
                    "%u is no index among the receiver's ports, which go from 0 to %u", index,
                    receiver->port_count - 1);
    sinew_capture capture;
    sinew_vmc_receiver_latest(receiver, index, &capture);
    return sinew_character_set_capture(character, source ? source : "live", &capture, error);
}

bool sinew_vmc_receiver_next(sinew_vmc_receiver *receiver, double wait, sinew_capture *capture,
                             sinew_vmc_arrival *arrival) {
    sinew_vmc_receiver *r = receiver;
    if (!r || !r->queue) return false;
    double until = sos_seconds() + wait;
    sos_lock(&r->monitor);
    while (!r->queued && sos_seconds() < until) sos_wait(&r->monitor, until - sos_seconds());
    const kept_frame *frame = r->queued ? dequeue(r) : NULL;
    if (frame) hand_over(r, frame, capture);
    if (frame && arrival) *arrival = frame->arrival;
    sos_unlock(&r->monitor);
    return frame != NULL;
}

bool sinew_vmc_receiver_status(sinew_vmc_receiver *receiver, uint32_t index,
                               sinew_vmc_port_status *status) {
    if (!sinew_vmc_receiver_port(receiver, index)) {
        memset(status, 0, sizeof *status);
        return false;
    }
    sos_lock(&receiver->monitor);
    *status = receiver->ports[index].status;
    sos_unlock(&receiver->monitor);
    if (status->decoder.packets)
        status->decoder.silence = fmax(now_of(receiver) - status->last.time, 0);
    return true;
}
