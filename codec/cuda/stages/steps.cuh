/* Calls a step without the stack. The shared code hands its cursors and headers on by pointer,
 * which would keep them in local memory, and the stacks of a whole block overflow the L1 cache. So
 * CALL_STEP passes each small struct by value, and copies back those that the step may change. */
#ifndef LCZ_CODEC_CUDA_STAGES_STEPS_CUH
#define LCZ_CODEC_CUDA_STAGES_STEPS_CUH

#include "codec/cuda/warp.cuh"
#include "codec/pipeline/plan.h"

#include <type_traits>
#include <utility>

#define CALL_STEP(step, ...) step_call<decltype(&(step)), (step), false>::call(__VA_ARGS__)
/* Where the constant `own` is true, this calls a second copy of the step, which must have a
 * barrier. The compiler gives a function only the registers that its neediest chain of callers
 * leaves, and where these are few it orders the instructions to spare them, so that each waits for
 * the one before. */
#define CALL_OWN_STEP(own, step, ...)                                                              \
    ((own) ? step_call<decltype(&(step)), (step), true>::call(__VA_ARGS__)                         \
           : CALL_STEP(step, __VA_ARGS__))

/* For a step without arguments that has only such a copy. */
#define CALL_ALONE(step) step_call<decltype(&(step)), (step), true>::call()

template <typename Argument, typename T = std::remove_cv_t<std::remove_pointer_t<Argument>>>
constexpr bool is_copied = std::is_pointer_v<Argument> &&std::is_class_v<T> && sizeof(T) <= 96;

template <typename Argument, bool = is_copied<Argument>> struct step_input {
    Argument value;

    static __device__ step_input of(Argument argument) {
        return {argument};
    }
    __device__ Argument argument() {
        return value;
    }
};

template <typename T> struct step_input<T *, true> {
    std::remove_const_t<T> value;

    static __device__ step_input of(T *argument) {
        return {*argument};
    }
    __device__ T *argument() {
        return &value;
    }
};

template <size_t INDEX, typename Argument,
          bool = is_copied<Argument> && !std::is_const_v<std::remove_pointer_t<Argument>>>
struct step_output {
    __device__ void take(Argument /*argument*/) {
    }
    __device__ void give(Argument /*argument*/) const {
    }
};

template <size_t INDEX, typename T> struct step_output<INDEX, T *, true> {
    T value;

    __device__ void take(const T *argument) {
        value = *argument;
    }
    __device__ void give(T *argument) const {
        *argument = value;
    }
};

enum : size_t { STEP_SLOTS = 6 };
typedef uint64_t step_slot[8];

LCZ_DEVICE step_slot *step_slots() {
    __shared__ step_slot slots[STEP_SLOTS];
    return slots;
}

template <auto STEP, bool OWN, typename Result, typename Indices, typename... Arguments>
struct step_runner;

template <auto STEP, bool OWN, typename Result, size_t... INDEX, typename... Arguments>
struct step_runner<STEP, OWN, Result, std::index_sequence<INDEX...>, Arguments...> {
    struct outputs : step_output<INDEX, Arguments>... {
        std::conditional_t<std::is_void_v<Result>, bool, Result> result;
    };

    static __device__ __noinline__ outputs run(step_input<Arguments>... inputs) {
        outputs all = {};
        if constexpr (std::is_void_v<Result>)
            STEP(inputs.argument()...);
        else
            all.result = STEP(inputs.argument()...);
        (static_cast<step_output<INDEX, Arguments> &>(all).take(inputs.argument()), ...);
        return all;
    }
    /* After a barrier, and with its arguments from shared memory, the compiler can tell that a
     * step's lanes stay together. */
    static __device__ __noinline__ outputs run_from_slots() {
        __syncthreads();
        return run(*(const step_input<Arguments> *)step_slots()[INDEX]...);
    }
    static __device__ __forceinline__ outputs start(Arguments... arguments) {
        if constexpr (OWN) {
            static_assert(sizeof...(INDEX) <= STEP_SLOTS &&
                              ((sizeof(step_input<Arguments>) <= sizeof(step_slot)) && ...),
                          "the arguments must fit");
            if (threadIdx.x == 0)
                ((*(step_input<Arguments> *)step_slots()[INDEX] =
                      step_input<Arguments>::of(arguments)),
                 ...);
            return run_from_slots();
        } else {
            return run(step_input<Arguments>::of(arguments)...);
        }
    }
    static __device__ __forceinline__ Result call(Arguments... arguments) {
        const outputs all = start(arguments...);
        (static_cast<const step_output<INDEX, Arguments> &>(all).give(arguments), ...);
        return static_cast<Result>(all.result);
    }
};

template <typename Pointer, Pointer STEP, bool OWN> struct step_call;

template <typename Result, typename... Arguments, Result (*STEP)(Arguments...), bool OWN>
struct step_call<Result (*)(Arguments...), STEP, OWN>
    : step_runner<STEP, OWN, Result, std::index_sequence_for<Arguments...>, Arguments...> {};

#endif
