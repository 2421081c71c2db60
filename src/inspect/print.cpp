// Prints a View as NumPy prints an array.
#include <algorithm>
#include <ostream>
#include <sstream>
#include <vector>

#include <granum/runtime/inspect.hpp>

#include "copy/plan.hpp"
#include "inspect/host_copy.hpp"
#include "memory/allocation.hpp"

namespace granum::detail {
namespace {

// NumPy's defaults.
constexpr std::size_t most_shown_whole = 1000;
constexpr std::size_t edge_items = 3;
constexpr std::size_t line_width = 75;

// Copies only the edges of each dimension that is shorter in `shown`, so that a large View on a GPU prints at once.
void fetch_edges(const ViewDescriptor& shown, const ViewDescriptor& view, int dimension = 0) {
  if (dimension == view.rank) return copy_bytes({}, shown, view);
  if (shown.extent[dimension] == view.extent[dimension]) return fetch_edges(shown, view, dimension + 1);
  for (const std::size_t end : {0, 1})
    fetch_edges(narrowed(shown, dimension, end * edge_items, edge_items),
                narrowed(view, dimension, end * (view.extent[dimension] - edge_items), edge_items), dimension + 1);
}

class ArrayText {
 public:
  ArrayText(const ViewDescriptor& view, const std::ostream& format, ElementPrinter print_element)
      : view_(view), shown_(view) {
    if (count_elements(view) > most_shown_whole)
      for (std::size_t& extent : shown_.extent) extent = std::min(extent, 2 * edge_items);
    std::vector<char> elements(count_elements(shown_) * view.element_bytes);
    fetch_edges(packed_on_host(shown_, elements.data()), view);

    std::ostringstream word;
    word.copyfmt(format);
    for (std::size_t at = 0; at < elements.size(); at += view.element_bytes) {
      word.str({});
      print_element(word, &elements[at]);
      width_ = std::max(width_, words_.emplace_back(word.str()).size());
    }
    add_part(0);
  }

  const std::string& text() const { return text_; }

 private:
  void add_separator(int dimension, std::size_t next_width) {
    const std::size_t column = text_.size() - (text_.rfind('\n') + 1);
    const bool is_last = dimension == view_.rank - 1;
    if (is_last && column + 1 + next_width + view_.rank <= line_width)
      text_ += ' ';
    else
      text_.append(std::max(view_.rank - 1 - dimension, 1), '\n').append(dimension + 1, ' ');
  }

  void add_part(int dimension) {
    if (dimension == view_.rank) {
      const std::string& word = words_[next_word_++];
      text_.append(width_ - word.size(), ' ').append(word);
      return;
    }
    text_ += '[';
    for (std::size_t i = 0; i < shown_.extent[dimension]; ++i) {
      if (i == edge_items && shown_.extent[dimension] < view_.extent[dimension]) {
        add_separator(dimension, 3);
        text_ += "...";
      }
      if (i > 0) add_separator(dimension, width_);
      add_part(dimension + 1);
    }
    text_ += ']';
  }

  const ViewDescriptor& view_;
  ViewDescriptor shown_;
  std::vector<std::string> words_;
  std::size_t width_ = 0;
  std::size_t next_word_ = 0;
  std::string text_;
};

}  // namespace

void print_view(std::ostream& out, const ViewDescriptor& view, ElementPrinter print_element) {
  std::string text = view.owner != nullptr ? "View \"" + std::string(label_of(view.owner)) + '"' : "View";
  if (view.rank > 0) text += " of " + extents_text(view.rank, view.extent);
  text += std::string(" in ") + space_name(view) + " memory\n";
  text += has_elements(view) ? ArrayText(view, out, print_element).text() : "[]";
  // One write keeps the lines of several MPI ranks apart.
  out << text + '\n' << std::flush;
}

}  // namespace granum::detail
