// Writes a SARIF file with one result on each line, so that another can be put before its last line.
#include "checked/sarif.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include <granum/base/failure.hpp>

#include "tools/json.hpp"

namespace granum::detail::checked {
namespace {

constexpr std::string_view sarif_head =
    R"({"version":"2.1.0","$schema":"https://json.schemastore.org/sarif-2.1.0.json",)"
    R"("runs":[{"tool":{"driver":{"name":"Granum Checked"}},"results":[)";
constexpr std::string_view sarif_tail = "\n]}]}\n";

std::string file_uri(const std::string& path) {
  std::string uri = "file://";
  for (const unsigned char c : path)
    if (c < 0x80 && (std::isalnum(c) != 0 || std::strchr("/-._~", c) != nullptr))
      uri += static_cast<char>(c);
    else
      uri += {'%', "0123456789ABCDEF"[c / 16], "0123456789ABCDEF"[c % 16]};
  return uri;
}

// A list of one location, or of none without debug information.
std::string locations_of(const Party& party) {
  if (party.stack.empty()) return "[]";
  return R"([{"physicalLocation":{"artifactLocation":{"uri":")" + file_uri(party.stack[0].file) +
         R"("},"region":{"startLine":)" + std::to_string(party.stack[0].line) + R"(}},"message":{"text":)" +
         json_string(party.deed) + "}}]";
}

bool has_at(int file, std::string_view text, off_t offset) {
  std::string found(text.size(), '\0');
  return pread(file, found.data(), found.size(), offset) >= 0 && found == text;
}

}  // namespace

// The path is made absolute because the program may change its folder.
SarifFile::SarifFile(const std::string& path) : path_(std::filesystem::absolute(path)) { insert(""); }

void SarifFile::add(const Description& description) const {
  std::string result = R"({"ruleId":)" + json_string(wording_of(description.bug).kind) +
                       R"(,"level":"error","message":{"text":)" +
                       json_string(description.headline + '\n' + details_text(description)) + R"(},"locations":)" +
                       locations_of(description.parties[0]);
  if (description.parties.size() > 1) result += R"(,"relatedLocations":)" + locations_of(description.parties[1]);
  insert(result + '}');
}

void SarifFile::insert(const std::string& result) const {
  const auto require = [&](bool worked) {
    if (!worked) fail("GRANUM_CHECKED_SARIF: cannot write \"%s\" (%s)", path_.c_str(), std::strerror(errno));
  };
  const int file = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  require(file >= 0 && flock(file, LOCK_EX) == 0);
  const off_t size = lseek(file, 0, SEEK_END);
  const off_t end = size == 0 ? 0 : size - std::ssize(sarif_tail);
  if (size != 0 && !(has_at(file, sarif_head, 0) && has_at(file, sarif_tail, end)))
    fail("GRANUM_CHECKED_SARIF: \"%s\" holds something else; delete it, or name another file", path_.c_str());
  std::string text(size == 0 ? sarif_head : "");
  if (!result.empty()) text += (end > std::ssize(sarif_head) ? ",\n" : "\n") + result;
  text += sarif_tail;
  require(pwrite(file, text.data(), text.size(), end) == std::ssize(text) && close(file) == 0);
}

}  // namespace granum::detail::checked
