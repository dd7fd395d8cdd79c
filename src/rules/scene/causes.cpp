#include "rules/scene/causes.hpp"

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "level/positions.hpp"

namespace wend::scene {
namespace {

std::string jump_text(const LevelData& data) {
  const JumpLimits& jump = data.jump;
  if (jump.height == 0) return "the body cannot jump";
  return cat(jump.always ? "the body jumps " : "an ordinary jump is at most ",
             length_text(jump.height), " high and ", length_text(jump.across), " far");
}

std::string why_untouched(const LevelData& data, Vec3 at) {
  const NavGraph& graph = *data.graph;
  const std::optional<Hit> ground =
      graph.solids.cast(at, raised(flat(at), graph.setting.bottom), false);
  const double reach = graph.setting.metrics.height + data.jump.height;
  if (!ground || at.y - ground->at.y <= reach) return "";
  return cat("it hangs ", length_text(at.y - ground->at.y),
             " above the ground, and the body reaches ", length_text(reach),
             data.jump.height > 0 ? " with a jump" : "");
}

}  // namespace

std::string length_text(double length) { return cat(std::round(length * 100) / 100 + 0.0); }

std::string spot_text(Vec3 at) {
  const auto brief = [](double value) { return std::round(value * 10) / 10 + 0.0; };
  return position_text({brief(at.x), brief(at.y), brief(at.z)}, 3);
}

std::string name_of(const Hurdle& hurdle) {
  const std::string rise = length_text(std::abs(hurdle.rise));
  const std::string across = length_text(hurdle.across);
  switch (hurdle.kind) {
    case Hurdle::Kind::gap:
      return cat(
          "a gap ", across, " long",
          rise == "0" ? "" : cat(" to ground ", rise, hurdle.rise > 0 ? " higher" : " lower"));
    case Hurdle::Kind::ledge:
      return cat("a ledge ", rise, " high");
    case Hurdle::Kind::wall:
      return cat("a wall ", rise, " high", across == "0" ? "" : cat(" in a gap ", across, " long"));
    case Hurdle::Kind::fall:
      return cat("a fall of ", rise);
    case Hurdle::Kind::narrow:
      return cat("a narrow passage ", length_text(hurdle.size), " wide");
    case Hurdle::Kind::low:
      return cat("a low passage ", length_text(hurdle.size), " high");
    case Hurdle::Kind::steep:
      break;
  }
  return cat("a slope of ", hurdle.size, " degrees");
}

std::string need_at(const Hurdle& hurdle, const LevelData& data) {
  const BodyMetrics& metrics = data.graph->setting.metrics;
  switch (hurdle.kind) {
    case Hurdle::Kind::narrow:
      return cat("the body needs ", length_text(2 * metrics.radius));
    case Hurdle::Kind::low:
      return cat("the body needs ", length_text(metrics.height));
    case Hurdle::Kind::steep:
      return cat("the body walks up ", length_text(metrics.body.slope));
    case Hurdle::Kind::fall:
      return cat("the body survives ", length_text(metrics.body.drop));
    default:
      break;
  }
  if (hurdle.kind == Hurdle::Kind::gap || data.jump.height > 0) return jump_text(data);
  return cat("the body steps up ", length_text(metrics.step), " and cannot jump");
}

std::string describe(const Hurdle& hurdle, const LevelData& data) {
  return cat(name_of(hurdle), " at ", spot_text(hurdle.at), ", and ", need_at(hurdle, data));
}

std::string CutOffs::explain(const LevelData& data, NodeId from, const Place& to) {
  std::string untouched = to.thing ? why_untouched(data, data.web[to.thing].at) : "";
  if (to.nodes.empty()) return untouched;
  const search::Lists next(data.web.nodes().size(), data.moves());
  const std::uint32_t source = from.index();
  const std::vector<bool> reached = reached_from(next, {&source, 1});
  if (ranges::any_of(to.nodes, [&](NodeId node) { return reached[node.index()]; })) return "";
  const std::scoped_lock lock(mutex_);
  for (const bool squeezes : {true, false}) {
    const auto [known, fresh] = (squeezes ? squeezes_ : leaps_).try_emplace(from);
    if (fresh)
      known->second =
          (squeezes ? squeezes_from : leaps_from)(*data.graph, {data.web_node_of, next}, source);
    for (const NodeId node : to.nodes) {
      if (const std::optional<Hurdle>& hurdle = known->second[node.index()])
        return cat("the way is cut by ", describe(*hurdle, data));
    }
  }
  return untouched;
}

}  // namespace wend::scene
