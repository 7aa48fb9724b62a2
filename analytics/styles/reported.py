"""Tables 4 and 5 of Troussas et al. (2020), Entropy 22(7):735, on their 306 pupils.

They are context, never a target: the paper names no held-out split and gives no baseline.
"""

import pandas as pd

REPORTED = pd.DataFrame(
    {
        "model": ["ensemble", "svm", "naive-bayes", "knn"],
        "correct": [289, 274, 270, 260],
        "incorrect": [17, 32, 36, 46],
        "accuracy": [0.9444, 0.8954, 0.8824, 0.8497],
        "kappa": [0.9399, 0.8867, 0.8724, 0.8368],
        "mae": [0.0069, 0.0364, 0.0410, 0.0278],
        "rmse": [0.0833, 0.1136, 0.1195, 0.1123],
        "rae": [0.05998, 0.3146, 0.3542, 0.2402],
        "rrse": [0.3464, 0.4722, 0.4966, 0.4669],
        "recall": [0.944, 0.895, 0.882, 0.850],
        "fp_rate": [0.005, 0.009, 0.011, 0.014],
        "precision": [0.945, 0.898, 0.886, 0.863],
        "f_measure": [0.943, 0.891, 0.878, 0.839],
        "mcc": [0.940, 0.886, 0.872, 0.835],
        "roc_area": [0.970, 0.988, 0.988, 0.996],
        "prc_area": [0.896, 0.934, 0.932, 0.950],
    }
)
