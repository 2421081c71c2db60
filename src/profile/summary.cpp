// The profiler's totals, and the report that prints them.
#include "profile/summary.hpp"

#include <algorithm>
#include <functional>
#include <iomanip>
#include <sstream>

namespace granum::detail::profile {
namespace {

// Some programs put the step's number in a label, and their table must not grow for ever.
constexpr std::size_t max_names = 4096;
// These trade detail for a report that is short enough to read.
constexpr std::size_t max_rows = 40;
constexpr std::size_t max_views = 5;

// A label must not move the terminal's cursor.
std::string printable(std::string label) {
  std::replace_if(
      label.begin(), label.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return label;
}

std::string size_text(double bytes) {
  constexpr const char* units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < std::size(units); ++unit) bytes /= 1024;
  std::ostringstream out;
  out << std::fixed << std::setprecision(unit == 0 ? 0 : 1) << bytes << ' ' << units[unit];
  return out.str();
}

}  // namespace

void Summary::add(const Span& span) {
  std::tuple key(span.kind, std::string_view(span.kind == Kind::region ? "" : backend_name(span.instance)), span.name);
  if (times_.size() >= max_names && !times_.contains(key)) std::get<2>(key) = "(further labels)";
  Total& total = times_[key];
  ++total.count;
  total.amount += span.seconds;
}

void Summary::add_copy(const std::string& from_space, const std::string& to_space, std::uint64_t bytes) {
  Total& total = moved_[from_space + " to " + to_space];
  ++total.count;
  total.amount += static_cast<double>(bytes);
}

void Summary::allocate(const std::string& space, const char* label, std::uint64_t bytes) {
  Memory& memory = memory_[space];
  memory.bytes += bytes;
  memory.peak = std::max(memory.peak, memory.bytes);
  auto& largest = memory.largest;
  const auto same =
      std::find_if(largest.begin(), largest.end(), [&](const auto& view) { return view.second == label; });
  if (same != largest.end())
    same->first = std::max(same->first, bytes);
  else
    largest.emplace_back(bytes, label);
  std::sort(largest.begin(), largest.end(), std::greater());
  largest.resize(std::min(largest.size(), max_views));
}

// The block may have been made while the tools were paused.
void Summary::deallocate(const std::string& space, std::uint64_t bytes) {
  if (const auto found = memory_.find(space); found != memory_.end())
    found->second.bytes -= std::min(found->second.bytes, bytes);
}

std::string Summary::table(const char* title, Kind first, Kind last) const {
  std::vector<const decltype(times_)::value_type*> rows;
  for (const auto& row : times_)
    if (std::get<Kind>(row.first) >= first && std::get<Kind>(row.first) <= last) rows.push_back(&row);
  if (rows.empty()) return {};
  std::ranges::sort(rows, [](auto* a, auto* b) {
    return std::tie(b->second.amount, a->first) < std::tie(a->second.amount, b->first);
  });

  std::ostringstream out;
  out << '\n' << title << "\n     seconds       calls     us each  on       what\n" << std::fixed;
  const auto print = [&](const Total& total, std::string_view backend, const std::string& what) {
    out << std::right << std::setprecision(6) << std::setw(12) << total.amount << std::setw(12) << total.count
        << std::setprecision(1) << std::setw(12) << total.amount / static_cast<double>(total.count) * 1e6 << "  "
        << std::left << std::setw(9) << backend << what << '\n';
  };
  Total rest;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [kind, backend, name] = rows[i]->first;
    const Total& total = rows[i]->second;
    if (i < max_rows)
      print(total, backend,
            (first != last ? kind_names[static_cast<int>(kind)] + std::string(" ") : "") + printable(name));
    else
      rest = {rest.count + total.count, rest.amount + total.amount};
  }
  if (rest.count > 0) print(rest, "", "(all shorter ones)");
  return out.str();
}

std::string Summary::text() const {
  std::ostringstream out;
  out << table("Kernels", Kind::parallel_for, Kind::parallel_scan) << table("Copies", Kind::copy, Kind::copy)
      << table("Regions", Kind::region, Kind::region) << table("Fences", Kind::fence, Kind::fence);
  if (!moved_.empty()) out << "\nBytes moved\n";
  for (const auto& [route, total] : moved_)
    out << std::setw(12) << size_text(total.amount) << "  " << printable(route) << ", in " << total.count
        << (total.count == 1 ? " copy\n" : " copies\n");
  for (const auto& [space, memory] : memory_) {
    out << "\nPeak memory in " << printable(space) << ": " << size_text(static_cast<double>(memory.peak)) << '\n';
    for (const auto& [bytes, label] : memory.largest)
      out << std::setw(12) << size_text(static_cast<double>(bytes)) << "  " << printable(label) << '\n';
  }
  return out.str();
}

std::string text_of(const std::vector<gpu::specializer::Outcome>& outcomes) {
  if (outcomes.empty()) return {};
  std::ostringstream out;
  out << "\nSpecialized kernels\n    speed-up    launches  what\n" << std::fixed << std::setprecision(2);
  for (const gpu::specializer::Outcome& outcome : outcomes)
    out << std::setw(11) << outcome.speed_up << 'x' << std::setw(12) << outcome.launches << "  "
        << printable(outcome.label) << ": " << printable(outcome.description) << '\n';
  return out.str();
}

}  // namespace granum::detail::profile
