// What an address in the loaded program or one of its libraries holds.
#pragma once

#include <cstdint>
#include <string>

namespace granum::detail::checked {

struct PlaceInImage {
  std::string path;        // empty if the address is in no image
  std::uintptr_t address;  // as the file's debug information has it
};
PlaceInImage place_in_image(const void* code);

// Only the running kernel may use the rest of this file.
enum class Static { none, variable, constant };

// Call this before each kernel, because the program may have loaded a library.
void survey_images();
Static static_data_at(const void* address);

// A quick test that most numbers fail. A program that is not position-independent has its code among the small
// integers, where it cannot be told from data.
inline bool may_be_address(std::uintptr_t word) { return (word - (std::uintptr_t{1} << 32)) >> 48 == 0; }

bool is_function(std::uintptr_t word);
// Whether an object with virtual functions may begin with this word.
bool is_virtual_table(std::uintptr_t word);

}  // namespace granum::detail::checked
