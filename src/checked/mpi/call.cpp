// Keeps the exchanges that belong to requests and windows until a call completes them.
#include "checked/mpi/call.hpp"

#include <map>
#include <mutex>
#include <tuple>

#include <granum/base/failure.hpp>

#include "checked/quiet.hpp"

namespace granum::detail::checked::mpi {
namespace {

struct Pending {
  std::mutex mutex;
  // Libraries give one handle to all the requests that are complete at once.
  std::multimap<Word, Exchange> by_request;
  std::map<Word, Exchange> persistent;
  std::multimap<std::pair<Word, int>, Exchange> by_window_and_target;
};

// Never destroyed, because a static destructor may still call MPI.
Pending& pending() {
  static Pending& instance = *new Pending;
  return instance;
}

// Holds the lock of the pending exchanges. The library's own calls are made outside it, because they may run the
// program's code, and may block.
struct Bookkeeping {
  Quiet quiet;
  std::lock_guard<std::mutex> lock{pending().mutex};
};

Exchange exchange_of(const Call& call, Buffers buffers, bool starts) {
  const Quiet quiet;
  Exchange exchange(call.name);
  if (abi() != nullptr) buffers(call, exchange);
  if (starts) exchange.start();
  return exchange;
}

template <class Map, class Iterator>
void complete_all(Map& map, std::pair<Iterator, Iterator> range) {
  for (auto entry = range.first; entry != range.second; ++entry) entry->second.complete();
  map.erase(range.first, range.second);
}

void complete_request(Word request) {
  complete_all(pending().by_request, pending().by_request.equal_range(request));
  if (const auto found = pending().persistent.find(request); found != pending().persistent.end())
    found->second.complete();
}

}  // namespace

int Call::forward() const {
  if (next == nullptr)
    fail(
        "%s: Checked cannot wrap an MPI that is linked statically; link a shared one, or configure Granum with "
        "-DGRANUM_CHECKED_MPI=OFF",
        name);
  return std::apply([&](auto... word) { return reinterpret_cast<int (*)(decltype(word)...)>(next)(word...); }, words);
}

int blocking(const Call& call, Buffers buffers) {
  Exchange exchange = exchange_of(call, buffers, true);
  const int result = call.forward();
  const Quiet quiet;
  exchange.complete();
  return result;
}

int nonblocking(const Call& call, Buffers buffers, int request) {
  Exchange exchange = exchange_of(call, buffers, true);
  const int result = call.forward();
  const Bookkeeping scope;
  if (result != 0) exchange.complete();
  if (result == 0 && !exchange.is_empty())
    pending().by_request.emplace(handle_at(call.pointer(request), 0), std::move(exchange));
  return result;
}

int persistent(const Call& call, Buffers buffers, int request) {
  Exchange exchange = exchange_of(call, buffers, false);
  const int result = call.forward();
  const Bookkeeping scope;
  if (result == 0 && !exchange.is_empty())
    pending().persistent.insert_or_assign(handle_at(call.pointer(request), 0), std::move(exchange));
  return result;
}

int one_sided(const Call& call, Buffers buffers, int target, int window) {
  Exchange exchange = exchange_of(call, buffers, true);
  if (!exchange.is_empty()) {
    const Bookkeeping scope;
    pending().by_window_and_target.emplace(std::pair(handle_from(call.words[window]), call.number(target)),
                                           std::move(exchange));
  }
  return call.forward();
}

int start_requests(const Call& call, int count, const char* requests) {
  for (int i = 0; abi() != nullptr && i < count; ++i) {
    const Bookkeeping scope;
    const auto found = pending().persistent.find(handle_at(requests, i));
    if (found != pending().persistent.end()) found->second.start(call.name);
  }
  return call.forward();
}

// The program must then learn of the completion in some way that Checked cannot follow.
int free_request(const Call& call) {
  if (abi() != nullptr) {
    const Bookkeeping scope;
    complete_request(handle_at(call.pointer(0), 0));
    pending().persistent.erase(handle_at(call.pointer(0), 0));
  }
  return call.forward();
}

int complete_requests(const Call& call, int count, const char* requests, Outcome outcome) {
  if (abi() == nullptr || count <= 0) return call.forward();
  // The call overwrites the handles of those that it completes.
  const std::string handles(requests, count * abi()->handle_bytes);
  const int result = call.forward();
  if (outcome.flag != nullptr && *outcome.flag == 0) return result;
  const Bookkeeping scope;
  const int done = outcome.indices == nullptr ? count : outcome.done != nullptr ? *outcome.done : 1;
  for (int i = 0; i < done; ++i)
    if (const int index = outcome.indices != nullptr ? outcome.indices[i] : i; index >= 0 && index < count)
      complete_request(handle_at(handles.data(), index));
  return result;
}

int complete_window(const Call& call, int window, int target) {
  const int result = call.forward();
  if (abi() == nullptr) return result;
  const Bookkeeping scope;
  auto& all = pending().by_window_and_target;
  const Word handle = handle_from(call.words[window]);
  complete_all(all, target >= 0 ? all.equal_range({handle, call.number(target)})
                                : std::pair(all.lower_bound({handle, 0}), all.lower_bound({handle + 1, 0})));
  return result;
}

}  // namespace granum::detail::checked::mpi
