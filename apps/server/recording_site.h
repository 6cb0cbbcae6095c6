#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "covey/recording.h"
#include "render/chronicle.h"
#include "render/scene.h"
#include "server/site.h"

namespace covey::server {

/// A recording, held in memory so that the page can scrub through it. Requests change nothing.
class RecordingSite : public Site {
 public:
  /// About 1 GB. Of a longer recording every second frame is kept, or every fourth, and so on.
  static constexpr std::size_t most_positions = 40'000'000;

  /// Reads all of it. `period` is as in `RecordingOptions`. Throws `InputError`.
  RecordingSite(Recording& recording, const std::string& name, Vec period, std::size_t position_limit = most_positions);

  // For pictures and films of it.
  const detail::Scene& scene() const { return scene_; }
  std::size_t frame_count() const { return frames_.size(); }
  const detail::Snapshot& frame(std::size_t place) const { return frames_[place].snapshot; }

  /// 1 where every frame was kept.
  std::size_t stride() const { return stride_; }

 private:
  struct KeptFrame {
    detail::Snapshot snapshot;
    /// Its row of the series, which may itself have dropped that row.
    std::vector<double> figures;
  };

  Response route(const Request& request) override;
  void describe(const RecordingInfo& info, const std::string& name);
  void keep(const Frame& frame, const RecordingInfo& info);
  void choose_view(const RecordingInfo& info);

  Vec period_;
  detail::Scene scene_;
  std::vector<KeptFrame> frames_;
  /// The frames in the file, kept or not.
  std::size_t recorded_ = 0;
  detail::Series series_;
  std::size_t stride_ = 1;
};

}  // namespace covey::server
