#pragma once

#include "common/clock.hpp"
#include "earshot/file_watcher.hpp"

namespace earshot::apps {

/// Calls `reload` with the name of each file that has been edited, and `tell` with each failure.
template <class Reload, class Tell>
void reload_edited(FileWatcher& watcher, const Reload& reload, const Tell& tell) {
  for (const std::string& name : watcher.poll(machine_time())) {
    if (const Result<void> reloaded = reload(name); !reloaded) tell(reloaded.error());
  }
}

}  // namespace earshot::apps
