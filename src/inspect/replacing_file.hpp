// A file that takes the place of another only once all of it is on the disk.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace granum::detail {

// Each function throws std::system_error if it fails. Without a `commit`, the path is left as it was.
class ReplacingFile {
 public:
  explicit ReplacingFile(const std::filesystem::path& path);
  ~ReplacingFile();
  ReplacingFile(const ReplacingFile&) = delete;
  ReplacingFile& operator=(const ReplacingFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace granum::detail
