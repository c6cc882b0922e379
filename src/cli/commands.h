/* The subcommands. Each takes its own name as argv[0] and returns an exit status. */
#ifndef LW_CLI_COMMANDS_H
#define LW_CLI_COMMANDS_H

int collect_command(int argc, char **argv);
int permute_command(int argc, char **argv);
int predict_command(int argc, char **argv);
int compare_command(int argc, char **argv);
int tune_command(int argc, char **argv);
int schedule_command(int argc, char **argv);
int litmus_command(int argc, char **argv);

#endif
