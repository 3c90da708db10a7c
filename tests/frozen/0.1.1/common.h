#include <stdlib.h>

#include "a0kit.h"

#define TEXT(literal) (&(a0kit_string_t){(uint8_t *)literal, sizeof literal - 1})

// The linker drops an import that no code refers to.
static void *volatile kept;
#define IMPORT(function) kept = (void *)function;
