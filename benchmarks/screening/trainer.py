"""Fits the screen's model: three linear support-vector machines, in plain Python."""

from collections import Counter
from random import Random

from benchmarks.screening.corpus import CHARACTERS, CLASS, Line, shipped_texts
from sessions_app.screening import letters
from sessions_app.screening.classifier import SCALE, Model, damping, phrase_features, word_features
from sessions_app.screening.engine import joined
from sessions_app.screening.names import CHARACTER, NAME
from sessions_app.screening.reader import Passage, Reader
from sessions_app.screening.rulebook import Rulebook

COST, ROUNDS = 0.5, 12
FAINTEST = 9  # smaller weights are dropped: they cost more memory than they are worth
# Added to each score, to trade false alarms against misses. Set by cross-validation.
LEAN = {"safety": -0.22, "named": -0.15, "unkind": -0.15}
Example = tuple[Passage, bool]


def train(rulebook: Rulebook, lines: list[Line]) -> Model:
    lines = [*lines, *(Line("ordinary", "en", "content", text) for text in shipped_texts())]
    model = Model(_counts(rulebook, lines), {}, {})
    reader = Reader(rulebook, model.counts)
    names = reader.names(CLASS, CHARACTERS)
    examples: dict[str, list[Example]] = {question: [] for question in LEAN}
    for line in lines:
        passages = list(reader.passages(line.text, letters.sentences(line.text), names))
        # Every part of an ordinary line is ordinary. Of any other, only the whole is known.
        for passage in passages if line.label == "ordinary" else [joined(passages)]:
            examples["safety"].append((passage, line.label == "safety"))
            if line.label == "safety":
                continue
            unkind, named = line.label == "unkind", NAME in passage.words
            examples["named" if named else "unkind"].append((passage, unkind))
            if not named and CHARACTER not in passage.words:
                # Few ordinary lines have a name, so the rest show which words are no insult.
                examples["named"].append((passage, unkind))
    for question, labelled in examples.items():
        weights, bias = _fit(labelled)
        rounded = {feature: round(weights[feature] * SCALE) for feature in sorted(weights)}
        model.weights[question] = {f: w for f, w in rounded.items() if abs(w) >= FAINTEST}
        model.biases[question] = round((bias + LEAN[question]) * SCALE)
    return model


def _counts(rulebook: Rulebook, lines: list[Line]) -> dict[str, int]:
    """A word seen only once or twice, and only in worrying lines, may be a disguise."""
    counts: Counter[str] = Counter()
    ordinary: set[str] = set()
    for line in lines:
        words = {word for word in letters.tokens(line.text) if word.isalpha()}
        counts.update(words)
        if line.label == "ordinary":
            ordinary |= words
    return {
        word: count
        for word, count in sorted(counts.items())
        if (count > 2 or word in ordinary or word in rulebook.matcher.words)
        and not letters.STRETCHED.search(word)
    }


def _fit(examples: list[Example]) -> tuple[dict[str, float], float]:
    """Dual coordinate descent on the squared hinge loss."""
    rows = []
    for passage, yes in examples:
        features = [feature for word in passage.words for feature in word_features(word)]
        features += phrase_features(passage)
        scale = damping(passage)
        norm = sum(n * n for n in Counter(features).values()) * scale**2 + 1
        rows.append((features, scale, norm, 1 if yes else -1))
    weights = {feature: 0.0 for features, *_ in rows for feature in features}
    bias, ridge = 0.0, 1 / (2 * COST)
    alphas, order, chance = [0.0] * len(rows), list(range(len(rows))), Random(0)
    for _ in range(ROUNDS):
        chance.shuffle(order)
        for at in order:
            features, scale, norm, sign = rows[at]
            margin = sign * (sum(map(weights.__getitem__, features)) * scale + bias)
            alpha = max(alphas[at] - (margin - 1 + ridge * alphas[at]) / (norm + ridge), 0)
            if step := (alpha - alphas[at]) * sign:
                alphas[at] = alpha
                bias += step
                for feature in features:
                    weights[feature] += step * scale
    return weights, bias
