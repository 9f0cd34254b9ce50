"""Whose fault an exception is, and how to tell the owner."""

import traceback

from assay_pytorch.wire import Header

_MACHINE_SIGNS = ("out of memory", "can't allocate memory", "not enough memory", "CUDA error", "CUDNN_STATUS_")
_LONGEST_CAUSE = 220
_LONGEST_CODE = 80


class ModelError(Exception):
    """A mistake in the model, in words that need no traceback."""


def report(error: BaseException, file: str) -> Header:
    # Another machine may have the package or the memory, so these must not fail the job.
    machine = isinstance(error, (MemoryError, ImportError)) or (
        isinstance(error, RuntimeError) and any(sign in str(error) for sign in _MACHINE_SIGNS)
    )
    message = _describe(error, file)
    if not isinstance(error, (ModelError, SyntaxError)):
        message += "\n" + "".join(traceback.format_exception(error)).rstrip()
    return {"type": "error", "fault": "machine" if machine else "model", "message": message}


def _describe(error: BaseException, file: str) -> str:
    """One line, with the innermost of the owner's lines first: a job's notes show no more than that."""
    if isinstance(error, ModelError):
        return str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"{file}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    cause = _shorten(type(error).__name__ + (f": {error}" if str(error) else ""), _LONGEST_CAUSE)
    if isinstance(error, ModuleNotFoundError):
        cause += f". Only {file} travels with a job: install what it imports in every machine's Python"
    frames = [frame for frame in reversed(traceback.extract_tb(error.__traceback__)) if frame.filename == file]
    if not frames:
        return f"The model of {file} failed: {cause}"
    innermost, *callers = frames
    places = "".join(f", from {file}:{frame.lineno} in {frame.name}" for frame in callers[:8])
    code = _shorten(innermost.line or "", _LONGEST_CODE)
    return f"{file}:{innermost.lineno} in {innermost.name}: {cause} (at `{code}`{places})"


def _shorten(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 3] + "..."
