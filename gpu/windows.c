#include "platform.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

const char sgpu_loader_name[] = "vulkan-1.dll";

sgpu_function sgpu_open_loader(void) {
    HMODULE loader = LoadLibraryExA(sgpu_loader_name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return loader ? (sgpu_function)GetProcAddress(loader, "vkGetInstanceProcAddr") : NULL;
}
