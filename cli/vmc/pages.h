/* A WebSocket server that passes datagrams on to the pages that are listening. */
#ifndef SINEW_CLI_VMC_PAGES_H
#define SINEW_CLI_VMC_PAGES_H

#include "command.h"

typedef struct cli_pages cli_pages;

typedef struct cli_pages_desc {
    const char *address; /* IPv4. */
    uint16_t port;       /* 0: any. */
    cli_texts origins;   /* Admitted besides this machine's own. They must outlive it. */
} cli_pages_desc;

/* Destroy *out even if this fails. */
sinew_result cli_pages_create(const cli_pages_desc *desc, cli_pages **out, sinew_error *error);
void cli_pages_destroy(cli_pages *pages);

uint16_t cli_pages_port(const cli_pages *pages);

/* Opens the path "/UDP_PORT", and for the first one "/" too. */
void cli_pages_offer(cli_pages *pages, uint16_t udp_port);

/* To the pages of the port that was offered in that place. It never waits for one. */
void cli_pages_send(cli_pages *pages, uint32_t index, const void *bytes, size_t size);

/* The datagrams that pages were too slow for. */
uint64_t cli_pages_dropped(cli_pages *pages);

#endif
