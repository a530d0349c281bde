"""Ask the reference implementation of the entailment models. Needs torch and transformers.

Writes the reference's answers to the fixture that tests/evidence/test_entailment.py checks.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODELS = {
    "en": "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    "zh": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
}
ROOT = Path(__file__).resolve().parents[2]


def main() -> None:
    lines = Path(__file__).with_name("distortions.jsonl").read_text(encoding="utf-8").splitlines()
    answers = []
    for language, name in MODELS.items():
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)
        rows = [row for row in map(json.loads, lines) if row["lang"] == language][::12]
        # One premise is long enough to reach the logarithmic distance buckets.
        long = " ".join(row["source"] for row in rows)
        for premise, claim in [
            (rows[0]["source"], rows[0]["faithful"]),
            (rows[1]["source"], rows[1]["distorted"]),
            (long, rows[2]["faithful"]),
        ]:
            with torch.no_grad():
                logits = model(**tokenizer(premise, claim, return_tensors="pt")).logits[0]
            entailment = float(logits[0] - logits[1:].logsumexp(0))
            answers.append({"premise": premise, "claim": claim, "entailment": round(entailment, 5)})
    fixture = ROOT / "tests" / "evidence" / "reference.json"
    fixture.write_text(json.dumps(answers, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
