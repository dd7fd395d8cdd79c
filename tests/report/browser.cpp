#include "report/browser.hpp"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.hpp"

namespace wend::test {
namespace {

using nlohmann::json;

constexpr const char* program = "/usr/bin/chromium";

void require(bool holds, const std::string& failure) {
  if (!holds) throw std::runtime_error("Chromium: " + failure);
}

}  // namespace

bool Browser::is_installed() { return std::filesystem::exists(program); }

Browser::Browser() {
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  require(pipe2(in.data(), O_CLOEXEC) == 0 && pipe2(out.data(), O_CLOEXEC) == 0, "no pipe");
  // A browser that dies should fail a test, and not end the program.
  require(std::signal(SIGPIPE, SIG_IGN) != SIG_ERR, "cannot ignore SIGPIPE");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], 3);
  posix_spawn_file_actions_adddup2(&actions, out[1], 4);
  for (const int noisy : {1, 2})
    posix_spawn_file_actions_addopen(&actions, noisy, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // Its sandbox does not start as root or in most containers, and it opens only our own page.
  std::vector<std::string> words = {program,
                                    "--headless",
                                    "--no-sandbox",
                                    "--disable-gpu",
                                    "--disable-dev-shm-usage",
                                    "--no-first-run",
                                    "--remote-debugging-pipe",
                                    "--disable-background-networking",
                                    "--disable-component-update",
                                    "--disable-extensions",
                                    "--no-proxy-server",
                                    "--host-resolver-rules=MAP * ~NOTFOUND",
                                    "--window-size=1280,900",
                                    "--user-data-dir=" + profile_.path().string(),
                                    "about:blank"};
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  const int failure =
      posix_spawn(&process_, program, &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(in[0]);
  close(out[1]);
  to_ = in[1];
  from_ = out[0];
  require(failure == 0, "cannot start it");
}

Browser::~Browser() {
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
  close(to_);
  close(from_);
}

void Browser::open(const std::filesystem::path& file) {
  if (session_.empty()) {
    const json tab = send("Target.createTarget", {{"url", "about:blank"}});
    session_ = send("Target.attachToTarget",
                    {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"];
    for (const char* domain : {"Page", "Runtime", "Log", "Network"}) send(cat(domain, ".enable"));
    value("0");
  }
  loaded_ = false;
  send("Page.navigate", {{"url", "file://" + file.string()}});
  while (!loaded_) receive();
}

json Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    pollfd waiting{from_, POLLIN, 0};
    require(poll(&waiting, 1, 60'000) == 1, "no answer");
    std::array<char, 4096> bytes{};
    const ssize_t count = read(from_, bytes.data(), bytes.size());
    require(count > 0, "it has ended");
    unread_.append(bytes.data(), count);
  }
  const std::size_t end = unread_.find('\0');
  json message = json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  const std::string event = message.value("method", "");
  loaded_ = loaded_ || event == "Page.loadEventFired";
  if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
      event == "Log.entryAdded")
    complaints.push_back(message.dump());
  if (event == "Network.requestWillBeSent") {
    const std::string url = message["params"]["request"]["url"];
    if (!url.starts_with("data:") && message["params"]["type"] != "Document")
      complaints.push_back(url);
  }
  return message;
}

json Browser::send(const std::string& method, const json& parameters) {
  json request = {{"id", ++sent_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  require(write(to_, bytes.data(), bytes.size()) == std::ssize(bytes), "it has ended");
  for (;;) {
    const json message = receive();
    if (message.value("id", 0) != sent_) continue;
    require(message.contains("result"), message.dump());
    return message["result"];
  }
}

json Browser::value(const std::string& expression) {
  const std::string script =
      cat("(async () => { const $ = (query) => document.querySelector(query);"
          "await new Promise(requestAnimationFrame); return ",
          expression, "; })()");
  json result = send("Runtime.evaluate",
                     {{"expression", script}, {"awaitPromise", true}, {"returnByValue", true}});
  require(!result.contains("exceptionDetails"), result.dump());
  return result["result"]["value"];
}

void Browser::mouse(const char* type, double x, double y) {
  const bool moves = std::string_view(type) == "mouseMoved";
  send("Input.dispatchMouseEvent", {{"type", type},
                                    {"x", x},
                                    {"y", y},
                                    {"button", "left"},
                                    {"clickCount", moves ? 0 : 1},
                                    {"deltaX", 0},
                                    {"deltaY", -200}});
}

void Browser::click(const std::string& selector) {
  const json box = value(cat("$(", json(selector).dump(), ").getBoundingClientRect().toJSON()"));
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    mouse(type, box["x"].get<double>() + box["width"].get<double>() / 2,
          box["y"].get<double>() + box["height"].get<double>() / 2);
  }
}

}  // namespace wend::test
