#!/usr/bin/env python3
"""Writes what PyTorch computes, in fp32, for tests/reference to compare with.

usage: references.py tiny            makes the tiny random models and their references
       references.py NAME...         makes the references of real models
needs: pip install torch transformers peft
"""

import functools
import json
import string
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import peft
import tokenizers
import torch
import transformers as hf
from torch.nn import functional

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "fixtures"
VERSION = 1
SMOOTHING = 0.1
PROJECTIONS = r".*\.\d+\..*(query|key|value|dense|_proj|c_attn|c_fc|fc\d|\.[qkvo]|\.w[io].*)"
Json = dict[str, Any]

SENTENCES = [
    "Maria Lopes of the Bank of Portugal met Tom Hardcastle in New York on Monday.",
    "Airlines raise baggage charges",
    "Bancos dizem que as condições do crédito foram definidas pelo governo de São Paulo",
    "NASA delays Moon landing again",
    "東京の株価が上昇",
    "No",
]
STORY = (
    "The council voted on Tuesday to close the old harbour bridge for repairs, after engineers"
    " found rust in two of its cables. Drivers face a detour of nine miles until spring."
)
PAIRS = [
    (STORY, " Harbour bridge to close until spring"),
    ("Rents rose again.", " Landlord feels he has earned it, says nothing else"),
]
PASSAGE = (
    " The library on Mill Street reopened on Saturday, two years after a burst pipe flooded its"
    " basement and ruined most of the local history collection. About three hundred people waited"
    " in the rain for the doors to open. The mayor, who had promised that the work would take six"
    " months, gave a short speech and left early. Volunteers dried more than four thousand"
    " photographs by hand, and a university laboratory froze the oldest maps to stop mould from"
    " spreading. The building now has a lift, a room for children and a cafe that will be run by"
    " students from the college next door. Opening hours have been cut, however, because the"
    " council can pay for only two librarians instead of five. Fines that built up while the"
    " library was shut will be forgiven, and one reader has already returned a novel that she"
    " borrowed in 1987. She said that she had been meaning to finish it."
)


def rounded(values: torch.Tensor) -> list[float]:
    return [float(f"{value:.6g}") for value in values.flatten().tolist()]


@functools.cache
def bins(length: int) -> torch.Tensor:
    """Three well-mixed bits for each index."""
    mixed = (torch.arange(length) * 2654435761) & 0xFFFFFFFF
    return ((((mixed ^ (mixed >> 15)) * 739982445) & 0xFFFFFFFF) >> 29).byte()


def sketch(tensor: torch.Tensor) -> list[float]:
    """The length of a tensor, then four signed sums that move with any of its values."""
    values = tensor.detach().flatten().double()
    sums = torch.bincount(bins(len(values)), values, minlength=8)
    return rounded(torch.cat([values.norm()[None], sums[:4] - sums[4:]]))


def gradients(model: Any, loss: Callable[[], torch.Tensor]) -> Json:
    model.zero_grad()
    value = loss()
    torch.autograd.backward(value)
    tensors = {
        name.removeprefix("base_model.model.")
        .replace(".modules_to_save.default", "")
        .replace(".default", ""): sketch(parameter.grad)
        for name, parameter in model.named_parameters()
        if parameter.grad is not None
    }
    return {"loss": value.item(), "tensors": tensors}


def descent(model: Any, loss: Callable[[], torch.Tensor]) -> list[float]:
    """The losses of four clipped AdamW steps, with decay on matrices only."""
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in trained if p.dim() > 1], "weight_decay": 0.5},
        {"params": [p for p in trained if p.dim() == 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, lr=2e-3, eps=1e-6)
    losses = []
    for _ in range(4):
        optimiser.zero_grad()
        value = loss()
        torch.autograd.backward(value)
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        losses.append(value.item())
    return losses


def training(model: Any, loss: Callable[[], torch.Tensor], folder: Path | None) -> Json:
    """Gradients in full and, for a tiny model, under an adapter that PEFT saves in `folder`."""
    result = {"full": gradients(model, loss)}
    if folder is None:
        return result
    original = {name: value.clone() for name, value in model.state_dict().items()}
    losses = descent(model, loss)
    model.load_state_dict(original)
    config = peft.LoraConfig(
        r=3,
        lora_alpha=5,
        target_modules=PROJECTIONS,
        init_lora_weights=False,
        fan_in_fan_out=model.config.model_type == "gpt2",
        modules_to_save=["classifier"] if model.config.model_type == "bert" else None,
    )
    adapted = peft.get_peft_model(model, config).eval()
    adapted.save_pretrained(str(folder / "adapter"))
    (folder / "adapter" / "README.md").unlink()
    settings = folder / "adapter" / "adapter_config.json"
    anywhere = json.loads(settings.read_text()) | {"base_model_name_or_path": folder.name}
    settings.write_text(json.dumps(anywhere) + "\n")
    return result | {"descent": losses, "lora": gradients(adapted, loss)}


def writer(name: str, folder: Path | None) -> Json:
    tokenizer: Any = hf.AutoTokenizer.from_pretrained(name)
    config = hf.AutoConfig.from_pretrained(name)
    kind: Any = hf.AutoModelForSeq2SeqLM if config.is_encoder_decoder else hf.AutoModelForCausalLM
    model = kind.from_pretrained(name, dtype=torch.float32).eval()
    model.generation_config = hf.GenerationConfig()  # type: ignore[no-untyped-call, unused-ignore]
    end = config.eos_token_id
    opening = {"t5": [0], "bart": [2, 0]}.get(config.model_type, [])

    def bare(text: str) -> list[int]:
        return list(tokenizer(text, add_special_tokens=False).input_ids)

    def logits(prompt: str, target: list[int]) -> torch.Tensor:
        """One row for each token of `target`, and one for the token after them."""
        source = tokenizer(prompt).input_ids
        if opening:
            decoder = torch.tensor([opening + target])
            out = model(input_ids=torch.tensor([source]), decoder_input_ids=decoder)
        else:
            out = model(input_ids=torch.tensor([source + target]))
        return torch.as_tensor(out.logits[0, -len(target) - 1 :])

    def loss() -> torch.Tensor:
        rows = torch.cat([logits(prompt, bare(target)) for prompt, target in PAIRS])
        labels = torch.tensor([token for _, target in PAIRS for token in [*bare(target), end]])
        return functional.cross_entropy(rows.double(), labels, label_smoothing=SMOOTHING)

    def generate(prefix: list[int], **options: Any) -> list[list[int]]:
        source = tokenizer(PAIRS[0][0]).input_ids
        if opening:
            options["decoder_input_ids"] = torch.tensor([opening + prefix])
            options["decoder_start_token_id"] = opening[0]
        start = len(opening or source)
        rows = model.generate(
            torch.tensor([source if opening else source + prefix]),
            attention_mask=torch.ones(1, len(source if opening else source + prefix)),
            min_new_tokens=4,
            max_new_tokens=16,
            eos_token_id=end,
            pad_token_id=end,
            **options,
        )[:, start:].tolist()
        return [row[: row.index(end)] if end in row else row for row in rows]

    with torch.no_grad():
        prompt, target = PAIRS[0]
        passage = PASSAGE if folder is None else PASSAGE[:60]
        labels = torch.tensor([*bare(passage), end])
        beam = {"num_beams": 3, "num_return_sequences": 3, "early_stopping": True}
        result = {
            "prompt": tokenizer(prompt).input_ids,
            "logits": [sketch(row) for row in logits(prompt, bare(target))],
            "passage": passage,
            "surprise": functional.cross_entropy(logits(prompt, bare(passage)), labels).item(),
            "greedy": generate(bare(" Old"))[0],
            # transformers also blocks the trigrams of a decoder's prompt, which we allow.
            "beam": generate(
                [], **beam, length_penalty=1.5, no_repeat_ngram_size=3 * bool(opening)
            ),
        }
    return {"writer": result, "training": training(model, loss, folder)}


def encoder(name: str) -> Json:
    tokenizer: Any = hf.AutoTokenizer.from_pretrained(name)
    model = hf.AutoModel.from_pretrained(name, dtype=torch.float32).eval()
    states = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state for text in SENTENCES]
    return {"embeddings": [rounded(functional.normalize(state.mean(1))) for state in states]}


def tagger(name: str) -> Json:
    load: Any = hf.pipeline
    tag = load("token-classification", name, aggregation_strategy="first", dtype=torch.float32)

    def entities(text: str) -> list[Any]:
        def at(character: int) -> int:
            return len(text[:character].encode())

        return [
            [at(e["start"]), at(e["end"]), e["entity_group"], float(e["score"])] for e in tag(text)
        ]

    return {"entities": [entities(text) for text in SENTENCES]}


def scorer(name: str, folder: Path | None) -> Json:
    tokenizer: Any = hf.AutoTokenizer.from_pretrained(name)
    model = hf.AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()

    def scores() -> torch.Tensor:
        inputs = [
            tokenizer(*pair, return_tensors="pt", return_token_type_ids=True) for pair in PAIRS
        ]
        return torch.cat([model(**pair).logits[0] for pair in inputs])

    def loss() -> torch.Tensor:
        wanted = torch.tensor([0.25, 1.0]) * (1 - SMOOTHING) + SMOOTHING / 2
        return functional.binary_cross_entropy_with_logits(scores(), wanted)

    return {"scores": rounded(scores()), "training": training(model, loss, folder)}


def write_reference(name: str, path: Path, folder: Path | None = None) -> None:
    architecture = (hf.AutoConfig.from_pretrained(name).architectures or [""])[0]
    if architecture == "BertForTokenClassification":
        result = tagger(name)
    elif architecture == "BertForSequenceClassification":
        result = encoder(name) | scorer(name, folder)
    elif architecture.startswith("Bert"):
        result = encoder(name)
    else:
        result = writer(name, folder)
    inputs = {"version": VERSION, "sentences": SENTENCES, "pairs": PAIRS}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(inputs | result, ensure_ascii=False, separators=(",", ":")) + "\n")


def tiny_models() -> dict[str, tuple[Any, Json, torch.dtype]]:
    """Sizes that fill no vector exactly, and every storage type."""
    bert = {
        "hidden_size": 24,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 40,
    }
    bert["max_position_embeddings"] = 256
    labels = dict(enumerate(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]))
    t5 = {"d_model": 24, "d_kv": 10, "d_ff": 40, "num_layers": 2, "num_heads": 2, "eos_token_id": 2}
    t5 |= {"decoder_start_token_id": 0}
    flan = {
        "feed_forward_proj": "gated-gelu",
        "tie_word_embeddings": False,
        "num_decoder_layers": 1,
    }
    bart = {
        "d_model": 24,
        "max_position_embeddings": 256,
        "scale_embedding": True,
        "pad_token_id": 4,
    }
    for side, heads in [("encoder", 2), ("decoder", 3)]:
        bart |= {
            f"{side}_layers": 2,
            f"{side}_attention_heads": heads,
            f"{side}_ffn_dim": 20 * heads,
        }
    ends = {"bos_token_id": 1, "eos_token_id": 2}
    gpt2 = {"n_embd": 24, "n_layer": 2, "n_head": 2, "n_positions": 256}
    llama = {"num_attention_heads": 4, "num_key_value_heads": 2, "tie_word_embeddings": True}
    return {
        "bert": (hf.BertForSequenceClassification, bert | {"num_labels": 1}, torch.float32),
        "bert-tagger": (hf.BertForTokenClassification, {**bert, "id2label": labels}, torch.float16),
        "t5": (hf.T5ForConditionalGeneration, t5, torch.bfloat16),
        "flan-t5": (hf.T5ForConditionalGeneration, t5 | flan, torch.bfloat16),
        "bart": (hf.BartForConditionalGeneration, bart, torch.float16),
        "gpt2": (hf.GPT2LMHeadModel, gpt2 | ends, torch.float16),
        "llama": (hf.LlamaForCausalLM, bert | llama | ends, torch.bfloat16),
    }


def write_tokenizer(folder: Path, model_type: str) -> int:
    """Spells words letter by letter. The tagger gets only a vocabulary, like older models."""
    letters = [start + letter for start in ["", "##"] for letter in string.ascii_lowercase]
    tokens = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", ".", ",", *letters]
    if folder.name == "bert-tagger":
        (folder / "vocab.txt").write_text("\n".join(tokens) + "\n")
        return len(tokens)
    vocabulary = {token: index for index, token in enumerate(tokens)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary))
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = tokenizers.decoders.WordPiece()
    if model_type not in ("gpt2", "llama"):
        tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "tokenizer_config.json").write_text(
        '{"tokenizer_class": "PreTrainedTokenizerFast"}\n'
    )
    return len(tokens)


def write_tiny() -> None:
    for name, (kind, settings, dtype) in tiny_models().items():
        torch.manual_seed(0)
        folder = FIXTURES / "tiny" / name
        folder.mkdir(parents=True, exist_ok=True)
        vocabulary = write_tokenizer(folder, kind.config_class.model_type)
        model = kind(kind.config_class(vocab_size=vocabulary, **settings))
        if name == "flan-t5":
            model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
        # The usual initial values hide mistakes, since biases are zero and gains are one.
        for key, value in model.state_dict().items():
            is_gain = value.dim() == 1 and key.endswith("weight")
            value.normal_(1.0 if is_gain else 0.0, 0.25)
        model.to(dtype).save_pretrained(folder)
        (folder / "generation_config.json").unlink(missing_ok=True)
        write_reference(str(folder), folder / "reference.json", folder)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for argument in sys.argv[1:]:
        if argument == "tiny":
            write_tiny()
        else:
            write_reference(argument, FIXTURES / "real" / f"{argument.split('/')[-1]}.json")
