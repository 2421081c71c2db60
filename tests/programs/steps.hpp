// The steps of generated programs. Each does the same to Views and to a plain serial model of them.
#pragma once

#include <Kokkos_Sort.hpp>
#include <granum/copy.hpp>

#include <algorithm>
#include <functional>
#include <memory>

#include "support/team_shapes.hpp"

namespace programs {

// Sums wrap, so every order gives the same result.
using Word = std::uint64_t;

template <class Exec>
using Matrix = Kokkos::View<Word**, Kokkos::LayoutStride, Exec>;

// What one allocation should hold, row after row.
struct Model {
  int rows;
  int columns;
  std::vector<Word> words = std::vector<Word>(rows * columns);
  int last_instance = 0;
};

// A rectangle of an allocation.
template <class Exec>
struct Window {
  int rows() const { return view.extent_int(0); }
  int columns() const { return view.extent_int(1); }
  Word& expected(int i, int j) const { return model->words[(row + i) * model->columns + column + j]; }

  Window part(int first_row, int first_column, int height, int width) const {
    return {
        Kokkos::subview(view, std::pair(first_row, first_row + height), std::pair(first_column, first_column + width)),
        model, row + first_row, column + first_column};
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int i = 0; i < rows(); ++i)
      for (int j = 0; j < columns(); ++j) visit(i, j);
  }

  std::vector<Word> all_expected() const {
    std::vector<Word> words;
    for_each([&](int i, int j) { words.push_back(expected(i, j)); });
    return words;
  }

  Matrix<Exec> view;
  std::shared_ptr<Model> model;
  int row = 0;
  int column = 0;
};

template <class Exec>
struct Step {
  std::vector<std::shared_ptr<Model>> touched;
  std::function<void(const Exec&)> run;
  std::function<void()> model;
};

template <class Exec>
struct Stir {
  KOKKOS_FUNCTION void operator()(int i, int j) const {
    view(i, j) = view(i, j) * 3 + test::noise(seed + 1000 * i + j);
  }
  Matrix<Exec> view;
  Word seed;
};

template <class Exec>
struct SumAndMost {
  KOKKOS_FUNCTION void operator()(int i, int j, Word& sum) const { sum += view(i, j); }
  KOKKOS_FUNCTION void operator()(int i, int j, Word& sum, Word& most) const {
    sum += view(i, j);
    most = Kokkos::max(most, view(i, j));
  }
  Matrix<Exec> view;
};

template <class Exec>
struct RunningSum {
  KOKKOS_FUNCTION void operator()(int k, Word& sum, bool final) const {
    Word& word = view(k / view.extent(1), k % view.extent(1));
    sum += word;
    if (final) word = sum;
  }
  Matrix<Exec> view;
};

// Each team reverses a row through its scratch, and adds the row's sum to it.
template <class Exec>
struct ReverseRows {
  KOKKOS_FUNCTION void operator()(const test::Member<Exec>& team) const {
    const int i = team.league_rank();
    const int n = view.extent_int(1);
    const Kokkos::View<Word*, typename Exec::scratch_memory_space> staged(team.team_scratch(level), n);
    Word sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorRange(team, n), [&](int j, Word& part) { part += staged(j) = view(i, j); }, sum);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n), [&](int j) { view(i, j) = staged(n - 1 - j) + sum; });
  }
  Matrix<Exec> view;
  int level;
};

template <class Exec>
auto cells_of(const Exec& exec, const Matrix<Exec>& view) {
  return Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>(exec, {0, 0}, {view.extent_int(0), view.extent_int(1)});
}

template <class Exec>
Step<Exec> fill(const Window<Exec>& to, Word value) {
  return {{to.model},
          [=](const Exec& exec) { Kokkos::deep_copy(exec, to.view, value); },
          [=] { to.for_each([&](int i, int j) { to.expected(i, j) = value; }); }};
}

template <class Exec>
Step<Exec> copy_window(const Window<Exec>& to, const Window<Exec>& from) {
  return {{to.model, from.model},
          [=](const Exec& exec) { Kokkos::deep_copy(exec, to.view, from.view); },
          [=] {
            const auto words = from.all_expected();
            to.for_each([&](int i, int j) { to.expected(i, j) = words[i * to.columns() + j]; });
          }};
}

template <class Exec>
Step<Exec> stir(const Window<Exec>& window, Word seed) {
  return {{window.model},
          [=](const Exec& exec) {
            Kokkos::parallel_for(cells_of(exec, window.view), Stir<Exec>{window.view, seed});
          },
          [=] {
            window.for_each([&](int i, int j) {
              window.expected(i, j) = window.expected(i, j) * 3 + test::noise(seed + 1000 * i + j);
            });
          }};
}

// `total` is one element of another allocation.
template <class Exec>
Step<Exec> sum_into(const Window<Exec>& total, const Window<Exec>& window) {
  return {{total.model, window.model},
          [=](const Exec& exec) {
            Kokkos::parallel_reduce(cells_of(exec, window.view), SumAndMost<Exec>{window.view},
                                    Kokkos::subview(total.view, 0, 0));
          },
          [=] {
            total.expected(0, 0) = 0;
            window.for_each([&](int i, int j) { total.expected(0, 0) += window.expected(i, j); });
          }};
}

template <class Exec>
Step<Exec> scan(const Window<Exec>& window) {
  return {{window.model},
          [=](const Exec& exec) {
            Kokkos::parallel_scan(Kokkos::RangePolicy<Exec>(exec, 0, window.view.size()),
                                  RunningSum<Exec>{window.view});
          },
          [=] {
            Word sum = 0;
            window.for_each([&](int i, int j) { window.expected(i, j) = sum += window.expected(i, j); });
          }};
}

template <class Exec>
Step<Exec> reverse_rows(const Window<Exec>& window, int level, int lanes) {
  return {{window.model},
          [=](const Exec& exec) {
            Kokkos::TeamPolicy<Exec> teams(exec, window.rows(), Kokkos::AUTO, lanes);
            teams.set_scratch_size(level, Kokkos::PerTeam(window.columns() * sizeof(Word)));
            Kokkos::parallel_for(teams, ReverseRows<Exec>{window.view, level});
          },
          [=] {
            const auto words = window.all_expected();
            const int n = window.columns();
            std::vector<Word> sums(window.rows());
            window.for_each([&](int i, int j) { sums[i] += words[i * n + j]; });
            window.for_each([&](int i, int j) { window.expected(i, j) = words[i * n + n - 1 - j] + sums[i]; });
          }};
}

struct Descending {
  KOKKOS_FUNCTION bool operator()(Word a, Word b) const { return a > b; }
};

// It allocates, so it cannot be captured.
template <class Exec>
Step<Exec> sort_first_column(const Window<Exec>& window, bool descending) {
  return {{window.model},
          [=](const Exec& exec) {
            const auto column = Kokkos::subview(window.view, Kokkos::ALL, 0);
            descending ? Kokkos::sort(exec, column, Descending()) : Kokkos::sort(exec, column);
          },
          [=] {
            auto words = window.part(0, 0, window.rows(), 1).all_expected();
            std::ranges::sort(words);
            if (descending) std::ranges::reverse(words);
            for (int i = 0; i < window.rows(); ++i) window.expected(i, 0) = words[i];
          }};
}

}  // namespace programs
