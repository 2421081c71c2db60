// Writes a temporary file beside the target, and renames it.
#include "inspect/replacing_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

namespace granum::detail {
namespace {

void require_success(bool worked) {
  if (!worked) throw std::system_error(errno, std::generic_category());
}

// Renaming onto a link would replace the link, and not the file that it names.
std::filesystem::path behind_links(std::filesystem::path path) {
  while (is_symlink(path)) path = path.parent_path() / read_symlink(path);
  return path;
}

}  // namespace

ReplacingFile::ReplacingFile(const std::filesystem::path& path) {
  // This throws for a loop of links. Renaming would also replace a device, a pipe or a file that is read-only.
  const std::filesystem::file_status old = status(path);
  if (exists(old) && !is_regular_file(old))
    throw std::system_error(is_directory(old) ? EISDIR : ENOTSUP, std::generic_category());
  require_success(!exists(old) || access(path.c_str(), W_OK) == 0);
  target_ = behind_links(path);
  temporary_ = target_.parent_path() / (".granum-" + std::to_string(std::random_device()()));
  file_ = std::fopen(temporary_.c_str(), "wbx");
  require_success(file_ != nullptr);
  // Some file systems have no permissions to set.
  std::error_code ignored;
  if (exists(old)) permissions(temporary_, old.permissions(), ignored);
}

ReplacingFile::~ReplacingFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void ReplacingFile::write(std::string_view bytes) {
  require_success(std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
}

void ReplacingFile::commit() {
  require_success(std::fflush(file_) == 0 && fsync(fileno(file_)) == 0);
  require_success(std::fclose(std::exchange(file_, nullptr)) == 0);
  rename(temporary_, target_);
  temporary_.clear();
}

}  // namespace granum::detail
