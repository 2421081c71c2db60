// Decides what to do with a finding: suppress it, drop it as a repeat, or print it and perhaps end the program.
#include "checked/report.hpp"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include "checked/advice/advice.hpp"
#include "checked/arena.hpp"
#include "checked/checked.hpp"
#include "checked/crashes.hpp"
#include "checked/mpi/library.hpp"
#include "checked/quiet.hpp"
#include "checked/random_order.hpp"
#include "checked/sarif.hpp"
#include "checked/streams.hpp"
#include "checked/suppressions.hpp"
#include "settings/variables.hpp"

namespace granum::detail::checked {
namespace {

struct Reporter {
  // It is recursive so that a crash during a report does not hang.
  std::recursive_mutex mutex;
  bool continues = false;
  Suppressions suppressions;
  std::optional<SarifFile> sarif;
  // A repeat has the same kind, labels and source line. Finding a line is slow, so code addresses weed out most first.
  std::set<std::tuple<Bug, const void*, std::size_t>> seen_at;
  std::set<std::string> printed;
};

// Never destroyed, because a static destructor may still touch a View.
Reporter& reporter() {
  static Reporter& instance = *new Reporter;
  return instance;
}

[[noreturn]] void end_program() {
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

// Whether the finding is not a repeat from the same code. A copy has no code but its caller's.
bool is_new(const Finding& finding) {
  const std::hash<std::string_view> hash;
  std::size_t key = finding.allocation != nullptr ? hash(finding.allocation->label) : 0;
  const Launch* launch = finding.culprit.get();
  if (launch == nullptr && context.thread != nullptr) launch = current.operation->launch.get();
  if (launch != nullptr) key = key * 31 + hash(launch->label);
  if (finding.code == nullptr)
    for (const void* caller : launch != nullptr ? launch->callers : callers_from())
      key = key * 31 + reinterpret_cast<std::uintptr_t>(caller);
  return reporter().seen_at.emplace(finding.bug, finding.code, key).second;
}

std::string identity_of(const Description& description) {
  const Party& culprit = description.parties[0];
  const Frame frame = culprit.stack.empty() ? Frame() : culprit.stack[0];
  return wording_of(description.bug).title + ('\n' + description.label) + '\n' + culprit.label + '\n' +
         place_text(frame);
}

// Runs at exit, so that a program that went on after findings still fails.
void sum_up() {
  run_abandoned_work();
  const Quiet quiet;
  std::fflush(stdout);
  if (is_advising) std::fputs(advice::text().c_str(), stderr);
  std::fputs(reporter().suppressions.unused_text().c_str(), stderr);
  const std::size_t count = reporter().printed.size();
  if (count == 0) return;
  std::fprintf(stderr, "granum: %zu distinct finding%s\n", count, count == 1 ? "" : "s");
  end_program();
}

}  // namespace

void report(const Finding& finding) noexcept {
  const Quiet quiet;
  const std::lock_guard lock(reporter().mutex);
  const bool fatal = is_fatal(finding.bug);
  if (!fatal && !is_new(finding)) return;
  if (context.thread != nullptr && in_programs_signal_handler()) return;
  const Description description = describe(finding);
  if (!fatal &&
      (reporter().suppressions.match(description) || !reporter().printed.insert(identity_of(description)).second))
    return;

  std::string message = "granum: " + description.headline + '\n' + details_text(description);
  if (!fatal) message += "  suppression: " + suppression_for(description) + '\n';
  std::fflush(stdout);
  std::fputs(message.c_str(), stderr);
  if (reporter().sarif) reporter().sarif->add(description);
  if (fatal || !reporter().continues) end_program();
}

void read_settings() {
  const Quiet quiet;
  reporter().continues = switch_variable("GRANUM_CHECKED_CONTINUE");
  is_strict = switch_variable("GRANUM_CHECKED_STRICT");
  is_advising = switch_variable("GRANUM_CHECKED_ADVICE");
  seed_random_order(integer_variable("GRANUM_CHECKED_SEED", 0, INT_MAX, "7").value_or(0));
  for (const std::string& label : list_variable("GRANUM_CHECKED_SUPPRESS")) reporter().suppressions.add_label(label);
  if (const std::string path = text_variable("GRANUM_CHECKED_SUPPRESSIONS"); !path.empty())
    reporter().suppressions.read(path);
  if (const std::string path = text_variable("GRANUM_CHECKED_SARIF"); !path.empty()) reporter().sarif.emplace(path);
  catch_crashes();
  mpi::keep_wrappers();
  std::atexit(sum_up);
}

}  // namespace granum::detail::checked
