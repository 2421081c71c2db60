// Keeps the list of the slots of random pools and UniqueTokens that are taken.
#include "checked/loans.hpp"

#include <map>

#include "checked/never_destroyed.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {
namespace {

struct Loan {
  bool is_token;
  Origin origin;
};

[[gnu::init_priority(101)]] NeverDestroyed<std::map<const void*, Loan>> loans_storage;
constinit std::map<const void*, Loan>& loans = loans_storage.value;

template <class IsOverdue>
void report_loans(const IsOverdue& is_overdue) {
  const Quiet quiet;
  std::erase_if(loans, [&](const auto& entry) {
    const auto& [slot, loan] = entry;
    if (!is_overdue(slot, loan)) return false;
    report({.bug = loan.is_token ? Bug::unreturned_token : Bug::unreturned_state,
            .code = loan.origin.code,
            .action = "takes it",
            .culprit = loan.origin.launch});
    return true;
  });
}

}  // namespace

void note_taken(const void* slot, bool is_token) noexcept {
  if (!in_kernel()) return;
  const Quiet quiet;
  loans[slot] = {is_token, {current.operation->launch, __builtin_return_address(0)}};
}

void note_returned(const void* slot) noexcept {
  if (!in_kernel()) return;
  const Quiet quiet;
  loans.erase(slot);
}

void report_unreturned_states() {
  report_loans([](const void*, const Loan& loan) { return !loan.is_token; });
}

void report_unreturned_tokens(const Allocation& freed) {
  report_loans([&](const void* slot, const Loan&) { return freed.holds(static_cast<const char*>(slot), 1); });
}

void report_all_unreturned() {
  report_loans([](const void*, const Loan&) { return true; });
}

}  // namespace granum::detail::checked
