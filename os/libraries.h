/* Finds functions in libraries that the program has loaded, for the HDF5 filter. Not on Windows. */
#ifndef LCZ_OS_LIBRARIES_H
#define LCZ_OS_LIBRARIES_H

/* The library that holds the code at `caller`, or NULL. `landmark` names any function of it. */
void *lcz_os_library_open(const void *caller, const char *landmark);

/* NULL if it has no such function or variable. */
void *lcz_os_library_find(void *library, const char *name);
void lcz_os_library_close(void *library);

#endif
