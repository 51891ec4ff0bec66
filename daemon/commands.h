/* `npcd backup` and `npcd replay`. Each takes the arguments after its name, and returns the exit status. */
#pragma once

int backup_command(int count, char **arguments);
int replay_command(int count, char **arguments);
