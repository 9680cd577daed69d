#include "dropin/description.hpp"

#include <iomanip>
#include <sstream>

#include "core/error.hpp"

namespace ampforge::dropin {
namespace {

constexpr int description_version = 1;

/// Writes values to a std::ostringstream, or reads them from a std::istringstream.
template <class Stream>
class Archive {
 public:
  explicit Archive(Stream& stream) : stream_(stream) { stream.imbue(std::locale::classic()); }

  template <class... Fields>
  void operator()(Fields&... fields) {
    (pass(fields), ...);
  }

  void pass(Description& all) {
    (*this)(all.model, all.complex_mass_scheme, all.t_channel_widths, all.process, all.subprocess, all.device,
            all.masses, all.numbering.helicities, all.numbering.flows, all.numbering.channels,
            all.numbering.diagrams);
  }

 private:
  template <class Word>
  void pass(Word&& word) {
    if constexpr (std::is_same_v<Stream, std::istringstream>) {
      stream_ >> word;
    } else {
      stream_ << std::setprecision(17) << word << ' ';
    }
  }

  template <class Element>
  void pass(std::vector<Element>& list) {
    std::size_t size = list.size();
    pass(size);
    list.resize(size);
    for (Element& element : list) pass(element);
  }

  void pass(std::string& text) { pass(std::quoted(text)); }
  void pass(Numbering::Line& line) { (*this)(line.legs, line.pdg); }
  void pass(Numbering::Channel& channel) { (*this)(channel.diagram, channel.lines, channel.flows); }

  Stream& stream_;
};

}  // namespace

std::string Description::text() const {
  std::ostringstream stream;
  Description copy = *this;
  Archive{stream}(description_version, copy);
  return stream.str();
}

Description Description::read(std::string_view text) {
  std::istringstream stream{std::string(text)};
  Archive archive(stream);
  int version = 0;
  Description description;
  archive(version);
  if (version == description_version) archive(description);
  if (version != description_version || !stream)
    throw InputError("this library was exported by a later ampforge; export it again");
  return description;
}

}  // namespace ampforge::dropin
