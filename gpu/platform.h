/* The system's Vulkan loader, from posix.c or windows.c. */
#ifndef SGPU_PLATFORM_H
#define SGPU_PLATFORM_H

typedef void (*sgpu_function)(void);

extern const char sgpu_loader_name[];

/* Its vkGetInstanceProcAddr, or NULL. It stays loaded, as drivers do not all survive unloading. */
sgpu_function sgpu_open_loader(void);

#endif
