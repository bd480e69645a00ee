#include "os.h"
#include "wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <math.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(sos_native_lock) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(sos_native_condition),
               "os.h stands in for these with pointers");

static void *allocate(size_t count, size_t item_size) {
    void *memory = calloc(count, item_size);
    if (!memory) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return memory;
}

static void free_keeping_error(void *memory) {
    DWORD code = GetLastError();
    free(memory);
    SetLastError(code);
}

char *sos_narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = size > 0 ? allocate((size_t)size, 1) : NULL;
    if (narrow) WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

static wchar_t *widen(const char *text) {
    int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = size > 0 ? allocate((size_t)size, sizeof *wide) : NULL;
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    return wide;
}

static const wchar_t long_local[] = L"\\\\?\\", long_shared[] = L"\\\\?\\UNC\\";
enum { LOCAL_LENGTH = 4, SHARED_LENGTH = 8 };

/* The long form is taken as it stands, so ".." and forward slashes must be gone by now. */
static void lengthen(wchar_t *full) {
    bool shared = full[0] == '\\' && full[1] == '\\';
    if (shared && (full[2] == '?' || full[2] == '.') && full[3] == '\\') return;
    const wchar_t *rest = shared ? full + 2 : full;
    size_t length = shared ? SHARED_LENGTH : LOCAL_LENGTH;
    memmove(full + length, rest, (wcslen(rest) + 1) * sizeof *full);
    memcpy(full, shared ? long_shared : long_local, length * sizeof *full);
}

wchar_t *sos_wide_path(const char *path) {
    if (!*path) SetLastError(ERROR_FILE_NOT_FOUND);
    wchar_t *wide = *path ? widen(path) : NULL;
    DWORD size = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    wchar_t *full = size ? allocate(size + SHARED_LENGTH, sizeof *full) : NULL;
    if (full && GetFullPathNameW(wide, size, full, NULL) >= MAX_PATH) lengthen(full);
    free_keeping_error(wide);
    return full;
}

HANDLE sos_create_file(const char *path, DWORD access, DWORD disposition) {
    wchar_t *wide = sos_wide_path(path);
    if (!wide) return INVALID_HANDLE_VALUE;
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    free_keeping_error(wide);
    return file;
}

static wchar_t *final_path(HANDLE file) {
    DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *path = size ? allocate(size + 1, sizeof *path) : NULL;
    if (path) GetFinalPathNameByHandleW(file, path, size + 1, 0);
    return path;
}

char *sos_real_path(const char *path) {
    HANDLE file = sos_create_file(path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    wchar_t *wide = final_path(file);
    CloseHandle(file);
    if (!wide) wide = sos_wide_path(path); /* Some virtual drives cannot say. */
    if (!wide) return NULL;
    wchar_t *start = wide;
    if (wcsncmp(wide, long_shared, SHARED_LENGTH) == 0) {
        start += SHARED_LENGTH - 2;
        *start = '\\';
    } else if (wcsncmp(wide, long_local, LOCAL_LENGTH) == 0) {
        start += LOCAL_LENGTH;
    }
    for (wchar_t *at = start; (at = wcschr(at, '\\')) != NULL;) *at = '/';
    char *real = sos_narrow(start);
    free_keeping_error(wide);
    return real;
}

/* A virus scanner, an indexer or a reader often has the file open for a moment. */
static BOOL move_patiently(const wchar_t *from, const wchar_t *to) {
    for (DWORD pause = 1;; pause *= 2) {
        if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return TRUE;
        DWORD code = GetLastError();
        if (pause > 256 || (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION))
            return FALSE;
        Sleep(pause);
    }
}

BOOL sos_move_file(const char *from, const char *to) {
    wchar_t *wide_from = sos_wide_path(from), *wide_to = wide_from ? sos_wide_path(to) : NULL;
    BOOL moved = wide_to && move_patiently(wide_from, wide_to);
    free_keeping_error(wide_from);
    free_keeping_error(wide_to);
    return moved;
}

BOOL sos_delete_file(const char *path) {
    wchar_t *wide = sos_wide_path(path);
    BOOL deleted = wide && DeleteFileW(wide);
    free_keeping_error(wide);
    return deleted;
}

/* Not _wfopen, as the older C library knows no "x". */
FILE *sos_open(const char *path, const char *mode) {
    wchar_t *wide = sos_wide_path(path);
    if (!wide) {
        DWORD code = GetLastError();
        errno = code == ERROR_NO_UNICODE_TRANSLATION ? EILSEQ
                : code == ERROR_NOT_ENOUGH_MEMORY    ? ENOMEM
                                                     : ENOENT;
        return NULL;
    }
    int writing = *mode == 'a' ? _O_APPEND : strchr(mode, 'x') ? _O_EXCL : _O_TRUNC;
    int flags = *mode == 'r' ? _O_RDONLY : _O_WRONLY | _O_CREAT | writing;
    int opened = _wopen(wide, flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    free(wide);
    FILE *file = opened < 0 ? NULL : _fdopen(opened, (char[]){*mode, 'b', 0});
    if (opened >= 0 && !file) _close(opened);
    return file;
}

sos_reason sos_explain(int code) {
    sos_reason reason;
    wchar_t words[sizeof reason.text];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, (DWORD)code, 0, words, ARRAYSIZE(words), NULL);
    while (length && wcschr(L" .\r\n", words[length - 1])) words[--length] = 0;
    if (!length ||
        !WideCharToMultiByte(CP_UTF8, 0, words, -1, reason.text, sizeof reason.text, NULL, NULL))
        snprintf(reason.text, sizeof reason.text, "error %d", code);
    return reason;
}

double sos_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

static DWORD milliseconds_of(double seconds) {
    return (DWORD)ceil(fmin(fmax(seconds, 0), 3600) * 1000);
}

/* Sleep goes by a tick of 15.6 ms, which is a whole frame. Finer timers came with Windows 10. */
void sos_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 };
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER due = {.QuadPart = -(LONGLONG)ceil(seconds * 1e7)};
    if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(timer, INFINITE);
    } else {
        Sleep(milliseconds_of(seconds));
    }
    if (timer) CloseHandle(timer);
}

static unsigned __stdcall enter(void *argument) {
    const sos_thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

int sos_thread_start(sos_thread *thread, void (*run)(void *user), void *user) {
    *thread = (sos_thread){.run = run, .user = user};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers. */
    thread->native = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->native ? 0 : ERROR_MAX_THRDS_REACHED;
}

void sos_thread_join(sos_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

void sos_monitor_destroy(sos_monitor *monitor) {
    (void)monitor;
}

void sos_lock(sos_monitor *monitor) {
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void sos_unlock(sos_monitor *monitor) {
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock);
}

void sos_wake(sos_monitor *monitor) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

void sos_wait(sos_monitor *monitor, double seconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->changed, (SRWLOCK *)&monitor->lock,
                              isfinite(seconds) ? milliseconds_of(seconds) : INFINITE, 0);
}

typedef struct saved_locale {
    int sharing;
    char name[256];
} saved_locale;

/* The older C library, which MinGW may use, has no locale for one thread. There jansson is left to
 * swap the decimal point by itself. */
void *sos_enter_plain_locale(void) {
    if (strcmp(localeconv()->decimal_point, ".") == 0) return NULL;
    saved_locale *saved = allocate(1, sizeof *saved);
    if (saved) saved->sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (!saved || _configthreadlocale(0) != _ENABLE_PER_THREAD_LOCALE) {
        free(saved);
        return NULL;
    }
    snprintf(saved->name, sizeof saved->name, "%s", setlocale(LC_NUMERIC, NULL));
    setlocale(LC_NUMERIC, "C");
    return saved;
}

void sos_leave_plain_locale(void *previous) {
    saved_locale *saved = previous;
    if (!saved) return;
    setlocale(LC_NUMERIC, saved->name);
    _configthreadlocale(saved->sharing);
    free(saved);
}
