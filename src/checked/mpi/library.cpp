// Asks the MPI library about types and communicators, through its profiling interface.
#include "checked/mpi/library.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

namespace granum::detail::checked::mpi {
namespace {

template <class... Args>
void ask(const char* function, Args... args) {
  reinterpret_cast<int (*)(Args...)>(dlsym(RTLD_DEFAULT, function))(args...);
}

struct Bounds {
  std::ptrdiff_t first = 0;
  std::ptrdiff_t bytes = 0;
};

Bounds bounds_of(const char* function, Word type) {
  Bounds bounds;
  ask(function, type, &bounds.first, &bounds.bytes);
  return bounds;
}

// The runs of bytes that one item takes. Unpacking one shows them, however the type was built.
std::vector<Bounds> runs_of(Word type, int size) {
  const Bounds whole = bounds_of("PMPI_Type_get_true_extent", type);
  if (whole.bytes == size) return {whole};
  const std::string packed(size, '\xFF');
  std::string item(whole.bytes, '\0');
  int position = 0;
  ask("PMPI_Unpack", packed.data(), size, &position, item.data() - whole.first, 1, type, abi()->self_communicator);
  std::vector<Bounds> runs;
  for (std::size_t end = 0, start = 0; (start = item.find('\xFF', end)) != item.npos;) {
    end = std::min(item.find('\0', start), item.size());
    runs.push_back({whole.first + static_cast<std::ptrdiff_t>(start), static_cast<std::ptrdiff_t>(end - start)});
  }
  return runs;
}

}  // namespace

const Abi* abi() {
  static const std::optional<Abi> found = []() -> std::optional<Abi> {
    if (void* const self = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_self"))
      return Abi{sizeof self, -2, 1, reinterpret_cast<Word>(self)};
    if (dlsym(RTLD_DEFAULT, "MPIR_Dup_fn") != nullptr) return Abi{sizeof(int), -1, 2, 0x44000001};
    return {};
  }();
  return found ? &*found : nullptr;
}

Word handle_from(Word argument) { return abi()->handle_bytes == sizeof argument ? argument : std::uint32_t(argument); }

Word handle_at(const char* array, int index) {
  Word handle = 0;
  std::memcpy(&handle, array + index * abi()->handle_bytes, abi()->handle_bytes);
  return handle;
}

Group group_of(Word communicator) {
  Group group;
  int is_inter = 0;
  ask("PMPI_Comm_test_inter", communicator, &is_inter);
  if (is_inter != 0) return group;
  ask("PMPI_Comm_rank", communicator, &group.rank);
  ask("PMPI_Comm_size", communicator, &group.size);
  return group;
}

Neighbours neighbours_in(Word communicator) {
  constexpr int distributed_graph_topology = 3;
  Neighbours neighbours;
  int topology = 0, count = 0;
  ask("PMPI_Topo_test", communicator, &topology);
  if (topology == distributed_graph_topology) {
    int is_weighted = 0;
    ask("PMPI_Dist_graph_neighbors_count", communicator, &neighbours.sources, &neighbours.destinations, &is_weighted);
    return neighbours;
  }
  if (topology == abi()->cartesian_topology) {
    ask("PMPI_Cartdim_get", communicator, &count);
    count *= 2;
  } else if (topology > 0) {
    ask("PMPI_Graph_neighbors_count", communicator, group_of(communicator).rank, &count);
  }
  return {count, count};
}

std::ptrdiff_t extent_of(Word type) { return bounds_of("PMPI_Type_get_extent", type).bytes; }

void add_spans(std::vector<Window>& spans, const char* address, std::ptrdiff_t count, Word type) {
  int size = 0;
  if (count > 0) ask("PMPI_Type_size", type, &size);
  if (size <= 0) return;
  const std::ptrdiff_t extent = extent_of(type);
  std::vector<Bounds> runs = runs_of(type, size);
  if (runs.size() == 1 && runs[0].bytes == extent) runs[0].bytes *= std::exchange(count, 1);
  for (std::ptrdiff_t item = 0; item < count; ++item)
    for (const Bounds& run : runs)
      spans.push_back({address + item * extent + run.first, static_cast<std::size_t>(run.bytes)});
}

}  // namespace granum::detail::checked::mpi
