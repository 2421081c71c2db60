// Reads PTX from a fat binary. NVIDIA does not document the layout, so anything unexpected is refused.
#include "cuda/specialize/fatbin.hpp"

#include <fatbinary_section.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "cuda/specialize/refusal.hpp"

namespace granum::detail::cuda {
namespace {

struct FileHeader {
  static constexpr std::uint32_t expected_magic = 0xBA55ED50;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t payload_bytes;
};

// An image is the machine code or the PTX for one architecture.
struct ImageHeader {
  static constexpr std::uint16_t ptx_kind = 1;
  static constexpr std::uint64_t lz4_flag = 0x2000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t packed_bytes;  // 0 if it is not compressed
  std::uint32_t options_at;    // the offset of a Text in the header, or 0
  std::uint32_t code_version;
  std::uint32_t architecture;
  std::uint64_t file_name;
  std::uint64_t flags;
  std::uint64_t unused;
  std::uint64_t unpacked_bytes;
};

struct Text {
  std::uint32_t at;
  std::uint32_t bytes;
};

void require(bool holds) {
  if (!holds) throw Refusal("its PTX is stored in an unknown format");
}

std::string_view take(std::string_view& bytes, std::size_t count) {
  require(count <= bytes.size());
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class T>
T read(std::string_view bytes, std::size_t at = 0) {
  take(bytes, at);
  T value;
  std::memcpy(&value, take(bytes, sizeof value).data(), sizeof value);
  return value;
}

// An LZ4 block alternates between literal bytes and a repeat of earlier output.
std::string unpack_lz4(std::string_view packed, std::size_t bytes) {
  const auto next = [&]() -> std::size_t { return static_cast<unsigned char>(take(packed, 1)[0]); };
  const auto length = [&](std::size_t sum) {
    if (sum == 15)
      for (std::size_t more = 255; more == 255; sum += more) more = next();
    return sum;
  };
  std::string text;
  text.reserve(bytes);
  while (true) {
    const std::size_t token = next();
    text += take(packed, length(token >> 4));
    if (packed.empty()) break;
    const std::size_t distance = read<std::uint16_t>(take(packed, 2));
    require(distance > 0 && distance <= text.size() && text.size() < bytes);
    // A repeat may overlap its own output.
    const std::size_t from = text.size() - distance;
    for (const std::size_t end = text.size() + length(token & 15) + 4; text.size() < end;)
      text.append(text, from, end - text.size());
  }
  require(text.size() == bytes);
  return text;
}

Ptx unpack(const ImageHeader& image, std::string_view header, std::string_view payload) {
  if (image.packed_bytes != 0 && (image.flags & ImageHeader::lz4_flag) == 0)
    throw Refusal("its file was compiled without --compress-mode=speed");
  Ptx ptx;
  ptx.text = image.packed_bytes != 0 ? unpack_lz4(take(payload, image.packed_bytes), image.unpacked_bytes) : payload;
  ptx.text.resize(std::strlen(ptx.text.c_str()));
  if (image.options_at != 0) {
    const auto options = read<Text>(header, image.options_at);
    take(header, options.at);
    ptx.options = take(header, options.bytes);
  }
  return ptx;
}

}  // namespace

Ptx read_ptx(const void* wrapper, int architecture) {
  const auto& registered = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
  require(registered.magic == FATBINC_MAGIC && registered.version == FATBINC_VERSION);
  const auto* const start = reinterpret_cast<const char*>(registered.data);
  const auto file = read<FileHeader>({start, sizeof(FileHeader)});
  require(file.magic == FileHeader::expected_magic && file.version == 1);

  std::optional<Ptx> found;
  for (std::string_view images(start + file.header_bytes, file.payload_bytes); !images.empty();) {
    const auto image = read<ImageHeader>(images);
    require(image.header_bytes >= sizeof image);
    const std::string_view header = take(images, image.header_bytes);
    const std::string_view payload = take(images, image.payload_bytes);
    if (image.kind != ImageHeader::ptx_kind || static_cast<int>(image.architecture) != architecture) continue;
    if (found) throw Refusal("its file has PTX for two kinds of this architecture");
    found = unpack(image, header, payload);
  }
  if (!found) throw Refusal("its file was compiled without PTX for this architecture");
  return std::move(*found);
}

}  // namespace granum::detail::cuda
