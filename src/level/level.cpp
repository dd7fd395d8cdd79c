#include <wend/level/level.hpp>
#include <wend/level/sim.hpp>

namespace wend {

Result<std::unique_ptr<Sim>> Level::play(const Web& /*web*/) const {
  return Error{"this kind of level cannot be played", {about().file}};
}

Result<std::vector<LevelDoor>> Level::doors() const {
  return Error{"doors cannot be set in a level of the kind '" + about().kind + "'", {about().file}};
}

}  // namespace wend
