#pragma once

#include "cli/command.h"
#include "cli/render_targets.h"
#include "render/playback.h"

namespace covey::cli {

/// Writes a picture, film or replay of a recording, whose frame numbers stand for steps. Sets `options.last_step` to
/// the last frame that was drawn. Throws `InputError` if no frame lies between the first step and the last.
Status render_recording(const detail::Playback& recording, RenderOptions& options);

}  // namespace covey::cli
