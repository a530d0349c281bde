"""Entailment without a key, with the `verify` extra. Its libraries load on first use."""

import threading
from importlib.util import find_spec
from typing import TYPE_CHECKING

from gatework.store.model_downloads import model_folder
from gatework.text import estimate_tokens
from gatework.types import GateworkError, Phrase

if TYPE_CHECKING:
    from gatework.evidence.entailment.model import Model

ENTAILMENT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
# As fast, and much better at English. It does not tell a contradiction from a lack of support.
ENGLISH_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
_LONGEST_CLAIM_TOKENS = 400
_UNAVAILABLE = Phrase(
    "The entailment model was not used; the other checks went on. {cause}",
    "未能使用蕴含模型，其余检查照常进行。{cause}",
)
_UNLOADABLE = Phrase(
    "{name} cannot be loaded ({cause}). Download it again.",
    "无法加载 {name}（{cause}）。请重新下载。",
)


class Entailment:
    """The model `name_or_folder`, loaded when it is first asked. `unavailable` says why not."""

    def __init__(self, name_or_folder: str = ENTAILMENT_MODEL, *, threads: int = 0) -> None:
        self.name = name_or_folder
        self.unavailable: Phrase | None = None
        self._threads = threads
        self._models: dict[str, Model | None] = {}
        # One text already keeps every core busy.
        self._guard = threading.Lock()

    @staticmethod
    def installed() -> bool:
        return all(map(find_spec, _LIBRARIES))

    def infer(self, premise: str, claim: str) -> dict[str, float] | None:
        """Block until a model has read both, and return its signals; None if none could."""
        if estimate_tokens(claim) > _LONGEST_CLAIM_TOKENS:
            return None
        name = self.model_for(premise, claim)
        with self._guard:
            if name not in self._models:
                self._models[name] = self._load(name)
            model = self._models[name]
            return model.infer(premise, claim) if model else None

    def model_for(self, premise: str, claim: str) -> str:
        english = self.name == ENTAILMENT_MODEL and _is_latin(premise) and _is_latin(claim)
        return ENGLISH_MODEL if english else self.name

    def _load(self, name: str) -> "Model | None":
        try:
            folder = model_folder(name, _FILES)
            from gatework.evidence.entailment.model import Model

            return Model(folder, threads=self._threads)
        except GateworkError as error:
            cause = error.words
        # The runtime, the tokenizer and the weights' reader each raise bare Exceptions.
        except Exception as error:
            cause = _UNLOADABLE.fill(name=name, cause=error)
        self.unavailable = _UNAVAILABLE.fill(cause=cause)
        return None


def _is_latin(text: str) -> bool:
    """An accented name or two still counts; French or Chinese prose does not."""
    letters = [character for character in text if character.isalpha()]
    return sum(not letter.isascii() for letter in letters) <= len(letters) / 100
