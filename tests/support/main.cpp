// The entry point of the test programs that run inside an initialized library.
#include "every_space.hpp"

namespace {

class FunctionTest : public testing::Test {
 public:
  explicit FunctionTest(void (*body)()) : body_(body) {}
  void TestBody() override { body_(); }

 private:
  void (*body_)();
};

}  // namespace

bool test::add_test(const char* suite, const char* name, const char* space, const char* file, int line,
                    void (*body)()) {
  const std::string full_name = std::string(name) + "/" + space;
  return testing::RegisterTest(suite, full_name.c_str(), nullptr, nullptr, file, line,
                               [body]() -> testing::Test* { return new FunctionTest(body); }) != nullptr;
}

int main(int argc, char** argv) {
  // A forked child has no worker threads and no GPU context, so death tests start the program afresh.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard guard(argc, argv);
  return RUN_ALL_TESTS();
}
