"""The huggingface executor's side of the child: a model of transformers, whole or with a LoRA adapter."""
