#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "covey/recording.h"
#include "render/scene.h"
#include "render/series.h"

namespace covey::detail {

/// A recording, held in memory for the viewer to scrub through, and for pictures, films and replays of it.
class Playback {
 public:
  /// About 1 GB. Of a longer recording every second frame is kept, or every fourth, and so on.
  static constexpr std::size_t most_positions = 40'000'000;

  /// Reads all of it. `period` is as in `RecordingOptions`. Throws `InputError`.
  Playback(Recording& recording, const std::string& name, Vec period, std::size_t position_limit = most_positions);

  const Scene& scene() const { return scene_; }
  const Series& series() const { return series_; }
  std::size_t frame_count() const { return frames_.size(); }
  const DisplayFrame& frame(std::size_t index) const { return frames_[index].display; }
  /// 1 where every frame was kept.
  std::size_t stride() const { return stride_; }

  /// The page's description of the frames with these indexes. `scene` may differ from `scene()` in its colouring.
  nlohmann::json world_json(const Scene& scene, std::span<const std::size_t> indexes) const;
  /// Appends a frame as the page reads it.
  void append_frame(std::string& out, std::size_t index) const;

 private:
  struct KeptFrame {
    DisplayFrame display;
    /// Its row of the series, which may itself have dropped that row.
    std::vector<double> figures;
  };

  void describe(const RecordingInfo& info, const std::string& name);
  void keep(const Frame& frame, const RecordingInfo& info);
  void choose_view(const RecordingInfo& info);

  Vec period_;
  Scene scene_;
  std::vector<KeptFrame> frames_;
  /// The frames in the file, kept or not.
  std::size_t recorded_ = 0;
  Series series_;
  std::size_t stride_ = 1;
};

}  // namespace covey::detail
