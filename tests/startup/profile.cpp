// The built-in profiler, and GRANUM_PLAIN.
#include <gmock/gmock.h>

#include <Kokkos_Core.hpp>
#include <granum/resources.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>

#include "child.hpp"
#include "profile/idle_time.hpp"
#include "tools/type_names.hpp"

namespace {

using namespace test;
using testing::HasSubstr;

struct Nothing {
  KOKKOS_FUNCTION void operator()(int) const {}
  KOKKOS_FUNCTION void operator()(int, int&) const {}
};

template <class Exec>
void work_on(const std::string& label) {
  const Kokkos::Profiling::ScopedRegion region("solve");
  const Kokkos::View<int*, Exec> large("large", 1 << 18);
  for (int i = 0; i < 3; ++i) static_cast<void>(Kokkos::View<int*, Exec>("brief", 1 << 17));
  for (int i = 0; i < 7; ++i) Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(0, 10), Nothing());
  int sum = 0;
  Kokkos::parallel_reduce("total", Kokkos::RangePolicy<Exec>(0, 10), Nothing(), sum);
  Kokkos::deep_copy(large, 1);
  Kokkos::deep_copy(large, large);
  Kokkos::deep_copy(Kokkos::subview(large, std::pair(0, 256)), Kokkos::View<int*, Kokkos::HostSpace>("source", 256));
  Exec().fence("my fence");
}

void profile_work(const std::string& setting, const std::string& label = "step") {
  setenv("GRANUM_PROFILE", setting.c_str(), 1);
  const Kokkos::ScopeGuard guard;
  if (Kokkos::num_devices() != 0)
    work_on<Kokkos::DefaultExecutionSpace>(label);
  else
    work_on<Kokkos::DefaultHostExecutionSpace>(label);
}

TEST(Profile, CountsWhatAProgramDoes) {
  expect_output(
      "outside all kernels.*% +1 [^\n]* solve\n.*% +7 [^\n]*  for step\n.*Fences.* my fence\n"
      ".*Bytes moved\n +1.0 KiB  Host to [A-Za-z]+, in 1 copy\n.*: 1.5 MiB\n +1.0 MiB  large\n +512.0 KiB  brief\n",
      [] { profile_work(" On "); });
  expect_output(" solve\n.*% +1 [^\n]*  copy source to large\n", [] { profile_work("1"); });
}

namespace profile = granum::detail::profile;

TEST(Profile, IdleTimeGoesToItsRegionHoweverLateAGpuReports) {
  profile::Tree tree;
  profile::IdleTime idle(tree.root());
  profile::Node& region = tree.child(tree.root(), {profile::Kind::region, "step", 0, 0, 0});
  // Each step has 10 seconds. The region has 2 to 6, and two kernels that overlap run from 3 to 9.
  constexpr int steps = 20'000;
  constexpr int delay = 500;
  for (int step = 0; step < steps + delay; ++step) {
    if (step < steps) {
      idle.enter(10.0 * step + 2, region);
      idle.enter(10.0 * step + 6, tree.root());
    }
    if (step < delay) continue;
    idle.add_work({profile::Kind::copy, "", 0, 0, 10.0 * (step - delay) + 4, 5});
    idle.add_work({profile::Kind::copy, "", 0, 0, 10.0 * (step - delay) + 3, 2});
  }
  EXPECT_EQ(idle.finish(10.0 * steps), 4 * steps);
  EXPECT_EQ(region.own_seconds, steps);
  EXPECT_EQ(tree.root().own_seconds, 3 * steps);
}

TEST(Profile, ShortensTheNamesOfEachCompiler) {
  const std::pair<const char*, const char*> names[] = {
      {"app::{anonymous}::Pair<std::pair<int, int>, 3>", "Pair"},
      {"(anonymous namespace)::Pair<(lambda at a.cpp:1:2)>", "Pair"},
      {"main(int, char**)::<lambda(int)>", "lambda in main"},
      {"app::Solver<double>::step(const std::string&) const::<lambda()>::<lambda(int)>", "lambda in Solver::step"},
      {"<lambda(int)>", "lambda"},
      {"_GLOBAL__N__f2ab1cc2_5_n_cpp_main::f()::<lambda(int)>", "lambda in f"},
      {"__nv_dl_wrapper_t<__nv_dl_tag<void (B::*)(), &B::g, 2> >", "lambda in B::g"},
      {"(lambda at /home/a (b)/main.cpp:12:34)", "lambda at main.cpp:12"},
      {"__nv_hdl_wrapper_t<false, true, false, __nv_dl_tag<int (*)(int, char**), main, 1>, void(int)>",
       "lambda in main"},
      {"__nv_hdl_wrapper_t<false, true, false, __nv_dl_tag<void (a::B<int, 2>::*)() const, &a::B<int, 2>::f, 1>>",
       "lambda in B::f"}};
  for (const auto& [name, short_name] : names) EXPECT_EQ(granum::detail::short_type_name(name), short_name);
}

struct Tagged {
  struct Second {};
  KOKKOS_FUNCTION void operator()(Second, int) const {}
};

void launch_without_labels() {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const Kokkos::RangePolicy<Host> range(0, 1);
  const auto first = [](int) {};
  const auto second = [](int) {};
  for (int i = 0; i < 3; ++i) Kokkos::parallel_for(range, first);
  for (int i = 0; i < 5; ++i) Kokkos::parallel_for(range, second);
  Kokkos::parallel_for(Kokkos::RangePolicy<Host, Tagged::Second>(0, 1), Tagged());
}

TEST(Profile, KernelsWithNoLabelHaveShortNamesOfTheirOwn) {
  for (const char* row :
       {"% +5 [^\n]* for lambda (in launch_without_labels #2|at profile.cpp:[0-9]+)\n", " for Tagged/Second\n"})
    expect_output(row, [] {
      setenv("GRANUM_PROFILE", "1", 1);
      const Kokkos::ScopeGuard guard;
      launch_without_labels();
    });
}

TEST(Profile, ARegionOfAnotherThreadKeepsItsOwnTime) {
  // The row has at least the 0.1 seconds that the thread slept.
  expect_output("\n +(0\\.[1-9]|[1-9][0-9]*\\.)[^\n]* writing\n", [] {
    setenv("GRANUM_PROFILE", "1", 1);
    const Kokkos::ScopeGuard guard;
    std::thread writer([] {
      const Kokkos::Profiling::ScopedRegion region("writing");
      usleep(100'000);
    });
    for (int step = 0; step < 50; ++step) {
      const Kokkos::Profiling::ScopedRegion region("step");
      usleep(1000);
    }
    writer.join();
  });
}

TEST(Profile, RegionsThatAreNeverPoppedStayWithinBounds) {
  expect_output("^(\n[^\n]*){30,90}$", [] {
    setenv("GRANUM_PROFILE", "1", 1);
    const Kokkos::ScopeGuard guard;
    for (int step = 0; step < 5000; ++step) Kokkos::Profiling::pushRegion("step");
  });
}

TEST(Profile, IsOffUnlessAskedForInAKnownWay) {
  expect_silence([] { profile_work("0"); });
  expect_abort("GRANUM_PROFILE=\"trace.txt\" needs a file name that ends in .json", [] { profile_work("trace.txt"); });
  expect_abort("cannot write \"no/such/folder.json\"", [] { profile_work("no/such/folder.json"); });
  for (const char* name : {"1", "./same.json"})
    expect_abort("GRANUM_PROFILE_JSON=.* needs a file name that ends in .json, and is not", [=] {
      setenv("GRANUM_PROFILE_JSON", name, 1);
      profile_work("same.json");
    });
}

TEST(Profile, EachRanksTimelineKeepsALabelAsText) {
  expect_output("of rank 3.* for \"\\},\\?", [] {
    setenv("OMPI_COMM_WORLD_RANK", "3", 1);
    const std::string stem = testing::TempDir() + "granum_trace_" + std::to_string(getpid());
    profile_work(stem + ".json", "\"},\n\\ \xC3\xA9 \xFF \xC0\x80 \xE2\x82");
    std::ifstream file(stem + ".3.json");
    const std::string trace(std::istreambuf_iterator<char>(file), {});
    std::filesystem::remove(stem + ".3.json");
    EXPECT_THAT(trace, HasSubstr(R"("name":"\u0022},\u000a\u005c )"
                                 "\xC3\xA9"
                                 R"( \ufffd \ufffd\ufffd \ufffd\ufffd","cat":"for","pid":3)"));
    EXPECT_THAT(trace,
                testing::AllOf(testing::StartsWith("[{"), testing::EndsWith("}]\n"), HasSubstr(" instance 1\"")));
  });
}

TEST(Profile, EndlessLabelsShareOneRow) {
  expect_output(" 904 [^\n]* \\(further labels\\)\n.*\\(all shorter ones\\)", [] {
    setenv("GRANUM_PROFILE", "1", 1);
    const Kokkos::ScopeGuard guard;
    for (int step = 0; step < 5000; ++step) {
      const Kokkos::Profiling::ScopedRegion region("step " + std::to_string(step));
      // Makes the shared row the longest.
      if (step == 4999) usleep(200'000);
    }
    Kokkos::Profiling::popRegion();
  });
}

struct AddHalfUlps {
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += i == 0 ? 1 : i < 5000 ? 0x1p-53 : 0; }
};

TEST(Plain, NothingIsCachedAndAThreadAddsInOrder) {
  expect_silence([] {
    setenv("GRANUM_PLAIN", "1", 1);
    const Kokkos::ScopeGuard guard(Kokkos::InitializationSettings().set_num_threads(2));
    for (int round = 0; round < 2; ++round) static_cast<void>(Kokkos::View<int*, Kokkos::HostSpace>("8 MiB", 1 << 21));
    EXPECT_EQ(granum::memory_use(Kokkos::HostSpace()).cached, 0);
    double sum = 0;
    Kokkos::parallel_reduce(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 10000), AddHalfUlps(), sum);
    EXPECT_EQ(sum, 1);
  });
}

}  // namespace
