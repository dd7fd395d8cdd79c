// The module itself: its errors, and the `wend` command.
#include <iostream>
#include <sstream>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/cli.hpp"
#include "cli/interrupts.hpp"
#include "handles.hpp"

namespace wend::python {
namespace {

nb::bytes bytes_of(std::string_view text) { return nb::bytes(text.data(), text.size()); }

/// They come as bytes, since a file's name need not be text.
std::vector<std::string> words_of(const std::vector<nb::bytes>& arguments) {
  std::vector<std::string> words;
  words.reserve(arguments.size());
  for (const nb::bytes& word : arguments) words.emplace_back(word.c_str(), word.size());
  return words;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Failure& failure) {
    const wend_error& error = *failure.error;
    const nb::object made = nb::module_::import_("wend.errors")
                                .attr("error_of")(error.status, error.cause, bytes_of(error.file),
                                                  error.line, error.column);
    PyErr_SetObject(made.type().ptr(), made.ptr());
  }
}

nb::tuple run(const std::vector<nb::bytes>& arguments) {
  const std::vector<std::string> words = words_of(arguments);
  std::ostringstream out;
  std::ostringstream err;
  int status = 0;
  {
    const nb::gil_scoped_release unlocked;
    status = cli::run(words, out, err);
  }
  return nb::make_tuple(status, bytes_of(out.str()), bytes_of(err.str()));
}

int command(const std::vector<nb::bytes>& arguments, bool out_is_terminal, bool err_is_terminal,
            const std::string& no_color, const std::string& term) {
  cli::watch_for_interrupts();
  const int status = cli::run(words_of(arguments), std::cout, std::cerr,
                              {out_is_terminal, err_is_terminal, no_color, term});
  std::cout.flush();
  return status;
}

}  // namespace
}  // namespace wend::python

NB_MODULE(_native, module) {
  using namespace wend::python;
  // A daemon thread may hold a game as the interpreter ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.def("version", wend_version).def("run", run).def("command", command);
  bind_levels(module);
  bind_games(module);
}
