"""The model that turns text into vectors, with the `verify` extra. It loads on first use."""

import threading
from typing import TYPE_CHECKING

from gatework.store.model_downloads import folder_at_hand, model_folder
from gatework.types import GateworkError, Phrase

if TYPE_CHECKING:
    from gatework.library.sentence_model import SentenceModel

# granite-embedding-107m-multilingual is faster, and as good for questions, but not for one word.
EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_FILES = ("config.json", "tokenizer.json", "model.safetensors", "1_Pooling/config.json")
_UNLOADABLE = Phrase(
    "{name} cannot be loaded ({cause}). Download it again.",
    "无法加载 {name}（{cause}）。请重新下载。",
)


class Embedding:
    def __init__(self, name_or_folder: str = EMBEDDING_MODEL, *, threads: int = 0) -> None:
        self.name = name_or_folder
        self._threads = threads
        self._model: SentenceModel | None = None
        self._guard = threading.Lock()

    def is_at_hand(self) -> bool:
        """Whether it needs no download."""
        return bool(self._model or folder_at_hand(self.name, _FILES))

    def model(self) -> "SentenceModel":
        """Block until it is downloaded and loaded, or raise `GateworkError`."""
        with self._guard:
            if self._model is None:
                self._model = self._load()
            return self._model

    def _load(self) -> "SentenceModel":
        try:
            folder = model_folder(self.name, _FILES)
            from gatework.library.sentence_model import SentenceModel

            return SentenceModel(folder, threads=self._threads)
        except GateworkError:
            raise
        # The runtime, the tokenizer and the weights' reader each raise bare Exceptions.
        except Exception as error:
            words = _UNLOADABLE.fill(name=self.name, cause=error)
            raise GateworkError(words, code="model-unavailable") from error
