"""Roles, behaviours and routines."""

from package_roles import *  # noqa: F401, F403
from roles import *  # noqa: F401, F403
