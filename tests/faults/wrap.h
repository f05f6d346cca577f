/* For a test's stand-ins for functions, to which the linker's --wrap sends the calls. */
#ifndef LCZ_TESTS_FAULTS_WRAP_H
#define LCZ_TESTS_FAULTS_WRAP_H

/* Declares real_NAME and opens wrapped_NAME, under the names that the linker gives them. */
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name);                                       \
    type wrapped_##name parameters

#endif
