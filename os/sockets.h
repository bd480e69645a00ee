/* Berkeley sockets, and the little in which Winsock differs. */
#ifndef SINEW_OS_SOCKETS_H
#define SINEW_OS_SOCKETS_H

#ifdef _WIN32
#include "wide.h"

#include <winsock2.h>
#include <ws2tcpip.h>

typedef SOCKET sos_socket;
typedef int sos_transfer_size;
#define SOS_SOCKET_ERROR(name) WSA##name

/* Call it before any other. It is never undone, as the host may have sockets of its own. */
static inline void sos_sockets_start(void) {
    WSADATA ignored;
    WSAStartup(MAKEWORD(2, 2), &ignored);
}

/* Children do not inherit it. -1 on failure. */
static inline intptr_t sos_socket_open(int family, int type) {
    return (intptr_t)WSASocketW(family, type, 0, NULL, 0,
                                WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

static inline void sos_socket_close(intptr_t socket) {
    closesocket((SOCKET)socket);
}

static inline int sos_socket_error(void) {
    return WSAGetLastError();
}
#else
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

typedef int sos_socket;
typedef size_t sos_transfer_size;
#define SOS_SOCKET_ERROR(name) name

static inline void sos_sockets_start(void) {
}

static inline intptr_t sos_socket_open(int family, int type) {
    int opened = socket(family, type, 0);
    if (opened >= 0) fcntl(opened, F_SETFD, FD_CLOEXEC);
    return opened;
}

static inline void sos_socket_close(intptr_t socket) {
    close((int)socket);
}

static inline int sos_socket_error(void) {
    return errno;
}
#endif

static inline void sos_socket_set(intptr_t socket, int level, int option, int value) {
    setsockopt((sos_socket)socket, level, option, (const char *)&value, sizeof value);
}

#endif
