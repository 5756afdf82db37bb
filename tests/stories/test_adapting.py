import numpy as np

from svodka.learning.network import Network, adapt_network, sigmoid


def test_a_sample_of_many_examples_weighs_as_much_as_all_of_them():
    random = np.random.default_rng(0)
    # Sorted, so that the first examples alone would teach something else.
    features = np.sort(random.standard_normal((600_000, 1), np.float32), axis=0)
    labels = random.random(len(features)) < sigmoid(2 * features[:, 0])
    blank = Network((np.zeros((1, 1), np.float32),), (np.zeros(1, np.float32),))

    def adapted(every):
        weights = np.full(len(labels) // every, float(every))
        return adapt_network(blank, features[::every], labels[::every], weights, penalty=20_000)

    sampled, whole = adapted(1), adapted(4)
    assert 0.5 < whole.weights[0].item() < 1.5
    assert np.allclose(sampled.logits(features), whole.logits(features), atol=0.1)
