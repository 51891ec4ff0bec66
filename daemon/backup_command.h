/* `npcd backup`: its arguments, signals and messages. */
#pragma once

/* Takes the arguments after "backup", and returns the exit status. */
int backup_command(int count, char **arguments);
