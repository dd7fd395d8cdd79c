#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <wend/volume/rail_web.hpp>

namespace wend::volume {

/// Volumes and their webs by name, for a game that has several. Looking up an unknown name gives
/// null and creates nothing. Pointers last until that name is removed.
class Atlas {
 public:
  /// Makes a volume, or redefines one and so makes its webs stale. Failure keeps the old one.
  Result<void> define(const std::string& name, Layout layout);
  [[nodiscard]] Volume* volume(std::string_view name);
  /// Removes a volume and its webs.
  bool drop(std::string_view name);

  /// Builds a web, in place of any of that name. The name is the volume's unless one is given.
  Result<WebStats> build(std::string_view volume, std::span<const Place> places,
                         std::span<const Barrier> barriers = {}, const WebOptions& options = {},
                         std::string_view name = {});
  [[nodiscard]] RailWeb* web(std::string_view name);
  [[nodiscard]] const RailWeb* web(std::string_view name) const;
  /// The name of the volume that a web was built on, or "".
  [[nodiscard]] std::string_view volume_of(std::string_view web) const;
  /// Of the webs, sorted.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::size_t count() const { return webs_.size(); }
  /// These remove webs, and leave their volumes.
  bool remove(std::string_view name);
  void clear() { webs_.clear(); }

 private:
  struct Entry {
    std::string volume;
    RailWeb web;
  };

  std::map<std::string, Volume, std::less<>> volumes_;
  std::map<std::string, Entry, std::less<>> webs_;
};

}  // namespace wend::volume
