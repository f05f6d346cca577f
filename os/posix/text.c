/* A locale for UTF-8. */
#include "os/text.h"

#include <locale.h>
#include <stddef.h>
#ifdef __APPLE__
#include <xlocale.h>
#define UTF8_LOCALE "en_US.UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

#ifdef __NetBSD__ /* whose threads have no locales of their own */
bool lcz_os_use_utf8(bool used) {
    static bool is_used;
    bool was_used = is_used;
    if ((is_used = used) != was_used)
        setlocale(LC_CTYPE, used ? UTF8_LOCALE : "C");
    return was_used;
}
#else
bool lcz_os_use_utf8(bool used) {
    static locale_t utf8;
    if (used && !utf8 && !(utf8 = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, NULL)))
        utf8 = LC_GLOBAL_LOCALE;
    return uselocale(used ? utf8 : LC_GLOBAL_LOCALE) != LC_GLOBAL_LOCALE;
}
#endif
