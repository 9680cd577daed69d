#include "io/gzip.hpp"

#include <isa-l/igzip_lib.h>

#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::io {

bool names_gzip(const std::filesystem::path& path) { return lowercase(path.extension().string()) == ".gz"; }

std::string gzip(std::string_view text) {
  AMPFORGE_EXPECT(text.size() < INT32_MAX);
  const std::size_t room = text.size() + text.size() / 1000 + 1000;
  const auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL1_DEFAULT + room);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_GZIP;
  stream->level = 1;
  stream->level_buf = memory.get();
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  stream->avail_in = text.size();
  std::uint8_t* const start = stream->next_out = memory.get() + ISAL_DEF_LVL1_DEFAULT;
  stream->avail_out = room;
  const int status = isal_deflate_stateless(stream.get());
  AMPFORGE_EXPECT(status == COMP_OK);
  return {reinterpret_cast<const char*>(start), stream->total_out};
}

}  // namespace ampforge::io
