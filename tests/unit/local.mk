# The Check tests.
