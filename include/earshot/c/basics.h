#ifndef EARSHOT_C_BASICS_H
#define EARSHOT_C_BASICS_H

// What every part of the C API uses.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// EARSHOT_API starts the declaration of each function that the libraries export.
#ifdef __cplusplus
#define EARSHOT_LINKAGE extern "C"
#else
#define EARSHOT_LINKAGE extern
#endif
#if defined(_WIN32) && defined(EARSHOT_BUILDING_C)
#define EARSHOT_API EARSHOT_LINKAGE __declspec(dllexport)
#elif defined(_WIN32)
#define EARSHOT_API EARSHOT_LINKAGE __declspec(dllimport)
#elif defined(__GNUC__)
#define EARSHOT_API EARSHOT_LINKAGE __attribute__((visibility("default")))
#else
#define EARSHOT_API EARSHOT_LINKAGE
#endif

// NOLINTBEGIN(readability-identifier-naming): C has no namespaces.

/// The result of a call. `Errc` in result.hpp describes the failures.
typedef enum earshot_status {
  EARSHOT_OK,
  EARSHOT_BAD_ARGUMENT,  ///< Also returned for a NULL pointer that is not allowed.
  EARSHOT_BAD_NAME,
  EARSHOT_NOT_FOUND,
  EARSHOT_UNREADABLE,
  EARSHOT_BAD_AUDIO,
  EARSHOT_CUT_SHORT,
  EARSHOT_OVER_LIMIT,
  EARSHOT_BAD_PACKET,
  EARSHOT_WRONG_VERSION,
  EARSHOT_BAD_SAVE,
  EARSHOT_DISCONNECTED,
  EARSHOT_NO_DEVICE,
  EARSHOT_BAD_SONG,
  EARSHOT_BAD_TEXT,
  EARSHOT_BAD_BANK,
  EARSHOT_NOT_ALLOWED,
  EARSHOT_BAD_TABLE,
  /// After this or EARSHOT_INTERNAL, destroy the object, because it may be partly changed.
  EARSHOT_OUT_OF_MEMORY = 100,
  EARSHOT_INTERNAL
} earshot_status;

/// Returns Earshot's version, such as "0.1.0".
EARSHOT_API const char* earshot_version(void);
/// Returns the message of this thread's latest failed call, as one printable line. The next failure
/// on this thread overwrites it.
EARSHOT_API const char* earshot_last_error(void);

typedef int64_t earshot_time;    ///< A point in time or a duration, in microseconds.
typedef uint64_t earshot_id;     ///< The host's own number for a player or an entity.
#define EARSHOT_NONE UINT64_MAX  ///< An `earshot_id` that means no player or entity.
#define EARSHOT_SECOND INT64_C(1000000)
#define EARSHOT_MAX_PACKET 1200  ///< The size of the largest packet, in bytes.

/// The size of a struct as the program was compiled, which lets the program run on a later library.
///
/// - A struct that has this field may gain fields after it. Any other struct never changes.
/// - The library reads and writes only that many bytes. Fields that the program lacks take their
///   defaults. Fields that the library lacks must be zero going in, and are zero coming out.
/// - The `_defaults` functions set it. Otherwise set it to the struct's `sizeof`, also in a struct
///   that the library is to fill. Except in an array, 0 means the fields up to this one.
/// - In a struct that is passed to a callback, it is the library's size.
typedef uint64_t earshot_struct_size;

/// A position or a direction, in the host's space.
typedef struct earshot_vec3 {
  float x, y, z;
} earshot_vec3;

/// The host's axes and units. See `Space`.
typedef struct earshot_space {
  float units_per_metre;
  earshot_vec3 right, ahead, up;
} earshot_space;

/// A buffer that Earshot has allocated for the caller. Free it with `earshot_bytes_free`.
typedef struct earshot_bytes {
  uint8_t* data;
  size_t size;
} earshot_bytes;
/// Frees the buffer and zeroes the struct. `bytes` may be NULL.
EARSHOT_API void earshot_bytes_free(earshot_bytes* bytes);

/// Receives problems that fail no call, such as a missing file. If this callback is NULL, problems
/// go to standard error.
typedef void (*earshot_on_problem)(void* user, earshot_status status, const char* message);

/// Receives one name of a list.
typedef void (*earshot_visit_name)(void* user, const char* name);

// NOLINTEND(readability-identifier-naming)

#endif
