/* The C++ runtime's demangler, with a limit on its work. */
#ifndef LW_PREDICT_DEMANGLE_H
#define LW_PREDICT_DEMANGLE_H

/* The caller frees it. Null if the name is not mangled, or is very long. A name that would take
   too long ends the process with a message, since the demangler cannot be stopped. */
char *lw_demangle(const char *name);

#endif
