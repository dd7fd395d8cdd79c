#include "base/text.hpp"
#include <wend/volume/atlas.hpp>

namespace wend::volume {

Result<void> Atlas::define(const std::string& name, Layout layout) {
  if (Volume* known = volume(name)) return known->redefine(std::move(layout));
  Result<Volume> made = Volume::of(std::move(layout));
  if (!made) return made.error();
  volumes_.emplace(name, std::move(*made));
  return {};
}

Volume* Atlas::volume(std::string_view name) {
  const auto found = volumes_.find(name);
  return found == volumes_.end() ? nullptr : &found->second;
}

bool Atlas::drop(std::string_view name) {
  const auto found = volumes_.find(name);
  if (found == volumes_.end()) return false;
  std::erase_if(webs_, [&](const auto& entry) { return entry.second.volume == found->first; });
  volumes_.erase(found);
  return true;
}

Result<WebStats> Atlas::build(std::string_view volume, std::span<const Place> places,
                              std::span<const Barrier> barriers, const WebOptions& options,
                              std::string_view name) {
  const auto found = volumes_.find(volume);
  if (found == volumes_.end()) return Error{cat("no volume is named ", in_quotes(volume))};
  Result<RailWeb> built = RailWeb::over(found->second, places, barriers, options);
  if (!built) return built.error();
  return webs_
      .insert_or_assign(std::string(name.empty() ? volume : name),
                        Entry{found->first, std::move(*built)})
      .first->second.web.stats();
}

RailWeb* Atlas::web(std::string_view name) {
  return const_cast<RailWeb*>(std::as_const(*this).web(name));
}

const RailWeb* Atlas::web(std::string_view name) const {
  const auto found = webs_.find(name);
  return found == webs_.end() ? nullptr : &found->second.web;
}

std::string_view Atlas::volume_of(std::string_view web) const {
  const auto found = webs_.find(web);
  return found == webs_.end() ? std::string_view() : found->second.volume;
}

std::vector<std::string> Atlas::names() const {
  std::vector<std::string> names;
  names.reserve(webs_.size());
  for (const auto& [name, entry] : webs_) names.push_back(name);
  return names;
}

bool Atlas::remove(std::string_view name) { return webs_.erase(std::string(name)) != 0; }

}  // namespace wend::volume
