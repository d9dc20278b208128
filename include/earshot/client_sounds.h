// This path is kept for the programs that use it. The declarations are in c/client_sounds.h.
#include "earshot.h"
