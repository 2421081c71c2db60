// Saves a View in version 1.0 of NumPy's format.
#include <algorithm>
#include <bit>
#include <vector>

#include <granum/base/failure.hpp>
#include <granum/runtime/inspect.hpp>
#include <granum/utility/divisor.hpp>

#include "copy/plan.hpp"
#include "inspect/host_copy.hpp"
#include "inspect/replacing_file.hpp"

namespace granum::detail {
namespace {

// Larger pieces take more host memory, and smaller ones more waits.
constexpr std::size_t max_piece_bytes = std::size_t{4} << 20;

std::string npy_header(const ViewDescriptor& view, NumberKind kind, bool first_fastest) {
  std::string text = std::string("{'descr': '") + (std::endian::native == std::endian::little ? '<' : '>') +
                     static_cast<char>(kind) + std::to_string(view.element_bytes) +
                     "', 'fortran_order': " + (first_fastest ? "True" : "False") + ", 'shape': (";
  for (int r = 0; r < view.rank; ++r) text += std::to_string(view.extent[r]) + ", ";
  text += ")}";
  // The elements start at a multiple of 64 bytes.
  const std::string magic("\x93NUMPY\1\0", 8);
  const std::size_t before_text = magic.size() + 2;
  text.resize(round_up(before_text + text.size() + 1, std::size_t{64}) - before_text, ' ');
  text.back() = '\n';
  return magic + static_cast<char>(text.size() % 256) + static_cast<char>(text.size() / 256) + text;
}

// Writes the elements with the last index fastest. The dimensions before `dimension` have one index each.
void write_elements(ReplacingFile& file, std::vector<char>& buffer, const ViewDescriptor& view, int dimension = 0) {
  const std::size_t bytes = count_elements(view) * view.element_bytes;
  if (bytes <= buffer.size()) {
    copy_bytes({}, packed_on_host(view, buffer.data()), view);
    return file.write({buffer.data(), bytes});
  }
  const std::size_t extent = view.extent[dimension];
  const std::size_t step = std::max<std::size_t>(buffer.size() / (bytes / extent), 1);
  for (std::size_t first = 0; first < extent; first += step)
    write_elements(file, buffer, narrowed(view, dimension, first, std::min(step, extent - first)), dimension + 1);
}

}  // namespace

void save_view(const std::filesystem::path& path, const ViewDescriptor& view, NumberKind kind) try {
  if (view.data == nullptr && count_elements(view) > 0)
    raise("save_npy: the View for \"%s\" has no memory; allocate it first", path.c_str());
  // The file follows the View's own order, which is far quicker to read. NumPy's indices are the same either way.
  const bool first_fastest = view.rank > 1 && view.stride[0] < view.stride[view.rank - 1];
  ViewDescriptor ordered = view;
  if (first_fastest) {
    std::reverse(ordered.extent, ordered.extent + view.rank);
    std::reverse(ordered.stride, ordered.stride + view.rank);
  }
  ReplacingFile file(path);
  file.write(npy_header(view, kind, first_fastest));
  std::vector<char> buffer(std::min(count_elements(view) * view.element_bytes, max_piece_bytes));
  if (!buffer.empty()) write_elements(file, buffer, ordered);
  file.commit();
} catch (const std::system_error& error) {
  raise("save_npy: cannot write \"%s\" (%s); name a regular file in a folder that you may write to and that has room",
        path.c_str(), error.code().message().c_str());
}

}  // namespace granum::detail
