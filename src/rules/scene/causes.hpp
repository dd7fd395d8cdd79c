#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "rules/scene/level_data.hpp"
#include "scene/nav/survey/hurdles.hpp"

// Puts what stops the body in words that tell a designer what to change.
namespace wend::scene {

/// To two decimals.
[[nodiscard]] std::string length_text(double length);
/// To one decimal.
[[nodiscard]] std::string spot_text(Vec3 at);
/// "a gap 1.5 long".
[[nodiscard]] std::string name_of(const Hurdle& hurdle);
/// "the body needs 0.6".
[[nodiscard]] std::string need_at(const Hurdle& hurdle, const LevelData& data);
/// "a narrow passage 0.4 wide at (5, 0, 3), and the body needs 0.6".
[[nodiscard]] std::string describe(const Hurdle& hurdle, const LevelData& data);

/// Answers `Level::why_cut_off`. Threads may share it.
class CutOffs {
 public:
  [[nodiscard]] std::string explain(const LevelData& data, NodeId from, const Place& to);

 private:
  using Hurdles = std::vector<std::optional<Hurdle>>;

  std::mutex mutex_;
  /// By the node that they are from. A level's unreachable places all share one.
  std::map<NodeId, Hurdles> squeezes_;
  std::map<NodeId, Hurdles> leaps_;
};

}  // namespace wend::scene
