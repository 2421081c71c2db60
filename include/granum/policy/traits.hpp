// What a policy's template arguments mean.
#pragma once

#include <granum/base/failure.hpp>
#include <granum/space/spaces.hpp>

namespace Kokkos {

struct Static {};
struct Dynamic {};

// With Static, host threads get equal shares in advance. With Dynamic, they claim work as they go.
template <class Kind>
struct Schedule {
  static_assert(std::is_same_v<Kind, Static> || std::is_same_v<Kind, Dynamic>, "Schedule: give Static or Dynamic");
  using schedule_type = Schedule;
  using type = Kind;
};

// Sets the integer type of the indices of a policy.
template <class T>
struct IndexType {
  static_assert(std::is_integral_v<T>, "IndexType: give an integer type");
  using index_type = IndexType;
  using type = T;
};

// Tells the GPU compiler the most threads in a block, and the fewest blocks that a multiprocessor should hold.
template <unsigned MaxThreads = 0, unsigned MinBlocks = 0>
struct LaunchBounds {
  using launch_bounds = LaunchBounds;
  using type = LaunchBounds;
  static constexpr unsigned maxTperB = MaxThreads;
  static constexpr unsigned minBperSM = MinBlocks;
};

// The number of dimensions of an MDRangePolicy, and the order of its tiles and of the indices within a tile.
template <unsigned N, Iterate Outer = Iterate::Default, Iterate Inner = Iterate::Default>
struct Rank {
  using iteration_pattern = Rank;
  static constexpr int rank = N;
  static constexpr Iterate outer_direction = Outer;
  static constexpr Iterate inner_direction = Inner;
};

// How many consecutive iterations a host thread takes at a time.
struct ChunkSize {
  KOKKOS_FUNCTION explicit ChunkSize(int size) : value(size) {}
  int value;
};

struct InvalidType {};

struct ParallelForTag {};
struct ParallelReduceTag {};
struct ParallelScanTag {};

}  // namespace Kokkos

namespace granum::detail {

template <class T>
struct IsSchedule : std::false_type {};
template <class Kind>
struct IsSchedule<Kokkos::Schedule<Kind>> : std::true_type {};

template <class T>
struct IsIndexType : std::is_integral<T> {};
template <class T>
struct IsIndexType<Kokkos::IndexType<T>> : std::true_type {};

template <class T>
struct IsLaunchBounds : std::false_type {};
template <unsigned MaxThreads, unsigned MinBlocks>
struct IsLaunchBounds<Kokkos::LaunchBounds<MaxThreads, MinBlocks>> : std::true_type {};

template <class T>
struct IsRank : std::false_type {};
template <unsigned N, Kokkos::Iterate Outer, Kokkos::Iterate Inner>
struct IsRank<Kokkos::Rank<N, Outer, Inner>> : std::true_type {};

// A template argument that only advises on how to run a kernel, and is ignored.
template <class T>
concept Hint = requires { typename T::impl_hint; };

// Any argument that is nothing else is the work tag.
template <class T>
struct IsWorkTag
    : std::bool_constant<!(std::is_void_v<T> || Kokkos::is_execution_space_v<T> || IsSchedule<T>::value ||
                           IsIndexType<T>::value || IsLaunchBounds<T>::value || IsRank<T>::value || Hint<T>)> {};

namespace adl_barrier {

// The base of every policy. Programs derive from the policies, where any member would hide a global of theirs with the
// same name. So each internal name in a policy starts with impl_ or ends in an underscore.
template <class... Args>
struct PolicyTraits {
  using execution_space = first_that<Kokkos::is_execution_space, Kokkos::DefaultExecutionSpace, Args...>;
  using schedule_type = first_that<IsSchedule, Kokkos::Schedule<Kokkos::Static>, Args...>;
  using launch_bounds = first_that<IsLaunchBounds, Kokkos::LaunchBounds<>, Args...>;
  using iteration_pattern = first_that<IsRank, void, Args...>;
  using work_tag = first_that<IsWorkTag, void, Args...>;

 private:
  using GivenIndex_ = first_that<IsIndexType, typename execution_space::size_type, Args...>;

 public:
  using index_type =
      typename std::conditional_t<std::is_integral_v<GivenIndex_>, std::type_identity<GivenIndex_>, GivenIndex_>::type;
  static constexpr bool index_type_is_defaulted = count_that<IsIndexType, Args...> == 0;
  static constexpr bool impl_dynamic = std::is_same_v<schedule_type, Kokkos::Schedule<Kokkos::Dynamic>>;

  // The assertions come last, because clang drops the members after one that fails, and reports each as missing.
  static_assert(count_that<Kokkos::is_execution_space, Args...> <= 1 && count_that<IsSchedule, Args...> <= 1 &&
                    count_that<IsIndexType, Args...> <= 1 && count_that<IsLaunchBounds, Args...> <= 1 &&
                    count_that<IsRank, Args...> <= 1 && count_that<IsWorkTag, Args...> <= 1,
                "policy: give at most one execution space, Schedule, IndexType, LaunchBounds, Rank and work tag");
  static_assert(count_that<Kokkos::is_memory_space, Args...> + count_that<Kokkos::is_device, Args...> == 0,
                "policy: give an execution space, not a memory space or a Device");
};

}  // namespace adl_barrier

// Replaces `Default` by the direction that suits the layout of an execution space.
template <class Exec>
KOKKOS_FUNCTION constexpr Kokkos::Iterate resolve_direction(Kokkos::Iterate direction) {
  if (direction != Kokkos::Iterate::Default) return direction;
  return std::is_same_v<typename Exec::array_layout, Kokkos::LayoutLeft> ? Kokkos::Iterate::Left
                                                                         : Kokkos::Iterate::Right;
}

// An execution space that a deduced policy type has to name.
template <class T>
concept OtherThanDefault = Kokkos::is_execution_space_v<T> && !std::is_same_v<T, Kokkos::DefaultExecutionSpace>;

// Converts a loop bound, and stops the program if that would change it.
template <class Index, class Given>
Index checked_bound(const Given& given, const char* policy) {
  if constexpr (!std::is_arithmetic_v<Given>) {
    const auto number = static_cast<std::int64_t>(given);
    if constexpr (std::is_class_v<Given> && std::is_convertible_v<std::int64_t, Given>)
      if (static_cast<std::int64_t>(static_cast<Given>(number)) != number)
        fail("%s: the bound %ld changes when it is converted back to its own type; pass an integer", policy, number);
    return detail::checked_bound<Index>(number, policy);
  } else {
    const auto bound = static_cast<Index>(given);
    if (static_cast<Given>(bound) != given || (bound > 0) != (given > 0))
      detail::fail("%s: the bound %.20Lg does not fit the policy's index type, %s%d; choose another with IndexType",
                   policy, static_cast<long double>(given), std::is_signed_v<Index> ? "int" : "uint",
                   static_cast<int>(8 * sizeof(Index)));
    return bound;
  }
}

}  // namespace granum::detail
