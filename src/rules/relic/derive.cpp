#include "base/text.hpp"
#include "level/positions.hpp"
#include "rules/relic/site.hpp"

namespace wend::relic {
namespace {

// The rails' nodes keep their numbers, and each flag is the variable with its own.
class Deriver {
 public:
  explicit Deriver(const Site& site) : site_(site), graph_(site.graph()) {}

  Web run() && {
    for (const Thing& thing : site_.things) web_.add(thing);
    for (const volume::RailNode& node : graph_.nodes) web_.add(Node{node.at});
    for (const Flag& flag : site_.flags) web_.add(Variable{flag.name});
    for (const volume::Rail& rail : graph_.rails) add_rail(rail);
    for (const auto& [a, b] : site_.doubts) {
      const Vec3 at = graph_.nodes[b].at;
      add_unsure(NodeId(a), NodeId(b), cat("a tight gap on the way to ", position_text(at, 3)));
    }
    if (!site_.start) return std::move(web_);

    const NodeId start(*site_.start);
    web_.set_start(start);
    for (std::size_t flag = 0; flag < site_.flags.size(); ++flag) {
      for (const Cause& cause : site_.flags[flag].causes) add_cause(VarId(flag), cause);
    }
    add_places();
    if (site_.goal) {
      // Arriving ends play, which must not close the way through the goal's own node.
      std::vector<NodeId> ends = nodes_at(*site_.goal);
      for (NodeId& end : ends) {
        const NodeId beside = std::exchange(end, web_.add(Node{web_[end].at, 0}));
        web_.add(Leg{beside, end});
      }
      web_.add(Place{PlaceKind::goal, site_.goal_thing, ends});
    }
    return std::move(web_);
  }

 private:
  [[nodiscard]] std::vector<NodeId> nodes_at(std::uint32_t node) const {
    return graph_.stops[node].fits ? std::vector{NodeId(node)} : std::vector<NodeId>{};
  }

  // A plan visits them in this order, which reads best if it leads away from the start.
  void add_places() {
    const std::vector<Point>& points = site_.relic.points;
    std::vector<volume::Near> order;
    order.reserve(points.size());
    for (std::uint32_t i = 0; i < points.size(); ++i)
      order.emplace_back(
          length(graph_.stops[site_.node_of(points[i])].at - graph_.stops[*site_.start].at), i);
    std::sort(order.begin(), order.end());
    for (const auto& [distance, i] : order)
      web_.add(Place{PlaceKind::item, Site::point_thing(i), nodes_at(site_.node_of(points[i]))});
  }

  void add_both_ways(Leg leg) {
    web_.add(leg);
    std::swap(leg.from, leg.to);
    web_.add(std::move(leg));
  }

  void add_rail(const volume::Rail& rail) {
    Leg leg = {NodeId(rail.a), NodeId(rail.b)};
    for (const std::uint32_t i :
         graph_.barriers_across(graph_.stops[rail.a].at, graph_.stops[rail.b].at)) {
      leg.guard.push_back(Test::is(VarId(i), 1));
      if (!leg.thing || !site_.flags[i].raised) leg.thing = site_.barrier_thing(i);
    }
    add_both_ways(std::move(leg));
  }

  void add_unsure(NodeId from, NodeId to, const std::string& label) {
    const ThingId gap =
        web_.add(Thing{"gap", label, {site_.about.file}, web_[to].at, site_.relic.key});
    add_both_ways({.from = from, .to = to, .thing = gap, .sure = false});
  }

  void add_cause(VarId flag, const Cause& cause) {
    Action action = {NodeId(cause.node.value_or(*site_.start)),
                     {},
                     {{flag}},
                     cause.thing,
                     cause.verb,
                     cause.assumes};
    if (cause.after) action.guard.push_back(Test::is(VarId(*cause.after), 1));
    if (!cause.zone) {
      web_.add(std::move(action));
      return;
    }
    std::vector<volume::Near> within;
    graph_.nearest(cause.zone->centre, graph_.stops.size(), cause.zone->radius, within);
    std::vector<bool> offered(regions_.count);
    for (const auto& [distance, node] : within) {
      if (offered[regions_.of[node]]) continue;
      offered[regions_.of[node]] = true;
      action.at = NodeId(node);
      web_.add(action);
    }
    // With no node at all, the action is still there for the solver to name as the cause.
    if (!cause.in_doubt && !within.empty()) return;
    action.at = web_.add(Node{cause.zone->centre + site_.relic.origin, 0});
    if (cause.in_doubt)
      add_unsure(web_.start(), action.at, cat("a tight gap near ", web_[cause.thing].label));
    web_.add(std::move(action));
  }

  const Site& site_;
  const volume::Graph& graph_;
  /// Within one of these, nothing can keep the traveller from any node.
  search::Components regions_ = graph_.components(graph_.gates);
  Web web_;
};

}  // namespace

Web derive(const Site& site) { return Deriver(site).run(); }

}  // namespace wend::relic
