// Finds the fastest of some ways to run a kernel.
#include "cuda/specialize/race.hpp"

#include <algorithm>
#include <cmath>

namespace granum::detail::cuda {
namespace {

// More samples choose better among close entrants, but spend more launches on slow ones.
constexpr int fewest_samples = 4;
constexpr int most_samples = 32;
// Entrants that differ by less than this share are taken as equal.
constexpr double tie = 0.01;
// An entrant drops out once the leader is ahead, or level, with this many standard errors to spare.
constexpr double confidence = 2.5;

}  // namespace

double Race::Entrant::variance_of_mean() const {
  return std::max(sum_of_squares / samples - mean() * mean(), 0.0) / (samples - 1);
}

bool Race::is_over() const { return std::ranges::count(entrants_, false, &Entrant::is_out) <= 1; }

int Race::next() {
  std::vector<int> order;
  for (int i = 0; i < std::ssize(entrants_); ++i)
    if (!entrants_[i].is_out) order.push_back(i);
  std::ranges::shuffle(order, random_);
  const int chosen = std::ranges::min(order, {}, [&](int i) { return entrants_[i].turns; });
  // This ends a race in which the times get lost.
  if (const int best = leader(); ++entrants_[chosen].turns > 4 * most_samples)
    for (const int i : order) entrants_[i].is_out = i != best;
  return chosen;
}

void Race::record(int entrant, double seconds_per_item) {
  if (is_over()) return;
  const double time = std::log(seconds_per_item);
  Entrant& timed = entrants_[entrant];
  ++timed.samples;
  timed.sum += time;
  timed.sum_of_squares += time * time;

  const Entrant& best = entrants_[leader()];
  if (best.samples < fewest_samples) return;
  for (Entrant& other : entrants_) {
    if (&other == &best || other.samples < fewest_samples) continue;
    const double error = std::sqrt(best.variance_of_mean() + other.variance_of_mean());
    other.is_out |= other.samples >= most_samples || other.mean() - confidence * error > best.mean() - tie;
  }
}

int Race::leader() const {
  const Entrant* best = nullptr;
  for (const Entrant& entrant : entrants_) {
    if (entrant.is_out) continue;
    if (best == nullptr) best = &entrant;
    if (std::min(best->samples, entrant.samples) < fewest_samples) continue;
    const double error = std::sqrt(best->variance_of_mean() + entrant.variance_of_mean());
    if (entrant.mean() + std::max(tie, error) < best->mean()) best = &entrant;
  }
  return static_cast<int>(best - entrants_.data());
}

double Race::lead_over(int other) const {
  const Entrant& best = entrants_[leader()];
  return std::min(best.samples, entrants_[other].samples) > 0 ? std::exp(entrants_[other].mean() - best.mean()) : 1;
}

}  // namespace granum::detail::cuda
