// Findings about what only the host has: its globals, its functions' addresses, and functions that are not marked.
#include <csignal>
#include <cstring>

#include "checked/unmarked.hpp"
#include "twins.hpp"

namespace {

using namespace test;
using Kokkos::parallel_for;
using Kokkos::View;

int weights[3] = {1, 2, 3};
constexpr int fixed_weights[3] = {1, 2, 3};

void copy_weights(const int* from, bool buggy) {
  const Ints out("out", 3);
  const Ints on_device =
      Kokkos::create_mirror_view_and_copy(granum::Checked(), View<const int*, Kokkos::HostSpace>(from, 3));
  const int* const table = buggy ? from : on_device.data();
  parallel_for(
      3, KOKKOS_LAMBDA(int i) { out(i) = table[i]; });
  EXPECT_EQ(on_host(out)(2), 3);
}

TEST_FINDING(KernelReadsAGlobal, "kernel access to a global or static variable.*reads it at .*host_addresses.cpp:") {
  copy_weights(weights, buggy);
}

TEST_FINDING(KernelIsGivenAConstantsAddress, "kernel access to a global or static") {
  copy_weights(fixed_weights, buggy);
}

[[gnu::noinline]] KOKKOS_FUNCTION int item_of(const int* table, int i) { return table[i]; }

TEST(Checked, AKernelMayReferToItsOwnConstants) {
  EXPECT_EQ(count_failures<granum::Checked>(
                3,
                KOKKOS_LAMBDA(long i) {
                  static constexpr int squares[] = {0, 1, 4};
                  return item_of(squares, static_cast<int>(i)) == i * i;
                }),
            0);
}

volatile std::sig_atomic_t signals_seen = 0;
void count_signal(int) { signals_seen = signals_seen + 1; }

// The kernel raises the signal itself, so that it is sure to be running.
void interrupt_a_kernel(void (*handler)(int)) {
  const auto before = std::signal(SIGUSR1, handler);
  parallel_for(
      3, KOKKOS_LAMBDA(int) { std::raise(SIGUSR1); });
  Kokkos::fence();
  std::signal(SIGUSR1, before);
}

TEST(CheckedDeathTest, ASignalHandlerIsHostCode) {
  signals_seen = 0;
  interrupt_a_kernel(count_signal);
  EXPECT_EQ(signals_seen, 3);
  EXPECT_EXIT(interrupt_a_kernel([](int) { std::exit(7); }), testing::ExitedWithCode(7), "^$");
}

TEST_FINDING(DeviceReducerOverAHostScalar,
             "a reduction's result is in host memory.*\"all\".* at .*host_addresses.cpp:") {
  int all = 0;
  const auto body = KOKKOS_LAMBDA(int i, int& holds) { holds = holds && i >= 0; };
  buggy ? Kokkos::parallel_reduce("all", 100, body, Kokkos::LAnd<int, granum::Checked>(all))
        : Kokkos::parallel_reduce("all", 100, body, Kokkos::LAnd<int>(all));
  Kokkos::fence();
  EXPECT_EQ(all, 1);
}

struct Law {
  KOKKOS_FUNCTION virtual int at(int) const { return 0; }
};
template <int Slope>
struct Linear : Law {
  KOKKOS_FUNCTION int at(int i) const override { return Slope * i; }
};
[[gnu::noinline]] KOKKOS_FUNCTION int apply(const Law& law, int i) { return law.at(i); }

TEST_FINDING(VirtualCallOnTheHostsObject,
             "virtual call on an object that the host made: View \"room\".*host_addresses.cpp:") {
  const View<Linear<2>, Kokkos::SharedSpace> room(unwritten("room"));
  if (buggy)
    new (room.data()) Linear<2>;
  else
    parallel_for(
        1, KOKKOS_LAMBDA(int) { new (room.data()) Linear<2>; });
  EXPECT_EQ(count_failures<granum::Checked>(
                4, KOKKOS_LAMBDA(long i) { return apply(room(), static_cast<int>(i)) == 2 * i; }),
            0);
}

TEST_FINDING(VirtualCallOnACapturedObject, "virtual call on an object that the host made.*host_addresses.cpp:") {
  const Linear<3> law;
  EXPECT_EQ(count_failures<granum::Checked>(
                4, KOKKOS_LAMBDA(long) { return (buggy ? apply(law, 1) : apply(Linear<3>(law), 1)) == 3; }),
            0);
}

template <int Factor>
KOKKOS_FUNCTION int times(int i) {
  return Factor * i;
}
struct Function {
  int (*call)(int);
};

template <int Factor>
View<Function> function_in_a_view(bool taken_by_host) {
  const View<Function> function("function");
  if (taken_by_host)
    Kokkos::deep_copy(function, Function{times<Factor>});
  else
    parallel_for(
        1, KOKKOS_LAMBDA(int) { function().call = times<Factor>; });
  return function;
}

TEST_FINDING(CallThroughACapturedPointer, "call through a function pointer that the host took.*host_addresses.cpp:") {
  const Function function = value_of(function_in_a_view<2>(buggy));
  EXPECT_EQ(count_failures<granum::Checked>(
                4, KOKKOS_LAMBDA(long) { return function.call(3) == 6; }),
            0);
}

TEST_FINDING(CallThroughAPointerInAView, "call through a function pointer that the host took: View \"function\"") {
  const View<Function> function = function_in_a_view<3>(buggy);
  EXPECT_EQ(count_failures<granum::Checked>(
                4, KOKKOS_LAMBDA(long) { return function().call(3) == 9; }),
            0);
}

TEST(Checked, AnOldAddressInAFunctorsPaddingChangesNothing) {
  struct Functor {
    KOKKOS_FUNCTION void operator()(int, int& sum) const { sum += term; }
    alignas(void*) int term;
  } functor{};
  int (*const function)(int) = times<5>;
  std::memcpy(static_cast<void*>(&functor), &function, sizeof function);
  int sum = 0;
  Kokkos::parallel_reduce(1, functor, sum);
  EXPECT_EQ(sum, functor.term);
}

template <class Source>
KOKKOS_FUNCTION int draw_from(const Source& source, int i, bool is_marked) {
  return is_marked ? source.marked(i) : source.unmarked(i);
}

struct Dice {
  int unmarked(int i) const { return i; }
  KOKKOS_FUNCTION int marked(int i) const;
  constexpr int constant(int i) const { return i; }
};
int Dice::marked(int i) const { return constant(i); }

TEST(CheckedDeathTest, KernelCallsAnUnmarkedFunction) {
  const auto program = [](bool buggy) {
    const Ints out("out", 3);
    parallel_for(
        3, KOKKOS_LAMBDA(int i) { out(i) = draw_from(Dice(), i, !buggy); });
  };
#ifdef __clang__
  GTEST_SKIP() << "clang cannot instrument the program's functions alone";
#endif
  expect_finding("a kernel calls a function that is only for the host.*unmarked.* at .*host_addresses.cpp:", program);
}

TEST(Checked, OnlyAPlainlyUnmarkedFunctionCounts) {
  using granum::detail::checked::is_plainly_unmarked;
  const auto counts = [](const std::vector<std::string>& lines, const char* name = "ns::Box<int>::size(int) const") {
    return is_plainly_unmarked(name, lines, static_cast<int>(lines.size()));
  };
  EXPECT_TRUE(counts({"KOKKOS_FUNCTION int other() { return 1; } // SIZE", "int size(int) const {"}));
  EXPECT_TRUE(counts({"};", "template <class T>", "inline T size (T a,", "   T b)", "{"}, "int size<int>(int, int)"));
  EXPECT_TRUE(counts({"struct A { int operator[](int) {"}, "(anonymous namespace)::A::operator[](int)"));
  EXPECT_FALSE(counts({"};", "KOKKOS_FUNCTION", "", "// a remark", "int", "size(int) const {"}));
  EXPECT_FALSE(counts({"};", "MY_HOST_DEVICE int size(int) const {"}));
  EXPECT_FALSE(counts({"};", "constexpr int size(int) const {"}));
  EXPECT_FALSE(counts({"};", "int Box<T>::size(int) const {"}));
  EXPECT_FALSE(counts({"};", "Box(const Box&) = default;"}, "Box::Box(Box const&)"));
  EXPECT_FALSE(counts({"};", "struct Box {"}, "Box::Box(Box const&)"));
  EXPECT_FALSE(counts({"struct Local { int size(int) {"}, "f(int)::Local::size(int)"));
}

TEST_FINDING(KernelUsesTheHostsHeap, "kernel access to host memory") {
  const Ints out("out", 4);
  const std::vector<int> hosts(3);
  const int* const hosts_data = hosts.data();
  parallel_for(
      4, KOKKOS_LAMBDA(int i) {
        int* const made = new int[3]{i, i, i};
        int* const raw = static_cast<int*>(std::malloc(3 * sizeof(int)));
        raw[1] = item_of(buggy ? hosts_data : made, 1);
        out(i) = item_of(raw, 1);
        delete[] made;
        std::free(raw);
      });
  EXPECT_EQ(on_host(out)(3), 3);
}

}  // namespace
