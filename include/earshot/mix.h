// This path is kept for the programs that use it. The declarations are in c/mix.h.
#include "earshot.h"
