from .contents import Unread as Unread
from .embedding import EMBEDDING_MODEL as EMBEDDING_MODEL
from .embedding import Embedding as Embedding
from .library import Coverage as Coverage
from .library import Libraries as Libraries
from .library import Library as Library
from .word_search import Hit as Hit
