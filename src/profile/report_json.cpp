// Writes the profiler's report as JSON.
#include <sstream>

#include "profile/report.hpp"
#include "tools/json.hpp"

namespace granum::detail::profile {
namespace {

// Users keep these files. A change that an older reader would misread needs a new version, and bin/granum-profile must
// go on reading the earlier ones.
constexpr int format_version = 1;

template <class Items, class Write>
void write_list(std::ostream& out, const Items& items, const Write& write_members) {
  out << '[';
  for (const char* separator = "\n"; const auto& item : items) {
    out << separator << '{';
    write_members(item);
    out << '}';
    separator = ",\n";
  }
  out << ']';
}

void write_rows(std::ostream& out, const std::vector<Row>& rows) {
  write_list(out, rows, [&](const Row& row) {
    out << R"("kind":")" << row.kind << R"(","name":)" << json_string(row.name) << R"(,"on":")" << row.backend
        << R"(","calls":)" << row.calls << R"(,"seconds":)" << row.seconds << R"(,"children":)";
    write_rows(out, row.children);
  });
}

}  // namespace

std::string json_of(const Report& report) {
  std::ostringstream out;
  // The program's locale may write a comma for the point.
  out.imbue(std::locale::classic());
  out.precision(9);
  out << std::fixed << R"({"format":"granum-profile","version":)" << format_version << R"(,"rank":)"
      << report.rank.value_or(0) << R"(,"started":)" << report.started << R"(,"seconds":)" << report.seconds
      << R"(,"outside_kernels":)" << report.outside_kernels << ",\n\"tree\":";
  write_rows(out, report.tree);
  out << ",\n\"fences\":";
  write_rows(out, report.fences);
  out << ",\n\"unlabelled\":";
  write_list(out, report.unlabelled, [&](const auto& kernel) {
    out << R"("name":)" << json_string(kernel.first) << R"(,"id":)" << json_string(kernel.second);
  });
  out << ",\n\"moved\":";
  write_list(out, report.traffic, [&](const auto& entry) {
    out << R"("from":)" << json_string(entry.first.first) << R"(,"to":)" << json_string(entry.first.second)
        << R"(,"calls":)" << entry.second.calls << R"(,"bytes":)" << entry.second.bytes;
  });
  out << ",\n\"memory\":";
  write_list(out, report.memory, [&](const auto& space) {
    out << R"("space":)" << json_string(space.first) << R"(,"peak_bytes":)" << space.second.peak << R"(,"largest":)";
    write_list(out, space.second.largest, [&](const auto& view) {
      out << R"("label":)" << json_string(view.second) << R"(,"bytes":)" << view.first;
    });
  });
  out << ",\n\"specialized\":";
  write_list(out, report.specialized, [&](const gpu::specializer::Outcome& outcome) {
    out << R"("label":)" << json_string(outcome.label) << R"(,"launches":)" << outcome.launches << R"(,"speed_up":)"
        << outcome.speed_up << R"(,"description":)" << json_string(outcome.description);
  });
  return out.str() + "}\n";
}

}  // namespace granum::detail::profile
