// Findings about the buffers of MPI calls. One process sends to itself.
#include <mpi.h>

#include "checked/twins.hpp"

namespace {

using namespace test;
using Kokkos::parallel_for;

constexpr int size = 6;
const auto self = MPI_COMM_SELF;

void pack(const Ints& buffer, int first = 0, int step = 1) {
  parallel_for(
      "pack", (size - first + step - 1) / step, KOKKOS_LAMBDA(int i) { buffer(first + i * step) = first + i * step; });
}

void unpack(const Ints& buffer, const Ints& result) {
  parallel_for(
      "unpack", size, KOKKOS_LAMBDA(int i) { result(i) = buffer(i); });
}

// Gives the transfer a buffer that a kernel is packing and an unwritten one, of which it must write `received` items.
void expect_fence_before(const std::string& function, void (*transfer)(int* sent, int* room), int received = size) {
  const auto program = [&](bool buggy) {
    const Ints sent("sent", size), room(unwritten("room"), size);
    pack(sent);
    if (!buggy) Kokkos::fence();
    transfer(sent.data(), room.data());
    EXPECT_EQ(count_failures<Kokkos::DefaultExecutionSpace>(
                  received, KOKKOS_LAMBDA(long i) { return room(i) == i; }),
              0);
  };
  EXPECT_EXIT(program(true), testing::ExitedWithCode(EXIT_FAILURE),
              "^granum: missing fence before an MPI call: View \"sent\".*" + function +
                  " reads it at [^\n]*buffers.cpp:.*\"pack\", iteration ., wrote it at [^\n]*buffers.cpp:");
  program(false);
}

const int counts[] = {size}, offsets[] = {0};

TEST(CheckedMpiDeathTest, PointToPoint) {
  expect_fence_before("MPI_Sendrecv", [](int* sent, int* room) {
    MPI_Sendrecv(sent, size, MPI_INT, 0, 0, room, size, MPI_INT, MPI_ANY_SOURCE, 0, self, MPI_STATUS_IGNORE);
  });
  expect_fence_before("MPI_Startall", [](int* sent, int* room) {
    MPI_Request requests[2];
    MPI_Recv_init(room, size, MPI_INT, 0, 0, self, &requests[0]);
    MPI_Send_init(sent, size, MPI_INT, 0, 0, self, &requests[1]);
    MPI_Startall(2, requests);
    for (int done = 0, index = 0; done < 2; ++done) MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    for (MPI_Request& request : requests) MPI_Request_free(&request);
  });
}

TEST(CheckedMpiDeathTest, Collectives) {
  expect_fence_before("MPI_Allreduce",
                      [](int* sent, int* room) { MPI_Allreduce(sent, room, size, MPI_INT, MPI_SUM, self); });
  expect_fence_before("MPI_Scatterv", [](int* sent, int* room) {
    MPI_Scatterv(sent, counts, offsets, MPI_INT, room, size, MPI_INT, 0, self);
  });
  expect_fence_before("MPI_Ialltoallw", [](int* sent, int* room) {
    MPI_Datatype types[] = {MPI_INT};
    MPI_Request request;
    MPI_Ialltoallw(sent, counts, offsets, types, room, counts, offsets, types, self, &request);
    for (int is_done = 0; is_done == 0;) MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  });
  expect_fence_before(
      "MPI_Neighbor_allgather",
      [](int* sent, int* room) {
        const int one = 1;
        MPI_Comm ring;
        MPI_Cart_create(self, 1, &one, &one, 0, &ring);
        MPI_Neighbor_allgather(sent, size / 2, MPI_INT, room, size / 2, MPI_INT, ring);
        MPI_Comm_free(&ring);
      },
      size / 2);
}

TEST_FINDING(ReceiveWhileAKernelReads,
             "missing fence before an MPI call: View \"halo\".*MPI_Irecv writes it.*\"unpack\"") {
  const Ints halo("halo", size), result("result", size);
  const int values[size] = {};
  unpack(halo, result);
  if (!buggy) Kokkos::fence();
  MPI_Request request;
  MPI_Irecv(halo.data(), size, MPI_INT, 0, 0, self, &request);
  MPI_Send(values, size, MPI_INT, 0, 0, self);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

TEST_FINDING(
    KernelReadsBeforeTheWait,
    "use of a buffer that MPI has not finished with: View \"halo\".*\"unpack\".*MPI_Irecv began to write it at "
    "[^\n]*buffers.cpp:") {
  const Ints halo("halo", size), result("result", size);
  const int values[size] = {7};
  MPI_Request requests[2];
  MPI_Irecv(halo.data(), size, MPI_INT, 0, 0, self, &requests[0]);
  MPI_Isend(values, size, MPI_INT, 0, 0, self, &requests[1]);
  if (buggy) unpack(halo, result);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  unpack(halo, result);
  EXPECT_EQ(on_host(result)(0), 7);
}

TEST_FINDING(KernelWritesInsideADerivedType,
             "use of a buffer that MPI has not finished with: View \"grid\" at index \\([024]\\)") {
  const Ints grid("grid", size);
  const int values[size / 2] = {};
  MPI_Datatype column;
  MPI_Type_vector(size / 2, 1, 2, MPI_INT, &column);
  MPI_Type_commit(&column);
  MPI_Request requests[2];
  MPI_Irecv(grid.data(), 1, column, 0, 0, self, &requests[0]);
  MPI_Irecv(grid.data(), size, MPI_INT, MPI_PROC_NULL, 0, self, &requests[1]);
  pack(grid, buggy ? 0 : 1, 2);
  MPI_Send(values, size / 2, MPI_INT, 0, 0, self);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
}

TEST_FINDING(KernelReadsBeforeTheWindowIsFlushed, "use of a buffer that MPI has not finished with.*MPI_Get began") {
  const Ints fetched("fetched", size), result("result", size);
  int* exposed = nullptr;
  MPI_Win window;
  MPI_Win_allocate(size * sizeof(int), sizeof(int), MPI_INFO_NULL, self, &exposed, &window);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
  MPI_Get(fetched.data(), size, MPI_INT, 0, 0, size, MPI_INT, window);
  if (!buggy) MPI_Win_flush(0, window);
  unpack(fetched, result);
  MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
}

TEST_FINDING(StaleMirrorIsSent, "read of stale data on the host.*MPI_Bcast reads it.*\"pack\" last wrote") {
  const Ints buffer("buffer", size);
  const auto mirror = Kokkos::create_mirror_view(buffer);
  pack(buffer);
  buggy ? Kokkos::fence() : Kokkos::deep_copy(mirror, buffer);
  MPI_Bcast(mirror.data(), size, MPI_INT, 0, self);
}

TEST_FINDING(ReceivedMirrorIsNotCopied, "read of stale data on the device.*\"unpack\".*MPI_Gather last wrote") {
  const Ints buffer("buffer", size), result("result", size);
  const auto mirror = Kokkos::create_mirror_view(buffer);
  const int values[size] = {1};
  MPI_Gather(values, size, MPI_INT, mirror.data(), size, MPI_INT, 0, self);
  if (!buggy) Kokkos::deep_copy(buffer, mirror);
  unpack(buffer, result);
}

class MpiEnvironment : public testing::Environment {
  // A death test's child would otherwise try to join the job that its parent has started.
  void SetUp() override {
    const std::vector<std::string> before = variables();
    MPI_Init(nullptr, nullptr);
    for (const std::string& variable : variables())
      if (std::ranges::count(before, variable) == 0) unsetenv(variable.substr(0, variable.find('=')).c_str());
  }
  void TearDown() override { MPI_Finalize(); }

  static std::vector<std::string> variables() {
    std::vector<std::string> all;
    for (char** variable = environ; *variable != nullptr; ++variable) all.emplace_back(*variable);
    return all;
  }
};
const auto* const environment = testing::AddGlobalTestEnvironment(new MpiEnvironment);

}  // namespace
