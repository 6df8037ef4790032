#include "core/blocks/repeats.h"
