// A file of the profiler's. It is opened when the library starts, so that a bad path does not cost a whole run.
#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>

#include <granum/base/failure.hpp>

namespace granum::detail::profile {

class OutputFile : public std::ofstream {
 public:
  // MPI rank 3 writes NAME.3.json in place of NAME.json.
  OutputFile(const char* variable, std::filesystem::path path, std::optional<int> rank) : path_(std::move(path)) {
    if (rank) path_.replace_extension(std::to_string(*rank) + ".json");
    open(path_);
    if (fail())
      detail::fail("initialize: %s cannot write \"%s\" (%s); name a file in a folder that you may write to", variable,
                   path_.c_str(), std::strerror(errno));
    // The program's locale may write a comma for the point.
    imbue(std::locale::classic());
  }
  ~OutputFile() override {
    close();
    if (fail()) warn("finalize: the profile \"%s\" is cut short; see whether its disk is full", path_.c_str());
  }

 private:
  std::filesystem::path path_;
};

}  // namespace granum::detail::profile
