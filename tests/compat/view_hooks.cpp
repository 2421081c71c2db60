// Subscribers that hear of a View's copies and moves.
#include "support/every_space.hpp"

namespace {

// Notes each call, with the label of the View as the subscriber finds it.
struct Diary {
  static inline std::vector<std::string> calls;
  static void copy_constructed(auto& self, const auto&) { calls.push_back("copy " + self.label()); }
  static void move_constructed(auto& self, const auto&) { calls.push_back("move " + self.label()); }
  static void copy_assigned(auto& self, const auto& other) { calls.push_back(self.label() + " = " + other.label()); }
  static void move_assigned(auto& self, const auto&) { calls.push_back("move to " + self.label()); }
};
using Hooks = Kokkos::Experimental::SubscribableViewHooks<Diary>;
static_assert(Kokkos::Experimental::is_hooks_policy<Hooks>::value);
static_assert(std::is_same_v<Kokkos::View<int*, Hooks>::const_type::hooks_policy, Hooks>);

TEST_EVERY_SPACE(ViewHooks, HearOfCopiesAndMovesButNotOfConversions) {
  using Hooked = Kokkos::View<int*, Hooks, Exec>;
  Diary::calls.clear();
  const Hooked first("a", 3);
  const Kokkos::View<int*, Exec> plain = first;
  Hooked second = first;
  Hooked third = std::move(second);
  second = first;
  third = Hooked("b", 1);
  third.assign_data(plain.data());
  EXPECT_THAT(Diary::calls, testing::ElementsAre("copy a", "move a", "a = a", "move to b"));
  Kokkos::deep_copy(first, 7);
  EXPECT_EQ(test::on_host(plain)(2), 7);
}

}  // namespace
