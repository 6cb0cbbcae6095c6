#include "covey/recording.h"

#include <utility>

#include "io/frame_reader.h"

namespace covey {

Recording::Recording(const std::vector<std::string>& paths, const RecordingOptions& options) {
  std::vector<detail::TableSource> sources;
  for (const std::string& path : paths) sources.push_back({path});
  reader_ = std::make_unique<detail::FrameReader>(sources, options);
}

Recording::Recording(PositionTable table, const RecordingOptions& options)
    : reader_(std::make_unique<detail::FrameReader>(std::vector{detail::TableSource::in_memory(std::move(table))},
                                                    options)) {}

Recording::Recording(Recording&& other) noexcept = default;
Recording& Recording::operator=(Recording&& other) noexcept = default;
Recording::~Recording() = default;

const RecordingInfo& Recording::info() const { return reader_->info(); }
bool Recording::next(Frame& frame) { return reader_->next(frame); }

}  // namespace covey
