#pragma once

#include "covey/run_writer.h"
#include "covey/scenario.h"
#include "io/checkpoint.h"

namespace covey::detail {

/// The outputs of a resumed run. One that `asked` does not name is the checkpoint's. A file that holds what the
/// checkpoint noted is carried on from there, wherever it now lies; any other name starts a new file.
/// Throws `InputError` where going on would lose or double rows. It changes no file.
RunOutputs resume_outputs(RunOutputs asked, const Checkpoint& checkpoint, const Scenario& scenario);

}  // namespace covey::detail
