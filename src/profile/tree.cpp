// The profiler's tree of regions, with the calls and seconds of what ran in each.
#include "profile/tree.hpp"

#include <algorithm>
#include <functional>

namespace granum::detail::profile {
namespace {

// Some programs put the step's number in a label, or never pop a region. Their tree must not grow for ever.
constexpr std::size_t max_nodes = 4096;
constexpr int max_depth = 32;

std::vector<Row> rows_under(const Node& region) {
  std::vector<Row> rows;
  for (const auto& [key, node] : region.children) {
    const auto& [kind, backend, name] = key;
    Row& row = rows.emplace_back(Row{kind_names[static_cast<int>(kind)], backend, name, node.calls, node.own_seconds});
    if (node.children.empty()) continue;
    row.children = rows_under(node);
    row.seconds = 0;
    for (const Row& child : row.children) row.seconds += child.seconds;
  }
  if (region.own_seconds > 0) rows.push_back({"outside", "", "(outside kernels)", 0, region.own_seconds});
  std::ranges::sort(rows, std::greater(), &Row::seconds);
  return rows;
}

}  // namespace

Node& Tree::child(Node& region, const Span& span) {
  const bool is_region = span.kind == Kind::region;
  if (is_region && region.depth == max_depth) return region;
  Node::Key key(span.kind, is_region ? "" : backend_name(span.instance), span.name);
  if (size_ >= max_nodes && !region.children.contains(key)) std::get<std::string>(key) = "(further labels)";
  const auto [found, is_new] = region.children.try_emplace(std::move(key));
  found->second.depth = region.depth + 1;
  size_ += is_new ? 1 : 0;
  return found->second;
}

std::vector<Row> Tree::rows() const { return rows_under(root_); }

}  // namespace granum::detail::profile
