#pragma once

#include "plot/figure.h"
#include "plot/scale.h"

// The scales that fit a panel's points, for Cairo and the studio alike.
namespace covey::detail {

Scale x_scale(const Panel& panel);
/// It has room for the error bars.
Scale y_scale(const Panel& panel);
/// For the colours of a map.
Scale shade_scale(const Panel& map);

}  // namespace covey::detail
