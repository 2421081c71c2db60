// Keeps a GPU instance busy, to learn whether the host waits for it.
#pragma once

#include <granum/event.hpp>

#include "every_space.hpp"

namespace test {

template <class Exec>
class Busy {
 public:
  // A `brief` one ends by itself within some 30 ms. Another lasts until `was_awaited` is asked, or several seconds.
  // Checked runs a kernel only when something waits for it, so there it need not last.
  void start(const Exec& exec, bool brief) {
    released_() = 0;
    const int polls = !on_real_gpu<Exec> ? 0 : brief ? 20'000 : 3'000'000;
    Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(exec, 0, 1), Poll{released_.data(), polls});
    ended_.record(exec);
  }

  bool was_awaited() {
    const bool ended = ended_.query();
    Kokkos::atomic_store(released_.data(), 1);
    Kokkos::fence();
    return ended;
  }

  struct Poll {
    KOKKOS_FUNCTION void operator()(int) const {
      for (int poll = 0; poll < polls && *released == 0;) ++poll;
    }
    const volatile int* released;
    int polls;
  };

 private:
  Kokkos::View<int, Kokkos::SharedHostPinnedSpace> released_{"released"};
  granum::Event ended_;
};

}  // namespace test
