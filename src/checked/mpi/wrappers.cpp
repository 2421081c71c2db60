// Defines MPI's functions, as its profiling interface allows, and says which arguments of each are buffers.
#include "checked/mpi/call.hpp"

#include "checked/arena.hpp"

namespace granum::detail::checked::mpi {

void keep_wrappers() {}

#ifdef GRANUM_CHECKED_MPI
namespace {

// The integers here are positions of arguments.
constexpr bool in = false, out = true;

// A buffer that is followed by its count and its type.
void add_triple(const Call& call, Exchange& exchange, bool is_written, int buffer, std::ptrdiff_t times = 1) {
  exchange.add(is_written, call.pointer(buffer), call.number(buffer + 1) * times, call.words[buffer + 2]);
}

// A buffer that is followed by its counts, its displacements and its type, or a type for each block.
template <class Displacement = int>
void add_blocks(const Call& call, Exchange& exchange, bool is_written, int buffer, int blocks, bool has_types = false) {
  for (int i = 0; i < blocks && arena.holds(call.pointer(buffer)); ++i) {
    const int count = call.pointer<int>(buffer + 1)[i];
    if (count == 0) continue;
    const Word type = has_types ? handle_at(call.pointer(buffer + 3), i) : call.words[buffer + 3];
    const std::ptrdiff_t offset = call.pointer<Displacement>(buffer + 2)[i] * (has_types ? 1 : extent_of(type));
    exchange.add(is_written, call.pointer(buffer) + offset, count, type);
  }
}

template <bool is_written, int buffer = 0, int peer = buffer + 3>
void message(const Call& call, Exchange& exchange) {
  if (call.number(peer) != abi()->null_process) add_triple(call, exchange, is_written, buffer);
}

void matched_message(const Call& call, Exchange& exchange) { add_triple(call, exchange, out, 0); }

template <Buffers... parts>
void all_of(const Call& call, Exchange& exchange) {
  (parts(call, exchange), ...);
}

void replaced_message(const Call& call, Exchange& exchange) {
  call.number(5) != abi()->null_process ? message<out, 0, 5>(call, exchange) : message<in>(call, exchange);
}

void broadcast(const Call& call, Exchange& exchange) {
  if (const Group group = group_of(call.words[4]); group.size > 0)
    add_triple(call, exchange, group.rank != call.number(3), 0);
}

// The root's buffer has a block for each rank. It is the first of a scatter and the second of a gather.
template <bool gathers, bool varies>
void rooted(const Call& call, Exchange& exchange) {
  constexpr int root = varies ? 7 : 6;
  const Group group = group_of(call.words[root + 1]);
  if (group.size > 0) add_triple(call, exchange, !gathers, gathers ? 0 : root - 3);
  if (group.size == 0 || group.rank != call.number(root)) return;
  varies ? add_blocks(call, exchange, gathers, gathers ? 3 : 0, group.size)
         : add_triple(call, exchange, gathers, gathers ? 3 : 0, group.size);
}

enum class Shape { gather, gather_varying, blocks, blocks_varying, blocks_typed };

// Every rank sends to all the others, or to its neighbours.
template <Shape shape, bool to_neighbours = false>
void among_all(const Call& call, Exchange& exchange) {
  using Offset = std::conditional_t<to_neighbours && shape == Shape::blocks_typed, std::ptrdiff_t, int>;
  constexpr bool sends_blocks = shape >= Shape::blocks_varying;
  constexpr bool receives_blocks = sends_blocks || shape == Shape::gather_varying;
  constexpr int received = sends_blocks ? 4 : 3;
  const Word communicator = call.words[received + (receives_blocks ? 4 : 3)];
  const int size = to_neighbours ? 0 : group_of(communicator).size;
  const auto [sources, destinations] = to_neighbours ? neighbours_in(communicator) : Neighbours{size, size};
  if (sends_blocks)
    add_blocks<Offset>(call, exchange, in, 0, destinations, shape == Shape::blocks_typed);
  else
    add_triple(call, exchange, in, 0, shape == Shape::blocks ? destinations : std::min(destinations, 1));
  if (receives_blocks)
    add_blocks<Offset>(call, exchange, out, received, sources, shape == Shape::blocks_typed);
  else
    add_triple(call, exchange, out, received, sources);
}

void add_reduction(const Call& call, Exchange& exchange, std::ptrdiff_t sent, std::ptrdiff_t received) {
  exchange.add(in, call.pointer(0), sent, call.words[3]);
  exchange.add(out, call.pointer(1), received, call.words[3]);
}

void reduce_to_all(const Call& call, Exchange& exchange) {
  add_reduction(call, exchange, call.number(2), call.number(2));
}

void reduce_to_root(const Call& call, Exchange& exchange) {
  if (const Group group = group_of(call.words[6]); group.size > 0)
    add_reduction(call, exchange, call.number(2), group.rank == call.number(5) ? call.number(2) : 0);
}

void exclusive_scan(const Call& call, Exchange& exchange) {
  add_reduction(call, exchange, call.number(2), group_of(call.words[5]).rank > 0 ? call.number(2) : 0);
}

template <bool varies>
void reduce_and_scatter(const Call& call, Exchange& exchange) {
  const Group group = group_of(call.words[5]);
  const auto count_of = [&](int rank) { return varies ? call.pointer<int>(2)[rank] : call.number(2); };
  std::ptrdiff_t total = 0;
  for (int rank = 0; rank < group.size; ++rank) total += count_of(rank);
  if (group.size > 0) add_reduction(call, exchange, total, count_of(group.rank));
}

// Buffers of one item, of which only the last is written.
template <int count>
void fetched_item(const Call& call, Exchange& exchange) {
  for (int buffer = 0; buffer < count && call.number(count + 1) != abi()->null_process; ++buffer)
    exchange.add(buffer == count - 1, call.pointer(buffer), 1, call.words[count]);
}

constexpr Buffers fetched_message = all_of<message<in, 0, 6>, message<out, 3, 6>>;

}  // namespace

// They are weak so that a program's own stubs or wrappers take their place.
#define GRANUM_WRAP(name, ...)                                                                                    \
  extern "C" [[gnu::weak]] int MPI_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, \
                                          Word j, Word k, Word l, Word m) {                                       \
    static void* const next = dlsym(RTLD_NEXT, "MPI_" #name);                                                     \
    const Call call{"MPI_" #name, next, {a, b, c, d, e, f, g, h, i, j, k, l, m}};                                 \
    return __VA_ARGS__;                                                                                           \
  }
// The three forms of a function with `arity` arguments. A persistent collective has one more before its request.
#define GRANUM_WRAP_FORMS(name, immediate_name, arity, persistent_request, ...) \
  GRANUM_WRAP(name, blocking(call, __VA_ARGS__))                                \
  GRANUM_WRAP(immediate_name, nonblocking(call, __VA_ARGS__, arity))            \
  GRANUM_WRAP(name##_init, persistent(call, __VA_ARGS__, persistent_request))
#define GRANUM_WRAP_MESSAGE(name, immediate_name, ...) GRANUM_WRAP_FORMS(name, immediate_name, 6, 6, __VA_ARGS__)
#define GRANUM_WRAP_COLLECTIVE(name, immediate_name, arity, ...) \
  GRANUM_WRAP_FORMS(name, immediate_name, arity, (arity) + 1, __VA_ARGS__)

GRANUM_WRAP_MESSAGE(Send, Isend, message<in>)
GRANUM_WRAP_MESSAGE(Bsend, Ibsend, message<in>)
GRANUM_WRAP_MESSAGE(Rsend, Irsend, message<in>)
GRANUM_WRAP_MESSAGE(Ssend, Issend, message<in>)
GRANUM_WRAP_MESSAGE(Recv, Irecv, message<out>)
GRANUM_WRAP(Mrecv, blocking(call, matched_message))
GRANUM_WRAP(Imrecv, nonblocking(call, matched_message, 4))
GRANUM_WRAP(Sendrecv, blocking(call, all_of<message<in>, message<out, 5>>))
GRANUM_WRAP(Isendrecv, nonblocking(call, all_of<message<in>, message<out, 5>>, 11))
GRANUM_WRAP(Sendrecv_replace, blocking(call, replaced_message))
GRANUM_WRAP(Isendrecv_replace, nonblocking(call, replaced_message, 8))

GRANUM_WRAP_COLLECTIVE(Bcast, Ibcast, 5, broadcast)
GRANUM_WRAP_COLLECTIVE(Gather, Igather, 8, rooted<true, false>)
GRANUM_WRAP_COLLECTIVE(Gatherv, Igatherv, 9, rooted<true, true>)
GRANUM_WRAP_COLLECTIVE(Scatter, Iscatter, 8, rooted<false, false>)
GRANUM_WRAP_COLLECTIVE(Scatterv, Iscatterv, 9, rooted<false, true>)
GRANUM_WRAP_COLLECTIVE(Allgather, Iallgather, 7, among_all<Shape::gather>)
GRANUM_WRAP_COLLECTIVE(Allgatherv, Iallgatherv, 8, among_all<Shape::gather_varying>)
GRANUM_WRAP_COLLECTIVE(Alltoall, Ialltoall, 7, among_all<Shape::blocks>)
GRANUM_WRAP_COLLECTIVE(Alltoallv, Ialltoallv, 9, among_all<Shape::blocks_varying>)
GRANUM_WRAP_COLLECTIVE(Alltoallw, Ialltoallw, 9, among_all<Shape::blocks_typed>)
GRANUM_WRAP_COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, 7, among_all<Shape::gather, true>)
GRANUM_WRAP_COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, 8, among_all<Shape::gather_varying, true>)
GRANUM_WRAP_COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, 7, among_all<Shape::blocks, true>)
GRANUM_WRAP_COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, 9, among_all<Shape::blocks_varying, true>)
GRANUM_WRAP_COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, 9, among_all<Shape::blocks_typed, true>)
GRANUM_WRAP_COLLECTIVE(Reduce, Ireduce, 7, reduce_to_root)
GRANUM_WRAP_COLLECTIVE(Allreduce, Iallreduce, 6, reduce_to_all)
GRANUM_WRAP_COLLECTIVE(Scan, Iscan, 6, reduce_to_all)
GRANUM_WRAP_COLLECTIVE(Exscan, Iexscan, 6, exclusive_scan)
GRANUM_WRAP_COLLECTIVE(Reduce_scatter, Ireduce_scatter, 6, reduce_and_scatter<true>)
GRANUM_WRAP_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, 6, reduce_and_scatter<false>)

GRANUM_WRAP(Put, one_sided(call, message<in>, 3, 7))
GRANUM_WRAP(Get, one_sided(call, message<out>, 3, 7))
GRANUM_WRAP(Accumulate, one_sided(call, message<in>, 3, 8))
GRANUM_WRAP(Get_accumulate, one_sided(call, fetched_message, 6, 11))
GRANUM_WRAP(Fetch_and_op, one_sided(call, fetched_item<2>, 3, 6))
GRANUM_WRAP(Compare_and_swap, one_sided(call, fetched_item<3>, 4, 6))
GRANUM_WRAP(Rput, nonblocking(call, message<in>, 8))
GRANUM_WRAP(Rget, nonblocking(call, message<out>, 8))
GRANUM_WRAP(Raccumulate, nonblocking(call, message<in>, 9))
GRANUM_WRAP(Rget_accumulate, nonblocking(call, fetched_message, 12))

GRANUM_WRAP(Win_fence, complete_window(call, 1))
GRANUM_WRAP(Win_complete, complete_window(call, 0))
GRANUM_WRAP(Win_unlock, complete_window(call, 1, 0))
GRANUM_WRAP(Win_unlock_all, complete_window(call, 0))
GRANUM_WRAP(Win_flush, complete_window(call, 1, 0))
GRANUM_WRAP(Win_flush_all, complete_window(call, 0))
GRANUM_WRAP(Win_flush_local, complete_window(call, 1, 0))
GRANUM_WRAP(Win_flush_local_all, complete_window(call, 0))

GRANUM_WRAP(Start, start_requests(call, 1, call.pointer(0)))
GRANUM_WRAP(Startall, start_requests(call, call.number(0), call.pointer(1)))
GRANUM_WRAP(Request_free, free_request(call))
GRANUM_WRAP(Wait, complete_requests(call, 1, call.pointer(0), {}))
GRANUM_WRAP(Test, complete_requests(call, 1, call.pointer(0), {.flag = call.pointer<int>(1)}))
GRANUM_WRAP(Request_get_status,
            complete_requests(call, 1, reinterpret_cast<const char*>(&a), {.flag = call.pointer<int>(1)}))

#define GRANUM_WRAP_MANY(name, ...) \
  GRANUM_WRAP(name, complete_requests(call, call.number(0), call.pointer(1), {__VA_ARGS__}))
GRANUM_WRAP_MANY(Waitall, nullptr)
GRANUM_WRAP_MANY(Testall, .flag = call.pointer<int>(2))
GRANUM_WRAP_MANY(Waitany, .indices = call.pointer<int>(2))
GRANUM_WRAP_MANY(Testany, .flag = call.pointer<int>(3), .indices = call.pointer<int>(2))
GRANUM_WRAP_MANY(Waitsome, .indices = call.pointer<int>(3), .done = call.pointer<int>(2))
GRANUM_WRAP_MANY(Testsome, .indices = call.pointer<int>(3), .done = call.pointer<int>(2))
#endif

}  // namespace granum::detail::checked::mpi
