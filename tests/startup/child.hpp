// The library starts once per process, so each start-up test runs its body in a child.
#pragma once

#include <gtest/gtest.h>

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <granum/runtime/startup.hpp>

namespace test {

// Hides the settings of whoever runs the tests.
inline void clear_environment() {
  for (const char* name : {"KOKKOS_NUM_THREADS",
                           "KOKKOS_DEVICE_ID",
                           "KOKKOS_MAP_DEVICE_ID_BY",
                           "KOKKOS_DISABLE_WARNINGS",
                           "KOKKOS_PRINT_CONFIGURATION",
                           "KOKKOS_TUNE_INTERNALS",
                           "KOKKOS_TOOLS_LIBS",
                           "KOKKOS_TOOLS_ARGS",
                           "KOKKOS_TOOLS_HELP",
                           "KOKKOS_PROFILE_LIBRARY",
                           "KOKKOS_VISIBLE_DEVICES",
                           "OMPI_COMM_WORLD_LOCAL_RANK",
                           "MV2_COMM_WORLD_LOCAL_RANK",
                           "MPI_LOCALRANKID",
                           "SLURM_LOCALID",
                           "PMI_LOCAL_RANK",
                           "PALS_LOCAL_RANKID",
                           "GRANUM_CACHE_MB",
                           "GRANUM_PLAIN",
                           "GRANUM_PROFILE",
                           "GRANUM_PROFILE_JSON",
                           "GRANUM_SPECIALIZE_AT_ONCE",
                           "OMPI_COMM_WORLD_RANK",
                           "SLURM_PROCID",
                           "PALS_RANKID"})
    unsetenv(name);
}

// A death test sees only stderr, and a child's failed expectations only through its exit status.
template <class Body>
[[noreturn]] void run_as_child(const Body& body) {
  // Discard gtest_main's first line, which is still in the buffer.
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
  std::fflush(stdout);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  clear_environment();
  body();
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) {
    const testing::TestPartResult& part = result.GetTestPartResult(i);
    std::printf("%s:%d: %s\n", part.file_name(), part.line_number(), part.message());
  }
  std::exit(result.Failed() ? EXIT_FAILURE : EXIT_SUCCESS);
}

// Expects that the body succeeds, and that what it prints matches `pattern`.
template <class Body>
void expect_output(const std::string& pattern, const Body& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_as_child(body), testing::ExitedWithCode(0), pattern);
}

template <class Body>
void expect_silence(const Body& body) {
  expect_output("^$", body);
}

template <class Body>
void expect_abort(const std::string& pattern, const Body& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_as_child(body), testing::KilledBySignal(SIGABRT), pattern);
}

// Initializes as "app" with these arguments, and returns those that are left.
inline std::vector<std::string> initialize_with(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "app");
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  Kokkos::initialize(argc, argv.data());
  EXPECT_EQ(argv[argc], nullptr);
  return {argv.begin() + 1, argv.begin() + argc};
}

// What num_threads() says once `asked` threads were asked for.
constexpr int granted([[maybe_unused]] int asked) {
#if defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS)
  return asked;
#else
  return 1;
#endif
}

}  // namespace test
