// Atomics: each operation's result, and no lost update under contention, for each way of carrying one out.
#include "atomics.hpp"

#include <support/every_space.hpp>

#include <thread>

namespace {

using Kokkos::complex;
using test::Counters;

#define HOLDS(op, start, operand, result)                                                      \
  (*p = T(start), Kokkos::atomic_##op(p, operand), *p == T(result)) &&                         \
      (*p = T(start), Kokkos::atomic_fetch_##op(p, operand) == T(start) && *p == T(result)) && \
      (*p = T(start), Kokkos::atomic_##op##_fetch(p, operand) == T(result) && *p == T(result))

template <class T>
KOKKOS_FUNCTION bool operations_hold(T* p) {
  bool holds = HOLDS(add, 12, 5, 17) && HOLDS(sub, 12, 5, 7) && HOLDS(mul, 12, 5, 60) && HOLDS(div, 12, 4, 3);
  if constexpr (std::is_arithmetic_v<T>) holds = holds && HOLDS(min, 12, 5, 5) && HOLDS(max, 12, 5, 12);
  if constexpr (std::is_signed_v<T>) holds = holds && HOLDS(min, 2, -5, -5) && HOLDS(max, -2, 5, 5);
  if constexpr (std::is_unsigned_v<T>) holds = holds && HOLDS(max, 2, T(-1), -1);
  if constexpr (std::is_integral_v<T>) {
    holds = holds && HOLDS(mod, 12, 5, 2) && HOLDS(and, 12, 5, 4) && HOLDS(or, 12, 5, 13) && HOLDS(xor, 12, 5, 9) &&
            HOLDS(nand, 12, 5, -5) && HOLDS(lshift, 12, 2, 48) && HOLDS(rshift, 12, 2, 3) &&
            HOLDS(add, Kokkos::finite_max_v<T>, 1, Kokkos::finite_min_v<T>);
  }
  volatile T* const v = p;
  Kokkos::atomic_assign(v, 1);
  Kokkos::atomic_increment(v);
  Kokkos::atomic_inc(v);
  Kokkos::atomic_dec(v);
  Kokkos::atomic_decrement(v);
  return holds && Kokkos::atomic_fetch_inc(v) == 1 && Kokkos::atomic_inc_fetch(v) == 3 &&
         Kokkos::atomic_fetch_dec(v) == 3 && Kokkos::atomic_dec_fetch(v) == 1 && Kokkos::atomic_exchange(v, 8) == 1 &&
         Kokkos::atomic_compare_exchange(v, 7, 9) == 8 && Kokkos::atomic_compare_exchange(v, 8, 9) == 8 &&
         !Kokkos::atomic_compare_exchange_strong(v, 8, 6) && Kokkos::atomic_compare_exchange_strong(v, 9, 6) &&
         Kokkos::atomic_load(static_cast<const T*>(p)) == 6;
}

// Neighbours work at once, so an operation that spills over a small value is seen.
template <class Exec, class T>
long operation_failures() {
  const Kokkos::View<T*, Exec> values("values", 256);
  return test::count_failures<Exec>(
      256, KOKKOS_LAMBDA(long i) { return operations_hold(&values(i)); });
}

TEST_EVERY_SPACE(Atomics, EachOperationGivesItsResult) {
  EXPECT_EQ(0, (operation_failures<Exec, signed char>()));
  EXPECT_EQ(0, (operation_failures<Exec, unsigned short>()));
  EXPECT_EQ(0, (operation_failures<Exec, int>()));
  EXPECT_EQ(0, (operation_failures<Exec, long>()));
  EXPECT_EQ(0, (operation_failures<Exec, unsigned long>()));
  EXPECT_EQ(0, (operation_failures<Exec, float>()));
  EXPECT_EQ(0, (operation_failures<Exec, double>()));
  EXPECT_EQ(0, (operation_failures<Exec, complex<float>>()));
  EXPECT_EQ(0, (operation_failures<Exec, complex<double>>()));
}

template <class T, int Offset>
struct alignas(16) Slots {
  char gap[16 + Offset];
  T values[3];
};

// Lanes of one warp take different branches to the same few values. Offset moves those off their size's alignment.
template <class Exec, class T, int Offset = 0>
bool loses_no_update() {
  constexpr int n = 6000;
  const Kokkos::View<Slots<T, Offset>, Exec> slots("slots");
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, n), KOKKOS_LAMBDA(int i) {
        T* const target = &slots().values[i % 3];
        if (i % 4 == 0) {
          Kokkos::atomic_add(target, T(3));
        } else if (i % 4 == 1) {
          Kokkos::atomic_fetch_add(target, T(1));
        } else if (i % 4 == 2) {
          Kokkos::atomic_sub(target, T(1));
        } else {
          Kokkos::atomic_add(target, Kokkos::atomic_exchange(target, T(0)));
        }
      });
  const auto host = test::on_host(slots);
  const int quarter = n / 4;
  const T expected = T(quarter);
  return host().values[0] == expected && host().values[1] == expected && host().values[2] == expected;
}

TEST_EVERY_SPACE(Atomics, DivergentBranchesLoseNoUpdate) {
  EXPECT_TRUE((loses_no_update<Exec, unsigned char>()));
  EXPECT_TRUE((loses_no_update<Exec, short>()));
  EXPECT_TRUE((loses_no_update<Exec, double>()));
  EXPECT_TRUE((loses_no_update<Exec, complex<float>>()));
  EXPECT_TRUE((loses_no_update<Exec, complex<double>>()));
  EXPECT_TRUE((loses_no_update<Exec, Counters<long, 2>>()));
  EXPECT_TRUE((loses_no_update<Exec, Counters<long, 2>, 8>()));
  EXPECT_TRUE((loses_no_update<Exec, Counters<unsigned char, 3>>()));
  EXPECT_TRUE((loses_no_update<Exec, Counters<double, 5>>()));
}

template <class Exec, class Part>
long torn_sums() {
  const Kokkos::View<complex<Part>*, Exec> sums("sums", 64);
  return test::count_failures<Exec>(
      test::on_real_gpu<Exec> ? 200000 : 4000, KOKKOS_LAMBDA(long i) {
        Kokkos::atomic_add(&sums(i % 64), complex<Part>(1, 1));
        const complex<Part> seen = Kokkos::atomic_load(&sums(test::noise(i) % 64));
        return seen.real() == seen.imag();
      });
}

TEST_EVERY_SPACE(Atomics, NoOneSeesHalfAComplexAddition) {
  EXPECT_EQ((torn_sums<Exec, float>()), 0);
  EXPECT_EQ((torn_sums<Exec, double>()), 0);
}

template <class Exec, class T>
long failures_in_scratch() {
  using Policy = Kokkos::TeamPolicy<Exec>;
  long failures = 0;
  Kokkos::parallel_reduce(
      Policy(16, Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(256)),
      KOKKOS_LAMBDA(const typename Policy::member_type& team, long& count) {
        T* const total = static_cast<T*>(team.team_shmem().get_shmem_aligned(sizeof(T), 16));
        if (team.team_rank() == 0) *total = T(0);
        team.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 200), [&](int) { Kokkos::atomic_fetch_inc(total); });
        team.team_barrier();
        count += !(*total == T(200));
        team.team_barrier();
      },
      failures);
  return failures;
}

TEST_EVERY_SPACE(Atomics, WorkInScratchMemory) {
  EXPECT_EQ(0, (failures_in_scratch<Exec, unsigned char>()));
  EXPECT_EQ(0, (failures_in_scratch<Exec, complex<double>>()));
  EXPECT_EQ(0, (failures_in_scratch<Exec, Counters<int, 5>>()));
}

TEST_EVERY_SPACE(Atomics, CompareBitsNotValues) {
  const Kokkos::View<double, Exec> value("value");
  EXPECT_EQ(0, test::count_failures<Exec>(
                   1, KOKKOS_LAMBDA(long) {
                     const bool told_zeros_apart = !Kokkos::atomic_compare_exchange_strong(&value(), -0., 1);
                     Kokkos::atomic_store(&value(), Kokkos::quiet_NaN_v<double>);
                     Kokkos::atomic_mul(&value(), 2);
                     Kokkos::atomic_max(&value(), 2);
                     return told_zeros_apart && Kokkos::isnan(value());
                   }));
}

struct Padded {
  char tag;
  double amount;
  bool operator==(const Padded&) const = default;
};

TEST(Atomics, CompareExchangeLooksPastPadding) {
  Padded value;
  __builtin_memset(&value, 0x5A, sizeof value);
  value.tag = 1;
  value.amount = 2;
  EXPECT_TRUE(Kokkos::atomic_compare_exchange_strong(&value, Padded{1, 2}, Padded{3, 4}));
  EXPECT_TRUE(value == (Padded{3, 4}));
}

#ifndef KOKKOS_ENABLE_ATOMICS_BYPASS
TEST(Atomics, FencesPublishPlainWrites) {
  int message = 0, ready = 0;
  std::thread writer([&] {
    message = 42;
    Kokkos::store_fence();
    Kokkos::atomic_store(&ready, 1);
  });
  while (!Kokkos::atomic_load(&ready)) std::this_thread::yield();
  Kokkos::load_fence();
  EXPECT_EQ(message, 42);
  writer.join();
}
#endif

#ifdef TEST_VENDOR
TEST(Atomics, TranslationUnitsShareTheirLocks) {
  const Kokkos::View<test::Large, Kokkos::DefaultExecutionSpace> total("total");
  Kokkos::fence();
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams)
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  test::count_up<<<8, 64, 0, streams[0]>>>(total.data());
  test::count_up_in_other_unit(total.data(), streams[1]);
  for (const cudaStream_t stream : streams) {
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    cudaStreamDestroy(stream);
  }
  EXPECT_TRUE(test::on_host(total)() == test::Large(2 * 8 * 64 * test::steps));
}
#endif

}  // namespace
