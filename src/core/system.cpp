// What the library asks of the operating system, in one form for Linux and macOS.
#include "core/system.hpp"

#include <sys/mman.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#else
#include <sched.h>
#endif

#include <cstdint>
#include <thread>

namespace granum::detail::os {

BlockedSignals::BlockedSignals() {
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &before_);
}

BlockedSignals::~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

std::size_t page_bytes() { return sysconf(_SC_PAGESIZE); }

#ifdef __APPLE__

int usable_cores() { return static_cast<int>(std::thread::hardware_concurrency()); }

std::size_t free_memory_bytes() {
  unsigned pages = 0;
  std::size_t size = sizeof pages;
  sysctlbyname("vm.page_free_count", &pages, &size, nullptr, 0);
  return pages * page_bytes();
}

void prefer_huge_pages(void*, std::size_t) {}
void leave_out_of_dumps(void*, std::size_t) {}

// Here madvise may leave the contents in place.
void discard_pages(void* start, std::size_t bytes) {
  mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

#else

namespace {

void advise(void* start, std::size_t bytes, int advice) {
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(start) % page_bytes();
  madvise(static_cast<char*>(start) - lead, lead + bytes, advice);
}

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : static_cast<int>(std::thread::hardware_concurrency());
}

std::size_t free_memory_bytes() { return sysconf(_SC_AVPHYS_PAGES) * page_bytes(); }

void prefer_huge_pages(void* start, std::size_t bytes) { advise(start, bytes, MADV_HUGEPAGE); }
void leave_out_of_dumps(void* start, std::size_t bytes) { advise(start, bytes, MADV_DONTDUMP); }
void discard_pages(void* start, std::size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

#endif

}  // namespace granum::detail::os
