/* The signal handler. It may run on any thread, so it reads only lock-free atomics. */
#include "os/posix/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static atomic_int pending_folder;
static const char *_Atomic pending_name;

static void clean_up_and_die(int number) {
    const char *name = atomic_load(&pending_name);
    if (name)
        unlinkat(atomic_load(&pending_folder), name, 0);
    /* Dying of the same signal tells a calling shell to stop its loop too. */
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* Process 1, as in a container, does not get a signal that it has no handler for. */
    _exit(128 + number);
}

void lcz_os_handle_signals(void) {
    /* Batch systems send the last three to warn of a time limit. */
    static const int fatal[] = {SIGALRM, SIGHUP,  SIGINT,  SIGPIPE, SIGQUIT,
                                SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    struct sigaction action = {.sa_handler = clean_up_and_die};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        /* A signal that the caller ignores, as nohup does, stays ignored. */
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    }
    /* The write then fails with EFBIG, which is reported like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
#ifdef __linux__ /* It comes if a writer opens a source just while lcz_os_has_no_writer asks. */
    signal(SIGIO, SIG_IGN);
#endif
}

void lcz_os_remove_on_signal(int folder, const char *name) {
    atomic_store(&pending_name, NULL);
    atomic_store(&pending_folder, folder);
    atomic_store(&pending_name, name);
}
