// UniqueToken: a small number that no other running iteration holds.
#pragma once

#include <granum/parallel/nested.hpp>
#include <granum/runtime/startup.hpp>

#ifdef GRANUM_HAS_GPU
#include <granum/backend/lock_step.hpp>
#endif

namespace Kokkos::Experimental {

enum class UniqueTokenScope : int { Instance, Global };

// Hands each running iteration a number that no other holds, for use as an index into shared working memory.
template <class Exec = DefaultExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class UniqueToken {
  using Flags = View<int*, typename Exec::memory_space>;
  static constexpr bool global = Scope == UniqueTokenScope::Global;
#ifdef GRANUM_HAS_GPU
  // In lock step a warp must get all its tokens at once. So if they may run out, their count follows the flags.
  static constexpr bool counts_tokens = Exec::impl_on_gpu && granum::detail::gpu_is_in_lock_step;
#else
  static constexpr bool counts_tokens = false;
#endif

 public:
  using execution_space = Exec;
  using size_type = int;

  // Makes as many tokens as iterations can run at once. A host worker's token is its number, so it needs no flags.
  explicit UniqueToken(const Exec& exec = Exec())
      : size_(global ? Exec::concurrency() : granum::detail::concurrency(exec.impl_handle())) {
    if constexpr (Exec::impl_on_gpu) taken_ = global ? global_flags() : make_flags(exec, size_);
  }

  // With fewer tokens than that, acquire waits for one.
  explicit UniqueToken(size_type size, const Exec& exec = Exec())
    requires(!global)
      : size_(size) {
    if (size < 1) granum::detail::fail("UniqueToken: the size is %d; ask for 1 or more tokens", size);
    taken_ = make_flags(exec, size + int{counts_tokens && size < Exec::concurrency()});
  }

  KOKKOS_FUNCTION size_type size() const noexcept { return size_; }

  KOKKOS_FUNCTION size_type acquire() const noexcept {
    unsigned token = 0;
#ifdef GRANUM_HAS_GPU
    KOKKOS_IF_ON_DEVICE((token = granum::detail::Gpu::hardware_thread();))
#endif
    if constexpr (!std::is_same_v<Exec, Serial>)
      KOKKOS_IF_ON_HOST((token = global ? granum::detail::global_worker_rank() : granum::detail::worker_rank();))
    if (taken_.data() == nullptr) {
      KOKKOS_IF_ON_HOST(
          (if (token >= static_cast<unsigned>(size_)) granum::detail::fail(
               "UniqueToken: worker %u is past its %d tokens; make it from the kernel's instance, with Instance scope",
               token, size_);))
      return static_cast<size_type>(token);
    }
#ifdef GRANUM_HAS_GPU
    if (const int lanes = is_counted() ? granum::detail::reserve_for_warp(&taken_(size_), size_) : 1; lanes > size_)
      granum::detail::fail_anywhere(
          "UniqueToken: %d threads that run in lock step each need one of its %d tokens; ask for 64 or more", lanes,
          size_);
#endif
    for (token %= size_; Kokkos::atomic_compare_exchange(taken_.data() + token, 0, 1) != 0;)
      token = (token + 1) % size_;
    memory_fence();
    if constexpr (granum::detail::is_checked) granum::detail::checked::note_taken(taken_.data() + token, true);
    return static_cast<size_type>(token);
  }

  KOKKOS_FUNCTION void release(size_type token) const noexcept {
    if (taken_.data() == nullptr) return;
    if constexpr (granum::detail::is_checked) granum::detail::checked::note_returned(taken_.data() + token);
    memory_fence();
    Kokkos::atomic_store(taken_.data() + token, 0);
    if (is_counted()) Kokkos::atomic_dec(&taken_(size_));
  }

 private:
  KOKKOS_FUNCTION bool is_counted() const { return counts_tokens && taken_.extent_int(0) > size_; }

  static Flags make_flags(const Exec& exec, size_type size) {
    const Flags flags(Kokkos::view_alloc(exec, "Kokkos::UniqueToken::flags"), size);
    exec.fence("Kokkos::UniqueToken: the flags are ready for any instance");
    return flags;
  }

  static Flags global_flags() {
    static Flags flags = [] {
      Kokkos::push_finalize_hook([] { flags = Flags(); });
      return make_flags(Exec(), Exec::concurrency());
    }();
    return flags;
  }

  size_type size_;
  Flags taken_;
};

// Holds a token for its own lifetime.
template <class Exec, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class AcquireUniqueToken {
 public:
  using exec_space = Exec;
  using token_type = UniqueToken<Exec, Scope>;
  using size_type = typename token_type::size_type;

  KOKKOS_FUNCTION AcquireUniqueToken(const token_type& tokens) : tokens_(tokens), value_(tokens.acquire()) {}
  KOKKOS_FUNCTION ~AcquireUniqueToken() { tokens_.release(value_); }
  AcquireUniqueToken(const AcquireUniqueToken&) = delete;
  AcquireUniqueToken& operator=(const AcquireUniqueToken&) = delete;

  KOKKOS_FUNCTION size_type value() const { return value_; }

 private:
  token_type tokens_;
  size_type value_;
};

// Holds one token for a whole team. Every member makes and destroys it.
template <class Policy>
class AcquireTeamUniqueToken {
 public:
  using exec_space = typename Policy::execution_space;
  using token_type = UniqueToken<exec_space>;
  using size_type = typename token_type::size_type;
  using team_member_type = typename Policy::member_type;

  KOKKOS_FUNCTION AcquireTeamUniqueToken(const token_type& tokens, const team_member_type& team)
      : tokens_(tokens), team_(team) {
    Kokkos::single(
        Kokkos::PerTeam(team_), [&](size_type& value) { value = tokens_.acquire(); }, value_);
  }
  KOKKOS_FUNCTION ~AcquireTeamUniqueToken() {
    team_.team_barrier();
    Kokkos::single(Kokkos::PerTeam(team_), [&] { tokens_.release(value_); });
  }
  AcquireTeamUniqueToken(const AcquireTeamUniqueToken&) = delete;
  AcquireTeamUniqueToken& operator=(const AcquireTeamUniqueToken&) = delete;

  KOKKOS_FUNCTION size_type value() const { return value_; }
  // It needs no scratch.
  static std::size_t shmem_size() { return 0; }

 private:
  token_type tokens_;
  team_member_type team_;
  size_type value_ = 0;
};

}  // namespace Kokkos::Experimental
