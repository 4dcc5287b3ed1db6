"""How well the expression classifiers agree with human-labelled sets.

    python -m benchmarks.expression_quality known WAREHOUSE ../shared/gold/hr/mwe-positives.tsv
    python -m benchmarks.expression_quality judged WAREHOUSE ../shared/gold/en/farahmand-conventional.csv

`known` takes a list of expressions, and gives the AUC of the run's score and of Dice against other candidates
of like frequency. `judged` takes a compound and four judgements a line (Farahmand, Smith and Nivre 2015), and
cross-validates every classifier on balanced classes.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from plfcore.mwe.classifiers.evidence import EvidenceStore
from plfcore.mwe.classifiers.training import CLASSIFIERS, labelled
from plfcore.mwe.classifiers.validation import CrossValidation
from plfcore.mwe.judged import by_candidate
from plfcore.mwe.labelling.labels import Label, read_labels
from plfcore.mwe.lexicon import Lexicon
from plfjobs.cli.options import Format
from plfjobs.cli.output import print_table

MIN_FREQ = 5
#: Candidates are of like frequency when neither is this many times as frequent as the other.
LIKE = 1.25
FEWEST_RIVALS = 20


def known(lexicon: Lexicon, path: Path) -> None:
    rows = lexicon.list(min_freq=MIN_FREQ, limit=None, columns=["candidate_id", "freq", "model_score", "dice"])
    is_known = np.isin(rows["candidate_id"], list(by_candidate(read_labels(path), lexicon.snapshot)))
    log_freq = np.log(rows["freq"].to_numpy())
    print(f"{is_known.sum()} of the expressions are candidates seen at least {MIN_FREQ} times.")
    for column in ("model_score", "dice"):
        values, beaten = rows[column].to_numpy(), []
        for row in np.flatnonzero(is_known):
            distance = abs(log_freq[~is_known] - log_freq[row])
            rivals = values[~is_known][distance <= max(np.log(LIKE), np.sort(distance)[FEWEST_RIVALS])]
            beaten.append(np.mean(rivals < values[row]) + np.mean(rivals == values[row]) / 2)
        low, high = np.percentile(np.random.default_rng(0).choice(beaten, (1000, len(beaten))).mean(1), [2.5, 97.5])
        print(f"AUC of {column}: {np.mean(beaten):.3f} (95%: {low:.3f} to {high:.3f})")


def judged(lexicon: Lexicon, path: Path, repeats: int) -> None:
    labels = []
    for compound, *votes in csv.reader(path.read_text().splitlines()):
        if 2 * (yes := sum(vote.strip() != "0" for vote in votes)) != len(votes):
            labels.append(Label(tuple(compound.split()), 2 * yes > len(votes)))
    data = labelled(EvidenceStore.of(lexicon.snapshot), by_candidate(labels, lexicon.snapshot))
    data = data.take(np.flatnonzero(data.evidence.number("freq") >= MIN_FREQ))
    print(f"{len(data)} compounds, of which {data.labels.sum()} are positive.")
    print("With the scaled features:")
    print_table(CrossValidation(data, repeats=repeats, balance=True).scores(CLASSIFIERS), Format.TABLE)
    print("With the thesis's features:")
    print_table(CrossValidation(data, "thesis", repeats=repeats, balance=True).scores(CLASSIFIERS[1:3]), Format.TABLE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["known", "judged"])
    parser.add_argument("warehouse")
    parser.add_argument("file", type=Path)
    parser.add_argument("--repeats", type=int, default=10)
    args = parser.parse_args()
    if args.kind == "known":
        known(Lexicon(args.warehouse), args.file)
    else:
        judged(Lexicon(args.warehouse), args.file, args.repeats)
