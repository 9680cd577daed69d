#include "io/gzip.hpp"

#include <isa-l/igzip_lib.h>

#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::io {
namespace {

std::string deflated(std::string_view text, std::uint16_t wrapper) {
  AMPFORGE_EXPECT(text.size() < INT32_MAX);
  const std::size_t room = text.size() + text.size() / 1000 + 1000;
  const auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL1_DEFAULT + room);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = wrapper;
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

}  // namespace

bool names_gzip(const std::filesystem::path& path) { return lowercase(path.extension().string()) == ".gz"; }

std::string gzip(std::string_view text) { return deflated(text, IGZIP_GZIP); }

std::string zlib_pack(std::string_view bytes) { return deflated(bytes, IGZIP_ZLIB); }

bool zlib_unpack(std::string_view packed, std::span<char> plain) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(packed.data()));
  state->avail_in = packed.size();
  state->next_out = reinterpret_cast<std::uint8_t*>(plain.data());
  state->avail_out = plain.size();
  return isal_inflate_stateless(state.get()) == ISAL_DECOMP_OK && state->avail_out == 0;
}

}  // namespace ampforge::io
