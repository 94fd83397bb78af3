from benchmarks.case import Case
from benchmarks.prediction import estimator, vereda
from vereda.classify.forest import RandomForest
from vereda.classify.mlc import MaximumLikelihood

_QDA = "sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis"

CASES = [
    Case(
        "maximum likelihood",
        4096,
        vereda(MaximumLikelihood()),
        {"onnxruntime": estimator(_QDA, onnx=True), "scikit-learn": estimator(_QDA)},
        target=3,
    ),
    Case(
        "random forest",
        1024,
        vereda(RandomForest()),
        {
            library: estimator(f"{library}.ensemble.RandomForestClassifier", random_state=0)
            for library in ("sklearnex", "sklearn")
        },
        target=4,
    ),
]
