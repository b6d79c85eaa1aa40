"""Chen & Ng's Table 6 on dev: the sieves against the mention-pair model, on equal terms.

The four systems take their mentions and features from `paper` here, whatever their files say.
"""

from baseline_runs import arguments, cases_of, markdown, records_of, resolved

from hansieve import Resolver
from hansieve.baselines.system_files import read_system
from hansieve.baselines.trainer import Trainer
from hansieve.cli.common import percent
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.evaluation.significance import Comparison, compare

SIGNIFICANT = 0.05
TITLES = {
    "paper": "The sieves",
    "pair_atomic": "Atomic features",
    "pair_atomic_vetoes": "Atomic features, vetoes",
    "pair_rules": "Rules as features",
    "pair_rules_vetoes": "Rules as features, vetoes",
}
# MUC F1 and the mean F1, on the test set and with an older scorer.
IN_PAPER = {
    "paper": ("64.7", "63.5"),
    "pair_atomic": ("55.4", "56.3"),
    "pair_atomic_vetoes": ("55.7", "56.5"),
    "pair_rules": ("58.7", "59.7"),
    "pair_rules_vetoes": ("59.0", "59.9"),
}
HEADER = ("System", "MUC R", "MUC P", "MUC F", "B³ F", "CEAF-e F", "CoNLL", "Paper MUC F", "Paper mean")
# Conclusion 7 rests on these: in each, the first is said to beat the second.
CLAIMS = [
    ("paper", "pair_rules"),
    ("paper", "pair_rules_vetoes"),
    ("pair_rules", "pair_atomic"),
    ("pair_rules_vetoes", "pair_atomic_vetoes"),
]
VETO_EFFECTS = [("pair_atomic_vetoes", "pair_atomic"), ("pair_rules_vetoes", "pair_rules")]


def is_win(comparison: Comparison) -> bool:
    return comparison.low > 0 and comparison.p < SIGNIFICANT


def main() -> None:
    options = arguments(__doc__).parse_args()
    paper, dev = Resolver("paper"), records_of(options, "dev")
    trainer = Trainer(paper, cases_of(paper, records_of(options, "train")), cases_of(paper, dev))
    scores = {"paper": resolved(paper, dev)}
    for name in list(TITLES)[1:]:
        scores[name] = trainer.scores(trainer.train(read_system(name).system))

    totals = {name: sum(each, Scores()) for name, each in scores.items()}
    rows = [
        [
            TITLES[name],
            *map(percent, (total["muc"].recall, total["muc"].precision)),
            *(percent(total[metric].f1) for metric in CONLL_METRICS),
            percent(total.conll),
            *IN_PAPER[name],
        ]
        for name, total in totals.items()
    ]
    print("Table 6: the sieves and the mention-pair model, on dev\n")
    print(markdown(HEADER, rows), end="\n\n")
    comparisons = {pair: compare(scores[pair[1]], scores[pair[0]]) for pair in (*CLAIMS, *VETO_EFFECTS)}
    rows = [
        [
            *(TITLES[name] for name in pair),
            f"{100 * each.difference:+.2f}",
            f"{100 * each.low:+.2f} to {100 * each.high:+.2f}",
            "< 0.001" if each.p < 0.001 else f"{each.p:.3f}",
        ]
        for pair, each in comparisons.items()
    ]
    print(markdown(["System", "Against", "CoNLL F1", "95% interval", "p"], rows, left=2), end="\n\n")
    wins = sum(is_win(comparisons[claim]) for claim in CLAIMS)
    verdict = "holds" if wins == len(CLAIMS) else "holds in part" if wins else "does not hold"
    print(f"Conclusion 7 {verdict}: {wins} of its {len(CLAIMS)} comparisons are significant wins.")


if __name__ == "__main__":
    main()
