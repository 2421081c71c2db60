// TEST_FINDING, which runs a program twice: with its bug, which must be reported, and without it, which must not be.
#pragma once

#include "support/every_space.hpp"

namespace test {

using Teams = Kokkos::TeamPolicy<>;
using Team = Teams::member_type;
using Ints = Kokkos::View<int*>;
using ScratchInts = Kokkos::View<int*, Kokkos::DefaultExecutionSpace::scratch_memory_space, Kokkos::MemoryUnmanaged>;

inline auto unwritten(const char* label) { return Kokkos::view_alloc(label, Kokkos::WithoutInitializing); }

inline void expect_finding(const std::string& pattern, void (*program)(bool buggy)) {
  EXPECT_EXIT((program(true), Kokkos::fence(), std::exit(EXIT_SUCCESS)), testing::ExitedWithCode(EXIT_FAILURE),
              "^granum: " + pattern + ".*remedy: ");
  // A finding would end this process.
  program(false);
  Kokkos::fence();
}

// Sets a variable for the child processes of a scope.
struct Setting {
  Setting(const char* variable, const std::string& value) : name(variable) { setenv(name, value.c_str(), 1); }
  ~Setting() { unsetenv(name); }
  const char* name;
};

// The program is reported only in strict mode, and its twin not even there.
inline void expect_strict_finding(const std::string& pattern, void (*program)(bool buggy)) {
  EXPECT_EXIT((program(true), std::exit(EXIT_SUCCESS)), testing::ExitedWithCode(EXIT_SUCCESS), "^$");
  const Setting strict("GRANUM_CHECKED_STRICT", "1");
  EXPECT_EXIT((program(true), Kokkos::fence()), testing::ExitedWithCode(EXIT_FAILURE), "^granum: " + pattern);
  EXPECT_EXIT((program(false), std::exit(EXIT_SUCCESS)), testing::ExitedWithCode(EXIT_SUCCESS), "^$");
}

}  // namespace test

#define TEST_FINDING(name, pattern)                                             \
  void buggy_##name(bool buggy);                                                \
  TEST(CheckedDeathTest, name) { test::expect_finding(pattern, buggy_##name); } \
  void buggy_##name(bool buggy)
