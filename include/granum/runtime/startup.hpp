// Starting and stopping the library.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include <granum/base/macros.hpp>

namespace granum::detail {

// Aborts before initialize and after finalize. `label` names the View or kernel and may be empty.
void require_initialized(const char* operation, std::string_view label);

// std::function would do, but its header is slow to compile.
struct FinalizeHook {
  virtual ~FinalizeHook() = default;
  virtual void run() = 0;
  FinalizeHook* next = nullptr;
};

template <class Callable>
struct FinalizeHookOf final : FinalizeHook {
  explicit FinalizeHookOf(Callable&& from) : callable(static_cast<Callable&&>(from)) {}
  void run() override { (void)callable(); }
  Callable callable;
};

// Takes ownership.
void add_finalize_hook(FinalizeHook* hook);

}  // namespace granum::detail

namespace Kokkos {

#define GRANUM_SETTING(Type, name)                  \
 private:                                           \
  Type name##_{};                                   \
  bool has_##name##_ = false;                       \
                                                    \
 public:                                            \
  bool has_##name() const { return has_##name##_; } \
  Type get_##name() const { return name##_; }       \
  InitializationSettings& set_##name(Type value) {  \
    name##_ = static_cast<Type&&>(value);           \
    has_##name##_ = true;                           \
    return *this;                                   \
  }

// Each setting has set_, has_ and get_. One that is set overrides its environment variable.
class InitializationSettings {
  GRANUM_SETTING(int, num_threads)
  GRANUM_SETTING(int, device_id)
  GRANUM_SETTING(std::string, map_device_id_by)
  GRANUM_SETTING(bool, disable_warnings)
  GRANUM_SETTING(bool, print_configuration)
  GRANUM_SETTING(bool, tune_internals)
  GRANUM_SETTING(bool, tools_help)
  GRANUM_SETTING(std::string, tools_libs)
  GRANUM_SETTING(std::string, tools_args)
};

#undef GRANUM_SETTING

// Starts the library. Call it once, before making any View or running any kernel.
// Removes the --kokkos- flags that it knows from argv.
void initialize(int& argc, char* argv[]);
void initialize(const InitializationSettings& settings);
void initialize();
// Waits for all work and stops the library. Views should be gone by then.
void finalize();

[[nodiscard]] bool is_initialized() noexcept;
[[nodiscard]] bool is_finalized() noexcept;

// Hooks run in reverse order as finalize begins. The default type lets a program pass an overloaded function.
template <class Callable = void (*)()>
void push_finalize_hook(Callable hook) {
  granum::detail::add_finalize_hook(new granum::detail::FinalizeHookOf<Callable>(static_cast<Callable&&>(hook)));
}

// Calls initialize when it is made and finalize when it is destroyed. Declare it before any View.
class [[nodiscard]] ScopeGuard {
 public:
  [[nodiscard]] ScopeGuard() { initialize(); }
  [[nodiscard]] ScopeGuard(int& argc, char* argv[]) { initialize(argc, argv); }
  [[nodiscard]] ScopeGuard(const InitializationSettings& settings) { initialize(settings); }
  ~ScopeGuard() { finalize(); }
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
};

// Describes the version, the back ends and the devices.
void print_configuration(std::ostream& out, bool verbose = false);

// The GPU in use, or -1 if there is none.
[[nodiscard]] int device_id() noexcept;
// The number of visible GPUs, or -1 in a build with no GPU back end. It may be called at any time.
[[nodiscard]] int num_devices() noexcept;
// The number of host threads.
[[nodiscard]] int num_threads() noexcept;
bool tune_internals() noexcept;

}  // namespace Kokkos
