/* `npcd replay`: its arguments, its progress line and its summary. */
#pragma once

/* Takes the arguments after "replay", and returns the exit status. */
int replay_command(int count, char **arguments);
