// Asks addr2line, of binutils, for lines of source.
#include "checked/source_lines.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <map>
#include <mutex>

#include "checked/images.hpp"
#include "checked/quiet.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace granum::detail::checked {
namespace {

#ifdef __APPLE__
constexpr const char* addr2line = "llvm-addr2line";
#else
constexpr const char* addr2line = "addr2line";
#endif

std::vector<int> open_files() {
  std::vector<int> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", ignored))
    files.push_back(std::stoi(entry.path().filename()));
  // The listing had one of its own.
  std::erase_if(files, [](int file) { return fcntl(file, F_GETFD) < 0; });
  return files;
}

// An addr2line for one program or library. It keeps running, because reading debug information takes seconds.
class Symbolizer {
 public:
  explicit Symbolizer(const std::string& path) {
    const char* const words[] = {addr2line, "-aifC", "-e", path.c_str(), nullptr};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    // It must not hold the program's pipes open.
    for (const int file : open_files())
      if (file > STDERR_FILENO) posix_spawn_file_actions_addclose(&actions, file);
    posix_spawnp(nullptr, words[0], &actions, nullptr, const_cast<char* const*>(words), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    answers_ = fdopen(ends[0], "r");
  }

  CallStack look_up(std::uintptr_t offset) {
    // An answer is the address and then two lines for each frame. A second address marks its end.
    char question[32];
    const int length = std::snprintf(question, sizeof question, "%zx\n0\n", offset);
    if (answers_ == nullptr || send(fileno(answers_), question, length, MSG_NOSIGNAL) != length) return {};
    CallStack frames;
    next_line();
    for (std::string function; !(function = next_line()).empty() && !function.starts_with("0x");) {
      std::string place = next_line();
      place.resize(std::min(place.size(), place.rfind(" (discriminator")));
      const std::size_t colon = place.rfind(':');
      const auto line = static_cast<int>(std::strtol(place.c_str() + colon + 1, nullptr, 10));
      if (line > 0)
        frames.push_back({function, std::filesystem::path(place.substr(0, colon)).lexically_normal(), line});
    }
    next_line();
    next_line();
    return frames;
  }

 private:
  std::string next_line() {
    std::string line;
    for (int c = 0; (c = std::getc(answers_)) != EOF && c != '\n';) line += static_cast<char>(c);
    return line;
  }

  std::FILE* answers_ = nullptr;
};

struct Symbols {
  std::mutex mutex;
  std::map<std::pair<pid_t, std::string>, Symbolizer> symbolizers;  // a forked process needs its own
  std::map<const void*, CallStack> known;
};

// Never destroyed, because a static destructor may still cause a finding.
Symbols& symbols() {
  static Symbols& instance = *new Symbols;
  return instance;
}

bool is_programs_own(const Frame& frame) {
  constexpr std::string_view this_file = __FILE__;
  constexpr std::string_view library_sources = this_file.substr(0, this_file.rfind("checked/"));
  return frame.file.starts_with('/') && !frame.file.starts_with(library_sources) && !is_standard_library(frame) &&
         frame.file.find("/include/granum/") == std::string::npos && !frame.file.starts_with("/usr/include/");
}

}  // namespace

bool is_standard_library(const Frame& frame) { return frame.file.find("/include/c++/") != std::string::npos; }

ReturnAddresses callers_from(const void* code) {
  const Quiet quiet;
  void* frames[48];
  void** const end = frames + backtrace(frames, std::size(frames));
  void** const first = code != nullptr ? std::find(frames, end, code) : frames;
  return first != end ? ReturnAddresses(first, end) : ReturnAddresses{code};
}

const CallStack& frames_at(const void* code) {
  const Quiet quiet;
  const std::lock_guard lock(symbols().mutex);
  const auto [entry, is_new] = symbols().known.try_emplace(code);
  if (const auto [path, address] = is_new ? place_in_image(code) : PlaceInImage(); !path.empty())
    entry->second = symbols().symbolizers.try_emplace({getpid(), path}, path).first->second.look_up(address - 1);
  return entry->second;
}

CallStack own_frames(std::span<const void* const> addresses) {
  constexpr std::size_t enough = 8;
  const Quiet quiet;
  CallStack own;
  for (const void* code : addresses)
    if (own.size() < enough) std::ranges::copy_if(frames_at(code), std::back_inserter(own), is_programs_own);
  return own;
}

}  // namespace granum::detail::checked
