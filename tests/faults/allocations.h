/* Counts the allocations of a program that links allocations.c, and fails one of them. */
#ifndef LCZ_TESTS_FAULTS_ALLOCATIONS_H
#define LCZ_TESTS_FAULTS_ALLOCATIONS_H

#include <stddef.h>

/* Counts down; the allocation that meets 0 fails. So it is negative once one has failed. */
extern _Atomic long allocations_until_failure;
extern _Atomic size_t largest_allocation;

#endif
