#pragma once

#include "edges/geometry.hpp"

namespace wend::edges {

/// The last feature over a piece that is of this material, if any.
[[nodiscard]] FeatureId feature_of(const Geometry& geometry, const Piece& piece,
                                   MaterialId material);
/// Fills in the `edge` and the `feature` of a contact with a piece.
void identify(const Geometry& geometry, const Piece& piece, Contact& contact);

}  // namespace wend::edges
