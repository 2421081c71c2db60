// Lists the segments of the loaded program and its libraries.
#include "checked/images.hpp"

#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "checked/never_destroyed.hpp"
#include "checked/quiet.hpp"

namespace granum::detail::checked {
namespace {

struct ImageSegment {
  std::uintptr_t begin;
  std::uintptr_t end;
  bool is_writable;
  bool has_code;
};

// They do not overlap, and are sorted.
[[gnu::init_priority(101)]] NeverDestroyed<std::vector<ImageSegment>> segments_storage;
constinit std::vector<ImageSegment>& image_segments = segments_storage.value;

#ifdef __APPLE__
bool have_images_changed() {
  static std::uint32_t count = 0;
  return std::exchange(count, _dyld_image_count()) != _dyld_image_count();
}

void list_segments() {
  for (std::uint32_t image = 0; image < _dyld_image_count(); ++image) {
    const auto* const header = reinterpret_cast<const mach_header_64*>(_dyld_get_image_header(image));
    const char* command = reinterpret_cast<const char*>(header + 1);
    for (std::uint32_t c = 0; c < header->ncmds; ++c) {
      const auto& segment = *reinterpret_cast<const segment_command_64*>(command);
      command += segment.cmdsize;
      if (segment.cmd != LC_SEGMENT_64 || segment.initprot == 0) continue;
      const std::uintptr_t begin = segment.vmaddr + _dyld_get_image_vmaddr_slide(image);
      const bool is_writable = (segment.initprot & VM_PROT_WRITE) != 0 && (segment.flags & SG_READ_ONLY) == 0;
      image_segments.push_back({begin, begin + segment.vmsize, is_writable, (segment.initprot & VM_PROT_EXECUTE) != 0});
    }
  }
}
#else
bool have_images_changed() {
  const auto has_changed = [](dl_phdr_info* image, std::size_t, void*) {
    static unsigned long long changes = 0;
    return std::exchange(changes, image->dlpi_adds + image->dlpi_subs) != image->dlpi_adds + image->dlpi_subs ? 1 : -1;
  };
  return dl_iterate_phdr(has_changed, nullptr) > 0;
}

int add_segments(dl_phdr_info* image, std::size_t, void*) {
  const std::span headers(image->dlpi_phdr, image->dlpi_phnum);
  // Constants that hold addresses begin a writable segment, and are protected once they are relocated.
  const auto relocated = std::ranges::find(headers, PT_GNU_RELRO, &ElfW(Phdr)::p_type);
  for (const auto& header : headers) {
    if (header.p_type != PT_LOAD) continue;
    const std::uintptr_t begin = image->dlpi_addr + header.p_vaddr;
    const std::uintptr_t end = begin + header.p_memsz;
    std::uintptr_t writable = (header.p_flags & PF_W) != 0 ? begin : end;
    if (relocated != headers.end() && relocated->p_vaddr == header.p_vaddr)
      writable = std::min(end, begin + relocated->p_memsz);
    if (begin < writable) image_segments.push_back({begin, writable, false, (header.p_flags & PF_X) != 0});
    if (writable < end) image_segments.push_back({writable, end, true, false});
  }
  return 0;
}

void list_segments() { dl_iterate_phdr(add_segments, nullptr); }
#endif

const ImageSegment* segment_holding(std::uintptr_t address) {
  const Quiet quiet;
  const auto found = std::ranges::upper_bound(image_segments, address, {}, &ImageSegment::end);
  return found != image_segments.end() && found->begin <= address ? &*found : nullptr;
}

}  // namespace

void survey_images() {
  if (!have_images_changed()) return;
  image_segments.clear();
  list_segments();
  std::ranges::sort(image_segments, {}, &ImageSegment::end);
}

PlaceInImage place_in_image(const void* code) {
  const auto address = reinterpret_cast<std::uintptr_t>(code);
  Dl_info found;
#ifdef __APPLE__
  if (dladdr(code, &found) == 0) return {};
  for (std::uint32_t image = 0; image < _dyld_image_count(); ++image)
    if (_dyld_get_image_header(image) == found.dli_fbase)
      return {found.dli_fname, address - _dyld_get_image_vmaddr_slide(image)};
  return {};
#else
  link_map* image = nullptr;
  if (dladdr1(code, &found, reinterpret_cast<void**>(&image), RTLD_DL_LINKMAP) == 0) return {};
  return {*image->l_name != 0 ? image->l_name : "/proc/" + std::to_string(getpid()) + "/exe", address - image->l_addr};
#endif
}

Static static_data_at(const void* address) {
  const ImageSegment* const segment = segment_holding(reinterpret_cast<std::uintptr_t>(address));
  return segment == nullptr ? Static::none : segment->is_writable ? Static::variable : Static::constant;
}

// NOLINTBEGIN(performance-no-int-to-ptr): these words are read from the program's memory.
bool is_function(std::uintptr_t word) {
  const ImageSegment* const segment = segment_holding(word);
  // The unwinder takes a return address, and so looks at the byte before it.
  return segment != nullptr && segment->has_code &&
         _Unwind_FindEnclosingFunction(reinterpret_cast<void*>(word + 1)) == reinterpret_cast<void*>(word);
}

bool is_virtual_table(std::uintptr_t word) {
  const ImageSegment* const segment = word % sizeof word == 0 ? segment_holding(word) : nullptr;
  return segment != nullptr && !segment->is_writable && word + sizeof word <= segment->end &&
         is_function(*reinterpret_cast<const std::uintptr_t*>(word));
}
// NOLINTEND(performance-no-int-to-ptr)

}  // namespace granum::detail::checked
