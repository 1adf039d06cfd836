import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import id3core


@parametrize_with_checks([id3core.TreeClassifier(), id3core.TreeClassifier("c45")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_text_and_blanks_in_a_searched_pipeline():
    frame = id3core.sample("penguins").frame
    x, y = frame.drop(columns="species"), frame["species"]
    assert x.isna().any(axis=None)
    pipeline = make_pipeline(FunctionTransformer(), id3core.TreeClassifier())
    grid = {"treeclassifier__max_depth": [1, 4], "treeclassifier__algorithm": ["id3", "cart"]}
    search = GridSearchCV(pipeline, grid, error_score="raise").fit(x, y)
    assert search.best_params_["treeclassifier__max_depth"] == 4
    assert search.best_score_ > 0.93
    assert list(search.classes_[search.predict_proba(x).argmax(axis=1)]) == list(search.predict(x))
    as_array = id3core.TreeClassifier().fit(x.to_numpy(), y)
    np.testing.assert_array_equal(as_array.predict(x.to_numpy()), id3core.fit(frame).predict(x))
