#include <cmath>

#include "level/navigator.hpp"
#include <wend/level/level.hpp>
#include <wend/level/sim.hpp>

namespace wend {

Result<std::unique_ptr<Sim>> Level::play(const Web& /*web*/) const {
  return Error{"this kind of level cannot be played", {about().file}};
}

Result<std::vector<LevelDoor>> Level::doors() const {
  return Error{"doors cannot be set in a level of the kind '" + about().kind + "'", {about().file}};
}

std::unique_ptr<Navigator> Level::navigator() const { return std::make_unique<Navigator>(*this); }

Vec2 Pane::place(Vec3 at) const {
  const auto oddness = [](double number) { return std::abs(std::fmod(std::round(number), 2)); };
  return origin + axes[0] * at.x + axes[1] * at.y + axes[2] * at.z + staggers[0] * oddness(at.x) +
         staggers[1] * oddness(at.y);
}

}  // namespace wend
