# What the tests load into the daemon to make its storage and its allocations fail.
