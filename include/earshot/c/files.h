#ifndef EARSHOT_C_FILES_H
#define EARSHOT_C_FILES_H

// The part of the C API that finds and reads files. See docs/files.md.

#include "basics.h"

// NOLINTBEGIN(readability-identifier-naming): C has no namespaces.

/// A list of file sources, searched in the order in which they were added. Servers and clients copy
/// the list, so it may be destroyed once they are created.
typedef struct earshot_mounts earshot_mounts;

/// Callbacks that supply the host's own files. They are called from several threads, but each file
/// is used by one thread at a time.
typedef struct earshot_reader {
  void* user;  ///< Must outlive every server and client that has these mounts.
  /// Opens a file and stores its size in bytes, or returns NULL if there is no such file. Names
  /// have forward slashes, and never lead outside the mount.
  void* (*open)(void* user, const char* name, uint64_t* size);
  /// Reads exactly `size` bytes from `offset`, or returns false. The range never passes the file's
  /// end.
  bool (*read)(void* file, uint64_t offset, void* into, size_t size);
  /// Closes a file that `open` returned.
  void (*close)(void* file);
} earshot_reader;

/// Creates an empty list of mounts.
EARSHOT_API earshot_status earshot_mounts_create(earshot_mounts** mounts);
/// Destroys a list of mounts. `mounts` may be NULL.
EARSHOT_API void earshot_mounts_destroy(earshot_mounts* mounts);
/// Adds a folder on disk. Fails with EARSHOT_NOT_FOUND if the path is not a folder.
EARSHOT_API earshot_status earshot_mounts_add_folder(earshot_mounts* mounts, const char* path);
/// Adds a Quake II PAK archive. Fails if the file cannot be read or is not a valid archive.
EARSHOT_API earshot_status earshot_mounts_add_pak(earshot_mounts* mounts, const char* path);
/// Adds the host's own reader. All three of its callbacks are required.
EARSHOT_API earshot_status earshot_mounts_add_reader(earshot_mounts* mounts,
                                                     const earshot_reader* reader);

// NOLINTEND(readability-identifier-naming)

#endif
