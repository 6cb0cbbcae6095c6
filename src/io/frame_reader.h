#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "covey/recording.h"
#include "io/frame_spacing.h"
#include "io/sighting_reader.h"

namespace covey::detail {

/// Merges the sightings of a recording's tables into frames. Throws `InputError`.
class FrameReader {
 public:
  FrameReader(const std::vector<TableSource>& sources, RecordingOptions options);

  const RecordingInfo& info() const { return info_; }
  /// Fills in the next frame, or returns false after the last.
  bool next(Frame& frame);

 private:
  /// How many sightings were skipped for one reason, and where the first stands.
  struct Skipped {
    std::int64_t count = 0;
    std::string first;
  };

  struct Stream {
    std::unique_ptr<SightingReader> reader;
    Sighting head;
  };

  /// Reads a whole file once, so that a fault in it shows before any result does. Returns whether it is sorted.
  bool survey(const std::vector<TableSource>& sources, int file, bool hold);
  /// Takes the form of the first file, and checks that the others agree with it.
  void adopt(const SightingReader& reader, bool several);
  void count(const Sighting& sighting);
  void conclude();
  /// Collects the sightings of the earliest moment that is left, and returns that moment.
  double gather();
  Id id_of(const Sighting& sighting) const;
  void fill(Frame& frame);
  [[noreturn]] void refuse_twins(const Sighting& first, const Sighting& second) const;
  void derive_velocities(Frame& frame, double elapsed);

  RecordingOptions options_;
  RecordingInfo info_;
  Labels labels_;
  std::vector<std::string> files_;
  std::vector<bool> has_identity_;
  bool own_ = false, all_timed_ = true, has_velocities_ = true;
  FrameSpacing spacing_;
  std::map<Sighting::Fate, Skipped> skipped_;
  Id first_named_id_ = 0;
  std::vector<Id> named_ids_;

  std::vector<Stream> streams_;
  /// What cannot be streamed, latest first.
  std::vector<Sighting> held_;
  std::vector<Sighting> present_;
  double time_ = 0, last_moment_ = 0;
  std::int64_t frames_ = 0;
  Frame last_;
};

}  // namespace covey::detail
