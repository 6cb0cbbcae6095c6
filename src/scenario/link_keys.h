#pragma once

#include <vector>

#include "scenario/entry.h"
#include "scenario/species_reader.h"

namespace covey::detail {

// The keys about links. These throw `InputError`.

/// The `[links]` table.
std::vector<LinkSpec> read_links(const Entry& table, const SpeciesNames& known);

/// The keys `link` and `direction` of a sense of the species `own`. They decide its `of`.
void read_link_sense(const Entry& table, int own, const SpeciesNames& known, SenseSpec& sense);

/// One `link` or `unlink` of the species `own`.
LinkingSpec read_linking(const Entry& table, int own, const SpeciesNames& known);

}  // namespace covey::detail
