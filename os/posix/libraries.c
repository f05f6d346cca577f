/* dlopen and its family. */
#include "os/libraries.h"

#include <dlfcn.h>
#include <stddef.h>

void *lcz_os_library_open(const void *caller, const char *landmark) {
    Dl_info host, global;
    if (!dladdr(caller, &host))
        return NULL;
    /* A program that links the library may hold the live copies of its variables. */
    void *entry = dlsym(RTLD_DEFAULT, landmark);
    if (entry && dladdr(entry, &global) && global.dli_fbase == host.dli_fbase)
        return dlopen(NULL, RTLD_LAZY);
    return dlopen(host.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

void *lcz_os_library_find(void *library, const char *name) {
    return dlsym(library, name);
}

void lcz_os_library_close(void *library) {
    dlclose(library);
}
