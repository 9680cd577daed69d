#include "script/gridpack.hpp"

#include <fmt/core.h>

#include <array>

#include "generator/saved_run.hpp"
#include "io/gzip.hpp"
#include "io/tar.hpp"
#include "script/plan.hpp"

namespace ampforge::script {
namespace {

constexpr std::string_view run_sh = R"sh(#!/bin/sh
# Writes events.lhe.gz in the working directory. Run it again to complete a job that was stopped.
# AMPFORGE names the program, and AMPFORGE_THREADS the cores to use (default: 1).
if [ $# -lt 2 ]; then
  echo "usage: $0 NEVENTS SEED" >&2
  exit 2
fi
program={}
[ -x "$program" ] || program=ampforge
exec "${{AMPFORGE:-$program}}" generate --gridpack "$(dirname "$0")/process.gridpack" --events "$1" --seed "$2" \
  --threads "${{AMPFORGE_THREADS:-1}}" --resume -o events.lhe.gz
)sh";

/// This program, as a word of the shell.
std::string own_program() {
  std::error_code unknown;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", unknown);
  if (path.filename() != "ampforge") return "ampforge";
  std::string word = "'";
  for (const char c : path.string()) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace

void write_gridpack_archive(const std::filesystem::path& gridpack, const std::filesystem::path& archive) {
  const std::string script = fmt::format(run_sh, own_program());
  const std::string pack = gridpack_of(generator::read_gridpack(gridpack));
  const std::array<io::TarEntry, 2> entries{{{"run.sh", script, true}, {"process.gridpack", pack}}};
  write_file(archive, io::gzip(io::tar(entries)));
}

}  // namespace ampforge::script
