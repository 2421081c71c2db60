// The compiler macros for a plain C++ compiler, and for whatever a GPU compiler has left undefined.
#pragma once

#ifndef GRANUM_HOST
#define GRANUM_HOST
#define GRANUM_DEVICE
#endif

#ifndef GRANUM_ALLOW_HOST_CALLS
#define GRANUM_ALLOW_HOST_CALLS
#define GRANUM_IS_DEVICE_LAMBDA(Functor) false
#define GRANUM_BEGIN_LONG_DOUBLE
#define GRANUM_END_LONG_DOUBLE
#endif

#ifndef GRANUM_INDEPENDENT_ITERATIONS
#if defined(KOKKOS_ENABLE_AGGRESSIVE_VECTORIZATION) && defined(__clang__)
#define GRANUM_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#elif defined(KOKKOS_ENABLE_AGGRESSIVE_VECTORIZATION)
#define GRANUM_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#else
#define GRANUM_INDEPENDENT_ITERATIONS
#endif
#endif
