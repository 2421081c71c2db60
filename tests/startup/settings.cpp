// Flags, variables and InitializationSettings, well formed and not.
#include <granum/base/failure.hpp>

#include "child.hpp"

namespace {

using namespace test;
using Settings = Kokkos::InitializationSettings;
using Words = std::vector<std::string>;

TEST(Settings, RememberWhatWasSet) {
  const auto settings = Settings().set_device_id(0).set_tune_internals(false).set_tools_args("-v");
  EXPECT_TRUE(settings.has_device_id() && settings.has_tune_internals() && settings.has_tools_args());
  EXPECT_FALSE(settings.has_num_threads() || settings.has_tools_libs() || settings.has_map_device_id_by());
  EXPECT_EQ(settings.get_tools_args(), "-v");
}

TEST(Flags, AreRemovedAndTheLastOneWins) {
  expect_silence([] {
    EXPECT_EQ(
        initialize_with({"in", "--kokkos-num-threads=7", "-n", "", "--kokkos-threads=2", "--kokkos-tune-internals"}),
        (Words{"in", "-n", ""}));
    EXPECT_EQ(Kokkos::num_threads(), granted(2));
    EXPECT_TRUE(Kokkos::tune_internals());
    Kokkos::finalize();
  });
}

TEST(Flags, NothingPastArgcIsTouched) {
  for (const bool ours : {false, true})
    expect_silence([=] {
      char program[] = "app", flag[] = "--kokkos-tune-internals", other[] = "-x", beyond[] = "--kokkos-threads=bad";
      char* argv[] = {program, ours ? flag : other, beyond};
      int argc = 2;
      const Kokkos::ScopeGuard guard(argc, argv);
      EXPECT_EQ(argc, ours ? 1 : 2);
      EXPECT_EQ(argv[1], ours ? nullptr : other);
      EXPECT_EQ(argv[2], beyond);
    });
}

TEST(Flags, MayBeAbsentAltogether) {
  expect_silence([] {
    int argc = 0;
    const Kokkos::ScopeGuard guard(argc, nullptr);
    EXPECT_EQ(argc, 0);
    EXPECT_TRUE(Kokkos::show_warnings());
    EXPECT_FALSE(Kokkos::tune_internals());
  });
}

TEST(Flags, OverrideVariables) {
  expect_silence([] {
    setenv("KOKKOS_NUM_THREADS", "1", 1);
    setenv("KOKKOS_TUNE_INTERNALS", "1", 1);
    setenv("KOKKOS_DISABLE_WARNINGS", "1", 1);
    initialize_with({"--kokkos-num-threads=2", "--kokkos-tune-internals=No"});
    EXPECT_EQ(Kokkos::num_threads(), granted(2));
    EXPECT_FALSE(Kokkos::tune_internals());
    EXPECT_FALSE(Kokkos::show_warnings());
    Kokkos::finalize();
  });
}

TEST(Settings, OverrideVariablesUnlessLeftOpen) {
  for (const int threads : {2, 0, -1})
    expect_silence([=] {
      setenv("KOKKOS_NUM_THREADS", "1", 1);
      setenv("KOKKOS_TUNE_INTERNALS", "1", 1);
      const Kokkos::ScopeGuard guard(Settings().set_num_threads(threads).set_device_id(-1).set_tune_internals(false));
      EXPECT_EQ(Kokkos::num_threads(), granted(threads > 0 ? threads : 1));
      EXPECT_FALSE(Kokkos::tune_internals());
    });
}

TEST(Variables, TolerateCaseSpacesAndBlanks) {
  expect_silence([] {
    setenv("KOKKOS_NUM_THREADS", " +1 ", 1);
    setenv("KOKKOS_TUNE_INTERNALS", "yEs\r", 1);
    setenv("KOKKOS_MAP_DEVICE_ID_BY", "Random", 1);
    setenv("KOKKOS_DEVICE_ID", "", 1);
    setenv("KOKKOS_TOOLS_LIBS", " ", 1);
    const Kokkos::ScopeGuard guard;
    EXPECT_EQ(Kokkos::num_threads(), 1);
    EXPECT_TRUE(Kokkos::tune_internals());
  });
}

TEST(Flags, MalformedValuesAbort) {
  const auto rejects = [](const std::string& flag, const std::string& value, const char* wanted) {
    expect_abort(flag + "=\"" + value + "\" needs " + wanted + ".*as in " + flag + "=",
                 [&] { initialize_with({flag + "=" + value}); });
  };
  for (const char* value : {"", "0", "-3", "four", "100000", "4294967298"})
    rejects("--kokkos-num-threads", value, "a whole number from 1");
  rejects("--kokkos-device-id", "-1", "a whole number from 0");
  rejects("--kokkos-map-device-id-by", "rank", "mpi_rank or random");
  rejects("--kokkos-disable-warnings", "maybe", "true, yes");
  expect_abort("as in --kokkos-num-threads=4", [] { initialize_with({"--kokkos-num-threads", "2"}); });
  expect_abort("--kokkos-tools-libs needs a value", [] { initialize_with({"--kokkos-tools-libs", "tool.so"}); });
}

TEST(Variables, MalformedValuesAbort) {
  expect_abort("KOKKOS_NUM_THREADS=\"all\" needs a whole number.*KOKKOS_NUM_THREADS=4", [] {
    setenv("KOKKOS_NUM_THREADS", "all", 1);
    Kokkos::initialize();
  });
}

TEST(Settings, MalformedValuesAbort) {
  expect_abort("map_device_id_by=\"any\" needs mpi_rank or random",
               [] { Kokkos::initialize(Settings().set_map_device_id_by("any")); });
  expect_abort("num_threads=\"1000000\" needs", [] { Kokkos::initialize(Settings().set_num_threads(1000000)); });
}

TEST(Flags, TextAfterANumberWarns) {
  expect_output("--kokkos-num-threads=\"1.5\" is read as 1", [] {
    initialize_with({"--kokkos-num-threads=1.5"});
    EXPECT_EQ(Kokkos::num_threads(), 1);
    Kokkos::finalize();
  });
}

TEST(Flags, MisspeltOnesWarnAndStay) {
  const auto warns = [](const std::string& flag, const char* remedy) {
    expect_output(flag + " is not recognized.*" + remedy, [&] {
      EXPECT_EQ(initialize_with({flag}), Words{flag});
      Kokkos::finalize();
    });
  };
  for (const char* flag : {"--kokkos_num_threads=2", "-kokkos-num-threads=2", "--KOKKOS-NUM-THREADS=2"})
    warns(flag, "did you mean --kokkos-num-threads");
  warns("--kokkos-tool-lib=a", "did you mean --kokkos-tools-libs");
  warns("--kokkos-numa=2", "--kokkos-help lists");
}

TEST(Flags, ALaterOneSilencesEarlierWarnings) {
  expect_silence([] {
    initialize_with({"--kokkos-typo", "--kokkos-threads=1x", "--kokkos-disable-warnings"});
    Kokkos::finalize();
  });
}

TEST(Flags, DeviceIdWithAMappingWarns) {
  expect_output("map-device-id-by=random has no effect", [] {
    initialize_with({"--kokkos-device-id=0", "--kokkos-map-device-id-by=random"});
    Kokkos::finalize();
  });
}

TEST(Flags, KokkosHelpExitsAndPlainHelpGoesOn) {
  expect_output("--kokkos-num-threads=N", [] {
    initialize_with({"--kokkos-help"});
    ADD_FAILURE() << "the program went on";
  });
  expect_output("--kokkos-num-threads=N.*went on", [] {
    EXPECT_EQ(initialize_with({"--help"}), Words{"--help"});
    std::puts("went on");
    Kokkos::finalize();
  });
}

TEST(Flags, PrintConfiguration) {
  expect_output("Granum Version: " GRANUM_VERSION_STRING "\nKokkos Version: 5.2.0\n", [] {
    initialize_with({"--kokkos-print-configuration"});
    Kokkos::finalize();
  });
}

}  // namespace
