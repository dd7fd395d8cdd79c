#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace wend::test {

/// Headless Chromium with one tab, driven by the DevTools protocol over a pipe. It can look up no
/// host. A failure, or a minute without an answer, throws `std::runtime_error`.
class Browser {
 public:
  [[nodiscard]] static bool is_installed();

  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  void open(const std::filesystem::path& file);
  nlohmann::json send(const std::string& method,
                      const nlohmann::json& parameters = nlohmann::json::object());
  /// The value of an expression, once the page has painted. `$` is `document.querySelector`.
  nlohmann::json value(const std::string& expression);
  /// With the mouse, at the middle of the element.
  void click(const std::string& selector);
  void mouse(const char* type, double x, double y);

  /// Exceptions, whatever was put on the console, and requests for anything but a file.
  std::vector<std::string> complaints;

 private:
  nlohmann::json receive();

  Folder profile_;
  int process_ = 0;
  int to_ = -1;
  int from_ = -1;
  int sent_ = 0;
  bool loaded_ = false;
  std::string session_;
  std::string unread_;
};

}  // namespace wend::test
