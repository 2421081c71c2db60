// Writes a timeline in the Trace Event format, which Perfetto opens.
#include "profile/trace.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iomanip>
#include <string_view>

#include <granum/base/failure.hpp>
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

Trace::Trace(std::string path, int rank) : path_(std::move(path)), rank_(rank), file_(path_) {
  if (!file_)
    fail("initialize: GRANUM_PROFILE cannot write \"%s\" (%s); name a file in a folder that you may write to",
         path_.c_str(), std::strerror(errno));
  // The program's locale may write a comma for the point.
  file_.imbue(std::locale::classic());
  file_ << std::fixed << std::setprecision(3) << R"([{"ph":"M","name":"process_name","pid":)" << rank_
        << R"(,"args":{"name":"Rank )" << rank_ << "\"}}";
}

Trace::~Trace() {
  file_ << "]\n";
  file_.close();
  if (!file_) warn("finalize: the timeline \"%s\" is cut short; see whether its disk is full", path_.c_str());
}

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
