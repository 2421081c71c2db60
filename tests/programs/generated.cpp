// Seeded random programs, judged by a serial model. GRANUM_TEST_PROGRAMS says how many to run.
#include <Kokkos_Graph.hpp>
#include <granum/event.hpp>

#include <numeric>
#include <random>

#include "steps.hpp"

namespace programs {
namespace {

template <class Exec>
class Program {
 public:
  explicit Program(unsigned seed) : random_(seed), instances_{Exec()} {
    for (const Exec& part : Kokkos::Experimental::partition_space(Exec(), 1, 1)) instances_.push_back(part);
    for (Array& array : arrays_) allocate(array);
  }

  void run(int actions) {
    for (int action = 0; action < actions && !testing::Test::HasFailure(); ++action) act();
    for (Array& array : arrays_) expect_contents(whole(array));
  }

 private:
  using Graph = Kokkos::Experimental::Graph<Exec>;

  struct Array {
    // nvcc 12.2 cannot compile g++ 12's std::variant of these.
    template <class Action>
    void visit(const Action& action) {
      is_left ? action(left) : action(right);
    }

    Kokkos::View<Word**, Kokkos::LayoutLeft, Exec> left;
    Kokkos::View<Word**, Kokkos::LayoutRight, Exec> right;
    bool is_left = true;
    std::shared_ptr<Model> model;
  };

  int below(int limit) { return static_cast<int>(random_() % limit); }

  // Mostly small. Some are large enough for several blocks, staged transfers and the cache.
  Model random_shape() {
    const int longest = below(8) != 0 ? 20 : granum::detail::is_checked ? 70 : 900;
    if (below(6) == 0) return {1 + below(longest * longest / 2), 1 + below(2)};
    return {1 + below(longest), 1 + below(longest)};
  }

  // The old allocation goes with no fence, whatever still uses it.
  void allocate(Array& array) {
    array.model = std::make_shared<Model>(random_shape());
    const Exec exec = after_users({array.model});
    array.visit([](auto& view) { view = {}; });
    array.is_left = below(2) == 0;
    array.visit([&]<class V>(V& view) {
      view = V(Kokkos::view_alloc("array", exec), array.model->rows, array.model->columns);
    });
  }

  void reshape(Array& array) {
    const Window<Exec> old{{}, array.model};
    const auto next = std::make_shared<Model>(random_shape());
    if (next->rows == old.model->rows && next->columns == old.model->columns) return;
    const Exec exec = after_users({old.model, next});
    const int way = below(3);
    array.visit([&](auto& view) {
      if (way == 0) Kokkos::realloc(Kokkos::view_alloc(exec), view, next->rows, next->columns);
      if (way == 1) Kokkos::resize(Kokkos::view_alloc(exec), view, next->rows, next->columns);
      if (way == 2) Kokkos::resize(view, next->rows, next->columns);
    });
    for (int i = 0; way != 0 && i < std::min(next->rows, old.model->rows); ++i)
      for (int j = 0; j < std::min(next->columns, old.model->columns); ++j)
        next->words[i * next->columns + j] = old.expected(i, j);
    array.model = next;
  }

  static Window<Exec> whole(const Array& array) {
    return {array.is_left ? Matrix<Exec>(array.left) : Matrix<Exec>(array.right), array.model};
  }

  Window<Exec> placed(const Window<Exec>& in, int rows, int columns) {
    const int row = below(in.rows() - rows + 1);
    return in.part(row, below(in.columns() - columns + 1), rows, columns);
  }

  int length_within(int extent) { return below(2) == 0 ? extent : 1 + below(extent); }

  Window<Exec> random_window() {
    const Window<Exec> all = whole(arrays_[below(array_count)]);
    const int rows = length_within(all.rows());
    return placed(all, rows, length_within(all.columns()));
  }

  // One that can be captured.
  Step<Exec> random_step() {
    const Window<Exec> window = random_window();
    const Window<Exec> other = whole(arrays_[below(array_count)]);
    switch (below(7)) {
      case 0:
        return fill(window, below(2) == 0 ? 0 : random_());
      case 1:
      case 2: {
        const int rows = std::min(window.rows(), other.rows());
        const int columns = std::min(window.columns(), other.columns());
        return copy_window(window.part(0, 0, rows, columns), placed(other, rows, columns));
      }
      case 3:
        return scan(window);
      case 4: {
        const int level = below(2);
        return reverse_rows(window.part(0, 0, std::min(window.rows(), 30), window.columns()), level, 1 << below(4));
      }
      case 5:
        if (other.model != window.model) return sum_into(placed(other, 1, 1), window);
        [[fallthrough]];
      default:
        return stir(window, random_());
    }
  }

  // Picks an instance, and orders it after those that last used these allocations.
  Exec after_users(const std::vector<std::shared_ptr<Model>>& models) {
    const int chosen = below(std::ssize(instances_));
    for (const auto& model : models) {
      const int last = std::exchange(model->last_instance, chosen);
      if (last == chosen) continue;
      if (below(2) == 0)
        instances_[last].fence();
      else
        granum::Event(instances_[last]).wait(instances_[chosen]);
    }
    return instances_[chosen];
  }

  void take(const Step<Exec>& step) {
    step.run(after_users(step.touched));
    step.model();
  }

  // A chain of kernel nodes and, on a GPU, captures. It holds its Views, whatever becomes of the arrays.
  Step<Exec> random_graph() {
    const Exec exec = instances_[below(std::ssize(instances_))];
    const Graph graph(exec);
    auto node = graph.root_node();
    std::vector<Step<Exec>> steps;
    for (int count = 1 + below(4); count > 0; --count) {
      if constexpr (test::on_gpu<Exec>) {
        if (below(3) != 0) {
          const std::vector pair{random_step(), random_step()};
          node = node.cuda_capture(exec, [pair](const Exec& on) { pair[0].run(on), pair[1].run(on); });
          steps.insert(steps.end(), pair.begin(), pair.end());
          continue;
        }
      }
      const Window<Exec> window = random_window();
      const Word seed = random_();
      node = node.then_parallel_for(cells_of(exec, window.view), Stir<Exec>{window.view, seed});
      steps.push_back(stir(window, seed));
    }
    Step<Exec> all{{},
                   [graph](const Exec& on) { graph.submit(on); },
                   [steps] {
                     for (const Step<Exec>& step : steps) step.model();
                   }};
    for (const Step<Exec>& step : steps)
      all.touched.insert(all.touched.end(), step.touched.begin(), step.touched.end());
    return all;
  }

  void expect_contents(const Window<Exec>& window) {
    const Exec exec = after_users({window.model});
    std::vector<Word> seen(window.view.size());
    granum::copy(exec, host_matrix(seen, window), window.view);
    exec.fence();
    EXPECT_TRUE(seen == window.all_expected());
  }

  void upload(const Window<Exec>& window) {
    std::vector<Word> words;
    window.for_each([&](int i, int j) { words.push_back(window.expected(i, j) = random_()); });
    granum::copy(after_users({window.model}), window.view, host_matrix(words, window));
  }

  static auto host_matrix(std::vector<Word>& words, const Window<Exec>& like) {
    return Kokkos::View<Word**, Kokkos::LayoutRight, Kokkos::HostSpace>(words.data(), like.rows(), like.columns());
  }

  void expect_sum_and_most(const Window<Exec>& window) {
    Word sum = 1;
    Word most = 1;
    Kokkos::parallel_reduce(cells_of(after_users({window.model}), window.view), SumAndMost<Exec>{window.view}, sum,
                            Kokkos::Max<Word>(most));
    const auto words = window.all_expected();
    EXPECT_EQ(sum, std::accumulate(words.begin(), words.end(), Word{0}));
    EXPECT_EQ(most, std::ranges::max(words));
  }

  void act() {
    Step<Exec>& graph = graphs_[below(std::ssize(graphs_))];
    switch (below(16)) {
      case 0:
        return allocate(arrays_[below(array_count)]);
      case 1:
        return reshape(arrays_[below(array_count)]);
      case 2:
        return upload(random_window());
      case 3:
        return expect_contents(random_window());
      case 4:
        return expect_sum_and_most(random_window());
      case 5: {
        const bool descending = below(2) == 0;
        return take(sort_first_column(random_window(), descending));
      }
      case 6:
        graph = random_graph();
        return;
      case 7:
      case 8:
        if (graph.run) take(graph);
        return;
      default:
        return take(random_step());
    }
  }

  static constexpr int array_count = 4;

  std::mt19937_64 random_;
  std::vector<Exec> instances_;
  Array arrays_[array_count];
  Step<Exec> graphs_[2];
};

TEST_EVERY_SPACE(Programs, AgreeWithASerialModel) {
  const char* const asked = std::getenv("GRANUM_TEST_PROGRAMS");
  const int count = asked != nullptr ? std::atoi(asked) : 10;
  for (int seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Program<Exec>(seed).run(100);
  }
}

}  // namespace
}  // namespace programs
