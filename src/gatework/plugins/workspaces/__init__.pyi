from .run_program import Ran as Ran
from .workspaces import Workspaces as Workspaces
