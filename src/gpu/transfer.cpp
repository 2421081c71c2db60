// Transfers between a GPU and pageable host memory. Host workers fill or drain one pinned buffer while the GPU moves
// the others, and each side deals with its own strides.
#include <algorithm>
#include <bit>
#include <deque>
#include <list>
#include <memory>

#include "backends.hpp"
#include "gpu/copy.hpp"
#include "host/copy.hpp"
#include "walk.hpp"

namespace granum::detail::gpu {
namespace {

// Larger stages have less overhead but a longer wait before the first and after the last. An upload's should also
// still be in the host's cache when the GPU reads them.
constexpr std::size_t upload_stage_bytes = std::size_t{8} << 20;
constexpr std::size_t download_stage_bytes = std::size_t{16} << 20;
constexpr std::size_t stage_count = 4;
// Below this, more threads do not make a transfer faster.
constexpr std::size_t smallest_staged_run = std::size_t{1} << 20;
constexpr std::string_view label = "Kokkos::deep_copy";
// The host's workers help only if they are free, because the copy is ordered on another instance.
constexpr host::Share helpers{{}, host::Helpers::if_idle};

// A pinned buffer, and the event after the GPU's last use of it.
struct Stage {
  Stage() = default;
  ~Stage() { driver::destroy_event(used); }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  Buffer buffer;
  driver::Event used = driver::create_event();
};

struct Staging {
  int device;
  std::size_t turn = 0;
  std::unique_ptr<Stage> stages[stage_count];
};

struct Idle {
  std::mutex mutex;
  std::list<Staging> sets;
};

// Never destroyed, because finalize may run from atexit.
Idle& idle() {
  static Idle& instance = *new Idle;
  return instance;
}

// A set of stages for one transfer. Transfers on several host threads each get their own.
class Stages {
 public:
  explicit Stages(int device) {
    const std::lock_guard lock(idle().mutex);
    auto& sets = idle().sets;
    const auto found = std::find_if(sets.begin(), sets.end(), [&](const auto& set) { return set.device == device; });
    if (found == sets.end())
      taken_.emplace_back().device = device;
    else
      taken_.splice(taken_.end(), sets, found);
  }
  ~Stages() {
    const std::lock_guard lock(idle().mutex);
    idle().sets.splice(idle().sets.begin(), taken_);
  }
  Stages(const Stages&) = delete;
  Stages& operator=(const Stages&) = delete;

  // The next in turn, once the GPU is done with it.
  Stage& next(const Walk& part) {
    Staging& set = taken_.front();
    std::unique_ptr<Stage>& stage = set.stages[set.turn++ % stage_count];
    if (!stage) stage = std::make_unique<Stage>();
    driver::wait_for_event(stage->used);
    if (const std::size_t bytes = part.size() * part.to.element_bytes; stage->buffer.capacity() < bytes)
      stage->buffer = Buffer({MemoryKind::pinned, set.device}, std::bit_ceil(bytes), label);
    return *stage;
  }

 private:
  std::list<Staging> taken_;  // one set, in a list so that giving it back needs no memory
};

// Cuts a walk whose `to` side is the GPU's into parts that fit a stage. A short walk still makes several, so that the
// two sides overlap.
void split_for_stages(const Walk& walk, std::size_t stage_bytes, const std::function<void(const Walk&)>& visit) {
  const std::size_t bytes =
      std::clamp(walk.size() * walk.to.element_bytes / stage_count, smallest_staged_run / 2, stage_bytes);
  split(walk, std::max<std::size_t>(bytes / walk.to.element_bytes, 1), visit);
}

// The two legs of a part: between the GPU (`to`) and a stage, and between that stage (`to`) and the host.
struct Legs {
  Legs(const Walk& part, const Stage& stage) : gpu(part), host(part) {
    Walk::Side packed{stage.buffer.data(), part.to.element_bytes};
    std::size_t stride = packed.element_bytes;
    for (int axis = 0; axis < part.rank; stride *= part.extent[axis++]) packed.stride[axis] = stride;
    gpu.from = host.to = packed;
  }

  Walk gpu;
  Walk host;
};

bool is_direct(const Walk& walk, ElementAction::HostRow convert, const void* host_data) {
  // The driver's own staging uses one thread, and uses it better.
  const bool workers_help = default_thread_count() > 1 && walk.size() * walk.to.element_bytes >= smallest_staged_run;
  return convert == nullptr && is_one_run(walk) && !(workers_help && driver::is_pageable(host_data));
}

}  // namespace

void upload(Executor executor, const Walk& walk, ElementAction::HostRow convert) {
  const Instance& instance = instance_of({executor, label});
  const OnDevice scope(instance.device);
  if (is_direct(walk, convert, walk.from.data)) {
    copy(executor, walk, nullptr);
    if (instance.device_state.limits.reads_pageable_late) driver::wait_for_stream(instance.stream, label);
    return;
  }
  Stages stages(instance.device);
  split_for_stages(convert != nullptr ? walk : in_words(walk), upload_stage_bytes, [&](const Walk& part) {
    const Stage& stage = stages.next(part);
    const Legs legs(part, stage);
    host::copy(helpers, simplified(legs.host), convert);
    copy(executor, simplified(legs.gpu), nullptr);
    driver::record(stage.used, instance.stream);
  });
}

void download(Executor executor, const Walk& walk, ElementAction::HostRow convert) {
  const Instance& instance = instance_of({executor, label});
  const OnDevice scope(instance.device);
  if (is_direct(walk, convert, walk.to.data)) {
    if (copy_briefly(executor, walk, true)) return;
    copy(executor, walk, nullptr);
    return driver::wait_for_stream(instance.stream, label);
  }

  struct Arriving {
    driver::Event event;
    Walk to_host;
  };
  std::deque<Arriving> arriving;
  host::Share share = helpers;
  share.whole_bytes = walk.size() * walk.to.element_bytes;
  const auto drain_oldest = [&] {
    driver::wait_for_event(arriving.front().event);
    host::copy(share, arriving.front().to_host, convert);
    arriving.pop_front();
  };
  Stages stages(instance.device);
  split_for_stages(reversed(convert != nullptr ? walk : in_words(walk)), download_stage_bytes, [&](const Walk& part) {
    if (arriving.size() == stage_count) drain_oldest();
    const Stage& stage = stages.next(part);
    const Legs legs(part, stage);
    copy(executor, reversed(legs.gpu), nullptr);
    driver::record(stage.used, instance.stream);
    arriving.push_back({stage.used, reversed(legs.host)});
  });
  while (!arriving.empty()) drain_oldest();
}

void free_staging() {
  const std::lock_guard lock(idle().mutex);
  idle().sets.clear();
}

}  // namespace granum::detail::gpu
