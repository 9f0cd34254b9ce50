"""Whose fault an exception is, and how to tell the owner."""

import os
import re
import traceback
from dataclasses import dataclass

from assay_pytorch.wire import Header

# PyTorch raises most of these as a plain RuntimeError, so only their words tell them apart.
_MACHINE_SIGNS = (
    "out of memory",
    "can't allocate memory",
    "not enough memory",
    "bad_alloc",
    "CUDA error",
    "CUDA driver",
    "CUDA unknown error",
    "No CUDA GPUs",
    "NVML_",
    "cuDNN",
    "CUDNN_STATUS_",
    "CUBLAS_STATUS_",
    "CUSOLVER_STATUS_",
    "CUFFT_",
    "unable to find an engine",
)
_LONGEST_CAUSE = 220
_LONGEST_CODE = 80


class ModelError(Exception):
    """A mistake in the model, in words that need no traceback."""


class MachineError(Exception):
    """The trouble of this machine alone, in words that need no traceback."""


@dataclass(frozen=True)
class Code:
    """Where the owner's code is. A report goes into the job's history, so code that travels encrypted is not quoted."""

    file: str
    folder: str | None = None
    quoted: bool = True

    def name(self, path: str | None) -> str | None:
        """The owner's name for a file, if it is one of theirs."""
        if self.folder and path and path.startswith(self.folder + os.sep):
            return os.path.relpath(path, self.folder)
        return path if path == self.file else None


def report(error: BaseException, code: Code) -> Header:
    # Another machine may have the package or the memory, so these must not fail the job.
    machine = isinstance(error, (MachineError, MemoryError, ImportError)) or (
        isinstance(error, RuntimeError) and any(sign in str(error) for sign in _MACHINE_SIGNS)
    )
    message = _describe(error, code)
    if not isinstance(error, (ModelError, MachineError, SyntaxError)):
        message += "\n" + (_traceback(error) if code.quoted else _places(error, code))
    return {"type": "error", "fault": "machine" if machine else "model", "message": message}


def _traceback(error: BaseException) -> str:
    return "".join(traceback.format_exception(error)).rstrip()


def _places(error: BaseException, code: Code) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f'  File "{code.name(at.filename) or at.filename}", line {at.lineno}, in {at.name}' for at in frames]
    return "\n".join(["Traceback (most recent call last):", *lines, f"{type(error).__name__}: {error}"])


def _describe(error: BaseException, code: Code) -> str:
    """One line, with the innermost of the owner's lines first: a job's notes show no more than that."""
    if isinstance(error, (ModelError, MachineError)):
        return str(error)
    if isinstance(error, SyntaxError) and (file := code.name(error.filename)):
        return f"{file}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    cause = _shorten(type(error).__name__ + (f": {error}" if str(error) else ""), _LONGEST_CAUSE)
    if hidden := _hidden_path(error):
        cause = (
            f"{_shorten(hidden, _LONGEST_CODE)} is not in the sandbox, where a model sees only the files that travel"
            " with it. Put it into model.project, or name a pretrained model as model.base"
        )
    if isinstance(error, ModuleNotFoundError):
        cause += ". Put a module of your own into model.project, and pin a package in model.requirements"
    frames = [frame for frame in reversed(traceback.extract_tb(error.__traceback__)) if code.name(frame.filename)]
    if not frames:
        return f"The model of {code.file} failed: {cause}"
    innermost, *callers = (f"{code.name(frame.filename)}:{frame.lineno} in {frame.name}" for frame in frames[:9])
    details = [f"at `{_shorten(frames[0].line or '', _LONGEST_CODE)}`"] if code.quoted else []
    details += [f"from {caller}" for caller in callers]
    return f"{innermost}: {cause}" + (f" ({', '.join(details)})" if details else "")


def _hidden_path(error: BaseException) -> str | None:
    """A library that does not find a folder may say anything about its name, such as that it is no repository."""
    if "ASSAY_SANDBOXED" not in os.environ or not isinstance(error, (OSError, ValueError)):
        return None
    named = [getattr(error, "filename", None), *re.findall(r"""['"](/[^'"]+)['"]""", str(error))]
    return next((path for path in named if isinstance(path, str) and not os.path.exists(path)), None)


def _shorten(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 3] + "..."
