#include "../os/sockets.h"
#include "../os/wide.h"
#include "platform.h"

#include <errno.h>
#include <io.h>
#include <math.h>

static HANDLE handle_of(intptr_t number) {
    return (HANDLE)number; /* NOLINT(performance-no-int-to-ptr) */
}

char *svmc_regular_file(const char *path) {
    HANDLE file = sos_create_file(path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    bool on_disk = GetFileType(file) == FILE_TYPE_DISK;
    CloseHandle(file);
    return on_disk ? sos_real_path(path) : NULL;
}

uint64_t svmc_file_size(FILE *file) {
    HANDLE handle = handle_of(_get_osfhandle(_fileno(file)));
    LARGE_INTEGER size;
    bool known = GetFileType(handle) == FILE_TYPE_DISK && GetFileSizeEx(handle, &size);
    return known ? (uint64_t)size.QuadPart : 0;
}

int svmc_flush(FILE *file) {
    HANDLE handle = handle_of(_get_osfhandle(_fileno(file)));
    return svmc_file_size(file) && !FlushFileBuffers(handle) ? EIO : 0;
}

int svmc_close_and_move(FILE *file, const char *from, const char *to) {
    int problem =
        FlushFileBuffers(handle_of(_get_osfhandle(_fileno(file)))) ? 0 : (int)GetLastError();
    fclose(file);
    return !problem && !sos_move_file(from, to) ? (int)GetLastError() : problem;
}

void svmc_delete_file(const char *path) {
    sos_delete_file(path);
}

/* Otherwise another program could bind the same port, and take the packets. */
void svmc_prepare_listener(svmc_socket socket) {
    ioctlsocket((SOCKET)socket, (long)FIONBIO, &(u_long){1});
    sos_socket_set(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
}

/* The second is for a port that another holds exclusively, or that the system has reserved. */
bool svmc_port_is_taken(int problem) {
    return problem == WSAEADDRINUSE || problem == WSAEACCES;
}

sos_reason svmc_explain_lookup(int problem) {
    return sos_explain(problem);
}

bool svmc_receive(svmc_socket socket, svmc_datagram *datagram) {
    datagram->sender = (svmc_peer){0};
    int peer_size = sizeof datagram->sender.address;
    int size = recvfrom((SOCKET)socket, (char *)datagram->bytes, sizeof datagram->bytes, 0,
                        (struct sockaddr *)datagram->sender.address, &peer_size);
    if (size < 0 && WSAGetLastError() != WSAEMSGSIZE) return false;
    datagram->size = size < 0 ? sizeof datagram->bytes : (size_t)size;
    datagram->sender.size = (uint32_t)peer_size;
    datagram->time = sos_seconds();
    datagram->lost = 0;
    return true;
}

/* Of two events that are both set, a wait gives the first. */
enum { ENDED, READABLE };

int svmc_watcher_open(svmc_watcher *watcher) {
    HANDLE ended = CreateEventW(NULL, TRUE, FALSE, NULL);
    HANDLE readable = ended ? CreateEventW(NULL, FALSE, FALSE, NULL) : NULL;
    int problem = readable ? 0 : (int)GetLastError();
    if (problem && ended) CloseHandle(ended);
    *watcher = (svmc_watcher){{(intptr_t)ended, (intptr_t)readable}};
    return problem;
}

void svmc_watcher_close(svmc_watcher *watcher) {
    for (int i = 0; i < 2; i++) CloseHandle(handle_of(watcher->handles[i]));
}

void svmc_watcher_end(svmc_watcher *watcher) {
    SetEvent(handle_of(watcher->handles[ENDED]));
}

/* Selecting sets the event at once for a socket that has something waiting. */
bool svmc_watch(svmc_watcher *watcher, const svmc_socket *sockets, uint32_t count, double seconds,
                bool *ready) {
    HANDLE events[] = {handle_of(watcher->handles[ENDED]), handle_of(watcher->handles[READABLE])};
    for (uint32_t i = 0; i < count; i++) {
        ready[i] = sockets[i] != SVMC_NO_SOCKET;
        if (ready[i]) WSAEventSelect((SOCKET)sockets[i], events[READABLE], FD_READ);
    }
    DWORD patience = seconds < 0 ? INFINITE : (DWORD)ceil(seconds * 1000);
    return WaitForMultipleObjects(2, events, FALSE, patience) != WAIT_OBJECT_0 + ENDED;
}
