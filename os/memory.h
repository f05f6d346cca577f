/* Memory that malloc cannot give. NULL is a failure. */
#ifndef LCZ_OS_MEMORY_H
#define LCZ_OS_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* `size` is a multiple of `alignment`. */
void *lcz_os_aligned_create(size_t alignment, size_t size);
void lcz_os_aligned_free(void *memory);

/* Pages that cost nothing until they are touched, and that a GPU's driver pins quickly. Only Linux
 * gives them. */
uint8_t *lcz_os_pages_create(size_t size);
void lcz_os_pages_free(uint8_t *pages, size_t size);

#endif
