// The variants of a kernel that one guard admits, and the choice among them.
#include "cuda/specialize/variants.hpp"

#include "cuda/driver.hpp"
#include "cuda/specialize/refusal.hpp"
#include "cuda_hip/handles.hpp"

namespace granum::detail::cuda {
namespace {

// Each further variant costs a compilation, and is less likely to gain than the one before.
constexpr std::size_t most_variants = 3;
// The most registers with which a quarter of a multiprocessor holds 2, 3, 4, 5 ... 10, 12 and 16 warps.
constexpr int register_steps[] = {255, 168, 128, 96, 80, 72, 64, 56, 48, 40, 32};

// A kernel that needs a larger stack than the device has set aside makes it wait, and take more memory.
bool fits_stack(CUfunction function) {
  int needed = 0;
  std::size_t reserved = 0;
  GRANUM_DRIVER(cuFuncGetAttribute)(&needed, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
  GRANUM_DRIVER(cuCtxGetLimit)(&reserved, CU_LIMIT_STACK_SIZE);
  return static_cast<std::size_t>(needed) <= reserved;
}

}  // namespace

std::vector<MachineCode> compile_variants(const FoldableKernel& kernel, const Guard& guard,
                                          const gpu::DeviceLimits& device, gpu::KernelLimits limits,
                                          const char* ptxas) {
  const auto compile = [&](int cap) {
    return assemble(kernel.fold(guard.values, guard.shape, cap), device.architecture, ptxas);
  };
  const auto resident = [&](int registers) {
    limits.registers = registers;
    return std::min(gpu::resident_blocks(device, limits, guard.shape.threads(), guard.shape.shared_bytes),
                    guard.shape.blocks);
  };
  std::vector<MachineCode> codes = {compile(0)};
  // ptxas saves registers in case there are more blocks. Where there are none, spending them may be faster.
  const int* const roomy = std::ranges::find_if(register_steps, [&](int cap) {
    return resident(cap) == guard.shape.blocks &&
           cap * guard.shape.threads() <= std::size_t(device.registers_per_multiprocessor);
  });
  try {
    if (roomy != std::end(register_steps) && *roomy > codes[0].registers) codes.push_back(compile(*roomy));
    for (const int cap : register_steps)
      if (codes.size() < most_variants && resident(cap) > resident(codes.back().registers))
        codes.push_back(compile(cap));
  } catch (const Refusal&) {
    // A function that the kernel calls needs more registers.
  }
  return codes;
}

std::vector<Variants::Entrant> Variants::load(const std::vector<MachineCode>& codes, const std::string& name,
                                              std::size_t max_dynamic_shared) {
  const gpu::vendor::BesideCaptures beside_captures;
  std::vector<Entrant> entrants;
  for (const MachineCode& code : codes) {
    Entrant entrant = {.registers = code.registers};
    if (GRANUM_DRIVER(cuModuleLoadData)(&entrant.module, code.image.data()) != CUDA_SUCCESS) continue;
    if (GRANUM_DRIVER(cuModuleGetFunction)(&entrant.function, entrant.module, name.c_str()) == CUDA_SUCCESS &&
        GRANUM_DRIVER(cuFuncSetAttribute)(entrant.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          static_cast<int>(max_dynamic_shared)) == CUDA_SUCCESS &&
        fits_stack(entrant.function))
      entrants.push_back(entrant);
    else
      GRANUM_DRIVER(cuModuleUnload)(entrant.module);
  }
  if (entrants.empty()) throw Refusal("no variant of it could be loaded");
  entrants.emplace(entrants.begin() + original);
  return entrants;
}

Variants::Variants(const std::vector<MachineCode>& codes, const std::string& name, Guard guard,
                   std::size_t max_dynamic_shared)
    : guard_(std::move(guard)),
      entrants_(load(codes, name, max_dynamic_shared)),
      race_(static_cast<int>(entrants_.size()), guard_.shape.blocks) {}

Variants::~Variants() {
  const gpu::vendor::BesideCaptures beside_captures;
  for (const Entrant& entrant : entrants_)
    if (entrant.module != nullptr) GRANUM_DRIVER(cuModuleUnload)(entrant.module);
}

void Variants::launch(gpu::vendor::Stream stream, const gpu::KernelLaunch& launch, std::string_view label) {
  const gpu::LaunchShape& shape = launch.shape;
  const int entrant = race_.is_large(shape.blocks) ? race_.next() : race_.leader();
  // Whatever keeps a variant from launching is for the original to report.
  race_.run(stream, entrant, shape.blocks, [&] {
    if (entrant != original &&
        GRANUM_DRIVER(cuLaunchKernel)(entrants_[entrant].function, shape.blocks, 1, 1, shape.threads_x, shape.threads_y,
                                      1, shape.shared_bytes, cuda_hip::native(stream), launch.arguments,
                                      nullptr) == CUDA_SUCCESS)
      ++launches_;
    else
      gpu::vendor::launch(stream, launch, label);
  });
}

std::string Variants::description() const {
  if (race_.leader() == original) return "no variant was faster";
  return std::to_string(guard_.folded()) + " of " + std::to_string(guard_.fields.size()) + " values folded, " +
         std::to_string(entrants_[race_.leader()].registers) + " registers";
}

}  // namespace granum::detail::cuda
