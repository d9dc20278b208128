#include "common/quiet.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace earshot::apps {

QuietStandardError::QuietStandardError() : saved_{dup(STDERR_FILENO)} {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return;
  if (saved_ >= 0) dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

QuietStandardError::~QuietStandardError() {
  if (saved_ < 0) return;
  dup2(saved_, STDERR_FILENO);
  close(saved_);
}

}  // namespace earshot::apps
