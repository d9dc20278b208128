// This path is kept for the programs that use it. The declarations are in c/host_audio.h.
#include "earshot.h"
