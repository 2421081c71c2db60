// Words a finding: turns addresses into labels and indices, and stamps into kernels, iterations and source lines.
#include "checked/message.hpp"

#include <algorithm>
#include <numeric>

#include "checked/happens_before.hpp"
#include "copy/plan.hpp"
#include "settings/mpi_rank.hpp"

namespace granum::detail::checked {
namespace {

std::string in_parentheses(const std::vector<long>& numbers) {
  std::string text;
  for (const long number : numbers) text.append(text.empty() ? "" : ", ").append(std::to_string(number));
  return "(" + text + ")";
}

bool is_view(const Allocation& allocation) { return allocation.shape.element_bytes != 0; }

std::string name_of(const Allocation& allocation) {
  if (allocation.role == Role::scratch) return allocation.label;
  return (is_view(allocation) ? "View \"" : "allocation \"") + allocation.label + '"';
}

// The index of the element that holds the byte at `offset`.
std::vector<long> element_index(const ViewDescriptor& view, std::size_t offset) {
  std::vector<int> by_stride(view.rank);
  std::iota(by_stride.begin(), by_stride.end(), 0);
  std::ranges::sort(by_stride, std::greater(), [&](int r) { return view.stride[r]; });
  std::vector<long> index(view.rank);
  std::size_t rest = offset / view.element_bytes;
  for (const int r : by_stride) {
    if (view.extent[r] <= 1 || view.stride[r] == 0) continue;
    index[r] = static_cast<long>(rest / view.stride[r]);
    rest %= view.stride[r];
  }
  return index;
}

std::string bad_index_text(const Finding& finding) {
  const auto [rank, index, extent] = finding.bad_index;
  return (finding.allocation != nullptr ? name_of(*finding.allocation) : "an unmanaged or empty View") + ": index " +
         in_parentheses({index, index + rank}) + " is outside its extents of " + extents_text(rank, extent);
}

// As in `View "counts" at index (4)`. It is empty if the finding is not about memory.
std::string subject_of(const Finding& finding) {
  if (finding.bug == Bug::index_out_of_bounds) return bad_index_text(finding);
  if (finding.allocation == nullptr) return finding.address != nullptr ? "an address in no View" : "";
  const Allocation& allocation = *finding.allocation;
  const std::ptrdiff_t offset = finding.address - allocation.data;
  if (!is_view(allocation) || !allocation.holds(finding.address, 1) || finding.bug == Bug::misaligned)
    return name_of(allocation) + " at byte " + std::to_string(offset) + " of " + std::to_string(allocation.bytes);
  if (allocation.shape.rank == 0) return name_of(allocation);
  return name_of(allocation) + " at index " + in_parentheses(element_index(allocation.shape, offset));
}

std::string iteration_text(const Operation& kernel, std::uint64_t item) {
  std::vector<long> index;
  for (const gpu::Axis& axis : kernel.axes) {
    index.push_back(static_cast<long>(axis.begin + item % axis.extent));
    item /= axis.extent;
  }
  if (index.empty()) index.push_back(static_cast<long>(item));
  if (!kernel.first_fastest) std::ranges::reverse(index);
  return index.size() == 1 ? std::to_string(index[0]) : in_parentheses(index);
}

// As in ", iteration 164,".
std::string thread_text(const Operation& operation, const Segment* segment) {
  if (operation.kind == Operation::Kind::copy || segment == nullptr) return "";
  if (operation.kind == Operation::Kind::box) return ", iteration " + iteration_text(operation, segment->item) + ",";
  return ", team " + std::to_string(segment->item) + ", thread " + std::to_string(segment->team_rank) +
         (operation.vector_length > 1 ? ", lane " + std::to_string(segment->lane) : "") + ",";
}

const char* verb_for(AccessType type, bool past) {
  if (type == AccessType::atomic_read) return past ? "read it atomically" : "reads it atomically";
  if (is_atomic(type)) return past ? "updated it atomically" : "updates it atomically";
  return type == AccessType::read ? (past ? "read it" : "reads it") : (past ? "wrote it" : "writes it");
}

Party party_of(const Launch* launch, const std::string& thread, const std::string& action,
               std::span<const void* const> callers) {
  Party party{actor_text(launch) + thread + ' ' + action, "", own_frames(callers), {}};
  if (launch == nullptr) return party;
  party.label = launch->label;
  (party.stack.empty() ? party.stack : party.launch) = own_frames(launch->callers);
  return party;
}

Party culprit_of(const Finding& finding) {
  const std::string action = finding.action.empty() ? verb_for(finding.type, false) : finding.action;
  const std::span code(&finding.code, 1);
  if (finding.culprit != nullptr) return party_of(finding.culprit.get(), "", action, code);
  if (context.thread == nullptr) return party_of(nullptr, "", action, callers_from(finding.code));

  const Operation& operation = *current.operation;
  const Segment segment{context.thread->item, 0, context.thread->team_rank, context.thread->lane};
  const std::string thread = context.thread->after_iterations ? "" : thread_text(operation, &segment);
  // A queued copy runs on the stack of some later call, and a waiting thread has left its own.
  const bool is_waiting = finding.bug == Bug::divergent_team || finding.bug == Bug::divergent_lanes;
  if (operation.launch->kind == Launch::Kind::copy || is_waiting)
    return party_of(operation.launch.get(), thread, action, code);
  return party_of(operation.launch.get(), thread, action, callers_from(finding.code));
}

std::optional<Party> other_party_of(const Finding& finding) {
  if (finding.other_action != nullptr)
    return party_of(finding.other.launch.get(), "", finding.other_action, {&finding.other.code, 1});
  const Operation* const earlier = finding.earlier != 0 ? operation_of(finding.earlier) : nullptr;
  if (earlier == nullptr) return {};
  const void* const code = code_of(finding.earlier);
  return party_of(earlier->launch.get(), thread_text(*earlier, segment_of(*earlier, finding.earlier)),
                  verb_for(type_of(finding.earlier), true), {&code, 1});
}

std::string party_text(const Party& party) {
  constexpr std::size_t most_frames = 4;
  if (party.stack.empty()) return "  " + party.deed + no_place_text + '\n';
  std::string text = "  " + party.deed + " at " + place_text(party.stack[0]) + '\n';
  for (std::size_t i = 1; i < std::min(party.stack.size(), most_frames); ++i)
    text += "    called from " + place_text(party.stack[i]) + '\n';
  for (std::size_t i = 0; i < std::min(party.launch.size(), most_frames - 1); ++i)
    text += (i == 0 ? "    launched at " : "    called from ") + place_text(party.launch[i]) + '\n';
  return text;
}

}  // namespace

std::string actor_text(const Launch* launch) {
  if (launch == nullptr) return "the host";
  if (launch->kind == Launch::Kind::copy) return "a deep_copy, fill or resize";
  if (launch->kind == Launch::Kind::mpi) return launch->label;
  return launch->label.empty() ? "a kernel with no label" : "kernel \"" + launch->label + '"';
}

Description describe(const Finding& finding) {
  Description description{finding.bug, wording_of(finding.bug).title, "", {culprit_of(finding)}};
  if (const std::string subject = subject_of(finding); !subject.empty()) description.headline += ": " + subject;
  if (const auto rank = world_mpi_rank()) description.headline += ", on MPI rank " + std::to_string(*rank);
  if (finding.allocation != nullptr) description.label = finding.allocation->label;
  if (const auto other = other_party_of(finding)) description.parties.push_back(*other);
  return description;
}

std::string details_text(const Description& description) {
  std::string text;
  for (const Party& party : description.parties) text += party_text(party);
  return text + "  remedy: " + wording_of(description.bug).remedy + '\n';
}

}  // namespace granum::detail::checked
