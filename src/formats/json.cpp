#include <iterator>

#include <nlohmann/json.hpp>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/document.hpp"

namespace wend::formats {
namespace {

using Json = nlohmann::json;

/// Feeds the parser, and tells how far it has read: the parser itself gives no positions.
struct Cursor {
  // NOLINTBEGIN(readability-identifier-naming)
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char& operator*() const { return *at; }
  Cursor& operator++() {
    ++at;
    ++*read;
    return *this;
  }
  bool operator==(const Cursor& other) const { return at == other.at; }

  std::string_view::iterator at;
  std::size_t* read;
};

class Builder final : public Json::json_sax_t {
 public:
  Builder(const Document& document, std::string_view text)
      : file_(document.file.get()), lines_(text) {
    open_.push_back({Value::Kind::list, 1, file_});
  }

  bool null() override { return add(Value::Kind::absent, ""); }
  bool boolean(bool value) override { return add(Value::Kind::scalar, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(Value::Kind::scalar, cat(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    if (open_.size() == 1 || open_.back().kind != Value::Kind::list || value > 0xFFFF'FFFF) {
      return add(Value::Kind::scalar, cat(value));
    }
    open_.back().push_number(static_cast<std::uint32_t>(value), line());
    return true;
  }
  bool number_float(number_float_t value, const string_t& /*token*/) override {
    return add(Value::Kind::scalar, cat(value));
  }
  bool string(string_t& value) override { return add(Value::Kind::scalar, std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return begin(Value::Kind::table); }
  bool start_array(std::size_t /*size*/) override { return begin(Value::Kind::list); }
  bool end_object() override { return end(); }
  bool end_array() override { return end(); }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    std::string_view cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos) {
      cause.remove_prefix(dash + 3);
    }
    throw Refusal(cat("not valid JSON: ", cause.substr(0, cause.find("; last read"))),
                  {*file_, line()});
  }

  Value finish() { return std::move(open_.front().children.front()); }

  std::size_t read = 0;

 private:
  // After a number, the parser has read one character more.
  std::uint32_t line() { return lines_.at(read == 0 ? 0 : read - 1); }

  bool add(Value::Kind kind, std::string text) {
    open_.back().push({kind, line(), file_, std::exchange(key_, {}), std::move(text)});
    return true;
  }

  bool begin(Value::Kind kind) {
    if (open_.size() > limits::nesting) {
      throw Refusal(cat("nested more than ", limits::nesting, " deep"), {*file_, line()});
    }
    open_.push_back({kind, line(), file_, std::exchange(key_, {})});
    return true;
  }

  bool end() {
    Value done = std::move(open_.back());
    open_.pop_back();
    open_.back().push(std::move(done));
    return true;
  }

  const std::string* file_;
  LineCounter lines_;
  std::vector<Value> open_;
  std::string key_;
};

}  // namespace

Document parse_json(const std::filesystem::path& path, std::string_view text) {
  Document document(path);
  Builder builder(document, text);
  Json::sax_parse(Cursor{text.begin(), &builder.read}, Cursor{text.end(), &builder.read}, &builder);
  document.root = builder.finish();
  return document;
}

}  // namespace wend::formats
