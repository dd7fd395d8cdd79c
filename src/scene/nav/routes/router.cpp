// The public `Router`.

#include "base/ranges.hpp"
#include "geom/lines.hpp"
#include "scene/nav/routes/route_query.hpp"
#include "scene/nav/routes/saved_router.hpp"
#include <wend/scene/router.hpp>

namespace wend::scene {

RouteScratch::RouteScratch() : memory_(std::make_unique<RouteMemory>()) {}
RouteScratch::RouteScratch(RouteScratch&& other) noexcept = default;
RouteScratch& RouteScratch::operator=(RouteScratch&& other) noexcept = default;
RouteScratch::~RouteScratch() = default;

std::span<const Vec3> RouteScratch::points() const { return memory_->points; }

bool RouteScratch::is_jumped_to(std::size_t point) const {
  return ranges::contains(memory_->jumped_to, point);
}

double RouteScratch::length() const { return length_of(points()); }

Router::Router(std::shared_ptr<const NavGraph> graph) : graph_(std::move(graph)) {}
Router::Router(const Router& other)
    : graph_(other.graph_),
      carving_(other.carving_ ? std::make_unique<Carving>(*other.carving_) : nullptr) {}
Router::Router(Router&& other) noexcept = default;
Router::~Router() = default;

Router& Router::operator=(Router other) noexcept {
  graph_.swap(other.graph_);
  carving_.swap(other.carving_);
  return *this;
}

Result<Router> Router::over(const Layout& layout, const Body& body) {
  Result<NavGraph> graph = NavGraph::build(layout, body, {}, {});
  if (!graph) return graph.error();
  return Router(std::make_shared<NavGraph>(std::move(*graph)));
}

Result<Router> Router::load(std::string_view bytes) {
  Result<SavedRouter> saved = read_router(bytes);
  if (!saved) return saved.error();
  Router router(std::make_shared<NavGraph>(std::move(saved->graph)));
  if (!saved->marks.empty()) router.carving().put_all(saved->marks);
  return router;
}

std::string Router::save() const {
  return write_router(*graph_, carving_ ? carving_->marks() : Marks());
}

Router Router::surveyed() const {
  auto graph = std::make_shared<NavGraph>(*graph_);
  graph->survey();
  Router router(std::move(graph));
  if (carving_) router.carving().put_all(carving_->marks());
  return router;
}

Carving& Router::carving() {
  if (!carving_) carving_ = std::make_unique<Carving>(*graph_);
  return *carving_;
}

MarkId Router::add_obstacle(const Box& box) {
  WEND_REQUIRE(static_cast<bool>(validate(box)));
  return carving().add({box});
}

MarkId Router::add_area(const Box& box, AreaId area) {
  WEND_REQUIRE(validate(box) && area.index() >= 1 && area.index() <= most_areas);
  return carving().add({box, area});
}

void Router::remove(MarkId mark) { carving().remove(mark); }

std::optional<Vec3> Router::nearest(Vec3 at, double within, const RouteFilter& filter) const {
  return nearest_ground({*graph_, carving_.get()}, at, within, filter);
}

RouteStatus Router::route(Vec3 from, Vec3 to, RouteScratch& scratch,
                          const RouteFilter& filter) const {
  return find_route({*graph_, carving_.get()}, {from, to, false, filter}, *scratch.memory_);
}

RouteStatus Router::rehearse(Vec3 from, Vec3 to, RouteScratch& scratch,
                             const RouteFilter& filter) const {
  return find_route({*graph_, carving_.get()}, {from, to, true, filter}, *scratch.memory_);
}

}  // namespace wend::scene
