// The nodes at which send-backs and teleports end, and the links that an author has placed.

#include "scene/nav/link_builder.hpp"

namespace wend::scene {
namespace {

/// A body that arrives in a teleport may leave it on any side.
void step_off_pad(LinkBuilder& builder, std::uint32_t node, const Bounds& pad) {
  const Vec3 feet = builder.graph().nodes[node];
  const Bounds around = pad.grown(builder.graph().setting.metrics.radius);
  for (const Vec2 out : {Vec2{around.low.x, feet.z},
                         {around.high.x, feet.z},
                         {feet.x, around.low.z},
                         {feet.x, around.high.z}}) {
    const ProbeResult result = builder.probe().go(feet, raised(out, feet.y));
    if (!result.safe || result.fell || pad.holds(result.end)) continue;
    builder.all_or_nothing([&] {
      const std::uint32_t beside = builder.add_node(result.end);
      return builder.join(node, beside, result.end).there && builder.attach(beside).there;
    });
  }
}

/// Walks into a teleport from each side. The survey tries any other way in.
void step_onto_pad(LinkBuilder& builder, std::uint32_t index) {
  NavGraph& graph = builder.graph();
  const Bounds& pad = graph.setting.triggers[index];
  const Bounds around = pad.grown(graph.setting.metrics.radius);
  const Vec3 middle = raised(flat(pad.centre()), pad.low.y + graph.setting.metrics.height);
  for (const Vec2 out : {Vec2{around.low.x, middle.z},
                         {around.high.x, middle.z},
                         {middle.x, around.low.z},
                         {middle.x, around.high.z}}) {
    const std::optional<Vec3> beside =
        builder.probe().settle(raised(out, middle.y), graph.setting.metrics.height);
    if (!beside) continue;
    const ProbeResult result = builder.probe().go(*beside, middle);
    if (result.trigger != index) continue;
    builder.all_or_nothing([&] {
      const std::uint32_t node = builder.add_node(*beside);
      graph.links.push_back({node,
                             graph.respawn_nodes[index],
                             LinkKind::sent,
                             index,
                             *beside,
                             middle,
                             {},
                             result.doors});
      return builder.attach(node).back;
    });
  }
}

}  // namespace

void add_warp_links(LinkBuilder& builder) {
  NavGraph& graph = builder.graph();
  const Setting& setting = graph.setting;
  for (const SendBack& send_back : setting.send_backs) {
    graph.respawn_nodes.push_back(builder.add_attached(send_back.to));
    for (const Bounds& trigger : setting.triggers) {
      if (trigger.holds(send_back.to)) step_off_pad(builder, graph.respawn_nodes.back(), trigger);
    }
  }
  for (std::uint32_t i = 0; i < setting.send_backs.size(); ++i) {
    if (setting.send_backs[i].is_teleport && setting.send_backs[i].times == 0)
      step_onto_pad(builder, i);
  }
  for (std::uint32_t i = 0; i < setting.links.size(); ++i) {
    const AuthoredLink& link = setting.links[i];
    const std::uint32_t from = builder.add_attached(link.from);
    const std::uint32_t to = builder.add_attached(link.to);
    graph.links.push_back({from, to, LinkKind::authored, i, link.from});
    if (link.both_ways) graph.links.push_back({to, from, LinkKind::authored, i, link.to});
  }
}

}  // namespace wend::scene
