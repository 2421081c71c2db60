// Adds up the slow things that each place in the program does, and lists those that matter.
#include "checked/advice/tally.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "checked/advice/advice.hpp"
#include "settings/mpi_rank.hpp"

namespace granum::detail::checked::advice {
namespace {

struct Rule {
  const char* title;
  std::uint64_t least_times;  // a call that is made less often is taken for a part of the program's set-up
};
// In the order of Kind.
constexpr Rule rules[] = {{"accesses that do not coalesce", 1},    {"contended atomics", 1},
                          {"a kernel too small to fill a GPU", 1}, {"copies of data that has not changed", 10},
                          {"allocations in a hot loop", 100},      {"fences in a hot loop", 100}};

// A line that is often of use is not to blame for the times that it is not.
constexpr double least_wasteful_share = 0.9;
constexpr std::size_t most_listed = 20;

struct Total {
  void add(const Total& other) {
    times += other.times;
    wasteful_times += other.wasteful_times;
    seconds += other.seconds;
    if (other.worst.seconds >= worst.seconds) worst = other.worst;
  }
  const Rule& rule() const { return rules[static_cast<int>(worst.kind)]; }
  bool matters() const {
    return wasteful_times >= rule().least_times && wasteful_times >= least_wasteful_share * times;
  }

  std::uint64_t times = 0;
  std::uint64_t wasteful_times = 0;
  double seconds = 0;
  Occurrence worst = {};
};

struct Tallies {
  std::mutex mutex;
  std::map<std::tuple<Kind, std::string, ReturnAddresses>, Total> by_address;
  std::set<Kind> withdrawn;
};

// Never destroyed, because the list is made at exit.
Tallies& tallies() {
  static Tallies& instance = *new Tallies;
  return instance;
}

std::string line_of(const ReturnAddresses& place) {
  const CallStack frames = own_frames(place);
  return frames.empty() ? "" : place_text(frames[0]);
}

// The standard algorithms give their own fences the label that the program gave them.
bool is_algorithms_fence(const Occurrence& occurrence) {
  return occurrence.kind == Kind::needless_fence && std::ranges::any_of(occurrence.place, [](const void* code) {
           return std::ranges::any_of(frames_at(code), [](const Frame& frame) {
             return frame.file.find("/include/granum/algorithms/") != std::string::npos;
           });
         });
}

std::vector<Total> costliest_first() {
  std::map<std::tuple<Kind, std::string, std::string>, Total> by_line;
  for (const auto& [key, total] : tallies().by_address) {
    const auto& [kind, subject, place] = key;
    if (!tallies().withdrawn.contains(kind) && !is_algorithms_fence(total.worst))
      by_line[{kind, subject, line_of(place)}].add(total);
  }
  std::vector<Total> totals;
  for (const auto& [key, total] : by_line)
    if (total.matters()) totals.push_back(total);
  std::ranges::sort(totals, std::greater(), &Total::seconds);
  return totals;
}

}  // namespace

void tally(Occurrence occurrence) {
  const std::lock_guard lock(tallies().mutex);
  Total& total = tallies().by_address[{occurrence.kind, occurrence.subject, occurrence.place}];
  total.add({1, occurrence.seconds > 0 ? 1U : 0U, occurrence.seconds, std::move(occurrence)});
}

void withdraw(Kind kind) {
  const std::lock_guard lock(tallies().mutex);
  tallies().withdrawn.insert(kind);
}

std::string text() {
  const std::lock_guard lock(tallies().mutex);
  const std::vector<Total> totals = costliest_first();
  const std::optional<int> rank = world_mpi_rank();
  const std::string whose = rank ? " for MPI rank " + std::to_string(*rank) : "";
  if (totals.empty()) return "granum: no advice" + whose + '\n';
  std::string text = "granum: advice" + whose + " on what would be slow on a GPU, costliest first\n";
  for (std::size_t i = 0; i < std::min(totals.size(), most_listed); ++i) {
    const Occurrence& worst = totals[i].worst;
    const std::string line = line_of(worst.place);
    text += std::to_string(i + 1) + ". " + totals[i].rule().title + ": " + worst.subject + "\n  " +
            (totals[i].wasteful_times == 1 ? "once" : std::to_string(totals[i].wasteful_times) + " times") +
            (line.empty() ? no_place_text : " at " + line) + "\n  " + worst.detail + "\n  remedy: " + worst.remedy +
            '\n';
  }
  if (totals.size() > most_listed) text += "and " + std::to_string(totals.size() - most_listed) + " that cost less\n";
  return text;
}

}  // namespace granum::detail::checked::advice
