"""Asks other programs what they make of Assay's outputs, and prints the answer as JSON."""

import json
import sys


def logistic(train, test, predicted):
    """scikit-learn's balanced logistic regression, and its own figures for Assay's predictions."""
    import pandas
    from sklearn import linear_model, metrics

    rows, held, ours = (pandas.read_csv(file) for file in (train, test, predicted))
    model = linear_model.LogisticRegression(class_weight="balanced").fit(rows.drop(columns="y"), rows.y)
    scores = model.predict_proba(held.drop(columns="y"))[:, 1]
    return {
        "recall": metrics.recall_score(held.y, scores > 0.5),
        "auc": metrics.roc_auc_score(held.y, scores),
        "ourAuc": metrics.roc_auc_score(held.y, ours.score_1),
        "ourF1": metrics.f1_score(held.y, ours.label, average="macro"),
    }


def onnx(*triples):
    """For each model, data and predictions: how far ONNX Runtime is from those, on the rows as pandas reads them."""
    import numpy
    import onnx
    import onnxruntime
    import pandas

    found = []
    for model, data, predicted in zip(triples[::3], triples[1::3], triples[2::3], strict=True):
        onnx.checker.check_model(model, full_check=True)
        session = onnxruntime.InferenceSession(model)
        if data.endswith(".npz"):
            feed = {"pixels": numpy.load(data)["x"].astype("float32")}
        else:
            rows = pandas.read_csv(data)
            kinds = {"tensor(string)": object, "tensor(double)": float}
            feed = {column.name: rows[column.name].to_numpy(kinds[column.type]) for column in session.get_inputs()}
        outputs = dict(zip((output.name for output in session.get_outputs()), session.run(None, feed), strict=True))
        ours = pandas.read_csv(predicted, dtype={"label": str})
        if "label" in ours:
            assert list(outputs["label"]) == list(ours.label)
            found.append(abs(outputs["probabilities"] - ours.filter(like="score_").to_numpy()).max())
        else:
            found.append(abs(outputs["value"] - ours.value.to_numpy()).max())
    return found


def pictures(file):
    import numpy

    random = numpy.random.default_rng(1)
    numpy.savez(file, x=random.integers(0, 256, (40, 9, 8, 3), dtype="uint8"), y=numpy.arange(40) % 3)


def tracked(server, experiment, board):
    import mlflow
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    client = mlflow.MlflowClient(server)
    runs = client.search_runs([client.get_experiment_by_name(experiment).experiment_id])
    run = runs[0].info.run_id
    events = EventAccumulator(board).Reload()
    return {
        "runs": [[one.info.run_name, one.info.status] for one in runs],
        "params": runs[0].data.params,
        "metrics": runs[0].data.metrics,
        "loss": sorted([point.step, point.value] for point in client.get_metric_history(run, "loss")),
        "artifacts": {file.path: file.file_size for file in client.list_artifacts(run)},
        "scalars": {tag: [[one.step, one.value] for one in events.Scalars(tag)] for tag in events.Tags()["scalars"]},
        "text": events.Tensors("settings")[0].tensor_proto.string_val[0].decode(),
        "plugin": events.SummaryMetadata("settings").plugin_data.plugin_name,
    }


print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
