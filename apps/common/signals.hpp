#pragma once

namespace earshot::apps {

/// From this call on, Ctrl-C, SIGTERM and a hang-up ask the program to stop instead of ending it.
void catch_interrupts();
[[nodiscard]] bool was_interrupted();
/// Makes a write past `ulimit -f` fail instead of ending the program. So does `catch_interrupts`.
void survive_file_size_limit();

}  // namespace earshot::apps
