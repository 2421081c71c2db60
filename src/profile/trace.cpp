// Writes a timeline in the Trace Event format, which Perfetto opens.
#include "profile/trace.hpp"

#include <iomanip>
#include <string_view>

#include <granum/runtime/tool_ids.hpp>

#include "tools/json.hpp"

namespace granum::detail::profile {
namespace {

// An instance's track has its tool id as its number, and the tracks of host threads are numbered above all of those.
constexpr std::uint32_t first_thread_track = 1U << 28;

std::string instance_name(std::uint32_t instance) {
  const auto id = Kokkos::Tools::Experimental::identifier_from_devid(instance);
  return backend_name(instance) + (is_gpu_instance(instance) ? " device " + std::to_string(id.device_id) : "") +
         " instance " + std::to_string(id.instance_id);
}

}  // namespace

Trace::Trace(const std::filesystem::path& path, std::optional<int> rank)
    : rank_(rank.value_or(0)), file_("GRANUM_PROFILE", path, rank) {
  file_ << std::fixed << std::setprecision(3) << R"([{"ph":"M","name":"process_name","pid":)" << rank_
        << R"(,"args":{"name":"Rank )" << rank_ << "\"}}";
}

Trace::~Trace() { file_ << "]\n"; }

// Regions and fences go on the track of their host thread, and all other spans on that of their instance.
void Trace::add(const Span& span) {
  const bool on_thread = span.kind == Kind::region || span.kind == Kind::fence;
  const std::uint32_t track = on_thread ? first_thread_track + span.thread : span.instance;
  if (tracks_.insert(track).second)
    file_ << ",\n"
          << R"({"ph":"M","name":"thread_name","pid":)" << rank_ << R"(,"tid":)" << track << R"(,"args":{"name":)"
          << json_string(on_thread ? "Host thread " + std::to_string(span.thread) : instance_name(track)) << "}}";
  file_ << ",\n"
        << R"({"ph":"X","name":)" << json_string(span.name) << R"(,"cat":")" << kind_names[static_cast<int>(span.kind)]
        << R"(","pid":)" << rank_ << R"(,"tid":)" << track << R"(,"ts":)" << span.start * 1e6 << R"(,"dur":)"
        << span.seconds * 1e6 << '}';
}

}  // namespace granum::detail::profile
