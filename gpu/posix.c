#include "platform.h"

#include <dlfcn.h>
#include <string.h>

#ifdef __APPLE__
const char sgpu_loader_name[] = "libvulkan.1.dylib";
#else
const char sgpu_loader_name[] = "libvulkan.so.1";
#endif

sgpu_function sgpu_open_loader(void) {
    void *loader = dlopen(sgpu_loader_name, RTLD_NOW | RTLD_LOCAL);
    void *symbol = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    sgpu_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}
