// Views and kernels before initialize, during and after finalize, and on a machine with no GPU.
#include <sched.h>

#include <Kokkos_Core.hpp>

#include <stdexcept>

#include "child.hpp"
#include "support/vendor.hpp"

namespace {

using namespace test;
using Host = Kokkos::DefaultHostExecutionSpace;
using HostView = Kokkos::View<int*, Kokkos::HostSpace>;

struct Idle {
  KOKKOS_FUNCTION void operator()(int) const {}
};

struct AddIndex {
  KOKKOS_FUNCTION void operator()(int i, int& sum) const { sum += i; }
};

int host_sum(int n) {
  int sum = 0;
  Kokkos::parallel_reduce("sum", Kokkos::RangePolicy<Host>(0, n), AddIndex(), sum);
  return sum;
}

struct MeetAtBarriers {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Host>::member_type& team, int& meetings) const {
    for (int round = 0; round < 20; ++round, ++meetings) team.team_barrier();
  }
};

TEST(Work, SixteenThreadsShareOneCore) {
  expect_silence([] {
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    ASSERT_EQ(sched_setaffinity(0, sizeof one_core, &one_core), 0);
    const Kokkos::ScopeGuard guard(Kokkos::InitializationSettings().set_num_threads(16));
    int meetings = 0;
    Kokkos::parallel_reduce(Kokkos::TeamPolicy<Host>(2, granted(16)), MeetAtBarriers(), meetings);
    EXPECT_EQ(meetings, 2 * granted(16) * 20);
  });
}

TEST(Work, BeforeInitializeAborts) {
  expect_abort("\"early\".*before Kokkos::initialize", [] { const HostView view("early", 3); });
  expect_abort("before Kokkos::initialize", [] { Kokkos::parallel_for("early", 3, Idle()); });
}

TEST(Work, AfterFinalizeAborts) {
  expect_abort("\"late\".*after Kokkos::finalize", [] {
    { const Kokkos::ScopeGuard guard; }
    const HostView view("late", 3);
  });
  expect_abort("after Kokkos::finalize", [] {
    { const Kokkos::ScopeGuard guard; }
    Kokkos::parallel_for("late", 3, Idle());
  });
}

TEST(Work, RunsInAFinalizeHook) {
  expect_output("^45\n$", [] {
    const Kokkos::ScopeGuard guard;
    Kokkos::push_finalize_hook([] { std::printf("%d\n", host_sum(10)); });
  });
}

TEST(Work, AViewThatOutlivesFinalizeIsFreedQuietly) {
  expect_silence([] {
    static Kokkos::View<std::string*, Kokkos::HostSpace> until_exit;
    HostView on_host;
    Kokkos::View<int*> on_device;
    const Kokkos::ScopeGuard guard;
    until_exit = decltype(until_exit)("until exit", 2);
    until_exit(1).assign(100, 'x');
    on_host = HostView("on host", 1000);
    if (Kokkos::num_devices() != 0) on_device = Kokkos::View<int*>("on device", 1000);
  });
}

#ifdef TEST_VENDOR

template <class Action>
void expect_no_gpu(const Action& action) {
  try {
    action();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "no GPU to use (", error.what());
  }
}

TEST(Work, WithNoGpuHostWorkRunsAndGpuWorkThrows) {
  if (Kokkos::num_devices() != 0) GTEST_SKIP() << "this machine has a GPU";
  expect_output("", [] {
    initialize_with({"--kokkos-device-id=0"});
    EXPECT_EQ(Kokkos::device_id(), -1);
    expect_no_gpu([] { const Kokkos::View<int*> view("on device", 3); });
    expect_no_gpu([] { Kokkos::parallel_for("on device", 3, Idle()); });
    {
      const HostView view("on host", 3);
      Kokkos::deep_copy(view, 7);
      Kokkos::fence();
      EXPECT_EQ(view(2), 7);
      EXPECT_EQ(host_sum(10), 45);
    }
    Kokkos::finalize();
  });
}

#endif

}  // namespace
