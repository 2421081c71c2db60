// Runs ptxas in a process of its own. Inside the program, a compiler would add to its memory, could crash it, and would
// have to finish before it could exit.
#include "cuda/specialize/assembler.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <vector>

#include "cuda/specialize/refusal.hpp"

namespace granum::detail::cuda {
namespace {

// It has no name, so nothing is left behind however the program ends.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text = {}) {
    if (descriptor < 0 || pwrite(descriptor, text.data(), text.size(), 0) != std::ssize(text)) {
      close(descriptor);
      throw Refusal("the system gave no file to compile it in");
    }
  }
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor); }

  std::string text() const {
    std::string text(lseek(descriptor, 0, SEEK_END), '\0');
    text.resize(std::max<ssize_t>(pread(descriptor, text.data(), text.size(), 0), 0));
    return text;
  }

  const int descriptor = memfd_create("granum", MFD_CLOEXEC);
};

constexpr std::size_t stack_bytes = 256 << 10;

struct Command {
  char* const* arguments;
  int standard_files[3];
};

// NVIDIA's tools wrap vfork and execve to follow child processes, and crash if those run here. So neither is called.
int become_compiler(void* given) {
  const Command& command = *static_cast<const Command*>(given);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // It gets only the time that no other process wants, and is the first to go if memory runs out.
  const sched_param priority = {};
  sched_setscheduler(0, SCHED_IDLE, &priority);
  [[maybe_unused]] const ssize_t written = write(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC), "1000", 4);
  // The files are moved in two steps, because they may have the numbers 0 to 2 themselves.
  int moved[3];
  for (int i = 0; i < 3; ++i) moved[i] = fcntl(command.standard_files[i], F_DUPFD_CLOEXEC, 3);
  for (int i = 0; i < 3; ++i) dup2(moved[i], i);
  // Holding a pipe of the program's would keep its reader from seeing the end.
  constexpr int close_range_call = 436;
  syscall(close_range_call, 3, ~0U, 0);
  char* const no_environment[] = {nullptr};
  syscall(SYS_execve, command.arguments[0], command.arguments, no_environment);
  return EXIT_FAILURE;
}

int supervise(void* command) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGCHLD, SIG_DFL);
  alignas(16) char stack[stack_bytes / 2];
  const pid_t compiler = clone(become_compiler, std::end(stack), CLONE_VM | CLONE_VFORK | SIGCHLD, command);
  int status = 0;
  return compiler > 0 && syscall(SYS_wait4, compiler, &status, 0, nullptr) == compiler && status == 0 ? 0 : 1;
}

// The program must not meet the compiler through SIGCHLD or wait(). A child that is cloned without an exit signal is
// hidden from both, but only until it calls exec. So such a child stands between the two.
bool run_hidden(Command command) {
  std::vector<char> stack(stack_bytes);
  const pid_t supervisor = clone(supervise, stack.data() + stack.size(), CLONE_VM | CLONE_FILES, &command);
  int status = 0;
  if (supervisor < 0) return false;
  while (waitpid(supervisor, &status, __WCLONE) < 0)
    if (errno != EINTR) return false;
  return status == 0;
}

int registers_in(const std::string& log) {
  constexpr std::string_view before = ": Used ";
  const std::size_t at = log.find(before);
  return at != log.npos ? std::atoi(log.c_str() + at + before.size()) : 0;
}

}  // namespace

MachineCode assemble(const Ptx& ptx, std::string architecture, const char* ptxas) {
  if (access(ptxas, X_OK) != 0) throw Refusal(std::string(ptxas) + " is not on this machine");
  if (ptx.text.find(".target " + architecture + 'a') != ptx.text.npos) architecture += 'a';
  std::istringstream options(ptx.options + " -v -arch=" + architecture + " -o /proc/self/fd/1 /proc/self/fd/0");
  std::vector<std::string> words = {ptxas};
  words.insert(words.end(), std::istream_iterator<std::string>(options), {});
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const MemoryFile input(ptx.text), output, log;
  const bool succeeded = run_hidden({arguments.data(), {input.descriptor, output.descriptor, log.descriptor}});
  const std::string said = log.text();
  MachineCode code = {output.text(), registers_in(said)};
  if (!succeeded || code.image.empty() || code.registers == 0)
    throw Refusal("ptxas failed: " + said.substr(0, said.find('\n')));
  return code;
}

}  // namespace granum::detail::cuda
