"""Saves a Llama of over 4 GiB with random weights, in several files, with GPT-2's tokenizer."""

import sys

from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
config = LlamaConfig(vocab_size=len(tokenizer), hidden_size=2048, intermediate_size=5632, num_hidden_layers=18)
LlamaForCausalLM(config).save_pretrained(sys.argv[1], max_shard_size="3GB")
tokenizer.save_pretrained(sys.argv[1])
