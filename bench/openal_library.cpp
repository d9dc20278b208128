#include "openal_library.hpp"

#include <fstream>
#include <sstream>

namespace earshot::bench {

std::vector<std::shared_ptr<const OpenAlLibrary>> OpenAlLibrary::peers() {
  std::vector libraries{std::make_shared<const OpenAlLibrary>("libopenal.so.1")};
  if (const char* path = std::getenv("EARSHOT_OPENAL")) {
    libraries.push_back(std::make_shared<const OpenAlLibrary>(path));
  } else if (const char* prefix = std::getenv("CONDA_PREFIX")) {
    const std::string in_prefix = fmt::format("{}/lib/libopenal.so.1", prefix);
    if (std::filesystem::exists(in_prefix))
      libraries.push_back(std::make_shared<const OpenAlLibrary>(in_prefix));
  }
  return libraries;
}

OpenAlLibrary::OpenAlLibrary(const std::string& path) : al_{load(path)} {
  if (path.empty()) return;
  const test::Loopback device{al_};
  const std::string version = al_.alGetString(AL_VERSION);
  name_ = "OpenAL " + version.substr(version.rfind(' ') + 1);
  const auto name_of = reinterpret_cast<LPALGETSTRINGISOFT>(find("alGetStringiSOFT"));
  for (ALint i = 0; i < al_.alGetInteger(AL_NUM_RESAMPLERS_SOFT); ++i) {
    if (std::string_view{name_of(AL_RESAMPLER_NAME_SOFT, i)} == "23rd order Sinc") bsinc24_ = i;
  }
  require(bsinc24_.has_value(), "OpenAL has no bsinc24 resampler");
  ALCint heads = 0;
  al_.alcGetIntegerv(device.device, ALC_NUM_HRTF_SPECIFIERS_SOFT, 1, &heads);
  for (ALCint i = 0; i < heads; ++i) {
    if (al_.alcGetStringiSOFT(device.device, ALC_HRTF_SPECIFIER_SOFT, i) == built_in_head)
      own_head_ = i;
  }
}

void* OpenAlLibrary::load(const std::string& path) const {
  if (path.empty()) return dlopen(EARSHOT_OWN_OPENAL, RTLD_NOW);
  std::ofstream{scratch_.path / "conf"} << "[general]\nhrtf-mode = full\n";
  setenv("ALSOFT_CONF", (scratch_.path / "conf").c_str(), 1);
  setenv("ALSOFT_LOGFILE", (scratch_.path / "log").c_str(), 1);
  setenv("ALSOFT_LOGLEVEL", "3", 1);
  // A namespace of its own lets a newer OpenAL bring its newer C++ runtime.
  return dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_NOW);
}

std::string OpenAlLibrary::log() const {
  // The library's namespace has its own C library, which buffers the log.
  (void)reinterpret_cast<decltype(&fflush)>(find("fflush"))(nullptr);
  std::ostringstream text;
  text << std::ifstream{scratch_.path / "log"}.rdbuf();
  return text.str();
}

void OpenAlLibrary::use_best_resampler(ALuint source) const {
  if (bsinc24_) al_.alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, *bsinc24_);
}

}  // namespace earshot::bench
