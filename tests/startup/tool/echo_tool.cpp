// A tool that writes one line to stderr for each hook. Like a real tool, it includes nothing of the library.
#include <cinttypes>
#include <cstdint>
#include <cstdio>

struct SpaceHandle {
  char name[64];
};

struct ProgrammingInterface {
  void (*fence)(std::uint32_t);
  void (*reserved[31])();
};

namespace {

void echo(const char* hook, const char* text) { std::fprintf(stderr, "%s(%s)\n", hook, text); }
void echo(const char* hook, std::uint64_t number) { std::fprintf(stderr, "%s(%" PRIu64 ")\n", hook, number); }

// The id is the label's first character, so that a test sees which begin an end belongs to.
void begin(const char* hook, const char* label, std::uint32_t device, std::uint64_t* id) {
  std::fprintf(stderr, "%s(%s, %" PRIu32 ")\n", hook, label, device);
  *id = static_cast<unsigned char>(label[0]);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void kokkosp_init_library(int position, std::uint64_t version, std::uint32_t, void*) {
  std::fprintf(stderr, "init(%d, %" PRIu64 ")\n", position, version);
}
void kokkosp_finalize_library() { echo("finalize", ""); }
void kokkosp_print_help(char* program) { echo("help", program); }
void kokkosp_parse_args(int argc, char** argv) {
  for (int i = 0; i < argc; ++i) echo("argument", argv[i]);
}
void kokkosp_declare_metadata(const char* key, const char* value) {
  std::fprintf(stderr, "metadata(%s, %s)\n", key, value);
}
void kokkosp_request_tool_settings(std::uint32_t count, bool* requires_global_fencing) {
  std::fprintf(stderr, "settings(%" PRIu32 ", %d)\n", count, *requires_global_fencing);
}
void kokkosp_provide_tool_programming_interface(std::uint32_t count, ProgrammingInterface actions) {
  std::fprintf(stderr, "interface(%" PRIu32 ", %d)\n", count, actions.fence != nullptr);
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("begin_for", label, device, id);
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("begin_reduce", label, device, id);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("begin_scan", label, device, id);
}
void kokkosp_begin_fence(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("begin_fence", label, device, id);
}
void kokkosp_end_parallel_for(std::uint64_t id) { echo("end_for", id); }
void kokkosp_end_parallel_reduce(std::uint64_t id) { echo("end_reduce", id); }
void kokkosp_end_parallel_scan(std::uint64_t id) { echo("end_scan", id); }
void kokkosp_end_fence(std::uint64_t id) { echo("end_fence", id); }

void kokkosp_push_profile_region(const char* name) { echo("push", name); }
void kokkosp_pop_profile_region() { echo("pop", ""); }
void kokkosp_profile_event(const char* name) { echo("event", name); }
void kokkosp_create_profile_section(const char* name, std::uint32_t* id) {
  echo("create_section", name);
  *id = 7;
}
void kokkosp_start_profile_section(std::uint32_t id) { echo("start_section", id); }
void kokkosp_stop_profile_section(std::uint32_t id) { echo("stop_section", id); }
void kokkosp_destroy_profile_section(std::uint32_t id) { echo("destroy_section", id); }

void kokkosp_allocate_data(SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
  std::fprintf(stderr, "allocate(%s, %s, %" PRIu64 ")\n", space.name, label, bytes);
}
void kokkosp_deallocate_data(SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
  std::fprintf(stderr, "deallocate(%s, %s, %" PRIu64 ")\n", space.name, label, bytes);
}
void kokkosp_begin_deep_copy(SpaceHandle to_space, const char* to, const void*, SpaceHandle from_space,
                             const char* from, const void*, std::uint64_t bytes) {
  std::fprintf(stderr, "begin_copy(%s, %s, %s, %s, %" PRIu64 ")\n", to_space.name, to, from_space.name, from, bytes);
}
void kokkosp_end_deep_copy() { echo("end_copy", ""); }
void kokkosp_dual_view_sync(const char* label, const void*, bool to_device) {
  std::fprintf(stderr, "sync(%s, %d)\n", label, to_device);
}
void kokkosp_dual_view_modify(const char* label, const void*, bool on_device) {
  std::fprintf(stderr, "modify(%s, %d)\n", label, on_device);
}

}  // extern "C"
#pragma GCC visibility pop
