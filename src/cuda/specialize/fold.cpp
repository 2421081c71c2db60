// Rewrites the PTX of a kernel for known values of its arguments.
#include "cuda/specialize/fold.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>
#include <utility>

#include "cuda/specialize/exactness.hpp"
#include "cuda/specialize/isolate.hpp"
#include "cuda/specialize/ptx_text.hpp"

namespace granum::detail::cuda {
namespace {

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<std::int64_t> decimal(std::string_view word) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  const bool is_octal = word.size() > 1 && word[0] == '0';
  return error == std::errc() && end == word.end() && !is_octal ? std::optional(number) : std::nullopt;
}

// The compiler names its integer registers by their width. Returns 0 for any other word.
int integer_bits(std::string_view word) {
  const int bits = remove_prefix(word, "%rd")   ? 64
                   : remove_prefix(word, "%rs") ? 16
                   : remove_prefix(word, "%r")  ? 32
                                                : 0;
  return decimal(word) ? bits : 0;
}

void replace_all(std::string& text, std::string_view word, unsigned number) {
  for (std::size_t at = 0; (at = text.find(word, at)) != text.npos;)
    text.replace(at, word.size(), std::to_string(number));
}

struct Parameter {
  std::string_view name;
  std::int64_t bytes = 8;  // at most, unless it is an array
};

// Removes the list from `text`.
std::vector<Parameter> read_parameters(std::string_view& text) {
  std::vector<Parameter> parameters;
  while (!text.empty() && next_token(text) != "(") continue;
  for (std::string_view token; !(token = next_token(text)).empty() && token != ")";) {
    if (token == "[")
      parameters.back().bytes = decimal(next_token(text)).value_or(0);
    else if (token.find("_param_") != token.npos)
      parameters.push_back({token});
  }
  return parameters;
}

}  // namespace

std::uint64_t Field::read(void* const* arguments) const {
  std::uint64_t value = 0;
  std::memcpy(&value, static_cast<const char*>(arguments[argument]) + offset, bytes);
  return value;
}

// Follows the addresses of the parameters through the registers, to the loads that use them.
class FoldableKernel::SiteFinder {
 public:
  SiteFinder(FoldableKernel& kernel, std::vector<Parameter> parameters)
      : kernel_(kernel), parameters_(std::move(parameters)) {
    for (std::uint32_t i = 0; i < parameters_.size(); ++i) places_[parameters_[i].name] = {i, 0};
  }

  void search(const std::vector<Instruction>& instructions) {
    std::map<std::string_view, int> assignments;
    for (const Instruction& instruction : instructions)
      for (const std::string_view result : instruction.results) ++assignments[result];
    for (const Instruction& instruction : instructions) {
      if (instruction.opcode == "mov.b64" && instruction.results.size() == 2) repeat_high_half(instruction);
      const std::optional<Place> place = place_of(instruction.sources);
      if (!place) continue;
      if (instruction.opcode.starts_with("ld."))
        add_load(instruction, *place);
      else if (forms_address(instruction) && assignments[instruction.results[0]] == 1)
        places_[instruction.results[0]] = *place;
    }
  }

 private:
  struct Place {
    std::uint32_t argument;
    std::int64_t offset;
  };

  static bool forms_address(const Instruction& instruction) {
    constexpr std::string_view opcodes[] = {"mov.b64", "mov.u64", "add.s64", "cvta.param.u64"};
    return instruction.guard.empty() && instruction.results.size() == 1 &&
           std::ranges::count(opcodes, instruction.opcode) != 0;
  }

  // The operands must be a known address, and perhaps a number to add.
  std::optional<Place> place_of(const std::vector<std::string_view>& operands) const {
    if (operands.empty() || operands.size() > 2) return {};
    const auto base = places_.find(operands[0]);
    const auto offset = operands.size() == 2 ? decimal(operands[1]) : 0;
    if (base == places_.end() || !offset) return {};
    return Place{base->second.argument, base->second.offset + *offset};
  }

  // ptxas 12.2 to 13.0 may take the wrong half of a product that is unpacked so, if the half is then multiplied by a
  // constant. It gets a shift right.
  void repeat_high_half(const Instruction& unpack) {
    if (integer_bits(unpack.sources[0]) != 64 || unpack.results[1] == "_") return;
    const std::string text = "{ .reg .b64 %high; shr.u64 %high, " + std::string(unpack.sources[0]) + ", 32; " +
                             std::string(unpack.guard) + " mov.b64 {" + std::string(unpack.results[1]) +
                             ", _}, %high; }";
    kernel_.sites_.push_back({position_after(unpack), text, {}, false, 0});
  }

  std::size_t position_after(const Instruction& instruction) const {
    return instruction.end - kernel_.ptx_.text.data();
  }

  void add_load(const Instruction& load, Place place) {
    std::string_view type = load.opcode.substr(2);
    for (const std::string_view part : {".param", "::entry", ".v2", ".v4"}) remove_prefix(type, part);
    const bool is_signed = remove_prefix(type, ".s");
    if (!is_signed && !remove_prefix(type, ".u") && !remove_prefix(type, ".b")) return;
    const std::int64_t bytes = decimal(type).value_or(0) / 8;

    for (const std::string_view result : load.results) {
      const std::int64_t offset = std::exchange(place.offset, place.offset + bytes);
      const int bits = integer_bits(result);
      if (bytes == 0 || bits < 8 * bytes || offset < 0 || offset + bytes > parameters_[place.argument].bytes) continue;
      const Field field = {place.argument, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)};
      const std::size_t number = std::ranges::find(kernel_.fields_, field) - kernel_.fields_.begin();
      if (number == kernel_.fields_.size()) kernel_.fields_.push_back(field);
      const std::string move = std::string(load.guard) + " mov.b" + std::to_string(bits) + ' ' + std::string(result);
      kernel_.sites_.push_back({position_after(load), move, number, is_signed, bits});
    }
  }

  FoldableKernel& kernel_;
  const std::vector<Parameter> parameters_;
  std::map<std::string_view, Place> places_;
};

FoldableKernel::FoldableKernel(Ptx kernel) : ptx_(std::move(kernel)) {
  require_exact_options(ptx_.options);
  for (const Declaration& declaration : declarations_of(ptx_.text)) {
    if (declaration.name.empty() || declaration.body.empty()) continue;
    require_exact_arithmetic(declaration);
    if (declaration.kind != ".entry") continue;
    name_ = declaration.name;
    std::string_view text = declaration.text;
    SiteFinder(*this, read_parameters(text)).search(instructions_of(declaration.body));
    parameters_end_ = text.data() - ptx_.text.data();
    body_start_ = declaration.body.data() - ptx_.text.data();
  }
}

Ptx FoldableKernel::fold(const FieldValues& values, const gpu::LaunchShape& shape, int max_registers) const {
  std::string text = ptx_.text.substr(0, parameters_end_) + "\n.reqntid " + std::to_string(shape.threads_x) + ", " +
                     std::to_string(shape.threads_y) + ", 1\n";
  const std::string bounds = ptx_.text.substr(parameters_end_, body_start_ - parameters_end_);
  if (max_registers != 0)
    text += ".maxnreg " + std::to_string(max_registers) + '\n';
  else if (const std::size_t at = bounds.find(".minnctapersm"); at != bounds.npos)
    text += bounds.substr(at);

  std::size_t copied = body_start_;
  for (const Site& site : sites_) {
    if (site.field && !values[*site.field]) continue;
    text.append(ptx_.text, copied, site.at - copied) += ' ' + site.instruction;
    copied = site.at;
    if (!site.field) continue;
    // A load extends the value to the width of its register.
    const int spare_bits = 64 - 8 * static_cast<int>(fields_[*site.field].bytes);
    std::uint64_t value = *values[*site.field];
    if (site.is_signed) value = static_cast<std::int64_t>(value << spare_bits) >> spare_bits;
    text += ", " + std::to_string(value & ~std::uint64_t{0} >> (64 - site.register_bits)) + "U;";
  }
  text.append(ptx_.text, copied);
  replace_all(text, "%ntid.x", shape.threads_x);
  replace_all(text, "%ntid.y", shape.threads_y);
  return {text, ptx_.options};
}

}  // namespace granum::detail::cuda
