// Finding a kernel's PTX, judging it, folding values into it, and assembling it.
#include <sys/wait.h>

#include <csignal>
#include <future>
#include <thread>

#include "cuda/specialize/exactness.hpp"
#include "cuda/specialize/shapes.hpp"
#include "cuda/specialize/variants.hpp"
#include "kernels.hpp"

namespace specializer_test {

using testing::HasSubstr;
using testing::Not;

__device__ int counter;
__device__ __noinline__ int called(int x) { return x * 333333; }
__device__ __noinline__ int not_called(int x) { return x * 444444; }

namespace {

struct OwnName {
  __device__ void operator()() const { *x = 111111; }
  int* x;
};

enum class Use { call, other_call, variable, function_pointer, heap, abort };

template <Use U>
struct Uses {
  __device__ void operator()() const {
    if constexpr (U == Use::call) *x = called(*x) + static_cast<int>(Kokkos::sin(*x));
    if constexpr (U == Use::other_call) *x = not_called(*x);
    if constexpr (U == Use::variable) *x = ++counter;
    if constexpr (U == Use::function_pointer) *x = function(*x);
    if constexpr (U == Use::heap) *reinterpret_cast<void**>(x) = malloc(4);
    if constexpr (U == Use::abort) Kokkos::abort("}");
  }
  int* x;
  int (*function)(int);
};

TEST(Isolate, KeepsTheKernelAndWhatItCalls) {
  EXPECT_THAT(ptx_of<OwnName>().text, HasSubstr("111111"));
  EXPECT_THAT(ptx_of<Uses<Use::call>>().text,
              AllOf(HasSubstr("333333"), Not(HasSubstr("444444")), Not(HasSubstr("111111"))));
  EXPECT_THAT(ptx_of<Uses<Use::other_call>>().text, HasSubstr("444444"));
  EXPECT_THAT(ptx_of<Countdown>().text, HasSubstr("vprintf"));
  EXPECT_EQ(refusal_of(ptx_of<Uses<Use::abort>>), "none");
}

TEST(Isolate, RefusesAKernelThatNeedsMoreOfItsFile) {
  EXPECT_THAT(refusal_of(ptx_of<Uses<Use::variable>>), HasSubstr("__device__"));
  EXPECT_THAT(refusal_of(ptx_of<Uses<Use::function_pointer>>), HasSubstr("indirect"));
  EXPECT_THAT(refusal_of(ptx_of<Uses<Use::heap>>), HasSubstr("malloc"));
  EXPECT_THAT(refusal_of(ptx_of<Quotient>), HasSubstr("two files"));
  EXPECT_THAT(refusal_of([] { cuda::copy_of_kernel(&architecture, architecture); }), HasSubstr("not by nvcc"));
}

template <bool OfInteger>
struct Exponential {
  __device__ void operator()() const { x[0] = Kokkos::exp(OfInteger ? static_cast<float>(n) : x[1] * scale); }
  float* x;
  float scale;
  int n;
};

TEST(Exactness, AnApproximateInstructionMustNotLearnItsOperand) {
  EXPECT_EQ(refusal_of([] { cuda::FoldableKernel kernel(ptx_of<Exponential<false>>()); }), "none");
  EXPECT_THAT(refusal_of([] { cuda::FoldableKernel kernel(ptx_of<Exponential<true>>()); }), HasSubstr("ex2.approx"));
}

TEST(Exactness, PtxasMustNotFuse) {
  const auto judge = [](const char* options) { return refusal_of([=] { cuda::require_exact_options(options); }); };
  for (const char* options : {"--fmad=false ", "-O3 -fmad false", "--fmad=true --fmad=false -v"})
    EXPECT_EQ(judge(options), "none") << options;
  for (const char* options : {"", "-fmad", "--fmad=false --fmad true"})
    EXPECT_THAT(judge(options), HasSubstr("--fmad=false")) << options;
}

struct Mixed {
  __device__ void operator()() const {
    x[stride * blockDim.x] = scale * x[narrow + table[*index]] + (flag ? count : 0);
  }
  double* x;
  const int* index;
  double scale;
  std::int64_t stride;
  int count;
  signed char narrow;
  bool flag;
  int table[3];
};

struct MixedLaunch {
  const cuda::FoldableKernel kernel{ptx_of<Mixed>()};
  CallOnce driver;
  double x = 0;
  Mixed functor = {&x, &architecture, 0.5, 555555, 666666, -3, true, {777777, 777777, 777777}};
  void* arguments[2] = {&driver, &functor};
  gpu::KernelLaunch launch = {nullptr, {10, 96, 1, 0}, arguments, {}};
  cuda::Guard guard{kernel.fields(), launch};
};

TEST(Fold, ReplacesIntegersAtFixedPlacesAndTheBlockSize) {
  const MixedLaunch mixed{};
  const std::string text = mixed.kernel.fold(mixed.guard.values, mixed.launch.shape, 0).text;
  EXPECT_THAT(text, AllOf(HasSubstr(" 555555U;"), HasSubstr(" 666666U;"), HasSubstr(".reqntid 96, 1, 1")));
  EXPECT_THAT(text, AnyOf(HasSubstr(" 65533U;"), HasSubstr(" 4294967293U;"), HasSubstr(" 253U;")));
  EXPECT_THAT(text, Not(AnyOf(HasSubstr("777777"), HasSubstr("%ntid"))));
}

TEST(Guard, AdmitsOnlyTheFoldedValuesAndGivesUpThoseThatChange) {
  MixedLaunch mixed;
  double other = 0;
  mixed.functor.x = &other;
  mixed.functor.scale = 3;
  mixed.launch.shape.blocks = 5;
  EXPECT_TRUE(mixed.guard.admits(mixed.launch));

  const std::size_t folded = mixed.guard.folded();
  ++mixed.functor.count;
  EXPECT_FALSE(mixed.guard.admits(mixed.launch));
  mixed.guard.widen(mixed.launch);
  --mixed.functor.count;
  mixed.guard.widen(mixed.launch);
  EXPECT_TRUE(mixed.guard.admits(mixed.launch));
  EXPECT_EQ(mixed.guard.folded(), folded - 1);

  mixed.functor.stride += std::int64_t{1} << 40;
  EXPECT_FALSE(mixed.guard.admits(mixed.launch));
  mixed.functor.stride -= std::int64_t{1} << 40;
  mixed.launch.shape.threads_x = 32;
  EXPECT_FALSE(mixed.guard.admits(mixed.launch));
}

struct InTeam {
  template <class Functor>
  __device__ void operator()(const Functor& functor) const {
    functor(Kokkos::TeamPolicy<>::member_type(plan, 0));
  }
  gpu::TeamPlan plan;
};

enum class Sight { none, size, rank, raw_rank, reduction, atomic, print };

template <Sight S>
struct TeamBody {
  __device__ void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    int* const scratch = static_cast<int*>(team.team_shmem().get_shmem(400));
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, 100), [&](int i) { scratch[i] = x[i]; });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 10), [&](int i) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, 10), [&](int j) { x[10 * i + j] = scratch[10 * j + i]; });
    });
    Kokkos::single(Kokkos::PerTeam(team), [&] { x[100] = 1; });
    if constexpr (S == Sight::size) *x = team.team_size();
    if constexpr (S == Sight::rank) x[team.team_rank()] = 0;
    if constexpr (S == Sight::raw_rank) x[threadIdx.y] = 0;
    if constexpr (S == Sight::reduction) team.team_reduce(Kokkos::Sum<int>(*x));
    if constexpr (S == Sight::atomic) Kokkos::atomic_inc(x);
    if constexpr (S == Sight::print) Kokkos::printf("here\n");
  }
  int* x;
};

template <Sight S>
bool sees_its_team() {
  return cuda::sees_its_shape(ptx_of<TeamBody<S>, InTeam>().text, true);
}

TEST(Shapes, OnlyAKernelThatCannotTellIsReshaped) {
  EXPECT_FALSE(sees_its_team<Sight::none>());
  EXPECT_TRUE(sees_its_team<Sight::size>());
  EXPECT_TRUE(sees_its_team<Sight::rank>());
  EXPECT_TRUE(sees_its_team<Sight::raw_rank>());
  EXPECT_TRUE(sees_its_team<Sight::reduction>());
  EXPECT_TRUE(sees_its_team<Sight::atomic>());
  EXPECT_TRUE(sees_its_team<Sight::print>());
  EXPECT_FALSE(cuda::sees_its_shape(ptx_of<Countdown>().text, false));
  EXPECT_TRUE(cuda::sees_its_shape(ptx_of<Mixed>().text, false));
}

cuda::MachineCode assemble(const cuda::Ptx& ptx, const char* ptxas = GRANUM_PTXAS) {
  return cuda::assemble(ptx, "sm_" + std::to_string(architecture), ptxas);
}

TEST(Assemble, GivesMachineCodeOrTheReasonWhyNot) {
  const MixedLaunch mixed{};
  for (const cuda::Ptx& ptx :
       {mixed.kernel.fold(mixed.guard.values, mixed.launch.shape, 32), ptx_of<Uses<Use::call>>()}) {
    const cuda::MachineCode code = assemble(ptx);
    EXPECT_THAT(code.image, testing::StartsWith("\177ELF"));
    EXPECT_GT(code.registers, 0);
  }
  EXPECT_THAT(refusal_of([] { assemble({"nonsense", ""}); }), HasSubstr("ptxas failed: ptxas"));
  EXPECT_THAT(refusal_of([] { assemble(ptx_of<OwnName>(), "/no/ptxas"); }), HasSubstr("/no/ptxas is not on"));
}

TEST(Assemble, TheProgramMeetsNoChild) {
  static std::atomic<int> signals;
  for (const auto handler : {+[](int) { ++signals; }, SIG_IGN, SIG_DFL}) {
    std::signal(SIGCHLD, handler);
    auto code = std::async(std::launch::async, [] { return assemble(ptx_of<OwnName>()); });
    while (code.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
      ASSERT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
    EXPECT_GT(code.get().registers, 0);
  }
  EXPECT_EQ(signals, 0);
}

TEST(Registry, AChildThatIsForkedDuringAReadCanExit) {
  std::atomic<bool> done = false;
  std::thread reader([&] {
    while (!done) ptx_of<OwnName>();
  });
  std::fflush(nullptr);
  for (int i = 0; i < 20; ++i) {
    const pid_t child = fork();
    if (child == 0) std::exit(EXIT_SUCCESS);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  done = true;
  reader.join();
}

}  // namespace
}  // namespace specializer_test
