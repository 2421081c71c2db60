// A second file with some of the same kernels, compiled with --use_fast_math.
#include "kernels.hpp"

namespace specializer_test {
namespace {

struct OwnName {
  __device__ void operator()() const { *x = 222222; }
  int* x;
};

TEST(Registry, AKernelThatTwoFilesCompileDifferentlyIsLeftAlone) {
  EXPECT_EQ(refusal_of(ptx_of<Quotient>), "two files compile it differently");
  EXPECT_EQ(refusal_of(ptx_of<Countdown>), "none");
}

TEST(Registry, AKernelIsNotTakenForItsNamesakeInAnotherFile) {
  EXPECT_THAT(ptx_of<OwnName>().text, testing::HasSubstr("222222"));
}

}  // namespace
}  // namespace specializer_test
