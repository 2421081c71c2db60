// TeamPolicy: a league of teams whose members can cooperate.
#pragma once

#include <granum/engine/engine.hpp>
#include <granum/policy/traits.hpp>

namespace Kokkos {

struct AUTO_t {
  KOKKOS_FUNCTION constexpr AUTO_t operator()() const { return {}; }
};
// Leaves a team size or vector length to the library.
inline constexpr AUTO_t AUTO;

}  // namespace Kokkos

namespace granum::detail {

namespace adl_barrier {

struct PerTeamBytes {
  std::size_t value;
};
struct PerThreadBytes {
  std::size_t value;
};

}  // namespace adl_barrier

// The reduction that a functor will probably do, for team_size_max. It is defined with parallel_reduce.
template <class Policy, class Functor, class First, class... Rest>
struct LikelyReduction;

// A team size or vector length: a number, or AUTO.
struct SizeRequest {
  SizeRequest(Kokkos::AUTO_t) {}
  template <IndexArgument T>
  SizeRequest(T size) : value(detail::checked_bound<int>(size, "TeamPolicy")) {}

  int value = League::automatic;
};

inline int checked_scratch_level(int level) {
  if (level < 0 || level >= scratch_levels) fail("TeamPolicy: there is no scratch level %d; use 0 or 1", level);
  return level;
}

template <class Policy>
using LeagueTraitsOf = LeagueKernelTraits<Caller<typename Policy::work_tag, Policy::execution_space::impl_on_gpu>,
                                          typename Policy::launch_bounds, typename Policy::member_type>;

}  // namespace granum::detail

namespace Kokkos {

// Bytes of scratch memory that a team shares, for set_scratch_size.
template <granum::detail::IndexArgument Bytes>
granum::detail::PerTeamBytes PerTeam(Bytes bytes) {
  return {static_cast<std::size_t>(bytes)};
}
// Bytes of scratch memory for each thread of a team, for set_scratch_size.
template <granum::detail::IndexArgument Bytes>
granum::detail::PerThreadBytes PerThread(Bytes bytes) {
  return {static_cast<std::size_t>(bytes)};
}

// A league of teams, each with `team_size` threads that have `vector_length` lanes. The functor takes a member_type,
// and every thread and lane of a team runs it.
template <class... Args>
class TeamPolicy : public granum::detail::PolicyTraits<Args...> {
  using SizeRequest_ = granum::detail::SizeRequest;
  using PerTeamBytes_ = granum::detail::PerTeamBytes;
  using PerThreadBytes_ = granum::detail::PerThreadBytes;

 public:
  using traits = granum::detail::PolicyTraits<Args...>;
  using execution_space = typename traits::execution_space;
  using execution_policy = TeamPolicy;
  using member_type = typename granum::detail::EngineOf<execution_space>::template Member<execution_space>;

  TeamPolicy() = default;

  template <granum::detail::IndexArgument Size>
  TeamPolicy(const execution_space& space, Size league_size, SizeRequest_ team_size, SizeRequest_ vector_length = 1)
      : space_(space) {
    league_.size = granum::detail::checked_bound<int>(league_size, "TeamPolicy");
    league_.team_size = team_size.value;
    // Programs compute these from their work, so a policy for none has zeros. A launch checks the team size.
    league_.vector_length = vector_length.value != 0 ? vector_length.value : 1;
    if (league_.size < 0 || team_size.value < league_.automatic || vector_length.value < league_.automatic)
      granum::detail::fail("TeamPolicy: league size %d, team size %d, vector length %d; none may be negative",
                           league_.size, team_size.value, vector_length.value);
  }

  template <granum::detail::IndexArgument Size>
  TeamPolicy(Size league_size, SizeRequest_ team_size, SizeRequest_ vector_length = 1)
      : TeamPolicy(execution_space(), league_size, team_size, vector_length) {}

  template <class... Other>
  TeamPolicy(const TeamPolicy<Other...>& other) : space_(other.space_), league_(other.league_) {}

  KOKKOS_FUNCTION const execution_space& space() const { return space_; }
  int league_size() const { return league_.size; }
  // With AUTO this is 1 on the host, and -1 on a GPU, where it depends on the kernel.
  int team_size() const { return impl_auto_team_size() && !on_gpu_ ? 1 : league_.team_size; }
  int chunk_size() const { return league_.schedule.chunk > 0 ? static_cast<int>(league_.schedule.chunk) : 1; }
  int impl_vector_length() const { return on_gpu_ ? league_.vector_length : 1; }
  bool impl_auto_team_size() const { return league_.team_size == league_.automatic; }
  bool impl_auto_vector_length() const { return league_.vector_length == league_.automatic; }
  static constexpr int impl_rank = 1;  // a team member takes the place of one index

  std::size_t team_scratch_size(int level) const {
    return league_.team_scratch[granum::detail::checked_scratch_level(level)];
  }
  std::size_t thread_scratch_size(int level) const {
    return league_.thread_scratch[granum::detail::checked_scratch_level(level)];
  }
  std::size_t scratch_size(int level, int threads = -1) const {
    if (threads < 0) threads = impl_auto_team_size() ? 1 : team_size();
    return team_scratch_size(level) + threads * thread_scratch_size(level);
  }

  TeamPolicy& set_chunk_size(int chunk) {
    league_.schedule.chunk = chunk;
    return *this;
  }
  // Asks for scratch memory. On a GPU, level 0 is small and fast, and level 1 is as large and as slow as a View.
  TeamPolicy& set_scratch_size(int level, PerTeamBytes_ team) {
    league_.team_scratch[granum::detail::checked_scratch_level(level)] = team.value;
    return *this;
  }
  TeamPolicy& set_scratch_size(int level, PerThreadBytes_ thread) {
    league_.thread_scratch[granum::detail::checked_scratch_level(level)] = thread.value;
    return *this;
  }
  TeamPolicy& set_scratch_size(int level, PerTeamBytes_ team, PerThreadBytes_ thread) {
    return set_scratch_size(level, team).set_scratch_size(level, thread);
  }
  TeamPolicy& set_scratch_size(int level, PerThreadBytes_ thread, PerTeamBytes_ team) {
    return set_scratch_size(level, team, thread);
  }

  static int vector_length_max() { return granum::detail::EngineOf<execution_space>::max_vector_length; }
  // For level 0 this is the size that stays fast. A launch may ask for more: up to all of a GPU's shared memory, or
  // ample_scratch_bytes on the host.
  static int scratch_size_max(int level) {
    if (granum::detail::checked_scratch_level(level) == 1) return granum::detail::reported_scratch_limit;
    return (on_gpu_ ? 47 : 32) * 1024;
  }

  // The largest team that can run this functor.
  // The last argument is a tag such as ParallelForTag, and a reducer may come before it.
  template <class Functor, class... Rest>
  int team_size_max(const Functor& functor, const Rest&...) const {
    if constexpr (on_gpu_ && !impl_is_for<Rest...>) {
      using Reduction = typename granum::detail::LikelyReduction<TeamPolicy, Functor, Rest...>::type;
      return impl_team_sizes<false, Reduction>(functor).largest;
    } else {
      return impl_team_sizes<impl_is_for<Rest...>>(functor).largest;
    }
  }
  // The team size that AUTO stands for.
  template <class Functor, class... Rest>
  int team_size_recommended(const Functor& functor, const Rest&...) const {
    return impl_team_sizes<impl_is_for<Rest...>>(functor).recommended;
  }

  // A functor may ask for more scratch memory through its team_shmem_size or shmem_size.
  template <class Functor>
  granum::detail::League impl_shape(const Functor& functor) const {
    granum::detail::League league = league_;
    league.schedule.dynamic = traits::impl_dynamic;
    league.functor = __builtin_addressof(functor);
    if constexpr (requires { functor.team_shmem_size(1); })
      league.functor_scratch = [](const void* f, int n) -> std::size_t {
        return static_cast<const Functor*>(f)->team_shmem_size(n);
      };
    else if constexpr (requires { functor.shmem_size(1); })
      league.functor_scratch = [](const void* f, int n) -> std::size_t {
        return static_cast<const Functor*>(f)->shmem_size(n);
      };
    return league;
  }

 private:
  template <class...>
  friend class TeamPolicy;

  static constexpr bool on_gpu_ = granum::detail::GpuSpace<execution_space>;

  template <class... Rest>
  static constexpr bool impl_is_for = (std::is_same_v<Rest, ParallelForTag> || ...);

  template <bool IsFor, class Reduction = void, class Functor>
  granum::detail::TeamSizes impl_team_sizes(const Functor& functor) const {
    using Traits = granum::detail::LeagueTraitsOf<TeamPolicy>;
    return granum::detail::EngineOf<execution_space>::template team_sizes<Traits, Functor, IsFor, Reduction>(
        space_.impl_handle(), impl_shape(functor));
  }

  execution_space space_;
  granum::detail::League league_;
};

template <granum::detail::OtherThanDefault Exec, granum::detail::IndexArgument Size, class... Rest>
TeamPolicy(const Exec&, Size, Rest...) -> TeamPolicy<Exec>;

}  // namespace Kokkos
