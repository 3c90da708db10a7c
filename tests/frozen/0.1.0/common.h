#include <stdlib.h>

#include "a0kit.h"

#define TEXT(literal) (&(a0kit_string_t){(uint8_t *)literal, sizeof literal - 1})

// The linker drops an import that nothing refers to.
#define IMPORT(function) __attribute__((used)) static void (*const keep_##function)(void) = (void (*)(void))function;
