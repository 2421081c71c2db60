// The order of initialize, finalize and finalize hooks.
#include <functional>
#include <memory>
#include <stdexcept>

#include "child.hpp"

namespace {

using namespace test;

TEST(Life, QueriesFollowIt) {
  expect_silence([] {
    EXPECT_FALSE(Kokkos::is_initialized() || Kokkos::is_finalized());
    const int devices = Kokkos::num_devices();
    {
      const Kokkos::ScopeGuard guard;
      EXPECT_TRUE(Kokkos::is_initialized() && !Kokkos::is_finalized());
      EXPECT_EQ(Kokkos::device_id(), devices > 0 ? 0 : -1);
      EXPECT_GE(Kokkos::num_threads(), 1);
    }
    EXPECT_TRUE(!Kokkos::is_initialized() && Kokkos::is_finalized());
    EXPECT_EQ(Kokkos::num_devices(), devices);
  });
}

TEST(Life, CallsOutOfOrderAbort) {
  expect_abort("initialize: called a second time", [] {
    Kokkos::initialize();
    Kokkos::initialize();
  });
  expect_abort("initialize: called after Kokkos::finalize", [] {
    Kokkos::initialize();
    Kokkos::finalize();
    Kokkos::initialize();
  });
  expect_abort("finalize: called before Kokkos::initialize", [] { Kokkos::finalize(); });
  expect_abort("finalize: called a second time", [] {
    const Kokkos::ScopeGuard guard;
    Kokkos::finalize();
  });
}

TEST(Life, FinalizeMayRunAtExit) {
  expect_output("^hook\n$", [] {
    Kokkos::initialize();
    std::atexit(Kokkos::finalize);
    Kokkos::push_finalize_hook([] { std::puts("hook"); });
  });
}

void say_function() { std::puts("function"); }
[[maybe_unused]] void say_function(int) {}

TEST(FinalizeHooks, RunInReverseWhileStillInitialized) {
  expect_output("^finalizing\nmove-only\npushed by a hook\nwrapped\nfunction\n$", [] {
    Kokkos::push_finalize_hook(say_function);
    Kokkos::initialize();
    const std::function<void()> wrapped = [] { std::puts("wrapped"); };
    Kokkos::push_finalize_hook(wrapped);
    Kokkos::push_finalize_hook([text = std::make_unique<std::string>("move-only")] {
      std::puts(text->c_str());
      EXPECT_TRUE(Kokkos::is_initialized() && !Kokkos::is_finalized());
      Kokkos::push_finalize_hook([] { std::puts("pushed by a hook"); });
    });
    std::puts("finalizing");
    Kokkos::finalize();
  });
}

TEST(FinalizeHooks, ReleaseTheirCaptures) {
  expect_silence([] {
    const auto shared = std::make_shared<int>();
    Kokkos::initialize();
    Kokkos::push_finalize_hook([shared] { ++*shared; });
    Kokkos::finalize();
    EXPECT_EQ(*shared, 1);
    EXPECT_EQ(shared.use_count(), 1);
  });
}

TEST(FinalizeHooks, ThatThrowTerminate) {
  expect_abort("terminat", [] {
    Kokkos::initialize();
    Kokkos::push_finalize_hook([] { throw std::runtime_error("from a hook"); });
    EXPECT_NO_THROW(Kokkos::finalize());
  });
}

}  // namespace
