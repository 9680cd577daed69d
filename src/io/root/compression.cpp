#include "io/root/compression.hpp"

#include <lz4.h>
#include <lzma.h>
#include <xxhash.h>
#include <zstd.h>

#include <span>

#include "io/gzip.hpp"
#include "io/root/bytes.hpp"

namespace ampforge::io::root {
namespace {

// A block starts with two letters, a method byte, and its packed and plain sizes in three bytes each.
constexpr std::size_t block_header_bytes = 9;
constexpr std::size_t largest_block = 0xFFFFFF;

std::size_t read_block_size(Cursor& cursor) {
  std::size_t size = 0;
  for (const unsigned shift : {0U, 8U, 16U}) size |= std::size_t{cursor.read<std::uint8_t>()} << shift;
  return size;
}

void append_block_size(std::string& bytes, std::size_t size) {
  for (const unsigned shift : {0U, 8U, 16U}) bytes += static_cast<char>(size >> shift);
}

bool unpack(std::string_view codec, std::string_view packed, std::span<char> plain) {
  if (codec == "ZL") return zlib_unpack(packed, plain);
  if (codec == "XZ") {
    std::uint64_t memory_limit = std::uint64_t{1} << 30U;
    std::size_t read = 0;
    std::size_t written = 0;
    return lzma_stream_buffer_decode(&memory_limit, 0, nullptr,
                                     reinterpret_cast<const std::uint8_t*>(packed.data()), &read,
                                     packed.size(), reinterpret_cast<std::uint8_t*>(plain.data()), &written,
                                     plain.size()) == LZMA_OK &&
           written == plain.size();
  }
  if (codec == "L4") {
    const auto checksum = Cursor(packed).read<std::uint64_t>();
    packed.remove_prefix(sizeof checksum);
    const auto size = static_cast<int>(plain.size());
    return XXH64(packed.data(), packed.size(), 0) == checksum &&
           LZ4_decompress_safe(packed.data(), plain.data(), static_cast<int>(packed.size()), size) == size;
  }
  if (codec == "ZS") {
    return ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) == plain.size();
  }
  throw Damage("its compression is none of zlib, LZMA, LZ4 and Zstandard");
}

}  // namespace

std::string decompress(std::string_view blocks, std::size_t size) {
  if (blocks.size() == size) return std::string(blocks);
  std::string plain;
  for (Cursor cursor(blocks); plain.size() < size;) {
    const std::string_view codec = cursor.take(3).substr(0, 2);
    const std::size_t packed_size = read_block_size(cursor);
    const std::size_t plain_size = read_block_size(cursor);
    plain.resize(plain.size() + plain_size);
    if (plain.size() > size || !unpack(codec, cursor.take(packed_size), std::span(plain).last(plain_size))) {
      throw Damage("it cannot be decompressed");
    }
  }
  return plain;
}

std::string compress(std::string_view bytes) {
  std::string blocks;
  for (std::size_t start = 0; start < bytes.size(); start += largest_block) {
    const std::string_view plain = bytes.substr(start, largest_block);
    const std::string packed = zlib_pack(plain);
    if (packed.size() + block_header_bytes >= plain.size()) return std::string(bytes);
    blocks += "ZL\x08";
    append_block_size(blocks, packed.size());
    append_block_size(blocks, plain.size());
    blocks += packed;
  }
  return blocks;
}

}  // namespace ampforge::io::root
