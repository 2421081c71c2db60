// Function annotations, version tests and compiler identification.
#pragma once

#include <granum/backend/compiler.hpp>
#include <granum/base/adl_barrier.hpp>

#define KOKKOS_VERSION_LESS(major, minor, patch) (KOKKOS_VERSION < (major)*10000 + (minor)*100 + (patch))
#define KOKKOS_VERSION_EQUAL(major, minor, patch) (KOKKOS_VERSION == (major)*10000 + (minor)*100 + (patch))
#define KOKKOS_VERSION_GREATER(major, minor, patch) (KOKKOS_VERSION > (major)*10000 + (minor)*100 + (patch))
#define KOKKOS_VERSION_LESS_EQUAL(major, minor, patch) (!KOKKOS_VERSION_GREATER(major, minor, patch))
#define KOKKOS_VERSION_GREATER_EQUAL(major, minor, patch) (!KOKKOS_VERSION_LESS(major, minor, patch))

#ifdef __clang__
#define KOKKOS_COMPILER_CLANG (__clang_major__ * 100 + __clang_minor__ * 10 + __clang_patchlevel__)
#elif defined(__GNUC__)
#define KOKKOS_COMPILER_GNU (__GNUC__ * 100 + __GNUC_MINOR__ * 10 + __GNUC_PATCHLEVEL__)
#endif

#ifdef GRANUM_DEVICE_PASS
#define GRANUM_PRAGMA(words) _Pragma(#words)
#define GRANUM_UNROLL _Pragma("unroll")
#define GRANUM_UNROLL_BY(count) GRANUM_PRAGMA(unroll count)
#define GRANUM_NO_UNROLL _Pragma("unroll 1")
#else
#define GRANUM_UNROLL
#define GRANUM_UNROLL_BY(count)
#define GRANUM_NO_UNROLL
#endif

#define KOKKOS_FUNCTION GRANUM_HOST GRANUM_DEVICE
// Checked need not look whether these are marked. KOKKOS_FUNCTION cannot say so, since it also marks deduction guides.
#define KOKKOS_INLINE_FUNCTION KOKKOS_FUNCTION inline GRANUM_IF_CHECKED(__attribute__((no_instrument_function)))
#define KOKKOS_FORCEINLINE_FUNCTION KOKKOS_INLINE_FUNCTION __attribute__((always_inline))
#define KOKKOS_RELOCATABLE_FUNCTION KOKKOS_FUNCTION
#define KOKKOS_DEFAULTED_FUNCTION inline
#define KOKKOS_INLINE_FUNCTION_DELETED inline
#define KOKKOS_DEDUCTION_GUIDE KOKKOS_FUNCTION
#define KOKKOS_LAMBDA [=] KOKKOS_FUNCTION
#define KOKKOS_CLASS_LAMBDA [ =, *this ] KOKKOS_FUNCTION
#define KOKKOS_FORCEINLINE_LAMBDA KOKKOS_LAMBDA
#define KOKKOS_FORCEINLINE_CLASS_LAMBDA KOKKOS_CLASS_LAMBDA
#define KOKKOS_IMPL_HOST_FUNCTION GRANUM_HOST
#define KOKKOS_IMPL_DEVICE_FUNCTION GRANUM_DEVICE
#define KOKKOS_IMPL_FUNCTION KOKKOS_FUNCTION
#define KOKKOS_IMPL_INLINE_FUNCTION KOKKOS_INLINE_FUNCTION
#define KOKKOS_IMPL_FORCEINLINE_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#define KOKKOS_IMPL_HOST_FORCEINLINE_FUNCTION GRANUM_HOST inline __attribute__((always_inline))
#define KOKKOS_RESTRICT __restrict__
#define KOKKOS_DEPRECATED [[deprecated]]
#define KOKKOS_DEPRECATED_WITH_COMMENT(comment) [[deprecated(comment)]]
#define KOKKOS_ATTRIBUTE_NODISCARD [[nodiscard]]
#define KOKKOS_MEMORY_ALIGNMENT 64

// Kokkos's own tests put these around retired names and around code after an abort, neither of which warns here.
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_PUSH()
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_POP()
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_PUSH()
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_POP()

// Stands for an extent that the caller left out.
#define KOKKOS_INVALID_INDEX (~std::size_t(0))
#define KOKKOS_IMPL_CTOR_DEFAULT_ARG KOKKOS_INVALID_INDEX

#define GRANUM_STRIP_PARENTHESES(...) __VA_ARGS__

// Removes the parentheses around code, if it has them. Either way the text then begins with GRANUM_OPENED, which a
// prefix turns into a macro that expands to nothing.
#define GRANUM_UNWRAP(...) GRANUM_ERASE_FIRST(GRANUM_OPENED __VA_ARGS__)
#define GRANUM_OPENED(...) GRANUM_OPENED __VA_ARGS__
#define GRANUM_ERASE_FIRST(...) GRANUM_PREFIX_FIRST(__VA_ARGS__)
#define GRANUM_PREFIX_FIRST(...) GRANUM_ERASED_##__VA_ARGS__
#define GRANUM_ERASED_GRANUM_OPENED

// Programs put the code in parentheses if it holds commas. Under Checked the side is known only at run time.
#ifdef GRANUM_DEVICE_PASS
#define KOKKOS_IF_ON_DEVICE(code) \
  { GRANUM_UNWRAP(code) }
#define KOKKOS_IF_ON_HOST(code) \
  {}
#elif defined(KOKKOS_ENABLE_CHECKED)
#define GRANUM_IN_KERNEL (!__builtin_is_constant_evaluated() && ::granum::detail::checked::in_kernel())
#define KOKKOS_IF_ON_DEVICE(code) \
  {                               \
    if (GRANUM_IN_KERNEL) {       \
      GRANUM_UNWRAP(code)         \
    }                             \
  }
#define KOKKOS_IF_ON_HOST(code) \
  {                             \
    if (!GRANUM_IN_KERNEL) {    \
      GRANUM_UNWRAP(code)       \
    }                           \
  }
#else
#define KOKKOS_IF_ON_DEVICE(code) \
  {}
#define KOKKOS_IF_ON_HOST(code) \
  { GRANUM_UNWRAP(code) }
#endif
