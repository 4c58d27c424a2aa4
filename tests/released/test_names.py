"""What released programs may rely on. Add to these lists; never take from them."""

import inspect
import pkgutil

import pytest

from alcs_cdtm.cli import main
from alcs_cdtm.registry import LEARNERS, RULES, SELECTORS
from alcs_cdtm.runner import specs
from alcs_cdtm.runner.config.keys import Config
from alcs_cdtm.runner.config.presentation import Layout, Statistics
from alcs_cdtm.runner.metric_catalog import METRICS
from alcs_cdtm.runner.protocols import PROTOCOLS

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
        "Strategy": "",
    },
    "alcs_cdtm.thresholds": {
        "Baseline": "",
        "CDTM": "eps min_samples classifier_per_cluster random_state",
        "LocalThreshold": "random_state",
        "NeighborScore": "",
        "ObjectiveCut": "objective positive random_state",
        "ODOC": "random_state",
        "OTHR": "",
        "Rule": "",
        "Sweep": "",
        "THR": "",
        "Training": "estimator X y fit_params",
        "ThresholdMover": "estimator rule",
    },
    "alcs_cdtm.workflows": {
        "PoolLabeling": "pool n_classes method known budget text image encoder embeddings positive "
        "classes recall words join_duplicates ignore categorical numeric random_state",
        "label_pool": "pool n_classes oracle budget method known",
    },
    "alcs_cdtm.learners": {
        "BalancedBlend": "objective positive random_state",
        "ELMClassifier": "n_hidden random_state",
        "OneVsRestLogistic": "C",
    },
    "alcs_cdtm.data": {
        "Dataset": "name X y classes feature_names schema groups",
        "DatasetUnavailable": "",
        "load_dataset": "name",
        "read_dataset": "path name label ignore header encoding sheet prepare text image encoder "
        "embeddings groups",
    },
    "alcs_cdtm.experiments": {"run": "config out jobs"},
    "alcs_cdtm.prediction": {"Model": ""},
    "alcs_cdtm": {"InputError": ""},
}
FILE_FLAGS = "--out --id --ignore --categorical --numeric --seed --header --encoding --sheet"
FILE_FLAGS += " --no-header --accept-changes --positive --text --image --encoder --embeddings"
FLAGS = {
    "run": "--out --jobs -j --datasets --methods --force --scheduler --dry-run",
    "check": "--strict --configs --datasets",
    "compare": "--control --lower-is-better --wilcoxon --out --encoding --sheet"
    " --metrics --methods --learner --skip-incomplete --dataset-column --method-column"
    " --score-column --alpha --rope --post-hoc --decimals --transpose --marks --spread"
    " --column-width --text-width --text-height --no-marks --no-spread",
    "datasets": "--out",
    "methods": "",
    "label": f"--classes --budget --method --label --oracle --batch --batch-size {FILE_FLAGS}"
    " --audit --show --labeller --correct --rename --web --port --no-browser --class-file --more"
    " --recall --words --known --export --report --keep-duplicates --join-duplicates",
    "predict": f"--train --label --labels --method --learner {FILE_FLAGS}"
    " --objective --save --model --report --metrics --train-embeddings"
    " --classes --class-file --shares --explain --doubts",
}
METHODS = {
    "selection:Selector.queries": "X n_classes",
    "selection:Selector.queries_after": "X n_classes known",
    "selection:BatchSelector.select": "X n_classes budget",
    "selection:DoubtCover.provisional_predictions": "X known",
    "selection:Labeling.tell": "label",
    "selection:Labeling.run": "oracle",
    "thresholds:Rule.fit": "X y scores",
    "thresholds:Rule.fit_training": "training",
    "thresholds:Rule.offsets": "X",
    "thresholds:Rule.move_scores": "X scores",
    "thresholds:Rule.checked_features": "X",
    "thresholds:ObjectiveCut.probabilities": "X",
    "thresholds:Training.out_of_fold_scores": "random_state align",
    "thresholds:Training.refit": "rows",
    "workflows:PoolLabeling.tell": "label",
    "workflows:PoolLabeling.ask": "n",
    "workflows:PoolLabeling.tell_many": "labels",
    "workflows:PoolLabeling.audit": "size positive",
    "workflows:PoolLabeling.advice": "",
    "learners:BalancedBlend.fit": "X y pool",
    "learners:BalancedBlend.to_arrays": "",
    "learners:BalancedBlend.from_arrays": "arrays",
    "learners:ELMClassifier.fit": "X y sample_weight",
    "learners:OneVsRestLogistic.fit": "X y sample_weight",
    "prediction:Model.train": "data labels objective positive ignore categorical text image "
    "encoder embeddings random_state classes learner method numeric",
    "prediction:Model.predict": "data embeddings shares explain",
    "prediction:Model.predict_record": "record explain",
    "prediction:Model.with_objective": "objective positive",
    "prediction:Model.metrics": "data labels embeddings",
    "prediction:Model.doubts": "",
    "prediction:Model.save": "path",
    "prediction:Model.load": "path encoder",
}
PROTOCOL_KEYS = "name scale seed repeats folds max_rows max_test_rows"
CONFIG_KEYS = {
    Config: "extends title notes protocol protocols seeds datasets methods control metrics pooled "
    "reach tables figures published statistics layout",
    Statistics: "wilcoxon decimals alpha rope post_hoc",
    Layout: "decimals transpose marks spread band column_width text_width text_height captions",
    specs.DatasetSpec: "name path label ignore header encoding sheet prepare text image encoder "
    "embeddings groups test partitions data builtin openml imbalance repeats group_copies "
    "class_names",
    specs.MetricSpec: "name function direction needs params",
    specs.MethodSpec: "name class params steps tune tuning per_dataset sweep repeats learner "
    "learners start start_labels batch_size model",
    specs.TunableSpec: "name class params steps tune tuning",
    specs.Tuning: "metric folds",
    PROTOCOLS["coverage"]: f"{PROTOCOL_KEYS} max_queries classes_to_cover",
    PROTOCOLS["classification"]: f"{PROTOCOL_KEYS} learners",
    PROTOCOLS["learning_curve"]: f"{PROTOCOL_KEYS} learners",
    PROTOCOLS["active_learning"]: f"{PROTOCOL_KEYS} learners budgets",
    PROTOCOLS["thresholding"]: f"{PROTOCOL_KEYS} learners",
}
BUILT_IN_NAMES = {
    "Random HSAL ALEC MAED FISTA-LOCP ALCS BalancedCover DoubtCover Margin Seek KMeans TED RRSS "
    "TypiClust MaxHerding CoreSet ProbCover": SELECTORS,
    "Baseline THR OTHR ODOC CDTM Sweep LocalThreshold NeighborScore ObjectiveCut TunedThreshold "
    "ClassWeight SMOTE": RULES,
    "BalancedBlend Logistic SVM SVM-scale ELM": LEARNERS,
    "mnic dcc accuracy balanced_accuracy f1_macro alc_accuracy alc_f1_macro g_mean "
    "average_precision mcc roc_auc seconds base_seconds total_seconds": METRICS,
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
    parameters = main.commands[command].params
    flags = {flag for each in parameters for flag in (*each.opts, *each.secondary_opts)}
    assert set(FLAGS[command].split()) <= flags


@pytest.mark.parametrize("method", METHODS)
def test_methods_keep_their_arguments(method):
    parameters = inspect.signature(pkgutil.resolve_name(f"alcs_cdtm.{method}")).parameters
    promised = METHODS[method].split()
    assert [name for name in parameters if name != "self"][: len(promised)] == promised


@pytest.mark.parametrize("section", CONFIG_KEYS, ids=lambda section: section.__name__)
def test_configs_keep_their_keys(section):
    keys = {field.alias or name for name, field in section.model_fields.items()}
    assert set(CONFIG_KEYS[section].split()) <= keys


def test_built_in_methods_and_metrics_keep_their_names():
    for promised, known in BUILT_IN_NAMES.items():
        assert set(promised.split()) <= set(known)
