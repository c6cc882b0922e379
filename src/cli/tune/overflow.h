/* libclang recurses for each level of nesting in a file, before the reader can count them. */
#ifndef LW_CLI_TUNE_OVERFLOW_H
#define LW_CLI_TUNE_OVERFLOW_H

/* From now on, running out of stack ends the program as bad input does. */
void refuse_stack_overflow(void);

#endif
