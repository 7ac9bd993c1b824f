#include <sequant/language.h>
