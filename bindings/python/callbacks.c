/* The library's callbacks for the Python package, and the way back for their exceptions.
 *
 * Those of ctypes will not do: Ctrl-C raises at a function's first instruction, before any `try`,
 * and ctypes then drops the exception and returns an undefined result. These keep it until the
 * library returns. They need no Python headers, so one build serves every version. */
#include <errno.h>
#include <lcz/lcz.h>
#include <stdbool.h>
#include <time.h>

typedef struct python_object python_object;

/* Functions of Python's stable ABI, in the order of _library.py, which names them. */
typedef struct {
    int (*take_gil)(void);
    void (*release_gil)(int state);
    python_object *(*call)(python_object *function, const char *format, ...);
    python_object *(*new_bytes)(const void *data, ptrdiff_t size);
    void (*drop)(python_object *object);
    int (*check_signals)(void);
    void (*fetch_error)(python_object **type, python_object **value, python_object **traceback);
    void (*restore_error)(python_object *type, python_object *value, python_object *traceback);
} python_api;

LCZ_API void lcz_python_start(const python_api *api);

/* The `user` of each is a Python function. It gets a bytes object from the first, and from the
 * others their arguments as integers. */
LCZ_API int lcz_python_write(void *user, const void *data, size_t size);
LCZ_API int lcz_python_read(void *user, void *data, size_t capacity, size_t *got);
LCZ_API int lcz_python_pread(void *user, void *data, size_t size, uint64_t offset);

/* A progress handler that runs Python's signal handlers, and cancels if one raises. */
LCZ_API int lcz_python_check_signals(void *user, const lcz_context *context);

/* The `errcheck` of each call that may reach those. It needs the GIL. */
LCZ_API int lcz_python_raise(int status, python_object *function, python_object *arguments);

/* A busy Python thread takes 5 ms to hand over the GIL, so it is not asked for at each chunk. */
enum { SIGNAL_CHECKS_A_SECOND = 10, NANOSECONDS = 1000000000 };

static python_api python;

/* What a callback raised during this thread's call of the library. */
static _Thread_local struct { python_object *type, *value, *traceback; } raised;

void lcz_python_start(const python_api *api) {
    python = *api;
}

static int leave_python(int gil, bool succeeded) {
    if (!succeeded)
        python.fetch_error(&raised.type, &raised.value, &raised.traceback);
    python.release_gil(gil);
    return succeeded ? 0 : EIO;
}

static int leave_call(int gil, python_object *result) {
    python.drop(result);
    return leave_python(gil, result != NULL);
}

int lcz_python_write(void *user, const void *data, size_t size) {
    if (raised.type)
        return EIO;
    int gil = python.take_gil();
    return leave_call(gil, python.call(user, "N", python.new_bytes(data, (ptrdiff_t)size)));
}

int lcz_python_pread(void *user, void *data, size_t size, uint64_t offset) {
    if (raised.type)
        return EIO;
    int gil = python.take_gil();
    return leave_call(gil, python.call(user, "KKK", (unsigned long long)(uintptr_t)data,
                                       (unsigned long long)size, (unsigned long long)offset));
}

int lcz_python_read(void *user, void *data, size_t capacity, size_t *got) {
    return lcz_python_pread(user, data, capacity, (uintptr_t)got);
}

static bool is_time_to_check(void) {
    static _Thread_local int64_t last_tick;
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    int64_t previous = last_tick;
    last_tick = (int64_t)now.tv_sec * SIGNAL_CHECKS_A_SECOND +
                now.tv_nsec / (NANOSECONDS / SIGNAL_CHECKS_A_SECOND);
    return last_tick != previous;
}

int lcz_python_check_signals(void *user, const lcz_context *context) {
    (void)user;
    (void)context;
    if (raised.type || !is_time_to_check())
        return raised.type != NULL;
    int gil = python.take_gil();
    return leave_python(gil, python.check_signals() == 0);
}

int lcz_python_raise(int status, python_object *function, python_object *arguments) {
    (void)function;
    (void)arguments;
    if (raised.type)
        python.restore_error(raised.type, raised.value, raised.traceback);
    raised.type = NULL;
    return status;
}
