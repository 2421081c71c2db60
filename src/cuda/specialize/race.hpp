// Finds the fastest of some ways to run a kernel. A launch cannot be repeated, so they take turns on successive ones.
#pragma once

#include <random>
#include <vector>

namespace granum::detail::cuda {

class Race {
 public:
  // An entrant must be clearly faster than those before it to win.
  explicit Race(int entrants) : entrants_(entrants) {}

  bool is_over() const;
  // The entrant to time next. The order is random, because a program's launches often differ in a cycle.
  int next();
  void record(int entrant, double seconds_per_item);

  // The winner, or the best so far.
  int leader() const;
  // How many times as fast as `other` the leader is, or 1 if either is untimed.
  double lead_over(int other) const;

 private:
  // These are statistics of the logarithms of the times, so that differences are ratios.
  struct Entrant {
    double mean() const { return sum / samples; }
    double variance_of_mean() const;

    int turns = 0;
    int samples = 0;
    double sum = 0;
    double sum_of_squares = 0;
    bool is_out = false;
  };

  std::vector<Entrant> entrants_;
  std::minstd_rand random_;
};

}  // namespace granum::detail::cuda
