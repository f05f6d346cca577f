/* Windows' own threads, so that no library of them must be shipped. */
#include "os/threads.h"

#include "os/windows/native.h"

#include <process.h>

_Static_assert(sizeof(lcz_lock) >= sizeof(CRITICAL_SECTION), "a lock holds one");
_Static_assert(sizeof(lcz_condition) >= sizeof(CONDITION_VARIABLE), "a condition holds one");

void lcz_lock_init(lcz_lock *lock) {
    InitializeCriticalSection((void *)lock);
}

void lcz_lock_init_recursive(lcz_lock *lock) {
    lcz_lock_init(lock);
}

void lcz_lock_destroy(lcz_lock *lock) {
    DeleteCriticalSection((void *)lock);
}

void lcz_lock_take(lcz_lock *lock) {
    EnterCriticalSection((void *)lock);
}

void lcz_lock_release(lcz_lock *lock) {
    LeaveCriticalSection((void *)lock);
}

void lcz_condition_init(lcz_condition *condition) {
    InitializeConditionVariable((void *)condition);
}

void lcz_condition_destroy(lcz_condition *condition) {
    (void)condition;
}

void lcz_condition_wait(lcz_condition *condition, lcz_lock *lock) {
    SleepConditionVariableCS((void *)condition, (void *)lock, INFINITE);
}

void lcz_condition_wake_one(lcz_condition *condition) {
    WakeConditionVariable((void *)condition);
}

void lcz_condition_wake_all(lcz_condition *condition) {
    WakeAllConditionVariable((void *)condition);
}

static unsigned __stdcall enter(void *argument) {
    const lcz_os_thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

bool lcz_os_thread_start(lcz_os_thread *thread, size_t stack_bytes) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    thread->id = (HANDLE)_beginthreadex(NULL, (unsigned)stack_bytes, enter, thread,
                                        STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->id != NULL;
}

void lcz_os_thread_join(lcz_os_thread *thread) {
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

void lcz_os_yield(void) {
    SwitchToThread();
}

/* There is no fork. */
int lcz_os_process(void) {
    return 1;
}
