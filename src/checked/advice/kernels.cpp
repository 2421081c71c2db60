// Advice on kernels: accesses that do not coalesce, contended atomics, and too few threads for the work.
#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "checked/advice/advice.hpp"
#include "checked/advice/tally.hpp"
#include "checked/block.hpp"
#include "checked/message.hpp"
#include "checked/quiet.hpp"
#include "copy/plan.hpp"

namespace granum::detail::checked::advice {
namespace {

// With closer neighbours, as in a View<double*[3]>, the GPU's cache makes up for most of the loss.
constexpr std::size_t least_wasteful_stride = 64;
// A kernel with fewer accesses to a View ends too soon for their order to matter.
constexpr std::uint64_t least_strided_accesses = 1024;
constexpr std::size_t most_contended_elements = 16;
constexpr std::uint64_t least_updates_of_each = 1024;
// Small problems have few iterations anyway, so a kernel is too small only if each of them does much.
constexpr std::uint64_t least_threads = 8192;
constexpr std::uint64_t most_accesses_of_each = 512;

// Rough figures for a data-centre GPU.
constexpr double seconds_per_sector = 1e-11;
constexpr double seconds_per_contended_update = 1e-9;
constexpr double seconds_per_serial_access = 5e-8;

// What one instruction does to one View.
struct Site {
  std::uint64_t accesses = 0;
  std::uint64_t strided = 0;  // of those, in the blocks and teams that have been judged
  std::size_t stride = 0;     // in bytes, between neighbouring threads

  // Each block or team is judged by the first address of each of its threads.
  std::pair<unsigned, std::uint64_t> block_and_team;
  std::uint64_t unjudged = 0;
  std::vector<const char*> first_address;

  std::uint64_t updates = 0;
  std::set<const char*> updated;  // it stops growing once there are too many to be contended
};

struct ViewUse {
  explicit ViewUse(const Allocation& view);

  int contiguous_dimension;              // -1 if the rank is below 2, or no dimension is contiguous
  std::size_t row_elements;              // from one row along that dimension to the next, with any padding
  std::uint64_t contiguous_indices = 0;  // one bit for each that is used, modulo 64
  std::map<const void*, Site> by_code;
};

struct KernelUse {
  std::uint64_t threads = 0;  // iterations, or the threads of all teams
  std::uint64_t accesses = 0;
  std::map<const Allocation*, ViewUse> by_view;
};

[[gnu::init_priority(101)]] NeverDestroyed<KernelUse> kernel_use_storage;
constinit KernelUse& kernel_use = kernel_use_storage.value;

int dimension_with_stride(const ViewDescriptor& shape, std::size_t stride) {
  for (int r = 0; r < shape.rank; ++r)
    if (shape.extent[r] > 1 && shape.stride[r] == stride) return r;
  return -1;
}

ViewUse::ViewUse(const Allocation& view)
    : contiguous_dimension(view.shape.rank > 1 ? dimension_with_stride(view.shape, 1) : -1),
      row_elements(view.bytes / view.shape.element_bytes) {
  for (int r = 0; r < view.shape.rank; ++r)
    if (r != contiguous_dimension && view.shape.extent[r] > 1)
      row_elements = std::min(row_elements, view.shape.stride[r]);
}

// The distance between the addresses of neighbouring threads, if most have the same one, and otherwise 0.
std::size_t usual_stride(const Site& site) {
  std::vector<std::size_t> strides;
  for (std::size_t t = 1; t < site.first_address.size(); ++t)
    if (site.first_address[t - 1] != nullptr && site.first_address[t] != nullptr)
      strides.push_back(std::abs(site.first_address[t] - site.first_address[t - 1]));
  constexpr std::size_t least_neighbours = 7;
  if (strides.size() < least_neighbours) return 0;
  std::ranges::sort(strides);
  const std::size_t median = strides[strides.size() / 2];
  return 2 * std::ranges::count(strides, median) > std::ssize(strides) ? median : 0;
}

void judge_block(Site& site, const ViewDescriptor& shape) {
  const std::size_t stride = usual_stride(site);
  if (stride >= least_wasteful_stride && stride > shape.element_bytes &&
      dimension_with_stride(shape, stride / shape.element_bytes) >= 0) {
    site.strided += site.unjudged;
    site.stride = stride;
  }
  site.unjudged = 0;
  site.first_address.assign(block.size, nullptr);
}

std::string kernel_name() { return actor_text(current.operation->launch.get()); }

std::string subject_of(const Allocation& view) { return "View \"" + view.label + "\" in " + kernel_name(); }

// The line of the access, or of the launch if the access is the library's.
ReturnAddresses place_of(const void* code) {
  ReturnAddresses place = current.operation->launch->callers;
  place.insert(place.begin(), code);
  return place;
}

std::string coalescing_remedy(const ViewDescriptor& shape, int stepped, int contiguous) {
  const Operation& kernel = *current.operation;
  const std::string layout = stepped == 0                ? "give the View LayoutLeft"
                             : stepped == shape.rank - 1 ? "give the View LayoutRight"
                                                         : "make dimension " + std::to_string(stepped) + " contiguous";
  const std::string index = "index " + std::to_string(contiguous);
  if (kernel.kind == Operation::Kind::league)
    return layout + ", or run the innermost nested range over " + index +
           (kernel.vector_length == 1 ? "; if that is a ThreadVectorRange, give the policy a vector length" : "");
  if (kernel.axes.size() < 2) return layout + ", or share " + index + " among the threads of a team";
  return layout + ", or let " + index + " vary fastest: the MDRangePolicy varies its " +
         (kernel.first_fastest ? "first index fastest, and Iterate::Right its last"
                               : "last index fastest, and Iterate::Left its first");
}

void advise_on_coalescing(const Allocation& view, ViewUse& use) {
  const ViewDescriptor& shape = view.shape;
  if (use.contiguous_dimension < 0) return;
  // No order helps a kernel that visits only a face of the View.
  const std::size_t indices = std::min<std::size_t>(shape.extent[use.contiguous_dimension], 64);
  if (2 * static_cast<std::size_t>(std::popcount(use.contiguous_indices)) <= indices) return;

  std::uint64_t strided = 0;
  std::uint64_t all = 0;
  const std::pair<const void* const, Site>* busiest = nullptr;
  for (auto& entry : use.by_code) {
    Site& site = entry.second;
    judge_block(site, shape);
    all += site.accesses;
    strided += site.strided;
    if (busiest == nullptr || site.strided > busiest->second.strided) busiest = &entry;
  }
  // Where the kernel goes through the View in several directions, another layout would only move the loss.
  if (strided < least_strided_accesses || 3 * strided <= 2 * all) return;
  const std::size_t stride = busiest->second.stride;
  const int stepped = dimension_with_stride(shape, stride / shape.element_bytes);
  tally({Kind::uncoalesced, subject_of(view), place_of(busiest->first), strided * seconds_per_sector,
         "neighbouring threads differ in index " + std::to_string(stepped) + " of " +
             extents_text(shape.rank, shape.extent) + ", so their elements are " + std::to_string(stride) +
             " bytes apart",
         coalescing_remedy(shape, stepped, use.contiguous_dimension)});
}

void advise_on_atomics(const Allocation& view, const void* code, const Site& site) {
  const std::size_t elements = site.updated.size();
  if (elements == 0 || elements > most_contended_elements || site.updates < least_updates_of_each * elements) return;
  tally({Kind::contended_atomic, subject_of(view), place_of(code), site.updates * seconds_per_contended_update,
         std::to_string(site.updates) + " updates go to " +
             (elements == 1 ? "one element" : std::to_string(elements) + " elements") + ", and wait for each other",
         "use parallel_reduce for totals, or parallel_scan to hand out places"});
}

void advise_on_size() {
  const std::uint64_t threads = kernel_use.threads;
  if (threads == 0 || threads >= least_threads || kernel_use.accesses <= most_accesses_of_each * threads) return;
  const std::uint64_t each = kernel_use.accesses / threads;
  tally({Kind::small_kernel, kernel_name(), current.operation->launch->callers, each * seconds_per_serial_access,
         "at this size it has " + std::to_string(threads) + (threads == 1 ? " thread" : " threads") + ", with " +
             std::to_string(each) + " accesses each; a GPU runs over 100,000 at once",
         "make its inner loops parallel too, with an MDRangePolicy, or with more teams and nested ranges"});
}

}  // namespace

void note_item() { ++kernel_use.threads; }

void note_access(const Allocation& allocation, AccessType type, const Access& access) {
  // A queued copy is no kernel.
  if (context.own.bytes == 0) return;
  ++kernel_use.accesses;
  const ViewDescriptor& shape = allocation.shape;
  if (allocation.role != Role::view || shape.element_bytes == 0 || context.thread->after_iterations) return;
  const Quiet quiet;
  ViewUse& use = kernel_use.by_view.try_emplace(&allocation, allocation).first->second;
  if (use.contiguous_dimension >= 0) {
    const std::size_t element = (access.address - allocation.data) / shape.element_bytes;
    use.contiguous_indices |= std::uint64_t{1} << element % use.row_elements % 64;
  }

  Site& site = use.by_code[access.code];
  const std::pair block_and_team(block.number, block.team);
  if (std::exchange(site.block_and_team, block_and_team) != block_and_team || site.accesses == 0)
    judge_block(site, shape);
  ++site.accesses;
  ++site.unjudged;
  if (const char*& first = site.first_address[running_thread().number]; first == nullptr) first = access.address;
  if (!is_atomic(type) || is_read(type)) return;
  ++site.updates;
  if (site.updated.size() <= most_contended_elements) site.updated.insert(access.address);
}

void note_end_of_kernel() {
  const Quiet quiet;
  if (!block.grid->quiet && !is_librarys(current.operation->launch->label)) {
    advise_on_size();
    for (auto& [view, use] : kernel_use.by_view) {
      if (is_librarys(view->label)) continue;
      advise_on_coalescing(*view, use);
      for (const auto& [code, site] : use.by_code) advise_on_atomics(*view, code, site);
    }
  }
  kernel_use = {};
}

}  // namespace granum::detail::checked::advice
