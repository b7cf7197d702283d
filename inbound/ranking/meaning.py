"""Text as vectors that lie close together when texts mean the same, from a sentence model."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from inbound.memory import give_back_freed_memory
from inbound.ranking.vectors import Vectors, unit

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# A title and the start of its summary say what a story is about, and time grows with length.
MAX_TOKENS = 128
# With more of its words unknown or spelled out letter by letter, a text is in a script that the model
# did not learn, and its vector would say only which script that is.
MAX_UNREAD_SHARE = 0.5

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_ABOUT = "An article about "
_TOKENIZER = "tokenizer.json"


class SentenceModel:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or a name on the model hub with an optional `@revision`."""
        weights, tokenizer = _in_folder(Path(name).expanduser()) if _is_folder(name) else _from_hub(name)
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text, or of zeros for a text that the model cannot read."""
        # One by one: a quantised model scales a whole batch, so each vector would depend on the others.
        vectors = np.stack([self._embed(text) for text in texts])
        give_back_freed_memory()
        return vectors

    def embed_subjects(self, phrases: Sequence[str]) -> Vectors:
        """To compare with stories. A bare "cooking" is near every vague title, so vagueness is taken out."""
        vague = self.embed([_ABOUT + word for word in ("things", "a topic", "something")]).mean(axis=0)
        subjects = unit(self.embed([_ABOUT + phrase for phrase in phrases]) - vague / 2)
        return subjects * self.embed(phrases).any(axis=1, keepdims=True)

    def _embed(self, text: str) -> Vectors:
        encoding = self._tokenizer.encode(text, padding=None, truncation=Truncation(max_length=MAX_TOKENS))
        given = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        states = self._session.run(None, {name: np.array([given[name]]) for name in self._inputs})[0]
        vector = unit(states[0].mean(axis=0))
        tokens = self._tokenizer.decode_tokens(encoding)[1:-1]  # less the marks of start and end
        return vector if _is_read(tokens) else np.zeros_like(vector)


def _is_read(tokens: list[str]) -> bool:
    pieces = [token.removeprefix("##") for token in tokens]
    words = [piece for piece in pieces if piece.isalpha() or piece == "[UNK]"]
    unread = sum(word == "[UNK]" or (len(word) == 1 and not word.isascii()) for word in words)
    return bool(words) and unread <= MAX_UNREAD_SHARE * len(words)


def _is_folder(name: str) -> bool:
    return name.startswith(("/", ".", "~")) or Path(name).is_dir()


def _in_folder(folder: Path) -> tuple[Path, Path]:
    weights = next((folder / file for file in _WEIGHTS if (folder / file).is_file()), None)
    if not weights or not (folder / _TOKENIZER).is_file():
        raise FileNotFoundError(f"{folder} must hold {_TOKENIZER} and one of {', '.join(_WEIGHTS)}")
    return weights, folder / _TOKENIZER


def _from_hub(name: str) -> tuple[Path, Path]:
    # Read on import. Its bars and retries would fill the service's log.
    quiet = {
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "HF_HUB_VERBOSITY": "error",
    }
    os.environ.update(quiet | dict(os.environ))
    from huggingface_hub.constants import HF_ASSETS_CACHE

    repository, _, asked = name.partition("@")
    revision = asked or (DEFAULT_REVISION if repository == DEFAULT_MODEL else None)
    # The hub's client takes 13 MB, so where it put the files is remembered by a link.
    link = Path(HF_ASSETS_CACHE, "inbound", quote(f"{repository}@{revision or 'main'}", safe="@"))
    with suppress(OSError):
        return _in_folder(link)
    weights, tokenizer = _fetch(repository, revision)
    with suppress(OSError):  # the cache may be read-only
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(tokenizer.parent.absolute())
    return weights, tokenizer


def _fetch(repository: str, revision: str | None) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import LocalEntryNotFoundError, RemoteEntryNotFoundError

    def fetch(*choices: str) -> Path:
        for file in choices:
            if isinstance(cached := try_to_load_from_cache(repository, file, revision=revision), str):
                return Path(cached)
        for file in choices:
            try:
                return Path(hf_hub_download(repository, file, revision=revision))
            except RemoteEntryNotFoundError:
                continue
            except LocalEntryNotFoundError:
                raise ConnectionError("the model hub cannot be reached") from None
        raise FileNotFoundError(f"{repository} has no {choices[-1]}")

    return fetch(*_WEIGHTS), fetch(_TOKENIZER)
