// Runs one group of the scoreboard. Each group has its own process, so that none inherits another's memory.
#include <map>
#include <string>

#include "harness.hpp"

int main(int argc, char** argv) {
  using namespace scoreboard;
  const std::map<std::string, void (*)()> groups = {{"algorithms", time_algorithms},
                                                    {"copies", time_copies},
                                                    {"dispatch", time_dispatch},
                                                    {"mdranges", time_mdranges},
                                                    {"native", time_native},
                                                    {"ranges", time_ranges},
                                                    {"teams", time_teams}};
  const Kokkos::ScopeGuard guard(argc, argv);
  if (argc == 2 && groups.contains(argv[1])) {
    groups.at(argv[1])();
    return 0;
  }
  std::fputs("Name one of these groups:\n", stderr);
  for (const auto& group : groups) std::fprintf(stderr, "  %s\n", group.first.c_str());
  return 1;
}
