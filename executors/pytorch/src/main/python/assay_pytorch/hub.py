"""Fetches a base from the Hugging Face hub, on the owner's machine, and prints its folder or why it could not."""

import sys


def main(name: str, revision: str, *patterns: str) -> int:
    try:
        from huggingface_hub import snapshot_download, utils

        if not sys.stderr.isatty():
            utils.disable_progress_bars()
        print(snapshot_download(name, revision=revision, allow_patterns=list(patterns), ignore_patterns=["*/*"]))
    except Exception as error:  # noqa: BLE001 - whatever went wrong is for the owner to read
        print(type(error).__name__ + ":", *str(error).split())
        return 1
    return 0


sys.exit(main(*sys.argv[1:]))
