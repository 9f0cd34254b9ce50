"""Bases that are made from a config. As a program it saves the language model into a folder."""

import sys

import tokenizers
import torch
import transformers

WORDS = ["<s>", "</s>", "<unk>", "user", "assistant", ":", *"abcdefgh", "yes", "no"]
TEMPLATE = (
    "{{ bos_token }}{% for m in messages %} {{ m.role }} : {{ m.content }} {{ eos_token }}{% endfor %}"
    "{% if add_generation_prompt %} assistant :{% endif %}"
)


def save_tokenizer(folder: str) -> None:
    """It adds a start token, and has no token for padding."""
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: i for i, word in enumerate(WORDS)}, "<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    words.post_processor = tokenizers.processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    special = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "chat_template": TEMPLATE}
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, **special).save_pretrained(folder)


def save_language_model(folder: str) -> None:
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.LlamaConfig(
        vocab_size=len(WORDS), bos_token_id=0, eos_token_id=1, tie_word_embeddings=True, initializer_range=0.2, **sizes
    )
    transformers.LlamaForCausalLM(config).save_pretrained(folder, max_shard_size="40KB")
    save_tokenizer(folder)


def save_encoder(folder: str) -> None:
    config = transformers.DistilBertConfig(vocab_size=len(WORDS), dim=16, hidden_dim=16, n_layers=1, n_heads=2)
    transformers.DistilBertModel(config).save_pretrained(folder)
    save_tokenizer(folder)


def save_resnet(folder: str) -> None:
    config = transformers.ResNetConfig(embedding_size=4, hidden_sizes=[4, 8], depths=[1, 1], num_labels=7)
    transformers.ResNetForImageClassification(config).save_pretrained(folder)


if __name__ == "__main__":
    save_language_model(sys.argv[1])
