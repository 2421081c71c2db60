// granum::print and granum::save_npy. tests/python compares both with NumPy.
#include <sys/resource.h>
#include <sys/stat.h>

#include <Kokkos_DynRankView.hpp>
#include <Kokkos_OffsetView.hpp>
#include <granum/inspect.hpp>

#include <csignal>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "support/every_space.hpp"

namespace {

namespace fs = std::filesystem;
using test::mentions;
using test::thrown_by;

// Element (i, j) is 10000 i + j.
template <class Exec, class Layout>
auto numbered_grid(int rows, int columns) {
  const Kokkos::View<int**, Layout, Exec> grid("grid", rows, columns);
  const auto mirror = Kokkos::create_mirror_view(grid);
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j) mirror(i, j) = 10000 * i + j;
  Kokkos::deep_copy(grid, mirror);
  return grid;
}

template <class View>
std::string printed(const View& view) {
  std::ostringstream text;
  granum::print(view, text << std::setprecision(3));
  return text.str();
}

template <class View>
std::string printed_elements(const View& view) {
  const std::string text = printed(view);
  return text.substr(text.find('\n') + 1);
}

TEST_EVERY_SPACE(Print, ShortensALargeViewOfAnyLayout) {
  const auto left = numbered_grid<Exec, Kokkos::LayoutLeft>(7, 200);
  EXPECT_EQ(printed(left), std::string("View \"grid\" of 7 x 200 in ") + Exec::memory_space::name() + R"( memory
[[    0     1     2 ...   197   198   199]
 [10000 10001 10002 ... 10197 10198 10199]
 [20000 20001 20002 ... 20197 20198 20199]
 ...
 [40000 40001 40002 ... 40197 40198 40199]
 [50000 50001 50002 ... 50197 50198 50199]
 [60000 60001 60002 ... 60197 60198 60199]]
)");
  EXPECT_EQ(printed(numbered_grid<Exec, Kokkos::LayoutRight>(7, 200)), printed(left));
  EXPECT_EQ(printed_elements(Kokkos::subview(left, 1, std::pair(4, 7))), "[10004 10005 10006]\n");
  EXPECT_EQ(printed_elements(Kokkos::subview(left, 6, 5)), "60005\n");
}

TEST_EVERY_SPACE(Print, TakesOtherElementsAndContainers) {
  const Kokkos::View<Kokkos::complex<double>[2], Exec> complex("complex");
  Kokkos::deep_copy(complex, Kokkos::complex<double>(1.0 / 3, -2));
  EXPECT_EQ(printed_elements(complex), "[(0.333,-2) (0.333,-2)]\n");
  EXPECT_EQ(printed_elements(Kokkos::View<char*, Exec>("bytes", 2)), "[0 0]\n");
  EXPECT_EQ(printed_elements(Kokkos::View<Kokkos::Experimental::half_t*, Exec>("halves", 1)), "[0]\n");
  EXPECT_EQ(printed_elements(Kokkos::View<float**, Exec>("empty", 0, 4)), "[]\n");
  EXPECT_EQ(printed_elements(Kokkos::View<float[3], Exec>()), "[]\n");
  const auto grid = numbered_grid<Exec, Kokkos::LayoutRight>(2, 3);
  EXPECT_EQ(printed(Kokkos::DynRankView<int, Kokkos::LayoutRight, Exec>(grid)), printed(grid));
  EXPECT_EQ(printed(Kokkos::Experimental::OffsetView<int**, Kokkos::LayoutRight, Exec>(grid, {-1, 5})), printed(grid));
}

struct NpyFolder {
  NpyFolder() { fs::create_directory(path); }
  ~NpyFolder() { fs::remove_all(path); }
  std::string bytes() const { return (std::ostringstream() << std::ifstream(file).rdbuf()).str(); }
  long file_count() const { return std::distance(fs::directory_iterator(path), {}); }

  const fs::path path = testing::TempDir() + "granum npy " + std::to_string(getpid());
  const fs::path file = path / "a.npy";
};

template <class Exec, class Layout>
void expect_saved_in_pieces(int rows, int columns) {
  constexpr bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  const NpyFolder folder;
  const auto whole = numbered_grid<Exec, Layout>(rows + 1, columns + 2);
  granum::save_npy(folder.file, Kokkos::subview(whole, std::pair(1, rows + 1), std::pair(2, columns + 2)));
  const std::string bytes = folder.bytes();
  constexpr std::size_t header_bytes = 128;
  EXPECT_THAT(bytes.substr(0, header_bytes), mentions("\x93NUMPY", "'<i4'", is_left ? "True" : "False",
                                                      std::to_string(rows) + ", " + std::to_string(columns) + ", )"));
  std::vector<int> expected(std::size_t{1} * rows * columns);
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j) expected[is_left ? j * rows + i : i * columns + j] = 10000 * (i + 1) + j + 2;
  EXPECT_TRUE(bytes.substr(header_bytes) ==
              std::string_view(reinterpret_cast<const char*>(expected.data()), expected.size() * sizeof(int)));
}

TEST_EVERY_SPACE(SaveNpy, WritesASubviewThatIsLargerThanItsBuffer) {
  expect_saved_in_pieces<Exec, Kokkos::LayoutLeft>(1100, 1001);
  expect_saved_in_pieces<Exec, Kokkos::LayoutRight>(2, 1'100'000);
}

TEST(SaveNpy, AFailedWriteLeavesTheOldFile) {
  const NpyFolder folder;
  std::ofstream(folder.file) << "old";
  const Kokkos::View<int*, Kokkos::HostSpace> large("large", 100'000);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{4096, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = thrown_by([&] { granum::save_npy(folder.file, large); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, mentions(folder.file.string(), "File too large"));
  EXPECT_THAT(thrown_by([&] { granum::save_npy(folder.file, Kokkos::View<int[3]>()); }), mentions("has no memory"));
  EXPECT_EQ(folder.bytes(), "old");
  EXPECT_EQ(folder.file_count(), 1);
}

TEST(SaveNpy, ReplacesOnlyTheContentsOfARegularFile) {
  const NpyFolder folder;
  const Kokkos::View<int, Kokkos::HostSpace> zero("zero");
  const auto failure = [&](const fs::path& path) { return thrown_by([&] { granum::save_npy(path, zero); }); };
  EXPECT_THAT(failure(folder.path / "no/a.npy"), mentions("no/a.npy", "No such file"));
  EXPECT_THAT(failure(folder.path), mentions("Is a directory"));
  ASSERT_EQ(mkfifo((folder.path / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(failure(folder.path / "pipe"), mentions("regular file"));
  EXPECT_TRUE(fs::is_fifo(folder.path / "pipe"));

  std::ofstream(folder.file) << "old";
  const fs::perms only_mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.file, only_mine);
  fs::create_symlink("a.npy", folder.path / "link");
  granum::save_npy(folder.path / "link", zero);
  EXPECT_THAT(folder.bytes(), mentions("'shape': ()"));
  EXPECT_EQ(fs::status(folder.file).permissions(), only_mine);
  EXPECT_EQ(folder.file_count(), 3);
}

}  // namespace
