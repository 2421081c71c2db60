// The profiler's tree of regions, with the calls and seconds of what ran in each.
#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "profile/span.hpp"

namespace granum::detail::profile {

struct Node {
  using Key = std::tuple<Kind, std::string_view, std::string>;  // with the back end and the name

  std::uint64_t calls = 0;
  // A region's own seconds are those in which it was the innermost one and no kernel or copy ran.
  double own_seconds = 0;
  int depth = 0;
  std::map<Key, Node> children = {};
};

// One line of a report. Its seconds include its children's, which come longest first.
struct Row {
  std::string_view kind;
  std::string_view backend;
  std::string name;
  std::uint64_t calls;
  double seconds;
  std::vector<Row> children = {};
};

class Tree {
 public:
  Node& root() { return root_; }
  // Finds or adds the node for a span.
  Node& child(Node& region, const Span& span);

  std::vector<Row> rows() const;

 private:
  Node root_;
  std::size_t size_ = 0;
};

}  // namespace granum::detail::profile
