import numpy as np
from scipy.special import expit

from portwire.engine.context import RunContext
from portwire.operators.multilabel.small_net import outputs_of, trained_layers


def test_it_learns_the_true_probabilities_though_yes_is_drawn_far_more_often():
    random = np.random.default_rng(0)
    cases = random.normal(size=(100_000, 3)).astype(np.float32)
    truth = expit(2 * np.abs(cases[:, 0]) - cases[:, 1] - 3)
    answers = random.random(len(cases)) < truth
    layers = trained_layers(cases, answers, 0.1 + answers, 0, RunContext())
    found = expit(outputs_of(layers, cases)[-1][:, 0])
    assert np.abs(found - truth).mean() < 0.02
