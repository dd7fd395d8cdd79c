#pragma once

#include <optional>
#include <span>
#include <string>

#include "rules/doom/stage.hpp"
#include <wend/level/picture.hpp>

namespace wend::doom {

/// What a line is to a player: an exit, a door, a switch or a warp. Nothing for any other.
[[nodiscard]] std::optional<Ink> ink_of(const Stage& stage, LineId line);
/// "door (line 12)", "medikit (thing 3)".
[[nodiscard]] std::string label_of(Ink ink, LineId line);
[[nodiscard]] std::string label_of(const Prop& prop);
[[nodiscard]] Vec2 middle_of(const Stage& stage, LineId line);

/// `nodes` has the node of `web` that colours each sector.
[[nodiscard]] Picture draw(const Stage& stage, const Web& web, std::span<const NodeId> nodes,
                           std::optional<Vec2> start);

}  // namespace wend::doom
