#include "platform.h"

#include "../os/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

static volatile LONG interrupted;
static bool catches_interrupt;

/* The console outlives the program, so what is changed here is put back. */
static struct {
    UINT code_page;
    DWORD mode;
    bool takes_escapes;
} console;

static void restore_console(void) {
    if (console.code_page) SetConsoleOutputCP(console.code_page);
    if (console.takes_escapes) SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), console.mode);
}

/* It runs on a thread of its own. FALSE ends the program. */
static BOOL WINAPI on_control(DWORD event) {
    if (catches_interrupt && (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) &&
        !InterlockedExchange(&interrupted, 1))
        return TRUE;
    restore_console();
    return FALSE;
}

static void prepare_output(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    console.code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    console.takes_escapes =
        GetConsoleMode(errors, &console.mode) &&
        SetConsoleMode(errors, console.mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleCtrlHandler(on_control, TRUE);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
}

/* The words that main gets have lost whatever the local code page lacks. */
int cli_with_system(int (*run)(int count, char **words), int count, char **words) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    words = wide ? calloc((size_t)count + 1, sizeof *words) : NULL;
    int made = 0, status = 1;
    while (words && made < count && (words[made] = sos_narrow(wide[made])) != NULL) made++;
    LocalFree(wide);
    if (words && made == count) {
        prepare_output();
        status = run(count, words);
        fflush(stdout);
        restore_console();
    } else {
        fputs("sinew: out of memory\n", stderr);
    }
    while (made > 0) free(words[--made]);
    free(words);
    return status;
}

/* The C library has no errno for a pipe that is being closed. */
bool cli_reader_has_left(int number) {
    return (number == EPIPE || number == EINVAL) &&
           GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE;
}

void cli_catch_interrupt(void) {
    catches_interrupt = true;
}

bool cli_interrupted(void) {
    return interrupted != 0;
}

bool cli_stderr_is_terminal(void) {
    return console.takes_escapes;
}

unsigned long cli_process_id(void) {
    return GetCurrentProcessId();
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

cli_file_facts cli_look_at(const char *path) {
    /* To open a pipe, even just to ask about it, would use up its connection. */
    if (_strnicmp(path, "\\\\.\\pipe\\", 9) == 0)
        return (cli_file_facts){.exists = true, .number = sinew_id_of(path)};
    HANDLE file = sos_create_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) return (cli_file_facts){0};
    cli_file_facts facts = {.exists = true};
    BY_HANDLE_FILE_INFORMATION told;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &told)) {
        facts.regular = !(told.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
        facts.volume = told.dwVolumeSerialNumber;
        facts.number = joined(told.nFileIndexHigh, told.nFileIndexLow);
        facts.size = joined(told.nFileSizeHigh, told.nFileSizeLow);
        facts.changed =
            joined(told.ftLastWriteTime.dwHighDateTime, told.ftLastWriteTime.dwLowDateTime);
    }
    CloseHandle(file);
    return facts;
}

int cli_real_path(const char *path, char **out) {
    *out = sos_real_path(path);
    return *out ? 0 : (int)GetLastError();
}

int cli_try_writing(const char *path) {
    HANDLE file = sos_create_file(path, GENERIC_WRITE, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) return (int)GetLastError();
    CloseHandle(file);
    return 0;
}

int cli_move_file(const char *from, const char *to) {
    return sos_move_file(from, to) ? 0 : (int)GetLastError();
}

void cli_delete_file(const char *path) {
    sos_delete_file(path);
}

bool cli_list_folder(const char *folder, void (*visit)(const char *name, void *user), void *user) {
    wchar_t pattern[4096];
    char name[4 * MAX_PATH];
    WIN32_FIND_DATAW entry;
    if (!MultiByteToWideChar(CP_UTF8, 0, folder, -1, pattern, 4095)) return false;
    HANDLE entries = FindFirstFileW(wcscat(pattern, L"*"), &entry);
    if (entries == INVALID_HANDLE_VALUE) return false;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL))
            visit(name, user);
    } while (FindNextFileW(entries, &entry));
    FindClose(entries);
    return true;
}

/* Up to 32 is an error's code. */
bool cli_open_browser(const char *url) {
    return (INT_PTR)ShellExecuteA(NULL, "open", url, NULL, NULL, SW_SHOWNORMAL) > 32;
}
