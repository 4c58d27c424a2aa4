"""What released programs may rely on. Add to these lists; never take from them."""

import inspect
import pkgutil

import pytest

from alcs_cdtm.cli import main

ARGUMENTS = {
    "alcs_cdtm.selection": {
        "ALCS": "n_neighbors candidates centres_per_class merge split n_components learn_metric",
        "ALEC": "metric radius_ratio n_blocks queries_per_block density",
        "HSAL": "random_state",
        "MAED": "n_neighbors width alpha beta",
        "BalancedCover": "",
        "BatchSelector": "",
        "DoubtCover": "",
        "FistaLOCP": "converged random_state",
        "Labeling": "selector X n_classes known budget",
        "RandomOrder": "random_state",
        "Selector": "",
    },
    "alcs_cdtm.thresholds": {
        "Baseline": "",
        "CDTM": "eps min_samples classifier_per_cluster",
        "LocalThreshold": "random_state",
        "NeighborScore": "",
        "ObjectiveCut": "objective positive random_state",
        "ODOC": "random_state",
        "OTHR": "",
        "Rule": "",
        "Sweep": "",
        "THR": "",
        "Training": "",
        "ThresholdMover": "estimator rule",
    },
    "alcs_cdtm.workflows": {
        "PoolLabeling": "pool n_classes method known budget",
        "label_pool": "pool n_classes oracle budget method known",
    },
    "alcs_cdtm.learners": {
        "BalancedBlend": "objective positive random_state",
        "ELMClassifier": "n_hidden random_state",
        "OneVsRestLogistic": "C",
    },
    "alcs_cdtm.data": {
        "Dataset": "name X y classes feature_names",
        "DatasetUnavailable": "",
        "load_dataset": "name",
        "read_dataset": "path name label ignore header encoding sheet prepare",
    },
    "alcs_cdtm.experiments": {"run": "config out jobs"},
    "alcs_cdtm.prediction": {"Model": ""},
    "alcs_cdtm": {"InputError": ""},
}
FILE_FLAGS = "--out --id --ignore --categorical --numeric --seed --header --encoding --sheet"
FILE_FLAGS += " --accept-changes --positive --text --image --encoder --embeddings"
FLAGS = {
    "run": "--out --jobs -j --datasets --methods --force --scheduler --dry-run",
    "check": "--strict --configs --datasets",
    "compare": "--control --lower-is-better --wilcoxon --out --encoding --sheet"
    " --metrics --methods --learner --skip-incomplete --dataset-column --method-column"
    " --score-column --alpha --rope --post-hoc --decimals --transpose --marks --spread"
    " --column-width --text-width --text-height",
    "datasets": "--out",
    "methods": "",
    "label": f"--classes --budget --method --label --oracle --batch --batch-size {FILE_FLAGS}"
    " --audit --show --labeller --correct --rename --web --port --no-browser",
    "predict": f"--train --label --labels --method --learner {FILE_FLAGS}"
    " --objective --save --model --report --metrics --train-embeddings",
}


@pytest.mark.parametrize("module", ARGUMENTS)
def test_every_export_is_listed_and_keeps_its_arguments(module):
    assert set(pkgutil.resolve_name(module).__all__) == set(ARGUMENTS[module])
    for name, promised in ARGUMENTS[module].items():
        if promised:
            arguments = inspect.signature(pkgutil.resolve_name(f"{module}:{name}")).parameters
            assert list(arguments)[: len(promised.split())] == promised.split(), name


@pytest.mark.parametrize("command", FLAGS)
def test_commands_keep_their_flags(command):
    flags = {flag for parameter in main.commands[command].params for flag in parameter.opts}
    assert set(FLAGS[command].split()) <= flags
