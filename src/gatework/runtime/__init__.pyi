from .brief_files import Batch as Batch
from .settings import Settings as Settings
from .start.stages import Stage as Stage
