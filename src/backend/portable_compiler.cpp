#include "backend/portable_compiler.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "backend/target.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "device/cache.hpp"

namespace ampforge::backend::portable {
namespace {

constexpr std::string_view remedy = "install g++ or clang++, or name one in CXX";

/// A private folder that goes with its contents.
class WorkFolder {
 public:
  WorkFolder() {
    const char* root = std::getenv("TMPDIR");
    path_ = fmt::format("{}/ampforge-XXXXXX", root != nullptr && *root != '\0' ? root : "/tmp");
    if (mkdtemp(path_.data()) == nullptr)
      throw RunError("cannot make {}: {}; name another folder in TMPDIR", path_, std::strerror(errno));
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string path(std::string_view name) const {
    return std::filesystem::absolute(path_) / name;
  }

  [[nodiscard]] std::string read(std::string_view name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

  /// Returns the file's path.
  [[nodiscard]] std::string write(std::string_view name, std::string_view bytes) const {
    if (!(std::ofstream(path(name), std::ios::binary) << bytes << std::flush))
      throw RunError("cannot write {}; name another folder in TMPDIR", path(name));
    return path(name);
  }

 private:
  std::string path_;
};

std::vector<std::string> library_compiler() {
  const char* chosen = std::getenv("CXX");
  const std::vector<std::string_view> words = split_words(chosen != nullptr ? chosen : "");
  std::vector<std::string> command(words.begin(), words.end());
  if (command.empty()) command = {"c++"};
  command.insert(command.end(), {"-shared", "-fPIC"});
  return command;
}

/// No option depends on the CPU's model, so the nodes of a cluster can share a cache.
std::vector<std::string> compiler_command() {
  std::vector<std::string> command = library_compiler();
  for (std::string& option : compiler_options()) command.push_back(std::move(option));
  if (available(Target::avx2)) command.insert(command.end(), {"-mavx2", "-mfma"});
  return command;
}

/// Runs a command without a shell, with its messages sent to the file `log`. Returns whether it succeeded.
bool run(std::vector<std::string> command, const std::string& log) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw RunError("generated code needs a C++ compiler, and '{}' cannot be started: {}; {}", command[0],
                   std::strerror(error), remedy);
  }
  int status = 0;
  // A host program that ignores SIGCHLD leaves no status. A failure then shows as a missing library.
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

std::string build_library(std::vector<std::string> command, const std::string& source,
                          const std::vector<std::string>& options = {}) {
  const WorkFolder folder;
  command.insert(command.end(), {folder.write("kernel.cpp", source), "-o", folder.path("kernel.so")});
  command.insert(command.end(), options.begin(), options.end());
  const bool succeeded = run(command, folder.path("log"));
  std::string library = folder.read("kernel.so");
  if (!succeeded || library.empty()) {
    throw RunError("the compiler '{}' failed on generated code; {}. It said: {:.1000}", command[0], remedy,
                   trim(folder.read("log")));
  }
  return library;
}

}  // namespace

int native_vector_bytes() { return available(Target::avx2) ? 32 : 16; }

std::vector<std::string> compiler_options() {
  // GCC fuses multiplications with additions at -O1 only with the third.
  return {"-O1", "-ffp-contract=fast", "-fexpensive-optimizations", "-fno-math-errno", "-std=c++17", "-w"};
}

std::string shared_library(const std::string& source, const std::vector<std::string>& options) {
  return build_library(library_compiler(), source, options);
}

std::shared_ptr<void> load_function(const std::string& source, const char* name) {
  const std::vector<std::string> command = compiler_command();
  utsname system{};
  uname(&system);
  const std::string key = fmt::format("{} {}\n{}", system.machine, fmt::join(command, " "), source);
  const std::string library = device::cached(key, [&] { return build_library(command, source); });

  const WorkFolder folder;
  void* handle = dlopen(folder.write("kernel.so", library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw RunError(
        "cannot load a kernel: {}; TMPDIR must allow programs to run, and CXX must build for this CPU",
        dlerror());
  }
  const std::shared_ptr<void> owner(handle, dlclose);
  void* function = dlsym(handle, name);
  AMPFORGE_EXPECT(function != nullptr);
  return {owner, function};
}

}  // namespace ampforge::backend::portable
