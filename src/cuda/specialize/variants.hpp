// The variants of a kernel that one guard admits, and the choice among them.
#pragma once

#include "cuda/specialize/assembler.hpp"
#include "cuda/specialize/guard.hpp"
#include "cuda/specialize/timed_race.hpp"

namespace granum::detail::cuda {

// Compiles the kernel with the registers that ptxas chooses, with more if its blocks leave some unused, and with fewer
// so that more blocks run at once. Which pays is for a race to tell. It needs no GPU.
std::vector<MachineCode> compile_variants(const FoldableKernel& kernel, const Guard& guard,
                                          const gpu::DeviceLimits& device, gpu::KernelLimits limits, const char* ptxas);

class Variants {
 public:
  // Loads the code on the current device, which waits for all its work. Throws a Refusal if none can be used.
  Variants(const std::vector<MachineCode>& codes, const std::string& name, Guard guard, std::size_t max_dynamic_shared);
  Variants(const Variants&) = delete;
  ~Variants();

  const Guard& guard() const { return guard_; }
  // Whether the race is over, and the original has won it.
  bool are_useless() const { return race_.is_over() && race_.leader() == original; }
  // Runs a variant or the original. The guard must admit the launch, and the stream must not be in a capture.
  void launch(gpu::vendor::Stream stream, const gpu::KernelLaunch& launch, std::string_view label);

  std::uint64_t launches() const { return launches_; }
  double speed_up() const { return race_.lead_over(original); }
  std::string description() const;

 private:
  struct Entrant {
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    int registers = 0;
  };
  // It comes second, as the first variant is the best guess until there are times.
  static constexpr int original = 1;

  static std::vector<Entrant> load(const std::vector<MachineCode>& codes, const std::string& name,
                                   std::size_t max_dynamic_shared);

  const Guard guard_;
  const std::vector<Entrant> entrants_;
  TimedRace race_;
  std::uint64_t launches_ = 0;
};

}  // namespace granum::detail::cuda
