// What becomes of a finding: its lines, the suppression file and SARIF.
#include <filesystem>
#include <fstream>

#include "twins.hpp"

namespace {

using namespace test;
using testing::ExitedWithCode;

[[gnu::noinline]] KOKKOS_FUNCTION void add_to(int& total, int term) { total += term; }

[[noreturn]] void race_on_an_odd_label() {
  {
    const Kokkos::View<int> total("a \"to*tal\" #1 [x]\\\n");
    Kokkos::parallel_for(
        "add up", 2, KOKKOS_LAMBDA(int i) { add_to(total(), i + 1); });
  }
  std::exit(EXIT_SUCCESS);
}

// A file in the test's folder, named by a variable for the child processes of a scope.
struct SettingsFile : Setting {
  SettingsFile(const char* variable, const std::string& text) : Setting(variable, "checked settings.txt") {
    if (!testing::internal::InDeathTestChild()) std::ofstream(path, std::ios::binary) << text;
  }
  ~SettingsFile() {
    if (!testing::internal::InDeathTestChild()) std::filesystem::remove(path);
  }
  std::string text() const { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

  const char* path = std::getenv(name);
};

void expect_with_suppressions(const std::string& text, const std::function<bool(int)>& ends,
                              const std::string& output) {
  const SettingsFile file("GRANUM_CHECKED_SUPPRESSIONS", text);
  EXPECT_EXIT(race_on_an_odd_label(), ends, output) << text;
}

TEST(CheckedDeathTest, AReportHasTheStackTheRankAndItsSuppression) {
  const Setting rank("OMPI_COMM_WORLD_RANK", "3");
  const std::string line = R"(suppression: kind=data-race label="a \"to\*tal\" #1 [x]\\\n" file="reports.cpp")";
  EXPECT_EXIT(race_on_an_odd_label(), ExitedWithCode(EXIT_FAILURE),
              testing::AllOf(testing::HasSubstr(line),
                             testing::ContainsRegex("on MPI rank 3\n.*reads it at [^\n]*reports.cpp:12\n"
                                                    "    called from [^\n]*reports.cpp:18\n"
                                                    "    launched at [^\n]*reports.cpp:1[78]\n.*"
                                                    "wrote it at [^\n]*reports.cpp:12\n")));
  expect_with_suppressions("version 1\n  " + line, ExitedWithCode(EXIT_SUCCESS), "^$");
}

TEST(CheckedDeathTest, SuppressionsSelectAndListTheUnused) {
  expect_with_suppressions(
      "\xEF\xBB\xBF# known\r\nversion: 1\r\n\r\nfunction = add_to # a remark\r\nlabel='add up'\tkind=data-*\r\n"
      "file=checked/rep*.cpp\r\nfile=ports.cpp\r\nkind=mpi function=add_to",
      ExitedWithCode(EXIT_SUCCESS),
      "^granum: this suppression matched nothing: checked settings.txt:7: file=ports.cpp\n[^\n]*:8: kind=mpi[^\n]*\n$");
  expect_with_suppressions("version 1\nlabel=add", ExitedWithCode(EXIT_FAILURE), "^granum: data race");
}

TEST(CheckedDeathTest, AMalformedSuppressionNamesItsLine) {
  const auto dies = testing::KilledBySignal(SIGABRT);
  expect_with_suppressions("\nkind=mpi", dies, "txt:2: .*begins with the line `version 1`");
  expect_with_suppressions("version 2", dies, "txt:1: .*newer");
  expect_with_suppressions("version 1\nkind=race", dies, "txt:2: kind=race is no kind.*data-race");
  expect_with_suppressions("version 1\nlabel=add up", dies, "txt:2: `up` is not.*in quotes");
  expect_with_suppressions("version 1\nlabel=\"add", dies, "txt:2: a quote is not closed");
  const Setting folder("GRANUM_CHECKED_SUPPRESSIONS", ".");
  EXPECT_DEATH(race_on_an_odd_label(), "cannot read \".\" \\(Is a directory\\)");
}

TEST(CheckedDeathTest, ProcessesAddTheirFindingsToOneSarifFile) {
  const SettingsFile file("GRANUM_CHECKED_SARIF", "");
  for (int run = 0; run < 2; ++run) EXPECT_EXIT(race_on_an_odd_label(), ExitedWithCode(EXIT_FAILURE), "data race");
  const std::string result = R"(\{"ruleId":"data-race"[^)"
                             "\n"
                             R"(]*a \\u0022to\*tal\\u0022 #1 \[x\]\\u005c\\u000a[^)"
                             "\n"
                             R"(]*"uri":"file:///[^"]*reports.cpp"\},"region":\{"startLine":12\}[^)"
                             "\n]*\\}";
  EXPECT_THAT(file.text(),
              testing::MatchesRegex("\\{\"version\":\"2.1.0\".*\\[\n" + result + ",\n" + result + "\n]\\}]\\}\n"));
}

TEST(CheckedDeathTest, SarifLeavesAnotherFileAlone) {
  const SettingsFile file("GRANUM_CHECKED_SARIF", "my notes");
  EXPECT_DEATH(race_on_an_odd_label(), "holds something else");
  EXPECT_EQ(file.text(), "my notes");
}

}  // namespace
