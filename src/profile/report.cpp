// Writes the profiler's report as text.
#include "profile/report.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace granum::detail::profile {
namespace {

// The rows under one region. This trades detail for a report that is short enough to read.
constexpr std::size_t max_rows = 40;

// A label must not move the terminal's cursor.
std::string printable(std::string label) {
  std::replace_if(
      label.begin(), label.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return label;
}

std::string size_text(std::uint64_t bytes) {
  constexpr const char* units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < std::size(units); ++unit) size /= 1024;
  std::ostringstream out;
  out << std::fixed << std::setprecision(unit == 0 ? 0 : 1) << size << ' ' << units[unit];
  return out.str();
}

void print_row(std::ostream& out, const Row& row, double whole, std::size_t indent) {
  out << std::setprecision(6) << std::setw(12) << row.seconds << std::setprecision(1) << std::setw(7)
      << 100 * row.seconds / whole << '%';
  if (row.calls > 0)
    out << std::setw(11) << row.calls << std::setw(12) << row.seconds / static_cast<double>(row.calls) * 1e6;
  else
    out << std::setw(23) << "";
  out << "  " << std::left << std::setw(9) << row.backend << std::right << std::string(indent, ' ');
  if (!row.backend.empty() && row.kind != "fence") out << row.kind << ' ';
  out << printable(row.name) << '\n';
}

void print_rows(std::ostream& out, const std::vector<Row>& rows, double whole, std::size_t indent) {
  Row rest{"", "", "(all shorter ones)", 0, 0};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i < max_rows) {
      print_row(out, rows[i], whole, indent);
      print_rows(out, rows[i].children, whole, indent + 2);
    } else {
      rest.calls += rows[i].calls;
      rest.seconds += rows[i].seconds;
    }
  }
  if (rows.size() > max_rows) print_row(out, rest, whole, indent);
}

void print_table(std::ostream& out, const char* title, const std::vector<Row>& rows, double whole) {
  if (rows.empty()) return;
  out << '\n' << title << "\n     seconds   share      calls     us each  on       what\n";
  print_rows(out, rows, whole, 0);
}

void print_memory(std::ostream& out, const Report& report) {
  if (!report.traffic.empty()) out << "\nBytes moved\n";
  for (const auto& [route, traffic] : report.traffic)
    out << std::setw(12) << size_text(traffic.bytes) << "  " << printable(route.first + " to " + route.second)
        << ", in " << traffic.calls << (traffic.calls == 1 ? " copy\n" : " copies\n");
  for (const auto& [space, use] : report.memory) {
    out << "\nPeak memory in " << printable(space) << ": " << size_text(use.peak) << '\n';
    for (const auto& [bytes, label] : use.largest)
      out << std::setw(12) << size_text(bytes) << "  " << printable(label) << '\n';
  }
}

void print_specialized(std::ostream& out, const std::vector<gpu::specializer::Outcome>& outcomes) {
  if (!outcomes.empty()) out << "\nSpecialized kernels\n    speed-up    launches  what\n" << std::setprecision(2);
  for (const gpu::specializer::Outcome& outcome : outcomes)
    out << std::setw(11) << outcome.speed_up << 'x' << std::setw(12) << outcome.launches << "  "
        << printable(outcome.label) << ": " << printable(outcome.description) << '\n';
}

}  // namespace

std::string text_of(const Report& report) {
  std::ostringstream out;
  out << "\nGranum's profile" << (report.rank ? " of rank " + std::to_string(*report.rank) : "") << ", over "
      << std::fixed << std::setprecision(3) << report.seconds << " s, of which " << report.outside_kernels << " s ("
      << std::setprecision(1) << 100 * report.outside_kernels / report.seconds
      << "%) were outside all kernels and copies\n";
  print_table(out, "Regions, kernels and copies", report.tree, report.seconds);
  print_table(out, "Fences, in which the host waited for the work above", report.fences, report.seconds);
  print_memory(out, report);
  print_specialized(out, report.specialized);
  return out.str();
}

}  // namespace granum::detail::profile
