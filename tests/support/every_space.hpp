// Runs one test body on every enabled execution space.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <Kokkos_Core.hpp>

#include <string>

namespace test {

template <class Exec>
inline constexpr bool on_gpu = !Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

// For the sizes that it takes to fill a GPU, or to keep it busy while the host goes on.
template <class Exec>
inline constexpr bool on_real_gpu = on_gpu<Exec> && !granum::detail::is_checked;

// Registers `body` as Suite.Name/Space.
bool add_test(const char* suite, const char* name, const char* space, const char* file, int line, void (*body)());

// The View's elements where the host can read them.
template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

// How many i in [0, n) fail `holds(i)`, which runs on Exec.
template <class Exec, class Predicate>
long count_failures(long n, const Predicate& holds) {
  long failures = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<long>>(0, n),
      KOKKOS_LAMBDA(long i, long& count) { count += holds(i) ? 0 : 1; }, failures);
  return failures;
}

// Scrambles the bits of a number, for data that looks random and is the same on every back end.
KOKKOS_INLINE_FUNCTION std::uint32_t noise(std::uint64_t n) {
  n = (n + 1) * 0x9E3779B97F4A7C15U;
  return static_cast<std::uint32_t>((n ^ n >> 29) * 0xBF58476D1CE4E5B9U >> 32);
}

// The value of a View of rank 0.
template <class View>
auto value_of(const View& view) {
  auto value = typename View::non_const_value_type();
  Kokkos::deep_copy(value, view);
  return value;
}

// Matches text that holds all the parts.
template <class... Parts>
auto mentions(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr(parts)...);
}

// The message of the std::exception that `action` throws.
template <class Action>
std::string thrown_by(const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

// For the death test of a failure inside a kernel. A GPU prints it to stdout.
template <class Action>
void die_of(const Action& action) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  action();
  Kokkos::fence();
}

}  // namespace test

#define TEST_ON_SPACE(suite, title, Space) \
  test::add_test(#suite, #title, Kokkos::Space::name(), __FILE__, __LINE__, suite##_##title<Kokkos::Space>)

// A GPU build leaves the host spaces to the host builds, which halves its compile time.
#ifdef GRANUM_HAS_GPU
#define TEST_ON_SPACES(suite, name) TEST_ON_SPACE(suite, name, DefaultExecutionSpace)
#else
#ifdef KOKKOS_ENABLE_SERIAL
#define TEST_ON_SERIAL(suite, name) TEST_ON_SPACE(suite, name, Serial)
#else
#define TEST_ON_SERIAL(suite, name) true
#endif
#ifdef KOKKOS_ENABLE_OPENMP
#define TEST_ON_OPENMP(suite, name) TEST_ON_SPACE(suite, name, OpenMP)
#else
#define TEST_ON_OPENMP(suite, name) true
#endif
#ifdef KOKKOS_ENABLE_THREADS
#define TEST_ON_THREADS(suite, name) TEST_ON_SPACE(suite, name, Threads)
#else
#define TEST_ON_THREADS(suite, name) true
#endif
#define TEST_ON_SPACES(suite, name) \
  TEST_ON_SERIAL(suite, name) && TEST_ON_OPENMP(suite, name) && TEST_ON_THREADS(suite, name)
#endif

// Like TEST, with the space as `Exec`. The body is a free function, as nvcc requires around a KOKKOS_LAMBDA.
#define TEST_EVERY_SPACE(suite, name)                                               \
  template <class Exec>                                                             \
  void suite##_##name();                                                            \
  [[maybe_unused]] const bool suite##_##name##_added = TEST_ON_SPACES(suite, name); \
  template <class Exec>                                                             \
  void suite##_##name()
